//! How a host reads instruction and rule files.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Outcome;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Instructions {
    /// A file is not read where one of these others is there. All paths are those of `roots`.
    pub yields_to: IndexMap<String, Vec<String>>,
    /// What happens then, where an author would not expect it.
    pub hidden: Option<Outcome>,
    /// Files that are read only where `naming_setting` lists them.
    pub opt_in: Vec<String>,
    pub naming_setting: Option<String>,
    /// How many bytes the host reads of all a project's files together.
    pub budget: Option<usize>,
    pub budget_setting: Option<String>,
    pub imports: Option<Imports>,
    pub scope: Option<RuleScope>,
}

/// What counts as an `@path` import. None is read in code, nor after a letter, as in an address.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Imports {
    /// What may stand directly before the `@`, besides white space.
    pub after: String,
    /// What the host takes off the end of the path.
    pub trims: String,
    /// `\ ` is a space in the path, and `#part` is left off.
    #[serde(default)]
    pub has_escapes: bool,
    #[serde(default)]
    pub needs_ending: bool,
    #[serde(default)]
    pub in_comments: bool,
    #[serde(default)]
    pub in_tilde_fences: bool,
    /// How many imports may lead to a file.
    pub depth: Option<usize>,
    /// What happens to a path outside the project, where the host does not just ask the user.
    pub outside: Option<Outcome>,
    /// What happens to an `@word` that is no path at all.
    pub stray: Option<Outcome>,
}

/// How a rule file says when it applies.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct RuleScope {
    /// The key that holds the patterns.
    pub key: String,
    /// Other hosts' keys for them, and what the host does with a rule that has only one of those.
    pub foreign_keys: Vec<String>,
    pub foreign: Option<Outcome>,
    /// A switch with which the rule always applies.
    pub always_key: Option<String>,
    /// A rule with no pattern applies always, and not never.
    pub always_by_default: bool,
    /// What happens to a rule with neither a pattern nor a description.
    pub unscoped: Option<Outcome>,
    /// What happens to patterns in quotes, in a list or with braces.
    pub not_bare: Option<Outcome>,
    /// `*.ts` matches in every folder.
    pub any_depth: bool,
    /// What happens to an unclosed `[`, or to braces that stand for more than `max_expansions`.
    pub malformed: Option<Outcome>,
    pub max_expansions: Option<usize>,
}
