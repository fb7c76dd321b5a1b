//! The closing summary, and the count of findings by rule.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use skillsift_hosts::Severity;
use skillsift_model::{path, words};
use skillsift_project::Counts;
use skillsift_rules::Finding;

use crate::Report;
use crate::style::{BOLD, DIM, of_severity};

#[derive(Serialize)]
pub(crate) struct Summary {
    #[serde(flatten)]
    counts: Counts,
    errors: usize,
    warnings: usize,
    notes: usize,
    safe_fixes: usize,
    unsafe_fixes: usize,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchecked: Vec<String>,
}

/// The text names this many of the files that were not checked.
const MAX_NAMED: usize = 5;

impl Report<'_> {
    pub(crate) fn summary(&self) -> Summary {
        let of = |severity| self.findings.iter().filter(|one| one.severity == severity).count();
        let (safe_fixes, unsafe_fixes) = fixes(self.findings);
        let unchecked = self.unchecked.iter().map(|it| path::relative(it, self.working_directory));
        Summary {
            counts: self.counts,
            errors: of(Severity::Error),
            warnings: of(Severity::Warning),
            notes: of(Severity::Note),
            safe_fixes,
            unsafe_fixes,
            unchecked: unchecked.collect(),
        }
    }

    pub fn write_summary(&self, out: &mut dyn Write) -> io::Result<()> {
        let Summary { counts, errors, warnings, notes, safe_fixes, unsafe_fixes, unchecked } =
            self.summary();
        let kinds = [
            (counts.skills, "skill"),
            (counts.agents, "agent"),
            (counts.commands, "command"),
            (counts.manifests, "manifest"),
            (counts.settings_files, "settings file"),
            (counts.hooks_files, "hooks file"),
            (counts.mcp_files, "MCP file"),
            (counts.instruction_files, "instruction file"),
        ];
        let kinds = kinds.iter().filter(|(amount, _)| *amount > 0);
        let checked = words::list(kinds.map(|&(amount, noun)| words::count(amount, noun)), "and");
        let found =
            [(errors, Severity::Error), (warnings, Severity::Warning), (notes, Severity::Note)];
        let found = found.iter().filter(|(amount, _)| *amount > 0).map(|&(amount, severity)| {
            let style = of_severity(severity);
            format!("{style}{}{style:#}", words::count(amount, severity.as_str()))
        });
        let found = found.collect::<Vec<_>>().join(", ");
        if counts.fixed > 0 {
            writeln!(out, "Fixed {}.", words::count(counts.fixed, "finding"))?;
        }
        writeln!(
            out,
            "Checked {}: {}.",
            if checked.is_empty() { "no skill, agent or manifest" } else { &checked },
            if found.is_empty() { "no findings" } else { &found },
        )?;
        if !unchecked.is_empty() {
            let named = unchecked.iter().map(|it| crate::sanitize(it).into_owned());
            writeln!(out, "Only screened, not checked: {}.", words::capped_list(named, MAX_NAMED))?;
        }
        write_hidden(out, counts)?;
        let (safe, other) = (words::number(safe_fixes), words::number(unsafe_fixes));
        match (safe_fixes, unsafe_fixes) {
            (0, 0) => Ok(()),
            (_, 0) => writeln!(out, "`--fix` fixes {safe}."),
            (0, _) => writeln!(out, "`--fix --unsafe-fixes` fixes {other}."),
            _ => writeln!(out, "`--fix` fixes {safe}, and {other} more with `--unsafe-fixes`."),
        }
    }

    /// A line for each rule and severity, the most frequent first.
    pub fn write_statistics(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut groups = BTreeMap::<_, Vec<&Finding>>::new();
        for finding in self.findings {
            groups.entry((finding.rule.name, finding.severity)).or_default().push(finding);
        }
        let mut groups: Vec<_> = groups.into_iter().collect();
        groups.sort_by_key(|((_, severity), found)| Reverse((found.len(), *severity)));
        let Some(width) = groups.iter().map(|((rule, _), _)| rule.len()).max() else {
            return Ok(());
        };
        writeln!(
            out,
            "{DIM}findings   files  fixes  unsafe  severity  {:width$}  category{DIM:#}",
            "rule"
        )?;
        for ((rule, severity), found) in groups {
            let files = found.chunk_by(|a, b| a.location.path == b.location.path).count();
            let (safe, other) = fixes(found.iter().copied());
            let [amount, files, safe, other] = [found.len(), files, safe, other].map(words::number);
            let (style, category) = (of_severity(severity), found[0].rule.category.as_str());
            write!(out, "{amount:>8} {files:>7} {safe:>6} {other:>7}  ")?;
            write!(out, "{style}{:8}{style:#}  ", severity.as_str())?;
            writeln!(out, "{BOLD}{rule:width$}{BOLD:#}  {category}")?;
        }
        writeln!(out)
    }
}

/// How many have a safe fix, and how many an unsafe one.
fn fixes<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> (usize, usize) {
    let fixes = findings.into_iter().filter_map(|finding| finding.fix.as_ref());
    fixes.fold(
        (0, 0),
        |(safe, other), fix| if fix.safe { (safe + 1, other) } else { (safe, other + 1) },
    )
}

fn write_hidden(out: &mut dyn Write, counts: Counts) -> io::Result<()> {
    if counts.suppressed > 0 {
        let in_baseline = match counts.baselined {
            0 => String::new(),
            amount => format!(" ({} by the baseline)", words::number(amount)),
        };
        writeln!(
            out,
            "{} suppressed or switched off{in_baseline}, {} about screening.",
            words::count(counts.suppressed, "finding"),
            match counts.suppressed_screening {
                0 => "none".to_owned(),
                amount => words::number(amount),
            },
        )?;
    }
    if counts.overruled > 0 {
        let amount = words::count(counts.overruled, "finding");
        writeln!(
            out,
            "Still showing {amount}: nothing inside a skill can silence screening. Name a file outside it with `--config`."
        )?;
    }
    Ok(())
}
