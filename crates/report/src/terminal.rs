//! The formats for people: snippets with repeats folded, and one line for each finding.

use std::collections::HashMap;
use std::io::{self, Write};

use skillsift_hosts::Severity;
use skillsift_model::{Location, words};
use skillsift_rules::{Category, Finding};

use crate::style::{BOLD, DIM, of_severity};
use crate::text::leading_path;
use crate::{Report, sanitize};

/// From this many findings with the same words, only the first is shown in full.
const FOLD_FROM: usize = 4;
/// How many places of folded warnings and errors are listed.
const MAX_PLACES: usize = 10;
/// After this many snippets of one rule in one file, its findings there get a line each.
const MAX_SNIPPETS: usize = 5;

impl Report<'_> {
    /// Notes come first, so that what matters most is still on the screen at the end.
    pub fn write_full(&self, out: &mut dyn Write) -> io::Result<()> {
        let groups = fold(self.findings);
        let (notes, others): (Vec<_>, Vec<_>) =
            groups.iter().partition(|group| group[0].severity == Severity::Note);
        for group in &notes {
            self.write_line(out, group[0], &group[1..])?;
        }
        let mut after_line = !notes.is_empty();
        for in_file in others.chunk_by(|a, b| a[0].location.path == b[0].location.path) {
            let mut drawn = HashMap::<&str, usize>::new();
            for group in in_file {
                let (finding, repeats) = (group[0], &group[1..]);
                let drawn = drawn.entry(finding.rule.name).or_default();
                *drawn += 1;
                if *drawn > MAX_SNIPPETS && repeats.is_empty() {
                    self.write_line(out, finding, repeats)?;
                    after_line = true;
                    continue;
                }
                if std::mem::take(&mut after_line) {
                    writeln!(out)?;
                }
                self.write_snippet(out, finding, self.places(repeats))?;
            }
        }
        if after_line {
            writeln!(out)?;
        }
        if groups.len() < self.findings.len() {
            writeln!(out, "{DIM}Repeats are folded; `--format concise` lists each.{DIM:#}")?;
        }
        if self.findings.iter().any(|finding| finding.pin.is_some()) {
            writeln!(
                out,
                "{DIM}To accept a screening finding that you have read, give its `path`, its `pin` \
                 and a `reason` under [[accept]] in skillsift.toml.{DIM:#}"
            )?;
        }
        Ok(())
    }

    pub fn write_concise(&self, out: &mut dyn Write) -> io::Result<()> {
        self.findings.iter().try_for_each(|finding| self.write_line(out, finding, &[]))
    }

    /// `path:line:column`, safe to print.
    pub(crate) fn place(&self, location: &Location) -> String {
        let (path, start) = (self.path(location), location.start);
        format!("{}:{}:{}", leading_path(&path), start.line + 1, start.column + 1)
    }

    fn write_line(
        &self,
        out: &mut dyn Write,
        finding: &Finding,
        repeats: &[&Finding],
    ) -> io::Result<()> {
        let (place, style) = (self.place(&finding.location), of_severity(finding.severity));
        let (severity, rule) = (finding.severity.as_str(), finding.rule.name);
        write!(out, "{BOLD}{place}{BOLD:#}: {style}{severity}[{rule}]{style:#} ")?;
        out.write_all(sanitize(&finding.message).as_bytes())?;
        if let Some(help) = &finding.help {
            write!(out, " {DIM}({}){DIM:#}", sanitize(help))?;
        }
        if !repeats.is_empty() {
            write!(out, " {BOLD}[and {}]{BOLD:#}", how_many(repeats))?;
        }
        writeln!(out)
    }

    fn places(&self, repeats: &[&Finding]) -> Option<String> {
        let mut text = (!repeats.is_empty()).then(|| format!("and {}:", how_many(repeats)))?;
        for repeat in repeats.iter().take(MAX_PLACES) {
            text.extend(["\n  ", &self.place(&repeat.location)]);
        }
        Some(if repeats.len() > MAX_PLACES { text + "\n  …" } else { text })
    }
}

fn how_many(repeats: &[&Finding]) -> String {
    let files = repeats.chunk_by(|a, b| a.location.path == b.location.path).count();
    format!("{} more in {}", words::number(repeats.len()), words::count(files, "file"))
}

/// Each finding to show, followed by the repeats that it stands for.
fn fold(findings: &[Finding]) -> Vec<Vec<&Finding>> {
    let mut alike = HashMap::<_, Vec<usize>>::new();
    for (index, finding) in findings.iter().enumerate() {
        // The same words about screening can stand for very different commands.
        let must_be_read =
            finding.rule.category == Category::Screening && finding.severity > Severity::Note;
        let key = (finding.rule.name, finding.severity, &finding.message, &finding.help);
        alike.entry((key, must_be_read.then_some(index))).or_default().push(index);
    }
    let mut groups: Vec<&[usize]> = Vec::new();
    for group in alike.values() {
        groups.extend(group.chunks(if group.len() < FOLD_FROM { 1 } else { group.len() }));
    }
    groups.sort_unstable_by_key(|group| group[0]);
    groups.iter().map(|group| group.iter().map(|&index| &findings[index]).collect()).collect()
}
