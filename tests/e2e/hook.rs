//! `skillsift hook`. `conformance/feedback.rs` has the events of real hosts.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::generated::in_repository;
use crate::sandbox::{INSTALLER, Sandbox, skill};

const FILE: &str = ".claude/skills/a/SKILL.md";
const DEAD_LINK: &str = "Read [it](references/table.md).";

fn send_text(sandbox: &Sandbox, arguments: &[&str], text: &str) -> Value {
    let mut command = sandbox.command(arguments);
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(text.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(0), "{text}");
    if output.stdout.is_empty() {
        Value::Null
    } else {
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

/// The answer, or `Null` for silence.
pub fn send(sandbox: &Sandbox, event: &Value) -> Value {
    send_text(sandbox, &["hook"], &event.to_string())
}

pub fn rules_in(answer: &Value) -> Vec<String> {
    let text = answer.to_string();
    text.split('[').skip(1).filter_map(|rest| Some(rest.split_once("] ")?.0.to_owned())).collect()
}

fn edit(file: &str, old: &str, new: &str) -> Value {
    json!({ "hook_event_name": "PostToolUse", "tool_input": { "file_path": file, "old_string": old, "new_string": new } })
}

pub fn write(file: &str) -> Value {
    json!({ "hook_event_name": "PostToolUse", "tool_input": { "file_path": file, "content": "" } })
}

#[test]
fn only_what_the_edit_broke_is_told() {
    for newline in ["\n", "\r\n"] {
        let sandbox = Sandbox::new();
        sandbox.write(
            FILE,
            skill("a", "lisence: MIT\n", &format!("First.\n{DEAD_LINK}")).replace('\n', newline),
        );
        let answer = send(&sandbox, &edit(FILE, "First.", &format!("First.\n{DEAD_LINK}")));
        assert_eq!(rules_in(&answer), ["missing-file"]);
        assert_eq!(answer["hookSpecificOutput"]["hookEventName"], "PostToolUse");
        assert_eq!(send(&sandbox, &edit(FILE, "Second.", "First.")), Value::Null);
    }
}

#[test]
fn an_old_screening_finding_is_not_told_when_its_script_changes() {
    let (sandbox, script) = (Sandbox::new(), ".claude/skills/a/scripts/setup.sh");
    sandbox.write(FILE, skill("a", "", "Run `sh scripts/setup.sh`."));
    let line = INSTALLER.lines().nth(1).unwrap();
    sandbox.write(script, format!("{line}\necho done\n"));
    assert_eq!(send(&sandbox, &edit(script, "echo over", "echo done")), Value::Null);
    assert_eq!(rules_in(&send(&sandbox, &edit(script, "true", line))), ["download-and-run"]);
}

#[test]
fn git_tells_what_was_there_where_the_event_does_not() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, skill("a", "lisence: MIT\n", "Text."));
    for arguments in [&["init"][..], &["add", "."]] {
        assert!(
            Command::new("git")
                .args(arguments)
                .current_dir(sandbox.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    sandbox.write(FILE, skill("a", "lisence: MIT\n", DEAD_LINK));
    let mut event = write(FILE);
    event["cursor_version"] = "3.0".into();
    assert_eq!(rules_in(&send(&sandbox, &event)["additional_context"]), ["missing-file"]);
}

#[test]
fn a_patch_that_deletes_a_bundled_file_breaks_its_skill() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, skill("a", "", DEAD_LINK)).write("src/main.c", "");
    let patch = "*** Begin Patch\n*** Add File: main.c\n+\n\
        *** Delete File: ../.claude/skills/a/references/table.md\n*** End Patch";
    let event = json!({ "cwd": sandbox.path("src"), "tool_input": { "command": patch } });
    assert_eq!(rules_in(&send(&sandbox, &event)), ["missing-file"]);
}

#[test]
fn it_is_silent_on_other_files_on_fixtures_and_on_what_the_project_hides() {
    let (sandbox, broken) = (Sandbox::new(), skill("a", "lisence: MIT\n", DEAD_LINK));
    sandbox.write("skillsift.toml", "exclude = ['vendor']").write(FILE, &broken);
    for file in ["src/main.c", "blog/post.md", "tests/fixtures/a/SKILL.md", "vendor/a/SKILL.md"] {
        assert_eq!(send(sandbox.write(file, &broken), &write(file)), Value::Null, "{file}");
    }
    let read = json!({ "tool_name": "read_file", "tool_input": { "filePath": FILE } });
    assert_eq!(send(&sandbox, &read), Value::Null);
    assert_eq!(rules_in(&send(&sandbox, &write(FILE))), ["unknown-key", "missing-file"]);
}

#[test]
fn no_failure_of_its_own_blocks_the_agent() {
    let sandbox = Sandbox::new();
    let gone = write("skills/gone/SKILL.md").to_string();
    for text in ["", "not json", "[]", r#"{"tool_input":{"file_path":7}}"#, &gone] {
        assert_eq!(send_text(&sandbox, &["hook", "--unknown", "word"], text), Value::Null);
    }
}

#[test]
fn the_plugin_and_the_manual_have_the_lines_that_init_writes() {
    let sandbox = Sandbox::new();
    for hosts in ["copilot", "all"] {
        sandbox.run(&["init", "--with", "agent-hook", "--host", hosts]);
    }
    let committed = |file| std::fs::read_to_string(in_repository(file)).unwrap();
    assert_eq!(
        committed("integrations/claude-code/hooks/hooks.json"),
        sandbox.read(".claude/settings.json")
    );
    let files =
        ".claude/settings .codex/hooks .gemini/settings .cursor/hooks .github/hooks/skillsift";
    for file in files.split(' ') {
        assert!(
            committed("docs/hook.md").contains(&sandbox.read(&format!("{file}.json"))),
            "{file}"
        );
    }
}
