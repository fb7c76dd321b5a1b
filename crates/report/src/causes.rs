//! Grouping findings by their cause, so that the terminal tells each cause once.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use skillsift_hosts::Severity;
use skillsift_model::{Location, path, words};
use skillsift_project::config::toml_list;
use skillsift_project::own_key;
use skillsift_rules::{Category, Finding};

/// Fewer findings with one cause are each shown by themselves.
const FOLD_FROM: usize = 4;

#[derive(PartialEq, Eq, Hash)]
enum Cause<'f> {
    /// The project has frontmatter keys of its own, and has not declared them.
    OwnKeys,
    /// Their fixes all turn this piece of text into that one, as `../../` into `../`.
    Correction(&'f str, &'f str),
    /// The same is said of each.
    Words(&'f str, Option<&'f str>),
    /// The same but for a figure, such as the length, or for the help, which names each one's place.
    Message(String),
    /// The same is said of things in one folder, or of things that one step puts right.
    Shape(String),
    /// Their fixes have this title, or each moves a file.
    Fix(Option<&'f str>),
}

/// Findings of one rule and severity. The first stands for the others.
pub(crate) struct Group<'f> {
    pub(crate) findings: Vec<&'f Finding>,
    cause: Option<Cause<'f>>,
}

impl<'f> Group<'f> {
    pub(crate) fn single(finding: &'f Finding) -> Self {
        Self { findings: vec![finding], cause: None }
    }

    /// What they have in common, where that is not in the first one's words.
    pub(crate) fn likeness(&self) -> Option<String> {
        let code = words::code;
        match self.cause.as_ref()? {
            Cause::OwnKeys => Some("with keys of the project's own".to_owned()),
            Cause::Correction(old, "") => Some(format!("with one {} too many", code(old))),
            Cause::Correction("", new) => Some(format!("that lack {}", code(new))),
            Cause::Correction(old, new) => Some(format!("with {} for {}", code(old), code(new))),
            Cause::Words(..) => None,
            Cause::Message(_) | Cause::Shape(_) | Cause::Fix(_) => Some("much like it".to_owned()),
        }
    }

    /// The one step that ends them all.
    pub(crate) fn step(&self) -> Option<String> {
        if *self.cause.as_ref()? == Cause::OwnKeys {
            let keys = self.findings.iter().filter_map(|finding| own_key(finding));
            let keys = toml_list(keys.collect::<BTreeSet<_>>());
            return Some(format!("add `keys = {keys}` to skillsift.toml"));
        }
        let fixes = self.findings.iter().map(|finding| finding.fix.as_ref());
        let all_safe = fixes.collect::<Option<Vec<_>>>()?.iter().all(|fix| fix.safe);
        let (rule, also) =
            (self.findings[0].rule.name, if all_safe { "" } else { " --unsafe-fixes" });
        Some(format!("run `skillsift check --select {rule} --fix{also}`"))
    }
}

/// The same words about screening can stand for very different commands.
pub(crate) fn must_be_read(finding: &Finding) -> bool {
    finding.rule.category == Category::Screening && finding.severity > Severity::Note
}

/// In the order of their first findings.
pub(crate) fn groups(findings: &[Finding]) -> Vec<Group<'_>> {
    let mut left = without_mirrors(findings);
    let mut groups = Vec::new();
    let own_keys = |finding| own_key(finding).map(|_| Cause::OwnKeys);
    let ways: [&dyn Fn(_) -> _; 6] =
        [&own_keys, &correction, &same_words, &same_message, &same_shape, &same_fix];
    for cause_of in ways {
        let mut alike = HashMap::<_, Vec<&Finding>>::new();
        let mut others = Vec::new();
        for finding in left {
            let says_all = finding.quotes_all && finding.severity == Severity::Warning;
            match cause_of(finding).filter(|_| !must_be_read(finding) || says_all) {
                Some(cause) => alike
                    .entry((finding.rule.name, finding.severity, cause))
                    .or_default()
                    .push(finding),
                None => others.push(finding),
            }
        }
        for ((.., cause), findings) in alike {
            match findings.len() < FOLD_FROM {
                true => others.extend(findings),
                false => groups.push(Group { findings, cause: Some(cause) }),
            }
        }
        others.sort_unstable_by_key(|finding| std::ptr::from_ref(*finding));
        left = others;
    }
    groups.extend(left.into_iter().map(Group::single));
    groups.sort_unstable_by_key(|group| std::ptr::from_ref(group.findings[0]));
    groups
}

fn same_words(finding: &Finding) -> Option<Cause<'_>> {
    Some(Cause::Words(&finding.message, finding.help.as_deref()))
}

fn same_message(finding: &Finding) -> Option<Cause<'_>> {
    let is_figure = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit() || byte == b',');
    let is_plain = finding.rule.category != Category::Screening;
    is_plain
        .then(|| Cause::Message(finding.message.split(' ').filter(|it| !is_figure(it)).collect()))
}

/// The message with each path cut to its folder, and without the names that make no other cause.
fn same_shape(finding: &Finding) -> Option<Cause<'_>> {
    let category = finding.rule.category;
    let is_one_cause = matches!(category, Category::Context | Category::Collision)
        || category == Category::Tools && finding.fix.is_some();
    let (start, rest) = finding.message.split_once(" (").unwrap_or((&finding.message, ""));
    let message = [start, rest.rsplit_once(')').map_or("", |it| it.1)].concat();
    let shape = message.split('`').enumerate().map(|(index, part)| {
        // Two skills that each lack a file in `references` have nothing in common.
        let is_shared = category != Category::Paths || part.starts_with('.');
        match path::parent(part.trim_end_matches("/SKILL.md")) {
            _ if index % 2 == 0 => part,
            Some(folder) if is_shared && category != Category::Context => folder,
            _ if is_one_cause => "",
            _ => part,
        }
    });
    (category != Category::Screening).then(|| Cause::Shape(Vec::from_iter(shape).join("`")))
}

fn same_fix(finding: &Finding) -> Option<Cause<'_>> {
    let fix = finding.fix.as_ref()?;
    Some(Cause::Fix(fix.rename_to.is_none().then_some(&fix.title)))
}

/// What a fix changes in a path, in whole names: `reference/a.md` to `references/a.md` gives
/// `reference/` and `references/`.
fn correction(finding: &Finding) -> Option<Cause<'_>> {
    let (location, edits) = (&finding.location, &finding.fix.as_ref()?.edits);
    let edit = edits.iter().find(|edit| location.span.covers(edit.span))?;
    let start = edit.span.start - location.span.start;
    let old = location.excerpt.as_ref()?.marked().get(start..start + edit.span.len())?;
    let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let (mut old, mut new) = (old, edit.text.as_str());
    let lead: usize = old.split_inclusive('/').zip(new.split_inclusive('/')).map_while(same).sum();
    (old, new) = (&old[lead..], &new[lead..]);
    let tail = old.split_inclusive('/').rev().zip(new.split_inclusive('/').rev());
    let tail: usize = tail.map_while(same).sum();
    (tail > 0).then(|| Cause::Correction(&old[..old.len() - tail], &new[..new.len() - tail]))
}

/// A clash is reported on each of its files, with the other as a related place. One of those
/// findings is enough: that which names most of the others.
fn without_mirrors(findings: &[Finding]) -> Vec<&Finding> {
    let place = |finding: &Finding, at: &Location| {
        (finding.rule.name, finding.severity, at.path.clone(), at.span)
    };
    let mut linked: Vec<_> =
        findings.iter().filter(|it| !it.related.is_empty() && !must_be_read(it)).collect();
    linked.sort_by_key(|finding| Reverse(finding.related.len()));
    let (mut told, mut mirrors) = (HashSet::new(), HashSet::new());
    for finding in linked {
        let own = place(finding, &finding.location);
        let others = finding.related.iter().map(|related| place(finding, &related.location));
        match others.clone().all(|other| told.contains(&(other, own.clone()))) {
            true => _ = mirrors.insert(std::ptr::from_ref(finding)),
            false => told.extend(others.map(|other| (own.clone(), other))),
        }
    }
    findings.iter().filter(|finding| !mirrors.contains(&std::ptr::from_ref(*finding))).collect()
}

/// Keeps the largest groups of each rule and severity, and returns the findings of the others.
pub(crate) fn take_surplus<'f>(
    groups: &mut Vec<Group<'f>>,
    most: impl Fn(Severity) -> usize,
) -> BTreeMap<(Severity, &'static str), Vec<&'f Finding>> {
    let mut by_rule = BTreeMap::<_, Vec<Group<'f>>>::new();
    for group in groups.extract_if(.., |group| !must_be_read(group.findings[0])) {
        let first = group.findings[0];
        by_rule.entry((first.severity, first.rule.name)).or_default().push(group);
    }
    let mut surplus = BTreeMap::new();
    for (key @ (severity, _), mut of_rule) in by_rule {
        // A line that counts one or two would be no shorter than they are.
        if of_rule.len() > most(severity) + 2 {
            of_rule.sort_by_key(|group| Reverse(group.findings.len()));
            surplus
                .insert(key, of_rule.drain(most(severity)..).flat_map(|it| it.findings).collect());
        }
        groups.extend(of_rule);
    }
    groups.sort_unstable_by_key(|group| std::ptr::from_ref(group.findings[0]));
    surplus
}
