//! What a rule sees of one item, and how it reports.

use std::borrow::Borrow;

use skillsift_hosts::{Defect, HostSet, Outcome, Severity};
use skillsift_model::{Bundle, Document, File, HostChoice, Item, Location, Target, Tree, words};
use skillsift_syntax::Span;

use crate::{Category, Finding, Profile, Reference, Rule, Settings, Suppression};

/// One rule reports at most this many findings of one severity in one file, then counts the rest.
pub const MAX_FINDINGS: usize = 200;

pub struct Context<'a> {
    pub tree: &'a Tree,
    pub settings: &'a Settings,
    pub item: &'a Item,
    pub document: &'a Document<'a>,
    /// Empty only for the stray files of a stranger's package, which are screened and no more.
    pub targets: &'a [Target],
    /// Empty for all but skills.
    pub bundle: &'a Bundle,
    /// Bundled files that the skill leads the model to. Rules add to it, and each file is then
    /// handed to them as linked.
    pub linked: Vec<String>,
    pub references: Vec<Reference>,
    pub suppressions: Vec<Suppression>,
    /// Filled in by screening, where the caller wants it.
    pub profile: Option<Profile>,
    /// For each target, why it does not load the item.
    pub skipped: Vec<Option<String>>,
    /// The body and the bundle are judged, and not only whether the item loads.
    pub(crate) reads_content: bool,
    findings: Vec<Finding>,
    tallies: Vec<Tally>,
    /// Takes the help and the fix of a finding that is not kept.
    discarded: Option<Finding>,
}

/// How often a rule has fired in a file.
struct Tally {
    /// The place in `findings` of the last one kept.
    last: usize,
    count: usize,
}

impl<'a> Context<'a> {
    pub fn new(
        tree: &'a Tree,
        settings: &'a Settings,
        item: &'a Item,
        document: &'a Document<'a>,
        targets: &'a [Target],
        bundle: &'a Bundle,
    ) -> Self {
        Self {
            tree,
            settings,
            item,
            document,
            targets,
            bundle,
            linked: Vec::new(),
            references: Vec::new(),
            suppressions: Vec::new(),
            profile: None,
            skipped: vec![None; targets.len()],
            reads_content: false,
            findings: Vec::new(),
            tallies: Vec::new(),
            discarded: None,
        }
    }

    pub fn hosts(&self) -> HostSet {
        self.targets.iter().map(Target::id).collect()
    }

    /// Whether the operator chose the hosts, so that each counts for itself.
    pub fn hosts_are_named(&self) -> bool {
        self.settings.hosts != HostChoice::Infer
    }

    /// Whether the item has no sign of a host.
    pub fn is_portable(&self) -> bool {
        self.targets.iter().all(|target| target.profile.portable)
    }

    /// Whether a comment allows `rule` at `span`. A rule that folds several places into one finding
    /// keeps such a place apart, or the comment would hide them all.
    pub fn is_allowed(&self, rule: &Rule, file: &File<'_>, span: Span) -> bool {
        self.suppressions.iter().any(|it| it.location.path == file.path && it.covers(rule, span))
    }

    /// Reports on the main file. The default span stands for the whole of it.
    pub fn report(
        &mut self,
        rule: &'static Rule,
        severity: Severity,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        self.report_in(&self.document.file, rule, severity, span, message)
    }

    /// Reports on any file of the item.
    pub fn report_in(
        &mut self,
        file: &File<'_>,
        rule: &'static Rule,
        severity: Severity,
        span: Span,
        message: impl Into<String>,
    ) -> &mut Finding {
        if !self.admits(rule, severity, &file.path, file.text.get(span.range()).unwrap_or_default())
        {
            return self.discard(rule);
        }
        self.keep(Finding::new(rule, severity, file.locate(span), message))
    }

    /// Reports on a file as a whole, without needing its text.
    pub fn report_file(
        &mut self,
        path: &str,
        rule: &'static Rule,
        severity: Severity,
        message: impl Into<String>,
    ) -> &mut Finding {
        if !self.admits(rule, severity, path, "") {
            return self.discard(rule);
        }
        self.keep(Finding::new(rule, severity, Location::whole_file(path), message))
    }

    /// Reports one defect, `what`, as one finding that says what each target does about it.
    /// Nothing is reported if no target minds.
    pub fn report_outcomes<O: Borrow<Outcome>>(
        &mut self,
        rule: &'static Rule,
        span: Span,
        what: impl AsRef<str>,
        outcome: impl Fn(&'a Target) -> Option<O>,
    ) -> &mut Finding {
        let (targets, what) = (self.targets, what.as_ref());
        let found: Vec<_> = targets.iter().map(outcome).collect();
        let mut skipped_by = HostSet::default();
        for ((skipped, outcome), target) in self.skipped.iter_mut().zip(&found).zip(targets) {
            if outcome.as_ref().is_some_and(|outcome| outcome.borrow().skips) {
                skipped_by.insert(target.id());
                skipped.get_or_insert_with(|| what.to_owned());
            }
        }
        let minding =
            targets.iter().zip(&found).filter_map(|(t, o)| Some((t, o.as_ref()?.borrow())));
        let Some((mut severity, hosts, consequences)) = consequences(minding) else {
            return self.discard(rule);
        };
        // Cursor also reads `.claude/skills`, but a skill there is written for Claude Code.
        let owners = || targets.iter().zip(&found).filter(|(target, _)| !target.is_guest());
        if !self.hosts_are_named() && owners().next().is_some() {
            let for_owners =
                owners().filter_map(|(_, it)| Some(it.as_ref()?.borrow().severity)).max();
            severity = match (severity, for_owners) {
                (Severity::Warning, None) if rule.category == Category::Frontmatter => {
                    Severity::Note
                }
                // That a guest is used for this file is a guess, which is not enough for an error.
                (Severity::Error, own) if own < Some(Severity::Error) => Severity::Warning,
                _ => severity,
            };
        }
        let finding = self.report(rule, severity, span, format!("{what}: {consequences}"));
        finding.skipped_by = skipped_by;
        finding.hosts(hosts)
    }

    /// [`Self::report_outcomes`] for a defect that only `target` minds.
    pub fn report_for(
        &mut self,
        target: &Target,
        rule: &'static Rule,
        span: Span,
        what: impl AsRef<str>,
        outcome: &Outcome,
    ) -> &mut Finding {
        self.report_outcomes(rule, span, what, |one| (one.id() == target.id()).then_some(outcome))
    }

    /// [`Self::report_outcomes`] for a defect that the hosts' data lists.
    pub fn report_defect(
        &mut self,
        rule: &'static Rule,
        span: Span,
        what: impl AsRef<str>,
        defect: Defect,
    ) -> &mut Finding {
        self.report_outcomes(rule, span, what, |target| target.on(defect))
    }

    pub(crate) fn take_findings(&mut self) -> Vec<Finding> {
        for tally in self.tallies.drain(..).filter(|tally| tally.count > MAX_FINDINGS) {
            let more = words::number(tally.count - MAX_FINDINGS);
            self.findings[tally.last].message +=
                &format!(" (and {more} more in this file, not shown)");
        }
        std::mem::take(&mut self.findings)
    }

    /// Past the cap, the text that a finding would mark becomes a repeat of the last one kept.
    fn admits(&mut self, rule: &Rule, severity: Severity, path: &str, marked: &str) -> bool {
        if rule.opt_in && !self.settings.enables(rule) {
            return false;
        }
        // Files are checked one after another, so only the latest tallies can be about this one.
        let findings = &self.findings;
        let recent = self.tallies.iter_mut().rev().take(MAX_FINDINGS);
        let mut same = recent.filter(|tally| {
            let last = &findings[tally.last];
            last.rule == rule && last.severity == severity && *last.location.path == *path
        });
        let Some(tally) = same.next() else {
            self.tallies.push(Tally { last: findings.len(), count: 1 });
            return true;
        };
        tally.count += 1;
        if tally.count <= MAX_FINDINGS {
            tally.last = findings.len();
        } else {
            self.findings[tally.last].repeats([marked]);
        }
        tally.count <= MAX_FINDINGS
    }

    fn keep(&mut self, mut finding: Finding) -> &mut Finding {
        finding.hosts = self.hosts();
        self.findings.push_mut(finding)
    }

    /// A finding that goes nowhere, for a defect that no host minds.
    pub(crate) fn discard(&mut self, rule: &'static Rule) -> &mut Finding {
        let location = Location::whole_file(self.item.path.clone());
        self.discarded.insert(Finding::new(rule, Severity::Note, location, String::new()))
    }
}

/// The worst severity, the hosts, and what they do in words, worst first.
pub(crate) fn consequences<'o>(
    outcomes: impl Iterator<Item = (&'o Target, &'o Outcome)>,
) -> Option<(Severity, HostSet, String)> {
    let mut outcomes: Vec<_> = outcomes.collect();
    outcomes.sort_by_key(|(_, outcome)| std::cmp::Reverse(outcome.severity));
    let severity = outcomes.first()?.1.severity;
    let hosts = outcomes.iter().map(|(target, _)| target.id()).collect();
    let mut clauses = Vec::new();
    while let Some(&(first, outcome)) = outcomes.first() {
        let alike = outcomes.extract_if(.., |(_, other)| other.does == outcome.does).skip(1);
        let others: Vec<_> = alike.map(|(target, _)| target.subject()).collect();
        let link = if outcome.does.starts_with("does not") { "nor" } else { "as" };
        let also = match others.len() {
            0 => String::new(),
            1 => format!(", {link} does {}", others[0]),
            _ => format!(", {link} do {}", words::list(others, "and")),
        };
        clauses.push(format!("{} {}{also}", first.subject(), outcome.does));
    }
    Some((severity, hosts, clauses.join("; ")))
}
