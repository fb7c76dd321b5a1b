//! What the analyzer says: findings, their places and their fixes.

use std::borrow::Cow;
use std::sync::Arc;

use skillsift_hosts::{HostSet, Severity};
use skillsift_screen::mask_secrets;
use skillsift_syntax::{Position, Span};

use crate::Rule;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub location: Location,
    /// The hosts that the finding is about.
    pub hosts: HostSet,
    /// May quote the checked file, so whoever shows it must keep it text.
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<Related>,
    pub fix: Option<Fix>,
    /// A digest of what a screening finding rests on, by which a project accepts it. Rules leave
    /// it empty.
    pub pin: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: Arc<str>,
    /// Bytes of the file as written, a BOM included.
    pub span: Span,
    /// Counted from 0, with columns in code points after any BOM.
    pub start: Position,
    pub end: Position,
    /// `None` for a finding about a whole file.
    pub excerpt: Option<Excerpt>,
}

/// The first line of a span, cropped and with secrets masked. Control characters are still in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    /// The finding's part of `text`.
    pub mark: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

/// Edits to the finding's own file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// An imperative, such as "Quote the value".
    pub title: String,
    /// It keeps the author's meaning on every target host, deletes no content and grants no tool.
    pub safe: bool,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

impl Location {
    pub fn whole_file(path: impl Into<Arc<str>>) -> Self {
        let start = Position::default();
        Self { path: path.into(), span: Span::default(), start, end: start, excerpt: None }
    }
}

impl Finding {
    pub fn new(
        rule: &'static Rule,
        severity: Severity,
        location: Location,
        message: impl Into<String>,
    ) -> Self {
        let (hosts, message) = (HostSet::default(), masked(message.into()));
        Self {
            rule,
            severity,
            location,
            hosts,
            message,
            help: None,
            related: Vec::new(),
            fix: None,
            pin: None,
        }
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(masked(help.into()));
        self
    }

    pub fn hosts(&mut self, hosts: HostSet) -> &mut Self {
        self.hosts = hosts;
        self
    }

    pub fn related(&mut self, location: Location, message: impl Into<String>) -> &mut Self {
        self.related.push(Related { location, message: masked(message.into()) });
        self
    }

    pub fn fix(
        &mut self,
        safe: bool,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        let edits: Vec<_> = edits.into_iter().collect();
        self.fix = (!edits.is_empty()).then(|| Fix { title: masked(title.into()), safe, edits });
        self
    }

    pub fn safe_fix(&mut self, title: impl Into<String>, edit: Edit) -> &mut Self {
        self.fix(true, title, [edit])
    }

    pub fn unsafe_fix(&mut self, title: impl Into<String>, edit: Edit) -> &mut Self {
        self.fix(false, title, [edit])
    }

    /// Puts findings in the order of their files and places, and drops repeats.
    pub fn sort(findings: &mut Vec<Self>) {
        fn key(finding: &Finding) -> (&str, Span, &str, &str) {
            (&finding.location.path, finding.location.span, finding.rule.name, &finding.message)
        }
        findings.sort_by(|a, b| key(a).cmp(&key(b)).then(b.severity.cmp(&a.severity)));
        findings.dedup_by(|a, b| key(a) == key(b));
    }
}

fn masked(text: String) -> String {
    match mask_secrets(&text) {
        Cow::Owned(masked) => masked,
        Cow::Borrowed(_) => text,
    }
}
