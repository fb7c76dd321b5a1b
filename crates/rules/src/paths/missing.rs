//! Paths that lead to nothing.

use std::cmp::Reverse;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use skillsift_hosts::Severity;
use skillsift_model::references::{Form, Home, Located, Marker, Mention};
use skillsift_model::{path, words};

use super::evidence::Evidence;
use super::nearest::{self, Difference, Lead};
use super::phrases::{is_ordered, says_own};
use super::tie::{self, Tie, is_usual_folder};
use super::{MAX_JUDGED, Mentions, Page, excuses};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a link, a command or an instruction that names a file which is not there.
    ///
    /// ## Why it matters
    /// No host checks these paths. The read or the command fails in the middle of a task, and the
    /// model goes on without the file or makes up what it might have held.
    ///
    /// The help names the likeliest real file: one with a close name, one in another folder, or a
    /// bundled file of the same kind that nothing mentions. Bundled Markdown that the skill leads
    /// to is checked too, as are hook commands, `@path` and `#file:path`. A name alone is found in
    /// any folder of the bundle, unless the model is told to open it and nothing points to that folder.
    /// Four or more files of one
    /// absent folder share a finding.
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
    /// Korean and Russian. Where the evidence is weak the finding is a note, as it is for a link
    /// to something that the text says is planned or is installed apart.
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

/// This many files below one absent folder are reported as that folder.
const MANY: usize = 4;

/// A path that is to be reported.
pub(super) struct Dead<'m> {
    severity: Severity,
    at: (&'m Mention<'m>, &'m Mentions<'m>),
    from: String,
    lead: Option<Lead>,
}

pub(super) fn find<'m>(
    cx: &Context<'_>,
    page: &Page<'_>,
    same: &'m Mentions<'m>,
) -> Option<Dead<'m>> {
    let first = &same[0];
    let (from, tie) = tie::start(page, same)?;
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
        return None;
    }
    let wanted = path::resolve(from, &first.path);
    if !path::is_within(&wanted, page.resolver.repository) {
        return None;
    }
    let lead = nearest::find(cx, page, from, first);
    let evidence = Evidence { page, tie, lead: lead.as_ref(), wanted: &wanted };
    let judged = same
        .iter()
        .take(MAX_JUDGED)
        .filter_map(|mention| Some((evidence.judge(mention)?, mention)));
    let (severity, mention) = judged.min_by_key(|(severity, _)| Reverse(*severity))?;
    let stands = evidence.shows_rename() || !excuses::applies(cx, page, same, mention, &wanted);
    stands.then(|| Dead { severity, at: (mention, same), from: from.to_owned(), lead })
}

/// A bare name that the model is told to open, of a file in a folder that the text never names.
pub(super) fn find_misplaced<'m>(
    page: &Page<'_>,
    same: &'m Mentions<'m>,
    found: &Located<'_>,
) -> Option<Dead<'m>> {
    if !page.is_main || !same[0].is_bare() {
        return None;
    }
    let below = path::below(found.from, page.folder.path).filter(|below| !below.is_empty())?;
    // Models know to look in the usual folders.
    if below.split('/').all(is_usual_folder)
        || page.file.text.contains(&format!("{}/", path::name(below)))
    {
        return None;
    }
    let is_ordered = |mention: &&Mention<'_>| {
        page.points_at(mention) && is_ordered(page, mention, page.wording(mention))
    };
    let mention = same.iter().take(MAX_JUDGED).find(is_ordered)?;
    let lead = Lead::new(found.path.clone(), Difference::Folder, true);
    let from = page.folder.path.to_owned();
    Some(Dead { severity: Severity::Warning, at: (mention, same), from, lead: Some(lead) })
}

pub(super) fn report_all(cx: &mut Context<'_>, page: &Page<'_>, mut all: Vec<Dead<'_>>) {
    drop_shared_guesses(&mut all);
    let mut by_folder: IndexMap<_, Vec<_>> = IndexMap::new();
    for dead in all {
        let folder = path::folder(dead.at.0.trimmed());
        if dead.lead.is_none()
            && !folder.is_empty()
            && page.resolver.at(&dead.from, folder).is_none()
        {
            by_folder.entry((folder, dead.severity)).or_default().push(dead);
        } else {
            report(cx, page, dead);
        }
    }
    for ((folder, severity), files) in by_folder {
        if files.len() < MANY {
            files.into_iter().for_each(|dead| report(cx, page, dead));
            continue;
        }
        let message = format!(
            "there is no folder {}, so the {} that this file names there cannot be read",
            words::code(folder),
            words::count(files.len(), "file")
        );
        let finding = cx.report_in(page.file, MISSING_FILE, severity, files[0].at.0.span, message);
        finding.help("add the folder, or correct or remove the references");
        for other in files.iter().skip(1).take(MAX_JUDGED) {
            finding.related(page.file.locate(other.at.0.span), "also in that folder");
        }
    }
}

/// One file was not renamed from several names, so a weak guess that suits several suits none.
fn drop_shared_guesses(all: &mut [Dead<'_>]) {
    let is_weak = |lead: &Lead| lead.difference == Difference::Name && !lead.is_borne_out;
    let mut counts = FxHashMap::<String, usize>::default();
    for lead in all.iter().filter_map(|dead| dead.lead.as_ref()).filter(|lead| is_weak(lead)) {
        *counts.entry(lead.path.clone()).or_default() += 1;
    }
    for dead in all {
        dead.lead.take_if(|lead| is_weak(lead) && counts[&lead.path] > 2);
    }
}

fn report(cx: &mut Context<'_>, page: &Page<'_>, dead: Dead<'_>) {
    let Dead { severity, at, ref from, lead } = dead;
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
    let rival = lead.rival.as_ref().map(|rival| words::code(&path::relative(rival, from)));
    let or = rival.map(|rival| format!(" or {rival}")).unwrap_or_default();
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
        Difference::Name => {
            let them = if or.is_empty() { "that file" } else { "those files" };
            let help = format!("did you mean {shown}{or}? Nothing else mentions {them}");
            (MISSING_FILE, missing, help)
        }
        _ => (MISSING_FILE, missing, format!("did you mean {shown}{or}?")),
    };
    // Where case is ignored the path already leads to that file, so the fix changes no meaning.
    let is_safe = rule == PATH_CASE && !mention.is_bare();
    // A guess at a new name is for a person to confirm, and another ending needs another interpreter.
    let is_whole = lead.difference != Difference::Name
        && lead.rival.is_none()
        && same.iter().all(|mention| mention.can_hold(&real))
        && !(lead.difference == Difference::Ending && same.iter().any(Mention::may_be_script));
    let edits = same.iter().filter(|_| is_whole).map(|mention| mention.respell(&real));
    page.report(cx, rule, severity, at, message).help(help).fix(
        is_safe,
        format!("Change to {shown}"),
        edits,
    );
}
