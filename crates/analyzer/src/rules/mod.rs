//! The rules, a folder for each category, and the order in which they run.

mod advice;
pub mod collision;
mod context;
pub mod effects;
pub mod frontmatter;
pub mod load;
pub(crate) mod manifest;
pub mod package;
mod paths;
pub mod screening;
pub mod setup;
pub mod tools;

use skillsift_syntax::Frontmatter;

use crate::model::decode;
use crate::snapshot::EntryKind;
use crate::{Context, File, Finding, MAX_FILE_BYTES, Rule, Summary, path, suppression};

/// Every rule.
pub fn all() -> impl Iterator<Item = &'static Rule> {
    let lists = [
        load::RULES,
        load::caps::RULES,
        package::RULES,
        setup::RULES,
        frontmatter::RULES,
        manifest::RULES,
        tools::RULES,
        paths::RULES,
        context::RULES,
        collision::RULES,
        screening::RULES,
        advice::RULES,
    ];
    lists.into_iter().flatten().copied()
}

pub fn named(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

/// The rules that decide whether a host loads the item. They need only its main file.
pub(crate) fn check_header(cx: &mut Context<'_>, bytes: &[u8], damaged: bool) {
    if load::check(cx, bytes, damaged) {
        frontmatter::check(cx);
        manifest::check(cx);
        tools::check(cx);
        collision::check_name(cx);
    }
}

/// The rules about the body and the bundle. Each bundled file is read and parsed once, the linked
/// ones first, and dropped before the next.
pub(crate) fn check_content(cx: &mut Context<'_>) {
    suppression::read(cx, &cx.item.path, cx.document.text());
    let mut screening = screening::Screening::default();
    screening.main_file(cx);
    context::check(cx);
    let paths = paths::Paths::new(cx);
    paths.main_file(cx);
    advice::check(cx);
    manifest::check_content(cx);
    load::caps::check(cx);

    let bundle = cx.bundle;
    let mut done = vec![false; bundle.entries.len()];
    let mut rest = 0..done.len();
    loop {
        let linked = std::iter::from_fn(|| cx.linked.pop()).find_map(|path| bundle.index_of(&path));
        let Some(index) = linked.or_else(|| rest.next()) else { break };
        let entry = &bundle.entries[index];
        if std::mem::replace(&mut done[index], true) || entry.kind != EntryKind::File {
            continue;
        }
        let bytes = match cx.tree.source().read(&entry.path, MAX_FILE_BYTES) {
            Ok(bytes) if bytes.is_empty() => continue,
            Ok(bytes) => bytes,
            Err(error) => {
                screening.unread_file(&entry.path, &error);
                continue;
            }
        };
        if screening.take_unless_utf8(&entry.path, &bytes) {
            continue;
        }
        let decoded = decode(&bytes);
        let is_markdown =
            path::extension(&entry.path).is_some_and(|e| e.eq_ignore_ascii_case("md"));
        let block = is_markdown.then(|| Frontmatter::parse(&decoded.text)).flatten();
        let file =
            File::new(&*entry.path, &decoded.text, block.map_or(0, |block| block.body_start));
        screening.bundled_file(&file);
        if is_markdown && linked.is_some() {
            suppression::read(cx, &file.path, file.text);
            paths.linked_file(cx, &file);
            context::check_linked(cx, &file);
        }
    }
    screening.finish(cx);
}

pub(crate) fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let mut findings = collision::check(summaries);
    findings.extend(manifest::check_across(summaries));
    findings.extend(load::caps::check_across(summaries));
    findings
}
