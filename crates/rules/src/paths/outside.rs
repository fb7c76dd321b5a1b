//! Paths that work only in the repository where a skill was written.

use skillsift_hosts::{Severity, VariableMeaning};
use skillsift_model::references::{Base, Home, Located, Marker, Mention, PathSyntax};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Edit, path, words};
use skillsift_syntax::prose::{self, FolderKind, Keyword, Purpose};

use super::hardcoded::folder_variable;
use super::start::{is_state_folder, is_usual_folder};
use super::usage::{Usage, is_ordered};
use super::{Mentions, Page};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a path in a plugin or a collection that leads to a file only in the source repository.
    ///
    /// ## Why it matters
    /// An install copies the plugin's folder or the skill's, and the model then works in the user's
    /// project. A file elsewhere in your repository is left behind, and a path that starts at your
    /// repository's root leads to nothing, or to an unrelated file of the user. So does a command that
    /// names a plugin's script from the plugin's root, with no variable in front.
    ///
    /// It is a note where the task may well work all the same:
    ///
    /// - in a collection, a path to another skill, or to a folder such as `shared` or `_style`, which is there where
    ///   both are installed side by side;
    /// - a file that is only cited: in brackets, after "see", by a link that
    ///   nothing orders to be read or that is in a bundled file, or one such as `CONTRIBUTING.md` or a
    ///   record of a decision;
    /// - a file of a program's repository, for a skill there that is in no plugin. So it is in a
    ///   repository with an `AGENTS.md` or a `CLAUDE.md` whose README tells of no install, and in an
    ///   agent's own workspace, which has a `SOUL.md` or an `IDENTITY.md`;
    /// - a file beside a collection's skills, where an install script of its own may copy that too,
    ///   or where its README has the skills linked into place;
    /// - a script that is named from a collection's root, where the README tells of no way to install
    ///   one skill by itself;
    /// - a script named from its plugin's root, where the command stands in a sentence and in no listing;
    /// - a command that is in a README, runs tests or is said to be for a checkout, or whose form
    ///   for an install the page gives too.
    ///
    /// A skill in a project's own root, such as `.claude/skills`, may point anywhere in that project.
    /// A folder in which the page writes or changes files is taken for the user's.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `docs/ports.md` before you answer.
    /// ```
    /// ```markdown title="docs/ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md"
    /// Read `references/ports.md` before you answer.
    /// ```
    /// ```markdown title="skills/tides/references/ports.md" was="docs/ports.md"
    /// # Ports
    /// ```
    ///
    /// ## Known limits
    /// It cannot see that a repository is only ever used in place.
    PATH_OUTSIDE_PACKAGE, "path-outside-package", Paths
}

/// Every project has files of these names, so the user's own is meant.
pub(super) const UNIVERSAL: [&str; 10] = [
    "README",
    "CONTRIBUTING",
    "CHANGELOG",
    "AGENTS",
    "CLAUDE",
    "LICENSE",
    "package",
    "index",
    "main",
    "SECURITY",
];

pub(super) fn check(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) {
    let (resolver, first) = (page.resolver, &same[0]);
    let Some((root, noun)) = page.resolver.installed_folder() else { return };
    let (travels, starts_inside) = (
        path::is_within(&path::resolve(found.from, &first.path), root),
        path::is_within(found.from, root),
    );
    if resolver.home != Home::Distributed
        || travels && starts_inside && !is_run_from_root(page, same, found)
        || resolver.is_bundled(&found.path) && resolver.is_bundled(found.from)
        || found.kind != EntryKind::File
        || is_linked_into(page, root, found)
    {
        return;
    }
    let is_explicit = first.base != Base::Relative || first.first_name() == "..";
    let is_users = first.is_bare()
        || first.first_name().starts_with('.')
        || UNIVERSAL.contains(&path::stem(&found.path))
        || is_state_folder(first.first_name())
        || FolderKind::of(first.first_name()) == Some(FolderKind::Fixture);
    let is_chance = is_users || !page.is_main || found.from != resolver.repository;
    if !is_explicit && !travels && is_chance || page.is_sample() {
        return;
    }
    let is_in_a_skill = || {
        let above = path::ancestors(path::folder(&found.path));
        above.take_while(|above| !path::is_within(root, above)).any(|it| resolver.is_skill(it))
    };
    if !travels && starts_inside && page.item.has_named_a_sibling.get() && is_in_a_skill() {
        return;
    }
    let Some(mention) = same.iter().find(|mention| page.points_at(mention)) else { return };
    // A repository that uses its own skills has the files that they make.
    let is_made_there = || first.marker != Marker::Link && page.works_in_folder_of(first);
    let is_optional = || same.iter().any(|it| Usage::of(page, it) == Usage::Optional);
    if !travels && (is_optional() || !is_explicit && is_made_there()) {
        return;
    }
    let written = words::code(mention.written);
    let syntax = page.syntax(mention);
    if travels {
        // A link counts from its page, and only the main file has its variables filled in.
        let (meaning, start) = match resolver.skill.filter(|_| resolver.is_bundled(&found.path)) {
            Some(skill) => (syntax.runs().then_some(VariableMeaning::SkillFolder), skill),
            None => (Some(VariableMeaning::PackageRoot), root),
        };
        let variable = meaning.and_then(|meaning| folder_variable(cx, meaning));
        let variable = variable.filter(|_| page.is_main && syntax != PathSyntax::Link);
        let inside = match (variable, resolver.skill) {
            (Some(variable), _) => format!("{variable}/{}", path::relative(&found.path, start)),
            (None, Some(skill)) if syntax != PathSyntax::Link => path::relative(&found.path, skill),
            (None, _) => path::relative(&found.path, page.folder.path),
        };
        let message = match starts_inside {
            true => format!(
                "{written} starts at the {noun}'s root, but the command runs in the user's project"
            ),
            false => format!(
                "{written} starts in the source repository, so it leads nowhere once the {noun} is installed"
            ),
        };
        let is_optional = !page.is_main || path::name(found.from) == "skills";
        let is_harmless = is_optional && !syntax.runs()
            || !page.is_main && noun == "skill" && resolver.is_taken_whole()
            || starts_inside && !same.iter().any(|it| is_in_listing(page, it))
            || path::stem(&page.file.path) == "README"
            || FolderKind::Fixture.is_in(&path::relative(&found.path, root))
            || is_aside(page, mention)
            || is_cited(page, mention)
            || has_installed_form(page, &path::relative(&found.path, root))
            || is_for_a_checkout(page, mention)
            || resolver.package.is_none() && resolver.is_workspace();
        let severity = if is_harmless { Severity::Note } else { Severity::Warning };
        let finding = page.report(cx, PATH_OUTSIDE_PACKAGE, severity, (mention, same), message);
        finding.help(format!("write {}", words::code(&inside)));
        // Nothing says from where a shell would count `../`.
        if page.is_main && !(syntax.runs() && inside.starts_with("../")) {
            let edited = page.editable(same).filter(|it| {
                variable.is_none() || !matches!(it.marker, Marker::Link | Marker::Label)
            });
            let edits = edited.map(|mention| match variable {
                Some(_) => Edit::replace(mention.span, inside.clone()),
                None => mention.respell(&inside),
            });
            finding.fix(Safety::Unsafe, format!("Change to {}", words::code(&inside)), edits);
        }
        return;
    }
    // A command that starts at the repository's root fails even where both skills are installed,
    // and a host keeps each plugin in a place of its own.
    let may_work = starts_inside || !syntax.runs();
    let in_other_skill = may_work && noun == "skill" && is_in_a_skill();
    if in_other_skill && page.item.has_named_a_sibling.replace(true) {
        return;
    }
    let (severity, message, help) = if in_other_skill {
        (
            Severity::Note,
            format!(
                "{written} is part of another skill, so it is there only where both are installed side by side"
            ),
            "name the other skill, or bundle a copy of the file",
        )
    } else {
        let is_needed = (page.is_main || syntax != PathSyntax::Link)
            && same.iter().any(|it| {
                page.points_at(it) && is_required(page, it) && !is_for_a_checkout(page, it)
            })
            && !is_about_its_program(page)
            && !(noun == "skill" && resolver.installs_surroundings())
            && (noun != "skill" || is_explicit || path::is_page(&found.path) || !resolver.is_taken_whole())
            // A collection that keeps such a folder beside its skills is meant to be installed whole.
            && !(noun == "skill" && starts_inside && first.path.split('/').any(is_shared_folder));
        (
            if is_needed { Severity::Warning } else { Severity::Note },
            format!("{written} is outside the {noun}, so an install leaves it behind"),
            "move the file in, or put its content in the text",
        )
    };
    page.report(cx, PATH_OUTSIDE_PACKAGE, severity, (mention, same), message).help(help);
}

/// The main file runs one of the plugin's scripts by its path from the plugin's root, and says
/// nothing of where that is. A hidden folder is one that a plugin sets up in the user's project.
fn is_run_from_root(page: &Page<'_, '_>, same: &Mentions<'_>, found: &Located<'_>) -> bool {
    let says_where = || {
        let text = page.file.text.to_ascii_lowercase();
        ["plugin_root", "plugin root", "plugin's", "plugin dir", "cd "]
            .iter()
            .any(|it| text.contains(it))
    };
    page.is_main
        && page.resolver.package.is_some_and(|package| *package.root == *found.from)
        && same[0].base == Base::Relative
        && same[0].may_be_script()
        && !same[0].first_name().starts_with('.')
        && same.iter().any(|it| page.syntax(it).runs() && Usage::of(page, it) == Usage::Run)
        && !says_where()
}

/// A listing is typed as it stands, where a sentence may only speak of the command.
fn is_in_listing(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    page.syntax(mention).runs()
        && page.file.markdown.get().code_span_at(mention.span.start).is_none()
}

/// The page has it read, run or used in a step, sends the model up to it with "see", or takes it
/// from a folder that is written for skills.
fn is_required(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let markdown = &page.file.markdown;
    let is_seen = prose::has_keyword(markdown.sentence(mention.span).before, Keyword::Cite);
    let is_in_step = || {
        mention.marker != Marker::Link
            && markdown.judge(mention.span).purpose == Purpose::Instruction
    };
    // A collection's own manual is background.
    let is_background =
        page.resolver.package.is_none() && mention.path.split('/').any(|name| name == "docs");
    !is_aside(page, mention)
        && (is_ordered(page, mention)
            || if is_seen { mention.first_name() == ".." && !is_background } else { is_in_step() }
            || mention.path.split('/').any(is_usual_folder) && path::is_page(&mention.path))
}

/// A skill in no plugin, in the repository of a program, is most often for work on that program.
fn is_about_its_program(page: &Page<'_, '_>) -> bool {
    const BUILDS: [&str; 5] =
        ["Cargo.toml", "go.mod", "pom.xml", "CMakeLists.txt", "pnpm-workspace.yaml"];
    let resolver = page.resolver;
    // A collection may have a `package.json` too, for its installer.
    let is_web_app =
        || resolver.root_has(&["package.json"]) && resolver.root_has(&["app", "apps", "public"]);
    resolver.package.is_none()
        && (resolver.root_has(&BUILDS) || is_web_app() || resolver.is_used_in_place())
}

/// An install takes along what the links at the top of a plugin lead to.
fn is_linked_into(page: &Page<'_, '_>, root: &str, found: &Located<'_>) -> bool {
    let resolver = page.resolver;
    let is_linked = |file: &str| {
        let name = path::below(file, resolver.repository).into_iter().flat_map(|it| it.split('/'));
        let mut links = name.filter_map(|name| resolver.at(root, name));
        links.any(|it| !path::is_within(&it.path, root) && path::is_within(file, &it.path))
    };
    !path::is_within(&page.file.path, root) && resolver.package.is_some() && is_linked(&found.path)
}

fn is_decision_log(name: &str) -> bool {
    ["adr", "adrs", "decisions"].iter().any(|it| it.eq_ignore_ascii_case(name))
}

fn is_shared_folder(name: &str) -> bool {
    name.starts_with('_') || matches!(name.trim_start_matches('.'), "shared" | "common")
}

/// Whether a file is cited, and the task does without it: it stands in brackets, is a link that no
/// verb orders to be read, or is one that every project keeps for its makers.
fn is_aside(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let before = page.file.markdown.sentence(mention.span).before;
    let is_link = mention.marker == Marker::Link;
    let before = if is_link { before.rsplit_once('[').map_or(before, |it| it.0) } else { before };
    let is_ordered = || prose::words(before).iter().any(|word| word.is(Keyword::Read));
    (path::is_page(&mention.path) || !is_link && !page.syntax(mention).runs())
        && (UNIVERSAL.contains(&path::stem(&mention.path))
            || is_link && mention.path.split('/').any(is_decision_log)
            || before.rfind(['(', '（']) > before.rfind([')', '）'])
            || is_link && !is_ordered())
}

/// "See `docs/a.md`". What lies in a folder such as `references` was written for a skill to read.
fn is_cited(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let before = prose::words(page.file.markdown.sentence(mention.span).before);
    let is_written_for_it =
        path::is_page(&mention.path) && mention.path.split('/').any(is_usual_folder);
    !is_written_for_it && before.last().is_some_and(|word| word.is(Keyword::Cite))
}

/// "In a checkout, run …".
fn is_for_a_checkout(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let markdown = &page.file.markdown;
    let prose::Sentence { before, after } = markdown.sentence(mention.span);
    let after = after.split_once('`').map_or(after, |(_, after)| after);
    let mut near = markdown.lead_in(mention.span.start).into_iter().chain([before, after]);
    near.any(|text| prose::has_keyword(text, Keyword::Checkout))
}

/// Whether the page also starts the path `inside` at a variable or at `./`, for once it is installed.
fn has_installed_form(page: &Page<'_, '_>, inside: &str) -> bool {
    ["}/", " ./", "`./"].iter().any(|start| page.file.text.contains(&[start, inside].concat()))
}

/// Whether the path climbs out of the repository.
pub(super) fn is_beyond(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    mention.base == Base::Relative
        && mention.first_name() == ".."
        && !path::is_within(
            &path::resolve(page.folder.path, &mention.path),
            page.resolver.repository,
        )
}

/// Nothing outside the repository is looked at, so such a path may well exist.
pub(super) fn check_beyond(cx: &mut Context<'_>, page: &Page<'_, '_>, same: &Mentions<'_>) {
    let Some((_, noun)) = page.resolver.installed_folder().filter(|_| page.is_main) else { return };
    // `cd ../..` only goes back.
    let is_meant = |it: &&Mention<'_>| it.name() != ".." && page.points_at(it);
    let Some(mention) = same.iter().find(is_meant) else { return };
    let is_whole = page.resolver.folders.iter().any(|folder| folder.listing.is_repository());
    let severity = if is_whole && mention.name() != "SKILL.md" && !is_aside(page, mention) {
        Severity::Warning
    } else {
        Severity::Note
    };
    let written = words::code(mention.written);
    let message = match page.resolver.home {
        Home::Distributed => {
            format!("{written} is outside the {noun}, so an install leaves it behind")
        }
        Home::Project if is_whole => {
            format!("{written} is outside the repository, so a clone lacks it")
        }
        _ => return,
    };
    page.report(cx, PATH_OUTSIDE_PACKAGE, severity, (mention, same), message)
        .help("move the file in, or put its content in the text");
}
