//! Where a dead path starts: the rows of the table on the page of `missing-file`.

use skillsift_hosts::VariableMeaning;
use skillsift_model::path;
use skillsift_model::references::{Base, Folder, Home, Marker, Mention};
use skillsift_model::snapshot::EntryKind;
use skillsift_syntax::line_before;

use super::usage::Usage;
use super::{Mentions, Page};

/// "Schemas: `a.md`" points at the file, where a longer sentence may speak of any project's.
const LABEL_WORDS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Start {
    /// At a variable for the skill or the plugin, at `references/`, beside bundled files of its
    /// kind, or in the skills of the item's own project.
    Own,
    /// At `../`, at another skill, at another folder of this one, at a usual folder that it lacks, or
    /// in a list of its pages.
    Nearby,
    /// In the item's own project, beside other files of its kind.
    AmongPeers,
    /// Elsewhere in a folder of that project.
    Project,
    Unknown,
}

impl Start {
    /// Whether the table asks for any path that starts here and is no link, which shows without a
    /// look at its sentence.
    pub fn may_require(self, page: &Page<'_, '_>) -> bool {
        self == Self::Own || self != Self::Unknown && page.is_main
    }

    /// The table: whether a path that starts here, used so, must lead to a file.
    pub fn requires(self, usage: Usage, page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
        // A bundled page often documents another program, and a tutorial names imagined files.
        let is_about_itself = page.is_main && !page.teaches();
        let ending = path::extension(mention.trimmed());
        let is_users = page.resolver.home != Home::Project
            && (matches!(mention.first_name(), "docs" | "src")
                || mention.first_name().starts_with('.')
                || page.resolver.skill.is_none());
        match (self, usage) {
            (_, Usage::Link) if page.teaches() && !page.is_main && is_from_skill(mention) => false,
            (Self::Own, Usage::Link) => true,
            (_, Usage::Link) if is_image(mention) || is_forge_page(mention) => false,
            (Self::Unknown, Usage::Link) => {
                // An installed agent is not told where it lies, so a name alone is the user's file.
                let is_placed =
                    page.resolver.skill.is_some() || page.resolver.home == Home::Project;
                !mention.trimmed().contains('/') && is_placed || ending == Some("md") && !is_users
            }
            (_, Usage::Link) => true,
            (Self::Own, Usage::Run | Usage::Read) => {
                !page.teaches() || page.is_main && mention.base == Base::Relative
            }
            (Self::Own, Usage::Named) => {
                is_about_itself
                    && (mention.base != Base::Relative
                        || page.has_folder_of(mention)
                        || is_said_to_be_own(page, mention)
                        || page.words_before(mention) <= LABEL_WORDS)
            }
            (Self::Own, Usage::Listed) => page.is_main,
            // `cp ${CLAUDE_SKILL_DIR}/assets/ci.yml .`
            (Self::Own, Usage::Argument) => {
                let is_input = || {
                    mention.first_name() == "references"
                        || page.file.markdown.sentence(mention.span).before.trim_start() == "cp "
                };
                is_about_itself
                    && matches!(mention.first_name(), "assets" | "references" | "templates")
                    && (mention.base != Base::Relative || page.has_folder_of(mention) && is_input())
            }
            (Self::Nearby, Usage::Run | Usage::Read | Usage::Listed)
            | (Self::AmongPeers, Usage::Run | Usage::Read)
            | (Self::Project, Usage::Run) => is_about_itself,
            _ => false,
        }
    }
}

/// A model does without a picture, and pages that were copied from a manual are full of dead ones.
pub(super) fn is_image(mention: &Mention<'_>) -> bool {
    matches!(
        path::extension(mention.trimmed()),
        Some("png" | "jpg" | "jpeg" | "gif" | "svg" | "webp")
    )
}

/// `references/a.md` in a bundled page is written as a main file would, and so quotes one.
fn is_from_skill(mention: &Mention<'_>) -> bool {
    is_usual_folder(mention.first_name())
}

/// `../../issues/new` leads from a file's page on GitHub to another page of the site.
fn is_forge_page(mention: &Mention<'_>) -> bool {
    let page = mention.trimmed().strip_prefix("../../").map(path::first_name);
    path::extension(mention.trimmed()).is_none()
        && matches!(
            page,
            Some("issues" | "pulls" | "discussions" | "security" | "wiki" | "releases" | "actions")
        )
}

/// Skills often have such a folder, and so do projects.
pub(super) fn is_usual_folder(name: &str) -> bool {
    is_reference_folder(name)
        || matches!(name, "scripts" | "assets" | "templates" | "examples" | "resources")
}

/// What lies in such a folder is written while a skill works.
pub(super) fn is_state_folder(name: &str) -> bool {
    matches!(name, "memory" | "state" | "logs" | "cache" | "output" | "outputs")
}

/// Skills have such a folder, and projects seldom do.
pub(super) fn is_reference_folder(name: &str) -> bool {
    matches!(name, "references" | "reference")
}

/// The folder from which the path was most likely written, and its row of the table.
pub(super) fn find<'p>(page: &Page<'p, '_>, same: &Mentions<'_>) -> Option<(&'p str, Start)> {
    let (resolver, mention) = (page.resolver, &same[0]);
    let in_project = |folder| {
        let wanted = path::resolve(folder, &mention.path);
        let is_state =
            matches!(path::extension(&wanted), Some("json" | "jsonl" | "txt" | "csv" | "log"));
        let has_peers = !is_state && resolver.has_peers(&wanted);
        (
            folder,
            if has_peers || mention.marker == Marker::At {
                Start::AmongPeers
            } else {
                Start::Project
            },
        )
    };
    match mention.base {
        Base::Relative => {}
        Base::Variable(VariableMeaning::ProjectRoot) => {
            return resolver.folder_for(mention.base).map(in_project);
        }
        base => return Some((resolver.folder_for(base)?, Start::Own)),
    }
    let (first, depth) = (mention.first_name(), mention.trimmed().matches('/').count());
    let has_first = |folder: &&Folder<'_>| {
        depth > 0
            && matches!(folder.listing.kind_of(first), Some(EntryKind::Folder | EntryKind::Link))
    };
    let holder =
        [&page.folder].into_iter().chain(&resolver.folders).find(has_first).map(|it| it.path);
    let is_at_home = resolver.home == Home::Project;
    let is_linked = same.iter().any(|it| matches!(it.marker, Marker::Link | Marker::FileTag));
    let own = resolver.skill.filter(|_| !is_linked).unwrap_or(page.folder.path);
    let is_in_skills = |folder: &str| {
        let wanted = path::resolve(folder, &mention.path);
        let mut shelves = path::ancestors(&wanted).skip(2).take(depth.saturating_sub(1));
        shelves.any(|shelf| {
            path::name(shelf) == "skills"
                && (path::is_within(page.folder.path, shelf)
                    || is_at_home && resolver.listing(shelf).is_some())
        })
    };
    // Projects have `scripts/` too, so only a file like those in the skill's is surely its own.
    let in_bundle = |folder| {
        let is_own =
            is_reference_folder(first) || resolver.has_peers(&path::resolve(folder, &mention.path));
        (folder, if is_own { Start::Own } else { Start::Nearby })
    };
    let is_state = depth > 0
        && !is_linked
        && !first.starts_with('.')
        && (is_state_folder(first) && !mention.may_be_script()
            || path::folder(mention.trimmed()).contains("/."));
    Some(match holder {
        _ if is_state && !is_at_home => (own, Start::Unknown),
        _ if is_at_home && depth > 0 && same.iter().any(|it| page.is_run_by_host(it)) => {
            in_project(resolver.project)
        }
        Some(folder) if resolver.is_bundled(folder) => in_bundle(folder),
        // Outside a link, `../` may as well start at the project or at a file of source code.
        _ if first == ".." => {
            let wanted = path::resolve(page.folder.path, &mention.path);
            let is_in_skill =
                mention.trimmed().split('/').any(is_usual_folder) || mention.name() == "SKILL.md";
            let is_placed = is_linked || is_in_skill || resolver.has_peers(&wanted);
            (page.folder.path, if is_placed { Start::Nearby } else { Start::Unknown })
        }
        // A skill is often named for a program, whose own paths then start with that name.
        Some(folder) if depth > 1 && resolver.is_bundled(&path::resolve(folder, &mention.path)) => {
            let second = path::first_name(&mention.trimmed()[first.len() + 1..]);
            let is_skills = is_usual_folder(second)
                || resolver.at(folder, &path::join(first, second)).is_some();
            if is_skills { in_bundle(folder) } else { (own, Start::Unknown) }
        }
        Some(folder) if is_in_skills(folder) && is_at_home && first.starts_with('.') => {
            (folder, Start::Own)
        }
        Some(folder) if is_in_skills(folder) => (folder, Start::Nearby),
        Some(folder) if is_at_home && path::is_within(resolver.project, folder) => {
            in_project(folder)
        }
        _ if resolver.skill.is_some() && is_reference_folder(first) => (own, Start::Own),
        _ if resolver.skill.is_some() && is_usual_folder(first) && (depth == 1 || is_linked) => {
            (own, Start::Nearby)
        }
        Some(folder)
            if is_usual_folder(first) && resolver.package.is_some_and(|it| *it.root == *folder) =>
        {
            (folder, Start::Nearby)
        }
        _ if depth == 0 && same.iter().any(|it| is_said_to_be_own(page, it)) => (own, Start::Own),
        _ if depth == 0 && is_in_index(page, same) => (own, Start::Nearby),
        _ if depth == 0 => (page.folder.path, Start::Unknown),
        _ => (own, Start::Unknown),
    })
}

/// "`a.md` in this skill's folder".
fn is_said_to_be_own(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let after = page.file.text[mention.span.end..].strip_prefix("` ").unwrap_or_default();
    let place = after.trim_start_matches('(').strip_prefix("in ").or(after.strip_prefix("from "));
    page.resolver.skill.is_some()
        && ["this skill", "this folder"].iter().any(|own| {
            place.and_then(|it| it.get(..own.len())).is_some_and(|it| it.eq_ignore_ascii_case(own))
        })
}

/// A page's name that opens an item of a list, where two items next to it open with the skill's
/// own pages.
fn is_in_index(page: &Page<'_, '_>, same: &Mentions<'_>) -> bool {
    let (resolver, text) = (page.resolver, page.file.text);
    let Some(skill) = resolver.skill.filter(|_| page.is_main && path::is_page(same[0].name()))
    else {
        return false;
    };
    same.iter().any(|mention| {
        let lead = line_before(text, mention.span.start, 12);
        let opens_with_own = |line: &&str| {
            let name = line.strip_prefix(lead).and_then(|rest| rest.split('`').next());
            name.is_some_and(|name| path::is_page(name) && resolver.at(skill, name).is_some())
        };
        let above = text[..mention.span.start - lead.len()].lines().rev().take(2);
        let below = text[mention.span.end..].lines().skip(1).take(2);
        lead.ends_with('`')
            && !lead.contains(char::is_alphabetic)
            && above.chain(below).filter(opens_with_own).count() >= 2
    })
}
