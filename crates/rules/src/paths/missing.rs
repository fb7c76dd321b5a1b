//! Paths that lead to nothing.

use skillsift_hosts::Severity;
use skillsift_model::references::{Base, Located, Marker, Mention, PathSyntax};
use skillsift_model::{Document, path, words};
use skillsift_syntax::prose::FolderKind;

use super::doubt::Doubt;
use super::placeholder::is_placeholder;
use super::start::{self, Start, is_reference_folder, is_usual_folder};
use super::suggestion::{self, Difference, NearMiss};
use super::usage::{Usage, is_created};
use super::{Mentions, Page, hardcoded, owner};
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
    /// | At `references/`, at a variable for the skill or plugin, beside bundled files with its ending, "in this skill", or in the project's own skills (`.claude/skills/`) | yes | yes | yes | main | main, after a short label or if its folder is there |
    /// | At `../`, in `skills/`, at another folder of the skill or a usual one such as `scripts/`, or in a list of the skill's pages | yes | main | main | main | |
    /// | In the file's own project, beside files with its ending or after `@` | yes | main | main | | |
    /// | In another folder of that project | yes | main | | | |
    /// | Anywhere else | a page, or a name alone in a skill or a project | | | | |
    ///
    /// "Main" means in the main file, unless that teaches how to write skills or hooks. The other
    /// files that are read are the bundled pages that it leads to, outside folders of samples.
    ///
    /// A near miss is reported in every row and column: a path that differs in a letter, its ending
    /// or its folder from a bundled file that nothing else leads to, or only in letter case or by a
    /// missing folder from any file.
    ///
    /// So is a page or a script that is missing below the skill's own place of install, such as
    /// `~/.claude/skills/tides/ports.md` in the skill `tides`.
    ///
    /// So is a command's argument in `assets/`, `references/` or `templates/` below the skill's variable,
    /// and one in the `references/` that it has, or that `cp` takes from beside files like it.
    ///
    /// With no near miss, these are notes:
    ///
    /// - `scripts/` or the like in a listing, a step or a list that is not headed as the skill's
    ///   files, which is often the user's, in a bundled page
    ///   or where the skill has no such folder, unless other files are missing too;
    /// - a file that another skill has, where the page names that skill;
    /// - a page of the project that another of its skills, commands or agents creates;
    /// - a bundled page's link to further reading: one that nothing orders to be read, and that stands
    ///   under a heading such as "See also" or leads out of the skill's folders, or is in a README that
    ///   was copied into `references/`;
    /// - in a plugin or a collection, a path out of the skill under such a heading;
    /// - a link to the page's own translation, and any path in a page whose frontmatter gives its `source` on the web;
    /// - a file with "(optional)" after it;
    /// - a path that nothing orders to be read, in a skill that `skills-lock.json` lists.
    ///
    /// So is a bundled page's link whose text is one of that page's own headings, and in a
    /// collection `../NAME/SKILL.md` for a skill of another folder, which installers put beside it.
    /// So is a path with one `../` too few, in a collection whose own script or links install it.
    ///
    /// These are never reported:
    ///
    /// - an example or a prohibition, by its own sentence, its fence or the line that leads in to
    ///   it. A heading is enough only for a block quote, and nothing is for a command that starts at
    ///   the skill's variable. A link counts unless it is inside a quotation, `<example>` tags or
    ///   a sample of Markdown, however its fences nest;
    /// - a file that the page writes, or that it says may be absent, is planned or is somebody else's;
    /// - a file that has a model beside it, such as `config.example.json`;
    /// - the short form of a path that the page also writes in full, outside a link;
    /// - a path in a changelog at the end of the page, outside a link;
    /// - a path after a `cd` or a `git clone`; in the first row, only if its own listing has left the skill;
    /// - an image outside the first row;
    /// - a file whose content a listing gives under its path, or that a command tests for;
    /// - a link in a bundled template or skeleton, known by its name, its folder or its `{{blanks}}`;
    /// - a placeholder, such as `path/to/a.md` or `ADR-NNN.md`;
    /// - what an installed skill keeps in a hidden folder or in one such as `memory/`, outside a link;
    /// - what `.gitignore` covers, a name such as `a.local.md`, a package's unbuilt `dist/`, and a submodule that is not checked out.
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

/// A path that is to be reported.
pub(super) struct DeadPath<'m> {
    pub mention: &'m Mention<'m>,
    pub same: &'m Mentions<'m>,
    pub from: &'m str,
    /// Those that are likeliest, and equally so.
    pub near_misses: Vec<NearMiss>,
    pub guesses: Vec<String>,
    pub doubt: Option<Doubt>,
}

pub(super) fn find<'m>(page: &Page<'m, '_>, same: &'m Mentions<'m>) -> Option<DeadPath<'m>> {
    let (resolver, first) = (page.resolver, &same[0]);
    let (from, start) = start::find(page, same)?;
    let wanted = path::resolve(from, &first.path);
    let is_linked = same.iter().any(|mention| mention.marker == Marker::Link);
    let is_file = path::extension(first.trimmed()).is_some();
    let may_count = match start {
        Start::Unknown => first.has_file_ending() && (is_linked || resolver.skill.is_some()),
        // `../model.types` is a module, which lies in `model.types.ts`.
        Start::Nearby if first.first_name() == ".." => first.has_file_ending() || is_linked,
        _ => is_file || is_linked || start == Start::Own && !first.path.ends_with('/'),
    };
    if !may_count
        || !path::is_within(&wanted, resolver.repository)
        || page.is_sample()
        || page.moves_start_of(first)
    {
        return None;
    }
    // Most loose paths have nothing like them in the bundle, and need no look at their sentence.
    let is_loose = start == Start::Unknown && !is_linked;
    let is_like_a_bundled_file = || match first.is_bare() {
        true => resolver.named_like(first.name()).next().is_some(),
        false => !resolver.named(first.name()).is_empty(),
    };
    if is_loose && (resolver.bundle.entries.is_empty() || !is_like_a_bundled_file()) {
        return None;
    }
    let mut near_misses = suggestion::near_misses(page, &wanted, first);
    let best = near_misses.first().map(NearMiss::rank);
    near_misses.retain(|other| Some(other.rank()) == best);
    // A name that many files have stands for their sort.
    let most = if resolver.is_bundled(&wanted) { 2 } else { 1 };
    if near_misses.len() > most && !is_linked && !(page.is_main && resolver.is_bundled(&wanted)) {
        near_misses.retain(|it| it.difference != Difference::Folder);
    }
    if near_misses.is_empty() && !is_linked && !start.may_require(page) {
        return None;
    }
    let uses = same.iter().map(|mention| (mention, Usage::of(page, mention)));
    let is_anchored = |(mention, usage): &(&Mention<'_>, Usage)| {
        *usage == Usage::Link
            || !page.has_left_folder(mention)
            || start == Start::Own && !page.has_just_left_skill(mention)
    };
    let uses: Vec<_> = uses.collect();
    let near = near_misses.first();
    // `lib/a.py` beside `scripts/lib/a.py` is written from `scripts`, which a model finds out.
    let is_abridged = |near: &NearMiss| {
        resolver.is_bundled(&near.path)
            && first.base == Base::Relative
            && !is_beside_page(first)
            && (!first.is_bare() || first.marker == Marker::At && !page.points_at(first))
            && near.path.ends_with(&format!("/{}", first.trimmed()))
    };
    let is_run = || uses.iter().any(|(_, usage)| *usage == Usage::Run);
    let is_model = |near: &NearMiss| {
        FolderKind::Sample.is_in(path::below(&near.path, from).unwrap_or_default())
    };
    let may_work = |near| is_model(near) || !is_run() || page.has_left_folder(first);
    if !is_linked && near.is_some_and(|near| is_abridged(near) && may_work(near)) {
        return None;
    }
    // A page that has both spellings of a project's file lists the places to look in.
    let is_also_written = |near: &NearMiss| {
        near.difference == Difference::Case
            && !resolver.is_bundled(&near.path)
            && path::name(&near.path) != first.name()
            && page.has_word(path::name(&near.path))
    };
    // "`SCRIPTS` is the skill's folder of scripts" makes `SCRIPTS/a.py` a variable's path.
    let name = first.first_name();
    let is_variable = || {
        !first.is_bare()
            && !name.contains(char::is_lowercase)
            && name.contains(char::is_uppercase)
            && page.has_word(name)
            && !page.has_folder_of(first)
    };
    // What the page has written in the project is no slip for what an earlier run left there.
    let is_output = |near: &NearMiss| {
        near.difference > Difference::Case
            && !resolver.is_bundled(&near.path)
            && uses.iter().any(|(_, usage)| *usage == Usage::Written)
    };
    if !is_linked && near.is_some_and(|it| is_also_written(it) || is_output(it) || is_variable()) {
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
        // Little writes to `references/`, so there the page must begin by making the file.
        let may_be_made = !is_reference_folder(first.first_name())
            || uses[0].1 == Usage::Written && is_created(page, first);
        let is_excused = |(_, usage): &(_, Usage)| match usage {
            Usage::Written | Usage::Elsewhere => may_be_made,
            usage => *usage == Usage::Optional,
        };
        let is_saved_there =
            |(it, usage): &(&Mention<'_>, _)| it.marker == Marker::Link && *usage == Usage::Written;
        let is_live = required.is_some_and(|(_, usage)| *usage == Usage::Link)
            && !uses.iter().any(is_saved_there);
        is_placeholder(first.trimmed())
            || !is_live && (uses.iter().any(is_excused) || owner::is_anothers(page, first))
            || resolver.is_left_out(&wanted)
            || owner::has_model(page, &wanted)
    };
    let &(mention, usage) = match near.and_then(misses) {
        Some(missing) => required.unwrap_or(missing),
        None => required.filter(|_| !is_exempt())?,
    };
    let is_slip = near.is_some_and(|near| {
        near.is_unreferenced
            && (!first.is_bare() || matches!(near.difference, Difference::Case | Difference::Slip))
    });
    if !is_linked && !is_slip && !is_run() && first.base == Base::Relative && page.spells_out(first)
    {
        return None;
    }
    // Scripts come in two languages and pages share names, so those leave room for a guess.
    let is_settled = near.is_some_and(|near| {
        near.difference <= Difference::Case
            || near.is_unreferenced && near.difference < Difference::Ending
    });
    let guesses = if is_settled { Vec::new() } else { suggestion::guesses(page, &wanted) };
    // "Read `a.md`" is an order, and "for details use `a.md`" advice to the writer of another skill.
    let is_ordered = || is_linked || is_run() || page.words_before(mention) == 2;
    if page.teaches() && near.is_none() && guesses.is_empty() && !is_ordered() {
        return None;
    }
    let dead = DeadPath { mention, same, from, near_misses, guesses, doubt: None };
    Some(DeadPath { doubt: Doubt::of(page, &dead, usage), ..dead })
}

/// `~/.claude/skills/tides/a.md` in the skill `tides`, which has no `a.md`.
pub(super) fn check_installed(cx: &mut Context<'_>, page: &Page<'_, '_>, same: &Mentions<'_>) {
    let (resolver, first) = (page.resolver, &same[0]);
    let Some((skill, inside)) = resolver.skill.zip(hardcoded::own_part(page, first)) else {
        return;
    };
    // Its data and settings are made there later.
    let is_dead = (path::is_page(inside) || first.has_file_ending() && first.may_be_script())
        && first.path.ends_with(&format!("/skills/{}/{inside}", path::name(skill)))
        && resolver.at(skill, inside).is_none()
        && !is_placeholder(inside)
        && !page.is_sample()
        && !resolver.is_left_out(&path::resolve(skill, inside))
        && same.iter().all(|it| !matches!(Usage::of(page, it), Usage::Written | Usage::Optional));
    if let Some(mention) = same.iter().find(|it| is_dead && page.points_at(it)) {
        let message =
            format!("there is no {} in this skill, wherever it is installed", words::code(inside));
        page.report(cx, MISSING_FILE, Severity::Warning, (mention, same), message)
            .help("add the file, or correct the path");
    }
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
        // An import in sample code starts at a file that is still to be written.
        _ if mention.first_name() == ".." && page.syntax(mention) == PathSyntax::Sample => false,
        // An imagined skill's files have the names that real ones have.
        _ if page.teaches() && near.difference == Difference::Folder && !is_link => {
            near.is_unreferenced && usage.is_followed()
        }
        _ if usage == Usage::Shown && page.file.markdown.is_in_sample(mention.span.start) => false,
        _ if !near.is_unreferenced && is_link && usage == Usage::Shown => {
            near.difference <= Difference::Case
        }
        // "As in a PRD.md" names a sort of file.
        _ if !near.is_unreferenced && mention.is_bare() && usage == Usage::Named => false,
        _ if !near.is_unreferenced => {
            (near.difference <= Difference::Case
                || near.difference == Difference::Folder && keeps_names(mention, near))
                && (is_link
                    || usage.is_assumed() && start != Start::Unknown
                    || usage == Usage::Run
                        && near.difference <= Difference::Case
                        && page.resolver.is_bundled(&near.path))
        }
        Start::Unknown if is_beside_page(mention) && usage.is_assumed() => true,
        // Reports are named in capitals, and a page in some other folder is not one.
        Start::Unknown
            if near.difference == Difference::Case
                && path::folder(&near.path) != page.folder.path
                && !path::stem(mention.name()).contains(char::is_lowercase) =>
        {
            is_link || usage.is_followed()
        }
        // A loose name such as `config.json` is often the user's file.
        Start::Unknown if near.difference == Difference::Folder => {
            is_link || mention.marker == Marker::At
        }
        // `state.json` is what `state.py` writes, and what `state.md` describes.
        Start::Unknown
            if near.difference == Difference::Ending
                && (!path::is_page(&near.path) || !page.is_main)
                && path::extension(mention.name()) == Some("json") =>
        {
            usage.is_followed() && Document::format_by_name(&near.path).is_some()
        }
        Start::Unknown => usage.is_followed() || usage.is_assumed() && mention.is_bare(),
        _ if near.difference == Difference::Ending
            && matches!(usage, Usage::Written | Usage::Optional) =>
        {
            false
        }
        _ => page.is_main || usage.is_assumed(),
    }
}

/// `./a.md` says where the page is, as `a.md` does not.
fn is_beside_page(mention: &Mention<'_>) -> bool {
    mention.written.strip_prefix("./") == Some(mention.name()) && path::is_page(mention.name())
}

/// The real path has the written names, in order. Of `../slime/api.md`, `../api.md` does not.
pub(super) fn keeps_names(mention: &Mention<'_>, near: &NearMiss) -> bool {
    let mut names = mention.trimmed().split('/').filter(|name| *name != "..");
    let mut real = near.path.split('/');
    names.all(|name| real.any(|real| real == name))
}

/// A bare name that is listed or to be opened, of a file in a folder that the text never names.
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
        || page.has_word(&format!("{}/", path::name(below)))
        // A name that many files have stands for their sort.
        || page.resolver.named(same[0].name()).len() > 2
    {
        return None;
    }
    let is_meant = |it: &&Mention<'_>| page.points_at(it) || Usage::of(page, it) == Usage::Listed;
    let mention = same.iter().find(is_meant)?;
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
        doubt: None,
    })
}
