//! Compares a corpus with the records of an earlier scan.

use std::io;

use serde::Serialize;
use skillsift_report::JsonFinding;

use super::corpus::Corpus;
use super::entry::RecordEntry;
use super::pairing;
use crate::record::{Verdict, flagged_text, is_flag, missing_from};

pub struct Since {
    pub earlier: Corpus,
    /// One for each entry of the corpus.
    pub changes: Vec<Change>,
    /// The places of the entries that only `earlier` has, so worst first.
    removed: Vec<usize>,
}

#[derive(Clone, Serialize)]
pub struct Change {
    #[serde(rename = "change")]
    pub status: ChangeStatus,
    /// It is flagged now, and before it was absent, less bad, or flagged for other text.
    pub newly_flagged: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earlier_verdict: Option<Verdict>,
    /// The places of the findings that the earlier record lacks. Empty for a new package.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub new_findings: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeStatus {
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
    pub fn compare(corpus: &Corpus, earlier: Corpus) -> io::Result<Self> {
        let mut is_removed = vec![true; earlier.entries.len()];
        let mut changes = Vec::with_capacity(corpus.entries.len());
        pairing::for_each(corpus, &earlier, |entry, versions| {
            versions.iter().for_each(|&place| is_removed[place] = false);
            // Where the earlier files hold several versions of a path, the closest counts.
            let versions = versions.iter().map(|&place| &earlier.entries[place]);
            let closest = versions.max_by_key(|old| has_same_content(old, entry));
            changes.push(match closest {
                Some(old) => Change::between((&earlier, old), (corpus, entry))?,
                None => Change {
                    status: ChangeStatus::New,
                    newly_flagged: entry.verdict.is_flagged(),
                    earlier_verdict: None,
                    new_findings: Vec::new(),
                },
            });
            Ok(())
        })?;
        let removed = (0..is_removed.len()).filter(|&place| is_removed[place]).collect();
        Ok(Self { earlier, changes, removed })
    }

    /// Entries of [`Self::earlier`], worst first.
    pub fn removed(&self) -> impl Iterator<Item = &RecordEntry> {
        self.removed.iter().map(|&place| &self.earlier.entries[place])
    }

    pub fn counts(&self) -> Counts {
        let count = |status| self.changes.iter().filter(|change| change.status == status).count();
        Counts {
            new: count(ChangeStatus::New),
            changed: count(ChangeStatus::Changed),
            newly_flagged: self.changes.iter().filter(|change| change.newly_flagged).count(),
            removed: self.removed.len(),
        }
    }
}

impl Change {
    fn between(
        (earlier, old): (&Corpus, &RecordEntry),
        (corpus, new): (&Corpus, &RecordEntry),
    ) -> io::Result<Self> {
        let is_same = has_same_content(old, new);
        let mut change = Self {
            status: if is_same { ChangeStatus::Unchanged } else { ChangeStatus::Changed },
            newly_flagged: new.verdict.is_flagged() && new.verdict < old.verdict,
            earlier_verdict: Some(old.verdict),
            new_findings: Vec::new(),
        };
        if !is_same || old.findings_hash != new.findings_hash {
            let (before, now) = (earlier.record(old)?.findings, corpus.record(new)?.findings);
            // In the same content a finding stays on its line, however a release words it. In
            // other content it is known by its text, wherever that has moved.
            let identity = |it: &JsonFinding| match is_same {
                true => (it.rule.clone(), it.line.to_string()),
                false => (it.rule.clone(), flagged_text(it)),
            };
            change.new_findings = missing_from(&before, &now, |it| (identity(it), is_flag(it)));
            change.newly_flagged |= change.new_findings.iter().any(|&place| is_flag(&now[place]));
        }
        Ok(change)
    }

    pub fn is_news(&self) -> bool {
        self.status != ChangeStatus::Unchanged || self.newly_flagged
    }
}

fn has_same_content(old: &RecordEntry, new: &RecordEntry) -> bool {
    match (&old.digest, &new.digest) {
        _ if old.has_own_pin && new.has_own_pin => old.pin == new.pin,
        (None, None) => old.findings_hash == new.findings_hash,
        (old, new) => old == new,
    }
}

impl ChangeStatus {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Changed => "changed",
            Self::Unchanged => "unchanged",
        }
    }
}
