//! `skillsift.toml`, with the command line's choices and the baseline.
//!
//! A file that lies inside a skill's folder belongs to the party being checked. It is obeyed in
//! everything but screening.

mod layers;
mod shape;
mod validate;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_analyzer::{Checked, check};
use skillsift_hosts::{Format, Severity};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{
    Document, Item, Location, MAX_FILE_BYTES, Tree, decode, path, repository, words,
};
use skillsift_rules::configuration::INVALID_CONFIGURATION;
use skillsift_rules::frontmatter::UNKNOWN_KEY;
use skillsift_rules::load::cause;
use skillsift_rules::{Configuration, Finding, Settings, suppression};

use self::layers::{Layers, Patterns};
pub use self::shape::json_schema;
use self::validate::Mistakes;
use crate::baseline::Baseline;
use crate::enclosing::is_inside_a_skill;

pub const FILE_NAME: &str = "skillsift.toml";

/// What whoever runs the check chose, which wins over the file. Paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    pub settings: Settings,
    pub config: FileChoice,
    pub baseline: FileChoice,
    pub named_by: NamedBy,
}

/// Who chose the paths to check.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum NamedBy {
    /// Naming a file says that it is meant to be judged in full.
    #[default]
    User,
    /// A commit or an agent's edit, which says nothing of the kind.
    Change,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum FileChoice {
    /// The nearest configuration, or the baseline that it names.
    #[default]
    Usual,
    Named(String),
    None,
}

pub struct Config {
    /// The file's folder, from which its paths start.
    folder: String,
    pub(crate) trusted: bool,
    pub(crate) named_by: NamedBy,
    layers: Layers,
    exclude: Patterns,
    include: Vec<String>,
    /// Paths and pins, each with its place in the file.
    pub(crate) accepted: FxHashMap<(String, String), Location>,
    pub(crate) baseline: Baseline,
    baseline_file: Option<String>,
    mistakes: Vec<Finding>,
}

/// Obeys no file.
impl From<Settings> for Config {
    fn from(operator: Settings) -> Self {
        Self {
            folder: String::new(),
            trusted: true,
            named_by: NamedBy::User,
            layers: Layers::new(None, operator),
            exclude: Patterns::read(None),
            include: Vec::new(),
            accepted: FxHashMap::default(),
            baseline: Baseline::default(),
            baseline_file: None,
            mistakes: Vec::new(),
        }
    }
}

impl Config {
    /// Looks for the file in `folder` and above, and reads it and the baseline through `tree`.
    /// What is wrong with them is in [`Self::mistakes`], and the rest is obeyed.
    pub fn load(tree: &Tree, folder: &str, choices: Choices) -> Self {
        let mut config = Self { named_by: choices.named_by, ..Self::from(choices.settings) };
        let nearest = || {
            let mut above = path::ancestors(folder);
            above.find(|above| tree.list(above).kind_of(FILE_NAME).is_some())
        };
        let file = match choices.config {
            FileChoice::Usual => nearest().map(|folder| (path::join(folder, FILE_NAME), folder)),
            FileChoice::Named(file) => Some((file, "")),
            FileChoice::None => None,
        };
        let named_baseline = file.and_then(|(file, near)| config.read(tree, &file, near));
        let baseline = match choices.baseline {
            FileChoice::Usual => named_baseline.map(|file| (file, config.trusted)),
            FileChoice::Named(file) => Some((file, true)),
            FileChoice::None => None,
        };
        if let Some((file, trusted)) = baseline {
            match Baseline::read(tree, &file) {
                Ok(baseline) => config.baseline = baseline,
                Err(error) => config.mistakes.push(whole_file(&file, format!("{error:#}"))),
            }
            config.baseline.trusted &= trusted;
            config.baseline_file = Some(file);
        }
        Finding::sort(&mut config.mistakes);
        config
    }

    /// Whether a change to `file` can make [`Self::load`] give something else.
    pub fn depends_on(&self, file: &str) -> bool {
        path::name(file) == FILE_NAME || self.baseline_file.as_deref() == Some(file)
    }

    /// Findings about the configuration and the baseline themselves.
    pub fn mistakes(&self) -> &[Finding] {
        &self.mistakes
    }

    /// Whether the operator has accepted the screening finding with this pin in this file.
    pub fn accepts(&self, path: &str, pin: &str) -> bool {
        self.trusted && self.accepted.contains_key(&(path.to_owned(), pin.to_owned()))
    }

    /// `paths`, and what `include` names below them.
    pub fn with_included(&self, paths: &[String]) -> Vec<String> {
        let is_below = |file: &&String| paths.iter().any(|top| path::is_within(file, top));
        paths.iter().chain(self.include.iter().filter(is_below)).cloned().collect()
    }

    /// The raw findings of one item, for [`Self::sift`].
    pub fn check(&self, tree: &Tree, item: &Item) -> Checked {
        let (settings, operator) = (self.settings(&item.path), self.operator());
        let mut checked = check(tree, settings, item);
        if !self.trusted && settings.hosts != operator.hosts {
            // The skill may have chosen hosts that run less of it, or do not read it at all.
            let place =
                |one: &Finding| (one.rule.name, one.location.path.clone(), one.location.start.line);
            let mut screened = check(tree, operator, item).findings;
            screened.retain(|finding| suppression::is_protected(finding.rule));
            let places: FxHashSet<_> = screened.iter().map(place).collect();
            checked.findings.retain(|finding| !places.contains(&place(finding)));
            checked.findings.extend(screened);
        }
        if tree.is_link(&item.path) {
            // Other hosts may read the same text from another place, under another name.
            for finding in checked.findings.iter_mut().filter(|it| it.location.path == item.path) {
                finding.fix.take_if(|fix| !fix.safe);
            }
        }
        checked
    }

    /// The settings that no file had a say in.
    pub(crate) fn operator(&self) -> &Settings {
        &self.layers.operator
    }

    /// Whether `exclude` matches, whoever wrote it.
    pub fn lists_as_excluded(&self, file: &str) -> bool {
        self.matches_exclude(file, EntryKind::File)
    }

    fn matches_exclude(&self, path: &str, kind: EntryKind) -> bool {
        path::below(path, &self.folder).is_some_and(|below| self.exclude.matches(below, kind))
    }

    /// Returns the baseline that the file names. One that was found, not named, is in `near`.
    fn read(&mut self, tree: &Tree, file: &str, near: &str) -> Option<String> {
        // A link must not make the mistakes quote a file from outside the repository.
        let boundary = repository(tree, near).filter(|_| !near.is_empty());
        let bytes = tree.read(file, boundary.unwrap_or(near), MAX_FILE_BYTES);
        let unreadable =
            |error| whole_file(file, format!("cannot read the configuration: {}", cause(&error)));
        let bytes = bytes.map_err(|error| self.mistakes.push(unreadable(error))).ok()?;
        let decoded = decode(&bytes);
        if decoded.damaged {
            self.mistakes.push(whole_file(file, "the configuration is not UTF-8".into()));
            return None;
        }
        let document = Document::parse(file, &decoded.text, Format::Toml);
        let mut mistakes = Mistakes::of(&document);
        let table = Some(document.data()).filter(|_| !mistakes.too_new);
        let get = |key| table.and_then(|table| table.get(key));
        let items = |key| table.map_or(&[][..], |table| table.get_items(key));

        self.folder = tree.resolve(path::folder(file), "").map_or(near.into(), |found| found.path);
        self.trusted = !is_inside_a_skill(tree, file);
        let layers = Layers::new(table, self.operator().clone());
        self.layers = if self.trusted { layers } else { layers.without_trusted_domains() };
        self.exclude = Patterns::read(get("exclude"));
        for (node, written) in
            items("include").iter().filter_map(|node| Some((node, node.string()?)))
        {
            let included = path::resolve(&self.folder, written);
            match tree.resolve(&included, &self.folder) {
                Ok(_) if path::is_within(&included, &self.folder) => self.include.push(included),
                _ => {
                    let message = format!("there is no {} below this folder", words::code(written));
                    mistakes.add(node.inner_span(), message);
                }
            }
        }
        let accepted = items("accept").iter().filter_map(|table| {
            let text = |key| table.get_string(key);
            let key = (path::resolve(&self.folder, text("path")?), text("pin")?.to_owned());
            Some((key, document.file.locate(table.get("pin")?.inner_span())))
        });
        self.accepted = accepted.collect();
        self.mistakes = mistakes.found;
        Some(path::resolve(&self.folder, get("baseline")?.string()?))
    }
}

impl Configuration for Config {
    fn settings(&self, path: &str) -> &Settings {
        self.layers.at(path::below(path, &self.folder))
    }

    /// What a skill excludes is still found and screened, and [`Config::sift`] drops the rest.
    fn excludes(&self, path: &str, kind: EntryKind) -> bool {
        self.trusted && self.matches_exclude(path, kind)
    }
}

/// The key that a finding is about, if it is harmless and the setting `keys` would end the finding.
pub fn own_key(finding: &Finding) -> Option<&str> {
    let is_own =
        finding.rule == UNKNOWN_KEY && finding.severity == Severity::Note && finding.fix.is_none();
    Some(finding.location.excerpt.as_ref().filter(|_| is_own)?.marked().trim_matches(['"', '\'']))
}

/// `["a", "b"]`, to write into the file.
pub fn toml_list<'t>(texts: impl IntoIterator<Item = &'t str>) -> String {
    // A JSON string is a TOML string too.
    let quoted = texts.into_iter().map(|text| serde_json::Value::from(text).to_string());
    format!("[{}]", quoted.collect::<Vec<_>>().join(", "))
}

fn whole_file(file: &str, message: String) -> Finding {
    Finding::new(INVALID_CONFIGURATION, Severity::Error, Location::whole_file(file), message)
}
