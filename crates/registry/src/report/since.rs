//! Compares a corpus with the records of an earlier scan, matching packages by path.

use std::path::PathBuf;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::corpus::{Corpus, Entry, Payload, for_each_record};
use crate::record::Record;

pub struct Since {
    /// One for each entry of the corpus.
    pub changes: Vec<Change>,
    /// The paths that only the earlier scan has, sorted.
    pub removed: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Change {
    #[serde(rename = "change")]
    pub content: Content,
    /// It is flagged now, and before it was absent, less bad, or flagged for other text.
    pub newly_flagged: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    New,
    Changed,
    Unchanged,
}

#[derive(Serialize)]
pub struct Counts {
    pub new: usize,
    pub changed: usize,
    pub newly_flagged: usize,
    pub removed: usize,
}

impl Since {
    pub fn compare(corpus: &Corpus, old: &[PathBuf], problems: &mut Vec<String>) -> Result<Self> {
        let mut by_path: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
        for (index, entry) in corpus.entries.iter().enumerate() {
            by_path.entry(&entry.path).or_default().push(index);
        }
        let new = |entry: &Entry| Change {
            content: Content::New,
            newly_flagged: entry.verdict.is_flagged(),
        };
        let mut changes: Vec<Change> = corpus.entries.iter().map(new).collect();
        let mut removed = Vec::new();
        for_each_record(old, problems, |old, _| {
            let Some(indices) = by_path.get(old.path.as_str()) else {
                removed.push(old.path);
                return Ok(());
            };
            for &index in indices {
                // Where the earlier files hold several versions of a path, the closest counts.
                let (entry, change) = (&corpus.entries[index], &mut changes[index]);
                let same =
                    entry.digest.is_some() && entry.digest.as_deref() == old.digest.as_deref();
                let content = if same { Content::Unchanged } else { Content::Changed };
                change.content = change.content.max(content);
                change.newly_flagged = change.newly_flagged && is_worse(corpus, entry, &old);
            }
            Ok(())
        })?;
        removed.sort_unstable();
        removed.dedup();
        Ok(Self { changes, removed })
    }

    pub fn counts(&self) -> Counts {
        let count = |content| self.changes.iter().filter(|c| c.content == content).count();
        Counts {
            new: count(Content::New),
            changed: count(Content::Changed),
            newly_flagged: self.changes.iter().filter(|change| change.newly_flagged).count(),
            removed: self.removed.len(),
        }
    }
}

fn is_worse(corpus: &Corpus, entry: &Entry, old: &Record) -> bool {
    let known: Vec<_> =
        Payload::all_in(old).filter_map(|payload| corpus.tables.payloads.find(&payload)).collect();
    entry.verdict < old.verdict || entry.payloads.iter().any(|payload| !known.contains(payload))
}

impl Content {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
        }
    }
}
