//! Naming hosts, singly and in sets.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

macro_rules! host_ids {
    ($($variant:ident = $id:literal,)*) => {
        #[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum HostId {
            $(#[serde(rename = $id)] $variant,)*
        }

        impl HostId {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that users type, which is also that of the data file.
            pub const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $id,)*
                }
            }
        }
    };
}

host_ids! {
    AgentSkills = "agent-skills",
    ClaudeCode = "claude-code",
    Codex = "codex",
    Copilot = "copilot",
    Gemini = "gemini",
    Cursor = "cursor",
    OpenCode = "opencode",
    OpenClaw = "openclaw",
    Wamp = "wamp",
    Wire = "wire",
    Agentty = "agentty",
    Twisp = "twisp",
    A13n = "a13n",
    Kiro = "kiro",
    Windsurf = "windsurf",
    ClaudeApi = "claude-api",
    ClawHub = "clawhub",
}

impl FromStr for HostId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.iter().find(|id| id.as_str() == text);
        found.copied().ok_or_else(|| format!("there is no host `{text}`"))
    }
}

impl fmt::Display for HostId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HostSet(u32);

impl HostSet {
    pub fn insert(&mut self, host: HostId) {
        self.0 |= 1 << host as u32;
    }

    pub fn contains(self, host: HostId) -> bool {
        self.0 & 1 << host as u32 != 0
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = HostId> {
        HostId::ALL.iter().copied().filter(move |&host| self.contains(host))
    }
}

impl FromIterator<HostId> for HostSet {
    fn from_iter<I: IntoIterator<Item = HostId>>(hosts: I) -> Self {
        let mut set = Self::default();
        hosts.into_iter().for_each(|host| set.insert(host));
        set
    }
}
