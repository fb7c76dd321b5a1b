//! Decisions on the command line, and what the next night's report makes of them.

use serde_json::Value;

use super::{INSTALLER, PAYLOAD, PROGRAM, plain, report, running, scan};
use crate::sandbox::Sandbox;

const REPORT: [&str; 3] = ["night.jsonl", "--decisions", "d.json"];

fn registry() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("r/acme/a/SKILL.md", running("a", INSTALLER));
    sandbox.write("r/acme/b/SKILL.md", running("b", INSTALLER));
    sandbox.write("r/birch/bad/SKILL.md", running("bad", PAYLOAD));
    sandbox.write("r/birch/good/SKILL.md", plain("good"));
    rescan(&sandbox);
    sandbox
}

fn rescan(sandbox: &Sandbox) {
    scan(sandbox, "night.jsonl", &["r", "--publisher-root", "r", "--force"]);
}

/// The paths that have this status, after these options.
fn with_status(sandbox: &Sandbox, status: &str, options: &[&str]) -> Vec<String> {
    let report = report(sandbox, &[&REPORT, options].concat());
    let records = report["records"].as_array().unwrap().iter();
    let chosen = records.filter(|record| record["decision"] == status);
    chosen.map(|record: &Value| record["path"].as_str().unwrap().to_owned()).collect()
}

fn exit_code(sandbox: &Sandbox, options: &[&str]) -> i32 {
    sandbox.run(&[&["report"], &REPORT[..], options].concat()).code
}

#[test]
fn only_what_is_new_or_changed_comes_back_and_fails_the_job() {
    let sandbox = registry();
    let accepted = with_status(&sandbox, "accepted", &["--accept", "r/acme", "--note", "Read."]);
    assert_eq!(accepted, ["r/acme/a", "r/acme/b"]);
    assert_eq!(exit_code(&sandbox, &["--fail-on", "review"]), 1);
    assert_eq!(exit_code(&sandbox, &["--fail-on", "review", "--reject", "r/birch/bad"]), 0);
    assert!(sandbox.read("d.json").starts_with("{\"version\":1,"));

    sandbox
        .write("r/acme/a/README.md", "More.")
        .write("r/cedar/b/SKILL.md", running("b", INSTALLER));
    rescan(&sandbox);
    assert_eq!(with_status(&sandbox, "undecided", &[]), ["r/acme/a", "r/cedar/b"]);
    assert_eq!(with_status(&sandbox, "rejected", &[]), ["r/birch/bad"]);
    assert_eq!(exit_code(&sandbox, &["--fail-on", "review"]), 1);
    assert_eq!(exit_code(&sandbox, &["--fail-on", "critical"]), 0);
    let csv = sandbox.run(&[&["report", "--format", "csv"], &REPORT[..]].concat()).stdout;
    assert!(csv.contains(r#""accepted","Read.""#), "{csv}");
}

#[test]
fn an_accepted_finding_outlasts_a_change_elsewhere_and_covers_nothing_else() {
    let sandbox = registry();
    report(&sandbox, &[&REPORT[..], &["--accept", ".", "--rule", "download-and-run"]].concat());
    sandbox.write("r/acme/a/README.md", "More.").write("r/acme/b/tool", PROGRAM);
    sandbox.write("r/acme/c/SKILL.md", running("c", INSTALLER));
    sandbox.write("r/birch/bad/SKILL.md", running("bad", &PAYLOAD.replace("x.sh", "y.sh")));
    rescan(&sandbox);
    assert_eq!(with_status(&sandbox, "accepted", &[]), ["r/acme/a"]);
    assert_eq!(with_status(&sandbox, "undecided", &[]), ["r/birch/bad", "r/acme/b", "r/acme/c"]);
}

#[test]
fn a_new_rule_on_accepted_content_brings_it_back() {
    let sandbox = registry();
    report(&sandbox, &[&REPORT[..], &["--accept", "r/acme/a", "--reject", "r/acme/b"]].concat());
    sandbox.write(
        "night.jsonl",
        sandbox.read("night.jsonl").replace("download-and-run", "a-later-rule"),
    );
    assert_eq!(with_status(&sandbox, "undecided", &[]), ["r/birch/bad", "r/acme/a"]);
}

#[test]
fn without_decisions_a_job_fails_on_what_is_news() {
    let sandbox = registry();
    sandbox.write("before.jsonl", sandbox.read("night.jsonl"));
    let job = ["report", "night.jsonl", "--since", "before.jsonl", "--fail-on", "review"];
    assert_eq!(sandbox.run(&job).code, 0);
    sandbox.write("r/birch/good/run.sh", INSTALLER);
    rescan(&sandbox);
    assert_eq!(sandbox.run(&job).code, 1);
}

#[test]
fn a_mistake_is_named_and_loses_no_decision() {
    let sandbox = registry();
    let fails = |options: &[&str], words: &str| {
        let run = sandbox.run(&[&["report"], &REPORT[..], options].concat());
        assert!(run.code == 2 && run.stderr.contains(words), "{}", run.stderr);
    };
    fails(&[], "cannot read d.json");
    fails(&["--accept", "r/acme", "--accept", "r/acm"], "`r/acm`");
    fails(&["--accept", "r/acme", "--rule", "persistence"], "`persistence`");
    assert!(!sandbox.path("d.json").exists());
    for (text, words) in
        [("{\"version\":2}", "format version 2"), ("notes", "not a file of decisions")]
    {
        sandbox.write("d.json", text);
        fails(&["--accept", "r/acme"], words);
        assert_eq!(sandbox.read("d.json"), text);
    }
}

#[test]
fn a_report_never_replaces_what_it_reads() {
    let sandbox = registry();
    with_status(&sandbox, "accepted", &["--accept", "r/acme"]);
    for input in ["d.json", "./night.jsonl"] {
        let before = sandbox.read(input);
        assert_eq!(exit_code(&sandbox, &["--output", input, "--force"]), 2);
        assert_eq!(sandbox.read(input), before);
    }
}

#[test]
fn a_finding_that_is_rejected_later_overturns_an_accepted_package() {
    let sandbox = registry();
    assert_eq!(with_status(&sandbox, "accepted", &["--accept", "r/acme"]).len(), 2);
    let reject = ["--reject", "r/acme/a", "--rule", "download-and-run"];
    assert!(with_status(&sandbox, "rejected", &reject).contains(&"r/acme/a".to_owned()));
}

#[test]
fn only_its_own_path_overturns_a_rejection() {
    let sandbox = registry();
    with_status(&sandbox, "rejected", &["--reject", "r/birch/bad"]);
    assert_eq!(with_status(&sandbox, "rejected", &["--accept", "r/birch"]), ["r/birch/bad"]);
    assert!(with_status(&sandbox, "rejected", &["--accept", "r/birch/bad"]).is_empty());
}
