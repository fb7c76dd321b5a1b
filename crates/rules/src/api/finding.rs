//! What the analyzer says: findings, their places and their fixes.

use std::borrow::Cow;

use skillsift_hosts::{HostId, HostSet, Severity};
use skillsift_model::{Edit, Excerpt, Location, Tree, path, words};
use skillsift_syntax::Span;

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
    /// See [`Finding::about`].
    pub about: Option<String>,
    /// See [`Finding::repeats`].
    pub repeats: Vec<String>,
    /// See [`Finding::quotes_all`].
    pub quotes_all: bool,
    pub fix: Option<Fix>,
    /// A digest of what a screening finding rests on, by which a project accepts it. Rules leave
    /// it empty.
    pub pin: Option<String>,
    /// The hosts that do not load the file because of this.
    pub skipped_by: HostSet,
    /// See [`Finding::unless`].
    pub explained_by: Vec<(Cause, Span)>,
}

/// A sort of finding that makes another a repeat.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Any,
    Error,
    /// At least as severe.
    AsGrave,
    Rule(&'static Rule),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Related {
    pub location: Location,
    pub message: String,
}

/// Edits to the finding's own file, or a new name for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fix {
    /// An imperative, such as "Quote the value".
    pub title: String,
    /// It keeps the author's meaning on every target host, deletes no content and grants no tool.
    pub safe: bool,
    /// In order, and not overlapping.
    pub edits: Vec<Edit>,
    /// The absolute path that the file is to have. Such a fix has no edits.
    pub rename_to: Option<String>,
}

/// Whether a fix is [safe](Fix::safe).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Safety {
    Safe,
    Unsafe,
}

impl Safety {
    pub fn safe_if(condition: bool) -> Self {
        if condition { Self::Safe } else { Self::Unsafe }
    }
}

impl Finding {
    pub fn new(
        rule: &'static Rule,
        severity: Severity,
        location: Location,
        message: impl Into<String>,
    ) -> Self {
        let (hosts, message) = (HostSet::default(), masked(&location, message.into()));
        Self {
            rule,
            severity,
            location,
            hosts,
            message,
            help: None,
            about: None,
            repeats: Vec::new(),
            quotes_all: false,
            related: Vec::new(),
            fix: None,
            pin: None,
            skipped_by: HostSet::default(),
            explained_by: Vec::new(),
        }
    }

    /// False past the cap on findings, and where no host minds. A search for help is then wasted.
    pub fn is_kept(&self) -> bool {
        !self.message.is_empty()
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(masked(&self.location, help.into()));
        self
    }

    pub fn hosts(&mut self, hosts: HostSet) -> &mut Self {
        self.hosts = hosts;
        self
    }

    pub fn host(&mut self, host: HostId) -> &mut Self {
        self.hosts(HostSet::from_iter([host]))
    }

    /// Has the finding dropped if, once all rules have run, such a finding starts in `within`.
    pub fn unless(&mut self, cause: Cause, within: Span) -> &mut Self {
        self.explained_by.push((cause, within));
        self
    }

    pub fn related(&mut self, location: Location, message: impl Into<String>) -> &mut Self {
        let message = masked(&location, message.into());
        self.related.push(Related { location, message });
        self
    }

    pub fn fix(
        &mut self,
        safety: Safety,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        let edits: Vec<_> = edits.into_iter().collect();
        let title = masked(&self.location, title.into());
        let safe = safety == Safety::Safe;
        self.fix = (!edits.is_empty()).then_some(Fix { title, safe, edits, rename_to: None });
        self
    }

    pub fn safe_fix(
        &mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        self.fix(Safety::Safe, title, edits)
    }

    pub fn unsafe_fix(
        &mut self,
        title: impl Into<String>,
        edits: impl IntoIterator<Item = Edit>,
    ) -> &mut Self {
        self.fix(Safety::Unsafe, title, edits)
    }

    /// Offers the likely name `near` in place of the text at `span`.
    pub fn suggest_instead(&mut self, span: Span, near: &str) -> &mut Self {
        let (edit, near) = (unescaped(span, near), words::code(near));
        self.help(format!("did you mean {near}?")).unsafe_fix(format!("Change it to {near}"), edit)
    }

    /// Offers `right` in place of `wrong`, which is written once within `span` of `text`. The fix
    /// brings a hook, a server or a rule into effect, so it is never safe.
    pub fn respell(&mut self, text: &str, span: Span, wrong: &str, right: &str) -> &mut Self {
        let written = &text[span];
        let at = written.find(wrong).filter(|&at| written.rfind(wrong) == Some(at));
        let edit = at.and_then(|at| unescaped(Span::at(span.start + at, wrong.len()), right));
        let right = words::code(right);
        self.help(format!("write {right}")).unsafe_fix(format!("Write {right}"), edit)
    }

    /// Offers to rename the file, unless `path` is taken. That is never safe, since other files may
    /// name it.
    pub fn rename_fix(&mut self, tree: &Tree, path: String) -> &mut Self {
        if !tree.exists(&path) && !tree.is_link(&self.location.path) {
            let name = words::code(&path::relative(&path, path::folder(&self.location.path)));
            let title = format!("Rename the file to {name}");
            self.fix = Some(Fix { title, safe: false, edits: Vec::new(), rename_to: Some(path) });
        }
        self
    }

    /// Tells a finding that marks no text from others of its rule in the file, as the name of a
    /// missing key does. Baselines store it.
    pub fn about(&mut self, name: impl Into<String>) -> &mut Self {
        self.about = Some(name.into());
        self
    }

    /// For a finding that stands for further defects of its kind: the text that each would mark. A
    /// baseline that has not recorded one of them shows the finding again.
    pub fn repeats<'t>(&mut self, marked: impl IntoIterator<Item = &'t str>) -> &mut Self {
        self.repeats.extend(marked.into_iter().map(Excerpt::marked_in));
        self
    }

    /// For a screening warning whose message leaves nothing more to read at its place, so that it
    /// may be folded with others like it.
    pub fn quotes_all(&mut self) -> &mut Self {
        self.quotes_all = true;
        self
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

/// `None` where the text would need an escape in some kind of string.
fn unescaped(span: Span, text: &str) -> Option<Edit> {
    (!text.contains(['"', '\'', '\\', '\n'])).then(|| Edit::replace(span, text))
}

fn masked(location: &Location, text: String) -> String {
    match location.mask(&text) {
        Cow::Owned(masked) => masked,
        Cow::Borrowed(_) => text,
    }
}
