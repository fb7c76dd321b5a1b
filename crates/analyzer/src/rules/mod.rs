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

use crate::snapshot::EntryKind;
use crate::{Context, Finding, Rule, Summary, suppression};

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

    let (tree, bundle) = (cx.tree, cx.bundle);
    let mut unread: Vec<_> = bundle
        .entries
        .iter()
        .map(|entry| (entry.kind == EntryKind::File).then_some(&*entry.path))
        .collect();
    while let Some(linked) = cx.linked.pop() {
        let Some(path) = bundle.index_of(&linked).and_then(|index| unread[index].take()) else {
            continue;
        };
        screening.read(tree, path, |file| {
            suppression::read(cx, &file.path, file.text);
            paths.linked_file(cx, file);
            context::check_linked(cx, file);
        });
    }
    screening.read_all(tree, &unread.into_iter().flatten().collect::<Vec<_>>());
    screening.finish(cx);
}

pub(crate) fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let mut findings = collision::check(summaries);
    findings.extend(manifest::check_across(summaries));
    findings.extend(load::caps::check_across(summaries));
    findings
}
