//! Defects, and what a host does about each.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Note, Self::Warning, Self::Error];

    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

/// What a host does about a defect, written `level: words`.
///
/// The level is `note`, `warning` or `error`; or, where the file does not load, `skip` (an error)
/// or `miss` (a warning, for what the host's makers do not document). The words follow the host's
/// name in a message.
#[derive(Clone, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(try_from = "String", into = "String")]
pub struct Outcome {
    pub severity: Severity,
    /// The file does not load.
    pub skips: bool,
    pub does: String,
}

const LEVELS: [(&str, Severity, bool); 5] = [
    ("note", Severity::Note, false),
    ("warning", Severity::Warning, false),
    ("error", Severity::Error, false),
    ("miss", Severity::Warning, true),
    ("skip", Severity::Error, true),
];

impl Outcome {
    /// An outcome with which the file still loads.
    pub fn new(severity: Severity, does: impl Into<String>) -> Self {
        Self { severity, skips: false, does: does.into() }
    }

    /// The host does not load the file.
    pub fn skip(does: impl Into<String>) -> Self {
        Self { severity: Severity::Error, skips: true, does: does.into() }
    }
}

impl TryFrom<String> for Outcome {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let found = LEVELS.iter().find_map(|&(level, severity, skips)| {
            let does = text.strip_prefix(level)?.strip_prefix(": ")?.to_owned();
            Some(Self { severity, skips, does })
        });
        found.ok_or_else(|| format!("`{text}` does not start with a level"))
    }
}

impl From<Outcome> for String {
    fn from(outcome: Outcome) -> Self {
        let level =
            LEVELS.iter().find(|level| (level.1, level.2) == (outcome.severity, outcome.skips));
        format!("{}: {}", level.map_or("note", |level| level.0), outcome.does)
    }
}

/// The keys of a profile's `on` table. A defect that a profile leaves out is harmless there, or
/// not documented.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum Defect {
    /// The file's name differs from the expected one in letter case only.
    FileNameCase,
    /// Any other name or ending that the host does not look for.
    FileName,
    TooDeep,
    /// `SKILL.md` lies directly in a root.
    InRoot,
    HiddenFolder,
    /// Below the folder of another skill.
    InsideSkill,
    LinkedFolder,
    LinkedFile,
    /// In a package, but outside the folders that its manifest declares.
    Undeclared,
    /// In the folder of a package's manifest, not at the package's root.
    BesideManifest,
    /// In a package's folder of skills that has a `SKILL.md` of its own.
    BelowSkillFile,
    /// In one of the places of `misplaced`.
    Misplaced,
    /// Larger than `max-bytes`.
    TooLarge,

    /// No block that the host can see: there is none, or text comes first.
    NoFrontmatter,
    /// Blanks before the opening `---`, where the host trims them.
    IndentedOpening,
    Bom,
    NotUtf8,
    Crlf,
    /// Blanks after the opening `---`.
    BlankAfterOpening,
    /// Anything after the closing `---`, blanks included.
    BlankAfterClosing,
    /// Anything but blanks after the closing `---`.
    TextAfterClosing,
    Unclosed,
    /// An indented `---` inside a block scalar ends the block.
    IndentedFence,
    /// `---` anywhere in a value ends the block.
    DashesInValue,
    /// An unquoted `: ` in any one-line value.
    Colon,
    /// An unquoted value that starts with a character that YAML reserves.
    ReservedStart,
    /// A comment in JSON.
    Comment,
    TrailingComma,
    /// Any other syntax error.
    Syntax,
    /// The same where the host's repair changed the block, and it still does not parse.
    FailedRepair,
    DuplicateKey,
    /// The same for a key that the host does not read, where that differs.
    DuplicateUnknownKey,
    /// A list or map in brackets.
    FlowStyle,
    /// Anchors, aliases and tags.
    Anchors,

    UnknownKey,
    WrongType,
    BadValue,
    TooLong,
    /// `name` differs from the skill's folder.
    NameMismatch,
    EmptyBody,

    /// A tool entry that matches nothing.
    UnknownTool,
    /// No entry of an agent's list matches.
    NoToolResolves,
    /// An agent's tool list is empty.
    EmptyTools,
    /// A skill or an agent that another file names does not exist.
    UnknownReference,
    /// A skill that an agent preloads has `disable-model-invocation`.
    ManualReference,

    /// One name twice below one root.
    SameRoot,
    /// One name in two roots of one scope.
    OtherRoot,
    /// One name in a project and in the home directory, where that is no clean override.
    OtherScope,
    /// One name in two packages.
    OtherPackage,
    /// The name is in `builtins`.
    Builtin,
    /// The name is in `reserved`.
    Reserved,
}
