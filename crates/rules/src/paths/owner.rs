//! Signs that a missing file is another skill's, or the user's to provide.

use rustc_hash::FxHashSet;
use skillsift_model::path;
use skillsift_model::references::{Base, Home, Mention};
use skillsift_syntax::BlockKind;
use skillsift_syntax::prose::{Keyword, has_keyword, words};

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
                || usage == Usage::Listed && (block.list_depth > 1 || !is_in_index(page, mention))
                || usage == Usage::Run && block.list_depth > 0 && page.words_before(mention) <= 1
        })
    };
    mention.base == Base::Relative
        && is_usual_folder(mention.first_name())
        && !is_reference_folder(mention.first_name())
        && page.resolver.home != Home::Project
        && (!page.is_main || !page.has_folder_of(mention))
        && !page
            .file
            .markdown
            .lead_in(mention.span.start)
            .is_some_and(|it| has_keyword(it, Keyword::Own))
        && (is_part_of_a_step() || mention.first_name() == "assets" && !page.points_at(mention))
}

/// Its headings or the line that leads in announce a skill's files, or there are none.
fn is_in_index(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let (markdown, at) = (&page.file.markdown, mention.span.start);
    let headings = markdown.headings(at).take(2).filter(|(level, _)| *level > 1).map(|it| it.1);
    let mut titles = headings.chain(markdown.lead_in(at)).peekable();
    titles.peek().is_none()
        || titles
            .any(|title| has_keyword(title, Keyword::Index) || has_keyword(title, Keyword::Own))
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

/// "The linter's `a.md`", "the `lint` skill `a.md`" and "`lint/` (`a.md`, `b.md`)", but not "this
/// skill's `a.md`".
pub(super) fn has_other_owner(page: &Page<'_, '_>, before: &str) -> bool {
    let lead = before.rsplit_once('(').filter(|(_, inside)| !inside.contains(')'));
    let mut names = lead.map_or("", |(lead, _)| lead).split('`').skip(1).step_by(2);
    // "The `lint` skill (…" and "`/lint` (…".
    let last = lead.and_then(|(lead, _)| {
        let (code, after) = lead.rsplit_once('`')?;
        let name = code.rsplit('`').next()?;
        (after.trim() == "skill" || after.trim().is_empty() && name.starts_with('/'))
            .then_some(name)
    });
    if let Some(name) = names.find(|name| name.ends_with("-skill") || name.ends_with('/')).or(last)
    {
        let name = path::name(name.trim_end_matches('/'));
        return Some(name) != page.resolver.skill.map(path::name) && !is_usual_folder(name);
    }
    // A name in code just before it, or the `package:` of a URI.
    let before_arrow = before.strip_suffix('`').and_then(|it| it.trim_end().strip_suffix('→'));
    let in_code = before
        .strip_suffix("` `")
        .or_else(|| {
            let name = before_arrow?.trim_end().trim_end_matches(" skill").strip_suffix('`');
            name.filter(|it| it.rsplit('`').next().is_some_and(|it| it.contains('-')))
        })
        .or(before.strip_suffix("`（`"))
        .or(before.strip_suffix(':').filter(|it| it.matches('`').count() % 2 == 1));
    // "`lint:python`, including `a.md`" names a skill of some plugin.
    let in_code = in_code.or_else(|| {
        let (code, between) = before.strip_suffix('`')?.rsplit_once('`')?;
        let is_skill = code.rsplit('`').next()?.trim_matches(':').contains(':');
        (is_skill && matches!(words(between)[..], [only] if !only.is_verb())).then_some(code)
    });
    let name = in_code.and_then(|it| it.rsplit('`').next());
    if let Some(is_other) = name.and_then(|name| names_other_skill(page, name)) {
        return is_other;
    }
    let before = before.trim_end_matches(['`', '*', ' ', '\r', '\n']).replace('’', "'");
    // "See the `lint` skill: `a.md`", but not the label "Main skill: `a.md`".
    let before = before.strip_suffix(':').filter(|it| it.ends_with("` skill")).unwrap_or(&before);
    let before = before.strip_suffix(" own").unwrap_or(before);
    let possessive = ["'s", "s'", "`'", " 的", " の", " スキルの", " 技能的"]
        .iter()
        .find_map(|mark| before.strip_suffix(mark));
    let Some(owner) = possessive.or(before.ends_with(" skill").then_some(before)) else {
        return false;
    };
    let owner = owner.to_ascii_lowercase();
    let mut names = owner.rsplit(' ').map(|name| name.trim_matches(['`', '*']));
    let name = names.find(|name| !matches!(*name, "skill" | "plugin" | "extension"));
    let mut own = ["this", "the", "here", "it", "that"]
        .into_iter()
        .chain(page.resolver.skill.map(path::name));
    let is_own_project = page.resolver.home == Home::Project
        && matches!(name, Some("project" | "repo" | "repository"));
    !is_own_project && name.is_some_and(|name| !own.any(|own| own.eq_ignore_ascii_case(name)))
}

/// "`a.md` (in `tide-tables`)", but not "`a.md` in `docs/`".
pub(super) fn is_in_other_skill(page: &Page<'_, '_>, after: &str) -> bool {
    let rest = after.trim_start_matches([' ', '(']).strip_prefix("in `");
    let name = rest.and_then(|it| it.split_once('`')).map(|it| it.0).filter(|it| it.contains('-'));
    name.and_then(|name| names_other_skill(page, name)) == Some(true)
}

/// `None` if `name` cannot be a skill's.
fn names_other_skill(page: &Page<'_, '_>, name: &str) -> Option<bool> {
    let is_name =
        !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || "-:".contains(c));
    is_name.then(|| name.rsplit(':').next() != page.resolver.skill.map(path::name))
}
