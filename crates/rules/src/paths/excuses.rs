//! Reasons, beyond its own sentence, for which a path that leads nowhere is in order.

use skillsift_model::references::{Base, Form, Home, Mention};
use skillsift_model::{decode, path};

use super::phrases::closer_wording;
use super::tie::is_reference_folder;
use super::{MAX_JUDGED, Mentions, Page};
use crate::Context;

/// How far around a path the name of another skill is looked for.
const REACH: usize = 600;
/// Folders that a build or an installer fills.
const GENERATED: [&str; 11] = [
    "node_modules",
    "dist",
    "build",
    "target",
    "out",
    "output",
    "tmp",
    "vendor",
    ".venv",
    "venv",
    ".git",
];

pub(super) fn applies(
    cx: &Context<'_>,
    page: &Page<'_>,
    same: &Mentions<'_>,
    mention: &Mention<'_>,
    wanted: &str,
) -> bool {
    let is_link = page.form(mention) == Form::Link;
    mention.trimmed().split('/').any(|name| GENERATED.contains(&name))
        || !is_link
            && (is_made_here(page, same)
                || is_in_named_skill(page, mention)
                || is_anothers(page, mention)
                || is_the_users(page, same, mention)
                || is_placed_at_run_time(page, mention))
        || is_ignored(cx, page, wanted)
}

/// Another mention says that the file is written, or may be absent.
fn is_made_here(page: &Page<'_>, same: &Mentions<'_>) -> bool {
    !is_reference_folder(same[0].first_name())
        && same.iter().take(MAX_JUDGED).any(|mention| {
            let before = mention.line_before(page.file.text).trim_end_matches([' ', '"']);
            let wording = closer_wording(page, mention);
            wording.writes && !page.form(mention).runs()
                || page.resolver.home == Home::Project && wording.is_doubted
                || page.file.text[mention.span.end..]
                    .trim_start_matches(['`', ' '])
                    .starts_with("exists")
                || [" >", " >>", " -o", "--output", "--out", " -f"]
                    .iter()
                    .any(|sign| before.ends_with(sign))
        })
}

/// The text gives the path an owner, as in "the linter's `reference/rules.md`".
fn is_anothers(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let before = page.file.text[..mention.span.start].trim_end_matches(['`', ' ', '\r', '\n']);
    let plural =
        before.strip_suffix(['\'', '’']).filter(|it| it.ends_with("s`") || it.ends_with('s'));
    let singular = before.strip_suffix("'s").or_else(|| before.strip_suffix("’s"));
    let is_code = page.file.text[..mention.span.start].ends_with('`');
    let Some(owner) = singular.or(plural.filter(|_| is_code)) else { return false };
    let owner = owner.rsplit(char::is_whitespace).next().unwrap_or(owner).trim_matches(['`', '*']);
    let own =
        ["skill", "plugin", "extension", "repo", "repository", "project", "here", "it", "that"];
    let mut own = own.into_iter().chain(page.resolver.skill.map(path::name));
    !own.any(|name| name.eq_ignore_ascii_case(owner))
}

/// In a skill that is used in other projects, another mention puts the file in such a project.
fn is_the_users(page: &Page<'_>, same: &Mentions<'_>, mention: &Mention<'_>) -> bool {
    page.resolver.home == Home::Distributed
        && mention.base == Base::Relative
        && !is_reference_folder(mention.first_name())
        && !page.form(mention).runs()
        && same.iter().take(MAX_JUDGED).any(|other| {
            let wording = page.wording(other);
            wording.is_elsewhere && !wording.is_bundled
        })
}

/// A bare name that the text also gives below a shell variable, as in `$OUT/report.json`.
fn is_placed_at_run_time(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let (text, ending) = (page.file.text, format!("/{}", mention.path));
    mention.is_bare()
        && memchr::memmem::find_iter(text.as_bytes(), &ending).take(MAX_JUDGED).any(|at| {
            let before = &text[text.floor_char_boundary(at.saturating_sub(REACH))..at];
            before.rsplit_once('$').is_some_and(|(_, name)| {
                name.chars().all(|c| c.is_ascii_uppercase() || "_{}".contains(c))
                    && !["SKILL", "PLUGIN"].iter().any(|own| name.contains(own))
            })
        })
}

/// The path starts in the folder of another skill that the text names.
fn is_in_named_skill(page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let (resolver, text) = (page.resolver, page.file.text);
    if !matches!(mention.base, Base::Relative | Base::SkillPlaceholder) {
        return false;
    }
    let above = resolver.folders.iter().skip(1).take(2);
    let shelves: Vec<_> = above
        .flat_map(|folder| [folder.path.to_owned(), path::join(folder.path, "skills")])
        .filter_map(|shelf| Some((resolver.listing(&shelf)?, shelf)))
        .collect();
    let near = &text[text.floor_char_boundary(mention.span.start.saturating_sub(REACH))
        ..text.floor_char_boundary(mention.span.end + REACH)];
    let names = near.split(|c: char| !(c.is_alphanumeric() || c == '-' || c == '_'));
    let package = resolver.package.map(|package| package.name.as_str());
    let mut names =
        names.chain(package).chain([path::stem(&page.file.path)]).filter(|name| !name.is_empty());
    names.any(|name| {
        let mut holders = shelves.iter().filter(|(listing, _)| listing.kind_of(name).is_some());
        holders.any(|(_, shelf)| resolver.at(&path::join(shelf, name), &mention.path).is_some())
    })
}

/// A plain line of a `.gitignore` above the path covers it, so the file is made on each machine.
fn is_ignored(cx: &Context<'_>, page: &Page<'_>, wanted: &str) -> bool {
    let mut holders = page
        .resolver
        .folders
        .iter()
        .filter(|folder| folder.listing.kind_of(".gitignore").is_some());
    holders.any(|folder| {
        let Some(below) = path::below(wanted, folder.path) else { return false };
        let bytes = cx
            .tree
            .read(&path::join(folder.path, ".gitignore"), page.resolver.repository, 64 << 10)
            .unwrap_or_default();
        decode(&bytes).text.trim_start_matches('\u{feff}').lines().any(|line| {
            let pattern =
                line.trim().trim_start_matches("**/").trim_end_matches('*').trim_matches('/');
            match pattern.strip_prefix('*') {
                Some(ending) => below.ends_with(ending),
                None => {
                    path::is_within(below, pattern) || below.split('/').any(|name| name == pattern)
                }
            }
        })
    })
}
