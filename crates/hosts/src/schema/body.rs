//! What a host does to a body before the model sees it.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Packed, Pattern};

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Body {
    pub context: ContextLines,
    /// The most characters that the body may have.
    pub max_length: Option<usize>,
    /// How the body asks for what the user typed, where the host fills that in.
    pub arguments: Option<ArgumentSyntax>,
    /// By their spelling.
    pub variables: IndexMap<String, Variable>,
    /// The only folders of a bundle that the host scans; all of them if empty.
    pub resource_folders: Vec<String>,
    /// The host keeps the skill's text and no bundled file.
    pub text_only: bool,
    /// Any `${word}` that is not in `variables` makes a run fail.
    pub strict_template: bool,
    /// The parameter by which the text tells the model which agent to start.
    pub agent_parameter: Option<String>,
    /// A user invokes a skill as `$name`, and `/name` does nothing.
    pub dollar_invocation: bool,
    /// Where a `!` command needs permission, how the host decides.
    pub shell: Packed<ShellPolicy>,
}

impl Body {
    /// The number of the first argument in `$N`, where the host has that form.
    pub fn first_argument(&self) -> Option<u8> {
        match self.arguments? {
            ArgumentSyntax::Indexed => Some(0),
            ArgumentSyntax::Positional => Some(1),
            ArgumentSyntax::Whole => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum ArgumentSyntax {
    /// `$ARGUMENTS`, `$ARGUMENTS[0]`, `$0` to `$9` and `$name`. A backslash keeps the text, as do
    /// the forms of a price and of a plain awk program. A missing argument stays as it is written.
    Indexed,
    /// `$ARGUMENTS`, and any number from `$1`, the highest of which takes all that is left. There
    /// is no escape, and a missing argument is deleted.
    Positional,
    /// `{{args}}` alone.
    Whole,
}

impl ArgumentSyntax {
    /// What stands for all the arguments.
    pub const fn all(self) -> &'static str {
        match self {
            Self::Indexed | Self::Positional => "$ARGUMENTS",
            Self::Whole => "{{args}}",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum ContextLines {
    #[default]
    Undocumented,
    Inert,
    /// After white space or as a block, and only if `allowed-tools` permits the command.
    Run,
    /// After any character and with no permission check, when the user types `/name`.
    RunAnywhere,
    /// Only as `!{command}`, once the user has agreed.
    RunBraced,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct ShellPolicy {
    /// The programs that need no rule, each with what its arguments must match.
    pub free: IndexMap<String, Pattern>,
    /// Programs whose operands must be inside the project.
    pub confined: Vec<String>,
    /// Those of them whose first operand is a pattern or a script.
    pub scripted: Vec<String>,
    /// Programs that a rule looks through, to the command that they run.
    pub wrappers: Vec<String>,
    /// Programs that only a rule for the whole command line permits.
    pub opaque: Vec<String>,
    /// Variables that may stand inside a longer quoted text.
    pub known_variables: Vec<String>,
    /// Variables that may be set before a program without a rule.
    pub harmless_settings: Vec<String>,
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Variable {
    pub doc: String,
    #[serde(default)]
    pub means: Option<VariableMeaning>,
    /// Filled in only inside a plugin or an extension.
    #[serde(default)]
    pub package_only: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum VariableMeaning {
    SkillFolder,
    PackageRoot,
    ProjectRoot,
}
