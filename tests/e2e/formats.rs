//! The output formats of `check`.

use serde_json::json;

use crate::sandbox::{INSTALLER, Sandbox, skill};
use crate::schema::assert_valid;

fn agent(rest: &str) -> String {
    format!("---\nname: rater\ndescription: Rates a quote when asked.\n{rest}\n---\nRate it.\n")
}

/// A fix, a related place, a whole-file finding, a pin, a note and an awkward path.
fn varied() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(".claude/agents/a.md", agent("tools: Read, Grpe"));
    sandbox.write(".claude/agents/b é,%.md", agent("team: billing"));
    sandbox.write(".claude/agents/c.md", "---\nname: c\n---\nText.\n");
    sandbox.write("skills/d/SKILL.md", skill("d", "", INSTALLER));
    sandbox
}

#[test]
fn a_snippet_marks_the_place_and_the_summary_closes() {
    let sandbox = Sandbox::new();
    let shown = sandbox
        .write(".claude/agents/a.md", agent("tools: Bash(表), Grpe"))
        .run(&["check", "--ignore", "advice"])
        .stdout;
    let snippet =
        "┌─ .claude/agents/a.md:4:17\n  │\n4 │ tools: Bash(表), Grpe\n  │                  ^^^^\n";
    assert!(shown.contains(snippet) && shown.contains("= help: did you mean `Grep`?"), "{shown}");
    assert!(shown.contains("\nChecked 1 agent: "), "{shown}");
}

#[test]
fn repeats_are_folded_only_in_the_default_format() {
    let sandbox = Sandbox::new();
    for name in (0..30).map(|number| format!("s{number}")) {
        sandbox
            .write(&format!("skills/{name}/SKILL.md"), skill(&name, "lisence: MIT\n", INSTALLER));
    }
    let full = sandbox.run(&["check"]).stdout;
    assert_eq!(
        [full.matches("[unknown-key]").count(), full.matches("[download-and-run]").count()],
        [1, 30]
    );
    assert!(full.contains("and 29 more in 29 files") && full.contains("60 warnings"), "{full}");
    assert_eq!(
        sandbox.run(&["check", "--format", "concise"]).stdout.matches("[unknown-key]").count(),
        30
    );
    let statistics = sandbox.run(&["check", "--statistics"]).stdout;
    let row = ["30", "30", "30", "0", "warning", "unknown-key", "frontmatter"];
    assert!(statistics.lines().any(|line| line.split_whitespace().eq(row)), "{statistics}");
}

#[test]
fn files_that_were_not_screened_for_one_cause_are_told_once() {
    let sandbox = Sandbox::new();
    sandbox.write("skills/a/SKILL.md", skill("a", "", "Text."));
    for number in 0..9 {
        sandbox.write(&format!("skills/a/s{number}.py"), b"print('caf\xe9')\n");
    }
    let count =
        |arguments: &[&str]| sandbox.run(arguments).stdout.matches("[not-screened]").count();
    assert_eq!([count(&["check"]), count(&["check", "--show-all"])], [1, 9]);
}

#[test]
fn text_from_a_file_stays_short_and_inert_in_every_format() {
    let sandbox = Sandbox::new();
    let token = format!("ghp_{}", "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6");
    let line = format!("lisence: \"\x1b[2J\u{202e} ##[error] {token} {}\"\n", "long ".repeat(5000));
    sandbox.write("skills/a/SKILL.md", skill("a", &line, "Text."));
    for format in ["full", "concise", "github", "gitlab", "sarif", "json"] {
        let mut command = sandbox.command(&["check", "--format", format]);
        let shown = Sandbox::ran(command.env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1")).stdout;
        assert!(shown.contains("lisence") && !shown.contains(&token), "{shown}");
        assert!(!shown.contains("\x1b[2J") && !shown.contains(&"long ".repeat(100)), "{shown}");
        assert!(
            format == "json" || !(shown.contains('\u{202e}') || shown.contains("##[")),
            "{shown}"
        );
    }
}

#[test]
fn json_gives_related_places_and_the_fix_as_data() {
    let sandbox = varied();
    let report = sandbox.check(&[]).json();
    assert_eq!(report["findings"][0]["related"][0]["path"], ".claude/agents/b é,%.md");
    let finding = &report["findings"][1];
    let place = ["line", "column", "end_line", "end_column"].map(|key| &finding[key]);
    assert_eq!(place, [4, 14, 4, 18]);
    let start = sandbox.read(".claude/agents/a.md").find("Grpe").unwrap();
    assert_eq!(
        finding["fix"]["edits"],
        json!([{ "start": start, "end": start + 4, "text": "Grep" }])
    );
    let summary = ["skills", "agents", "errors", "warnings", "notes", "suppressed"];
    assert_eq!(summary.map(|key| &report["summary"][key]), [1, 3, 1, 4, 1, 0]);
}

#[test]
fn sarif_fits_its_schema_and_fingerprints_outlast_moved_lines() {
    let sandbox = varied();
    let log = || sandbox.run(&["check", "--format", "sarif"]).json();
    let before = log();
    assert_valid(include_str!("../schemas/sarif-schema-2.1.0.json"), &before);
    let (run, results) = (&before["runs"][0], &before["runs"][0]["results"]);
    assert_eq!(results[0]["level"], "error", "the worst come first");
    let related = &results[1]["relatedLocations"][0]["physicalLocation"]["artifactLocation"];
    assert_eq!(related["uri"], ".claude/agents/b%20%C3%A9%2C%25.md");
    let region = &results[2]["fixes"][0]["artifactChanges"][0]["replacements"][0]["deletedRegion"];
    assert_eq!(
        *region,
        json!({ "startLine": 4, "startColumn": 14, "endLine": 4, "endColumn": 18 })
    );
    let rule = &run["tool"]["driver"]["rules"][results[2]["ruleIndex"].as_u64().unwrap() as usize];
    assert_eq!(rule["id"], "unresolved-tool");
    assert!(rule["help"]["markdown"].as_str().unwrap().contains("## Why it matters"));

    sandbox.write(".claude/agents/a.md", agent("model: haiku\ntools: Grpe, Read"));
    assert_eq!(
        log()["runs"][0]["results"][1]["partialFingerprints"],
        results[1]["partialFingerprints"]
    );
}

#[test]
fn ci_formats_write_paths_from_the_repository_s_root() {
    let sandbox = varied();
    let below = |format| {
        Sandbox::ran(
            sandbox.command(&["check", "--format", format]).current_dir(sandbox.path(".claude")),
        )
    };
    let github = below("github").stdout;
    assert!(
        github.starts_with("::error title=skillsift (missing-key),file=.claude/agents/c.md,line=1")
    );
    assert!(
        github.contains("file=.claude/agents/b é%2C%25.md,line=2,endLine=2,col=7,"),
        "{github}"
    );
    let issue = &below("gitlab").json()[1];
    assert_eq!(
        issue["location"],
        json!({ "path": ".claude/agents/a.md", "lines": { "begin": 4, "end": 4 } })
    );
    assert_eq!([&issue["check_name"], &issue["severity"]], ["unresolved-tool", "major"]);
}

#[test]
fn completions_know_the_options() {
    for shell in ["bash", "zsh", "fish", "powershell"] {
        assert!(Sandbox::new().run(&["completions", shell]).stdout.contains("unsafe-fixes"));
    }
}
