//! Running the rules on an item.

use skillsift_hosts::{Capability, Kind};
use skillsift_model::Decoded;
use skillsift_model::setup::Setup;
use skillsift_model::snapshot::EntryKind;

use crate::{
    Context, Finding, Summary, advice, collision, context, frontmatter, hosts, load, manifest,
    paths, screening, suppression, tools,
};

/// The rules that decide whether a host loads the item. They need only its main file.
pub fn check_header(cx: &mut Context<'_>, bytes: &[u8], decoded: &Decoded<'_>) {
    if cx.item.kind != Kind::Other
        && load::check(cx, bytes, decoded)
        && !crate::setup::is_misplaced(cx)
    {
        frontmatter::check(cx);
        manifest::check(cx);
        hosts::check(cx);
        tools::check(cx);
        collision::check_name(cx);
    }
}

/// The rules about the body and the bundle. Each bundled file is read and parsed once, the linked
/// ones first, and dropped before the next.
pub fn check_content(cx: &mut Context<'_>) {
    cx.reads_content = true;
    suppression::read(cx, &cx.item.path, cx.document.text());
    let mut screening = match hosts::need_effects(cx) {
        true => screening::Screening::with_effects(),
        false => screening::Screening::default(),
    };
    let setup = Setup::of(cx.tree, cx.item, cx.document, cx.targets);
    screening.main_file(cx, &setup);
    if let Some(of_hooks) = crate::setup::check(cx, &setup) {
        hosts::check_setup(cx, &of_hooks.targets, &setup);
    }
    let paths = paths::Paths::new(cx);
    if cx.item.kind.has(Capability::Prose) {
        paths.main_file(cx);
        collision::check_body(cx);
    }
    if cx.item.kind.has(Capability::Portable) {
        context::check(cx);
        crate::template::check(cx);
        advice::check(cx);
    }
    for imported in crate::instructions::check(cx) {
        screening.read(cx.tree, &imported, |file| suppression::read(cx, &file.path, file.text));
    }
    hosts::check_content(cx);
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
    screening.finish(cx, hosts::check_effects);
}

pub fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let mut findings = collision::check(summaries);
    findings.extend(hosts::check_across(summaries));
    findings.extend(load::caps::check_across(summaries));
    findings
}

/// All that the rules have reported.
pub fn finish(cx: &mut Context<'_>) -> Vec<Finding> {
    let mut findings = cx.take_findings();
    crate::drop_repeats(&mut findings);
    hosts::refine(cx, &mut findings);
    findings
}
