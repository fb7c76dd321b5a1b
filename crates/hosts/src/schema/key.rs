//! One key of a frontmatter block or a manifest.

use std::sync::OnceLock;

use indexmap::IndexMap;
use regex_lite::Regex;
use serde::{Deserialize, Serialize};

use super::{Condition, DeclaredPath, LengthUnit, Outcome, Packed};

/// In a data file a nested key is written `"parent/child"`, where the parent is a map or a list of
/// maps. A child named `*` stands for any key. `same-as = "other"` starts from a copy of that
/// profile's key of the same name, nested keys included, and `keys-of = "path"` takes the nested
/// keys of an earlier key of this profile. `malformed = OUTCOME` is what happens to
/// any fault in the key or below it, such as a `missing = true`, and marks them all as `grants`.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Key {
    #[serde(rename = "type")]
    pub types: Types,
    /// The types of a list's items: by default maps if there are nested keys, else strings.
    pub items: Option<Types>,
    /// Where it is left out, the first host's words for the same key are used.
    pub doc: Packed<Option<String>>,
    pub role: Option<Role>,
    /// How a string stands for a list.
    pub split: Split,
    /// Only this host has the key, so a file with it is for this host.
    pub marker: bool,
    /// It approves tools or runs commands, so no safe fix may bring it into effect.
    pub grants: bool,
    /// The values with which it takes tools away from an agent.
    pub limits_with: Vec<String>,

    /// The value of a switch that is left out.
    pub default: Option<bool>,
    /// What happens without the key.
    pub missing: Option<Outcome>,
    /// The same inside a package, where that differs.
    pub missing_in_package: Option<Outcome>,
    /// What happens where the key is misspelt, if that is worse than its absence.
    pub misspelt: Option<Outcome>,
    /// What other hosts call the key, or authors by mistake.
    pub wrong_names: Vec<String>,
    /// The key may be missing beside one of these.
    pub unless: Vec<String>,
    /// What happens with a blank value, where that differs from `missing`.
    pub empty: Option<Outcome>,
    /// What happens with no value at all, where that differs from `empty`.
    pub null: Option<Outcome>,
    pub may_be_empty: bool,
    /// A value of blanks alone is not empty.
    pub takes_blanks: bool,
    /// The host minds the type of a scalar here, whatever the profile's `scalars` and `booleans`.
    pub typed: bool,
    /// What happens where the value is a list, though its type allows one.
    pub as_list: Option<Outcome>,
    /// What happens because the key is there at all: it is refused, retired or ignored.
    pub present: Option<Outcome>,
    /// The same inside a package.
    pub present_in_package: Option<Outcome>,
    /// The key that replaces this one.
    pub instead: Option<String>,
    /// The key has no effect without this other one.
    pub needs: Option<String>,

    /// Bounds on a string's length, a number's value, or the size of a list or a map.
    pub min: Option<i64>,
    pub max: Option<i64>,
    pub unit: Option<LengthUnit>,
    /// White space at the ends counts, as does the last line break of a block scalar.
    pub untrimmed: bool,
    /// A run of white space counts as one space.
    pub collapsed: bool,
    /// The host's listing shows only this much of the text.
    pub cut: Option<i64>,
    /// The host's listing drops anything shaped like `<...>`.
    pub deletes_tags: bool,

    pub values: Vec<String>,
    /// Other values may be right too, so only a near miss of `values` is reported.
    pub open: bool,
    /// Wrong values, each with the right one.
    pub value_aliases: IndexMap<String, String>,
    /// What a value outside `values` must match.
    pub pattern: Option<Pattern>,
    /// `pattern` in words.
    pub shape: Option<String>,
    /// What `pattern` wants a value to start with, for a fix to add.
    pub prefix: String,
    /// Any lower-case letter or digit of any script passes for `a` in `pattern`.
    pub any_script: bool,

    /// Further demands on the key, which may depend on the keys beside it.
    pub conditions: Vec<Condition>,
    /// What happens where a list holds a value twice, or two of a list's maps agree in this key.
    pub repeated: Option<Outcome>,
    /// Values that differ only in letter case are the same.
    pub any_case: bool,
    /// Each string is a path from the root of the manifest's package.
    pub path: Option<DeclaredPath>,

    /// These replace the profile's `wrong-type`, `bad-value`, `too-long` and `unknown-key`.
    pub wrong_type: Option<Outcome>,
    pub bad_value: Option<Outcome>,
    pub too_long: Option<Outcome>,
    pub unknown_key: Option<Outcome>,
    /// Inside a package, this replaces `wrong-type` and `bad-value`.
    pub fault_in_package: Option<Outcome>,
    /// Keys beyond the nested ones are in order, so only a near miss is reported.
    pub open_keys: bool,
    /// The names that a child `*` stands for; others are unknown.
    pub names: Vec<String>,
    pub keys: Packed<IndexMap<String, Key>>,
}

/// What a value refers to, for the rules that look further than its shape.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Role {
    /// The only tools that an agent gets.
    GrantTools,
    DenyTools,
    /// A map that switches each tool on or off. The last match wins.
    SwitchTools,
    /// Tools that a skill may use without asking.
    ApproveTools,
    Skills,
    Agents,
    Effects,
    /// Where a marketplace's entry has its plugin.
    PluginSource,
    Hooks,
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Split {
    #[default]
    Comma,
    /// A comma, and each part may stand in quotes of its own, as VS Code reads a string of tools.
    CommaWithQuotes,
    Space,
    /// A comma or a space, but no other white space.
    CommaOrSpace,
}

/// A set of types, written `string|list`. The default is `string`.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq)]
#[serde(try_from = "String", into = "String")]
pub struct Types(u8);

impl Types {
    pub const STRING: Self = Self(1);
    pub const BOOL: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const NUMBER: Self = Self(8);
    pub const LIST: Self = Self(16);
    pub const MAP: Self = Self(32);
    pub const NULL: Self = Self(64);
    pub const ANY: Self = Self(127);

    const NAMES: [(Self, &str, &str); 7] = [
        (Self::STRING, "string", "text"),
        (Self::BOOL, "bool", "`true` or `false`"),
        (Self::INTEGER, "integer", "a whole number"),
        (Self::NUMBER, "number", "a number"),
        (Self::LIST, "list", "a list"),
        (Self::MAP, "map", "a map"),
        (Self::NULL, "null", "null"),
    ];

    pub fn has(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// "text or a list", for messages.
    pub fn in_words(self) -> String {
        if self == Self::ANY {
            return "any value".to_owned();
        }
        let names = Self::NAMES.iter().filter(|name| self.has(name.0));
        names.map(|name| name.2).collect::<Vec<_>>().join(" or ")
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::STRING
    }
}

impl TryFrom<String> for Types {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.split('|').try_fold(Self(0), |set, word| {
            let named = Self::NAMES.iter().find(|name| name.1 == word).map(|name| name.0);
            let found = named.or((word == "any").then_some(Self::ANY));
            Ok(Self(set.0 | found.ok_or_else(|| format!("`{word}` is no type"))?.0))
        })
    }
}

impl From<Types> for String {
    fn from(types: Types) -> Self {
        let names = Types::NAMES.iter().filter(|name| types.has(name.0));
        names.map(|name| name.1).collect::<Vec<_>>().join("|")
    }
}

/// A regular expression for a whole value, compiled on first use.
#[derive(Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    source: String,
    #[serde(skip)]
    compiled: OnceLock<Regex>,
}

impl Pattern {
    pub fn matches(&self, value: &str) -> bool {
        self.compile().is_match(value)
    }

    pub(crate) fn compile(&self) -> &Regex {
        let whole = || Regex::new(&format!("^(?s:{})$", self.source));
        self.compiled.get_or_init(|| whole().expect("the build script compiles every pattern"))
    }
}
