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

#[derive(Default, Serialize)]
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

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ChangeStatus {
    #[default]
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
        let compare = |entry: &RecordEntry, versions: &[usize]| {
            versions.iter().for_each(|&place| is_removed[place] = false);
            // Where the earlier files hold several versions of a path, the closest counts.
            let versions = versions.iter().map(|&place| &earlier.entries[place]);
            let closest = versions.max_by_key(|old| has_same_content(old, entry));
            match closest {
                Some(old) => Change::between((&earlier, old), (corpus, entry)),
                None => {
                    Ok(Change { newly_flagged: entry.verdict.is_flagged(), ..Change::default() })
                }
            }
        };
        let changes = pairing::map(corpus, &earlier, compare)?;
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

    /// Whether anything is not as it was, for a package that now has `verdict`.
    pub fn differs(&self, verdict: Verdict) -> bool {
        self.is_news() || self.earlier_verdict != Some(verdict) || !self.new_findings.is_empty()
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
