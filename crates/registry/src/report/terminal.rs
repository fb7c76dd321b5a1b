//! The report as one screen of text: the top of each list, and where to find the rest.

use std::io::{self, Write};

use skillsift_model::{path, words};
use skillsift_report::sanitize;

use super::corpus::Corpus;
use super::decisions::DecisionStatus;
use super::entry::RecordEntry;
use super::signals::{Signal, SignalKind};
use super::since::{Change, ChangeStatus, Since};
use super::{Report, RuleCount};
use crate::record::Verdict;
use crate::style::{self, BOLD, DIM, shorten};
use crate::tally::Noun;

const TOP_RULES: usize = 5;
const TOP_SIGNALS: usize = 3;
const TOP_PACKAGES: usize = 10;
const TOP_FINDINGS: usize = 3;
const LONGEST_LABEL: usize = 72;

pub fn write_text(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", report.headline())?;
    report.tally.write_verdicts(out)?;
    let (screening, other): (Vec<_>, Vec<_>) = report.rules.iter().partition(|it| it.screening);
    write_rules("Screening rules", &screening, out)?;
    write_rules("Other rules", &other, out)?;
    for signals in report.signals.chunk_by(|a, b| a.kind == b.kind) {
        write_signals(signals[0].kind, signals, out)?;
    }
    if let Some(since) = &report.since {
        write_since(report, since, out)?;
    }
    if let Some(counts) = report.decision_counts() {
        let [undecided, accepted, rejected] =
            [counts.undecided, counts.accepted, counts.rejected].map(words::number);
        writeln!(out, "\n{BOLD}Decisions{BOLD:#}")?;
        writeln!(out, "  {undecided} to decide, {accepted} accepted, {rejected} rejected")?;
        let has =
            |wanted| move |at| report.decision(at).is_some_and(|(status, _)| status == wanted);
        write_packages(report, "To decide", has(DecisionStatus::Undecided), out)?;
        write_packages(report, "Rejected, and still there", has(DecisionStatus::Rejected), out)?;
    } else if report.since.is_none() {
        let is_troubled = |at: usize| report.corpus.entries[at].verdict != Verdict::NoFindings;
        write_packages(report, "Worst first", is_troubled, out)?;
    }
    writeln!(out, "\n{DIM}For every package and its evidence: --format html --output FILE{DIM:#}")
}

fn write_heading(title: &str, remark: &str, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "\n{BOLD}{title}{BOLD:#}  {DIM}{remark}{DIM:#}")
}

/// Says how much of a list is shown.
fn extent(shown: usize, total: usize) -> String {
    if total > shown {
        format!("{shown} of {}", words::number(total))
    } else {
        words::number(total)
    }
}

fn write_rules(title: &str, counts: &[&RuleCount], out: &mut dyn Write) -> io::Result<()> {
    let Some(top) = counts.first() else { return Ok(()) };
    let width = words::number(top.packages).len();
    write_heading(title, &format!("{}, by packages", extent(TOP_RULES, counts.len())), out)?;
    for count in counts.iter().take(TOP_RULES) {
        write!(out, "  {:>width$}  {}", words::number(count.packages), sanitize(&count.rule))?;
        if count.errors > 0 {
            write!(out, "  {DIM}an error in {}{DIM:#}", words::number(count.errors))?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn write_signals(kind: SignalKind, signals: &[Signal], out: &mut dyn Write) -> io::Result<()> {
    let remark = format!("{}: {}", extent(TOP_SIGNALS, signals.len()), kind.meaning());
    write_heading(kind.title(), &remark, out)?;
    for signal in signals.iter().take(TOP_SIGNALS) {
        let mut figures = words::count(signal.members.len(), "package");
        if signal.publishers > 0 {
            figures += &format!(", {}", words::count(signal.publishers, "publisher"));
        }
        if signal.flagged > 0 && signal.rule.is_none() {
            figures += &format!(", {} flagged", words::number(signal.flagged));
        }
        writeln!(out, "  {}  {DIM}{figures}{DIM:#}", shorten(&signal.label, LONGEST_LABEL))?;
    }
    Ok(())
}

fn write_since(report: &Report, since: &Since, out: &mut dyn Write) -> io::Result<()> {
    let counts = since.counts();
    writeln!(
        out,
        "\n{BOLD}Since the earlier scan{BOLD:#}\n  {} new, {} changed, {} removed; {} newly flagged",
        words::number(counts.new),
        words::number(counts.changed),
        words::number(counts.removed),
        words::number(counts.newly_flagged),
    )?;
    let mut write_list = |title, test: fn(&Change) -> bool| {
        write_packages(report, title, |index| test(&since.changes[index]), out)
    };
    write_list("Newly flagged", |change| change.newly_flagged)?;
    write_list("Other new", |it| it.status == ChangeStatus::New && !it.newly_flagged)?;
    write_list("Other changed", |it| it.status == ChangeStatus::Changed && !it.newly_flagged)?;
    if counts.removed > 0 {
        let remark = format!("{}, with the earlier verdict", extent(TOP_PACKAGES, counts.removed));
        write_heading("Removed", &remark, out)?;
    }
    since.removed().take(TOP_PACKAGES).try_for_each(|it| write_package(&since.earlier, it, out))
}

/// Lists the entries whose places are `chosen`, each with its new findings.
fn write_packages(
    report: &Report,
    title: &str,
    chosen: impl Fn(usize) -> bool,
    out: &mut dyn Write,
) -> io::Result<()> {
    let corpus = &report.corpus;
    let places: Vec<_> = (0..corpus.entries.len()).filter(|&place| chosen(place)).collect();
    if !places.is_empty() {
        write_heading(title, &extent(TOP_PACKAGES, places.len()), out)?;
    }
    for &place in places.iter().take(TOP_PACKAGES) {
        let entry = &corpus.entries[place];
        write_package(corpus, entry, out)?;
        let Some(change) = report.change(place) else { continue };
        let findings = corpus.record(entry)?.findings;
        for finding in change.new_findings.iter().take(TOP_FINDINGS).map(|&at| &findings[at]) {
            let file = path::below(&finding.path, &entry.path).filter(|file| !file.is_empty());
            let (file, line) = (sanitize(file.unwrap_or(path::name(&finding.path))), finding.line);
            let (rule, message) =
                (sanitize(&finding.rule), shorten(&finding.message, LONGEST_LABEL));
            writeln!(out, "{:14}new {rule}: {message}  {DIM}{file}:{line}{DIM:#}", "")?;
        }
    }
    Ok(())
}

fn write_package(corpus: &Corpus, entry: &RecordEntry, out: &mut dyn Write) -> io::Result<()> {
    let (tone, verdict) = (style::of_verdict(entry.verdict), entry.verdict.as_str());
    let rules = shorten(&corpus.loud_rule_names(entry).join(", "), LONGEST_LABEL);
    let (path, kind) =
        (sanitize(&entry.path), if entry.noun == Noun::Plugin { " (plugin)" } else { "" });
    writeln!(out, "  {tone}{verdict:<11}{tone:#} {path}{DIM}{kind}  {rules}{DIM:#}")
}
