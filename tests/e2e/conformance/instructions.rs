//! Which instruction and rule files reach the model as a session starts.

use std::collections::BTreeSet;

use super::{compare, same};

#[test]
fn the_files_that_list_says_load_are_those_that_reach_the_model() {
    compare("instructions", |project| {
        let listed = project.list();
        let loaded = listed["setup"].as_array().into_iter().flatten();
        let loaded = loaded.filter(|row| row["state"] == "loads" && row["tokens"].is_number());
        let mark = |text: String| {
            let mut words = text.split_once("mark-")?.1.split(|c: char| !c.is_alphanumeric());
            words.next().map(str::to_owned)
        };
        let texts = loaded.map(|row| project.sandbox.read(row["path"].as_str().unwrap()));
        let predicted: BTreeSet<_> = texts.filter_map(mark).collect();
        let seen = serde_json::from_value(project.cases[0].seen["marks"].clone()).unwrap();
        vec![same(seen, predicted)]
    });
}
