//! Skills in a folder that is nearly a host's root.

use skillsift_hosts::{Kind, Severity};
use skillsift_model::words::code;
use skillsift_model::{path, suggest};
use skillsift_syntax::Span;

use super::layout::NEVER_FOUND;
use crate::Context;

pub(super) fn check(cx: &mut Context<'_>) {
    let item = cx.item;
    let shelf = path::folder(item.folder());
    let base = path::folder(path::folder(shelf));
    let is_loose = item.has_bundle() && item.root_matches.is_empty() && !item.is_untrusted();
    if is_loose && check_in_package(cx, shelf) {
        return;
    }
    let may_be_root = |it: &&str| it.starts_with('.') && path::is_within(base, &item.boundary);
    let Some(written) = path::below(shelf, base).filter(|it| is_loose && may_be_root(it)) else {
        return;
    };
    let skills = skillsift_hosts::profiles().filter(|(_, profile)| profile.kind == Kind::Skill);
    let roots =
        skills.flat_map(|(host, profile)| profile.roots.iter().map(move |root| (host, root)));
    let found =
        roots.filter(|(_, root)| is_slip(written, &root.path)).min_by_key(|(_, root)| root.shared);
    let Some((host, root)) = found else { return };
    let message = format!("the skill lies in {}: {} never looks there", code(written), host.name);
    let help = match cx.tree.has(base, &root.path) {
        true => format!("move it to {}", code(&root.path)),
        false => format!("rename {} to {}", code(written), code(&root.path)),
    };
    cx.report(NEVER_FOUND, Severity::Warning, Span::default(), message).host(host.id).help(help);
}

/// `skill/` in a plugin that has no `skills/`.
fn check_in_package(cx: &mut Context<'_>, shelf: &str) -> bool {
    let (root, written) = (path::folder(shelf), path::name(shelf));
    let is_slip = written != "skills" && suggest::nearest(written, ["skills"]).is_some();
    let mut hosts =
        skillsift_hosts::all().iter().filter(|_| is_slip && !cx.tree.has(root, "skills"));
    let found = hosts.find_map(|host| {
        host.package
            .as_ref()
            .filter(|it| cx.tree.has(root, &it.manifest))
            .map(|it| (host, &it.noun))
    });
    let Some((host, noun)) = found else { return false };
    let message = format!(
        "the skill lies in the {noun}'s {}: {} never looks there",
        code(written),
        host.name
    );
    cx.report(NEVER_FOUND, Severity::Warning, Span::default(), message)
        .host(host.id)
        .help(format!("rename {} to `skills`", code(written)));
    true
}

/// Other tools have folders that are a letter away, such as `.agent` and `.kilo`, so a host's own
/// name may differ only in case, punctuation or two letters that changed places.
fn is_slip(written: &str, root: &str) -> bool {
    let (Some((top, name)), Some((right_top, right_name))) =
        (written.split_once('/'), root.split_once('/'))
    else {
        return false;
    };
    let letters = |word: &str| {
        let mut letters = suggest::fold(word).into_bytes();
        letters.sort_unstable();
        letters
    };
    written != root
        && root.starts_with('.')
        && letters(top) == letters(right_top)
        && suggest::nearest(top, [right_top]).is_some()
        && suggest::nearest(name.trim_start_matches('.'), [right_name]).is_some()
}
