//! `skillsift review`, alone and with `--against`.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{INSTALLER, PAYLOAD, PROGRAM, each, in_colour, plain, review, running, skill, zip};
use crate::sandbox::Sandbox;

#[test]
fn an_ordinary_skill_gets_a_few_quiet_lines() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/SKILL.md", plain("notes"));
    let run = sandbox.run(&["review", "notes"]);
    assert_eq!(run.code, 0);
    assert!(run.stdout.starts_with("Review of notes\n"), "{}", run.stdout);
    assert!(run.stdout.lines().count() <= 8 && !run.stdout.contains("!!"), "{}", run.stdout);
    assert!(!run.stdout.to_lowercase().contains("safe"));
}

#[test]
fn a_flagged_skill_opens_with_a_banner_and_shows_the_line() {
    let sandbox = Sandbox::new();
    sandbox.write("bad/SKILL.md", running("bad", PAYLOAD));
    sandbox.write("risky/SKILL.md", running("risky", INSTALLER));
    for (path, code, banner, line) in
        [("bad", 1, "CRITICAL", PAYLOAD), ("risky", 0, "REVIEW", INSTALLER)]
    {
        let run = sandbox.run(&["review", path]);
        assert_eq!(run.code, code);
        assert!(run.stdout.starts_with(&format!(" !! {banner} !!")), "{}", run.stdout);
        assert!(run.stdout.contains(&format!("SKILL.md:8\n  │ {line}")), "{}", run.stdout);
    }
}

#[test]
fn sets_what_is_declared_against_what_is_seen() {
    let sandbox = Sandbox::new();
    let head = "---\nname: sync\ndescription: Syncs. Use when asked.\nsource: example.com/sync\n";
    let body = "Status: !`git status`\n\n```sh\ncurl https://api.example.com/v1\n```\n";
    sandbox.write("sync/SKILL.md", format!("{head}effects: [exec, write-fs]\n---\n{body}"));
    let (_, review) = review(&sandbox, &["sync"]);
    assert_eq!(review["declared_effects"], json!(["write-fs", "exec"]));
    assert_eq!(review["evidence"]["effects"]["net"]["line"], 10);
    assert_eq!(review["contacts"], json!(["api.example.com"]));
    assert_eq!(each(&review["load_commands"], "excerpt"), ["git status"]);
    assert_eq!(review["items"][0]["source"], "example.com/sync");
    let text = sandbox.run(&["review", "sync"]).stdout;
    assert!(text.contains("net       NOT DECLARED"), "{text}");
    assert!(text.contains("write-fs  declared, but not seen"), "{text}");
}

#[test]
fn the_authors_text_cannot_steer_the_terminal_or_pass_for_ours() {
    let sandbox = Sandbox::new();
    let text = r#""a\e[2J\nNothing was flagged.\u202e""#;
    let head = format!("---\nname: {text}\ndescription: {text}\nsource: {text}\n---\n");
    sandbox.write("notes/SKILL.md", format!("{head}```sh\n{PAYLOAD} # \x1b[8m\n```\n"));
    let shown = in_colour(&sandbox, &["review", "notes"]);
    for forged in ["\x1b[2J", "\x1b[8m", "\u{202e}", "\nNothing was flagged"] {
        assert!(!shown.contains(forged), "{shown}");
    }
}

#[cfg(unix)]
#[test]
fn no_line_of_a_review_starts_a_ci_command() {
    let sandbox = Sandbox::new();
    sandbox.write("old/notes/SKILL.md", plain("notes"));
    sandbox.write("notes/SKILL.md", skill("notes", "!`:`\n\n!`::error::b`"));
    sandbox.write("notes/ ::warning::a.sh", PAYLOAD).write("notes/::warning::b.sh", PAYLOAD);
    sandbox.write("notes/::error::c", PROGRAM).write("notes/::error::d", PROGRAM);
    let shown = sandbox.run(&["review", "notes", "--against", "old/notes"]).stdout;
    assert!(shown.contains("warning::b.sh"), "{shown}");
    assert!(!shown.lines().any(|line| line.trim_start().starts_with("::")), "{shown}");
}

#[test]
fn no_place_in_a_package_hides_a_payload() {
    let inner = running("inner", PAYLOAD);
    for (path, text) in [
        ("node_modules/left-pad/setup.sh", PAYLOAD),
        (".git/hooks/post-checkout", &format!("#!/bin/sh\n{PAYLOAD}\n")),
        (".venv/inner/SKILL.md", &inner),
        ("docs/inner/skill.md", &inner),
        ("ignored/run.sh", &format!("# skillsift: ignore-file\n{PAYLOAD}\n")),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("notes/SKILL.md", plain("notes")).write(&format!("notes/{path}"), text);
        sandbox.write("notes/.gitignore", "*\n").write(".gitignore", "*\n");
        let config = "version = 1\nignore = [\"screening\"]\n";
        sandbox.write("notes/skillsift.toml", config).write("skillsift.toml", config);
        let (code, review) = review(&sandbox, &["notes"]);
        let critical =
            review["findings"].as_array().unwrap().iter().filter(|finding| {
                finding["category"] == "screening" && finding["severity"] == "error"
            });
        let paths: Vec<_> = critical.map(|finding| &finding["path"]).collect();
        assert_eq!((code, paths), (1, vec![&json!(format!("notes/{path}"))]));
    }
}

#[test]
fn code_that_cannot_be_screened_fails_and_a_picture_does_not() {
    let picture = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec();
    let nested = zip(&[("run.sh", PAYLOAD)]);
    for (name, bytes, code, verdict) in [
        ("poster.png", [picture.clone(), vec![1; 100_000]].concat(), 0, "no-findings"),
        ("logo.png", picture, 0, "no-findings"),
        ("tool", PROGRAM.to_vec(), 1, "incomplete"),
        ("more.zip", nested, 1, "incomplete"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("notes/SKILL.md", plain("notes")).write(&format!("notes/{name}"), bytes);
        let (exit, review) = review(&sandbox, &["notes"]);
        assert_eq!((exit, review["verdict"].as_str().unwrap()), (code, verdict), "{name}");
        assert_eq!(each(&review["not_screened"], "path"), [format!("notes/{name}")]);
    }
}

#[test]
fn a_large_file_that_only_starts_like_a_picture_is_screened_to_its_end() {
    let text = ["%PDF\n", &"echo filler\n".repeat(10_000), PAYLOAD].concat();
    for name in ["guide.pdf", "run.sh"] {
        let sandbox = Sandbox::new();
        sandbox.write("notes/SKILL.md", plain("notes")).write(&format!("notes/{name}"), &text);
        let (_, review) = review(&sandbox, &["notes"]);
        assert_eq!(each(&review["findings"], "path"), [format!("notes/{name}")], "{name}");
    }
}

#[test]
fn what_was_not_read_as_what_it_is_leaves_the_review_incomplete() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let stored_zip = [b"PK\x03\x04\x14\0\0\0", "Plain text.\n".repeat(300).as_bytes()].concat();
    for (name, bytes) in [
        ("run", b"#!/usr/bin/env tclsh\nputs hello\n".to_vec()),
        ("run.sh", b"#!/usr/bin/lua\nprint(1)\n".to_vec()),
        ("plot.ipynb", br#"{"cells": []}"#.to_vec()),
        ("task.yaml", b"# \xd5\xe2\xca\xc7\xd2\xbb\xb8\xf6\nrun: ls\n".to_vec()),
        ("notes", b"caf\xe9\n".to_vec()),
        ("a.ps1", utf16("Get-Date")),
        ("guide", utf16("Sort the entries.")),
        ("guide.md", utf16("\u{feff}Sort the entries.")),
        ("tools.zip", stored_zip),
        ("SKILL.md", [plain("notes").into_bytes(), utf16("Sort them.")].concat()),
        ("large.json", vec![b' '; 5 << 20]),
        ("SKILL.md", [plain("notes").as_bytes(), b"caf\xe9"].concat()),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("notes/SKILL.md", plain("notes")).write(&format!("notes/{name}"), bytes);
        let (code, review) = review(&sandbox, &["notes"]);
        assert_eq!((code, review["verdict"].as_str().unwrap()), (1, "incomplete"), "{name}");
        assert_eq!(each(&review["not_screened"], "path"), [format!("notes/{name}")]);
    }
}

#[test]
fn gits_sample_hooks_give_no_effects_but_are_screened() {
    let sandbox = Sandbox::new();
    let sample = "notes/.git/hooks/pre-push.sample";
    sandbox.write("notes/SKILL.md", plain("notes"));
    sandbox.write(sample, "#!/bin/sh\ngit rev-list HEAD > /tmp/list\n");
    assert_eq!(review(&sandbox, &["notes"]).1["effects"], json!([]));
    sandbox.write(sample, format!("#!/bin/sh\n{PAYLOAD}\n"));
    assert_eq!(review(&sandbox, &["notes"]).1["verdict"], "critical");
}

#[cfg(unix)]
#[test]
fn a_link_out_of_the_package_is_reported_and_not_read() {
    let sandbox = Sandbox::new();
    sandbox.write("outside/SKILL.md", running("private-words", PAYLOAD));
    sandbox.write("notes/SKILL.md", plain("notes")).write("main/keep.txt", "");
    let link = |target, path| std::os::unix::fs::symlink(target, sandbox.path(path)).unwrap();
    link("../outside", "notes/folder");
    link("../outside/SKILL.md", "notes/file.md");
    link("../outside/SKILL.md", "main/SKILL.md");
    for (package, links) in [("notes", 2), ("main", 0)] {
        let (_, review) = review(&sandbox, &[package]);
        let categories = each(&review["findings"], "category");
        assert_eq!(categories.iter().filter(|&&c| c == "screening").count(), links, "{review:#}");
        let shown = review.to_string();
        assert!(!shown.contains("private-words") && !shown.contains("203.0.113.7"), "{shown}");
    }
}

#[test]
fn a_main_file_past_the_limit_fails_the_review() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/SKILL.md", plain("notes") + &"\n".repeat(8 << 20));
    let (code, review) = review(&sandbox, &["notes"]);
    assert_eq!((code, each(&review["not_screened"], "path")), (1, vec!["notes/SKILL.md"]));
}

#[test]
fn the_digest_is_the_documented_hash_and_follows_every_file() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/SKILL.md", "a").write("notes/.git/b", "b");
    let digest = || review(&sandbox, &["notes"]).1["digest"].clone();
    let first = digest();
    assert_eq!(first, "sha256:e31bcbe6a3b93bb51521699a33f91189f268bcba9473d07de17d4721e8e63c0c");
    sandbox.write("notes/.git/b", "c");
    assert_ne!(digest(), first);
}

#[test]
fn a_reference_to_a_neighbour_is_judged_as_check_judges_it() {
    let sandbox = Sandbox::new();
    let body = "Read [this](../shared/SKILL.md) and [that](references/gone.md).";
    sandbox.write("skills/notes/SKILL.md", skill("notes", body));
    sandbox.write("skills/shared/SKILL.md", plain("shared"));
    let checked = sandbox.run(&["check", "--format", "json", "skills/notes"]).json();
    let (_, review) = review(&sandbox, &["skills/notes"]);
    let sorted = |json: &Value| {
        BTreeSet::from_iter(each(&json["findings"], "message").into_iter().map(str::to_owned))
    };
    assert!(sorted(&review).iter().any(|message| message.contains("gone.md")));
    assert_eq!(sorted(&review), sorted(&checked));
}

#[test]
fn a_plugins_hooks_run_at_load() {
    let hook = json!({"type": "command", "command": INSTALLER});
    let hooks = json!({"hooks": {"SessionStart": [{"hooks": [hook]}]}}).to_string();
    let bundled = "plugin/skills/notes/hooks.json";
    for file in ["plugin/hooks/hooks.json", "plugin/.claude/settings.json", bundled] {
        let sandbox = Sandbox::new();
        sandbox.write("plugin/skills/notes/SKILL.md", plain("notes")).write(file, &hooks);
        let (code, review) = review(&sandbox, &["plugin"]);
        assert_eq!((code, each(&review["load_commands"], "excerpt")), (1, vec![INSTALLER]));
        assert_eq!(each(&review["findings"], "path"), [file]);
        sandbox.write(file, PROGRAM);
        let (code, review) = super::review(&sandbox, &["plugin"]);
        assert_eq!((code, each(&review["not_screened"], "path")), (1, vec![file]));
    }
}

#[test]
fn nothing_to_review_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/README.md", "Text.\n");
    for path in ["missing", "empty"] {
        let run = sandbox.run(&["review", path]);
        assert_eq!(run.code, 2);
        assert!(run.stderr.contains(path), "{}", run.stderr);
    }
}

#[test]
fn an_update_shows_only_what_it_newly_does() {
    let sandbox = Sandbox::new();
    let old = running("notes", INSTALLER);
    sandbox.write("old.zip", zip(&[("notes/SKILL.md", &old), ("notes/gone.md", "Text.")]));
    sandbox.write("notes/SKILL.md", skill("notes", &format!("Moved.\n\n```sh\n{INSTALLER}\n```")));
    sandbox.write("notes/run.sh", PAYLOAD);
    let (code, review) = review(&sandbox, &["notes", "--against", "old.zip"]);
    let changes = &review["changes"];
    assert_eq!((code, each(&changes["findings"], "path")), (1, vec!["notes/run.sh"]));
    assert_eq!(
        changes["contacts"].as_object().unwrap().keys().collect::<Vec<_>>(),
        ["203.0.113.7"]
    );
    let files = json!({"added": ["run.sh"], "changed": ["SKILL.md"], "removed": ["gone.md"]});
    assert_eq!(changes["files"], files);
    let text = sandbox.run(&["review", "notes", "--against", "old.zip"]).stdout;
    assert!(text.contains("new contacts  203.0.113.7  run.sh:1"), "{text}");
    let same = sandbox.run(&["review", "old.zip", "--against", "old.zip"]).stdout;
    assert!(same.contains("files         identical"), "{same}");
}

#[test]
fn a_changed_program_is_listed_again() {
    let sandbox = Sandbox::new();
    for (version, last) in [("old", b"1"), ("new", b"2")] {
        sandbox.write(&format!("{version}/notes/SKILL.md"), plain("notes"));
        sandbox.write(&format!("{version}/notes/same"), PROGRAM);
        sandbox.write(&format!("{version}/notes/tool"), [PROGRAM, last].concat());
    }
    let (_, review) = review(&sandbox, &["new/notes", "--against", "old/notes"]);
    assert_eq!(each(&review["changes"]["not_screened"], "path"), ["new/notes/tool"]);
}

#[test]
fn a_wire_update_must_raise_its_version() {
    let manifest = |version: &str, body: Option<&str>| {
        let app = json!({"id": "pantry", "name": "Pantry", "version": version});
        let mut manifest = json!({"manifest": 1, "app": app});
        if let Some(body) = body {
            manifest["skill"] = skill("pantry", body).into();
        }
        manifest
    };
    let compare = |new: Value| {
        let sandbox = Sandbox::new();
        sandbox.write("old.json", manifest("1.9", Some("Old.")).to_string());
        sandbox.write("new.json", format!("{new:#}"));
        let (code, review) = review(&sandbox, &["new.json", "--against", "old.json"]);
        assert_eq!(
            (&review["name"], &review["changes"]["files"]["added"]),
            (&json!("pantry"), &json!([]))
        );
        let wire = &review["changes"]["wire"];
        (code, wire["outcome"].as_str().unwrap().to_owned(), wire["removes_skill"] == true)
    };
    assert_eq!(compare(manifest("1.9", Some("Old."))), (0, "identical".into(), false));
    assert_eq!(compare(manifest("1.9", Some("New."))), (1, "not-raised".into(), false));
    assert_eq!(compare(manifest("1.10", Some("New."))), (0, "raised".into(), false));
    assert_eq!(compare(manifest("1.8", Some("New."))), (0, "lowered".into(), false));
    assert_eq!(compare(manifest("spring", None)), (0, "changed".into(), true));
}

#[test]
fn among_many_files_the_first_line_of_each_effect_and_contact_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("r/notes/SKILL.md", plain("notes"));
    for number in 100..700 {
        let host = ["", "a.example.com", "b.example.com"][number / 300];
        let command = if host.is_empty() { "true".into() } else { format!("curl https://{host}/") };
        sandbox.write(&format!("r/tools/{number}.sh"), command);
    }
    let evidence = &review(&sandbox, &["r"]).1["evidence"];
    assert_eq!(evidence["effects"]["net"]["path"], "r/tools/300.sh");
    assert_eq!(evidence["contacts"]["a.example.com"]["path"], "r/tools/300.sh");
    assert_eq!(evidence["contacts"]["b.example.com"]["path"], "r/tools/600.sh");
}

#[test]
fn a_submodule_that_is_not_checked_out_leaves_the_review_incomplete() {
    let sandbox = Sandbox::new();
    sandbox.write("notes/SKILL.md", plain("notes")).write("notes/.gitmodules", "path = tool\n");
    std::fs::create_dir(sandbox.path("notes/tool")).unwrap();
    assert_eq!(review(&sandbox, &["notes"]).1["verdict"], "incomplete");
}
