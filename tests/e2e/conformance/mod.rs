//! skillsift against what real hosts were seen to do, as recorded in `conformance/records`.
//!
//! Each module compares the records of the observation that it is named for. Set
//! `CONFORMANCE_RECORDS` to compare with another folder, such as one of generated cases.

mod delegation;
mod feedback;
mod hook_output;
mod instructions;
mod listing;
mod loading;
mod marketplace;
mod model;
mod permission;
mod plugins;
mod prompt;
mod setup;
mod tools;

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::{env, slice};

use serde::Deserialize;
use serde_json::Value;

use crate::sandbox::Sandbox;

/// Fewer than any host's cap on the skills in one folder.
const CASES_IN_A_PROJECT: usize = 150;

#[derive(Deserialize)]
struct Header {
    version: u32,
    host: String,
}

#[derive(Deserialize)]
pub struct Case {
    pub name: String,
    observe: String,
    /// By their path from the project, or from `~/`.
    #[serde(default)]
    pub files: BTreeMap<String, File>,
    #[serde(default)]
    pub options: Value,
    #[serde(default)]
    alone: bool,
    /// What the host did.
    pub seen: Value,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum File {
    Text(String),
    Link {
        link: String,
    },
    Latin1 {
        latin1: String,
    },
    Detailed {
        text: String,
        #[serde(default)]
        executable: bool,
        #[serde(default)]
        size: usize,
    },
}

/// Cases of one host, laid out together.
pub struct Project<'a> {
    pub host: &'a str,
    pub cases: &'a [Case],
    pub sandbox: Sandbox,
}

/// `Err` says how skillsift differs from the host.
pub type Agreement = Result<(), String>;

/// Fails unless `judge`, which answers for each case of a project in turn, agrees on every one.
pub fn compare(observation: &str, judge: impl Fn(&Project<'_>) -> Vec<Agreement>) {
    let (mut tallies, mut faults) = (BTreeMap::<String, (usize, usize)>::new(), Vec::new());
    for (book, host, mut cases) in records() {
        cases.retain(|case| case.observe == observation);
        let (alone, sharing): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.alone);
        for cases in sharing.chunks(CASES_IN_A_PROJECT).chain(alone.iter().map(slice::from_ref)) {
            let answers = judge(&Project { host: &host, cases, sandbox: lay_out(cases) });
            assert_eq!(answers.len(), cases.len(), "each case needs an answer");
            for (case, answer) in cases.iter().zip(answers) {
                let (agreed, all) = tallies.entry(host.clone()).or_default();
                (*agreed, *all) = (*agreed + usize::from(answer.is_ok()), *all + 1);
                faults
                    .extend(answer.err().map(|how| format!("{host} {book}/{}: {how}", case.name)));
            }
        }
    }
    for (host, (agreed, all)) in &tallies {
        println!("{observation}: {host} agrees on {agreed} of {all}");
    }
    assert!(!tallies.is_empty() || folder() != committed(), "no record of `{observation}`");
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Agreement where the two are equal.
pub fn same<T: PartialEq + std::fmt::Debug>(seen: T, predicted: T) -> Agreement {
    match seen == predicted {
        true => Ok(()),
        false => Err(format!("the host has {seen:?}, skillsift {predicted:?}")),
    }
}

impl Project<'_> {
    /// The host's part of `list --format json`.
    pub fn list(&self) -> Value {
        let ran = self.sandbox.run(&["list", "--format", "json", "--host", self.host]);
        if ran.stdout.is_empty() { Value::Null } else { ran.json()["hosts"][0].take() }
    }
}

impl Case {
    /// Those of `rows`, findings or items of `list`, whose `path` is one of this case's files or
    /// lies behind one of its links.
    pub fn own<'a>(&'a self, rows: &'a Value) -> impl Iterator<Item = &'a Value> {
        rows.as_array().into_iter().flatten().filter(|row| {
            let path = row["path"].as_str().unwrap_or_default().replace("../home/", "~/");
            self.files.keys().any(|file| Path::new(&path).starts_with(file))
        })
    }
}

#[test]
fn every_observation_is_compared() {
    for case in records().into_iter().flat_map(|(.., cases)| cases) {
        let declaration = format!("mod {};", case.observe);
        assert!(include_str!("mod.rs").contains(&declaration), "add `{declaration}`");
    }
}

fn committed() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("conformance/records")
}

fn folder() -> PathBuf {
    env::var_os("CONFORMANCE_RECORDS").map_or_else(committed, PathBuf::from)
}

/// Each file's book, host and cases.
fn records() -> Vec<(String, String, Vec<Case>)> {
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = entries(folder()).flat_map(entries).collect();
    paths.sort();
    let read = |path: PathBuf| {
        let text = fs::read_to_string(&path).unwrap();
        let mut lines = text.lines();
        let header: Header = serde_json::from_str(lines.next().unwrap()).unwrap();
        assert_eq!(header.version, 1, "{}", path.display());
        let book = path.parent().unwrap().file_name().unwrap().to_string_lossy().into_owned();
        (book, header.host, lines.map(|line| serde_json::from_str(line).unwrap()).collect())
    };
    paths.into_iter().map(read).collect()
}

fn lay_out(cases: &[Case]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (written, file) in cases.iter().flat_map(|case| &case.files) {
        let written = &written.replace("~/", "../home/");
        let path = sandbox.path(written);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match file {
            File::Text(text) => fs::write(path, text),
            File::Link { link } => symlink(link, path),
            File::Latin1 { latin1 } => {
                fs::write(path, latin1.chars().map(|one| one as u8).collect::<Vec<_>>())
            }
            File::Detailed { text, executable, size } => {
                let padding = "\n".repeat(size.saturating_sub(text.len()));
                fs::write(&path, format!("{text}{padding}")).unwrap();
                let mode = if *executable { 0o755 } else { 0o644 };
                fs::set_permissions(path, Permissions::from_mode(mode))
            }
        }
        .unwrap();
    }
    sandbox
}
