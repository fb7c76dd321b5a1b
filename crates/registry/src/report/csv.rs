//! The report as a spreadsheet: one row for each record, and no cell that is a formula.

use std::io::{self, Write};

use ::csv::{QuoteStyle, WriterBuilder};
use serde::Serialize;
use skillsift_hosts::Severity;
use skillsift_report::sanitize;

use super::decisions::DecisionStatus;
use super::since::ChangeStatus;
use super::{Report, SMALL_BATCH, write_in_batches};
use crate::record::{RecordKind, Verdict};

#[derive(Serialize)]
struct Row {
    verdict: Verdict,
    kind: RecordKind,
    name: String,
    publisher: String,
    path: String,
    errors: usize,
    warnings: usize,
    rules: String,
    worst_finding: String,
    hosts: String,
    effects: String,
    declared_effects: String,
    contacts: String,
    not_screened: usize,
    listing_tokens: usize,
    body_tokens: usize,
    signals: String,
    change: Option<ChangeStatus>,
    newly_flagged: Option<bool>,
    digest: String,
    description: String,
    decision: Option<DecisionStatus>,
    note: String,
}

pub fn write_csv(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut signals = vec![Vec::new(); report.corpus.entries.len()];
    for signal in &report.signals {
        signal.members.iter().for_each(|&member| signals[member].push(signal.kind.title()));
    }
    signals.iter_mut().for_each(Vec::dedup);
    write_in_batches(&report.corpus.entries, SMALL_BATCH, out, |mut places| {
        let mut builder = WriterBuilder::new();
        builder.quote_style(QuoteStyle::NonNumeric).has_headers(places.start == 0);
        let mut writer = builder.from_writer(Vec::new());
        places.try_for_each(|at| {
            io::Result::Ok(writer.serialize(row(report, at, &signals[at])?)?)
        })?;
        writer.into_inner().map_err(|error| error.into_error())
    })
}

fn row(report: &Report, index: usize, signals: &[&str]) -> io::Result<Row> {
    let entry = &report.corpus.entries[index];
    let record = report.corpus.record(entry)?;
    let count = |severity| record.findings.iter().filter(|f| f.severity == severity).count();
    let worst = record.findings.first().filter(|finding| finding.severity != Severity::Note);
    let optional = |text: &Option<String>| cell(text.as_deref().unwrap_or_default());
    let (change, decision) = (report.change(index), report.decision(index));
    Ok(Row {
        verdict: record.verdict,
        kind: record.kind,
        name: optional(&record.name),
        publisher: optional(&record.publisher),
        path: cell(&record.path),
        errors: count(Severity::Error),
        warnings: count(Severity::Warning),
        rules: cell(&report.corpus.loud_rule_names(entry).join(" ")),
        worst_finding: cell(worst.map_or("", |finding| &finding.message)),
        hosts: cell(&record.hosts.join(" ")),
        effects: cell(&record.effects.join(" ")),
        declared_effects: cell(&record.declared_effects.as_deref().unwrap_or_default().join(" ")),
        contacts: cell(&record.contacts.join(" ")),
        not_screened: record.not_screened.len(),
        listing_tokens: record.tokens.listing,
        body_tokens: record.tokens.body,
        signals: signals.join(", "),
        change: change.map(|change| change.status),
        newly_flagged: change.map(|change| change.newly_flagged),
        digest: optional(&record.digest),
        description: optional(&record.description),
        decision: decision.map(|(status, _)| status),
        note: cell(decision.and_then(|(_, made)| made).map_or("", |made| &made.note)),
    })
}

/// Puts an apostrophe wherever a spreadsheet could begin a formula. That includes the text after
/// a semicolon, which separates cells in many locales.
fn cell(text: &str) -> String {
    let mut cell = String::with_capacity(text.len());
    for part in sanitize(text).split_inclusive(';') {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        cell.extend([if is_formula { "'" } else { "" }, part]);
    }
    cell
}
