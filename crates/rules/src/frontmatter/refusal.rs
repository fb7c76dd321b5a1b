//! Whether a host refuses a file for its top-level keys, for rules that must know without a finding.

use skillsift_hosts::{Defect, Outcome};
use skillsift_model::reading::ParseStatus;
use skillsift_model::{Document, Target};
use skillsift_syntax::{Entry, Node};

use super::{View, fault, unknown_key, values, when_missing};

/// The first key for which the host does not load a file with these keys, and what it does.
pub(crate) fn refusal<'k>(target: &Target, keys: &'k Node<'k>) -> Option<(&'k str, Outcome)> {
    let mut missing = target.profile.keys.iter().filter_map(|(name, key)| {
        let is_absent = [name].into_iter().chain(&key.unless).all(|it| keys.entry(it).is_none());
        let outcome = when_missing(target, key).filter(|outcome| outcome.skips && is_absent)?;
        Some((name.as_str(), outcome.clone()))
    });
    let refused = |entry: &'k Entry<'k>| Some((&*entry.key, refusal_of_entry(target, entry)?));
    missing.next().or_else(|| keys.entries().iter().find_map(refused))
}

pub(crate) fn refusal_of_entry(target: &Target, entry: &Entry<'_>) -> Option<Outcome> {
    let view = View { target, keys: &target.profile.keys, parent: None };
    let Some(wanted) = view.wanted(entry) else {
        let is_unknown = !unknown_key::knows(&view, &entry.key);
        return target.on(Defect::UnknownKey).filter(|it| it.skips && is_unknown).cloned();
    };
    let faults = fault::find(&entry.value, &wanted).into_iter();
    let mut outcomes = faults.filter_map(|(node, fault)| values::outcome(&wanted, node, fault));
    outcomes.find(|outcome| outcome.skips).map(|outcome| outcome.into_owned())
}

/// What the host does with a file from which it gets no keys.
pub(crate) fn failure(target: &Target, status: ParseStatus) -> Option<&'static Outcome> {
    target.on_first(match status {
        ParseStatus::NoBlock => &[Defect::NoFrontmatter],
        ParseStatus::Unclosed => &[Defect::Unclosed],
        ParseStatus::InvalidAfterRepair => &[Defect::FailedRepair, Defect::Syntax],
        _ => &[Defect::Syntax],
    })
}

/// Whether the host loads the file only because it does not read the keys as they were meant. What
/// it would do about those keys is then beside the point.
pub(super) fn loads_by_misreading(document: &Document<'_>, target: &Target) -> bool {
    document.reading(target.profile).is_some_and(|reading| {
        let loads = match reading.status.has_keys() {
            true => refusal(target, &reading.keys()).is_none(),
            false => failure(target, reading.status).is_none_or(|outcome| !outcome.skips),
        };
        loads && refusal(target, document.data()).is_some()
    })
}
