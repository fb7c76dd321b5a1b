//! A report over the records of any number of scans.

mod block;
mod corpus;
mod csv;
mod decisions;
mod entry;
mod html;
mod json;
mod lookalike;
mod pairing;
mod signals;
mod since;
mod terminal;

use std::borrow::Borrow;
use std::cmp::Reverse;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::ops::Range;
use std::path::PathBuf;
use std::thread;

use anyhow::Result;
use rustc_hash::FxHashMap;
use serde::Serialize;
use skillsift_hosts::Severity;
use skillsift_model::words;

use self::corpus::Corpus;
use self::decisions::{Decision, DecisionStatus};
pub use self::decisions::{Decisions, Request, Ruling};
use self::entry::RecordEntry;
use self::signals::Signal;
use self::since::{Change, Since};
pub use self::{csv::write_csv, html::write_html, json::write_json, terminal::write_text};
use crate::record::Verdict;
use crate::tally::Tally;

/// More would only wait for the output, and each holds a batch in memory.
const MOST_RENDERING_THREADS: usize = 4;
/// In bytes of records: enough to be worth a thread.
const SMALL_BATCH: u64 = 512 << 10;

pub struct Report {
    corpus: Corpus,
    tally: Tally,
    rules: Vec<RuleCount>,
    signals: Vec<Signal>,
    since: Option<Since>,
    /// `None` where the operator named no file of them.
    pub decisions: Option<Decisions>,
    /// Each file or line that could not be read, with the cause.
    pub problems: Vec<String>,
}

/// How many packages a rule gave an error or a warning to.
#[derive(Serialize)]
struct RuleCount {
    rule: String,
    screening: bool,
    packages: usize,
    /// The packages, among those, that it gave an error to.
    errors: usize,
}

#[derive(Default, Serialize)]
struct DecisionCounts {
    undecided: usize,
    accepted: usize,
    rejected: usize,
}

impl Report {
    /// Merges `files`, and compares them with the `earlier` ones if there are any.
    pub fn build(
        files: &[PathBuf],
        earlier: &[PathBuf],
        decisions: Option<Decisions>,
    ) -> Result<Self> {
        let (mut problems, mut earlier_problems) = (Vec::new(), Vec::new());
        let mut read_earlier = || Corpus::read(earlier, &mut earlier_problems);
        let (corpus, earlier) = match earlier {
            [] => (Corpus::read(files, &mut problems), None),
            _ => rayon::join(|| Corpus::read(files, &mut problems), || Some(read_earlier())),
        };
        problems.extend(earlier_problems);
        let (corpus, earlier) = (corpus?, earlier.transpose()?);
        let since = earlier.map(|earlier| Since::compare(&corpus, earlier)).transpose()?;
        let mut tally = Tally::default();
        corpus.entries.iter().for_each(|entry| tally.add(entry.noun, entry.verdict));
        let (rules, signals) = (count_rules(&corpus), signals::find(&corpus));
        Ok(Self { corpus, tally, rules, signals, since, decisions, problems })
    }

    /// Adds to the report's decisions, and says how many.
    pub fn decide(&mut self, request: &Request<'_>) -> Result<usize> {
        self.decisions.get_or_insert_default().make(&self.corpus, request)
    }

    /// How many packages have the `mildest` verdict or a worse one, and still wait for a person:
    /// those with no decision or, where none are kept, those that are news since an earlier scan.
    pub fn count_waiting(&self, mildest: Verdict) -> usize {
        let waits = |&index: &usize| match self.decision(index) {
            Some((status, _)) => status == DecisionStatus::Undecided,
            None => self.change(index).is_none_or(Change::is_news),
        };
        let bad_enough = self.corpus.entries.partition_point(|entry| entry.verdict <= mildest);
        (0..bad_enough).filter(waits).count()
    }

    pub fn is_empty(&self) -> bool {
        self.corpus.entries.is_empty()
    }

    fn change(&self, index: usize) -> Option<&Change> {
        self.since.as_ref().map(|since| &since.changes[index])
    }

    fn decision(&self, index: usize) -> Option<(DecisionStatus, Option<&Decision>)> {
        Some(self.decisions.as_ref()?.status(&self.corpus, &self.corpus.entries[index]))
    }

    fn decision_counts(&self) -> Option<DecisionCounts> {
        let mut counts = self.decisions.as_ref().map(|_| DecisionCounts::default())?;
        for (status, _) in (0..self.corpus.entries.len()).filter_map(|index| self.decision(index)) {
            counts.undecided += usize::from(status == DecisionStatus::Undecided);
            counts.accepted += usize::from(status == DecisionStatus::Accepted);
            counts.rejected += usize::from(status == DecisionStatus::Rejected);
        }
        Some(counts)
    }

    fn headline(&self) -> String {
        let mut headline = self.tally.kinds();
        if self.publishers() > 0 {
            headline += &format!(" from {}", words::count(self.publishers(), "publisher"));
        }
        if self.corpus.repeated > 0 {
            headline +=
                &format!(" ({} merged)", words::count(self.corpus.repeated, "repeated record"));
        }
        headline
    }

    fn publishers(&self) -> usize {
        self.corpus.tables.publishers.values().len()
    }
}

/// Writes `entries` in order, while other threads render the batches that follow, by their places.
fn write_in_batches(
    entries: &[impl Borrow<RecordEntry>],
    batch_bytes: u64,
    out: &mut dyn Write,
    render: impl Fn(Range<usize>) -> io::Result<Vec<u8>> + Sync,
) -> io::Result<()> {
    let ahead = rayon::current_num_threads().min(MOST_RENDERING_THREADS);
    let (render, mut start, mut bytes) = (&render, 0, 0);
    let places = entries.iter().zip(1..).filter_map(|(entry, end)| {
        bytes += entry.borrow().bytes.end - entry.borrow().bytes.start;
        (bytes >= batch_bytes || end == entries.len()).then(|| {
            bytes = 0;
            std::mem::replace(&mut start, end)..end
        })
    });
    thread::scope(|scope| {
        let mut batches = places.map(|places| scope.spawn(move || render(places)));
        let mut running: VecDeque<_> = batches.by_ref().take(ahead).collect();
        while let Some(first) = running.pop_front() {
            let bytes = first.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
            running.extend(batches.next());
            out.write_all(&bytes)?;
        }
        Ok(())
    })
}

/// The most frequent first.
fn count_rules(corpus: &Corpus) -> Vec<RuleCount> {
    let mut counts: FxHashMap<&str, RuleCount> = FxHashMap::default();
    for entry in &corpus.entries {
        let mut loud: Vec<_> =
            corpus.rules(entry).filter(|used| used.severity != Severity::Note).collect();
        loud.sort_by_key(|used| (&used.rule, used.severity != Severity::Error));
        loud.dedup_by_key(|used| &used.rule);
        for used in loud {
            let count = counts.entry(&used.rule).or_insert_with(|| RuleCount {
                rule: used.rule.clone(),
                screening: used.screening,
                packages: 0,
                errors: 0,
            });
            count.packages += 1;
            count.errors += usize::from(used.severity == Severity::Error);
        }
    }
    let mut counts: Vec<RuleCount> = counts.into_values().collect();
    counts.sort_by_cached_key(|count| (Reverse(count.packages), count.rule.clone()));
    counts
}
