//! How much a host takes: caps on counts and sizes, and the budget of its listing.

use serde::{Deserialize, Serialize};

use super::Outcome;

/// The keys of a profile's `caps` table.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, PartialEq, Eq, Hash)]
#[serde(rename_all = "kebab-case")]
pub enum Counted {
    /// Different names, over all roots.
    Loaded,
    /// Those of them that the model may choose.
    Listed,
    /// Different names below one root.
    RootItems,
    /// Files and folders directly in a root, unless they are hidden.
    RootEntries,
    /// The folders among them.
    RootChildren,
    /// Folders at any depth that the host scans, the root included.
    RootFolders,
    /// All that those folders hold.
    RootTree,
    /// A skill's other files, down to three levels, unless they are hidden.
    Resources,
    /// All the files in a skill's folder.
    BundleFiles,
    BundleBytes,
    BundleLinks,
    /// The size of any one file there.
    FileBytes,
}

impl Counted {
    /// What follows the number, where `noun` is "skills" or "agents".
    pub fn in_words(self, noun: &str) -> String {
        match self {
            Self::Loaded => format!("{noun} in all"),
            Self::Listed => format!("{noun} for the model to choose from"),
            Self::RootItems => format!("{noun} in one root"),
            Self::RootEntries => "entries directly in one root".into(),
            Self::RootChildren => "folders directly in one root".into(),
            Self::RootFolders => "folders in the tree of one root".into(),
            Self::RootTree => "entries in the tree of one root".into(),
            Self::Resources => "bundled files".into(),
            Self::BundleFiles => "files in one skill".into(),
            Self::BundleBytes => "bytes in one skill".into(),
            Self::BundleLinks => "links in a skill".into(),
            Self::FileBytes => "bytes in one file".into(),
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Cap {
    pub max: usize,
    pub over: Outcome,
    #[serde(default)]
    pub loses: Loses,
    /// The host's setting that changes `max`.
    #[serde(default)]
    pub setting: Option<String>,
    /// The setting is an environment variable, whose value is kept within these bounds.
    #[serde(default)]
    pub variable_range: Option<(usize, usize)>,
    /// The cap holds only when a skill is installed, not when it is loaded.
    #[serde(default)]
    pub on_install: bool,
    /// Hidden files and `node_modules` do not count.
    #[serde(default)]
    pub visible_only: bool,
}

/// Which files a host goes without when there are too many.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Loses {
    /// Those past the cap: by root, then depth, then path.
    #[default]
    Rest,
    /// The order is not documented.
    Some,
    All,
}

/// The names and descriptions that a host sends to the model on every turn.
#[derive(Debug, Default, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Listing {
    /// Keys whose text is added to the description.
    pub more_keys: Vec<String>,
    /// Without a description, the body's first line is used.
    pub first_line: bool,
    /// The listing has only names and paths.
    pub omits_descriptions: bool,
    /// What each entry costs beyond its name and its text.
    pub overhead: usize,
    /// In the host's unit. With `window-percent`, the budget where the window is not known.
    pub budget: Option<usize>,
    /// No window, however large, gives more than `budget`.
    pub is_ceiling: bool,
    /// What the host's own skills take of the budget.
    pub built_in: usize,
    /// The budget counts tokens.
    pub in_tokens: bool,
    /// The budget is this share of the model's context window.
    pub window_percent: Option<usize>,
    /// What the host does past the budget.
    pub over: String,
}

/// A folder of the home directory that an environment variable puts elsewhere.
#[derive(Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct MovableHome {
    pub folder: String,
    pub variable: String,
}
