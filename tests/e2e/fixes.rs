//! `--fix`, `--diff` and `--stdin-filename` on a real disk.

use crate::sandbox::Sandbox;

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
