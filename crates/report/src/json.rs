//! `--format json`. Scan records store findings in this form, so a field may be added, with a
//! default, but never changed or removed.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use skillsift_hosts::Severity;
use skillsift_model::{Location, path};
use skillsift_rules::{Finding, Fix};

use crate::Report;

const VERSION: u32 = 1;

/// Lines and columns start at 1, columns count code points, and the end is exclusive. The text is
/// masked but not sanitized.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JsonFinding {
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub rule: String,
    pub category: String,
    pub severity: Severity,
    pub hosts: Vec<String>,
    pub message: String,
    pub help: Option<String>,
    /// The finding's first line, cropped.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub excerpt: Option<String>,
    /// The part of `excerpt` that screening flagged, by which `report` groups scan records.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub payload: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub related: Vec<JsonRelated>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fix: Option<JsonFix>,
    /// What accepts a screening finding in `skillsift.toml`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pin: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JsonRelated {
    pub path: String,
    pub line: u32,
    pub column: u32,
    pub end_line: u32,
    pub end_column: u32,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JsonFix {
    pub title: String,
    pub safe: bool,
    pub edits: Vec<JsonEdit>,
    /// The path that the finding's file is to have.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rename_to: Option<String>,
}

/// `text` takes the place of these bytes of the finding's file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct JsonEdit {
    pub start: usize,
    pub end: usize,
    pub text: String,
}

impl JsonFinding {
    /// With paths written from `folder`.
    pub fn new(finding: &Finding, folder: &str) -> Self {
        let place = |location: &Location, message: &str| JsonRelated {
            path: path::relative(&location.path, folder),
            line: location.start.line + 1,
            column: location.start.column + 1,
            end_line: location.end.line + 1,
            end_column: location.end.column + 1,
            message: message.to_owned(),
        };
        let JsonRelated { path, line, column, end_line, end_column, message } =
            place(&finding.location, &finding.message);
        Self {
            path,
            line,
            column,
            end_line,
            end_column,
            rule: finding.rule.name.to_owned(),
            category: finding.rule.category.as_str().to_owned(),
            severity: finding.severity,
            hosts: finding.hosts.iter().map(|host| host.as_str().to_owned()).collect(),
            message,
            help: finding.help.clone(),
            excerpt: finding.location.excerpt.as_ref().map(|excerpt| excerpt.text.clone()),
            payload: None,
            related: finding.related.iter().map(|one| place(&one.location, &one.message)).collect(),
            fix: printable_fix(finding).map(|fix| JsonFix::new(fix, folder)),
            pin: finding.pin.clone(),
        }
    }
}

impl JsonFix {
    fn new(fix: &Fix, folder: &str) -> Self {
        let edits = fix.edits.iter().map(|edit| JsonEdit {
            start: edit.span.start,
            end: edit.span.end,
            text: edit.text.clone(),
        });
        let rename_to = fix.rename_to.as_deref().map(|file| path::relative(file, folder));
        Self { title: fix.title.clone(), safe: fix.safe, edits: edits.collect(), rename_to }
    }
}

/// A fix that repeats a secret can be neither printed nor masked, so reports leave it out.
pub(crate) fn printable_fix(finding: &Finding) -> Option<&Fix> {
    let fix = finding.fix.as_ref()?;
    fix.edits.iter().all(|edit| finding.location.mask(&edit.text) == edit.text).then_some(fix)
}

impl Report<'_> {
    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        write!(out, "{{\"version\":{VERSION},\"findings\":")?;
        let findings = self.findings.iter();
        write_array(out, findings.map(|one| JsonFinding::new(one, self.working_directory)))?;
        out.write_all(b",\"summary\":")?;
        serde_json::to_writer(&mut *out, &self.summary())?;
        out.write_all(b"}\n")
    }
}

/// One element a line, and only one in memory at a time.
pub(crate) fn write_array(
    out: &mut dyn Write,
    elements: impl Iterator<Item = impl Serialize>,
) -> io::Result<()> {
    out.write_all(b"[")?;
    let mut line = Vec::new();
    for (index, element) in elements.enumerate() {
        line.clear();
        line.extend(if index == 0 { &b"\n"[..] } else { b",\n" });
        serde_json::to_writer(&mut line, &element)?;
        out.write_all(&line)?;
    }
    out.write_all(if line.is_empty() { b"]" } else { b"\n]" })
}
