//! What an update does that the version before it did not.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use skillsift_report::JsonFinding;

use super::Review;
use super::wire::WireUpdate;
use crate::digest::FileChanges;
use crate::record::{Evidence, NotScreened, flagged_text, is_flag};

/// Each list holds only what is new.
#[derive(Serialize)]
pub struct Changes {
    pub against: String,
    pub identical: bool,
    pub files: FileChanges,
    pub names: Vec<String>,
    pub effects: BTreeMap<&'static str, Evidence>,
    pub declared_effects: Vec<String>,
    pub contacts: BTreeMap<String, Evidence>,
    pub load_commands: Vec<Evidence>,
    /// Also those that were there before, if their content changed.
    pub not_screened: Vec<NotScreened>,
    pub findings: Vec<JsonFinding>,
    /// How many flagged lines of the earlier version are gone.
    pub no_longer_flagged: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub wire: Option<WireUpdate>,
}

impl Changes {
    pub fn between(old: &Review, new: &Review) -> Self {
        let (before, now) = (&old.conduct, &new.conduct);
        let files = new.package.contents.changes_since(&old.package.contents);
        let touched: BTreeSet<&str> =
            files.added.iter().chain(&files.changed).map(String::as_str).collect();
        let not_screened = (now.not_screened.iter())
            .filter(|file| touched.contains(new.package.contents.name_of(&file.path)))
            .cloned()
            .collect();
        let manifests = old.package.wire_manifest.as_ref().zip(new.package.wire_manifest.as_ref());
        let gone = missing_from(&now.findings, &before.findings, identity);
        Self {
            against: old.package.path.clone(),
            identical: files.is_empty()
                && !old.package.contents.partial
                && !new.package.contents.partial,
            names: missing_from(&names(old), &names(new), String::clone),
            effects: (now.effects.iter())
                .filter(|(effect, _)| !before.effects.contains_key(effect))
                .map(|(effect, evidence)| (effect.name(), evidence.clone()))
                .collect(),
            declared_effects: missing_from(
                &old.declared_effects().unwrap_or_default(),
                &new.declared_effects().unwrap_or_default(),
                String::clone,
            ),
            contacts: (now.contacts.iter())
                .filter(|(host, _)| !before.contacts.contains_key(*host))
                .map(|(host, evidence)| (host.clone(), evidence.clone()))
                .collect(),
            load_commands: missing_from(&before.load_commands, &now.load_commands, |command| {
                command.excerpt.clone()
            }),
            not_screened,
            findings: missing_from(&before.findings, &now.findings, identity),
            no_longer_flagged: gone.iter().filter(|finding| is_flag(finding)).count(),
            wire: manifests.map(|(old, new)| WireUpdate::between(old, new)),
            files,
        }
    }
}

/// A finding that only moved to another line or file is the same finding.
fn identity(finding: &JsonFinding) -> impl Ord + use<> {
    (finding.rule.clone(), finding.severity, finding.message.clone(), flagged_text(finding))
}

fn names(review: &Review) -> Vec<String> {
    review.package.items.iter().filter_map(|item| item.name.clone()).collect()
}

/// The `values` that `known` lacks. A second copy of a known value counts as lacking.
fn missing_from<T: Clone, Key: Ord>(known: &[T], values: &[T], key: impl Fn(&T) -> Key) -> Vec<T> {
    let mut copies: BTreeMap<Key, usize> = BTreeMap::new();
    known.iter().for_each(|value| *copies.entry(key(value)).or_default() += 1);
    let is_missing = |value: &&T| match copies.get_mut(&key(value)) {
        Some(left) if *left > 0 => {
            *left -= 1;
            false
        }
        _ => true,
    };
    values.iter().filter(is_missing).cloned().collect()
}
