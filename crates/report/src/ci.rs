//! GitHub's workflow commands and GitLab's code quality report.

use std::cmp::Reverse;
use std::io::{self, Write};

use serde_json::json;
use skillsift_hosts::Severity;
use skillsift_model::path;
use skillsift_project::fingerprints;
use skillsift_rules::Finding;

use crate::json::write_array;
use crate::{Report, sanitize};

impl Report<'_> {
    /// The worst come first, since GitHub shows only so many.
    pub fn write_github(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut findings: Vec<_> = self.findings.iter().collect();
        findings.sort_by_key(|finding| Reverse(finding.severity));
        for finding in findings {
            let (location, rule) = (&finding.location, finding.rule.name);
            let command = match finding.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "notice",
            };
            let file = sanitize(&path::relative(&location.path, self.repository)).into_owned();
            let file = escape(&file).replace(':', "%3A").replace(',', "%2C");
            let (start, end) = (location.start, location.end);
            write!(out, "::{command} title=skillsift ({rule}),file={file}")?;
            write!(out, ",line={},endLine={}", start.line + 1, end.line + 1)?;
            // GitHub refuses columns on an annotation of several lines.
            if start.line == end.line && start != end {
                write!(out, ",col={},endColumn={}", start.column + 1, end.column + 1)?;
            }
            // The log shows the message alone, so the place is in it too.
            let message = format!("{}: {}", self.place(location), words(finding));
            writeln!(out, "::{}", escape(&message))?;
        }
        Ok(())
    }

    pub fn write_gitlab(&self, out: &mut dyn Write) -> io::Result<()> {
        let findings = self.findings.iter().zip(fingerprints(self.findings, self.repository));
        let issues = findings.map(|(finding, fingerprint)| {
            let location = &finding.location;
            json!({
                "description": words(finding),
                "check_name": finding.rule.name,
                "fingerprint": fingerprint,
                "severity": match finding.severity {
                    Severity::Error => "critical",
                    Severity::Warning => "major",
                    Severity::Note => "info",
                },
                "location": {
                    "path": path::relative(&location.path, self.repository),
                    "lines": { "begin": location.start.line + 1, "end": location.end.line + 1 },
                },
            })
        });
        write_array(out, issues)?;
        writeln!(out)
    }
}

/// The message and the help as one inert line.
pub(crate) fn words(finding: &Finding) -> String {
    let message = sanitize(&finding.message);
    match &finding.help {
        Some(help) => format!("{message} ({})", sanitize(help)),
        None => message.into_owned(),
    }
}

/// For text that has no line break left in it.
fn escape(text: &str) -> String {
    text.replace('%', "%25")
}
