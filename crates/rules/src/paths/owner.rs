//! Signs that a missing file is another skill's, or the user's to provide.

use rustc_hash::FxHashSet;
use skillsift_model::path;
use skillsift_model::references::{Base, Home, Mention};
use skillsift_syntax::BlockKind;

use super::Page;
use super::start::{is_reference_folder, is_usual_folder};
use super::usage::Usage;

/// How far around a path the name of another skill is looked for.
const REACH: usize = 300;
/// How many entries of a folder are looked through, for templates or for a file's owner.
const MAX_ENTRIES: usize = 128;

pub(super) fn is_anothers(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    // Projects have a `reference/` more often than a `references/`.
    let is_users = mention.first_name() == "reference"
        && !page.has_folder_of(mention)
        && page.works_in_folder_of(mention);
    is_users || is_in_named_skill(page, mention)
}

/// The path starts at a folder that many projects have, and is part of a command in a listing or
/// of a step, as against an index of the skill's files.
pub(super) fn may_be_users(page: &Page<'_, '_>, mention: &Mention<'_>, usage: Usage) -> bool {
    let is_part_of_a_step = || {
        page.file.markdown.get().block_at(mention.span.start).is_some_and(|block| {
            matches!(block.kind, BlockKind::Code { .. })
                || usage == Usage::Listed && block.list_depth > 1
                || usage == Usage::Run && block.list_depth > 0 && page.words_before(mention) <= 1
        })
    };
    mention.base == Base::Relative
        && is_usual_folder(mention.first_name())
        && !is_reference_folder(mention.first_name())
        && page.resolver.home != Home::Project
        && (!page.is_main || !page.has_folder_of(mention))
        && (is_part_of_a_step() || mention.first_name() == "assets" && !page.points_at(mention))
}

/// `config.example.json` shows the user how to write a `config.json`, and `script-templates/a.js`
/// is there to be copied to `scripts`. chezmoi makes `a.sh` from `executable_a.sh` or `a.sh.tmpl`.
pub(super) fn has_model(page: &Page<'_, '_>, wanted: &str) -> bool {
    let (resolver, folder, name) = (page.resolver, path::folder(wanted), path::name(wanted));
    let (stem, Some(ending)) = path::split_name(name) else { return false };
    let mut models = ["example", "sample", "template"]
        .into_iter()
        .flat_map(|word| [format!("{stem}.{word}.{ending}"), format!("{stem}.{ending}.{word}")])
        .chain([format!("executable_{name}"), format!("{name}.tmpl")]);
    if resolver.listing(folder).is_some_and(|it| models.any(|model| it.kind_of(&model).is_some())) {
        return true;
    }
    let above = path::folder(folder);
    let listing = is_usual_folder(path::name(folder)).then(|| resolver.listing(above)).flatten();
    listing.iter().flat_map(|it| &it.entries).take(MAX_ENTRIES).any(|entry| {
        entry.name.ends_with("-templates")
            && resolver.at(above, &path::join(&entry.name, name)).is_some()
    })
}

/// A skill nearby has the file, and the text around the path names that skill.
fn is_in_named_skill(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (resolver, text, span) = (page.resolver, page.file.text, mention.span);
    let before = &text[text.floor_char_boundary(span.start.saturating_sub(REACH))..span.start];
    let after = &text[span.end..text.floor_char_boundary(span.end + REACH)];
    let own = resolver.skill.map_or("", path::name);
    let words = [before, after].into_iter().flat_map(|part| part.split(is_break));
    // An agent or a command often drives the skill that has its name, or its plugin's.
    let namesakes = resolver.package.map(|package| package.name.as_str()).into_iter();
    let words = words.chain(namesakes).chain([path::stem(&page.file.path)]);
    let words = words.filter(|word| !word.is_empty() && !own.split('-').any(|part| part == *word));
    matches!(mention.base, Base::Relative | Base::SkillPlaceholder)
        && resolver
            .neighbours_named(words)
            .iter()
            .any(|it| resolver.at(it, &mention.path).is_some())
}

/// The name of a skill nearby that has the file, and whose whole name stands anywhere on the page.
pub(super) fn named_anywhere(page: &Page<'_, '_>, mention: &Mention<'_>) -> Option<String> {
    let resolver = page.resolver;
    if mention.base != Base::Relative || mention.is_bare() || mention.first_name() == ".." {
        return None;
    }
    let named = page.named_skills.get_or_init(|| {
        let words: FxHashSet<_> = page.file.text.split(is_break).collect();
        let mut named = resolver.neighbours_named(words.iter().copied());
        let own = resolver.skill.map(path::name);
        named.retain(|it| Some(path::name(it)) != own && words.contains(path::name(it)));
        named.sort_unstable();
        named.dedup();
        named.truncate(MAX_ENTRIES);
        named
    });
    let owner = named.iter().find(|skill| resolver.at(skill, &mention.path).is_some())?;
    Some(path::name(owner).to_owned())
}

fn is_break(c: char) -> bool {
    !(c.is_ascii_alphanumeric() || c == '-' || c == '_')
}
