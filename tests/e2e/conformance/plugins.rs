//! `list` shows as loaded exactly those files of a plugin that the host loaded.

use super::loading::is_loaded;
use super::{Case, compare, same};

#[test]
fn list_agrees_on_the_files_of_plugins() {
    compare("plugins", |project| {
        let list = project.list();
        let judge = |case: &Case| {
            let loaded = case.own(&list["items"]).filter(|row| is_loaded(row));
            let mut paths: Vec<_> = loaded.map(|row| row["path"].clone()).collect();
            paths.sort_by_key(ToString::to_string);
            same(case.seen["loaded"].as_array().unwrap(), &paths)
        };
        project.cases.iter().map(judge).collect()
    });
}
