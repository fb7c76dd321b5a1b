//! Paths that lead to nothing.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use skillsift_hosts::Severity;
use skillsift_model::references::{Base, Home, Located, Marker, Mention, PathSyntax};
use skillsift_model::{path, words};
use skillsift_syntax::prose::FolderKind;

use super::start::{self, Start, is_reference_folder, is_usual_folder};
use super::suggestion::{self, Difference, NearMiss};
use super::usage::{Usage, is_placeholder};
use super::{Mentions, Page};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a link, a command or an instruction that names a file which is not there.
    ///
    /// ## Why it matters
    /// No host checks these paths. The read or the command fails in the middle of a task, and the
    /// model goes on without the file or makes up what it might have held.
    ///
    /// Most text that looks like a path is an example, an output or a file of the user's project.
    /// So where a path starts, and what the page does with it, decide whether it is reported:
    ///
    /// | The path starts | Linked | Run | To be read | First in a list item | Only named |
    /// |---|---|---|---|---|---|
    /// | At `references/`, at a variable for the skill or plugin, or beside bundled files with its ending | yes | yes | yes | main | main |
    /// | At `../`, in `skills/`, or at another folder of the skill or a usual one such as `scripts/` | yes | main | main | main | |
    /// | In the file's own project, beside files with its ending or after `@` | yes | main | main | | |
    /// | In another folder of that project | yes | main | | | |
    /// | Anywhere else | a page, or a name alone | | | | |
    ///
    /// "Main" means in the main file, unless that teaches how to write skills or hooks. The other
    /// files that are read are the bundled pages that it leads to, outside folders of samples.
    ///
    /// A near miss is reported in every row and column: a path that differs in a letter, its ending
    /// or its folder from a bundled file that nothing else leads to, or only in letter case or by a
    /// missing folder from any file.
    ///
    /// These are never reported:
    ///
    /// - an example or a prohibition, by its own sentence, its fence or the line that leads in to it;
    /// - a file that the page writes, or that it says may be absent or is somebody else's;
    /// - a path after a `cd` or a `git clone`, outside the first row;
    /// - an image outside the first row;
    /// - a placeholder, such as `path/to/a.md` or `ADR-NNN.md`;
    /// - what `.gitignore` covers, and what is in a submodule that is not checked out.
    ///
    /// The help names the likeliest real files. There is a fix where only one can be meant, but not
    /// for a name that only looks alike, nor for a file that an install would leave behind.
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
    /// The words for reading, writing and examples are known best in English, and in part in
    /// Chinese, Japanese, Korean, Russian and the main languages of western Europe.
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
/// How many of those a finding lists.
const MAX_LISTED: usize = 20;
const MAX_SHARING_A_GUESS: usize = 2;
/// How far around a path the name of another skill is looked for.
const REACH: usize = 300;

/// A path that is to be reported.
pub(super) struct DeadPath<'m> {
    mention: &'m Mention<'m>,
    same: &'m Mentions<'m>,
    from: &'m str,
    /// Those that are likeliest, and equally so.
    near_misses: Vec<NearMiss>,
    guesses: Vec<String>,
}

pub(super) fn find<'m>(page: &Page<'m, '_>, same: &'m Mentions<'m>) -> Option<DeadPath<'m>> {
    let (resolver, first) = (page.resolver, &same[0]);
    let (from, start) = start::find(page, same)?;
    let wanted = path::resolve(from, &first.path);
    let is_linked = same.iter().any(|mention| mention.marker == Marker::Link);
    let is_file = path::extension(first.trimmed()).is_some();
    let may_count = match start {
        Start::Unknown => first.has_file_ending() && (is_linked || resolver.skill.is_some()),
        _ => is_file || is_linked || start == Start::Own && !first.path.ends_with('/'),
    };
    if !may_count || !path::is_within(&wanted, resolver.repository) || page.is_sample() {
        return None;
    }
    let find_near_misses = || suggestion::near_misses(page, &wanted, first);
    // Most loose names have nothing like them in the bundle, and need no look at their sentence.
    let loose = (start == Start::Unknown && !is_linked).then(find_near_misses);
    if loose.as_ref().is_some_and(Vec::is_empty) {
        return None;
    }
    let mut near_misses = loose.unwrap_or_else(find_near_misses);
    let best = near_misses.first().map(NearMiss::rank);
    near_misses.retain(|other| Some(other.rank()) == best);
    let uses = same.iter().map(|mention| (mention, Usage::of(page, mention)));
    let is_anchored = |(mention, usage): &(&Mention<'_>, Usage)| {
        *usage == Usage::Link || start == Start::Own || !page.has_left_folder(mention)
    };
    let uses: Vec<_> = uses.collect();
    let near = near_misses.first();
    // `lib/a.py` beside `scripts/lib/a.py` is written from `scripts`, which a model finds out.
    let is_abridged = |near: &NearMiss| {
        resolver.is_bundled(&near.path)
            && !first.is_bare()
            && near.path.ends_with(&format!("/{}", first.trimmed()))
    };
    let is_run = || uses.iter().any(|(_, usage)| *usage == Usage::Run);
    let is_model = |near: &NearMiss| {
        FolderKind::Sample.is_in(path::below(&near.path, from).unwrap_or_default())
    };
    if !is_linked && near.is_some_and(|near| is_abridged(near) && (is_model(near) || !is_run())) {
        return None;
    }
    // A page that has both spellings of a project's file lists the places to look in.
    let is_also_written = |near: &NearMiss| {
        near.difference == Difference::Case
            && !resolver.is_bundled(&near.path)
            && page.file.text.contains(&path::relative(&near.path, from))
    };
    if !is_linked && near.is_some_and(is_also_written) {
        return None;
    }
    let required = uses.iter().filter(|it| is_anchored(it)).find(|&&(mention, usage)| {
        (is_file || usage == Usage::Link || usage == Usage::Run && first.base != Base::Relative)
            && start.requires(usage, page, mention)
    });
    let misses = |near| {
        uses.iter().find(|it| {
            (first.first_name() != ".." || is_anchored(it)) && is_near_miss(page, near, start, **it)
        })
    };
    let is_exempt = || {
        let is_excused =
            |(_, usage): &(_, Usage)| matches!(usage, Usage::MayBeAbsent | Usage::Elsewhere);
        // Nothing writes to `references/`, so one mention there does not excuse another.
        let may_be_made = !is_reference_folder(first.first_name());
        let is_live = required.is_some_and(|(_, usage)| *usage == Usage::Link);
        is_placeholder(first.trimmed())
            || !is_live
                && (may_be_made && uses.iter().any(is_excused) || is_in_named_skill(page, first))
            || resolver.is_left_out(&wanted)
    };
    let &(mention, _) = match near.and_then(misses) {
        Some(missing) => required.unwrap_or(missing),
        None => required.filter(|_| !is_exempt())?,
    };
    // Scripts come in two languages and pages share names, so those leave room for a guess.
    let is_settled = near.is_some_and(|near| {
        near.difference <= Difference::Case
            || near.is_unreferenced && near.difference < Difference::Ending
    });
    let guesses = if is_settled { Vec::new() } else { suggestion::guesses(page, &wanted) };
    Some(DeadPath { mention, same, from, near_misses, guesses })
}

/// Whether the real file alone shows that this mention is a mistake, whatever the table says.
fn is_near_miss(
    page: &Page<'_, '_>,
    near: &NearMiss,
    start: Start,
    (mention, usage): (&Mention<'_>, Usage),
) -> bool {
    let is_link = mention.marker == Marker::Link && page.syntax(mention) == PathSyntax::Link;
    match start {
        _ if mention.marker == Marker::Label || !page.is_main && start::is_image(mention) => false,
        _ if near.difference == Difference::LookAlike && is_placeholder(mention.trimmed()) => false,
        _ if !near.is_unreferenced => {
            (near.difference <= Difference::Case
                || near.difference == Difference::Folder && keeps_names(mention, near))
                && (is_link || usage.is_assumed() && start != Start::Unknown)
        }
        // A loose name such as `config.json` is often the user's file.
        Start::Unknown if near.difference == Difference::Folder => {
            is_link || mention.marker == Marker::At
        }
        Start::Unknown => usage.is_followed() || usage.is_assumed() && mention.is_bare(),
        _ if near.difference == Difference::Ending && usage == Usage::MayBeAbsent => false,
        _ => page.is_main || usage.is_assumed(),
    }
}

/// The real path has every name of the written one. Of `../slime/api.md`, `../api.md` does not.
fn keeps_names(mention: &Mention<'_>, near: &NearMiss) -> bool {
    let mut names = mention.trimmed().split('/').filter(|name| *name != "..");
    names.all(|name| near.path.split('/').any(|real| real == name))
}

/// A skill nearby has the file, and the text around the path names that skill.
fn is_in_named_skill(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (resolver, text, span) = (page.resolver, page.file.text, mention.span);
    let before = &text[text.floor_char_boundary(span.start.saturating_sub(REACH))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
    let is_break = |c: char| !(c.is_ascii_alphanumeric() || c == '-' || c == '_');
    let own = resolver.skill.map_or("", path::name);
    let words = [before, after].into_iter().flat_map(|part| part.split(is_break));
    // An agent or a command often drives the skill that has its name, or its plugin's.
    let namesakes = resolver.package.map(|package| package.name.as_str()).into_iter();
    let words = words.chain(namesakes).chain([path::stem(&page.file.path)]);
    let words = words.filter(|word| !own.split('-').any(|part| part == *word));
    matches!(mention.base, Base::Relative | Base::SkillPlaceholder)
        && resolver
            .neighbours_named(words)
            .iter()
            .any(|it| resolver.at(it, &mention.path).is_some())
}

/// A bare name that the model is told to open, of a file in a folder that the text never names.
pub(super) fn find_misplaced<'m>(
    page: &Page<'m, '_>,
    same: &'m Mentions<'m>,
    found: &Located<'_>,
) -> Option<DeadPath<'m>> {
    let below =
        path::below(found.from, page.folder.path).filter(|_| page.is_main && same[0].is_bare())?;
    // Models know to look in the usual folders, and a deep tree of other names holds records.
    if below.contains('/') && !below.split('/').any(is_usual_folder)
        || below.split('/').all(|name| name.is_empty() || is_usual_folder(name))
        || FolderKind::Sample.is_in(below)
        || FolderKind::Fixture.is_in(below)
        || page.file.text.contains(&format!("{}/", path::name(below)))
    {
        return None;
    }
    let mention = same.iter().find(|mention| page.points_at(mention))?;
    let near = NearMiss {
        path: found.path.clone(),
        difference: Difference::Folder,
        is_unreferenced: true,
    };
    Some(DeadPath {
        mention,
        same,
        from: page.folder.path,
        near_misses: vec![near],
        guesses: Vec::new(),
    })
}

pub(super) fn report_all(cx: &mut Context<'_>, page: &Page<'_, '_>, mut all: Vec<DeadPath<'_>>) {
    drop_shared_guesses(&mut all);
    let mut by_folder: IndexMap<_, Vec<_>> = IndexMap::new();
    for dead in all {
        let folder = path::folder(dead.mention.trimmed());
        let has_folder =
            !dead.mention.trimmed().contains('/') || page.resolver.at(dead.from, folder).is_some();
        if has_folder || !dead.near_misses.is_empty() {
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
        let finding = cx.report_in(
            page.file,
            MISSING_FILE,
            Severity::Warning,
            files[0].mention.span,
            message,
        );
        finding.help("add the folder, or correct or remove the references");
        finding.repeats(files[1..].iter().map(|other| &page.file.text[other.mention.span]));
        for other in files.iter().skip(1).take(MAX_LISTED) {
            finding.related(page.file.locate(other.mention.span), "also in that folder");
        }
    }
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
    let help = match (best, dead.guesses.len()) {
        (None, 0) => "add the file, or correct or remove the reference".to_owned(),
        (None, 1) => format!("did you mean {names}? Nothing else mentions that file"),
        (None, _) => format!("did you mean {names}? Nothing else mentions those files"),
        _ => format!("did you mean {names}?"),
    };
    cx.linked
        .extend(best.map(|near| near.path.clone()).filter(|it| path::extension(it) == Some("md")));
    let finding = page.report(cx, rule, Severity::Warning, (mention, same), message).help(help);
    let is_live = || Usage::of(page, mention) != Usage::Shown;
    if let Some(near) =
        best.filter(|near| meant.len() == 1 && is_live() && is_evident(page, dead, near))
    {
        let real = path::relative(&near.path, from);
        // Where case is ignored the path leads to that very file, unless it is the user's.
        let is_ours = resolver.is_bundled(&near.path) || resolver.home == Home::Project;
        let edits = page.editable(same).map(|mention| mention.respell(&real));
        let is_safe = rule == PATH_CASE && is_ours && !mention.is_bare();
        finding.fix(is_safe, format!("Change to {}", words::code(&real)), edits);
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
