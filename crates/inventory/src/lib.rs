//! What each host loads here, what it passes over and why, and what its listing costs.

mod cost;
mod defects;
mod held;
mod setup;
mod survey;
mod switches;
mod trust;

use std::sync::Arc;

use rustc_hash::FxHashMap;
use skillsift_hosts::{Cap, Host, HostId, HostSet, Kind};

pub use cost::{Budget, Cost};
pub use setup::SetupRow;
pub use trust::Trust;

use skillsift_analyzer::summarize;
use skillsift_model::hosts::Installed;
use skillsift_model::{Item, Scope, SearchRoot, Tree, path, place_name};
use skillsift_rules::{Finding, Settings};

#[derive(Debug)]
pub struct Inventory {
    pub hosts: Vec<HostInventory>,
    /// Skills and agents in no folder that one of `hosts` reads.
    pub strays: Vec<Stray>,
}

#[derive(Clone, Copy)]
pub struct Query<'a> {
    /// The folder in which the hosts would be started.
    pub folder: &'a str,
    /// By default, those in use.
    pub hosts: Option<HostSet>,
    /// Whether the home directory counts.
    pub user: bool,
    /// Also give each host a row for the files that it does not see.
    pub unseen: bool,
    /// The model's context window in tokens, on which some budgets depend.
    pub context_window: Option<usize>,
    /// The packages in the home directory, whose files are among the items.
    pub installed: &'a [Installed],
    /// The value of an environment variable, by which a user can raise a cap.
    pub variable: fn(&str) -> Option<String>,
}

impl Query<'_> {
    fn max(&self, cap: &Cap) -> usize {
        let set =
            cap.setting.as_deref().zip(cap.variable_range).and_then(|(name, (least, most))| {
                Some((self.variable)(name)?.trim().parse::<usize>().ok()?.clamp(least, most))
            });
        set.unwrap_or(cap.max)
    }
}

#[derive(Debug)]
pub struct HostInventory {
    pub host: &'static Host,
    /// Those that need attention come first.
    pub rows: Vec<Row>,
    pub budgets: Vec<Budget>,
    pub setup: Vec<SetupRow>,
    /// Caps that are broken, and what else is wrong with the whole.
    pub problems: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct Row {
    pub kind: Kind,
    /// The name by which the host knows it.
    pub name: String,
    /// As the host reads it, if it loads the file and has one.
    pub description: Option<String>,
    /// The path by which the host reaches it.
    pub path: Arc<str>,
    /// The same for every host, wherever links lead.
    pub file: Arc<str>,
    /// `None` where it is in none of the host's folders.
    pub scope: Option<RowScope>,
    pub state: State,
    /// For [`State::Unseen`], the state that it would have by itself in one of those folders.
    pub if_installed: Option<State>,
    pub reason: Option<String>,
    /// The file that shadows it or that it clashes with.
    pub rival: Option<Arc<str>>,
    pub effects: Option<Vec<&'static str>>,
    /// With the hash that an approval is stored under, where there are effects.
    pub trust: Option<(Trust, Option<String>)>,
    /// `None` where the model is not told of it.
    pub cost: Option<Cost>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowScope {
    Project,
    User,
    /// In a project below the folder.
    Nested,
    /// With the host's word for a package, and the package's name.
    Package(&'static str, String),
    /// The same, for a package in the home directory.
    Installed(&'static str, String),
}

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Skipped,
    /// It is past a cap.
    Dropped,
    /// It loads, but not as it was meant.
    Misread,
    Shadowed,
    /// It shares its name, and no file is sure to get it.
    Clashes,
    /// It waits for the user's approval.
    Pending,
    /// A setting switches it off.
    Off,
    /// It is in none of the host's folders.
    Unseen,
    Loads,
    /// Instructions that are sent only with certain files, or when the model asks.
    OnDemand,
    /// It loads, and only the user can call it.
    Manual,
}

#[derive(Debug)]
pub struct Stray {
    pub kind: Kind,
    pub name: String,
    pub path: Arc<str>,
    /// Other hosts that read its folder.
    pub readers: HostSet,
}

impl Inventory {
    pub fn take(tree: &Tree, mut items: Vec<Item>, query: Query<'_>) -> Self {
        items.retain(|item| !item.is_sample());
        let unread_roots = skillsift_model::add_explicit_roots(tree, &mut items);
        let manifests: Vec<_> = items.extract_if(.., |item| item.kind == Kind::Manifest).collect();
        let is_instructions =
            |item: &mut Item| matches!(item.kind, Kind::Instructions | Kind::Rule);
        let instructions: Vec<_> = items.extract_if(.., is_instructions).collect();
        let is_setup =
            |item: &mut Item| matches!(item.kind, Kind::Settings | Kind::Hooks | Kind::Mcp);
        let setups: Vec<_> = items.extract_if(.., is_setup).collect();
        let shown_by_setup = in_use(tree, &instructions, query);
        items.retain(|item| item.kind.has(skillsift_hosts::Capability::Name));
        // Any folder named `skills` is some host's root, but only for a host started beside it.
        let installed = Packages::new(query.installed.iter());
        for item in &mut items {
            // A package may have other hosts' manifests too, but only one has installed it.
            if let Some(package) = installed.around(&item.path) {
                item.root_matches.retain(|it| {
                    it.search_root.host.id == package.host.id && it.search_root.in_use
                });
            }
            item.root_matches.retain(|it| {
                it.search_root.in_use || scope_of(&it.search_root, query.folder) != RowScope::Nested
            });
        }
        let used = || in_use(tree, &items, query).iter().chain(shown_by_setup.iter()).collect();
        let chosen = query.hosts.unwrap_or_else(used);
        let survey = |id| {
            let settings = switches::Settings::read(tree, id, query);
            let defects = defects::Defects::find(tree, id, &setups);
            let setup = setup::rows(tree, id, &instructions, &settings, &defects, query);
            let mut one =
                HostInventory { setup, ..survey::survey(tree, id, &items, &settings, query) };
            let told =
                |it: &Finding| format!("in {}, {}", settings.shown(&it.location.path), it.message);
            one.problems.extend(defects.refusals().map(told));
            one
        };
        let mut hosts: Vec<_> = chosen.iter().map(survey).collect();
        held::add(tree, &manifests, query.hosts, &mut hosts);
        for (id, root) in unread_roots {
            let problem = format!("an agent names the root `{root}`, where no skill was found");
            let of_host = hosts.iter_mut().filter(|one| one.host.id == id);
            of_host.for_each(|one| one.problems.push(problem.clone()));
        }
        hosts.retain(|one| query.hosts.is_some() || one.sees_any());
        hosts.sort_by_key(|one| {
            one.rows.iter().all(|row| row.scope == Some(RowScope::User)) && !query.unseen
        });
        // A collection is for no host in particular, so it is held against all that read folders.
        if hosts.is_empty() && query.unseen {
            let all = HostId::ALL.iter().filter(|id| has_folders(id.data()));
            hosts.extend(all.copied().map(survey).filter(|one| !one.rows.is_empty()));
        }
        let strays = items.iter().filter_map(|item| stray(tree, item, chosen)).collect();
        Self { hosts, strays }
    }

    /// Keeps only the skills, agents and commands that go by `name`, with or without a prefix, or
    /// whose file or folder does. Returns the names of the others.
    pub fn keep_named(&mut self, name: &str) -> Vec<String> {
        let name = name.trim_start_matches(['/', '$', '@']);
        let mut others = Vec::new();
        let mut is_named = |own: &str, file: &str, kind, is_skipped: bool| {
            let place = place_name(kind, file);
            let bare = |name: &str| name.rsplit(':').next().unwrap_or_default().to_lowercase();
            others.push(own.to_owned());
            // A misplaced skill is asked for by its file's name, or by the folder in the root.
            let in_root = file.rsplit_once("/skills/").map(|it| path::stem(path::first_name(it.1)));
            let misplaced = in_root.filter(|_| is_skipped);
            [own, place].into_iter().chain(misplaced).any(|it| bare(it) == bare(name))
        };
        for one in &mut self.hosts {
            one.rows.retain(|row| {
                is_named(&row.name, &row.file, row.kind, row.state == State::Skipped)
            });
            one.budgets.retain(|budget| one.rows.iter().any(|row| budget.counts(row)));
            one.setup.clear();
        }
        self.hosts.retain(|one| !one.rows.is_empty());
        self.strays.retain(|stray| is_named(&stray.name, &stray.path, stray.kind, false));
        others
    }
}

impl HostInventory {
    fn sees_any(&self) -> bool {
        self.rows.iter().any(|row| row.state != State::Unseen)
            || !self.setup.is_empty()
            || !self.problems.is_empty()
    }

    /// What the listings and the instructions cost on every turn.
    pub fn tokens_a_turn(&self) -> usize {
        let always = self.setup.iter().filter(|row| row.state == State::Loads);
        let listings = self.budgets.iter().map(|budget| budget.tokens);
        listings.chain(always.filter_map(|row| row.tokens)).sum()
    }
}

impl State {
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Skipped => "skipped",
            Self::Dropped => "dropped",
            Self::Misread => "misread",
            Self::Shadowed => "shadowed",
            Self::Clashes => "clashes",
            Self::Pending => "pending",
            Self::Off => "off",
            Self::OnDemand => "on-demand",
            Self::Unseen => "unseen",
            Self::Loads => "loads",
            Self::Manual => "manual",
        }
    }

    pub const fn is_loaded(self) -> bool {
        matches!(self, Self::Loads | Self::Manual | Self::Misread | Self::Clashes)
    }
}

impl RowScope {
    pub fn as_str(&self) -> &'static str {
        match self {
            Self::Project => "project",
            Self::User => "user",
            Self::Nested => "nested",
            Self::Package(noun, _) | Self::Installed(noun, _) => noun,
        }
    }
}

/// The hosts that own one of the roots, or whose marker is in the project or the home directory.
fn in_use(tree: &Tree, items: &[Item], query: Query<'_>) -> HostSet {
    let marked = |host: &Host, base: &str| host.markers.iter().any(|marker| tree.has(base, marker));
    let bases = [Some(query.folder), tree.home().filter(|_| query.user)];
    let by_marker = |id: &HostId| bases.iter().flatten().any(|base| marked(id.data(), base));
    let by_root = items.iter().flat_map(Item::roots).filter(|it| it.in_use).map(|it| it.host.id);
    by_root.chain(HostId::ALL.iter().copied().filter(by_marker)).collect()
}

fn has_folders(host: &Host) -> bool {
    host.files.values().any(|profile| profile.kind == Kind::Skill && !profile.roots.is_empty())
}

fn stray(tree: &Tree, item: &Item, chosen: HostSet) -> Option<Stray> {
    let readers: HostSet = item.roots().map(|root| root.host.id).collect();
    if readers.iter().any(|id| chosen.contains(id)) {
        return None;
    }
    let summary = summarize(tree, &Settings::default(), item)?;
    Some(Stray { kind: item.kind, name: summary.name, path: summary.path, readers })
}

/// Installed packages by their roots.
struct Packages<'a>(FxHashMap<&'a str, &'a Installed>);

impl<'a> Packages<'a> {
    fn new(all: impl DoubleEndedIterator<Item = &'a Installed>) -> Self {
        Self(all.rev().map(|package| (&*package.root, package)).collect())
    }

    fn around(&self, file: &str) -> Option<&'a Installed> {
        path::ancestors(file).find_map(|above| self.0.get(above).copied())
    }
}

fn scope_of(root: &SearchRoot, folder: &str) -> RowScope {
    match &root.scope {
        Scope::User => RowScope::User,
        Scope::Package(package) => RowScope::Package(package.noun(), package.name.clone()),
        Scope::Project if path::is_within(folder, &root.base) => RowScope::Project,
        Scope::Project => RowScope::Nested,
    }
}
