//! Baselines and pins that an earlier release wrote go on hiding what they hid. See `tests/stored`.

use serde_json::Value;

use crate::sandbox::Sandbox;

const CONFIGURATION: &str = include_str!("../stored/skillsift-1.toml");
const BASELINE: &str = include_str!("../stored/baseline-1.json");

fn project(configuration: &str) -> Sandbox {
    let (sandbox, book) = (Sandbox::new(), include_str!("../stored/project.txt"));
    for file in format!("\n{book}").split("\n=== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap_or((file, ""));
        sandbox.write(path, [text.strip_suffix('\n').unwrap_or(text), "\n"].concat());
    }
    sandbox.write("skillsift.toml", configuration).write("baseline.json", BASELINE);
    sandbox
}

/// Those that `is_known` takes for a finding of the earlier release. New rules may add others.
fn shown(result: &Value, is_known: impl Fn(&Value) -> bool) -> Vec<String> {
    let known = result["findings"].as_array().unwrap().iter().filter(|finding| is_known(finding));
    known
        .map(|it| format!("{}:{} {} {}", it["path"], it["line"], it["rule"], it["message"]))
        .collect()
}

#[test]
fn a_baseline_of_version_1_hides_what_it_hid() {
    let sandbox = project(CONFIGURATION.split("[[accept]]").next().unwrap());
    let entries = serde_json::from_str::<Value>(BASELINE).unwrap()["findings"].take();
    let entries = entries.as_array().unwrap();
    let is_known = |finding: &Value| {
        entries
            .iter()
            .any(|it| ["path", "rule", "severity"].iter().all(|key| it[key] == finding[key]))
    };
    let hides_all = || {
        let result = sandbox.check(&["--baseline", "baseline.json"]).json();
        assert_eq!(shown(&result, is_known), [""; 0]);
        assert!(result["summary"]["baselined"].as_u64().unwrap() as usize > entries.len() * 3 / 4);
    };
    hides_all();
    // A part is recorded anew, and the other entries keep their meaning in the newer file.
    sandbox.check(&["--write-baseline", "baseline.json", "claude-code"]);
    assert!(sandbox.read("baseline.json").starts_with("{\n  \"version\": 2"));
    hides_all();
}

#[test]
fn pins_of_version_1_hide_what_they_hid() {
    let accepted = toml::from_str::<Value>(CONFIGURATION).unwrap()["accept"].take();
    let accepted = accepted.as_array().unwrap();
    let result = project(CONFIGURATION).check(&[]).json();
    let is_known = |finding: &Value| {
        let is_it =
            |entry: &Value| entry["path"] == finding["path"] && entry["reason"] == finding["rule"];
        finding["severity"] != "note" && accepted.iter().any(is_it)
    };
    assert_eq!(shown(&result, is_known), [""; 0]);
    let hidden = result["summary"]["suppressed_screening"].as_u64().unwrap();
    assert!(hidden as usize > accepted.len() * 3 / 4, "{hidden}");
}

#[test]
fn a_dead_path_that_was_a_note_in_version_1_stays_hidden() {
    let sandbox = Sandbox::new();
    let skill = "---\nname: a\ndescription: Gives tides. Use at sea.\n---\nSee [it](../berths).\n";
    let entry = r#"{ "path": "skills/a/SKILL.md", "rule": "missing-file", "subject": "../berths",
        "severity": "note", "line": "00000000" }"#;
    sandbox.write("skills/a/SKILL.md", skill);
    sandbox
        .write("baseline.json", format!(r#"{{ "version": 1, "findings": [{entry}] }}"#).as_str());
    assert_eq!(sandbox.check(&[]).json()["summary"]["warnings"], 1);
    assert_eq!(sandbox.check(&["--baseline", "baseline.json"]).json()["summary"]["warnings"], 0);
}

#[test]
fn what_version_1_judged_before_the_hosts_were_run_stays_hidden() {
    let baseline = serde_json::json!({
        "version": 1,
        "findings": [
            {
                "path": ".claude/agents/b.md",
                "rule": "malformed-specifier",
                "subject": "Bash(git log *)",
                "severity": "note",
                "line": "b0586a5a"
            },
            {
                "path": ".claude/skills/a/SKILL.md",
                "rule": "accidental-argument",
                "subject": "$1",
                "severity": "warning",
                "line": "5b7d8842"
            }
        ]
    });
    let sandbox = Sandbox::new();
    sandbox.write("baseline.json", baseline.to_string());
    sandbox.write(".claude/skills/a/SKILL.md", "---\ndescription: Prices freight. Use when drafting a quote.\n---\nA pallet costs $1.50.\n\nThe fee is $0 on Sundays.\n");
    sandbox.write(".claude/agents/b.md", "---\nname: b\ndescription: Reads the log. Use after a release.\ntools: Bash(git log *)\n---\nRead the log.\n");
    assert_eq!(sandbox.check(&[]).places().len(), 2);
    assert_eq!(sandbox.check(&["--baseline", "baseline.json"]).places(), [""; 0]);
}
