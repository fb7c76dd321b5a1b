//! `skillsift scan`: its records, its output file, and resuming.

use std::process::Stdio;

use serde_json::{Value, json};

use super::{INSTALLER, PAYLOAD, PROGRAM, plain, running, scan, verdicts, zip};
use crate::sandbox::Sandbox;

const AGENT: &str =
    "---\nname: critic\ndescription: Reviews code. Use after a change.\n---\nReview.\n";

#[test]
fn each_skill_and_agent_gets_a_record_and_a_verdict() {
    let sandbox = Sandbox::new();
    sandbox.write("r/acme/.claude/agents/critic.md", AGENT);
    sandbox.write("r/acme/bad/SKILL.md", running("bad", PAYLOAD));
    sandbox.write("r/acme/broken/SKILL.md", "---\nname: broken\n---\n");
    sandbox.write("r/acme/lower/skill.md", running("lower", PAYLOAD));
    sandbox.write("r/acme/missed/Skill.md", plain("missed"));
    sandbox.write("r/birch/cut.zip", "PK");
    sandbox.write("r/birch/node_modules/risky/SKILL.md", running("risky", INSTALLER));
    sandbox.write("r/birch/none.zip", zip(&[("README.md", "Text.")]));
    sandbox.write("r/birch/outer/SKILL.md", plain("outer"));
    sandbox
        .write("r/birch/outer/inner/SKILL.md", plain("inner"))
        .write("r/birch/outer/inner/x", PROGRAM);
    sandbox
        .write("r/birch/two.zip", zip(&[("a/SKILL.md", &plain("a")), ("b/SKILL.md", &plain("b"))]));
    let records = scan(&sandbox, "out.jsonl", &["r", "--publisher-root", "r"]);
    assert_eq!(
        verdicts(&records),
        [
            "r/acme/.claude/agents/critic.md no-findings",
            "r/acme/bad critical",
            "r/acme/broken invalid",
            "r/acme/lower critical",
            "r/acme/missed invalid",
            "r/birch/cut.zip incomplete",
            "r/birch/node_modules/risky review",
            "r/birch/none.zip invalid",
            "r/birch/outer incomplete",
            "r/birch/outer/inner incomplete",
            "r/birch/two.zip/a no-findings",
            "r/birch/two.zip/b no-findings",
        ]
    );
    assert_eq!(
        (&records[0]["kind"], &records[0]["hosts"]),
        (&json!("agent"), &json!(["claude-code"]))
    );
    assert_eq!(records[2]["hosts"], json!([]));
    let bad = &records[1];
    assert_eq!((&bad["version"], &bad["publisher"]), (&json!(1), &json!("acme")));
    assert_eq!((&bad["name"], &bad["contacts"]), (&json!("bad"), &json!(["203.0.113.7"])));
    assert!(bad["effects"].as_array().unwrap().contains(&json!("net")));
    assert_eq!(bad["findings"][0]["excerpt"], PAYLOAD);
    assert!(bad["tokens"]["listing"].as_u64() > Some(0));
}

#[test]
fn a_file_beside_the_skills_of_an_archive_counts_for_each() {
    let sandbox = Sandbox::new();
    let entries =
        [("a/SKILL.md", &*plain("a")), ("b/SKILL.md", &plain("b")), ("setup.sh", PAYLOAD)];
    sandbox.write("two.zip", zip(&entries));
    let records = scan(&sandbox, "out.jsonl", &["two.zip"]);
    assert_eq!(verdicts(&records), ["two.zip/a critical", "two.zip/b critical"]);
}

#[test]
fn a_flood_of_findings_cannot_push_out_the_worst() {
    let sandbox = Sandbox::new();
    sandbox.write("a/SKILL.md", plain("a")).write("a/b/SKILL.md", plain("b"));
    for number in 0..150 {
        sandbox.write(&format!("a/b/early-{number}.sh"), INSTALLER);
    }
    sandbox.write("a/b/late.sh", PAYLOAD);
    let records = scan(&sandbox, "out.jsonl", &["a"]);
    assert_eq!(verdicts(&records), ["a critical", "a/b critical"]);
    for record in records {
        assert_eq!(record["findings"][0]["path"], "a/b/late.sh");
        assert_eq!(record["findings"].as_array().unwrap().len(), 100);
        assert_eq!(record["omitted"], 51);
    }
}

#[test]
fn only_the_operators_configuration_applies() {
    let sandbox = Sandbox::new();
    let config = "version = 1\nignore = [\"screening\"]\n";
    sandbox.write("r/risky/SKILL.md", running("risky", INSTALLER)).write("r/.gitignore", "*\n");
    sandbox.write("skillsift.toml", config).write("r/risky/skillsift.toml", config);
    assert_eq!(verdicts(&scan(&sandbox, "a.jsonl", &["r"])), ["r/risky review"]);
    let configured = scan(&sandbox, "b.jsonl", &["r", "--config", "skillsift.toml"]);
    assert_eq!(verdicts(&configured), ["r/risky no-findings"]);
}

#[test]
fn the_operator_can_accept_a_finding_until_its_content_changes() {
    let sandbox = Sandbox::new();
    let pack = |command| {
        let skill = running("risky", command);
        sandbox.write("r/risky/SKILL.md", &skill).write("r/v2.zip", zip(&[("SKILL.md", &skill)]));
    };
    let scan = || scan(&sandbox, "out.jsonl", &["r", "--config", "mine.toml", "--force"]);
    pack(INSTALLER);
    sandbox.write("mine.toml", "version = 1\n");
    let accept = |record: &Value| {
        let (path, pin) = (&record["findings"][0]["path"], &record["findings"][0]["pin"]);
        format!("[[accept]]\npath = {path}\npin = {pin}\nreason = \"Read.\"\n")
    };
    sandbox.write(
        "mine.toml",
        format!("version = 1\n{}", scan().iter().map(accept).collect::<String>()),
    );
    assert_eq!(verdicts(&scan()), ["r/risky no-findings", "r/v2.zip no-findings"]);
    pack(&INSTALLER.replace("install", "other"));
    assert_eq!(verdicts(&scan()), ["r/risky review", "r/v2.zip review"]);

    sandbox.write("mine.toml", "version = 1\nignor = []\n");
    let run = sandbox.run(&["review", "r/risky", "--config", "mine.toml"]);
    assert!(run.code == 2 && run.stderr.contains("mine.toml:2"), "{}", run.stderr);
}

#[test]
fn listed_paths_are_scanned_once_and_a_missing_one_gets_a_record() {
    let sandbox = Sandbox::new();
    sandbox.write("r/a b/SKILL.md", running("a", PAYLOAD)).write("r/c/SKILL.md", plain("c"));
    sandbox.write("list.txt", "\u{feff}r/a b/SKILL.md\r\n./r/c/\r\n\r\nr/gone\r\nr/c\r\n");
    let records = scan(&sandbox, "out.jsonl", &["--files-from", "list.txt", "r/a b"]);
    assert_eq!(verdicts(&records), ["r/a b critical", "r/c no-findings", "r/gone incomplete"]);
}

#[test]
fn the_summary_and_the_exit_code_tell_the_outcome() {
    let sandbox = Sandbox::new();
    sandbox.write("r/bad/SKILL.md", running("bad", PAYLOAD)).write("r/loose.sh", PAYLOAD);
    sandbox.write("good/SKILL.md", plain("good")).write("empty/README.md", "");
    let run = sandbox.run(&["scan", "r", "empty", "--output", "a.jsonl"]);
    assert_eq!(run.code, 1);
    for words in ["Scanned 1 skill", "1  critical", "2 files outside", "No skill or agent in empty"]
    {
        assert!(run.stderr.contains(words), "{}", run.stderr);
    }
    assert_eq!(sandbox.run(&["scan", "good", "--output", "b.jsonl"]).code, 0);
    for path in ["empty", "missing"] {
        assert_eq!(sandbox.run(&["scan", path, "--output", "c.jsonl"]).code, 2);
        assert!(!sandbox.path("c.jsonl").exists());
    }
}

#[test]
fn an_existing_file_is_only_replaced_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("a/SKILL.md", plain("a")).write("b/SKILL.md", plain("b"));
    scan(&sandbox, "other.jsonl", &["b"]);
    sandbox.write("notes.txt", "My notes").write("check.json", r#"{"version":1,"findings":[]}"#);
    for output in ["notes.txt", "check.json", "other.jsonl"] {
        let before = sandbox.read(output);
        for option in [&[][..], &["--resume"]] {
            let run = sandbox.run(&[&["scan", "a", "--output", output], option].concat());
            assert_eq!((run.code, sandbox.read(output)), (2, before.clone()), "{output}");
            assert!(run.stderr.contains(output), "{}", run.stderr);
        }
    }
    assert_eq!(verdicts(&scan(&sandbox, "other.jsonl", &["a", "--force"])), ["a no-findings"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_clear_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a/SKILL.md", plain("a"));
    let run = sandbox.run(&["scan", "a", "--output", "/dev/full"]);
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("/dev/full") && run.stderr.contains("No space"), "{}", run.stderr);
}

#[test]
fn resuming_from_any_cut_gives_the_unbroken_file() {
    let sandbox = Sandbox::new();
    sandbox.write("r/a/SKILL.md", running("a", PAYLOAD)).write("r/z/SKILL.md", plain("z"));
    sandbox.write("r/two.zip", zip(&[("a/SKILL.md", &plain("a")), ("b/SKILL.md", &plain("b"))]));
    scan(&sandbox, "whole.jsonl", &["r"]);
    let whole = sandbox.read("whole.jsonl");
    let line_ends = whole.match_indices('\n').map(|(offset, _)| offset);
    for cut in line_ends.flat_map(|end| [end - 40, end, end + 1]).chain([0, 3]) {
        sandbox.write("cut.jsonl", &whole[..cut]);
        let run = sandbox.run(&["scan", "r", "--output", "cut.jsonl", "--resume"]);
        assert_eq!((run.code, sandbox.read("cut.jsonl")), (1, whole.clone()), "cut at {cut}");
        assert!(run.stderr.contains("Scanned 4 skills"), "{}", run.stderr);
    }
}

#[test]
fn resuming_keeps_no_record_of_a_package_that_changed() {
    let sandbox = Sandbox::new();
    for name in ["a", "b", "c", "d", "z"] {
        sandbox.write(&format!("r/{name}/SKILL.md"), plain(name));
    }
    sandbox.write("r/e.zip", zip(&[("e/SKILL.md", &plain("e"))]));
    scan(&sandbox, "cut.jsonl", &["r"]);
    sandbox.write("r/b/run.sh", PAYLOAD).write("r/0/SKILL.md", plain("0"));
    sandbox.write("r/e.zip", zip(&[("e/SKILL.md", &plain("e")), ("beside.sh", PAYLOAD)]));
    std::fs::remove_dir_all(sandbox.path("r/c")).unwrap();
    let run = sandbox.run(&["scan", "r", "--output", "cut.jsonl", "--resume"]);
    assert!(run.code == 1 && run.stderr.contains("; 1 from the earlier run"), "{}", run.stderr);
    scan(&sandbox, "whole.jsonl", &["r"]);
    assert_eq!(sandbox.read("cut.jsonl"), sandbox.read("whole.jsonl"));
}

#[test]
fn resuming_refuses_other_options() {
    let sandbox = Sandbox::new();
    sandbox.write("r/a/SKILL.md", plain("a")).write("mine.toml", "version = 1\n");
    scan(&sandbox, "out.jsonl", &["r", "--config", "mine.toml"]);
    let before = sandbox.read("out.jsonl");
    let refuses = |options: &[&str], named: &str| {
        let run = sandbox.run(&[&["scan", "r", "-o", "out.jsonl", "--resume"], options].concat());
        assert!(run.code == 2 && run.stderr.contains(named), "{}", run.stderr);
        assert_eq!(sandbox.read("out.jsonl"), before);
    };
    refuses(&[], "--config");
    refuses(&["--config", "mine.toml", "--host", "codex"], "--host");
    refuses(&["--config", "mine.toml", "--publisher-root", "r"], "--publisher-root");
    sandbox.write("mine.toml", "version = 1\nignore = [\"screening\"]\n");
    refuses(&["--config", "mine.toml"], "--config");
}

#[test]
fn evidence_shows_no_line_beside_a_secret() {
    let sandbox = Sandbox::new();
    let token = ["ghp_", "R8kQz2Lm9XvT4bNw7YcJ1pHs6DfG3aUe5KoZ"].concat();
    let script = format!("TOKEN={token}\necho its-other-half\n{PAYLOAD}\n");
    sandbox.write("a/SKILL.md", plain("a")).write("a/run.sh", script);
    sandbox.write("a/other.sh", format!("echo a-neighbour\n{PAYLOAD}\n"));
    scan(&sandbox, "out.jsonl", &["a"]);
    let records = sandbox.read("out.jsonl");
    assert!(records.contains("a-neighbour"));
    assert!(!records.contains("its-other-half") && !records.contains(&token), "{records}");
}

#[test]
fn a_killed_scan_resumes_to_the_records_of_an_unbroken_one() {
    let sandbox = Sandbox::new();
    for number in 0..2000 {
        sandbox.write(&format!("r/s{number}/SKILL.md"), plain(&format!("s{number}")));
    }
    scan(&sandbox, "whole.jsonl", &["r"]);
    let whole = sandbox.read("whole.jsonl");
    let written = || sandbox.path("cut.jsonl").metadata().map_or(0, |file| file.len() as usize);

    // On a busy machine the scan can end before the kill lands, so there are several tries.
    let killed_midway = (0..20).any(|_| {
        sandbox.write("cut.jsonl", "");
        let arguments = ["scan", "r", "--output", "cut.jsonl", "--force"];
        let mut child = sandbox.command(&arguments).stderr(Stdio::null()).spawn().unwrap();
        while written() == 0 && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        child.kill().unwrap();
        child.wait().unwrap();
        (1..whole.len()).contains(&written())
    });
    assert!(killed_midway);
    let ran = sandbox.run(&["report", "cut.jsonl"]);
    assert!(ran.code == 2 && ran.stderr.contains("did not finish"), "{}", ran.stderr);
    scan(&sandbox, "cut.jsonl", &["r", "--resume"]);
    assert!(sandbox.read("cut.jsonl") == whole);
}

#[cfg(target_os = "linux")]
#[test]
fn odd_files_and_names_stop_nothing() {
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.write("r/piped/SKILL.md", plain("piped")).write("outside/SKILL.md", plain("outside"));
    let pipes = ["r/piped/run.sh", "r/pipe.zip"].map(|path| sandbox.path(path));
    assert!(std::process::Command::new("mkfifo").args(pipes).status().unwrap().success());
    std::os::unix::fs::symlink("../outside", sandbox.path("r/link")).unwrap();
    std::os::unix::fs::symlink(".", sandbox.path("r/loop")).unwrap();
    std::fs::create_dir(sandbox.path("r").join(std::ffi::OsStr::from_bytes(b"caf\xe9"))).unwrap();
    assert_eq!(
        verdicts(&scan(&sandbox, "out.jsonl", &["r"])),
        ["r/caf%E9 incomplete", "r/piped incomplete"]
    );
}

#[test]
fn what_a_skill_runs_unread_leaves_it_incomplete() {
    let sandbox = Sandbox::new();
    sandbox.write("r/a/SKILL.md", super::running("a", "sh setup")).write("r/a/setup", [1; 64]);
    sandbox.write("r/b/SKILL.md", super::running("b", "sh ../setup.sh")).write("r/setup.sh", "ls");
    sandbox.write("r/c/SKILL.md", plain("c")).write("r/c/setup", [1; 64]);
    assert_eq!(
        verdicts(&scan(&sandbox, "out.jsonl", &["r"])),
        ["r/a incomplete", "r/b incomplete", "r/c no-findings"]
    );
    let ran = sandbox.run(&["scan", "r/a", "--publisher-root", "r/b", "--output", "other.jsonl"]);
    assert!(ran.code == 2 && ran.stderr.contains("--publisher-root"), "{}", ran.stderr);
}
