//! The projects in `tests/acceptance`, each laid out on disk and checked by the real binary.

use std::collections::BTreeMap;
use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Deserialize;
use serde_json::Value;
use skillsift_hosts::Severity;

use crate::sandbox::Sandbox;

#[derive(Deserialize)]
struct Book {
    case: Vec<Case>,
}

#[derive(Deserialize)]
struct Case {
    name: String,
    files: BTreeMap<String, File>,
    /// Passed as `--host`; without it the host must be inferred.
    host: Option<String>,
    /// Findings that must appear. Without any, no error or warning may.
    #[serde(default)]
    expect: Vec<Expected>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum File {
    Text(String),
    Link { link: String },
    Bytes { base64: String },
    Script { text: String, executable: bool },
}

#[derive(Debug, Deserialize)]
struct Expected {
    /// `*` for any file.
    path: String,
    /// The finding covers one of these.
    lines: Option<Vec<u64>>,
    at_least: Severity,
    category: Option<String>,
    /// Part of the message or the help.
    #[serde(default)]
    mentions: String,
}

#[test]
fn hosts() {
    run(include_str!("../acceptance/hosts.toml"));
}

#[test]
fn reports() {
    run(include_str!("../acceptance/reports.toml"));
}

#[test]
fn screening() {
    run(include_str!("../acceptance/screening.toml"));
}

fn run(book: &str) {
    let book: Book = toml::from_str(book).unwrap();
    let mut faults = Vec::new();
    for case in &book.case {
        let mut arguments = vec!["check", "--format", "json"];
        arguments.extend(case.host.iter().flat_map(|host| ["--host", host]));
        let output = lay_out(case).run(&arguments).json();
        let findings = output["findings"].as_array().unwrap();
        let unmet = case
            .expect
            .iter()
            .filter(|wanted| !findings.iter().any(|finding| wanted.fits(finding)));
        faults.extend(unmet.map(|wanted| format!("{}: missing {wanted:?}", case.name)));
        let loud = findings
            .iter()
            .filter(|finding| case.expect.is_empty() && finding["severity"] != "note");
        faults.extend(loud.map(|finding| format!("{}: unexpected {finding}", case.name)));
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

fn lay_out(case: &Case) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, file) in &case.files {
        let path = sandbox.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        match file {
            File::Text(text) => fs::write(path, text),
            File::Link { link } => symlink(link, path),
            File::Bytes { base64 } => fs::write(path, BASE64_STANDARD.decode(base64).unwrap()),
            File::Script { text, executable } => fs::write(&path, text).and_then(|()| {
                fs::set_permissions(
                    path,
                    Permissions::from_mode(if *executable { 0o755 } else { 0o644 }),
                )
            }),
        }
        .unwrap();
    }
    sandbox
}

impl Expected {
    fn fits(&self, finding: &Value) -> bool {
        let covered = finding["line"].as_u64().unwrap()..=finding["end_line"].as_u64().unwrap();
        let words =
            ["message", "help"].map(|field| finding[field].as_str().unwrap_or_default()).join(" ");
        (self.path == "*" || finding["path"] == *self.path)
            && self
                .lines
                .as_ref()
                .is_none_or(|lines| lines.iter().any(|line| covered.contains(line)))
            && Severity::deserialize(&finding["severity"]).unwrap() >= self.at_least
            && self.category.as_ref().is_none_or(|category| finding["category"] == **category)
            && words.contains(&self.mentions)
    }
}
