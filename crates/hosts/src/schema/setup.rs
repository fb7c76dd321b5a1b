//! A host's hooks, MCP servers and settings: what their keys mean, beyond their shape.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Outcome, Pattern, Variable};

/// How a host runs hooks, wherever they are written.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Hooks {
    pub events: IndexMap<String, Event>,
    pub matcher: MatcherSyntax,
    /// The names that a matcher sees, each with its actions from `actions.toml`, where they are not
    /// those of the host's `tools`.
    pub tools: IndexMap<String, Vec<String>>,
    /// Names that the model calls, each with the one that a matcher sees in its place.
    pub unseen_tools: IndexMap<String, String>,
    /// Fields that authors expect in an event, each with the one that is there.
    pub wrong_fields: IndexMap<String, String>,
    pub timeout: TimeUnit,
    /// What a command finds in its environment, or has filled in, by name.
    pub variables: IndexMap<String, Variable>,
    /// A defect that is left out is harmless on this host, or not documented.
    pub on: IndexMap<HookDefect, Outcome>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Event {
    /// When it occurs. Events that share these words translate to each other.
    pub when: String,
    pub matches: Subject,
    /// All that the subject can be, if that is a short list.
    pub values: Vec<String>,
    /// Where it differs from the host's.
    pub matcher: Option<MatcherSyntax>,
    /// Types of handler that the host does not run on this event.
    pub refuses: Vec<String>,
    /// A hook here can stop a tool from running.
    pub guards: bool,
    /// The model hears only JSON, or standard error with exit code 2.
    pub hides_output: bool,
    /// Where a hook here is malformed, the host drops all that holds it.
    pub fails_closed: bool,
    /// The host refuses a handler whose address starts with `http://`.
    pub https_only: bool,
}

/// What a matcher is compared with.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Subject {
    /// Something of which no list can be made, such as an agent's name.
    #[default]
    Other,
    Nothing,
    Tool,
    /// A tool, by the host's own name for it or by any other host's.
    AnyHostsTool,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum MatcherSyntax {
    /// A JavaScript regular expression that may match anywhere.
    #[default]
    Search,
    /// One that must match the whole subject.
    Anchored,
    /// Exact names with `|` or `,` between them; anything else as `search`.
    NamesOrSearch,
    /// Exact names with `|` alone between them; anything else is a Rust regular expression.
    NamesOrRust,
    /// One exact string.
    Exact,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum TimeUnit {
    #[default]
    Seconds,
    Milliseconds,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum HookDefect {
    UnknownEvent,
    /// An event at the top of the file, not under `hooks`.
    EventOutsideHooks,
    /// Anything but a list under an event.
    EventNotList,
    /// A handler directly under its event, not in a group's `hooks`.
    FlatHandler,
    /// The reverse.
    NestedHandler,
    InvalidRegex,
    DeadMatcher,
    /// The command of a guard cannot start.
    GuardFails,
    /// A guard that refuses with exit code 1.
    GuardExitsWithOne,
    /// A guard that exits with code 2 and prints nothing.
    GuardIsSilent,
    /// A guard that exits with code 2 and prints only to standard output.
    GuardPrintsToOutput,
    /// A guard that prints a decision in a shape that Claude Code's reference does not have.
    GuardDecisionMisshapen,
    /// A message for the model, printed where or how the host does not read it.
    MessageIsLost,
    /// A variable that the host is wrongly thought to set.
    UnsetVariable,
    /// A script of a plugin or a skill, by a path from that folder.
    RelativeInPackage,
    /// A script of the project, by a path from its root.
    RelativeInProject,
}

/// What the keys of one sort of file mean. A key is a path with `/`, in which `*` is any name.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct SetupKeys {
    pub servers: Option<Servers>,
    /// Keys whose text is a shell command, or whose list is a program with its arguments.
    pub commands: Vec<String>,
    /// Lists of permission rules.
    pub rules: IndexMap<String, Decision>,
    /// Maps from a tool to a decision, or to patterns that each have one.
    pub rule_maps: Vec<String>,
    pub switches: Vec<SwitchKey>,
    /// Settings that take away a prompt or a sandbox.
    pub trusting: Vec<Trusting>,
    /// Top-level keys that belong further down, each with its place.
    pub moved: IndexMap<String, String>,
    pub restricted: Vec<Restricted>,
}

/// How a file configures MCP servers.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Servers {
    /// The top-level key that holds them.
    pub key: String,
    /// Without that key, the whole file is the map of servers.
    pub may_be_bare: bool,
    /// `command` may hold the arguments too.
    pub splits_command: bool,
    /// How an environment variable is written, the usual way first.
    pub expands: Vec<VariableStyle>,
    /// What else is filled in for `${name}`.
    pub variables: IndexMap<String, Variable>,
    /// What happens to a variable in any other spelling.
    pub unexpanded: Option<Outcome>,
    /// What happens to a `timeout` under 1000, where it counts milliseconds.
    pub short_timeout: Option<Outcome>,
    /// What happens to an entry with a `url` and no `type`.
    pub untyped_url: Option<Outcome>,
    /// The same for a local entry too, where `enabled` lets it pass for a mere switch.
    pub untyped: Option<Outcome>,
    /// What happens to a package's script that is named by a path from the package's root.
    pub relative_in_package: Option<Outcome>,
    pub bad_names: Vec<BadName>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
pub enum VariableStyle {
    #[serde(rename = "${V}")]
    Braces,
    #[serde(rename = "$V")]
    Bare,
    #[serde(rename = "${env:V}")]
    Env,
    #[serde(rename = "${input:V}")]
    Input,
    #[serde(rename = "{env:V}")]
    EnvWithoutDollar,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct BadName {
    pub like: Pattern,
    pub says: String,
    pub outcome: Outcome,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "kebab-case")]
pub enum Decision {
    Allow,
    Ask,
    Deny,
}

/// A setting that switches something on or off: the one that `*` or a list's item names, or else all.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct SwitchKey {
    pub at: String,
    pub of: Switched,
    /// What each value means. The key `*` is for the items of a list of names.
    pub states: IndexMap<String, State>,
    /// The keys beside it that hold the name.
    #[serde(default)]
    pub named_by: Vec<String>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Switched {
    Skill,
    Agent,
    Plugin,
    Server,
    Hook,
    /// The `!` lines of skills.
    ContextCommand,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum State {
    On,
    /// Listed for the model without its description.
    NameOnly,
    /// Only the user can invoke it.
    UserOnly,
    Off,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Trusting {
    pub at: String,
    pub is: String,
    /// What it lets happen, after the key's name.
    pub says: String,
}

/// Keys that count only in some of a host's settings files.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Restricted {
    pub at: Vec<String>,
    /// Only this value is restricted.
    #[serde(default)]
    pub is: Option<String>,
    pub read_in: Vec<Layer>,
    pub outcome: Outcome,
    pub help: String,
}

/// Whose settings a file holds.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Layer {
    /// One person's, for one project.
    Local,
    Project,
    User,
    Package,
}
