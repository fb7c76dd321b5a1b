//! `list` names the files that the host loaded.

use serde_json::Value;

use super::{Case, compare, same};

#[test]
fn list_agrees_with_the_hosts() {
    compare("loading", |project| {
        let list = project.list();
        let judge = |case: &Case| {
            let loaded = case.own(&list["items"]).filter(|row| is_loaded(row));
            same(names(case.seen["loaded"].as_array().unwrap().iter()), names(loaded))
        };
        project.cases.iter().map(judge).collect()
    });
}

pub fn is_loaded(row: &Value) -> bool {
    matches!(row["state"].as_str(), Some("loads" | "manual" | "misread" | "clashes"))
}

fn names<'a>(entries: impl Iterator<Item = &'a Value>) -> Vec<&'a str> {
    let mut names: Vec<_> = entries.map(|entry| entry["name"].as_str().unwrap()).collect();
    names.sort_unstable();
    names
}
