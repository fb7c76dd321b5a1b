//! The kinds of file, and what a file of each kind has. Where such files lie is in the hosts' data.

use serde::{Deserialize, Serialize};

/// What the model and the rules ask of a kind, in place of asking which kind it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capability {
    /// It is invoked by a name, so it can be listed, referred to, and hidden by another.
    Name,
    /// The other files of its folder travel with it.
    Bundle,
    /// Its text reaches the model.
    Prose,
    /// It can make the host run a command: a hook, a server or a `!` line.
    Commands,
    /// It is the same file wherever it lies, so any host can be asked what it would do with it.
    Portable,
}

macro_rules! kinds {
    ($($(#[$meta:meta])* $variant:ident = $id:literal, $noun:literal, [$($has:ident),*];)*) => {
        #[derive(
            Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq, Hash, PartialOrd, Ord,
        )]
        pub enum Kind {
            $($(#[$meta])* #[serde(rename = $id)] $variant,)*
        }

        impl Kind {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The word for it in data files and in machine-readable output.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }

            /// What a message calls such a file. The plural adds an `s`.
            pub const fn noun(self) -> &'static str {
                match self {
                    $(Self::$variant => $noun,)*
                }
            }

            pub fn has(self, capability: Capability) -> bool {
                match self {
                    $(Self::$variant => [$(Capability::$has),*].contains(&capability),)*
                }
            }
        }
    };
}

kinds! {
    #[default]
    Skill = "skill", "skill", [Name, Bundle, Prose, Commands, Portable];
    Agent = "agent", "agent", [Name, Prose, Commands, Portable];
    Command = "command", "command", [Name, Prose, Commands, Portable];
    /// It describes a package, a marketplace or an app.
    Manifest = "manifest", "manifest", [Commands];
    Settings = "settings", "settings file", [Commands];
    Hooks = "hooks", "hooks file", [Commands];
    Mcp = "mcp", "MCP file", [Commands];
    /// Text that is sent on every turn, such as `CLAUDE.md`.
    Instructions = "instructions", "instruction file", [Prose];
    /// Instructions that attach to some files or topics.
    Rule = "rule", "rule file", [Prose];
    /// A request that the user runs by name.
    Prompt = "prompt", "prompt file", [Name, Prose];
    /// A file of a host's or of a package's that is screened, and not judged in any other way.
    Other = "other", "other file", [];
}
