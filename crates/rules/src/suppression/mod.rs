//! Comments that suppress findings, such as `# skillsift: allow[unknown-key] read by our tools`.
//!
//! The verb is `allow` because agentty takes an HTML comment with "ignore" in it for a hidden
//! order, and holds the skill back.

mod comment;
mod read;
mod write;

use skillsift_hosts::Severity;
use skillsift_syntax::Span;

pub(crate) use read::read;
pub use write::{REASON, Reach, edit};

use skillsift_model::Edit;

pub use crate::Suppression;
use crate::configuration::UNUSED_SUPPRESSION;
use crate::load::{INTERNAL_ERROR, UNREADABLE_FILE};
use crate::{Category, Finding, Rule, Selector, Settings};

/// Whether nothing inside a skill may silence `rule`: it screens, or says that screening failed.
pub fn is_protected(rule: &Rule) -> bool {
    rule.category == Category::Screening || [UNREADABLE_FILE, INTERNAL_ERROR].contains(&rule)
}

impl Suppression {
    /// Whether the comment asks for a finding of its file to be hidden. See [`is_protected`] too.
    pub fn names(&self, finding: &Finding) -> bool {
        self.covers(finding.rule, finding.location.span)
    }

    pub(crate) fn covers(&self, rule: &Rule, span: Span) -> bool {
        self.selector.matches(rule)
            && self.lines.is_none_or(|lines| (lines.start..=lines.end).contains(&span.start))
    }

    /// What to say if it hid nothing. Nothing is said where its rules did not run.
    pub fn unused(&self, settings: &Settings) -> Option<Finding> {
        let ran = |rule: &Rule| !rule.opt_in || settings.enables(rule);
        let mut named = crate::all().filter(|rule| self.selector.matches(rule));
        let judged = self.selector == Selector::All || named.all(ran);
        let (name, _) = Selector::all().find(|(_, one)| judged && *one == self.selector)?;
        let place = if self.lines.is_some() { "here" } else { "in this file" };
        let message = format!("`{name}` reports nothing {place}, so this suppresses nothing");
        let mut finding =
            Finding::new(UNUSED_SUPPRESSION, Severity::Note, self.location.clone(), message);
        finding.unsafe_fix("Remove the comment", self.removal.map(Edit::delete));
        Some(finding)
    }
}
