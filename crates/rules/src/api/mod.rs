//! What every rule is given, and what it returns.

mod context;
mod finding;
mod profile;
mod repeats;
mod rule;
mod settings;
mod summary;
mod suppression;

pub(crate) use context::consequences;
pub use context::{Context, MAX_FINDINGS};
pub use finding::{Cause, Finding, Fix, Related, Safety};
pub use profile::{Effect, NotScreened, Profile, Started};
pub(crate) use repeats::drop_repeats;
pub(crate) use rule::declare_rule;
pub use rule::{Category, Rule};
pub use settings::{Configuration, Selector, Settings};
pub use summary::{LoadStatus, Reference, Summary, Written, identity};
pub use suppression::Suppression;

/// A string of a manifest that reaches a model.
pub struct Part<'a> {
    pub entry: &'a skillsift_syntax::Entry<'a>,
    /// It is a whole `SKILL.md`, and not only prose.
    pub is_skill: bool,
}

impl<'a> Part<'a> {
    /// The prompt under `key`, if the file has one.
    pub(crate) fn prompt(document: &'a skillsift_model::Document<'a>, key: &str) -> Vec<Self> {
        let entry = document.entry(key).filter(|entry| entry.value.string().is_some());
        Vec::from_iter(entry.map(|entry| Part { entry, is_skill: false }))
    }
}
