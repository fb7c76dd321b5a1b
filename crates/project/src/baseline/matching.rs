//! Which findings of a file its entries answer for.
//!
//! A finding has an instance for each place that it stands for, and an entry answers for one
//! instance that is no more severe than it. So folding a further defect into an old finding, or
//! counting it past a cap, does not hide it.

use std::borrow::Cow;
use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use skillsift_hosts::Severity;
use skillsift_model::path;
use skillsift_rules::{Category, Finding, suppression};

use super::Entry;
use crate::identity::{digest, line_digest, marked, subject};

/// Version 1 was written by a program that reported this many of one screening rule in a file.
const SCREENING_CAP_1: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Age {
    Old,
    New,
    /// It is old itself, but the one of its `repeats` with this index is not.
    Grown(usize),
}

pub(super) struct Instance<'f> {
    finding: &'f Finding,
    /// `None` for the finding's own place.
    repeat: Option<usize>,
    pub(super) subject: Cow<'f, str>,
    pub(super) line: String,
}

/// A pin covers the repeats too.
pub(super) fn instances(finding: &Finding) -> impl Iterator<Item = Instance<'_>> {
    // A baseline is shared, and `CLAUDE.local.md` is not.
    let is_personal =
        path::name(&finding.location.path).contains(".local.") && finding.pin.is_none();
    let stored =
        move |text| if is_personal { Cow::Owned(digest([text])) } else { Cow::Borrowed(text) };
    let (subject, line) = (stored(subject(finding)), line_digest(finding));
    let own = Instance { finding, repeat: None, subject, line };
    let repeats = finding.repeats.iter().enumerate().filter(|_| finding.pin.is_none());
    std::iter::once(own).chain(repeats.map(move |(index, subject)| Instance {
        finding,
        repeat: Some(index),
        subject: stored(subject),
        line: String::new(),
    }))
}

/// What an entry and an instance must have in common. The surest comes first, so that of two
/// findings with one subject it is the new one that is shown.
#[derive(Clone, Copy)]
enum Likeness {
    SubjectAndLine,
    Subject,
    /// The line is as it was, and another release marks another part of it.
    Line,
}

impl Likeness {
    fn key<'t>(self, rule: &'t str, subject: &'t str, line: &'t str) -> [&'t str; 3] {
        match self {
            Self::SubjectAndLine => [rule, subject, line],
            Self::Subject => [rule, subject, ""],
            Self::Line => [rule, "", line],
        }
    }
}

pub(super) fn ages(entries: &[Entry], findings: &[Finding]) -> Vec<Age> {
    let of_finding = |(index, finding)| instances(finding).map(move |instance| (index, instance));
    let mut open: Vec<_> = findings.iter().enumerate().flat_map(of_finding).collect();
    open.sort_by_key(|(_, instance)| Reverse(instance.finding.severity));
    let (first, current): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.is_of_version_1());

    answer(current, &mut open, |instance| Some(&instance.subject));
    let mut ages = vec![Age::Old; findings.len()];
    for (index, instance) in open.iter().rev() {
        ages[*index] = instance.repeat.map_or(Age::New, Age::Grown);
    }
    if !first.is_empty() {
        // Such an entry does not say what was folded into its finding, and hid all of that.
        open.retain(|(_, instance)| instance.repeat.is_none());
        open.iter().for_each(|(index, _)| ages[*index] = Age::Old);
        answer_by_version_1(first, &mut open);
        open.iter().for_each(|(index, _)| ages[*index] = Age::New);
    }
    ages
}

/// Takes from `open` what the entries answer for, and returns the entries that are left.
fn answer<'e, 'f>(
    mut entries: Vec<&'e Entry>,
    open: &mut Vec<(usize, Instance<'f>)>,
    subject: impl for<'i> Fn(&'i Instance<'f>) -> Option<&'i str>,
) -> Vec<&'e Entry> {
    for likeness in [Likeness::SubjectAndLine, Likeness::Subject, Likeness::Line] {
        entries.sort_by_key(|entry| entry.severity);
        let mut alike = FxHashMap::<_, Vec<&Entry>>::default();
        for entry in entries {
            let key = likeness.key(&entry.rule, &entry.subject, &entry.line).map(str::to_owned);
            alike.entry(key).or_default().push(entry);
        }
        open.retain(|(_, instance)| {
            let finding = instance.finding;
            let Some(subject) = subject(instance) else { return true };
            let has_own_line = instance.repeat.is_none() && marked(finding).is_some();
            if matches!(likeness, Likeness::Line) && (!has_own_line || needs_pin(finding)) {
                return true;
            }
            let key = likeness.key(finding.rule.name, subject, &instance.line).map(str::to_owned);
            let fits = |entry: &mut &Entry| entry.severity >= finding.severity;
            alike.get_mut(&key).and_then(|entries| entries.pop_if(fits)).is_none()
        });
        entries = alike.into_values().flatten().collect();
    }
    entries
}

fn answer_by_version_1(entries: Vec<&Entry>, open: &mut Vec<(usize, Instance<'_>)>) {
    let mut left = answer(entries.clone(), open, |instance| subject_1(instance.finding));
    left.sort_unstable();
    open.retain(|(_, instance)| {
        let finding = instance.finding;
        let fits =
            |entry: &&Entry| entry.rule == finding.rule.name && entry.severity >= finding.severity;
        if let Some(at) = left.iter().position(|entry| is_same_hook_defect(entry, instance)) {
            left.remove(at);
            return false;
        }
        // Version 1 may have marked a `$1.50` for the whole kind, which no host turns out to replace.
        if finding.rule.name == "accidental-argument"
            && let Some(at) = left.iter().position(fits)
        {
            left.remove(at);
            return false;
        }
        if subject_1(finding).is_some() {
            let was_past_cap = finding.rule.category == Category::Screening
                && entries.iter().copied().filter(fits).count() == SCREENING_CAP_1
                && left.iter().all(|entry| entry.rule != finding.rule.name);
            return !was_past_cap;
        }
        // The subject was the names that the message quoted, such as `description`.
        let names_it = |entry: &Entry| {
            finding.about.as_ref().is_none_or(|name| entry.subject.split(' ').any(|it| it == name))
        };
        let is_same =
            |entry: &&Entry| fits(entry) && entry.line == instance.line && names_it(entry);
        left.iter().position(is_same).map(|at| left.remove(at)).is_none()
    });
}

/// Version 1 judged a hook in frontmatter with the rules for any key, and more mildly.
fn is_same_hook_defect(entry: &Entry, instance: &Instance<'_>) -> bool {
    const FOR_ANY_KEY: [&str; 4] = ["unknown-key", "missing-key", "wrong-type", "invalid-value"];
    const FOR_HOOKS: [&str; 3] = ["unknown-event", "dead-matcher", "misshapen-hook"];
    let (rule, excerpt) = (instance.finding.rule.name, &instance.finding.location.excerpt);
    let is_nested = excerpt.as_ref().is_some_and(|it| it.text.starts_with(' '));
    entry.line == instance.line
        && FOR_ANY_KEY.contains(&&*entry.rule)
        && (FOR_HOOKS.contains(&rule) || is_nested && entry.rule == rule)
}

/// `None` where version 1 took it from the message.
fn subject_1(finding: &Finding) -> Option<&str> {
    if finding.rule.category == Category::Screening && needs_pin(finding) {
        return Some(finding.pin.as_deref().unwrap_or_default());
    }
    marked(finding).and(finding.location.excerpt.as_ref()).map(|excerpt| excerpt.stored_mark())
}

/// Whether the finding may be hidden only while the content that it rests on stays as it is.
pub(crate) fn needs_pin(finding: &Finding) -> bool {
    suppression::is_protected(finding.rule) && finding.severity > Severity::Note
}
