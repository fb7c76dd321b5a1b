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
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct DeclaredPath {
    pub form: PathForm,
    /// For a path of another form, or one that leaves the package.
    pub malformed: Outcome,
    pub missing: Outcome,
    /// It must lead to a folder.
    #[serde(default)]
    pub folder: bool,
    /// For a path that leads to a folder, where the host wants a file.
    pub not_a_file: Option<Outcome>,
}

#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum PathForm {
    Relative,
    /// It starts with `./`, or is `.`.
    Dotted,
    /// It starts with `./`, goes on with plain names, and passes through no link.
    Strict,
    /// It leads into the `assets` folder of the skill or of its plugin.
    Asset,
}
