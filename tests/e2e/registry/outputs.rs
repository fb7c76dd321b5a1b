//! An output never costs an input or a decision.

use super::{INSTALLER, Sandbox, running, zip};

#[test]
fn a_scan_replaces_only_records_in_what_it_reads() {
    let (sandbox, text) = (Sandbox::new(), running("a", INSTALLER));
    let archive = zip(&[("a/SKILL.md", &text)]);
    sandbox.write("a/SKILL.md", &text).write("a.zip", &archive);
    for (input, output) in [("a.zip", "a.zip"), ("a", "a/SKILL.md")] {
        let ran = sandbox.run(&["scan", input, "--output", output, "--force"]);
        assert!(ran.code == 2 && ran.stderr.contains("cannot be the output too"), "{}", ran.stderr);
    }
    assert_eq!(sandbox.read("a/SKILL.md"), text);
    assert_eq!(std::fs::read(sandbox.path("a.zip")).unwrap(), archive);
    for _ in 0..2 {
        assert_eq!(sandbox.run(&["scan", "a", "--output", "a/scan.jsonl", "--force"]).code, 1);
    }
}

#[test]
fn a_report_that_is_refused_decides_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write("a/SKILL.md", running("a", INSTALLER)).write("taken.txt", "mine");
    sandbox.run(&["scan", "a", "--output", "scan.jsonl"]);
    for output in [&["--output", "./new.json", "--force"][..], &["--output", "taken.txt"]] {
        let deciding = ["report", "scan.jsonl", "--decisions", "new.json", "--accept", "a"];
        assert_eq!(sandbox.run(&[&deciding, output].concat()).code, 2);
        assert!(!sandbox.path("new.json").exists());
    }
}
