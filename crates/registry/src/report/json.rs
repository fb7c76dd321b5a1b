//! The report as one JSON object, written a record at a time.

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::ser::{Error, SerializeSeq};
use serde::{Serialize, Serializer};

use super::signals::Signal;
use super::since::{Change, Counts};
use super::{Report, RuleCount};
use crate::record::{Record, Verdict};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    summary: Summary,
    rules: &'a [RuleCount],
    signals: Vec<SignalWithPaths<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    removed: Option<&'a [String]>,
    unread: &'a [String],
    #[serde(serialize_with = "stream_records")]
    records: &'a Report,
}

#[derive(Serialize)]
struct Summary {
    skills: usize,
    agents: usize,
    publishers: usize,
    verdicts: BTreeMap<Verdict, usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    since: Option<Counts>,
}

#[derive(Serialize)]
struct SignalWithPaths<'a> {
    #[serde(flatten)]
    signal: &'a Signal,
    paths: Vec<&'a str>,
}

#[derive(Serialize)]
struct RecordWithChange {
    #[serde(flatten)]
    record: Record,
    #[serde(flatten)]
    change: Option<Change>,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let path = |&member: &usize| &*report.corpus.entries[member].path;
    let signals = report.signals.iter();
    let document = Document {
        version: VERSION,
        summary: Summary {
            skills: report.tally.skills,
            agents: report.tally.agents,
            publishers: report.publishers(),
            verdicts: Verdict::ALL.map(|verdict| (verdict, report.tally.count(verdict))).into(),
            since: report.since.as_ref().map(|since| since.counts()),
        },
        rules: &report.rules,
        signals: signals
            .map(|signal| SignalWithPaths {
                signal,
                paths: signal.members.iter().map(path).collect(),
            })
            .collect(),
        removed: report.since.as_ref().map(|since| &since.removed[..]),
        unread: &report.problems,
        records: report,
    };
    serde_json::to_writer(&mut *out, &document)?;
    writeln!(out)
}

fn stream_records<S: Serializer>(report: &&Report, serializer: S) -> Result<S::Ok, S::Error> {
    let mut records = serializer.serialize_seq(Some(report.corpus.entries.len()))?;
    for (index, entry) in report.corpus.entries.iter().enumerate() {
        let record = report.corpus.record(entry).map_err(S::Error::custom)?;
        records.serialize_element(&RecordWithChange { record, change: report.change(index) })?;
    }
    records.end()
}
