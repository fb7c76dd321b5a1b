//! The settings that switch a skill, an agent, a plugin, a server or the hooks off.

use std::sync::Arc;

use skillsift_hosts::{HostId, Kind, State as Switch, Switched};
use skillsift_model::hosts::Installed;
use skillsift_model::setup::{self, SetupFile};
use skillsift_model::{Tree, path};

use super::{Question, Reach, Row, State};

/// One host's settings for a session, the strongest first.
pub(super) struct Settings<'a> {
    pub(super) files: Vec<Arc<SetupFile>>,
    installed: Vec<&'a Installed>,
    tree: &'a Tree,
    folder: &'a str,
}

impl<'a> Settings<'a> {
    pub(super) fn read(tree: &'a Tree, host: HostId, question: Question<'a>) -> Self {
        let home = tree.home().filter(|home| question.user && *home != question.folder);
        let bases = [question.folder].into_iter().chain(home);
        let mut files: Vec<_> = bases.flat_map(|base| setup::files(tree, base, host)).collect();
        files.sort_by_key(|file| file.layer as usize);
        let installed = question.installed.iter().filter(|one| one.host.id == host).collect();
        Self { files, installed, tree, folder: question.folder }
    }

    /// What the strongest file that speaks of one of `names` says, and which file that is. Within
    /// a file the last word counts.
    pub(super) fn state(&self, of: Switched, names: &[&str]) -> Option<(Switch, String)> {
        let is_named = |pattern: &String| {
            let pattern = pattern.to_lowercase();
            names.iter().any(|name| fast_glob::glob_match(&pattern, name.to_lowercase()))
        };
        self.files.iter().find_map(|file| {
            let switches = || file.setup.switches.iter().filter(|switch| switch.of == of);
            let all_off = switches().find(|it| it.name.is_none() && it.state == Switch::Off);
            let named = switches().rfind(|switch| switch.name.as_ref().is_some_and(is_named));
            let (switch, file) = (named.or(all_off)?, self.shown(&file.path));
            Some((switch.state, file))
        })
    }

    /// The host's installed packages, each with why it is off, if it is.
    pub(super) fn packages(&self) -> impl Iterator<Item = (&'a Installed, Option<String>)> {
        self.installed.iter().map(|&package| {
            let noun = package.noun();
            let off = match (self.state(Switched::Plugin, &[&package.id]), &package.disabled_by) {
                (Some((Switch::Off, file)), _) => Some(format!("its {noun} is off in {file}")),
                (_, Some(file)) => Some(format!("its {noun} is off in {}", self.shown(file))),
                (None, _) if package.needs_enabling => {
                    Some(format!("no setting switches its {noun} `{}` on", package.id))
                }
                _ => None,
            };
            (package, off)
        })
    }

    pub(super) fn apply(&self, rows: &mut [Row]) {
        let packages: Vec<_> = self.packages().collect();
        for row in rows {
            let package = packages.iter().find(|(it, _)| path::is_within(&row.file, &it.root));
            if let Some((package, _)) = package {
                row.reach = Some(Reach::Installed(package.noun(), package.name().to_owned()));
            }
            if !row.state.is_loaded() {
                continue;
            }
            let of = if row.kind == Kind::Agent { Switched::Agent } else { Switched::Skill };
            let names = [&*row.name, &row.file, path::folder(&row.file)];
            match (package.and_then(|(_, off)| off.clone()), self.state(of, &names)) {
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
