//! Signs that a dead path does no harm.

use skillsift_model::references::{Home, Marker, Mention};
use skillsift_model::{is_language, path};
use skillsift_syntax::line_before;
use skillsift_syntax::prose::{Keyword, has_keyword, words};

use super::missing::DeadPath;
use super::outside::UNIVERSAL;
use super::usage::{Usage, aside_after, is_ordered};
use super::{Page, owner};

/// Why a dead path may do no harm, which makes it a note.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Doubt {
    /// It starts at a folder that many projects have, and little says that the skill's is meant.
    MayBeUsers,
    /// The skill of this name has the file, and the page names that skill.
    InOtherSkill(String),
    /// It leads to a skill of another folder, which an installer puts beside this one.
    BesideOnceInstalled,
    /// It leads out of the skill to a file that is there, and the collection's own installer places both.
    MovedOnInstall,
    /// Another skill, command or agent of the project creates it.
    MadeByAStep,
    /// It is given as a source or for further reading.
    Cited,
}

impl Doubt {
    pub fn of(page: &Page<'_, '_>, dead: &DeadPath<'_>, usage: Usage) -> Option<Self> {
        let mention = dead.mention;
        let wanted = path::resolve(dead.from, &mention.path);
        let is_linked = dead.same.iter().any(|it| it.marker == Marker::Link);
        let is_related = || {
            page.resolver.home == Home::Distributed
                && !page.resolver.is_bundled(&wanted)
                && !is_ordered(page, mention)
                && is_under_see_also(page, mention)
        };
        match () {
            () if is_linked && !page.is_main && is_own_section(page, mention) => Some(Self::Cited),
            () if is_beside_once_installed(page, dead) => Some(Self::BesideOnceInstalled),
            () if is_laid_out_by_installer(page, dead) => Some(Self::MovedOnInstall),
            () if !dead.near_misses.is_empty() => None,
            () if is_dispensable(page, mention) || is_mirrored(page) => Some(Self::Cited),
            () if !is_linked && let Some(skill) = owner::named_anywhere(page, mention) => {
                Some(Self::InOtherSkill(skill))
            }
            () if !dead.guesses.is_empty() => None,
            () if is_linked => is_further_reading(page, mention, &wanted).then_some(Self::Cited),
            () if is_made_by_a_step(page, usage, &wanted) => Some(Self::MadeByAStep),
            () if is_related() => Some(Self::Cited),
            () => owner::may_be_users(page, mention, usage).then_some(Self::MayBeUsers),
        }
    }
}

/// "`a.md` (optional)".
fn is_dispensable(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let after = page.file.markdown.sentence(mention.span).after;
    let aside = aside_after(after).map(words).unwrap_or_default();
    aside.first().is_some_and(|word| word.is(Keyword::Dispensable))
}

/// A bundled page whose frontmatter says where it was fetched from has that place's paths.
fn is_mirrored(page: &Page<'_, '_>) -> bool {
    let is_source = |line: &str| {
        let value =
            ["source:", "source_url:", "url:"].iter().find_map(|key| line.strip_prefix(key));
        value.is_some_and(|it| it.contains("://"))
    };
    !page.is_main
        && *page
            .is_mirrored
            .get_or_init(|| page.file.text[..page.file.markdown.start()].lines().any(is_source))
}

/// One command of a project writes `specs/design.md`, and the next reads it.
fn is_made_by_a_step(page: &Page<'_, '_>, usage: Usage, wanted: &str) -> bool {
    page.resolver.home == Home::Project
        && usage != Usage::Run
        && path::is_page(wanted)
        && !page.resolver.is_bundled(wanted)
        && page.resolver.is_made_by_a_step(wanted)
}

/// `../docker/SKILL.md` in a collection that sorts its skills into folders.
fn is_beside_once_installed(page: &Page<'_, '_>, dead: &DeadPath<'_>) -> bool {
    let (resolver, below) = (page.resolver, dead.mention.trimmed().strip_prefix(".."));
    let Some(below) = below.filter(|it| it.ends_with("/SKILL.md") && it.matches('/').count() == 2)
    else {
        return false;
    };
    page.is_main
        && resolver.is_installed_alone()
        && (dead.near_misses.iter().any(|near| near.path.ends_with(below))
            || resolver.has_cousin(path::first_name(&below[1..])))
}

/// `../shared/a.md` for `../../shared/a.md`, where a script lays the skills out anew.
fn is_laid_out_by_installer(page: &Page<'_, '_>, dead: &DeadPath<'_>) -> bool {
    let rest = dead.mention.trimmed().strip_prefix("..").filter(|it| !it.starts_with("/.."));
    let resolver = page.resolver;
    rest.is_some_and(|rest| dead.near_misses.iter().any(|near| near.path.ends_with(rest)))
        && page.is_main
        && resolver.is_installed_alone()
        && resolver.installs_surroundings()
}

/// A page that was copied into a skill keeps its links to the rest of its manual.
fn is_further_reading(page: &Page<'_, '_>, link: &Mention<'_>, wanted: &str) -> bool {
    let variant = path::stem(wanted).strip_prefix(path::stem(&page.file.path));
    let is_translation =
        variant.and_then(|it| it.strip_prefix(['.', '_', '-'])).is_some_and(is_language);
    let is_outside = || {
        !page.resolver.is_bundled(wanted) || page.resolver.listing(path::folder(wanted)).is_none()
    };
    let is_from_upstream = || {
        path::stem(&page.file.path) == "README"
            && path::folder(&page.file.path).contains("/references")
            || UNIVERSAL.contains(&path::stem(wanted))
    };
    let is_aside = match page.is_main {
        true => {
            is_outside() && is_under_see_also(page, link) && page.resolver.home != Home::Project
        }
        false => is_outside() || is_under_see_also(page, link) || is_from_upstream(),
    };
    (is_translation || is_aside) && !is_ordered(page, link)
}

fn is_under_see_also(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let mut headings = page.file.markdown.headings(mention.span.start).take(2);
    let label = page.file.markdown.sentence(mention.span).before.split_once(':').map(|it| it.0);
    headings.any(|(level, title)| level > 1 && has_keyword(title, Keyword::Cite))
        || label.is_some_and(|it| {
            !page.is_main && words(it).first().is_some_and(|it| it.is(Keyword::Cite))
        })
}

/// Pages that were joined into one keep their links to each other, which now name its headings.
fn is_own_section(page: &Page<'_, '_>, link: &Mention<'_>) -> bool {
    let before = line_before(page.file.text, link.span.start, 200).strip_suffix("](");
    let label = before.and_then(|it| it.rsplit_once('[')).map(|it| it.1.trim_matches('*'));
    label.is_some_and(|label| label.contains(' ') && page.has_heading(label))
}
