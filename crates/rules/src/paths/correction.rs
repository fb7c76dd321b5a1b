//! Reporting dead paths, each with its help and, where only one file can be meant, its fix.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use skillsift_hosts::Severity;
use skillsift_model::references::{Base, Home, Marker};
use skillsift_model::{path, words};

use super::Page;
use super::doubt::Doubt;
use super::missing::{DeadPath, MISSING_FILE, PATH_CASE, keeps_names};
use super::suggestion::{Difference, NearMiss};
use super::usage::{Usage, is_ordered};
use crate::{Context, Safety};

/// This many files below one absent folder are reported as that folder.
const MANY: usize = 4;
/// How many of those a finding lists.
const MAX_LISTED: usize = 20;
const MAX_SHARING_A_GUESS: usize = 2;

pub(super) fn report_all(cx: &mut Context<'_>, page: &Page<'_, '_>, mut all: Vec<DeadPath<'_>>) {
    drop_shared_guesses(&mut all);
    // Where one of its own files is missing, the rest were most likely never bundled either.
    let is_own = |dead: &DeadPath<'_>| {
        let is_usual =
            dead.mention.base == Base::Relative && dead.mention.first_name() == "scripts";
        dead.doubt.is_none()
            && page.resolver.is_bundled(dead.from)
            && (!is_usual
                || dead.mention.marker == Marker::Link
                || page.has_folder_of(dead.mention))
    };
    if all.iter().any(is_own) {
        all.iter_mut().for_each(|dead| _ = dead.doubt.take_if(|it| *it == Doubt::MayBeUsers));
    }
    if page.is_main && !all.is_empty() && cx.item.is_installed_copy(cx.tree) {
        let cited = all.iter_mut().filter(|it| !it.same.iter().any(|it| is_ordered(page, it)));
        cited.for_each(|dead| _ = dead.doubt.get_or_insert(Doubt::Cited));
    }
    let mut by_folder: IndexMap<_, Vec<_>> = IndexMap::new();
    for dead in all {
        let folder = path::folder(dead.mention.trimmed());
        let has_folder =
            !dead.mention.trimmed().contains('/') || page.resolver.at(dead.from, folder).is_some();
        let is_allowed = cx.is_allowed(MISSING_FILE, page.file, dead.mention.span);
        if has_folder || is_allowed || !dead.near_misses.is_empty() {
            report(cx, page, &dead);
        } else {
            by_folder.entry(folder).or_default().push(dead);
        }
    }
    for (folder, files) in by_folder {
        if files.len() < MANY {
            files.iter().for_each(|dead| report(cx, page, dead));
            continue;
        }
        let message = format!(
            "there is no folder {}, so the {} that this file names there cannot be read",
            words::code(folder),
            words::count(files.len(), "file")
        );
        let severity = files.iter().map(severity).max().unwrap_or(Severity::Warning);
        let finding =
            cx.report_in(page.file, MISSING_FILE, severity, files[0].mention.span, message);
        finding.help("add the folder, or correct or remove the references");
        finding.repeats(files[1..].iter().map(|other| &page.file.text[other.mention.span]));
        for other in files.iter().skip(1).take(MAX_LISTED) {
            finding.related(page.file.locate(other.mention.span), "also in that folder");
        }
    }
}

fn severity(dead: &DeadPath<'_>) -> Severity {
    if dead.doubt.is_some() { Severity::Note } else { Severity::Warning }
}

/// One file was not renamed from several names. So a guess goes if it suits many dead paths, or
/// if it is a near miss of one.
fn drop_shared_guesses(all: &mut [DeadPath<'_>]) {
    let mut claims = FxHashMap::<String, usize>::default();
    for dead in &*all {
        let near = dead.near_misses.iter().map(|near| (&near.path, MAX_SHARING_A_GUESS));
        for (file, weight) in near.chain(dead.guesses.iter().map(|guess| (guess, 1))) {
            *claims.entry(file.clone()).or_default() += weight;
        }
    }
    for dead in all {
        dead.guesses.retain(|guess| claims[guess] <= MAX_SHARING_A_GUESS);
    }
}

fn report(cx: &mut Context<'_>, page: &Page<'_, '_>, dead: &DeadPath<'_>) {
    let (resolver, &DeadPath { mention, same, from, .. }) = (page.resolver, dead);
    let (written, wanted) = (words::code(mention.written), path::resolve(from, &mention.path));
    let package = resolver
        .package
        .filter(|it| resolver.home != Home::Project && path::is_within(&wanted, &it.root));
    let place = if resolver.is_bundled(&wanted) {
        "skill"
    } else {
        package.map_or("repository", |it| it.noun())
    };
    let is_run = page.is_run_by_host(mention) || page.syntax(mention).runs();
    let fails = if is_run { "the command fails" } else { "the model cannot read it" };
    let best = dead.near_misses.first();
    let (rule, message) = match best.map(|near| near.difference) {
        Some(Difference::Encoding) => (
            PATH_CASE,
            format!(
                "{written} encodes its accents otherwise than the file's name, so on Linux {fails}"
            ),
        ),
        Some(Difference::Case) => (
            PATH_CASE,
            format!("{written} differs from the real path in letter case, so on Linux {fails}"),
        ),
        _ => (MISSING_FILE, format!("there is no {written} in this {place}, so {fails}")),
    };
    let mut meant: Vec<_> = dead.near_misses.iter().map(|near| &near.path).take(3).collect();
    meant.extend(&dead.guesses);
    let names = words::list(meant.iter().map(|it| words::code(&path::relative(it, from))), "or");
    let is_beside = dead.doubt == Some(Doubt::BesideOnceInstalled);
    let is_moved = dead.doubt == Some(Doubt::MovedOnInstall);
    let help = match (best, dead.guesses.len()) {
        _ if let Some(Doubt::InOtherSkill(skill)) = &dead.doubt => {
            format!("the skill {} has that file; say so here, or link to it", words::code(skill))
        }
        _ if is_beside => {
            "that skill is in another folder, so this works only once both are installed side by side".to_owned()
        }
        _ if is_moved => format!("that is right only if the install puts {names} there"),
        _ if dead.doubt == Some(Doubt::MayBeUsers) => {
            "add the file, or say which project's it is".to_owned()
        }
        _ if dead.doubt == Some(Doubt::MadeByAStep) => {
            "another step of this project creates it; say what to do until then".to_owned()
        }
        (None, 0) => "add the file, or correct or remove the reference".to_owned(),
        (None, 1) => format!("did you mean {names}? Nothing else mentions that file"),
        (None, _) => format!("did you mean {names}? Nothing else mentions those files"),
        _ => format!("did you mean {names}?"),
    };
    cx.linked
        .extend(best.map(|near| near.path.clone()).filter(|it| path::extension(it) == Some("md")));
    let finding = page.report(cx, rule, severity(dead), (mention, same), message).help(help);
    let is_live = || !is_beside && !is_moved && Usage::of(page, mention) != Usage::Shown;
    if let Some(near) =
        best.filter(|near| meant.len() == 1 && is_live() && is_evident(page, dead, near))
    {
        let real = path::relative(&near.path, from);
        // Where case is ignored the path leads to that very file, unless it is the user's.
        let is_ours = resolver.is_bundled(&near.path) || resolver.home == Home::Project;
        let edits = page.editable(same).map(|mention| mention.respell(&real));
        // A command that writes or deletes the other spelling would then hit the real file.
        let only_reads = || {
            let mut uses = page.editable(same).map(|it| Usage::of(page, it));
            uses.all(|usage| !matches!(usage, Usage::Written | Usage::Argument))
        };
        let is_safe = rule == PATH_CASE && is_ours && !mention.is_bare() && only_reads();
        finding.fix(Safety::safe_if(is_safe), format!("Change to {}", words::code(&real)), edits);
    }
}

/// Whether the author can only have meant this file, and can reach it once the item is installed.
fn is_evident(page: &Page<'_, '_>, dead: &DeadPath<'_>, near: &NearMiss) -> bool {
    let (resolver, mention) = (page.resolver, dead.mention);
    let wanted = path::resolve(dead.from, &mention.path);
    let is_reachable =
        match resolver.installed_folder().filter(|_| resolver.home == Home::Distributed) {
            Some((root, _)) if !path::is_within(&near.path, root) => {
                let sibling = path::below(&near.path, path::folder(root)).map(path::first_name);
                resolver.skill == Some(root)
                    && !path::is_within(&wanted, root)
                    && sibling.is_some_and(|name| {
                        resolver.is_skill(&path::join(path::folder(root), name))
                    })
            }
            Some((root, _)) => path::is_within(dead.from, root),
            None => true,
        };
    let is_meant = match near.difference {
        Difference::Encoding | Difference::Case => true,
        _ if super::page::SKELETONS
            .iter()
            .chain(&["scaffold"])
            .any(|it| near.path.contains(it) && !wanted.contains(it)) =>
        {
            false
        }
        // A script may be meant to be copied to the written place first.
        Difference::Folder if near.is_unreferenced => {
            !mention.may_be_script() || keeps_names(mention, near)
        }
        Difference::Folder => {
            let has_same_folder =
                path::name(path::folder(&near.path)) == path::name(path::folder(&wanted));
            keeps_names(mention, near)
                && (has_same_folder
                    || mention.first_name() == ".."
                    || resolver.is_bundled(&near.path))
        }
        Difference::Slip => {
            near.is_unreferenced
                || resolver.is_bundled(&near.path) && path::name(&near.path) == mention.name()
        }
        // Another ending needs another interpreter.
        Difference::Ending => near.is_unreferenced && !mention.may_be_script(),
        Difference::LookAlike => false,
    };
    let real = path::relative(&near.path, dead.from);
    is_reachable && is_meant && dead.same.iter().all(|mention| mention.can_hold(&real))
}
