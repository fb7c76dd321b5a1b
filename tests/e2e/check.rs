//! `check`: what it finds on a real disk, and how it ends.

use crate::sandbox::{Sandbox, skill};

#[test]
fn a_clean_project_exits_with_0() {
    let sandbox = Sandbox::new();
    sandbox.write("skills/a/SKILL.md", skill("a", "", "Add the fuel charge last."));
    let ran = sandbox.run(&["check", "--format", "json"]);
    assert_eq!((ran.code, &ran.json()["summary"]["skills"]), (0, &1.into()));
}

#[test]
fn a_folder_with_nothing_to_check_exits_with_2() {
    let ran = Sandbox::new().run(&["check"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("no skill, agent or manifest"), "{}", ran.stderr);
}

fn paths_of_findings(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let output = sandbox.run(&[&["check", "--format", "json"], arguments].concat()).json();
    let findings = output["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["path"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn ignore_files_hide_skills_except_in_a_root() {
    let sandbox = Sandbox::new();
    sandbox.write(".gitignore", "build/\n.claude\n");
    for folder in ["build/a", ".claude/skills/a", "node_modules/a"] {
        sandbox.write(&format!("{folder}/SKILL.md"), skill("a", "efort: low\n", ""));
    }
    assert_eq!(paths_of_findings(&sandbox, &[]), [".claude/skills/a/SKILL.md"]);
    assert_eq!(paths_of_findings(&sandbox, &["build/a"]), ["build/a/SKILL.md"]);
}

#[test]
fn the_home_directory_is_read_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.write("skills/a/SKILL.md", skill("a", "", ""));
    sandbox.write("../home/.claude/skills/b/SKILL.md", skill("b", "efort: low\n", ""));
    assert!(paths_of_findings(&sandbox, &[]).is_empty());
    assert_eq!(paths_of_findings(&sandbox, &["--user"]), ["../home/.claude/skills/b/SKILL.md"]);
}

#[test]
fn an_unrelated_file_is_passed_over_and_a_missing_one_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("README.md", "# Freight\n");
    assert_eq!(sandbox.run(&["check", "README.md"]).code, 0);
    let ran = sandbox.run(&["check", "gone.md"]);
    assert_eq!(ran.code, 2);
    assert!(ran.stderr.contains("gone.md"), "{}", ran.stderr);
}

fn crowded() -> Sandbox {
    let sandbox = Sandbox::new();
    for number in 0..300 {
        let text =
            skill(&format!("s{}", number / 2), "efort: low\n", "Read [it](references/gone.md).");
        sandbox.write(&format!("skills/s{number}/SKILL.md"), text);
    }
    sandbox
}

#[test]
fn output_is_the_same_at_any_thread_count() {
    let sandbox = crowded();
    let [one, many] = ["1", "7"].map(|threads| {
        sandbox
            .command(&["check", "--format", "json"])
            .env("RAYON_NUM_THREADS", threads)
            .output()
            .unwrap()
            .stdout
    });
    assert!(one.len() > 100_000 && one == many);
}

#[test]
fn a_closed_pipe_ends_quietly_with_the_code_of_the_findings() {
    let sandbox = crowded();
    let mut command = sandbox.command(&["check", "--format", "json"]);
    let piped = std::process::Stdio::piped;
    let mut child = command.stdout(piped()).stderr(piped()).spawn().unwrap();
    drop(child.stdout.take());
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), &*output.stderr), (Some(1), &b""[..]));
}

#[test]
fn explain_shows_a_page_and_suggests_a_name() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["explain", "unknown-key"]).stdout.contains("## Why it matters"));
    let ran = sandbox.run(&["explain", "unknwon-key"]);
    assert!(ran.code == 2 && ran.stderr.contains("did you mean `unknown-key`?"), "{}", ran.stderr);
}
