//! Paths that lead to nothing.

use std::cmp::Reverse;

use skillsift_hosts::Severity;

use super::evidence::{Evidence, says_own};
use super::nearest::{self, Difference, Lead};
use super::tie::{self, Tie};
use super::{MAX_JUDGED, Mentions, Page, excuses};
use crate::references::{Form, Home, Marker, Mention};
use crate::rule::declare_rule;
use crate::{Context, path, words};

declare_rule! {
    /// Finds a link, a command or an instruction that names a file which is not there.
    ///
    /// ## Why it matters
    /// No host checks these paths. The read or the command fails in the middle of a task, and the
    /// model goes on without the file or makes up what it might have held.
    ///
    /// The help names the likeliest real file: one with a close name, one in another folder, or a
    /// bundled file of the same kind that nothing mentions. Bundled Markdown that the skill leads
    /// to is checked too, as are hook commands, `@path` and `#file:path`.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/port.md` before you answer.
    /// ```
    /// ```markdown title="skills/tides/references/ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/ports.md` before you answer.
    /// ```
    ///
    /// ## Known limits
    /// Examples, outputs, placeholders and files of the user's project are passed over, by the
    /// words around them. Those are known best in English, and in part in Chinese, Japanese,
    /// Korean and Russian. Where the evidence is weak the finding is a note.
    MISSING_FILE, "missing-file", Paths
}

declare_rule! {
    /// Finds a path that differs from a real file only in letter case or in Unicode normal form.
    ///
    /// ## Why it matters
    /// The path works on the usual macOS disk, where most skills are written, and fails on Linux,
    /// which includes CI and cloud agents.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/ports.md` before you answer.
    /// ```
    /// ```markdown title="skills/tides/references/Ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/Ports.md` before you answer.
    /// ```
    PATH_CASE, "path-case", Paths
}

pub(super) fn check(cx: &mut Context<'_>, page: &Page<'_>, same: &Mentions<'_>) {
    let first = &same[0];
    let Some((from, tie)) = tie::start(page, same) else { return };
    let is_file = path::extension(first.trimmed()).is_some();
    let is_named = || {
        same.iter()
            .take(MAX_JUDGED)
            .any(|mention| !matches!(page.form(mention), Form::Sample | Form::Argument))
    };
    let is_worth_a_look = match tie {
        Tie::None => {
            is_file
                && (first.marker == Marker::At
                    || says_own(page, first)
                    || nearest::may_have_lead(cx, page, first))
                && is_named()
        }
        Tie::Explicit => true,
        Tie::Bundle => !first.path.ends_with('/'),
        Tie::Project => is_file && is_named(),
        Tie::Convention => is_file,
    };
    if !is_worth_a_look {
        return;
    }
    let wanted = path::resolve(from, &first.path);
    if !path::is_within(&wanted, page.resolver.repository) {
        return;
    }
    let lead = nearest::find(cx, page, from, first);
    let evidence = Evidence { page, tie, lead: lead.as_ref(), wanted: &wanted };
    let judged = same
        .iter()
        .take(MAX_JUDGED)
        .filter_map(|mention| Some((evidence.judge(mention)?, mention)));
    let Some((severity, mention)) = judged.min_by_key(|(severity, _)| Reverse(*severity)) else {
        return;
    };
    if evidence.shows_rename() || !excuses::applies(cx, page, same, mention, &wanted) {
        report(cx, page, severity, (mention, same), from, lead);
    }
}

fn report(
    cx: &mut Context<'_>,
    page: &Page<'_>,
    severity: Severity,
    at: (&Mention<'_>, &Mentions<'_>),
    from: &str,
    lead: Option<Lead>,
) {
    let (mention, same) = at;
    let written = words::code(mention.written);
    let place = match page.resolver.package {
        _ if page.resolver.is_bundled(&path::resolve(from, &mention.path)) => "skill",
        Some(package)
            if page.resolver.home != Home::Project
                && path::is_within(&path::resolve(from, &mention.path), &package.root) =>
        {
            package.noun()
        }
        _ => "repository",
    };
    let fails = if page.is_run_by_host(mention) || page.form(mention).runs() {
        "the command fails"
    } else {
        "the model cannot read it"
    };
    let missing = format!("there is no {written} in this {place}, so {fails}");
    let Some(lead) = lead else {
        page.report(cx, MISSING_FILE, severity, at, missing)
            .help("add the file, or correct or remove the reference");
        return;
    };
    if path::extension(&lead.path) == Some("md") && lead.difference != Difference::Name {
        cx.linked.push(lead.path.clone());
    }
    let real = path::relative(&lead.path, from);
    let shown = words::code(&real);
    let (rule, message, help) = match lead.difference {
        Difference::Encoding => (
            PATH_CASE,
            format!(
                "{written} encodes its accents otherwise than the file's name, so on Linux {fails}"
            ),
            format!("write {shown}, or rename the file to the composed form (NFC)"),
        ),
        Difference::Case => (
            PATH_CASE,
            format!("{written} differs from the real path in letter case, so on Linux {fails}"),
            format!("did you mean {shown}?"),
        ),
        Difference::Name => (
            MISSING_FILE,
            missing,
            format!("did you mean {shown}? Nothing else mentions that file"),
        ),
        _ => (MISSING_FILE, missing, format!("did you mean {shown}?")),
    };
    // Where case is ignored the path already leads to that file, so the fix changes no meaning.
    let is_safe = rule == PATH_CASE && !mention.is_bare();
    // A guess at a new name is for a person to confirm, and another ending needs another interpreter.
    let is_whole = lead.difference != Difference::Name
        && !(lead.difference == Difference::Ending && same.iter().any(Mention::may_be_script));
    let edits = same.iter().filter(|_| is_whole).map(|mention| mention.respell(&real));
    page.report(cx, rule, severity, at, message).help(help).fix(
        is_safe,
        format!("Change to {shown}"),
        edits,
    );
}
