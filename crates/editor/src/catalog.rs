//! A project's items, indexed so that an edit costs only the cross-file work that it touches.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_analyzer::check_across;
use skillsift_hosts::HostId;
use skillsift_model::{Item, RootFor, Tree, path, project_root};
use skillsift_rules::{Finding, LoadStatus, Summary};

#[derive(Default)]
pub struct Catalog {
    members: BTreeMap<Arc<str>, Member>,
    /// The main file of each skill, by its folder.
    bundles: FxHashMap<Box<str>, Arc<str>>,
    /// By [`key`].
    by_name: FxHashMap<String, BTreeSet<Arc<str>>>,
    /// The items that name a skill or an agent.
    referrers: FxHashSet<Arc<str>>,
    /// By [`Summary::pools`].
    pools: FxHashMap<HostId, BTreeSet<Arc<str>>>,
}

pub struct Member {
    pub item: Item,
    /// `None` while the file's content shows it to be nothing to check.
    pub summary: Option<Summary>,
}

/// What all spellings of a name that could collide or match have in common.
fn key(name: &str) -> String {
    skillsift_model::suggest::fold(name.rsplit([':', '/']).next().unwrap_or(name))
}

impl Member {
    pub(super) fn statuses(&self) -> &[LoadStatus] {
        self.summary.as_ref().map_or(&[], |summary| &summary.statuses)
    }

    /// How it stands with one host.
    pub(super) fn status(&self, host: HostId) -> Option<&LoadStatus> {
        self.statuses().iter().find(|status| status.target.id() == host)
    }

    /// Every name that some host knows it by.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let identities = self.statuses().iter().map(|status| &*status.identity);
        self.summary.iter().map(|summary| &*summary.name).chain(identities)
    }

    fn pools(&self) -> impl Iterator<Item = HostId> {
        self.summary.iter().flat_map(|summary| summary.pools(usize::MAX))
    }

    /// The folder whose items can use its name: its project, its package or its collection.
    pub(super) fn scope(&self) -> &str {
        let item = &self.item;
        let bases = item.roots().map(|root| if root.is_personal() { "" } else { &root.base });
        bases.min_by_key(|base| base.len()).unwrap_or_else(|| {
            let own = item.holder();
            let mut above = path::ancestors_within(own, &item.boundary);
            let collection = above.find(|it| matches!(path::name(it), "skills" | "agents"));
            collection.map_or(own, path::folder)
        })
    }

    /// The folder whose items might mention it, by a path or by a name with its package's before it.
    pub(super) fn reach(&self, tree: &Tree) -> &str {
        project_root(tree, self.scope(), RootFor::Uses(&self.item))
    }
}

impl Catalog {
    pub fn get(&self, path: &str) -> Option<&Member> {
        self.members.get(path)
    }

    pub fn members(&self) -> impl Iterator<Item = &Member> {
        self.members.values()
    }

    /// The item that is this file, and then the skill that bundles it.
    pub fn owners(&self, file: &str) -> impl Iterator<Item = &Member> + use<'_> {
        let skill = path::ancestors(file).find_map(|above| self.bundles.get(above));
        self.get(file)
            .into_iter()
            .chain(skill.filter(|main| ***main != *file).and_then(|main| self.get(main)))
    }

    pub(super) fn within(&self, folder: &str) -> impl Iterator<Item = &Member> + use<'_> {
        // `0` is the character after `/`.
        let (first, beyond) = (format!("{folder}/"), format!("{folder}0"));
        self.members
            .range::<str, _>((Bound::Included(&*first), Bound::Excluded(&*beyond)))
            .map(|it| it.1)
    }

    /// The items with a name that is like this one.
    pub(super) fn called(&self, name: &str) -> impl Iterator<Item = &Member> + use<'_> {
        self.by_name.get(&key(name)).into_iter().flatten().filter_map(|path| self.get(path))
    }

    pub fn insert(&mut self, item: Item, summary: Option<Summary>) {
        let path = item.path.clone();
        self.pools.values_mut().for_each(|pool| _ = pool.remove(&path));
        for name in self.members.remove(&path).iter().flat_map(Member::names).map(key) {
            let Some(paths) = self.by_name.get_mut(&name) else { continue };
            paths.remove(&path);
            // Every prefix of a name passes through here as it is typed.
            if paths.is_empty() {
                self.by_name.remove(&name);
            }
        }
        if item.has_bundle() {
            self.bundles.insert(item.folder().into(), path.clone());
        }
        match summary.as_ref().is_some_and(|summary| !summary.references.is_empty()) {
            true => self.referrers.insert(path.clone()),
            false => self.referrers.remove(&path),
        };
        let member = Member { item, summary };
        for name in member.names() {
            self.by_name.entry(key(name)).or_default().insert(path.clone());
        }
        for host in member.pools() {
            self.pools.entry(host).or_default().insert(path.clone());
        }
        self.members.insert(path, member);
    }

    /// The items that share a pool with this one.
    fn pooled_with(&self, path: &str) -> impl Iterator<Item = &Arc<str>> + use<'_> {
        let hosts = self.get(path).into_iter().flat_map(Member::pools);
        hosts.filter_map(|host| self.pools.get(&host)).flatten()
    }

    /// Inserts an item, and returns the items whose findings can differ as a result, itself among them.
    pub fn replace(&mut self, item: Item, summary: Option<Summary>) -> Vec<Arc<str>> {
        let path = item.path.clone();
        let outward = |catalog: &Self| {
            let member = catalog.get(&path);
            let names: Vec<_> =
                member.into_iter().flat_map(Member::names).map(str::to_owned).collect();
            let summary = member.and_then(|member| member.summary.as_ref());
            let statuses = summary.iter().flat_map(|summary| &summary.statuses);
            let statuses: Vec<_> =
                statuses.map(|it| (it.target.id(), it.skipped.clone())).collect();
            (names, statuses, summary.map(|summary| (summary.manual_only, summary.anchor.span)))
        };
        let has_links = |catalog: &Self| {
            let summary = catalog.get(&path).and_then(|member| member.summary.as_ref());
            summary.is_some_and(|it| it.links.is_some())
        };
        let (before, had_links) = (outward(self), has_links(self));
        let pooled_before: Vec<_> = self.pooled_with(&path).cloned().collect();
        self.insert(item, summary);
        let after = outward(self);
        let namesakes = before.0.iter().chain(&after.0).flat_map(|name| self.called(name));
        let mut affected: Vec<_> = namesakes.map(|member| member.item.path.clone()).collect();
        if before != after {
            affected.extend(self.referrers.iter().cloned());
        }
        if before != after || had_links || has_links(self) {
            affected.extend(pooled_before.into_iter().chain(self.pooled_with(&path).cloned()));
        }
        affected.push(path);
        affected
    }

    /// The cross-file findings in these items, as if the whole project had been compared, less the `excluded` files.
    pub fn check_across(&self, items: &[&str], excluded: impl Fn(&str) -> bool) -> Vec<Finding> {
        let members: Vec<_> = items.iter().filter_map(|item| self.get(item)).collect();
        let references = || members.iter().flat_map(|it| &it.summary).flat_map(|it| &it.references);
        let own_names = members.iter().flat_map(|member| member.names());
        let names: FxHashSet<_> =
            own_names.chain(references().map(|it| &*it.name)).map(key).collect();
        let namesakes = names.iter().filter_map(|name| self.by_name.get(name)).flatten();
        let mut compared: BTreeSet<&str> =
            namesakes.map(|path| &**path).chain(items.iter().copied()).collect();
        let hosts: FxHashSet<_> = members.iter().flat_map(|member| member.pools()).collect();
        let pooled = hosts.iter().filter_map(|host| self.pools.get(host)).flatten();
        compared.extend(pooled.map(|path| &**path));
        compared.retain(|path| !excluded(path));
        let findings = self.compare(&compared, items);

        // Only a name that leads nowhere needs the other names, to suggest the nearest.
        let places: FxHashSet<_> =
            references().map(|it| (&it.location.path, it.location.span)).collect();
        let dangling = findings
            .iter()
            .map(|it| &it.location)
            .filter(|it| places.contains(&(&it.path, it.span)));
        let around = |member| {
            [Member::scope(member), path::ancestors(&member.item.path).nth(3).unwrap_or_default()]
        };
        let folders: BTreeSet<_> =
            dangling.filter_map(|it| self.get(&it.path)).flat_map(around).collect();
        if folders.is_empty() {
            return findings;
        }
        let others = folders.into_iter().flat_map(|folder| self.within(folder));
        compared.extend(
            others
                .filter(|it| it.item.kind.has(skillsift_hosts::Capability::Name))
                .map(|it| &*it.item.path)
                .filter(|it| !excluded(it)),
        );
        self.compare(&compared, items)
    }

    fn compare(&self, compared: &BTreeSet<&str>, asked: &[&str]) -> Vec<Finding> {
        let summaries: Vec<_> =
            compared.iter().filter_map(|path| self.get(path)?.summary.as_ref()).collect();
        let asked: FxHashSet<_> = asked.iter().copied().collect();
        let mut findings = check_across(&summaries);
        findings.retain(|finding| asked.contains(&*finding.location.path));
        findings
    }
}
