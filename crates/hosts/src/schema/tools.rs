//! A host's tool names and the grammar of its tool entries.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Pattern;

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tools {
    /// Any name outside `names` and the MCP forms is wrong. Most lists are open.
    pub closed: bool,
    /// Many tools are missing from `names`, so another host's lower-case name may be one of them.
    pub incomplete: bool,
    /// What every tool's name matches, those of MCP servers aside.
    pub pattern: Option<Pattern>,
    /// Further names that resolve, alone or as `category/name`, but are never suggested.
    pub members: Vec<String>,
    pub other_client: OtherClient,
    pub any_case: bool,
    pub globs: Globs,
    /// An agent whose list is blank, or is a number or a boolean, gets no tools.
    pub blank_grants_none: bool,
    /// An entry may be `Tool(specifier)`.
    pub specifiers: bool,
    /// Entries that start with one of these are accepted as they are.
    pub prefixes: Vec<String>,
    pub mcp: Option<McpStyle>,
    /// The entry without which an agent cannot read a skill.
    pub reads_skills: Option<String>,
    pub names: IndexMap<String, Tool>,
}

/// A program that reads the host's files too, and has other names for its tools.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct OtherClient {
    pub name: String,
    /// Tools that it alone has. A list with one of them is written for it.
    pub signs: Vec<String>,
    /// Its other tools, which by themselves are more often a mistake.
    pub names: Vec<String>,
}

/// Where `*` may stand in an entry.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Globs {
    #[default]
    Nowhere,
    Anywhere,
    /// In a permission rule that denies. An agent's lists are no such rules, though a `*` by
    /// itself grants an agent every tool.
    DenyRules,
}

/// How a host spells the tool of an MCP server.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
pub enum McpStyle {
    #[serde(rename = "mcp__server__tool")]
    DoubleUnderscore,
    #[serde(rename = "mcp_server_tool")]
    Underscore,
    #[serde(rename = "server/tool")]
    Slash,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Tool {
    /// What it does, as names from `actions.toml`. Tools that share one translate to each other.
    pub like: Vec<String>,
    /// By default, the words of the first action.
    pub doc: Option<String>,
    /// A group of tools.
    pub category: bool,
    /// The name to use today. Unless `removed`, the old one still works.
    pub instead: Option<String>,
    pub removed: bool,
    /// It takes a specifier.
    pub specifier: bool,
    /// A specifier is accepted and never consulted; this tool's is.
    pub specifier_of: Option<String>,
    /// An agent that has this other tool does the work with that, and does not get this one.
    pub yields_to: Option<String>,
    /// An agent never gets it, even when it is listed.
    pub withheld: bool,
}

impl Tools {
    /// Those whose names may be offered in a suggestion.
    pub fn current(&self) -> impl Iterator<Item = (&String, &Tool)> {
        self.names.iter().filter(|(_, tool)| tool.is_current())
    }
}

impl Tool {
    /// `action` is a name from `actions.toml`.
    pub fn does(&self, action: &str) -> bool {
        self.like.iter().any(|it| it == action)
    }

    /// Whether to offer the name in a suggestion.
    pub fn is_current(&self) -> bool {
        !self.removed && self.instead.is_none()
    }
}
