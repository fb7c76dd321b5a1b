//! `skillsift hook`: tells a coding agent what its last edit broke.

mod event;
mod patch;

use std::io::{self, IsTerminal, Read};
use std::panic::catch_unwind;
use std::path::Path;
use std::sync::Arc;

use anstream::StripStream;
use anyhow::{Context, Result, ensure};
use skillsift_hosts::Severity;
use skillsift_model::{MAX_FILE_BYTES, RootFor, Source, Tree, path, project_root, words};
use skillsift_project::{
    Choices, Config, Disk, NamedBy, Overlay, Search, as_listed, discover, home_directory,
    may_be_checked, new_since, skill_or_file, staged_text,
};
use skillsift_report::{Report, Syntax};
use skillsift_rules::{Category, Finding};

use self::event::{Before, Event, FileEdit};
use crate::output::{tell, to_stdout_as};
use crate::{Status, options};

/// The rest is counted, since every line costs the model tokens.
const MAX_TOLD: usize = 10;
/// An event holds a file's text a few times over.
const MAX_EVENT_BYTES: u64 = 16 * MAX_FILE_BYTES as u64;

#[derive(clap::Args)]
#[command(after_help = "The exit code is always 0, so that no failure here stops an agent.")]
pub struct Arguments {
    /// A usage error would exit with 2, which some hosts take for a refusal.
    #[arg(hide = true, allow_hyphen_values = true)]
    ignored: Vec<String>,
}

pub fn run() -> Status {
    if let Ok(Err(error)) = catch_unwind(respond) {
        tell(format_args!("skillsift hook: {error:#}"));
    }
    Status::Clean
}

fn respond() -> Result<()> {
    let hint = "this reads a host's event on standard input; `skillsift init` sets that up";
    ensure!(!io::stdin().is_terminal(), hint);
    let mut bytes = Vec::new();
    io::stdin().take(MAX_EVENT_BYTES).read_to_end(&mut bytes)?;
    let event = Event::parse(&bytes).context("the event is not JSON")?;

    let disk = Tree::new(Arc::new(Disk), home_directory());
    let here = skillsift_project::working_directory().unwrap_or_default();
    let located = |written: &str, folder: &str| {
        options::real_path(
            &disk,
            &as_listed(&disk, options::absolute_path(Path::new(written), folder)),
        )
    };
    let folder = &located(event.working_directory().unwrap_or("."), &here);
    let mut edits = event.edits();
    edits.iter_mut().for_each(|edit| edit.path = located(&edit.path, folder));
    edits.retain(|edit| may_be_checked(&disk, &edit.path));
    let Some(first) = edits.first() else { return Ok(()) };

    // The agent may have left the project's folder, or edited a file outside it.
    let root = project_root(
        &disk,
        path::folder(&first.path),
        RootFor::Check { working_directory: folder },
    );
    let project = if path::is_within(folder, root) { folder } else { root };
    let findings = broken_by(&edits, &disk, project)?;
    if findings.is_empty() {
        return Ok(());
    }
    let answer = event.answer(&message(findings, folder)?);
    to_stdout_as(Syntax::Json, |out| writeln!(out, "{answer}"))
}

/// The warnings and errors that the files have now, and had not before the edits.
fn broken_by(edits: &[FileEdit], disk: &Tree, project: &str) -> Result<Vec<Finding>> {
    let paths: Vec<_> = edits.iter().filter_map(|edit| skill_or_file(disk, &edit.path)).collect();
    let now = findings(disk, &paths, project)?;
    if now.is_empty() {
        return Ok(now);
    }
    let earlier = Overlay::new(Arc::new(Disk));
    for edit in edits {
        match earlier_text(edit) {
            Some(text) => earlier.set(&edit.path, Some(text.into())),
            None => earlier.remove(&edit.path),
        }
    }
    let earlier = Tree::new(Arc::new(earlier), home_directory());
    let paths: Vec<_> = paths.iter().filter_map(|file| skill_or_file(&earlier, file)).collect();
    Ok(new_since(findings(&earlier, &paths, project)?, now))
}

fn findings(tree: &Tree, paths: &[String], working_directory: &str) -> Result<Vec<Finding>> {
    let choices = Choices { named_by: NamedBy::Change, ..Choices::default() };
    let config = Config::load(tree, working_directory, choices);
    let search = Search { paths, working_directory, user: false };
    let mut findings =
        skillsift_project::run(tree, &config, discover(tree, &config, search)?).findings;
    findings.retain(|finding| finding.severity > Severity::Note);
    Ok(findings)
}

/// From the event if it tells, and else from Git. `None` for a new file.
fn earlier_text(edit: &FileEdit) -> Option<Vec<u8>> {
    let known = match &edit.before {
        Before::Absent => return None,
        Before::Text(text) => Some(text.clone()),
        Before::Replaced(pieces) => undone(&edit.path, pieces),
        Before::Removed => return Some(staged_text(&edit.path).unwrap_or_default()),
        Before::Unknown => None,
    };
    known.map(String::into_bytes).or_else(|| staged_text(&edit.path))
}

/// `None` if a new piece is not in the file exactly once, so that its place is not known.
fn undone(file: &str, pieces: &[(String, String)]) -> Option<String> {
    let lf = |text: &str| text.replace("\r\n", "\n");
    let mut text = lf(str::from_utf8(&Disk.read(file, MAX_FILE_BYTES).ok()?).ok()?);
    for (old, new) in pieces.iter().rev().filter(|(old, new)| old != new) {
        let new = lf(new);
        let start = text.find(&new).filter(|&start| text.rfind(&new) == Some(start))?;
        text.replace_range(start..start + new.len(), &lf(old));
    }
    Some(text)
}

fn message(mut findings: Vec<Finding>, folder: &str) -> Result<String> {
    findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    let (told, rest) = findings.split_at(findings.len().min(MAX_TOLD));
    let mut lines = StripStream::new(Vec::new());
    Report::of(told, folder).write_concise(&mut lines)?;
    let problems = words::count(findings.len(), "new problem");
    let mut text = format!(
        "skillsift found {problems} after this edit:\n{}",
        String::from_utf8(lines.into_inner())?
    );
    if !rest.is_empty() {
        text += &format!("`skillsift check` lists the other {}.\n", rest.len());
    }
    text += "Fix each before you go on. `skillsift explain RULE` describes a rule.";
    if findings.iter().any(|finding| finding.rule.category == Category::Screening) {
        text +=
            " If a risky step is what the user asked for, keep it and tell them of the finding.";
    }
    Ok(text)
}
