//! `--fix`, `--diff` and `--stdin-filename` on a real disk.

use crate::sandbox::{Sandbox, skill};

const FILE: &str = ".claude/skills/a/SKILL.md";
const BROKEN: &str = "---\r\nname: a # ours\r\ndescription: Prices freight. Use when drafting.\r\n\
    lisence: MIT\r\nallowed-tools: Read, Grpe\r\n---\r\nBody\twith a tab\r\nand no last break";

fn safely_fixed() -> String {
    BROKEN.replace("lisence", "license")
}

#[test]
fn a_path_that_would_fall_apart_in_its_place_is_suggested_but_not_written() {
    for (body, real) in [
        ("Run `python scripts/sum.py`.", "scripts/old tools/sum.py"),
        ("Read [the ports](references/ports.md).", "references/ports.md\u{2028}"),
    ] {
        let sandbox = Sandbox::new();
        let text = crate::sandbox::skill("a", "", body);
        sandbox.write(FILE, &text).write(&format!(".claude/skills/a/{real}"), "");
        let ran = sandbox.check(&["--fix", "--unsafe-fixes"]);
        assert!(ran.json()["findings"][0]["help"].as_str().unwrap().contains(real.trim()));
        assert_eq!((sandbox.read(FILE), &*ran.stderr), (text, ""));
    }
}

#[test]
fn only_the_fixes_asked_for_change_bytes_and_a_second_run_changes_none() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, BROKEN);
    let ran = sandbox.check(&["--fix"]);
    assert_eq!(sandbox.read(FILE), safely_fixed());
    assert_eq!(ran.places(), [format!("{FILE}:5 unresolved-tool")]);
    assert_eq!((ran.code, &ran.json()["summary"]["fixed"]), (1, &1.into()));
    assert_eq!(sandbox.check(&["--fix"]).json()["summary"]["fixed"], 0);

    assert_eq!(sandbox.check(&["--fix", "--unsafe-fixes"]).code, 0);
    assert_eq!(sandbox.read(FILE), safely_fixed().replace("Grpe", "Grep"));
}

#[test]
fn a_fix_that_uncovers_another_is_followed_by_it() {
    let sandbox = Sandbox::new();
    sandbox.write(FILE, BROKEN.replace("allowed-tools", "allowed_tools"));
    assert_eq!(sandbox.check(&["--fix", "--unsafe-fixes"]).code, 0);
    assert_eq!(sandbox.read(FILE), safely_fixed().replace("Grpe", "Grep"));
}

#[test]
fn what_a_fixed_manifest_declares_is_found_and_fixed() {
    let sandbox = Sandbox::new();
    let agent = "---\nname: rater\ndescription: Rates when asked.\ntools: Read, Grpe\n---\nRate.\n";
    sandbox.write(
        "kit/.claude-plugin/plugin.json",
        r#"{ "name": "kit", "agnets": ["./x/rater.md"] }"#,
    );
    sandbox.write("kit/x/rater.md", agent).write("other/.claude/skills/a/SKILL.md", BROKEN);
    let summary = sandbox.check(&["--fix", "--unsafe-fixes"]).json()["summary"].clone();
    assert_eq!(sandbox.read("kit/x/rater.md"), agent.replace("Grpe", "Grep"));
    assert_eq!(["skills", "agents", "fixed"].map(|key| &summary[key]), [1, 1, 4]);
}

#[test]
fn a_hidden_finding_is_not_fixed() {
    let sandbox = Sandbox::new();
    let text = BROKEN.replace("lisence", "# skillsift: allow[unknown-key] ours\r\nlisence");
    sandbox.write(FILE, &text).check(&["--fix", "--unsafe-fixes", "--ignore", "tools"]);
    assert_eq!(sandbox.read(FILE), text);
}

#[test]
fn a_diff_writes_nothing() {
    let sandbox = Sandbox::new();
    let ran = sandbox.write(FILE, BROKEN).run(&["check", "--diff"]);
    assert!(ran.stdout.starts_with(&format!("--- a/{FILE}\n+++ b/{FILE}\n@@ -1,7 +1,7 @@\n")));
    assert!(ran.stdout.contains("\n-lisence: MIT\r\n+license: MIT\r\n"), "{}", ran.stdout);
    assert_eq!((ran.code, sandbox.read(FILE)), (1, BROKEN.to_owned()));
    assert_eq!(sandbox.write(FILE, safely_fixed()).run(&["check", "--diff"]).code, 0);
}

#[test]
fn a_file_that_is_not_utf_8_is_left_alone() {
    let sandbox = Sandbox::new();
    let bytes = [BROKEN.as_bytes(), b" caf\xe9"].concat();
    sandbox.write(FILE, &bytes).check(&["--fix", "--unsafe-fixes"]);
    assert_eq!(std::fs::read(sandbox.path(FILE)).unwrap(), bytes);
}

#[test]
fn standard_input_stands_for_a_file_that_need_not_exist() {
    let sandbox = Sandbox::new();
    let piped = |arguments: &[&str]| {
        let input =
            std::fs::File::open(sandbox.write("../input", BROKEN).path("../input")).unwrap();
        Sandbox::ran(
            sandbox.command(&["check", "--stdin-filename", FILE]).args(arguments).stdin(input),
        )
    };
    let expected = [format!("{FILE}:4 unknown-key"), format!("{FILE}:5 unresolved-tool")];
    assert_eq!(piped(&["--format", "json"]).places(), expected);
    assert_eq!(piped(&["--fix"]).stdout, safely_fixed());
    assert!(!sandbox.path(".claude").exists());
}

#[cfg(unix)]
mod unix {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn the_mode_is_kept_and_a_read_only_file_is_reported() {
        for (mode, expected) in [(0o750, safely_fixed()), (0o444, BROKEN.to_owned())] {
            let sandbox = Sandbox::new();
            let file = sandbox.write(FILE, BROKEN).path(FILE);
            fs::set_permissions(&file, Permissions::from_mode(mode)).unwrap();
            let ran = sandbox.check(&["--fix"]);
            assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, mode);
            assert_eq!(ran.stderr.contains("read-only"), expected == BROKEN);
            assert_eq!(ran.stdout.contains("lisence"), expected == BROKEN);
            assert_eq!(sandbox.read(FILE), expected);
        }
    }

    #[test]
    fn a_text_that_is_shared_by_a_link_gets_only_safe_fixes() {
        let sandbox = Sandbox::new();
        sandbox.write("notes/shared.md", BROKEN).write(".claude/skills/a/notes.txt", "x");
        symlink("../../../notes/shared.md", sandbox.path(FILE)).unwrap();
        let summary = &sandbox.check(&["--fix", "--unsafe-fixes"]).json()["summary"];
        assert_eq!(["fixed", "warnings", "unsafe_fixes"].map(|key| &summary[key]), [1, 1, 0]);
        assert_eq!(sandbox.read("notes/shared.md"), safely_fixed());
    }

    #[test]
    fn a_link_is_written_through_only_inside_the_project() {
        for (target, expected) in [("shared", safely_fixed()), ("../outside", BROKEN.to_owned())] {
            for (link, below) in [(".claude/skills/a", ""), (FILE, "/SKILL.md")] {
                let sandbox = Sandbox::new();
                let real = format!("{target}/a/SKILL.md");
                sandbox.write(&real, BROKEN);
                fs::create_dir_all(sandbox.path(link).parent().unwrap()).unwrap();
                symlink(sandbox.path(&format!("{target}/a{below}")), sandbox.path(link)).unwrap();
                sandbox.check(&["--fix", link]);
                assert_eq!(sandbox.read(&real), expected, "{link}");
                assert!(sandbox.path(link).is_symlink());
            }
        }
    }
}

#[test]
fn no_fix_touches_a_fixture_or_a_sample_even_if_it_is_named() {
    let (sandbox, broken) = (Sandbox::new(), skill("bad", "lisence: MIT\n", "Text."));
    let files = ["tests/fixtures/bad/SKILL.md", "skills/ok/examples/bad/SKILL.md"];
    sandbox.write("skills/ok/SKILL.md", skill("ok", "", "Text."));
    for file in files {
        sandbox.write(file, &broken);
        for named in [".", file] {
            sandbox.run(&["check", "--fix", "--unsafe-fixes", named]);
            assert_eq!(sandbox.read(file), broken, "{named}");
        }
    }
}

#[test]
fn a_fix_renames_a_file_and_goes_on_under_the_new_name() {
    let (sandbox, old, new) = (Sandbox::new(), ".claude/skills/a.md", ".claude/skills/a/SKILL.md");
    sandbox.write(old, skill("a", "lisence: MIT\n", "Text."));
    sandbox.write(".agents/skills/b/skill.md", skill("b", "", "Text."));
    assert_eq!(
        sandbox.check(&["--select", "load", old]).json()["findings"][0]["fix"]["rename_to"],
        new
    );
    let diff = sandbox.run(&["check", "--diff", "--unsafe-fixes"]).stdout;
    assert!(diff.contains(&format!("rename from {old}\nrename to {new}\n--- a/{old}\n")), "{diff}");
    assert!(!sandbox.run(&["check", "--diff"]).stdout.contains("rename"));

    let ran = sandbox.check(&["--fix", "--unsafe-fixes", old, ".agents"]);
    assert_eq!((ran.places(), &ran.json()["summary"]["fixed"]), (vec![], &3.into()));
    assert_eq!(sandbox.read(new), skill("a", "license: MIT\n", "Text."));
    assert!(!sandbox.path(old).exists() && sandbox.path(".agents/skills/b/SKILL.md").exists());
}

#[test]
fn no_file_is_renamed_over_another() {
    let (sandbox, new) = (Sandbox::new(), ".claude/skills/a/SKILL.md");
    let [first, second] = ["First.", "Second."].map(|body| skill("a", "", body));
    sandbox.write(".claude/skills/one.md", &first).write(".claude/skills/two.md", &second);
    for _ in 0..2 {
        assert_eq!(sandbox.run(&["check", "--fix", "--unsafe-fixes"]).code, 1);
        assert_eq!([sandbox.read(new), sandbox.read(".claude/skills/two.md")], [&*first, &*second]);
    }
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_leaves_whole_files_and_nothing_else() {
    use std::process::{Command, Stdio};

    for (signal, is_repository) in [("-TERM", false), ("-KILL", true)] {
        let sandbox = Sandbox::new();
        if !is_repository {
            std::fs::remove_dir(sandbox.path(".git")).unwrap();
        }
        let text = |name: &str, key: &str| skill(name, &format!("{key}: MIT\n"), "Text.");
        let names: Vec<_> = (100..220).map(|index| format!("s{index}")).collect();
        let file = |name: &str| format!("skills/{name}/SKILL.md");
        names.iter().for_each(|name| _ = sandbox.write(&file(name), text(name, "lisence")));
        let mut child = sandbox.command(&["check", "--fix"]).stdout(Stdio::null()).spawn().unwrap();
        while child.try_wait().unwrap().is_none() {
            if sandbox.read(&file(&names[0])).contains("license") {
                Command::new("sh")
                    .arg("-c")
                    .arg(format!("kill {signal} {}", child.id()))
                    .status()
                    .unwrap();
                break;
            }
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        child.wait().unwrap();
        for name in &names {
            assert!(
                [text(name, "lisence"), text(name, "license")].contains(&sandbox.read(&file(name)))
            );
            assert_eq!(sandbox.path(&format!("skills/{name}")).read_dir().unwrap().count(), 1);
        }
    }
}

#[test]
fn an_imported_file_is_fixed_once() {
    let sandbox = Sandbox::new();
    sandbox
        .write("CLAUDE.md", "@docs/a.md\n")
        .write("docs/a.md", "See @AGENTS.md\n")
        .write("AGENTS.md", "Use metres.\n");
    let ran = sandbox.check(&["--fix", "--unsafe-fixes"]);
    assert_eq!((&*sandbox.read("docs/a.md"), &*ran.stderr), ("See @../AGENTS.md\n", ""));
}

#[test]
fn a_file_stays_where_a_fix_would_break_what_works() {
    let skill = |body| crate::sandbox::skill("tides", "", body);
    let command = "Run `python ~/.claude/skills/tides/a.py docs/ports.csv`.";
    for (file, text, (other, content)) in [
        (
            ".claude/skills/SKILL.md",
            skill("Read `references/a.md`."),
            (".claude/skills/references/a.md", "A"),
        ),
        (
            ".claude/skills/tides.md",
            skill("Give them."),
            (".claude/commands/tides.md", "Give them."),
        ),
        (
            ".claude/mcp.json",
            r#"{"mcpServers": {"a": {"command": "a"}}}"#.into(),
            ("Makefile", "all:\n\tclaude --mcp-config .claude/mcp.json\n"),
        ),
        ("skills/tides/SKILL.md", skill(command), ("skills/tides/a.py", "")),
    ] {
        let sandbox = Sandbox::new();
        let ran =
            sandbox.write(file, &text).write(other, content).check(&["--fix", "--unsafe-fixes"]);
        assert_eq!(sandbox.read(file), text);
        assert!(ran.places().iter().any(|place| place.contains(file)), "{}", ran.stdout);
    }
}

#[test]
fn a_diff_keeps_a_byte_order_mark() {
    let sandbox = Sandbox::new();
    let ran = sandbox.write(FILE, format!("\u{feff}{BROKEN}")).run(&["check", "--diff"]);
    assert!(ran.stdout.contains("\n \u{feff}---\r\n"), "{}", ran.stdout);
}

#[test]
fn two_slips_for_one_key_do_not_both_become_it() {
    let sandbox = Sandbox::new();
    let keys = "description: Prices more. Use when drafting.\nlicence: MIT\nlisence: GPL\n";
    sandbox.write(FILE, skill("a", keys, "Text.")).run(&["check", "--fix"]);
    assert!(sandbox.read(FILE).contains("license: MIT\nlisence: GPL\n"), "{}", sandbox.read(FILE));
}

#[test]
fn a_safe_fix_makes_no_comment_part_of_a_value() {
    let sandbox = Sandbox::new();
    let text = "---\nname: a\ndescription: Use when: tagging\n  a release # reword\n---\nText.\n";
    sandbox.write(FILE, text).run(&["check", "--fix"]);
    assert_eq!(sandbox.read(FILE), text);
}
