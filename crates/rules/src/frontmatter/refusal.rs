//! Whether a host refuses a file for its top-level keys, for rules that must know without a finding.

use skillsift_hosts::{Defect, Outcome};
use skillsift_model::Target;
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
