//! The file of old findings that a project has chosen to live with.
//!
//! An entry holds no line number and no message, so it outlasts moved lines and new wording. Users
//! keep these files: how an entry is worked out cannot change without raising [`VERSION`].

mod matching;

use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use skillsift_hosts::Severity;
use skillsift_model::{Source, Tree, decode, path};
use skillsift_rules::load::cause;
use skillsift_rules::{Finding, suppression};

use self::matching::instances;
pub(crate) use self::matching::{Age, needs_pin};
use crate::enclosing::is_inside_a_skill;
use crate::{Counts, Disk, write};

const VERSION: u32 = 2;
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the baseline's folder.
    path: String,
    rule: String,
    /// What the finding marks, as a digest in a personal file, or the pin of a screening finding.
    subject: String,
    severity: Severity,
    /// Tells findings with one subject apart, so that it is the new one that is shown.
    line: String,
    /// Set where an earlier format made the entry, and its path has not been recorded since.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    version: Option<u32>,
}

impl Entry {
    fn all_of(finding: &Finding, folder: &str) -> impl Iterator<Item = Self> {
        instances(finding).map(move |instance| Self {
            path: path::relative(&finding.location.path, folder),
            rule: finding.rule.name.to_owned(),
            subject: instance.subject.into_owned(),
            severity: finding.severity,
            line: instance.line,
            version: None,
        })
    }

    fn is_of_version_1(&self) -> bool {
        self.version == Some(1)
    }
}

#[derive(Default)]
pub(crate) struct Baseline {
    pub(crate) trusted: bool,
    /// By absolute path.
    entries: FxHashMap<String, Vec<Entry>>,
}

impl Baseline {
    pub(crate) fn read(tree: &Tree, file: &str) -> Result<Self> {
        let bytes = tree.read(file, "", MAX_BYTES);
        let bytes = bytes.map_err(|error| match error.kind() {
            ErrorKind::NotFound => {
                anyhow!("there is no such baseline; `--write-baseline` makes it")
            }
            _ => anyhow!("cannot read the baseline: {}", cause(&error)),
        })?;
        let (folder, mut entries) = (real_folder(tree, file), FxHashMap::<_, Vec<_>>::default());
        for entry in parse(&bytes)? {
            entries.entry(path::resolve(&folder, &entry.path)).or_default().push(entry);
        }
        Ok(Self { trusted: !is_inside_a_skill(tree, file), entries })
    }

    pub(crate) fn has(&self, file: &str, subject: &str) -> bool {
        self.entries.get(file).is_some_and(|all| all.iter().any(|entry| entry.subject == subject))
    }

    /// For each of one file's findings.
    pub(crate) fn ages(&self, findings: &[Finding]) -> Vec<Age> {
        match findings.first().and_then(|one| self.entries.get(&*one.location.path)) {
            Some(entries) => matching::ages(entries, findings),
            None => vec![Age::New; findings.len()],
        }
    }
}

/// Those of `now` that are not among `earlier`. Both are sorted. A screening finding stays the same
/// one when other content that it rests on changes.
pub fn new_since(earlier: Vec<Finding>, now: Vec<Finding>) -> Vec<Finding> {
    let unpinned = |finding: &Finding| Finding { pin: None, ..finding.clone() };
    let mut known = Baseline::default();
    for finding in earlier.iter().map(unpinned) {
        let entries = known.entries.entry(finding.location.path.to_string()).or_default();
        entries.extend(Entry::all_of(&finding, ""));
    }
    let compared: Vec<_> = now.iter().map(unpinned).collect();
    let files = compared.chunk_by(|a, b| a.location.path == b.location.path);
    let aged = now.into_iter().zip(files.flat_map(|findings| known.ages(findings)));
    aged.filter_map(|(finding, age)| (age != Age::Old).then_some(finding)).collect()
}

fn parse(bytes: &[u8]) -> Result<Vec<Entry>> {
    #[derive(Deserialize)]
    struct Versioned {
        version: u32,
    }

    #[derive(Deserialize)]
    struct Stored {
        findings: Vec<Entry>,
    }

    let text = decode(bytes).text;
    let text = text.trim_start_matches('\u{feff}');
    // The parser's own words can quote the file, which may be anything that a link leads to.
    let malformed = |error: serde_json::Error| {
        anyhow!("this is not a skillsift baseline: line {} cannot be read", error.line().max(1))
    };
    if text.contains("\n<<<<<<< ") {
        bail!("the baseline has a merge conflict; keep either side, then run `--write-baseline`");
    }
    let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
    if version > VERSION {
        bail!("the baseline has format {version}, and this skillsift reads {VERSION}; upgrade it");
    }
    let mut entries = serde_json::from_str::<Stored>(text).map_err(malformed)?.findings;
    if version < VERSION {
        for entry in &mut entries {
            entry.version = Some(1);
            // Version 1 gave some dead paths a note that are warnings now.
            if ["missing-file", "hardcoded-path", "path-outside-package"].contains(&&*entry.rule) {
                entry.severity = entry.severity.max(Severity::Warning);
            }
            // These were judged more mildly before the hosts had been run.
            let in_plugin = entry.rule == "invalid-value" && entry.path.ends_with("plugin.json");
            if in_plugin || GRAVER_SINCE_1.contains(&&*entry.rule) {
                entry.severity = Severity::Error;
            }
        }
    }
    Ok(entries)
}

const GRAVER_SINCE_1: [&str; 6] = [
    "bad-declared-path",
    "ineffective-tool",
    "inert-command",
    "malformed-specifier",
    "unfilled-variable",
    "unresolved-tool",
];

fn real_folder(tree: &Tree, file: &str) -> String {
    let folder = path::folder(file);
    tree.resolve(folder, "").map_or(folder.to_owned(), |found| found.path)
}

/// A baseline to write.
pub struct NewBaseline<'a> {
    /// An absolute path.
    pub file: &'a str,
    /// The paths that were checked. Old entries about other paths are kept.
    pub checked: &'a [String],
    pub screening_errors: ScreeningErrors,
}

/// What becomes of a screening error, or a file that was not screened, that is not recorded yet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScreeningErrors {
    Accept,
    Leave,
}

pub struct Written {
    /// It lies outside every skill, so it may hold screening findings.
    pub trusted: bool,
}

impl NewBaseline<'_> {
    /// Moves the findings that a baseline may hold, of a run that used none, to the file.
    pub fn write(
        &self,
        tree: &Tree,
        findings: &mut Vec<Finding>,
        counts: &mut Counts,
    ) -> Result<Written> {
        let folder = real_folder(tree, self.file);
        let file = path::join(&folder, path::name(self.file));
        let earlier = match tree.has(&folder, path::name(&file)) {
            true if Disk.link_target(&file).is_ok() => bail!("it is a link; name the file itself"),
            true if Disk.metadata(&file)?.bytes == 0 => Baseline::default(),
            true => Baseline::read(tree, &file).context("not replaced")?,
            false => Baseline::default(),
        };
        let trusted = !is_inside_a_skill(tree, &file);
        let files = findings.chunk_by(|a, b| a.location.path == b.location.path);
        let mut ages = files.flat_map(|it| earlier.ages(it)).collect::<Vec<_>>().into_iter();
        let reported: FxHashSet<_> = findings.iter().map(|it| &*it.location.path).collect();
        let checked: FxHashSet<_> = self.checked.iter().map(String::as_str).collect();
        let elsewhere = earlier.entries.into_iter().filter(|(path, _)| {
            !reported.contains(&**path) && !path::ancestors(path).any(|it| checked.contains(it))
        });
        let mut entries: Vec<_> = elsewhere.flat_map(|(_, entries)| entries).collect();
        findings.retain(|finding| {
            let age = ages.next().unwrap_or(Age::New);
            let taken =
                (trusted || !suppression::is_protected(finding.rule)) && self.admits(finding, age);
            if taken {
                entries.extend(Entry::all_of(finding, &folder));
                counts.add_baselined(finding);
            }
            !taken
        });
        entries.sort_unstable();
        write::replace(&file, render(&entries)?.as_bytes())
            .map_err(|error| anyhow!(cause(&error)))?;
        Ok(Written { trusted })
    }

    fn admits(&self, finding: &Finding, age: Age) -> bool {
        let has_consent = finding.severity < Severity::Error
            || self.screening_errors == ScreeningErrors::Accept
            || age == Age::Old;
        !needs_pin(finding) || finding.pin.is_some() && has_consent
    }
}

/// One entry a line, so that a diff shows what was added.
fn render(entries: &[Entry]) -> Result<String> {
    let lines = entries.iter().map(|entry| Ok(format!("\n    {}", serde_json::to_string(entry)?)));
    let lines = lines.collect::<Result<Vec<_>>>()?.join(",");
    Ok(format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{lines}\n  ]\n}}\n"))
}
