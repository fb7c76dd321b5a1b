//! The report as one screen of text: the top of each list, and where to find the rest.

use std::io::{self, Write};

use skillsift_model::words;
use skillsift_report::sanitize;

use super::Report;
use super::corpus::Entry;
use super::signals::{Signal, SignalKind};
use super::since::{Change, Content, Since};
use crate::record::Verdict;
use crate::style::{self, BOLD, DIM, shorten};

const TOP_RULES: usize = 5;
const TOP_SIGNALS: usize = 3;
const TOP_PACKAGES: usize = 10;
const LONGEST_LABEL: usize = 72;

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{BOLD}{}{BOLD:#}", report.headline())?;
    report.tally.write_verdicts(out)?;
    write_rules(report, true, "Screening rules", out)?;
    write_rules(report, false, "Other rules", out)?;
    for signals in report.signals.chunk_by(|a, b| a.kind == b.kind) {
        write_signals(signals[0].kind, signals, out)?;
    }
    match &report.since {
        Some(since) => write_since(report, since, out)?,
        None => {
            let entries = report.corpus.entries.iter();
            let troubled = entries.filter(|entry| entry.verdict != Verdict::NoFindings);
            write_packages(report, "Worst first", &troubled.collect::<Vec<_>>(), out)?;
        }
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

fn write_rules(
    report: &Report,
    screening: bool,
    title: &str,
    out: &mut dyn Write,
) -> io::Result<()> {
    let counts: Vec<_> = report.rules.iter().filter(|count| count.screening == screening).collect();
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
        let entries = report.corpus.entries.iter().zip(&since.changes);
        let entries = entries.filter(|(_, change)| test(change)).map(|(entry, _)| entry);
        write_packages(report, title, &entries.collect::<Vec<_>>(), out)
    };
    write_list("Newly flagged", |change| change.newly_flagged)?;
    write_list("New", |change| change.content == Content::New)?;
    write_list("Changed", |change| change.content == Content::Changed)
}

fn write_packages(
    report: &Report,
    title: &str,
    entries: &[&Entry],
    out: &mut dyn Write,
) -> io::Result<()> {
    if entries.is_empty() {
        return Ok(());
    }
    write_heading(title, &extent(TOP_PACKAGES, entries.len()), out)?;
    for entry in entries.iter().take(TOP_PACKAGES) {
        let (tone, verdict) = (style::of_verdict(entry.verdict), entry.verdict.as_str());
        let rules = shorten(&report.corpus.loud_rule_names(entry).join(", "), LONGEST_LABEL);
        writeln!(
            out,
            "  {tone}{verdict:<11}{tone:#} {}  {DIM}{rules}{DIM:#}",
            sanitize(&entry.path)
        )?;
    }
    Ok(())
}
