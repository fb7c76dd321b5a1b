//! What a host's module may add to the shared rules.

use std::any::Any;
use std::sync::Arc;

use skillsift_hosts::Kind;
use skillsift_model::setup::Setup;
use skillsift_model::{Document, Target};

use crate::{Context, Finding, Part, Profile, Rule, Summary};

/// What a host's rules keep of one file, for [`HostRules::check_across`].
pub type Links = Arc<dyn Any + Send + Sync>;

pub(super) trait HostRules: Sync {
    /// The rules that only this host has.
    fn rules(&self) -> &'static [&'static Rule] {
        &[]
    }

    /// Judges the main file, as far as that decides whether it loads.
    fn check<'a>(&self, _cx: &mut Context<'a>, _target: &'a Target) {}

    /// Judges the body and the bundle.
    fn check_content<'a>(&self, _cx: &mut Context<'a>, _target: &'a Target) {}

    /// Judges the hooks, servers and settings of a file.
    fn check_setup(&self, _cx: &mut Context<'_>, _target: &Target, _setup: &Setup) {}

    /// Judges hooks that the host runs, which for a portable file it does without being a target.
    fn check_hooks(&self, _cx: &mut Context<'_>, _reader: &Target, _setup: &Setup) {}

    /// Whether screening must work out the item's effects. Asked of every host, for every item.
    fn needs_effects(&self, _cx: &Context<'_>) -> bool {
        false
    }

    /// Judges those effects.
    fn check_effects(&self, _cx: &mut Context<'_>, _profile: &Profile) {}

    /// The strings of a file that reach a model, which are then checked as Markdown.
    fn parts<'a>(&self, _document: &'a Document<'a>, _target: &Target) -> Vec<Part<'a>> {
        Vec::new()
    }

    /// The skills and agents that a manifest defines within itself, by name.
    fn holds(&self, _cx: &Context<'_>) -> Vec<(Kind, String)> {
        Vec::new()
    }

    fn links(&self, _cx: &Context<'_>, _target: &Target) -> Option<Links> {
        None
    }

    /// Compares files by more than their names.
    fn check_across(&self, _summaries: &[&Summary]) -> Vec<Finding> {
        Vec::new()
    }

    /// After all rules, adds what only this host has to say of their findings, such as a fix.
    fn refine(&self, _cx: &Context<'_>, _findings: &mut Vec<Finding>) {}
}
