//! A moderator's decisions: their file, and what they leave to decide.
//!
//! `page/decisions.js` does the same for the decisions that are made on the page.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use skillsift_model::path;

use super::corpus::Corpus;
use super::entry::{Flag, RecordEntry};
use crate::record::{Verdict, Versioned, now};

const VERSION: u32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Ruling {
    Accepted,
    Rejected,
}

/// It holds for the same content from the same publisher, wherever that lies.
#[derive(Clone, Serialize, Deserialize)]
pub struct Decision {
    pub decision: Ruling,
    /// Where the package was, for whoever reads the file.
    pub path: String,
    pub name: Option<String>,
    pub publisher: Option<String>,
    #[serde(flatten)]
    pub subject: Subject,
    pub pin: String,
    #[serde(default)]
    pub note: String,
    #[serde(default)]
    pub date: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "on", rename_all = "lowercase")]
pub enum Subject {
    /// With what was known against it. Accepting it covers no worse verdict and no other rule.
    Package {
        verdict: Verdict,
        rules: Vec<String>,
    },
    Finding {
        rule: String,
    },
}

/// A publisher, a package's name and a pin.
type Key = (Option<String>, Option<String>, String);

#[derive(Default)]
pub struct Decisions(IndexMap<Key, Decision>);

/// Where a package stands with the moderator.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DecisionStatus {
    Undecided,
    Accepted,
    Rejected,
    /// It has no decision, and no finding that asks for one.
    NotNeeded,
}

/// Decisions to make, as the command line gives them.
pub struct Request<'a> {
    pub ruling: Ruling,
    /// Each stands for the packages at or below it.
    pub paths: &'a [String],
    /// Decide these rules' findings, and not the packages.
    pub rules: &'a [String],
    pub note: &'a str,
}

impl Decisions {
    /// Of two decisions on one thing, the later counts. `to_write` need not exist yet.
    pub fn read(files: &[PathBuf], to_write: Option<&Path>) -> Result<Self> {
        let mut decisions = Self::default();
        for file in files {
            let shown = file.display();
            let bytes = match fs::read(file) {
                Err(error) if error.kind() == ErrorKind::NotFound && to_write == Some(file) => {
                    continue;
                }
                read => read.with_context(|| format!("cannot read {shown}"))?,
            };
            for decision in parse(&bytes).with_context(|| shown.to_string())? {
                if decisions.0.get(&decision.key()).is_none_or(|known| known.date <= decision.date)
                {
                    decisions.add(decision);
                }
            }
        }
        Ok(decisions)
    }

    /// Replaces the file in one step, with one decision a line.
    pub fn write(&self, file: &Path) -> io::Result<()> {
        let lines: Result<Vec<_>, _> = self.all().map(serde_json::to_string).collect();
        let text =
            format!("{{\"version\":{VERSION},\"decisions\":[\n{}\n]}}\n", lines?.join(",\n"));
        let file = fs::canonicalize(file).or_else(|_| std::path::absolute(file))?;
        let folder = file.parent().unwrap_or(&file);
        // Made as any file is, where a temporary file would be private.
        let mut new =
            tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
        if let Ok(old) = fs::metadata(&file) {
            new.as_file().set_permissions(old.permissions())?;
        }
        new.write_all(text.as_bytes())?;
        new.as_file().sync_all()?;
        Ok(new.persist(&file).map(drop)?)
    }

    pub fn all(&self) -> impl Iterator<Item = &Decision> {
        self.0.values()
    }

    fn add(&mut self, decision: Decision) {
        self.0.insert(decision.key(), decision);
    }

    /// Returns how many decisions were made. Fails if a path of the request stands for nothing.
    pub fn make(&mut self, corpus: &Corpus, request: &Request<'_>) -> Result<usize> {
        let (date, mut made) = (now(), 0);
        for named in request.paths {
            let folder = named.trim_start_matches("./").trim_end_matches('/');
            let is_named = |it: &&RecordEntry| folder == "." || path::is_within(&it.path, folder);
            let mut is_unknown = true;
            for entry in corpus.entries.iter().filter(is_named) {
                let subjects = subjects(corpus, entry, request.rules);
                is_unknown &= subjects.is_empty();
                // A rejection is overturned only by the package's own path.
                if *entry.path != *folder
                    && self.status(corpus, entry).0 == DecisionStatus::Rejected
                    && request.ruling == Ruling::Accepted
                {
                    continue;
                }
                for (subject, pin) in subjects {
                    self.add(Decision {
                        decision: request.ruling,
                        path: entry.path.to_string(),
                        name: entry.name.as_deref().map(str::to_owned),
                        publisher: corpus.publisher(entry).map(str::to_owned),
                        subject,
                        pin: pin.to_owned(),
                        note: request.note.to_owned(),
                        date: date.clone(),
                    });
                    made += 1;
                }
            }
            if is_unknown && request.rules.is_empty() {
                bail!("no record has the path `{named}`, or one below it");
            } else if is_unknown {
                bail!(
                    "no record at or below `{named}` is flagged by `{}`",
                    request.rules.join("`, `")
                );
            }
        }
        Ok(made)
    }

    /// With the decision that settles it, if one does.
    pub fn status(
        &self,
        corpus: &Corpus,
        entry: &RecordEntry,
    ) -> (DecisionStatus, Option<&Decision>) {
        let of_plugin = || self.on_package(corpus, &corpus.entries[corpus.plugin_of(entry)?]);
        let decided = match (self.on_package(corpus, entry), self.by_findings(corpus, entry)) {
            (Some(whole), Some(part)) if part.overturns(whole) => Some(part),
            (whole, part) => whole.or(part).or_else(of_plugin),
        };
        let status = match decided.map(|it| it.decision) {
            Some(Ruling::Accepted) => DecisionStatus::Accepted,
            Some(Ruling::Rejected) => DecisionStatus::Rejected,
            None if entry.verdict == Verdict::NoFindings => DecisionStatus::NotNeeded,
            None => DecisionStatus::Undecided,
        };
        (status, decided)
    }

    fn on_package(&self, corpus: &Corpus, entry: &RecordEntry) -> Option<&Decision> {
        let decision = self.find(corpus.publisher(entry), entry.name.as_deref(), &entry.pin)?;
        let Subject::Package { verdict, rules } = &decision.subject else { return None };
        let is_covered = entry.verdict >= *verdict
            && decisive_rules(corpus, entry).iter().all(|rule| rules.contains(rule));
        (is_covered || decision.decision == Ruling::Rejected).then_some(decision)
    }

    /// One rejected finding rejects the package. Accepting it takes them all.
    fn by_findings(&self, corpus: &Corpus, entry: &RecordEntry) -> Option<&Decision> {
        let on_flag = |Flag(_, _, pin): &Flag| self.find(corpus.publisher(entry), None, pin);
        let made: Vec<_> = entry.flags.iter().filter_map(on_flag).collect();
        let is_complete = entry.has_only_flags && made.len() == entry.flags.len();
        let rejections = made.iter().filter(|it| it.decision == Ruling::Rejected);
        let rejection = rejections.max_by_key(|it| &it.date);
        rejection.or(made.first().filter(|_| is_complete)).copied()
    }

    fn find(&self, publisher: Option<&str>, name: Option<&str>, pin: &str) -> Option<&Decision> {
        self.0.get(&(publisher.map(str::to_owned), name.map(str::to_owned), pin.to_owned()))
    }
}

impl Decision {
    /// Whether it rejects a finding of a package that was accepted no later.
    fn overturns(&self, package: &Self) -> bool {
        (self.decision, package.decision) == (Ruling::Rejected, Ruling::Accepted)
            && self.date >= package.date
    }

    /// A finding has one key, though both its skill and that skill's plugin report it.
    fn key(&self) -> Key {
        let name = self.name.clone().filter(|_| matches!(self.subject, Subject::Package { .. }));
        (self.publisher.clone(), name, self.pin.clone())
    }
}

/// The package, or with `rules` its flags from those, each with its pin.
fn subjects<'a>(
    corpus: &Corpus,
    entry: &'a RecordEntry,
    rules: &[String],
) -> Vec<(Subject, &'a str)> {
    if rules.is_empty() {
        let package =
            Subject::Package { verdict: entry.verdict, rules: decisive_rules(corpus, entry) };
        return vec![(package, &entry.pin)];
    }
    let flags =
        entry.flags.iter().map(|Flag(_, id, pin)| (&corpus.tables.rules.get(*id).rule, pin));
    let chosen = flags.filter(|(rule, _)| rules.contains(rule));
    chosen.map(|(rule, pin)| (Subject::Finding { rule: rule.clone() }, &**pin)).collect()
}

fn decisive_rules(corpus: &Corpus, entry: &RecordEntry) -> Vec<String> {
    let decisive = corpus.rules(entry).filter(|used| used.decisive);
    let mut rules: Vec<_> = decisive.map(|used| used.rule.clone()).collect();
    rules.sort_unstable();
    rules.dedup();
    rules
}

fn parse(bytes: &[u8]) -> Result<Vec<Decision>> {
    #[derive(Deserialize)]
    struct Document {
        decisions: Vec<Decision>,
    }

    const WRONG: &str = "not a file of decisions";
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let Versioned { version } = serde_json::from_slice(bytes).context(WRONG)?;
    if version > VERSION {
        bail!("the decisions have format version {version}; upgrade skillsift to read them");
    }
    Ok(serde_json::from_slice::<Document>(bytes).context(WRONG)?.decisions)
}
