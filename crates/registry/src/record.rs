//! The record that `scan` writes for each skill, agent and plugin, one JSON object a line.
//!
//! Users keep these files, so a field may be added (with a default) but never changed or removed
//! without raising [`VERSION`] and going on reading the older form.

use std::collections::BTreeMap;
use std::time::{Duration, SystemTime};

use anyhow::{Result, bail};
use serde::{Deserialize, Serialize};
use skillsift_hosts::Severity;
use skillsift_report::JsonFinding;
use skillsift_rules::Category;
use skillsift_secrets::mask_secrets;
use skillsift_syntax::Unit;

use crate::digest::short_hash;
use crate::passage::Passage;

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
    pub kind: RecordKind,
    /// It is one file of hooks, servers, settings or instructions, and not a whole plugin.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub setup_file: bool,
    /// The folder of a skill or a plugin, or else the file. An archive counts as a folder.
    pub path: String,
    pub name: Option<String>,
    /// None when the files could not all be read.
    pub digest: Option<String>,
    /// Changes with any file that the record answers for. Release 0.1.0 wrote none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pin: Option<String>,
    pub verdict: Verdict,
    /// The effects observed in the content.
    pub effects: Vec<String>,
    /// None when the skill has no `effects` key, which differs from declaring an empty list.
    #[serde(default)]
    pub declared_effects: Option<Vec<String>>,
    /// The folder, archive or file on disk that holds this item, and perhaps others.
    #[serde(default)]
    pub package: String,
    /// The `path` of the plugin that it is part of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plugin: Option<String>,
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
    #[serde(default, skip_serializing_if = "EvidenceLines::is_empty")]
    pub evidence: EvidenceLines,
    #[serde(default)]
    pub load_commands: Vec<Evidence>,
    /// Those of `load_commands` that are no `!` line, with what starts each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub starts: Vec<StartLine>,
    /// The tools and settings for which it takes the prompt away.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub permissions: Vec<Evidence>,
    #[serde(default)]
    pub tokens: Tokens,
    #[serde(default)]
    pub files: usize,
    #[serde(default)]
    pub not_screened: Vec<NotScreened>,
    /// Worst first.
    pub findings: Vec<JsonFinding>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub passages: Vec<Passage>,
    /// How many entries were dropped from the lists above, for their length.
    #[serde(default)]
    pub omitted: usize,
    /// Only in the first record of a scan.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scan: Option<Box<ScanInfo>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RecordKind {
    #[default]
    Skill,
    Agent,
    Plugin,
}

/// When, where and how a scan was made.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScanInfo {
    /// The day in UTC. With no time in it, two scans of one day are equal byte for byte.
    pub date: String,
    /// The release of skillsift.
    pub tool: String,
    /// The working directory, from which the paths start.
    pub directory: String,
    /// The first few paths that were named, or the file that lists them.
    pub sources: Vec<String>,
    pub publisher_root: Option<String>,
    pub hosts: Vec<String>,
    pub config: Option<String>,
    pub config_hash: Option<String>,
    /// False until the scan has written its last record.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub finished: Option<bool>,
}

/// The first line that shows each contact.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct EvidenceLines {
    #[serde(default)]
    pub contacts: BTreeMap<String, Evidence>,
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

/// A hook, an MCP server or a setting, and what the host does for it.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct StartLine {
    pub path: String,
    pub line: u32,
    /// `hook`, `server` or `setting`.
    pub kind: String,
    /// The event with its matcher, the server's name or the setting's key.
    pub name: String,
    /// The command line, the address or the prompt.
    pub action: String,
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

/// The one field that a stored file of any format has.
#[derive(Deserialize)]
pub struct Versioned {
    pub version: u32,
}

impl Record {
    /// How every line that `scan` writes begins.
    pub const OPENING: &[u8] = br#"{"version":1,"kind":""#;

    pub fn parse(line: &[u8]) -> Result<Self> {
        // One check of the whole line is quicker than one of each string.
        let parsed = match str::from_utf8(line) {
            Ok(text) => serde_json::from_str::<Self>(text),
            Err(_) => serde_json::from_slice(line),
        };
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

impl ScanInfo {
    /// The setting, if any, for which the two scans would write different records.
    pub fn differs_from(&self, other: &Self) -> Option<&'static str> {
        let settings = [
            (self.publisher_root != other.publisher_root, "`--publisher-root`"),
            (self.hosts != other.hosts, "`--host`"),
            (self.config_hash != other.config_hash, "`--config`"),
            (self.directory != other.directory, "working directory"),
        ];
        settings.into_iter().find_map(|(differs, setting)| differs.then_some(setting))
    }
}

impl EvidenceLines {
    fn is_empty(&self) -> bool {
        self.contacts.is_empty()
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
            Self::Invalid => "a host refuses, misses or misreads it",
            Self::Incomplete => "part of it was not screened",
            Self::NoFindings => "nothing was flagged",
        }
    }

    /// The verdict of a package that has this finding and no other.
    pub fn of_finding(finding: &JsonFinding) -> Self {
        match (finding.severity, is_screening(finding)) {
            (Severity::Note, _) => Self::NoFindings,
            (Severity::Error, _) if finding.rule == "not-utf8" => Self::Invalid,
            _ if says_unread(finding) => Self::Incomplete,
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

pub fn says_unread(finding: &JsonFinding) -> bool {
    finding.severity > Severity::Note && RULES_ABOUT_UNREAD_FILES.contains(&&*finding.rule)
}

/// Whether a finding asks a person to read a line.
pub fn is_flag(finding: &JsonFinding) -> bool {
    Verdict::of_finding(finding).is_flagged()
}

/// What a finding is about, the same wherever that text stands and however it is indented.
pub fn flagged_text(finding: &JsonFinding) -> String {
    let text = finding.payload.as_ref().or(finding.excerpt.as_ref());
    single_spaced(text.unwrap_or(&finding.message))
}

/// Flagged text as a record keeps it. A long one ends in a hash, so it is still compared whole.
pub fn payload(flagged: &str) -> String {
    let whole = single_spaced(flagged);
    match crop(&whole, LONGEST_VALUE) {
        cropped if cropped == whole => whole,
        cropped => format!("{cropped} ({})", short_hash([whole])),
    }
}

/// The `values` that `known` lacks, by their places. A second copy of a known value is lacking.
pub fn missing_from<T, Key: Ord>(known: &[T], values: &[T], key: impl Fn(&T) -> Key) -> Vec<usize> {
    let mut copies: BTreeMap<Key, usize> = BTreeMap::new();
    known.iter().for_each(|value| *copies.entry(key(value)).or_default() += 1);
    let is_missing = |&place: &usize| match copies.get_mut(&key(&values[place])) {
        Some(left) if *left > 0 => {
            *left -= 1;
            false
        }
        _ => true,
    };
    (0..values.len()).filter(is_missing).collect()
}

/// Such as `2027-01-31T18:05:00Z`. `SOURCE_DATE_EPOCH` fixes it, as for a reproducible build.
pub fn now() -> String {
    let fixed = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|it| it.parse::<u32>().ok());
    let since_epoch = |seconds: u32| SystemTime::UNIX_EPOCH + Duration::from_secs(seconds.into());
    humantime::format_rfc3339_seconds(fixed.map_or_else(SystemTime::now, since_epoch)).to_string()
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
