//! The file of old findings that a project has chosen to live with.
//!
//! An entry holds no line number and no message, so it outlasts moved lines and new wording. Users
//! keep these files: how an entry is worked out cannot change without raising [`VERSION`].

use std::collections::BTreeMap;
use std::io::ErrorKind;

use anyhow::{Context, Result, anyhow, bail};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use skillsift_hosts::Severity;
use skillsift_model::{Source, Tree, decode, path};
use skillsift_rules::load::cause;
use skillsift_rules::{Category, Finding, suppression};

use crate::config::is_inside_a_skill;
use crate::identity::{line_digest, subject};
use crate::{Disk, Run, write};

const VERSION: u32 = 1;
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
struct Entry {
    /// From the baseline's folder.
    path: String,
    rule: String,
    /// What the finding marks, or the pin of a screening finding.
    subject: String,
    severity: Severity,
    /// Tells findings with one subject apart, so that it is the new one that is shown.
    line: String,
}

impl Entry {
    fn new(finding: &Finding, folder: &str) -> Self {
        Self {
            path: path::relative(&finding.location.path, folder),
            rule: finding.rule.name.to_owned(),
            subject: subject(finding),
            severity: finding.severity,
            line: line_digest(finding),
        }
    }
}

#[derive(Default)]
pub(crate) struct Baseline {
    pub(crate) trusted: bool,
    /// By absolute path.
    entries: FxHashMap<String, Vec<Entry>>,
}

impl Baseline {
    pub(crate) fn read(tree: &Tree, file: &str, named_by_trusted: bool) -> Result<Self> {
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
        Ok(Self { trusted: named_by_trusted && !is_inside_a_skill(tree, file), entries })
    }

    /// Which of one file's findings are old. An entry answers for one finding, no worse than it.
    pub(crate) fn old_ones(&self, findings: &[Finding]) -> Vec<bool> {
        let mut old = vec![false; findings.len()];
        let Some(entries) = findings.first().and_then(|one| self.entries.get(&*one.location.path))
        else {
            return old;
        };
        let mut unused = BTreeMap::<_, Vec<&Entry>>::new();
        for entry in entries {
            unused.entry((&*entry.rule, entry.subject.clone())).or_default().push(entry);
        }
        for on_the_same_line in [true, false] {
            for (finding, old) in findings.iter().zip(&mut old).filter(|(_, old)| !**old) {
                let Some(alike) = unused.get_mut(&(finding.rule.name, subject(finding))) else {
                    continue;
                };
                let line = on_the_same_line.then(|| line_digest(finding));
                let fits = |entry: &&Entry| {
                    entry.severity >= finding.severity
                        && line.as_ref().is_none_or(|line| *line == entry.line)
                };
                *old = alike.iter().position(fits).map(|at| alike.swap_remove(at)).is_some();
            }
        }
        old
    }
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
    let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
    if version > VERSION {
        bail!("the baseline has format {version}, and this skillsift reads {VERSION}; upgrade it");
    }
    Ok(serde_json::from_str::<Stored>(text).map_err(malformed)?.findings)
}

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
    pub accept_screening: bool,
}

pub struct Written {
    /// It lies outside every skill, so it may hold screening findings.
    pub trusted: bool,
}

impl NewBaseline<'_> {
    /// Moves the findings that a baseline may hold from `run`, which used none, to the file.
    pub fn write(&self, tree: &Tree, run: &mut Run) -> Result<Written> {
        let folder = real_folder(tree, self.file);
        let file = path::join(&folder, path::name(self.file));
        let earlier = match tree.has(&folder, path::name(&file)) {
            true if Disk.link_target(&file).is_ok() => bail!("it is a link; name the file itself"),
            true if Disk.metadata(&file)?.bytes == 0 => Baseline::default(),
            true => Baseline::read(tree, &file, true).context("not replaced")?,
            false => Baseline::default(),
        };
        let trusted = !is_inside_a_skill(tree, &file);
        let files = run.findings.chunk_by(|a, b| a.location.path == b.location.path);
        let mut old =
            files.flat_map(|findings| earlier.old_ones(findings)).collect::<Vec<_>>().into_iter();
        let reported: FxHashSet<_> = run.findings.iter().map(|it| &*it.location.path).collect();
        let checked: FxHashSet<_> = self.checked.iter().map(String::as_str).collect();
        let elsewhere = earlier.entries.into_iter().filter(|(path, _)| {
            !reported.contains(&**path) && !path::ancestors(path).any(|it| checked.contains(it))
        });
        let mut entries: Vec<_> = elsewhere.flat_map(|(_, entries)| entries).collect();
        run.findings.retain(|finding| {
            let taken = self.admits(finding, trusted, old.next() == Some(true));
            entries.extend(taken.then(|| Entry::new(finding, &folder)));
            run.counts.baselined += usize::from(taken);
            run.counts.keeps(finding, !taken)
        });
        entries.sort_unstable();
        write::replace(&file, render(&entries)?.as_bytes())
            .map_err(|error| anyhow!(cause(&error)))?;
        Ok(Written { trusted })
    }

    fn admits(&self, finding: &Finding, trusted: bool, accepted_before: bool) -> bool {
        if !suppression::is_protected(finding.rule) || finding.severity == Severity::Note {
            return trusted || !suppression::is_protected(finding.rule);
        }
        let is_screening = finding.rule.category == Category::Screening;
        let needs_consent = is_screening && finding.severity == Severity::Error;
        trusted
            && (!is_screening || finding.pin.is_some())
            && (!needs_consent || self.accept_screening || accepted_before)
    }
}

/// One entry a line, so that a diff shows what was added.
fn render(entries: &[Entry]) -> Result<String> {
    let lines = entries.iter().map(|entry| Ok(format!("\n    {}", serde_json::to_string(entry)?)));
    let lines = lines.collect::<Result<Vec<_>>>()?.join(",");
    Ok(format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{lines}\n  ]\n}}\n"))
}
