//! Rules about instruction and rule files, such as `CLAUDE.md` and `.cursor/rules/*.mdc`.

mod budget;
mod hidden;
mod imports;
mod patterns;
mod scope;

use skillsift_hosts::Kind;
use skillsift_model::Target;
use skillsift_model::instructions::why_unread;

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    imports::DEAD_IMPORT,
    hidden::UNREAD_INSTRUCTIONS,
    budget::CUT_INSTRUCTIONS,
    scope::UNSCOPED_RULE,
    patterns::DEAD_PATTERN,
];

/// Returns the files that are imported, which reach the model as the item does.
pub(super) fn check(cx: &mut Context<'_>) -> Vec<String> {
    if cx.item.kind == Kind::Settings {
        cx.targets.iter().for_each(|target| patterns::check_named_files(cx, target));
    }
    if ![Kind::Instructions, Kind::Rule].contains(&cx.item.kind) {
        return Vec::new();
    }
    let reads = |target: &&Target| {
        target.root_match.as_ref().is_some_and(|found| found.obstacle.is_none())
            && why_unread(cx.tree, target).is_none()
    };
    let readers: Vec<_> = cx.targets.iter().filter(reads).collect();
    let imported = imports::check(cx, &readers);
    for target in readers {
        hidden::check(cx, target, &imported);
        budget::check(cx, target);
        scope::check(cx, target);
    }
    hidden::check_lone_name(cx);
    imported
}
