//! The report as one JSON object, with one signal or record a line.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;
use skillsift_report::{Guarded, Syntax};

use super::decisions::DecisionStatus;
use super::signals::Signal;
use super::since::{Change, Counts, Since};
use super::{DecisionCounts, Report, RuleCount, SMALL_BATCH, write_in_batches};
use crate::record::Verdict;
use crate::tally::Noun;

const VERSION: u32 = 1;

/// All but its last fields, `signals` and `records`.
#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    summary: Summary,
    rules: &'a [RuleCount],
    #[serde(skip_serializing_if = "Option::is_none")]
    removed: Option<BTreeSet<&'a str>>,
    /// The same, worst first, as the earlier scan saw them.
    #[serde(skip_serializing_if = "Option::is_none")]
    removed_packages: Option<Vec<Removed<'a>>>,
    unread: &'a [String],
}

#[derive(Serialize)]
struct Summary {
    skills: usize,
    agents: usize,
    plugins: usize,
    setup_files: usize,
    publishers: usize,
    verdicts: BTreeMap<Verdict, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Counts>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decisions: Option<DecisionCounts>,
}

#[derive(Serialize)]
struct Removed<'a> {
    path: &'a str,
    name: Option<&'a str>,
    publisher: Option<&'a str>,
    verdict: Verdict,
}

#[derive(Serialize)]
struct SignalWithPaths<'a> {
    #[serde(flatten)]
    signal: &'a Signal,
    paths: Vec<&'a str>,
}

/// The fields that a report adds to a record.
#[derive(Serialize)]
struct Added<'a> {
    #[serde(flatten)]
    change: Option<&'a Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<DecisionStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

/// Guards its own output, which is most of the work and so is spread over the threads.
pub fn write_json(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let document = Document {
        version: VERSION,
        summary: Summary {
            skills: report.tally.of_noun(Noun::Skill),
            agents: report.tally.of_noun(Noun::Agent),
            plugins: report.tally.of_noun(Noun::Plugin),
            setup_files: report.tally.of_noun(Noun::SetupFile),
            decisions: report.decision_counts(),
            publishers: report.publishers(),
            verdicts: Verdict::ALL.map(|it| (it, report.tally.of_verdict(it))).into(),
            since: report.since.as_ref().map(|since| since.counts()),
        },
        rules: &report.rules,
        removed: report.since.as_ref().map(|since| since.removed().map(|it| &*it.path).collect()),
        removed_packages: report.since.as_ref().map(removed_packages),
        unread: &report.problems,
    };
    let head = serde_json::to_string(&document)?;
    let mut guarded = Guarded::new(&mut *out, Syntax::Json);
    write!(guarded, "{},\"signals\":[", &head[..head.len() - 1])?;
    let corpus = &report.corpus;
    for (index, signal) in report.signals.iter().enumerate() {
        let paths = signal.members.iter().map(|&member| &*corpus.entries[member].path).collect();
        let line = serde_json::to_string(&SignalWithPaths { signal, paths })?;
        write!(guarded, "{}\n{line}", if index == 0 { "" } else { "," })?;
    }
    writeln!(guarded, "\n],\"records\":[").and_then(|()| guarded.flush())?;
    write_in_batches(&corpus.entries, SMALL_BATCH, out, |places| {
        let mut lines = Vec::new();
        let mut guarded = Guarded::new(&mut lines, Syntax::Json);
        for index in places {
            let mut record = corpus.line(&corpus.entries[index])?;
            // Most end so, and are then as `scan` writes them: with every field, and no `scan`.
            if !record.ends_with(br#","omitted":0}"#) {
                record = serde_json::to_vec(&corpus.record(&corpus.entries[index])?)?;
            }
            let (change, (decision, made)) = (report.change(index), report.decision(index).unzip());
            let note = made.flatten().map(|made| made.note.as_str());
            let added = serde_json::to_vec(&Added { change, decision, note })?;
            let comma = if added == b"{}" { "" } else { "," };
            let (record, added) = (&record[..record.len() - 1], &added[1..]);
            let end = if index + 1 < corpus.entries.len() { ",\n" } else { "\n" };
            guarded.write_all(&[record, comma.as_bytes(), added, end.as_bytes()].concat())?;
        }
        Ok(lines)
    })?;
    writeln!(out, "]}}")
}

fn removed_packages(since: &Since) -> Vec<Removed<'_>> {
    Vec::from_iter(since.removed().map(|entry| Removed {
        path: &entry.path,
        name: entry.name.as_deref(),
        publisher: since.earlier.publisher(entry),
        verdict: entry.verdict,
    }))
}
