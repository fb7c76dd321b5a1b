//! The formats for people: snippets with each cause told once, and one line for each finding.

use std::collections::{HashMap, HashSet};
use std::io::{self, Write};

use skillsift_hosts::Severity;
use skillsift_model::{Location, words};
use skillsift_rules::Finding;

use crate::causes::{Group, groups, take_surplus};
use crate::style::{BOLD, DIM, of_severity};
use crate::text::leading_path;
use crate::{Report, sanitize};

/// How many other places of a cause are listed.
const MAX_PLACES: usize = 3;
/// After this many snippets of one rule in one file, its findings there get a line each.
const MAX_SNIPPETS: usize = 5;
/// How many causes of one rule are told before the rest is counted.
const MAX_NOTES: usize = 5;
const MAX_OTHERS: usize = 15;

impl Report<'_> {
    /// Each cause once. The worst and the widest come last, so that they are still on the screen at the end.
    pub fn write_causes(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut groups = groups(self.findings);
        let is_folded = groups.len() < self.findings.len();
        let most = |severity| if severity == Severity::Note { MAX_NOTES } else { MAX_OTHERS };
        let surplus = take_surplus(&mut groups, most);
        groups.sort_by_key(|group| (group.findings[0].severity, group.findings.len()));
        self.write_groups(out, &groups)?;
        for ((severity, rule), findings) in &surplus {
            let (style, severity) = (of_severity(*severity), severity.as_str());
            let amount = how_many(findings);
            writeln!(
                out,
                "{style}{severity}[{rule}]{style:#} {amount}: `--select {rule} --show-all`"
            )?;
        }
        if is_folded || !surplus.is_empty() {
            writeln!(
                out,
                "{DIM}Repeats are folded; `--show-all` or `--format concise` lists each.{DIM:#}"
            )?;
        }
        self.write_pin_advice(out)
    }

    pub fn write_all(&self, out: &mut dyn Write) -> io::Result<()> {
        self.write_groups(out, &self.findings.iter().map(Group::single).collect::<Vec<_>>())?;
        self.write_pin_advice(out)
    }

    pub fn write_concise(&self, out: &mut dyn Write) -> io::Result<()> {
        self.findings.iter().try_for_each(|finding| self.write_line(out, finding))
    }

    /// `path:line:column`, safe to print.
    pub(crate) fn place(&self, location: &Location) -> String {
        let (path, start) = (self.path(location), location.start);
        format!("{}:{}:{}", leading_path(&path), start.line + 1, start.column + 1)
    }

    /// Notes come first, since they matter least.
    fn write_groups(&self, out: &mut dyn Write, groups: &[Group<'_>]) -> io::Result<()> {
        let (notes, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|group| group.findings[0].severity == Severity::Note);
        for group in &notes {
            self.write_line(out, group.findings[0])?;
            for line in repeats(group).into_iter().chain(step(group)) {
                writeln!(out, "  {BOLD}{line}{BOLD:#}")?;
            }
        }
        let mut after_line = !notes.is_empty();
        let mut drawn = HashMap::<_, usize>::new();
        for group in others {
            let finding = group.findings[0];
            let drawn = drawn.entry((&finding.location.path, finding.rule.name)).or_default();
            *drawn += 1;
            if *drawn > MAX_SNIPPETS && group.findings.len() == 1 {
                self.write_line(out, finding)?;
                after_line = true;
                continue;
            }
            if std::mem::take(&mut after_line) {
                writeln!(out)?;
            }
            self.write_snippet(out, finding, self.places(group).into_iter().chain(step(group)))?;
        }
        if after_line { writeln!(out) } else { Ok(()) }
    }

    fn write_pin_advice(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.counts.overruled > 0 || self.findings.iter().all(|finding| finding.pin.is_none()) {
            return Ok(());
        }
        writeln!(
            out,
            "{DIM}To accept a screening finding that you have read, give its `path`, its `pin` \
             and a `reason` under [[accept]] in skillsift.toml.{DIM:#}"
        )
    }

    fn write_line(&self, out: &mut dyn Write, finding: &Finding) -> io::Result<()> {
        let (place, style) = (self.place(&finding.location), of_severity(finding.severity));
        let (severity, rule) = (finding.severity.as_str(), finding.rule.name);
        write!(out, "{BOLD}{place}{BOLD:#}: {style}{severity}[{rule}]{style:#} ")?;
        out.write_all(sanitize(&finding.message).as_bytes())?;
        if let Some(help) = &finding.help {
            write!(out, " {DIM}({}){DIM:#}", sanitize(help))?;
        }
        writeln!(out)
    }

    fn places(&self, group: &Group<'_>) -> Option<String> {
        let (mut text, others) = (repeats(group)? + ":", &group.findings[1..]);
        for other in others.iter().take(MAX_PLACES) {
            text.extend(["\n  ", &self.place(&other.location)]);
        }
        Some(if others.len() > MAX_PLACES { text + "\n  …" } else { text })
    }
}

fn repeats(group: &Group<'_>) -> Option<String> {
    let others = Some(&group.findings[1..]).filter(|others| !others.is_empty())?;
    let likeness = group.likeness().map(|it| format!(", {}", sanitize(&it))).unwrap_or_default();
    Some(format!("and {}{likeness}", how_many(others)))
}

fn step(group: &Group<'_>) -> Option<String> {
    let amount = words::number(group.findings.len());
    Some(format!("to end all {amount}, {}", sanitize(&group.step()?)))
}

fn how_many(findings: &[&Finding]) -> String {
    let files: HashSet<_> = findings.iter().map(|finding| &finding.location.path).collect();
    format!("{} more in {}", words::number(findings.len()), words::count(files.len(), "file"))
}
