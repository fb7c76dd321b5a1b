//! Demands on a key that go beyond its type and its shape.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Outcome, Pattern};

/// A defect of one key. With none of `missing`, `like` and `unlike`, it is the key's presence.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Condition {
    /// It applies only where one of these keys stands beside the key, with a value that matches.
    #[serde(default)]
    pub when: IndexMap<String, Pattern>,
    /// It does not apply beside one of these keys.
    #[serde(default)]
    pub unless: Vec<String>,
    /// It does not apply in a package.
    #[serde(default)]
    pub unless_packaged: bool,
    /// The defect is the key's absence.
    #[serde(default)]
    pub missing: bool,
    /// The defect is a value that matches.
    pub like: Option<Pattern>,
    /// The defect is a value that does not match.
    pub unlike: Option<Pattern>,
    /// The defect in words, after the key's name.
    pub says: String,
    pub help: Option<String>,
    pub outcome: Outcome,
}

/// What a host asks of a path in a manifest, and what it does otherwise.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct DeclaredPath {
    pub form: PathForm,
    /// It must end in one of these.
    #[serde(default)]
    pub endings: Vec<String>,
    /// A URL may stand in its place.
    #[serde(default)]
    pub urls: bool,
    /// For a path of another form, or one that leaves the package.
    pub malformed: Outcome,
    pub missing: Outcome,
    /// It must lead to a folder.
    #[serde(default)]
    pub folder: bool,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum PathForm {
    Relative,
    /// It starts with `./`.
    Dotted,
    /// It starts with `./`, or is `.`.
    DottedOrDot,
    /// It starts with `./`, goes on, and holds no `..`. The host takes any other for no path.
    Below,
    /// It starts with `./`, goes on with plain names, and passes through no link.
    Strict,
    /// It leads into the `assets` folder of the skill or of its plugin.
    Asset,
}

impl PathForm {
    /// What is wrong with the spelling of a path, in words that follow the path.
    pub fn fault(self, written: &str) -> Option<&'static str> {
        let has = |rest: &str, odd: &[&str]| rest.split('/').any(|name| odd.contains(&name));
        match (self, written.strip_prefix("./")) {
            (Self::Relative | Self::Asset, _) => None,
            (Self::DottedOrDot, _) if written == "." => None,
            (_, None) => Some("does not start with `./`"),
            (Self::Dotted | Self::DottedOrDot, _) => None,
            (Self::Below, Some("")) => Some("is the root itself"),
            (Self::Below, Some(rest)) => has(rest, &[".."]).then_some("holds `..`"),
            (_, Some(rest)) if rest.ends_with('/') => Some("ends in a slash"),
            (_, Some(rest)) if rest.contains('\\') => Some("holds a backslash"),
            (_, Some(rest)) => has(rest, &["", ".", ".."]).then_some("holds `//`, `.` or `..`"),
        }
    }
}
