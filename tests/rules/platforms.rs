//! The disks of macOS and Windows, played in memory.

use std::io::{self, ErrorKind};
use std::sync::Arc;

use skillsift_model::snapshot::{Entry, Memory, Metadata};
use skillsift_model::{Source, Tree, path};
use skillsift_project::{Config, Search, as_listed, discover, run};
use skillsift_rules::Settings;

const SKILL: &str =
    "---\nname: cafe\ndescription: Prices freight. Use when drafting a quote.\n---\n";

/// It has no execute bit. It ignores letter case and how `é` is composed, except in listings.
struct Lenient {
    memory: Memory,
    files: Vec<String>,
}

impl Source for Lenient {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.memory.list(folder)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.memory.read(path, limit)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        self.memory.link_target(path)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let folded = |path: &str| path.to_lowercase().replace("e\u{301}", "é");
        let mut known = self.files.iter().flat_map(|file| path::ancestors(file));
        let real = known.find(|known| folded(known) == folded(path)).ok_or(ErrorKind::NotFound)?;
        Ok(Metadata {
            bytes: self.memory.metadata(real).map_or(0, |it| it.bytes),
            executable: None,
        })
    }
}

/// `path rule` for each finding in `named`, of a repository at `root`.
fn check(root: &str, files: &[(&str, &str)], named: &str) -> Vec<String> {
    let mut disk = Lenient { memory: Memory::default(), files: Vec::new() };
    for (file, text) in files.iter().chain(&[(".git/HEAD", "")]) {
        disk.memory.add_file(disk.files.push_mut(path::join(root, file)), *text);
    }
    let (tree, config) = (Tree::new(Arc::new(disk), None), Config::from(Settings::default()));
    let paths = &[as_listed(&tree, path::resolve(root, named))];
    let found = discover(&tree, &config, Search { paths, working_directory: root, user: false });
    let findings = run(&tree, &config, found.unwrap()).findings;
    findings
        .iter()
        .map(|it| format!("{} {}", path::relative(&it.location.path, root), it.rule.name))
        .collect()
}

#[test]
fn a_project_on_a_drive_or_a_share_is_checked_and_no_script_lacks_its_execute_bit() {
    let text = format!("{SKILL}Run `./scripts/total.sh`, then read [this](references/rates.md).\n");
    let files = [("skills/cafe/SKILL.md", &*text), ("skills/cafe/scripts/total.sh", "#!/bin/sh\n")];
    for root in ["C:/work", "D:", r"\\server\share/work"] {
        assert_eq!(check(root, &files, "."), ["skills/cafe/SKILL.md missing-file"], "{root}");
    }
}

#[test]
fn a_path_may_be_named_in_any_spelling_that_the_system_takes() {
    let (file, text) =
        ("Cafe\u{301}/skills/cafe/SKILL.md", format!("{SKILL}Read [this](references/rates.md).\n"));
    for named in ["Café/skills/cafe/SKILL.md", "café/SKILLS/cafe/skill.md", "CAFÉ"] {
        assert_eq!(
            check("/work", &[(file, &text)], named),
            [format!("{file} missing-file")],
            "{named}"
        );
    }
}

#[test]
fn on_linux_another_spelling_is_another_path() {
    let mut memory = Memory::default();
    memory.add_file("/work/Skills/a", "");
    assert_eq!(
        as_listed(&Tree::new(Arc::new(memory), None), "/work/skills/a".into()),
        "/work/skills/a"
    );
}

#[test]
fn a_link_that_git_checked_out_as_a_plain_file_is_reported() {
    let text = format!("{SKILL}Text.\n");
    for (link, target) in
        [(".claude/skills", "../skills"), (".claude/skills/cafe", "../../skills/cafe")]
    {
        let files = [("skills/cafe/SKILL.md", &*text), (link, target)];
        assert_eq!(check("C:/work", &files, "."), [format!("{link} unreadable-file")]);
    }
}
