//! The report as a spreadsheet: one row for each record, and no cell that is a formula.

use std::io::{self, Write};

use ::csv::{QuoteStyle, WriterBuilder};
use serde::Serialize;
use skillsift_hosts::Severity;
use skillsift_report::sanitize;

use super::Report;
use super::signals::SignalKind;

#[derive(Serialize)]
struct Row {
    verdict: &'static str,
    kind: &'static str,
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
    change: Option<&'static str>,
    newly_flagged: Option<bool>,
    digest: String,
    description: String,
    decision: Option<&'static str>,
    note: String,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut signals = vec![Vec::<SignalKind>::new(); report.corpus.entries.len()];
    for signal in &report.signals {
        signal.members.iter().for_each(|&member| signals[member].push(signal.kind));
    }
    let mut writer = WriterBuilder::new().quote_style(QuoteStyle::NonNumeric).from_writer(out);
    for (index, mut kinds) in signals.into_iter().enumerate() {
        kinds.dedup();
        writer.serialize(row(report, index, &kinds)?).map_err(|error| match error.into_kind() {
            // The cause is kept so that a closed pipe can end the run quietly.
            ::csv::ErrorKind::Io(cause) => cause,
            other => io::Error::other(format!("{other:?}")),
        })?;
    }
    writer.flush()
}

fn row(report: &Report, index: usize, signals: &[SignalKind]) -> io::Result<Row> {
    let entry = &report.corpus.entries[index];
    let record = report.corpus.record(entry)?;
    let count = |severity| record.findings.iter().filter(|f| f.severity == severity).count();
    let worst = record.findings.first().filter(|finding| finding.severity != Severity::Note);
    let optional = |text: &Option<String>| cell(text.as_deref().unwrap_or_default());
    let signals: Vec<&str> = signals.iter().map(|kind| kind.title()).collect();
    let (change, decision) = (report.change(index), report.decision(index));
    Ok(Row {
        verdict: record.verdict.as_str(),
        kind: record.kind.as_str(),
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
        change: change.map(|change| change.status.as_str()),
        newly_flagged: change.map(|change| change.newly_flagged),
        digest: optional(&record.digest),
        description: optional(&record.description),
        decision: decision.map(|(status, _)| status.as_str()),
        note: cell(decision.and_then(|(_, made)| made).map_or("", |made| &made.note)),
    })
}

/// Puts an apostrophe wherever a spreadsheet could begin a formula. That includes the text after
/// a semicolon, which separates cells in many locales.
fn cell(text: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        if is_formula { format!("'{part}") } else { part.to_owned() }
    };
    sanitize(text).split(';').map(guard).collect::<Vec<_>>().join(";")
}
