//! Deciding what a file is, from its place alone.

use skillsift_hosts::{Capability, Format, Kind, Profile};
use skillsift_syntax::prose::FolderKind;

use super::{
    Extent, Item, Purpose, Recognition, RootMatch, Scope, SearchRoot, Target, manifest,
    search_roots_above, skill_file,
};
use crate::{Document, Tree, path};

/// Folders that hold agents in a collection with no sign of a host.
const AGENT_FOLDERS: [&str; 3] = ["agents", "subagents", "sub-agents"];

/// A file, and the paths by which it was reached.
#[derive(Clone, Debug)]
pub struct FoundFile<'a> {
    /// Only its last name can be a link.
    pub path: &'a str,
    /// Other paths that lead to it through links.
    pub aliases: &'a [String],
    /// The project that holds it. No link is followed out of this folder.
    pub boundary: &'a str,
    /// The user named this very file.
    pub named: bool,
}

/// A quick test of a path that is in no host's root: could [`Item::place`] accept it?
pub fn may_be_item(path: &str) -> bool {
    let name = path::name(path);
    if !name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md")) {
        return manifest::may_be(path);
    }
    is_skill_name(name) || by_suffix(path).next().is_some() || in_agent_folder(path)
}

/// Below such a folder of a skill, another skill or a manifest is material for that skill.
fn holds_material(name: &str) -> bool {
    name == "references" || FolderKind::of(name).is_some_and(|kind| kind != FolderKind::Manual)
}

fn is_skill_name(name: &str) -> bool {
    name.eq_ignore_ascii_case("SKILL.md")
}

pub(super) fn in_agent_folder(path: &str) -> bool {
    path.rsplit('/').skip(1).take(3).any(|name| AGENT_FOLDERS.contains(&name))
}

pub(super) fn by_suffix(path: &str) -> impl Iterator<Item = Target> {
    let has_suffix = move |profile: &Profile| {
        profile.kind.has(Capability::Prose)
            && profile.suffixes.iter().any(|suffix| path.ends_with(suffix))
    };
    let profiles = skillsift_hosts::profiles().filter(move |(_, profile)| has_suffix(profile));
    profiles.map(|(host, profile)| Target { host, profile, root_match: None })
}

/// The folder of the nearest skill above `path`, within the project.
pub(super) fn enclosing_skill<'a>(tree: &Tree, path: &'a str, boundary: &str) -> Option<&'a str> {
    let mut above =
        path::ancestors(path).skip(1).take_while(|above| path::is_within(above, boundary));
    above.find(|above| skill_file(tree, above).is_some())
}

impl Item {
    /// What the file is, going by its place alone; `None` if it is nothing to check.
    pub fn place(tree: &Tree, found_file: &FoundFile<'_>) -> Option<Self> {
        let FoundFile { path, boundary, .. } = *found_file;
        let format = Document::data_format(path::name(path)).unwrap_or(Format::Markdown);
        let mut item = Self::unplaced(Kind::Skill, format, path, boundary);
        for route in found_file.aliases.iter().map(String::as_str).chain([path]) {
            search_roots_above(tree, route, |search_root, seen| {
                item.root_matches.extend(RootMatch::find(tree, search_root, seen))
            });
        }
        if is_skill_name(path::name(path))
            && let Some(main_file) = skill_file(tree, path::folder(path))
        {
            return (main_file == path).then(|| item.into_skill(tree));
        }
        let skill = enclosing_skill(tree, path, boundary);
        super::lookalikes::drop_from(tree, &mut item, skill);
        // Inside a skill, only a root that starts there can make a file more than a bundled one.
        let counts = |root_match: &RootMatch| {
            *root_match.path != *path
                || skill.is_none_or(|skill| path::is_within(&root_match.search_root.base, skill))
        };
        if let Some(placed) = item.by_fixed_place(counts).or_else(|| manifest::place(&item)) {
            let mut between =
                skill.and_then(|skill| path::below(path, skill)).unwrap_or_default().split('/');
            let is_sample = !found_file.named && between.any(holds_material);
            return (!is_sample).then_some(placed);
        }
        item.root_matches.retain(|root_match| {
            counts(root_match) && root_match.search_root.profile.kind.has(Capability::Portable)
        });
        if item.roots().any(|root| root.in_use) {
            return Some(item.into_root_member());
        }
        let by_suffix = by_suffix(path).next().is_some();
        let portable = found_file.named || in_agent_folder(path);
        let is_agent = path.ends_with(".md") && skill.is_none() && (by_suffix || portable);
        item.root_matches.retain(|root_match| root_match.search_root.profile.kind == Kind::Agent);
        let recognition = if by_suffix { Recognition::Certain } else { Recognition::Tentative };
        is_agent.then_some(Self { kind: Kind::Agent, recognition, ..item })
    }

    /// A file that only its place can make what it is, such as `.mcp.json` or a rule file. The
    /// nearest root decides.
    fn by_fixed_place(&self, counts: impl Fn(&RootMatch) -> bool) -> Option<Self> {
        let Profile { kind, format, .. } = *self.nearest_profile(&counts)?;
        // A plugin's `.mcp.json` is no project's, though it lies where a project's would.
        let is_packaged = |it: &RootMatch| matches!(it.search_root.scope, Scope::Package(_));
        let mut of_kind = self.root_matches.iter().filter(|it| it.search_root.profile.kind == kind);
        let in_package = kind == Kind::Mcp && of_kind.any(is_packaged);
        let alike = |it: &&RootMatch| {
            it.search_root.profile.kind == kind && counts(it) && (is_packaged(it) || !in_package)
        };
        (!kind.has(Capability::Portable)).then(|| Self {
            kind,
            format,
            root_matches: self.root_matches.iter().filter(alike).cloned().collect(),
            ..self.clone()
        })
    }

    /// The profile of the nearest root in use. A root in which the host finds the file comes first.
    fn nearest_profile(&self, counts: impl Fn(&RootMatch) -> bool) -> Option<&'static Profile> {
        let in_use = self.root_matches.iter().filter(|it| it.search_root.in_use && counts(it));
        Some(in_use.min_by_key(|it| (it.obstacle.is_some(), it.below.len()))?.search_root.profile)
    }

    /// Whether a project's tests or its archive keep the item, going by the folders between `start`
    /// and it.
    /// Below a folder of skills, agents or commands, `tests` is a topic like any other.
    pub fn is_fixture(&self, start: &str) -> bool {
        let names = path::below(self.holder(), start).unwrap_or_default().split('/');
        let mut names = names.take_while(|name| !["skills", "agents", "commands"].contains(name));
        // Settings and instructions in `templates` or `docs` are written for another project.
        let is_setup = !self.kind.has(Capability::Portable) && self.kind != Kind::Manifest;
        let is_fixture = names.any(|name| match FolderKind::of(name) {
            Some(FolderKind::Fixture) => true,
            Some(_) => is_setup && self.package().is_none(),
            None => false,
        });
        let mut above = path::ancestors(self.holder()).take_while(|it| it.len() > start.len());
        let archive = above.find(|it| FolderKind::of(path::name(it)) == Some(FolderKind::Record));
        // A host that searches its root to any depth loads what is archived there too.
        let is_loaded = |archive| self.found_in().any(|root| path::is_within(archive, &root.path));
        is_fixture || archive.is_some_and(|archive| !is_loaded(archive))
    }

    /// The roots in use in which a host finds the item.
    pub fn found_in(&self) -> impl Iterator<Item = &SearchRoot> {
        let found = self.root_matches.iter().filter(|found| found.obstacle.is_none());
        found.map(|found| &*found.search_root).filter(|root| root.in_use)
    }

    /// Whether it lies in a translation of the manual, such as `docs/ja`, where it is only read.
    pub fn is_translation(&self) -> bool {
        let inside = path::below(self.folder(), &self.boundary).unwrap_or_default();
        let mut names = inside.split('/').skip_while(|name| !matches!(*name, "docs" | "doc"));
        names.nth(1).is_some_and(|name| is_language(name) && name != "en")
    }

    fn into_skill(mut self, tree: &Tree) -> Self {
        // Hosts also load `commands/quote/SKILL.md`.
        self.root_matches
            .retain(|it| matches!(it.search_root.profile.kind, Kind::Skill | Kind::Command));
        self.root_matches.shrink_to_fit();
        self.extent = Extent::Folder;
        if !self.roots().any(|root| root.in_use || root.is_hidden()) {
            self.installed_for = super::Install::hosts_above(tree, self.folder(), &self.boundary);
        }
        let is_hosts_own = |it: &RootMatch| {
            it.search_root.profile.own_folder.as_deref() == Some(path::first_name(&it.below))
        };
        if self.root_matches.iter().any(is_hosts_own) {
            self.purpose = Purpose::Sample;
        }
        if let Some(outer) = enclosing_skill(tree, self.folder(), &self.boundary) {
            let mut between = path::below(self.folder(), outer).unwrap_or_default().split('/');
            let in_root =
                self.root_matches.iter().filter(|root_match| root_match.search_root.in_use);
            let (found, missed): (Vec<_>, Vec<_>) =
                in_root.partition(|root_match| root_match.obstacle.is_none());
            let in_a_root = missed
                .iter()
                .any(|root_match| !path::is_within(&root_match.search_root.path, outer));
            // An author who spells the outer file rightly means `skill.md` for a page of it.
            let is_page = path::name(&self.path) == "skill.md"
                && missed.is_empty()
                && found.is_empty()
                && tree.has(outer, "SKILL.md");
            if (found.is_empty() && in_a_root) || is_page || between.any(holds_material) {
                self.purpose = Purpose::Sample;
            }
        }
        self
    }

    /// An agent, a command or a misnamed skill, by the nearest root that holds it.
    fn into_root_member(mut self) -> Self {
        self.kind = self.nearest_profile(|_| true).map_or(Kind::Agent, |profile| profile.kind);
        self.root_matches.retain(|root_match| root_match.search_root.profile.kind == self.kind);
        let stem = path::stem(&self.path);
        let is_template = match self.kind {
            Kind::Agent => stem.ends_with(".template") || stem.eq_ignore_ascii_case("_template"),
            Kind::Skill => stem.to_ascii_lowercase().ends_with("template"),
            _ => false,
        };
        if is_template {
            self.purpose = Purpose::Sample;
        }
        let is_prose = stem.to_ascii_uppercase().starts_with("README")
            || !stem.contains(char::is_lowercase)
            || stem.starts_with('_')
            || matches!(stem, "index" | "template");
        let expected = |root_match: &RootMatch| {
            let nested = root_match.below.contains('/')
                && self.kind == Kind::Agent
                && !self.path.ends_with(".agent.md");
            // Any file among commands is one, and can run its `!` lines.
            let loads_all = root_match.search_root.loads_readme() || self.kind == Kind::Command;
            root_match.search_root.in_use
                && root_match.obstacle.is_none()
                && (loads_all || !(is_prose || nested))
        };
        if !self.root_matches.iter().any(expected) {
            self.recognition = Recognition::Tentative;
        }
        if self.kind.has(Capability::Bundle)
            && self.root_matches.iter().any(|root_match| root_match.below.contains('/'))
        {
            self.extent = Extent::Folder;
        }
        self
    }
}

/// `ja` or `zh-CN`.
pub fn is_language(name: &str) -> bool {
    const LANGUAGES: &str = "ar de en es fr hi id it ja ko nl pl pt ru th tr uk vi zh";
    let language = name.split(['-', '_']).next().filter(|_| name.len() <= 7).unwrap_or_default();
    LANGUAGES.split(' ').any(|known| known.eq_ignore_ascii_case(language))
}
