//! `disable-model-invocation` on a host that has no such key.

use skillsift_hosts::{Defect, Kind, Outcome, Severity};
use skillsift_model::{HostChoice, Target, words};
use skillsift_syntax::Entry;

use super::IGNORED_KEY;
use crate::Context;

pub(super) const KEY: &str = "disable-model-invocation";

/// Whether the entry is this module's to judge for the target, and not merely an unknown key.
pub(super) fn is_reported(target: &Target, entry: &Entry<'_>) -> bool {
    entry.value.text().and_then(words::truth) == Some(true) && lacks_key(target)
}

fn lacks_key(target: &Target) -> bool {
    let profile = target.profile;
    profile.kind == Kind::Skill
        && !profile.portable
        && !profile.keys.contains_key(KEY)
        && target.on(Defect::UnknownKey).is_some_and(|it| it.severity == Severity::Note)
}

pub(super) fn check(cx: &mut Context<'_>) {
    let Some(entry) = cx.document.entry(KEY) else { return };
    // A host that merely shares the folder with one that has the key may not be in use at all.
    let matters = cx.settings.hosts != HostChoice::Infer || cx.targets.iter().all(lacks_key);
    let ignoring: Vec<_> = (cx.targets.iter())
        .filter(|target| is_reported(target, entry) && matters)
        .filter(|target| {
            !target.profile.manual_use.as_ref().is_some_and(|way| cx.item.has_switch(cx.tree, way))
        })
        .collect();
    let ways = ignoring.iter().map(|target| match &target.profile.manual_use {
        Some(way) => way.help.clone(),
        None => {
            format!("{} has no such switch, so keep the skill out of its folders", target.subject())
        }
    });
    let help = ways.collect::<Vec<_>>().join("; ");
    let outcome = Outcome::new(Severity::Warning, "ignores it and lets the model choose the skill");
    cx.report_outcomes(IGNORED_KEY, entry.key_span, format!("`{KEY}` is set"), |target| {
        ignoring.iter().any(|other| std::ptr::eq(*other, target)).then_some(&outcome)
    })
    .help(help);
}
