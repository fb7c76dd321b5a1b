//! How a host gets the keys out of a Markdown file: it cuts, parses, repairs and falls back.

use serde::{Deserialize, Serialize};

/// Only hosts that the conformance suite runs have one. For the others, `on` lists the defects.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Reader {
    /// It passes over a byte order mark.
    pub takes_bom: bool,
    /// A carriage return alone ends a line.
    #[serde(default)]
    pub takes_lone_returns: bool,
    pub opening: OpeningFence,
    pub closing: ClosingFence,
    /// With no closing line, the rest of the file is read as YAML.
    #[serde(default)]
    pub reads_unclosed: bool,
    pub parser: YamlParser,
    pub duplicates: Duplicates,
    /// What it rewrites for a second try.
    pub repair: Option<Repair>,
    /// What it does where `name` or `description` is not text.
    pub fallback: Option<Fallback>,
}

/// What the first line may be. Blanks may always follow it.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum OpeningFence {
    Dashes,
    /// Blanks may come first too.
    Indented,
    /// Also `---yaml`.
    WithLanguage,
}

/// What ends the block.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum ClosingFence {
    /// A line of `---`, perhaps before blanks.
    Line,
    /// The same, indented or not.
    IndentedLine,
    /// A line that starts with `---`.
    LineStart,
    /// The first `---`, even inside a value.
    Anywhere,
}

/// Parsers differ on indentation, tabs, tags and control characters.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum YamlParser {
    Libyaml,
    #[serde(rename = "js-yaml-3")]
    JsYaml3,
    #[serde(rename = "js-yaml-4")]
    JsYaml4,
    /// One that keeps to YAML 1.2 on indentation, and lets control characters through.
    Strict,
    /// The same, but a value may start with a comma.
    Bun,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Duplicates {
    LastWins,
    Refused,
    /// Only `name`, `description` and `metadata` must not be repeated.
    RefusedIfRead,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Repair {
    /// Quotes each top-level value with a sign of YAML's in it, and turns indenting tabs to spaces.
    QuoteSigns,
    /// Quotes a value at any depth that holds `: `, or that starts like a list and is none.
    QuoteColons,
    /// Makes a block of each top-level value with a colon, unless its key has a hyphen.
    BlockColons,
    /// Quotes the line of `description`, and that of `summary` or `read_when` for a colon.
    QuoteProse,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Fallback {
    /// Takes the two from their lines, also where the YAML is invalid, and no other key.
    Lines,
    /// Turns the value into text.
    Text,
}
