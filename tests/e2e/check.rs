//! `check`: what it finds on a real disk, and how it ends.

use crate::sandbox::{Sandbox, skill};

#[test]
fn a_clean_project_exits_with_0() {
    let sandbox = Sandbox::new();
    sandbox.write("skills/a/SKILL.md", skill("a", "", "Add the fuel charge last."));
    let ran = sandbox.run(&["check", "--format", "json"]);
    assert_eq!((ran.code, &ran.json()["summary"]["skills"]), (0, &1.into()));
}

#[test]
fn a_folder_with_nothing_to_check_exits_with_2() {
    let ran = Sandbox::new().run(&["check"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("no skill, agent or manifest"), "{}", ran.stderr);
}
