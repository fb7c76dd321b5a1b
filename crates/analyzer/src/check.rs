//! Checking one item, and comparing the summaries of many.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rustc_hash::FxHashSet;
use skillsift_hosts::Severity;
use skillsift_model::{
    Bundle, Document, HostChoice, Item, MAX_FILE_BYTES, Tree, decode_as_shown, manifest,
};
use skillsift_rules as rules;
use skillsift_rules::collision::Rivals;
use skillsift_rules::{Category, Context, Finding, Profile, Settings, Summary, load};

use crate::embedded;

#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// In no order, and before any selection or suppression, except of rules that are opt-in.
    pub findings: Vec<Finding>,
    /// `None` if the file could not be read, or turned out to be nothing to check.
    pub summary: Option<Summary>,
    /// What the package does. Only for an untrusted item, or from [`check_with_profile`].
    pub profile: Option<Profile>,
}

/// How much of an item is looked at. Each includes those before it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum Depth {
    /// What decides whether a host loads it.
    Header,
    Content,
    Effects,
}

/// Judges an item and its bundle. A panic costs one finding.
pub fn check(tree: &Tree, settings: &Settings, item: &Item) -> Checked {
    let depth = if item.is_untrusted() { Depth::Effects } else { Depth::Content };
    guarded(item, || examine(tree, settings, item, read(tree, item), depth))
}

/// [`check`], with the slower look at the package's effects and the hosts that it contacts.
pub fn check_with_profile(tree: &Tree, settings: &Settings, item: &Item) -> Checked {
    guarded(item, || examine(tree, settings, item, read(tree, item), Depth::Effects))
}

/// Only what other files need to know of an item. Its body and its bundle are not judged.
pub fn summarize(tree: &Tree, settings: &Settings, item: &Item) -> Option<Summary> {
    check_header(tree, settings, item).summary
}

/// [`summarize`], for an item that matters only if it may be among `rivals`.
pub fn summarize_rival(
    tree: &Tree,
    settings: &Settings,
    item: &Item,
    rivals: &Rivals,
) -> Option<Summary> {
    let is_enough = |start: &[u8]| rivals.rules_out(item, start);
    let read = || tree.read_unless(&item.path, &item.boundary, MAX_FILE_BYTES, &is_enough);
    let read = rivals.may_include_kind(item.kind).then(read)?;
    let matters = read.as_ref().map_or(true, |bytes| rivals.may_include(item, bytes));
    matters.then(|| guarded(item, || examine(tree, settings, item, read, Depth::Header)))?.summary
}

/// The summary, with the findings that decide whether a host loads the item.
pub fn check_header(tree: &Tree, settings: &Settings, item: &Item) -> Checked {
    guarded(item, || examine(tree, settings, item, read(tree, item), Depth::Header))
}

/// [`check_header`], for a caller that has read the main file.
pub fn check_header_of(tree: &Tree, settings: &Settings, item: &Item, bytes: Vec<u8>) -> Checked {
    guarded(item, || examine(tree, settings, item, Ok(bytes), Depth::Header))
}

/// The findings that come from comparing items.
pub fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let mut findings = rules::check_across(summaries);
    let material = summaries.iter().filter(|summary| summary.is_test_material);
    let material: FxHashSet<_> = material.map(|summary| &*summary.path).collect();
    withhold_fixes(&mut findings, |file| material.contains(file));
    findings
}

/// No fix touches a sample, a test fixture, or a file whose offsets are not those of its text.
fn withhold_fixes(findings: &mut [Finding], is_untouchable: impl Fn(&str) -> bool) {
    for finding in findings {
        finding.fix.take_if(|_| is_untouchable(&finding.location.path));
    }
}

pub(crate) fn guarded(item: &Item, work: impl FnOnce() -> Checked) -> Checked {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Checked { findings: vec![load::internal_error(&item.path, cause)], ..Checked::default() }
    })
}

fn read(tree: &Tree, item: &Item) -> io::Result<Vec<u8>> {
    tree.read(&item.path, &item.boundary, MAX_FILE_BYTES)
}

fn examine(
    tree: &Tree,
    settings: &Settings,
    item: &Item,
    read: io::Result<Vec<u8>>,
    depth: Depth,
) -> Checked {
    // Only its content could tell whether such a file is a manifest, and most are plain data.
    if let Err(error) = &read
        && error.kind() == io::ErrorKind::FileTooLarge
        && item.is_tentative()
        && manifest::is_recognised(item)
    {
        let findings = vec![load::unreadable(&item.path, Severity::Note, error)];
        return Checked { findings, ..Checked::default() };
    }
    let decoded = decode_as_shown(read.as_deref().unwrap_or_default());
    if !manifest::may_fit(item, &decoded.text) {
        return Checked::default();
    }
    let document = Document::parse(item.path.clone(), &decoded.text, item.format);
    let sample = item.as_sample(tree, &document).filter(|_| read.is_ok());
    let item = sample.as_ref().unwrap_or(item);
    let targets = item.targets(settings.hosts, &document);
    if targets.is_empty() {
        let is_for_others = settings.hosts != HostChoice::Infer && !item.is_untrusted();
        return match is_for_others && depth >= Depth::Content {
            true => only_screen(tree, settings, item, depth),
            false => Checked::default(),
        };
    }
    let bundle = if depth >= Depth::Content { Bundle::of(tree, item) } else { Bundle::default() };
    let mut cx = Context::new(tree, settings, item, &document, &targets, &bundle);
    cx.profile = (depth == Depth::Effects).then(Profile::default);
    match &read {
        Ok(bytes) => rules::check_header(&mut cx, bytes, &decoded),
        Err(error) => load::report_unreadable(&mut cx, error),
    }
    if depth >= Depth::Content {
        crate::content::check(&mut cx);
    }
    let mut summary = Summary::new(tree, item, &document, &targets);
    for (status, skipped) in summary.statuses.iter_mut().zip(&mut cx.skipped) {
        status.skipped = skipped.take();
    }
    summary.suppressions = std::mem::take(&mut cx.suppressions);
    summary.references = std::mem::take(&mut cx.references);
    summary.links = rules::hosts::links(&cx);
    summary.holds = rules::hosts::holds(&cx);
    let mut checked = Checked {
        findings: rules::finish(&mut cx),
        summary: Some(summary),
        profile: cx.profile.take(),
    };
    embedded::check(&cx, &mut checked, depth);
    withhold_fixes(&mut checked.findings, |file| {
        item.is_test_material(file) || decoded.damaged && *file == *item.path
    });
    if read.is_ok() {
        lower_unowned(tree, item, &mut checked.findings);
    }
    checked
}

/// A file that none of the named hosts reads still runs for whoever opens the project in another.
fn only_screen(tree: &Tree, settings: &Settings, item: &Item, depth: Depth) -> Checked {
    let settings = Settings { hosts: HostChoice::Infer, ..settings.clone() };
    let mut checked = examine(tree, &settings, item, read(tree, item), depth);
    checked.findings.retain(|finding| rules::suppression::is_protected(finding.rule));
    if let Some(summary) = &mut checked.summary {
        summary.set_aside();
    }
    checked
}

/// A sample is not meant to load, and nobody reads the frontmatter of a larger skill's module. An
/// installed copy is its makers' to fix, unless it fails to load or its main file lacks what it
/// needs. Screening counts in all three.
fn lower_unowned(tree: &Tree, item: &Item, findings: &mut [Finding]) {
    for finding in findings.iter_mut().filter(|it| it.rule.category != Category::Screening) {
        let is_needed = finding.location.path == item.path
            && matches!(
                finding.rule.category,
                Category::Load | Category::Paths | Category::Context
            );
        let is_of_form =
            (finding.severity, finding.rule.category) == (Severity::Warning, Category::Frontmatter);
        if item.is_sample() || is_of_form && item.is_module(tree) {
            finding.severity = Severity::Note;
        } else if finding.severity == Severity::Warning
            && !is_needed
            && item.is_installed_copy(tree)
        {
            finding.severity = Severity::Note;
            finding.help("`skills-lock.json` lists this skill, so tell its makers");
        }
    }
}
