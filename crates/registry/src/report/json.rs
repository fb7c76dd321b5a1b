//! The report as one JSON object, with one record a line.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use serde::Serialize;

use super::decisions::DecisionStatus;
use super::signals::Signal;
use super::since::{Change, Counts, Since};
use super::{DecisionCounts, Report, RuleCount};
use crate::record::{Record, Verdict};
use crate::tally::Noun;

const VERSION: u32 = 1;

/// All but its last field, `records`.
#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    summary: Summary,
    rules: &'a [RuleCount],
    signals: Vec<SignalWithPaths<'a>>,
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

#[derive(Serialize)]
struct RecordWithChange<'a> {
    #[serde(flatten)]
    record: Record,
    #[serde(flatten)]
    change: Option<&'a Change>,
    #[serde(skip_serializing_if = "Option::is_none")]
    decision: Option<DecisionStatus>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'a str>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let path = |&member: &usize| &*report.corpus.entries[member].path;
    let signals = report.signals.iter();
    let document = Document {
        version: VERSION,
        summary: Summary {
            skills: report.tally.of_noun(Noun::Skill),
            agents: report.tally.of_noun(Noun::Agent),
            plugins: report.tally.of_noun(Noun::Plugin),
            setup_files: report.tally.of_noun(Noun::SetupFile),
            decisions: report.decision_counts(),
            publishers: report.publishers(),
            verdicts: Verdict::ALL
                .map(|verdict| (verdict, report.tally.of_verdict(verdict)))
                .into(),
            since: report.since.as_ref().map(|since| since.counts()),
        },
        rules: &report.rules,
        signals: signals
            .map(|signal| SignalWithPaths {
                signal,
                paths: signal.members.iter().map(path).collect(),
            })
            .collect(),
        removed: report.since.as_ref().map(|since| since.removed().map(|it| &*it.path).collect()),
        removed_packages: report.since.as_ref().map(removed_packages),
        unread: &report.problems,
    };
    let head = serde_json::to_string(&document)?;
    write!(out, "{},\"records\":[", &head[..head.len() - 1])?;
    write_records(report, out)?;
    writeln!(out, "\n]}}")
}

fn removed_packages(since: &Since) -> Vec<Removed<'_>> {
    let packages = since.removed().map(|entry| Removed {
        path: &entry.path,
        name: entry.name.as_deref(),
        publisher: since.earlier.publisher(entry),
        verdict: entry.verdict,
    });
    packages.collect()
}

fn write_records(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    for (index, entry) in report.corpus.entries.iter().enumerate() {
        let (record, (decision, made)) =
            (report.corpus.record(entry)?, report.decision(index).unzip());
        let (change, note) = (report.change(index), made.flatten().map(|made| made.note.as_str()));
        let line = serde_json::to_string(&RecordWithChange { record, change, decision, note })?;
        write!(out, "{}\n{line}", if index == 0 { "" } else { "," })?;
    }
    Ok(())
}
