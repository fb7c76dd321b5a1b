//! The record that `scan` writes for each skill and agent, one JSON object a line.
//!
//! Users keep these files, so a field may be added (with a default) but never changed or removed
//! without raising [`VERSION`] and going on reading the older form.

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use skillsift_hosts::Severity;
use skillsift_report::JsonFinding;
use skillsift_rules::Category;
use skillsift_secrets::mask_secrets;
use skillsift_syntax::Unit;

pub const VERSION: u32 = 1;
/// The longest description that the Agent Skills specification allows.
const LONGEST_VALUE: usize = 1024;
/// Names and not the rules themselves, because stored findings outlive the catalog.
const RULES_ABOUT_UNREAD_FILES: [&str; 6] = [
    "bundled-executable",
    "internal-error",
    "not-screened",
    "not-utf8",
    "unreadable-file",
    "unreadable-package",
];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Record {
    pub version: u32,
    pub kind: Kind,
    /// The skill's folder, or the file of an agent. An archive counts as a folder.
    pub path: String,
    pub name: Option<String>,
    /// None when the files could not all be read.
    pub digest: Option<String>,
    pub verdict: Verdict,
    /// The effects observed in the content.
    pub effects: Vec<String>,
    /// None when the skill has no `effects` key, which differs from declaring an empty list.
    #[serde(default)]
    pub declared_effects: Option<Vec<String>>,
    /// The folder, archive or file on disk that holds this item, and perhaps others.
    #[serde(default)]
    pub package: String,
    #[serde(default)]
    pub publisher: Option<String>,
    #[serde(default)]
    pub description: Option<String>,
    /// The agent hosts that load it.
    #[serde(default)]
    pub hosts: Vec<String>,
    /// The network hosts that it contacts.
    #[serde(default)]
    pub contacts: Vec<String>,
    #[serde(default)]
    pub load_commands: Vec<Evidence>,
    #[serde(default)]
    pub tokens: Tokens,
    #[serde(default)]
    pub files: usize,
    #[serde(default)]
    pub not_screened: Vec<NotScreened>,
    /// Worst first.
    pub findings: Vec<JsonFinding>,
    /// How many entries were dropped from the lists above, for their length.
    #[serde(default)]
    pub omitted: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Skill,
    Agent,
}

/// What a maintainer should do about a package, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Critical,
    Review,
    Invalid,
    Incomplete,
    NoFindings,
}

/// A line of a file, cropped and with its secrets masked.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Evidence {
    pub path: String,
    pub line: u32,
    pub excerpt: String,
}

/// Estimates of what the item adds to an agent's context.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Tokens {
    /// The name and description, which are there on every turn.
    pub listing: usize,
    /// The instructions, which are there once it is used.
    pub body: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct NotScreened {
    pub path: String,
    pub reason: String,
    /// Whether it may hold code or instructions, as a program does and a picture does not.
    pub may_run: bool,
}

impl Record {
    /// How every line that `scan` writes begins.
    pub const OPENING: &[u8] = br#"{"version":1,"kind":""#;

    pub fn parse(line: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }

        let parsed = serde_json::from_slice::<Self>(line);
        // A later format may fail to parse for any reason, and its version is the one to give.
        let version = match &parsed {
            Ok(record) => record.version,
            Err(_) => serde_json::from_slice(line).map_or(VERSION, |line: Versioned| line.version),
        };
        if version > VERSION {
            bail!("the record has format version {version}; upgrade skillsift to read it");
        }
        match parsed {
            Ok(record) => Ok(record),
            Err(error) if error.is_eof() && line.starts_with(Self::OPENING) => {
                bail!("the record is cut short; finish the scan with `--resume`")
            }
            Err(error) => bail!("not a scan record: {error}"),
        }
    }
}

impl Kind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Skill => "skill",
            Self::Agent => "agent",
        }
    }
}

impl Verdict {
    pub const ALL: [Self; 5] =
        [Self::Critical, Self::Review, Self::Invalid, Self::Incomplete, Self::NoFindings];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Critical => "critical",
            Self::Review => "review",
            Self::Invalid => "invalid",
            Self::Incomplete => "incomplete",
            Self::NoFindings => "no-findings",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::Critical => "has a critical screening finding",
            Self::Review => "risky; a person should read it",
            Self::Invalid => "a host refuses or misreads it",
            Self::Incomplete => "part of it was not screened",
            Self::NoFindings => "nothing flagged, and it loads",
        }
    }

    /// The verdict of a package that has this finding and no other.
    pub fn of_finding(finding: &JsonFinding) -> Self {
        let says_unread = RULES_ABOUT_UNREAD_FILES.contains(&&*finding.rule);
        match (finding.severity, is_screening(finding)) {
            (Severity::Note, _) => Self::NoFindings,
            _ if says_unread => Self::Incomplete,
            (Severity::Error, true) => Self::Critical,
            (Severity::Warning, true) => Self::Review,
            (Severity::Error, false) => Self::Invalid,
            (Severity::Warning, false) => Self::NoFindings,
        }
    }

    pub fn is_flagged(self) -> bool {
        self <= Self::Review
    }
}

pub fn is_screening(finding: &JsonFinding) -> bool {
    finding.category == Category::Screening.as_str()
}

/// Whether a finding asks a person to read a line.
pub fn is_flag(finding: &JsonFinding) -> bool {
    Verdict::of_finding(finding).is_flagged()
}

/// What a finding is about, the same wherever that text stands and however it is indented.
pub fn flagged_text(finding: &JsonFinding) -> String {
    single_spaced(finding.excerpt.as_deref().unwrap_or(&finding.message))
}

pub fn single_spaced(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Text from a package as a record keeps it: masked, on one line, and not too long.
pub fn quoted(value: &str) -> String {
    let masked = mask_secrets(&value[..value.floor_char_boundary(16 * LONGEST_VALUE)]);
    crop(&single_spaced(&masked), LONGEST_VALUE)
}

/// The first `most` characters, and an ellipsis if there are more.
pub fn crop(text: &str, most: usize) -> String {
    let kept = Unit::CodePoints.prefix(text, most);
    [kept, if kept.len() < text.len() { "…" } else { "" }].concat()
}
