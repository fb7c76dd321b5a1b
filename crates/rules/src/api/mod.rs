//! What every rule is given, and what it returns.

mod context;
mod finding;
mod profile;
mod rule;
mod settings;
mod summary;
mod suppression;

pub(crate) use context::consequences;
pub use context::{Context, MAX_FINDINGS};
pub use finding::{Finding, Fix, Related};
pub use profile::{Effect, NotScreened, Profile};
pub(crate) use rule::declare_rule;
pub use rule::{Category, Rule};
pub use settings::{Configuration, Selector, Settings};
pub use summary::{LoadStatus, Reference, Summary, identity};
pub use suppression::Suppression;

/// A string of a manifest that reaches a model.
pub struct Part<'a> {
    pub entry: &'a skillsift_syntax::Entry<'a>,
    /// It is a whole `SKILL.md`, and not only prose.
    pub is_skill: bool,
}
