//! The settings that switch a skill, an agent, a plugin, a server or the hooks off.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use skillsift_hosts::{HostId, Kind, State as Switch, Switched};
use skillsift_model::hosts::Installed;
use skillsift_model::setup::{self, SetupFile};
use skillsift_model::{Package, Tree, path};

use super::{Packages, Query, Row, RowScope, State};

/// One host's settings for a session, the strongest first.
pub(super) struct Settings<'a> {
    pub(super) files: Vec<Arc<SetupFile>>,
    /// One for each file.
    indexes: Vec<Index>,
    pub(super) installed: Vec<&'a Installed>,
    tree: &'a Tree,
    folder: &'a str,
}

/// The places of one file's switches, which may be hundreds: each installed plugin has one.
#[derive(Default)]
struct Index {
    /// In lower case, as the patterns are.
    by_name: FxHashMap<String, Vec<usize>>,
    patterns: Vec<(String, usize)>,
    for_all: Vec<usize>,
}

impl Index {
    fn of(file: &SetupFile) -> Self {
        let mut index = Self::default();
        for (at, switch) in file.setup.switches.iter().enumerate() {
            match switch.name.as_deref().map(str::to_lowercase) {
                Some(name) if name.contains(|c| r"*?[]{}\!,".contains(c)) => {
                    index.patterns.push((name, at))
                }
                Some(name) => index.by_name.entry(name).or_default().push(at),
                None => index.for_all.push(at),
            }
        }
        index
    }

    fn naming(&self, name: &str) -> impl Iterator<Item = usize> {
        let matching = self.patterns.iter().filter(move |it| fast_glob::glob_match(&it.0, name));
        self.by_name.get(name).into_iter().flatten().copied().chain(matching.map(|it| it.1))
    }
}

impl<'a> Settings<'a> {
    pub(super) fn read(tree: &'a Tree, host: HostId, query: Query<'a>) -> Self {
        let home = tree.home().filter(|home| query.user && *home != query.folder);
        let bases = [query.folder].into_iter().chain(home);
        let mut files: Vec<_> = bases.flat_map(|base| setup::files(tree, base, host)).collect();
        files.sort_by_key(|file| file.layer as usize);
        let installed = query.installed.iter().filter(|one| one.host.id == host).collect();
        let indexes = files.iter().map(|file| Index::of(file)).collect();
        Self { files, indexes, installed, tree, folder: query.folder }
    }

    /// What the strongest file that speaks of one of `names` says, and which file that is. Within
    /// a file the last word counts.
    pub(super) fn state(&self, of: Switched, names: &[&str]) -> Option<(Switch, String)> {
        let names: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
        self.files.iter().zip(&self.indexes).find_map(|(file, index)| {
            let switches = &file.setup.switches;
            let naming = names.iter().flat_map(|name| index.naming(name));
            let named = naming.filter(|&at| switches[at].of == of).max().map(|at| &switches[at]);
            let mut for_all = index.for_all.iter().map(|&at| &switches[at]);
            let switch =
                named.or_else(|| for_all.find(|it| it.of == of && it.state == Switch::Off))?;
            Some((switch.state, self.shown(&file.path)))
        })
    }

    /// Why an installed package is off, if it is.
    pub(super) fn why_off(&self, package: &Installed) -> Option<String> {
        let noun = package.noun();
        match (self.state(Switched::Plugin, &[&package.id]), &package.disabled_by) {
            (Some((Switch::Off, file)), _) => Some(format!("its {noun} is off in {file}")),
            (_, Some(file)) => Some(format!("its {noun} is off in {}", self.shown(file))),
            (None, _) if package.needs_enabling => {
                Some(format!("no setting switches its {noun} `{}` on", package.id))
            }
            _ => None,
        }
    }

    /// Whether a package starts off, and no file switches it on under any marketplace's name.
    pub(super) fn leaves_off(&self, package: &Package) -> bool {
        let is_named = |switch: &setup::Switch| {
            let name = switch.name.as_deref().and_then(|it| it.split('@').next());
            (switch.of, switch.state, name) == (Switched::Plugin, Switch::On, Some(&*package.name))
        };
        package.starts_off && !self.files.iter().flat_map(|it| &it.setup.switches).any(is_named)
    }

    pub(super) fn apply(&self, rows: &mut [Row]) {
        let packages = Packages::new(self.installed.iter().copied());
        for row in rows {
            let package = packages.around(&row.file);
            if let Some(package) = package {
                row.scope = Some(RowScope::Installed(package.noun(), package.name().to_owned()));
            }
            if !row.state.is_loaded() {
                continue;
            }
            let of = if row.kind == Kind::Agent { Switched::Agent } else { Switched::Skill };
            let names = [&*row.name, &row.file, path::folder(&row.file)];
            match (package.and_then(|it| self.why_off(it)), self.state(of, &names)) {
                (Some(reason), _) => (row.state, row.reason) = (State::Off, Some(reason)),
                (_, Some((Switch::Off, file))) => {
                    (row.state, row.reason) = (State::Off, Some(format!("switched off in {file}")));
                }
                (_, Some((Switch::UserOnly, file))) => {
                    let reason = format!("{file} keeps it from the model");
                    (row.state, row.reason, row.cost) = (State::Manual, Some(reason), None);
                }
                (_, Some((Switch::NameOnly, file))) => {
                    row.reason = Some(format!("{file} has it listed without its description"));
                    row.cost = row.cost.map(|_| super::cost::of_name(&row.name));
                }
                _ => {}
            }
        }
    }

    pub(super) fn shown(&self, file: &str) -> String {
        let in_home = self.tree.home().and_then(|home| path::below(file, home));
        match in_home.filter(|below| below.starts_with('.')) {
            Some(below) => format!("~/{below}"),
            None => path::relative(file, self.folder),
        }
    }
}
