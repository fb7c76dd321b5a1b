//! What an update does that the version before it did not.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use skillsift_report::JsonFinding;

use super::Review;
use super::wire::{WireUpdate, parse_app};
use crate::digest::FileChanges;
use crate::record::{Evidence, NotScreened, StartLine, flagged_text, is_flag, missing_from};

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
    /// Also those whose command or address changed.
    pub starts: Vec<StartLine>,
    pub permissions: Vec<Evidence>,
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
        let (before, now) = (&old.behaviours, &new.behaviours);
        let files = new.package.contents.changes_since(&old.package.contents);
        let touched: BTreeSet<&str> =
            files.added.iter().chain(&files.changed).map(String::as_str).collect();
        let not_screened = (now.not_screened.iter())
            .filter(|file| touched.contains(new.package.contents.name_of(&file.path)))
            .cloned()
            .collect();
        let app = |review: &Review| parse_app(review.package.app_manifest.as_ref()?);
        let gone = added(&now.findings, &before.findings, identity);
        Self {
            against: old.package.path.clone(),
            identical: files.is_empty()
                && !old.package.contents.partial
                && !new.package.contents.partial,
            names: added(&names(old), &names(new), String::clone),
            effects: (now.effects.iter())
                .filter(|(effect, _)| !before.effects.contains_key(effect))
                .map(|(effect, evidence)| (effect.name(), evidence.clone()))
                .collect(),
            declared_effects: added(
                &old.declared_effects().unwrap_or_default(),
                &new.declared_effects().unwrap_or_default(),
                String::clone,
            ),
            contacts: (now.contacts.iter())
                .filter(|(host, _)| !before.contacts.contains_key(*host))
                .map(|(host, evidence)| (host.clone(), evidence.clone()))
                .collect(),
            load_commands: added(&before.load_commands, &now.load_commands, |command| {
                command.excerpt.clone()
            }),
            starts: added(&before.starts, &now.starts, |start| {
                [&start.kind, &start.name, &start.action].map(String::clone)
            }),
            permissions: added(&before.permissions, &now.permissions, |it| it.excerpt.clone()),
            not_screened,
            findings: added(&before.findings, &now.findings, identity),
            no_longer_flagged: gone.iter().filter(|finding| is_flag(finding)).count(),
            wire: app(old).zip(app(new)).map(|(old, new)| WireUpdate::between(&old, &new)),
            files,
        }
    }
}

/// A finding that only moved to another line or file is the same finding.
fn identity(finding: &JsonFinding) -> impl Ord + use<> {
    (finding.rule.clone(), finding.severity, finding.message.clone(), flagged_text(finding))
}

fn names(review: &Review) -> Vec<String> {
    review.package.members.iter().filter_map(|item| item.name.clone()).collect()
}

fn added<T: Clone, Key: Ord>(before: &[T], now: &[T], key: impl Fn(&T) -> Key) -> Vec<T> {
    missing_from(before, now, key).into_iter().map(|place| now[place].clone()).collect()
}
