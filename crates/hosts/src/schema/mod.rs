//! The shape of a host's data file. The build script shares these types.

mod body;
mod caps;
mod condition;
mod id;
mod instructions;
mod key;
mod kind;
mod outcome;
mod packed;
mod profile;
mod reader;
mod setup;
mod tools;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

pub use body::{ArgumentSyntax, Body, ContextLines, ShellPolicy, Variable, VariableMeaning};
pub use caps::{Cap, Counted, Listing, Loses, MovableHome};
pub use condition::{Condition, DeclaredPath, PathForm};
pub use id::{HostId, HostSet};
pub use instructions::{Imports, Instructions, RuleScope};
pub use key::{Key, Pattern, Role, Split, Types};
pub use kind::{Capability, Kind};
pub use outcome::{Defect, Outcome, Severity};
pub use packed::{Names, Packed};
pub use profile::{BODY, Format, Identity, ManualUse, Naming, Packaged, Profile, Root, Scalars};
pub use reader::{ClosingFence, Duplicates, Fallback, OpeningFence, Reader, Repair, YamlParser};
pub use setup::*;
pub use tools::{Globs, McpStyle, Tool, Tools};

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Host {
    pub id: HostId,
    /// The subject of a message: "Gemini CLI refuses this agent".
    pub name: String,
    pub summary: String,
    /// The day on which the facts were last compared with the sources.
    pub checked: String,
    pub sources: Packed<Vec<Source>>,
    /// What the conformance suite cannot show of a host that it runs, as a sentence's subject.
    #[serde(default)]
    pub unobserved: Option<String>,
    /// Upload rules, which apply only where the operator names them.
    #[serde(default)]
    pub only_when_named: bool,
    /// Paths in a project that show that the host is in use there.
    #[serde(default)]
    pub markers: Vec<String>,
    /// Folders that it fills with what the user installs, each with a `/` at its end.
    #[serde(default)]
    pub managed_folders: Vec<String>,
    #[serde(default)]
    pub movable_home: Option<MovableHome>,
    /// Where in the home directory the host keeps the hashes of approved skills, if it holds back
    /// those that declare effects.
    #[serde(default)]
    pub approvals: Vec<String>,
    /// Its makers advise a warning for any name of a skill that the project does not have.
    #[serde(default)]
    pub wants_local_references: bool,
    /// What the host's length limits count, unless a key says otherwise.
    #[serde(default)]
    pub unit: LengthUnit,
    #[serde(default)]
    pub package: Option<Package>,
    #[serde(default)]
    pub tools: Packed<Tools>,
    #[serde(default)]
    pub hooks: Packed<Hooks>,
    /// Each kind of file that the host reads.
    pub files: IndexMap<String, Profile>,
}

impl Host {
    /// The profile for skills, agents or commands that are written in Markdown.
    pub fn markdown(&self, kind: Kind) -> Option<&Profile> {
        self.files.values().find(|profile| {
            profile.kind == kind && profile.format == Format::Markdown && !profile.portable
        })
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub title: String,
    pub version: String,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum LengthUnit {
    #[default]
    CodePoints,
    Utf16,
    Bytes,
}

/// A folder that is installed as a whole: a plugin or an extension.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Package {
    pub noun: String,
    /// The file that marks the package, from its root.
    pub manifest: String,
    /// A file whose `plugins` entries declare packages too, even without a manifest.
    #[serde(default)]
    pub marketplace: Option<String>,
    /// Other products use the manifest's name, so it counts only where it has one of these keys
    /// or stands beside the host's folders.
    #[serde(default)]
    pub telling_keys: Vec<String>,
    /// The package shows that the host is in use in its folder, as one of the `markers` would.
    #[serde(default)]
    pub is_marker: bool,
    /// A skill may use only its own bundle, not the rest of the package.
    #[serde(default)]
    pub bundle_only: bool,
}
