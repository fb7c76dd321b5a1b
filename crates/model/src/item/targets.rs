//! Choosing the hosts that an item is judged for.

use skillsift_hosts::{Capability, Defect, HostId, HostSet, Key, Kind, Profile};
use skillsift_syntax::Node;
use skillsift_syntax::prose::FolderKind;

use super::placement::{by_suffix, in_agent_folder};
use super::{Item, RootMatch, Target, manifest};
use crate::{Document, path};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HostChoice {
    /// From where each file lies and what it holds.
    #[default]
    Infer,
    Named(HostSet),
}

impl HostChoice {
    /// The name for every host but those that count only when named.
    pub const ALL: &str = "all";

    pub fn named(self) -> Option<HostSet> {
        match self {
            Self::Named(hosts) => Some(hosts),
            Self::Infer => None,
        }
    }

    /// Names that are no host's are passed over.
    pub fn of_names<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Self {
        let is_named = |id: &HostId| {
            let mut names = names.clone();
            names.any(|name| {
                name == id.as_str() || (name == Self::ALL && !id.data().only_when_named)
            })
        };
        let hosts: HostSet = HostId::ALL.iter().copied().filter(is_named).collect();
        if hosts.is_empty() { Self::Infer } else { Self::Named(hosts) }
    }
}

impl Item {
    /// The hosts to judge the item for; none if its content shows that it is nothing to check.
    pub fn targets(&self, choice: HostChoice, document: &Document<'_>) -> Vec<Target> {
        let chosen = |id| choice.named().is_none_or(|hosts| hosts.contains(id));
        if manifest::is_recognised(self) {
            return manifest::targets(self, document)
                .filter(|target| chosen(target.id()))
                .collect();
        }
        if !self.kind.has(Capability::Portable) {
            let reads = |id: &HostId| {
                let is_named = choice != HostChoice::Infer;
                chosen(*id)
                    && self.roots().any(|root| root.host.id == *id && (root.in_use || is_named))
            };
            let hosts = HostId::ALL.iter().copied().filter(reads);
            let mut targets: Vec<_> = hosts.filter_map(|id| self.target(id)).collect();
            // Several hosts read a plugin's `hooks/hooks.json`, and its events show whom it is for.
            if self.kind == Kind::Hooks && choice == HostChoice::Infer {
                let events = document.data().get_entries("hooks");
                let known = |target: &Target| {
                    let own = &target.host.hooks.events;
                    events.iter().filter(|it| own.contains_key(&*it.key)).count()
                };
                let most = targets.iter().map(known).max();
                targets.retain(|target| Some(known(target)) == most);
            }
            return targets;
        }
        let has = |key| document.entry(key).is_some();
        let in_root = self.roots().any(|root| root.in_use);
        let convincing = if in_root {
            has("name") || has("description")
        } else {
            self.looks_like_agent(document)
        };
        if self.is_tentative() && !convincing || self.is_stray_page(document) {
            return Vec::new();
        }
        match choice {
            HostChoice::Named(hosts) => hosts.iter().filter_map(|id| self.target(id)).collect(),
            HostChoice::Infer if self.is_sample() && self.kind == Kind::Skill => {
                vec![self.portable()]
            }
            HostChoice::Infer if !in_root && !has("name") && self.may_be_page() => Vec::new(),
            HostChoice::Infer => self.inferred(document),
        }
    }

    /// A `skill.md` in lower case, in a manual and not in a collection, is a page about skills.
    fn may_be_page(&self) -> bool {
        let inside = path::below(self.folder(), &self.boundary).unwrap_or_default();
        self.kind == Kind::Skill
            && !self.is_untrusted()
            && path::name(&self.path) == "skill.md"
            && FolderKind::Manual.is_in(inside)
            && !inside.split('/').any(|name| name == "skills")
    }

    /// `.claude/SKILL.md` or `.claude/plans/skill.md` with no frontmatter is a page about skills.
    fn is_stray_page(&self, document: &Document<'_>) -> bool {
        let is_stray = |it: &RootMatch| {
            it.obstacle == Some(Defect::Misplaced)
                && (it.below.is_empty() || &*it.below == "skill.md")
        };
        self.kind == Kind::Skill
            && document.frontmatter.is_none()
            && !self.is_untrusted()
            && self.root_matches.iter().any(is_stray)
    }

    /// Documentation pages have `title` and `description`; agents have a name, tools or a mode.
    fn looks_like_agent(&self, document: &Document<'_>) -> bool {
        let count = |keys: &[&str]| keys.iter().filter(|key| document.entry(key).is_some()).count();
        let needed = if in_agent_folder(&self.path) { 2 } else { 3 };
        count(&["name", "description", "tools", "model", "mode"]) >= needed
    }

    fn inferred(&self, document: &Document<'_>) -> Vec<Target> {
        let in_use = |id| self.roots().any(|root| root.in_use && root.host.id == id);
        // In one host's own folder, a name's ending brings in no other host.
        let is_placed = self.found_in().any(|root| root.is_hidden() && root.package().is_none());
        let named_for = |id| {
            self.kind == Kind::Agent
                && !is_placed
                && by_suffix(&self.path).any(|target| target.id() == id)
        };
        let mut hosts: Vec<_> =
            HostId::ALL.iter().copied().filter(|&id| in_use(id) || named_for(id)).collect();
        if hosts.is_empty() {
            let marked = skillsift_hosts::profiles().filter(|(_, profile)| {
                profile.kind == self.kind
                    && profile.marker_names.iter().any(|name| document.data().get(name).is_some())
                    && has_marker(document.data(), profile.keys.iter())
            });
            hosts.extend(marked.map(|(host, _)| host.id));
        }
        // A registry offers a stranger's skill to every host, whatever its README says.
        if hosts.is_empty() && !self.is_untrusted() {
            hosts.extend(self.installed_for.iter());
        }
        if hosts.is_empty() {
            return vec![self.portable()];
        }
        hosts.into_iter().filter_map(|id| self.target(id)).collect()
    }

    /// One host's view: from its best root if it has one, else as if the file were handed to it.
    pub fn target(&self, id: HostId) -> Option<Target> {
        let host = id.data();
        let own = self.root_matches.iter().filter(|it| it.search_root.host.id == id);
        let best = own.min_by_key(|RootMatch { search_root, obstacle, below, .. }| {
            (obstacle.is_some(), !search_root.declared, search_root.rank, below.len())
        });
        let reads = |profile: &&Profile| {
            profile.kind == self.kind && profile.format == self.format && !profile.portable
        };
        let profile = best
            .map(|root_match| root_match.search_root.profile)
            .or_else(|| host.files.values().find(reads))?;
        Some(Target { host, profile, root_match: best.cloned() })
    }

    fn portable(&self) -> Target {
        let mut profiles = skillsift_hosts::profiles();
        let found = profiles.find(|(_, profile)| profile.portable && profile.kind == self.kind);
        let (host, profile) = found.expect("only skills and agents can lack a host");
        Target { host, profile, root_match: None }
    }
}

fn has_marker<'k>(data: &Node<'_>, mut keys: impl Iterator<Item = (&'k String, &'k Key)>) -> bool {
    keys.any(|(name, key)| {
        (key.marker || !key.keys.is_empty())
            && data.get(name).is_some_and(|value| {
                key.marker || has_marker(value, key.keys.iter()) || has_marker_in_text(value, key)
            })
    })
}

/// OpenClaw takes `metadata` as JSON5 text too.
fn has_marker_in_text(value: &Node<'_>, key: &Key) -> bool {
    let Some(text) = value.string().filter(|text| text.trim_start().starts_with('{')) else {
        return false;
    };
    key.keys.iter().any(|(name, nested)| nested.marker && text.contains(name.as_str()))
}
