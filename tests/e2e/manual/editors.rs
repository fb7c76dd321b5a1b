//! The lists of files for which an editor starts the server, from the hosts' data.

use std::collections::BTreeSet;
use std::fs;

use crate::generated::{assert_fresh, in_repository};

/// The files and folders that some host reads in a project.
fn roots() -> BTreeSet<&'static str> {
    let roots = skillsift_hosts::profiles().flat_map(|(_, profile)| &profile.roots);
    let own = roots.filter(|root| root.beside.is_none() && !root.path.starts_with('~'));
    let manifests = skillsift_hosts::all().iter().filter_map(|host| host.package.as_ref());
    let manifests = manifests.filter(|it| it.telling_keys.is_empty()).map(|it| &*it.manifest);
    own.map(|root| &*root.path).chain(manifests).chain(["skillsift.toml"]).collect()
}

/// The file with `list` in place of the text between `start` and `end`.
fn with_list(file: &str, [start, end]: [&str; 2], list: &str) -> (String, String) {
    let text = fs::read_to_string(in_repository(file)).unwrap().replace("\r\n", "\n");
    let (head, rest) = text.split_once(start).unwrap();
    (file.into(), [head, start, list, end, rest.split_once(end).unwrap().1].concat())
}

#[test]
fn editors_start_the_server_for_every_root() {
    let roots: Vec<_> = roots().into_iter().collect();
    let lines: Vec<_> = roots.chunks(4).map(|some| some.join("\" \"")).collect();
    // VS Code looks for files, so a folder needs a pattern.
    let patterns: Vec<_> = roots.iter().map(|root| format!("{root},{root}/*")).collect();
    assert_fresh([
        with_list(
            "editors/emacs/skillsift.el",
            ["--roots\n  '(\"", "\")"],
            &lines.join("\"\n    \""),
        ),
        with_list("editors/vscode/package.json", ["workspaceContains:{", "}"], &patterns.join(",")),
    ]);
}
