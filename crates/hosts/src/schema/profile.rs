//! One kind of file on one host: where it is found, how it is read, and what it may hold.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    Body, Cap, Counted, Defect, Key, Kind, Listing, Names, Outcome, Packed, Pattern, Reader, Role,
};

/// The target of an alias whose text belongs in the Markdown body.
pub const BODY: &str = "(body)";

/// In a data file, `extends = "other"` starts from a copy of another profile of the same host.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Profile {
    /// The profile's key in `files`, filled in by the build.
    pub name: String,
    pub kind: Kind,
    pub format: Format,
    /// For a file with no sign of a host: any host's keys and tools are accepted.
    pub portable: bool,
    pub reader: Option<Reader>,
    /// Code of its own checks the block's syntax, because the host does not read it as YAML.
    pub own_reader: bool,
    /// The host takes ` # words` after a value for part of that value.
    pub keeps_comments: bool,
    /// The frontmatter may be a list of maps.
    pub may_be_list: bool,

    /// Strongest first.
    pub roots: Vec<Root>,
    /// Where authors put such files by mistake, each with the right place.
    pub misplaced: IndexMap<String, String>,
    /// How the name of a file in a root ends, after a dot, if not as is usual for `format`.
    pub ending: Option<String>,
    /// Where a package keeps these files.
    pub packaged: Option<Packaged>,
    /// Path endings that mark such a file wherever it lies.
    pub suffixes: Vec<String>,
    /// A manifest's name is a common one, so the file counts only with one of these keys.
    pub telling_keys: Vec<String>,
    /// For a skill, how many folders below a root it may lie; for another file, 1 means directly
    /// in the root. Without it there is no limit.
    pub depth: Option<usize>,
    /// The host passes over files whose names start with one of these.
    pub skipped_prefixes: Vec<String>,
    /// And does not enter folders with these names.
    pub skipped_folders: Vec<String>,
    /// A folder of a root that the host fills for itself.
    pub own_folder: Option<String>,
    /// The host takes a `README.md` in a root for one of these files.
    pub loads_readme: bool,
    /// In the home directory, the host follows the links that `on.linked-folder` is about.
    pub follows_links_in_home: bool,
    /// A project's file loads only once its SHA-256 stands in this file of the home directory, by
    /// the project's folder and its name.
    pub approved_in: Option<String>,
    pub max_bytes: Option<usize>,
    pub caps: Packed<IndexMap<Counted, Cap>>,
    pub listing: Option<Listing>,
    /// Figures and lists for the rules that only this host has.
    pub figures: Packed<IndexMap<String, usize>>,
    pub words: Packed<IndexMap<String, Vec<String>>>,

    pub identity: Identity,
    /// The installer copies a skill into a folder of its `name`, so only in a root must they agree.
    /// It refuses a name that is installed already.
    pub installs_by_name: bool,
    pub naming: Naming,
    /// For a host that ignores `disable-model-invocation`.
    pub manual_use: Option<ManualUse>,
    /// Of two files with one name in a root, the later path wins.
    pub last_wins: bool,
    /// Of two files with one name in a root, either may win.
    pub unordered: bool,
    /// Its roots are stronger than those of the host's other profiles.
    pub outranks: bool,
    /// Of two files with one name, neither hides the other.
    pub keeps_both: bool,
    /// A skill of the same name takes the place of such a file.
    pub yields_to_skills: bool,
    /// Names that differ only in letter case collide.
    pub any_case_names: bool,
    pub builtins: Packed<Vec<String>>,
    /// Further built-ins that other files may name, and whose names are free to use.
    pub nameable: Packed<Vec<String>>,
    pub reserved: Packed<Vec<String>>,
    /// A name that does not match this counts as reserved.
    pub place_pattern: Option<Pattern>,

    pub scalars: Scalars,
    /// The spellings that count as booleans, where they are not YAML's.
    pub booleans: Vec<String>,
    pub booleans_any_case: bool,
    pub keys: Packed<IndexMap<String, Key>>,
    /// The names in `keys`, at any depth, filled in by the build.
    pub key_names: Names,
    /// Those at the top that are markers or hold one.
    pub marker_names: Names,
    /// Further top-level keys that the host accepts, whose values are not judged.
    pub other_keys: Packed<Vec<String>>,
    /// Wrong keys, each with the right one or [`BODY`]. Case and separators do not matter.
    pub aliases: Packed<IndexMap<String, String>>,
    /// Keys that no host reads but many authors write, so they are no slips for other keys.
    pub customary_keys: Packed<Vec<String>>,
    pub body: Body,
    pub setup: Packed<super::SetupKeys>,
    pub instructions: Packed<super::Instructions>,
    /// Which of `comment`, `trailing-comma` and `empty-body` the host allows in JSON.
    pub tolerates: Vec<Defect>,

    pub on: Packed<IndexMap<Defect, Outcome>>,
    /// What differs inside a package.
    pub on_in_package: Packed<IndexMap<Defect, Outcome>>,
}

impl Profile {
    pub fn ending(&self) -> &str {
        self.ending.as_deref().unwrap_or(self.format.extension())
    }

    /// A top-level key, for those who ask many hosts: it unpacks only the keys of one that has it.
    pub fn key(&self, name: &str) -> Option<&Key> {
        self.key_names.has(name).then(|| self.keys.get(name))?
    }

    /// The top-level keys that have this role.
    pub fn keys_for(&self, role: Role) -> impl Iterator<Item = (&str, &Key)> {
        let keys = self.keys.iter().filter(move |(_, key)| key.role == Some(role));
        keys.map(|(name, key)| (name.as_str(), key))
    }
}

#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    #[default]
    Markdown,
    Json,
    Yaml,
    Toml,
    Graphql,
}

impl Format {
    pub const fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Json => "json",
            Self::Yaml => "yaml",
            Self::Toml => "toml",
            Self::Graphql => "graphql",
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Root {
    /// A folder or one file: from the project's folder, or from the home directory after `~/`.
    pub path: String,
    /// The folder is another host's or nobody's, so it counts only beside one of the `markers`.
    #[serde(default)]
    pub shared: bool,
    /// It is a root only in a folder that also holds this file.
    #[serde(default)]
    pub beside: Option<String>,
}

#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Packaged {
    /// The usual folder, or file.
    pub folder: String,
    /// The manifest's key for other folders, with `/` between nested keys. `true` means `folder`.
    pub key: Option<String>,
    /// `folder` is still read when the key names others.
    pub adds: bool,
    /// Without the key nothing is read, not even `folder`.
    pub must_declare: bool,
    /// A `README.md` there is loaded like any other file.
    pub loads_readme: bool,
}

/// How `name` becomes the name in the host's listing.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Naming {
    /// The listing shows `name`, although the place tells two files apart.
    pub lists_name: bool,
    /// Each of these characters becomes `-`.
    pub hyphen_for: String,
    /// Even an empty value, null or a list is the name.
    pub takes_any_value: bool,
    /// Below a folder with one of these manifests, its name and `:` come first.
    pub prefix_from: Vec<String>,
}

/// How to keep the model from choosing a skill by itself.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct ManualUse {
    pub help: String,
    /// A file in the skill's folder, and the chain of keys that is `false` there once it is done.
    pub switch: Option<(String, Vec<String>)>,
    /// A file of the project, and the keys to a map from patterns of names to actions. Any but `allow`
    /// does the same.
    pub setting: Option<(String, Vec<String>)>,
}

/// What tells two files apart.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Identity {
    /// `name`, or else as `place`.
    #[default]
    Name,
    /// A skill's folder, or another file's name without its ending.
    Place,
    /// The path below the root, with `:` between folders.
    Path,
    /// `name`, or else the path below the root.
    NameOrPath,
    /// `name`, or else the path below the root in lower case with hyphens.
    NameOrSlug,
    /// `id`, or else `name` after `subagent-`.
    Id,
}

/// Which unquoted scalars are not text.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Scalars {
    /// Numbers and booleans, as in YAML 1.2 and JSON.
    #[default]
    Typed,
    /// None: the host takes a number or a boolean as text.
    Text,
    /// Also dates.
    Dates,
    /// Also `yes`, `no`, `on`, `off` and dates.
    #[serde(rename = "yaml-1.1")]
    Yaml11,
}
