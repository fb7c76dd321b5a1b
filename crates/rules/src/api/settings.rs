//! What the operator chose.

use skillsift_hosts::Severity;
use skillsift_model::HostChoice;
use skillsift_model::snapshot::EntryKind;

use crate::{Category, Rule};

/// Settings that may differ by path.
pub trait Configuration: Send + Sync {
    fn settings(&self, path: &str) -> &Settings;

    /// Whether discovery passes over this file or folder.
    fn excludes(&self, _path: &str, _kind: EntryKind) -> bool {
        false
    }
}

impl Configuration for Settings {
    fn settings(&self, _path: &str) -> &Settings {
        self
    }
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub hosts: HostChoice,
    /// Only these rules run. Empty means the default ones.
    pub select: Vec<Selector>,
    pub ignore: Vec<Selector>,
    /// Later entries win.
    pub severity: Vec<(Selector, Severity)>,
    /// The project's own frontmatter keys, tools and MCP servers.
    pub keys: Vec<String>,
    pub tools: Vec<String>,
    pub mcp_servers: Vec<String>,
    /// Servers of the operator's own, which screening lets a skill download from and send to.
    pub trusted_domains: Vec<String>,
}

/// A way to name rules, from the widest to the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector {
    All,
    Default,
    Category(Category),
    Rule(&'static Rule),
}

impl Settings {
    /// The narrowest selector decides; between equals, `ignore` does.
    pub fn enables(&self, rule: &Rule) -> bool {
        let narrowest = |list: &[Selector]| list.iter().filter_map(|one| one.closeness(rule)).max();
        match self.select.is_empty() {
            true => !rule.opt_in && narrowest(&self.ignore).is_none(),
            false => narrowest(&self.select) > narrowest(&self.ignore),
        }
    }

    pub fn severity_of(&self, rule: &Rule, found: Severity) -> Severity {
        let chosen = self.severity.iter().filter_map(|(one, to)| Some((one.closeness(rule)?, *to)));
        chosen.max_by_key(|(closeness, _)| *closeness).map_or(found, |(_, severity)| severity)
    }
}

impl Selector {
    pub fn matches(self, rule: &Rule) -> bool {
        self.closeness(rule).is_some()
    }

    fn closeness(self, rule: &Rule) -> Option<u8> {
        match self {
            Self::All => Some(0),
            Self::Default => (!rule.opt_in).then_some(1),
            Self::Category(category) => (rule.category == category).then_some(2),
            Self::Rule(named) => (named == rule).then_some(3),
        }
    }
}
