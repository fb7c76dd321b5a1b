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
    let Some(written) = path::below(shelf, base).filter(|it| is_loose && it.starts_with('.'))
    else {
        return;
    };
    let skills = skillsift_hosts::profiles().filter(|(_, profile)| profile.kind == Kind::Skill);
    let roots =
        skills.flat_map(|(host, profile)| profile.roots.iter().map(move |root| (host, root)));
    let found =
        roots.filter(|(_, root)| is_slip(written, &root.path)).min_by_key(|(_, root)| root.shared);
    let Some((host, root)) = found.filter(|_| path::is_within(base, &item.boundary)) else {
        return;
    };
    let message = format!("the skill lies in {}: {} never looks there", code(written), host.name);
    let help = match cx.tree.has(base, &root.path) {
        true => format!("move it to {}", code(&root.path)),
        false => format!("rename {} to {}", code(written), code(&root.path)),
    };
    cx.report(NEVER_FOUND, Severity::Warning, Span::default(), message).host(host.id).help(help);
}

/// Other tools have folders that are a letter away, such as `.agent` and `.kilo`, so a host's own
/// name may differ only in case, punctuation or two letters that changed places.
fn is_slip(written: &str, root: &str) -> bool {
    let (Some((top, name)), Some((right_top, right_name))) =
        (written.split_once('/'), root.split_once('/'))
    else {
        return false;
    };
    let (top, right_top, name) =
        (suggest::fold(top), suggest::fold(right_top), name.trim_start_matches('.'));
    let is_swapped =
        strsim::osa_distance(&top, &right_top) == 1 && strsim::levenshtein(&top, &right_top) == 2;
    written != root
        && root.starts_with('.')
        && (top == right_top || is_swapped)
        && strsim::osa_distance(&name.to_lowercase(), right_name) <= 1
}
