//! What the hosts' data says of the keys in a page.

use skillsift_hosts::{Capability, Host, Key, Profile, Role};
use skillsift_model::Target;
use skillsift_syntax::{Entry, Node, Span};

use super::Page;

/// One host's definition of a key.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub host: &'static Host,
    pub profile: &'static Profile,
    pub key: &'static Key,
    /// It holds permission rules, which are written as tools are.
    lists_rules: bool,
}

impl Definition {
    pub fn is_portable(&self) -> bool {
        self.profile.portable
    }

    pub fn lists_tools(&self) -> bool {
        self.lists_rules
            || matches!(
                self.key.role,
                Some(Role::GrantTools | Role::DenyTools | Role::ApproveTools)
            )
    }
}

type Reader = (&'static Host, &'static Profile);

/// The key at the end of a chain of keys, for each reader that has it.
pub(super) fn definitions(readers: &[Reader], keys: &[&str]) -> Vec<Definition> {
    let find = |&(host, profile): &Reader| {
        let (first, nested) = keys.split_first()?;
        let top = profile.keys.get(*first).or_else(|| profile.keys.get("*"))?;
        let key = nested
            .iter()
            .try_fold(top, |key, name| key.keys.get(*name).or_else(|| key.keys.get("*")))?;
        let lists_rules = profile.setup.rules.contains_key(&keys.join("/"));
        Some(Definition { host, profile, key, lists_rules })
    };
    readers.iter().filter_map(find).collect()
}

impl<'a> Page<'a> {
    pub(super) fn is_portable(&self) -> bool {
        self.targets.iter().all(|target| target.profile.portable)
    }

    /// The page's hosts. A portable file may use any host's keys and tools, so then all the others follow.
    pub(super) fn readers(&self) -> Vec<Reader> {
        let own = self.targets.iter().map(|target: &Target| (target.host, target.profile));
        own.chain(if self.is_portable() { self.all_readers() } else { Vec::new() }).collect()
    }

    /// The page's targets or, for a portable file, each host's view of it.
    pub(super) fn real_targets(&self) -> Vec<Target> {
        let hosts = self
            .all_readers()
            .into_iter()
            .filter(|it| self.is_portable() && it.0.id != self.targets[0].id());
        let mut targets: Vec<_> =
            hosts.filter_map(|(host, _)| self.item().target(host.id)).collect();
        targets.dedup_by_key(|target| target.id());
        if targets.is_empty() { self.targets.clone() } else { targets }
    }

    /// Every host that reads this kind of file.
    pub(super) fn all_readers(&self) -> Vec<Reader> {
        let item = self.item();
        let reads = |(host, profile): &Reader| {
            let is_own =
                || self.targets.iter().any(|target| std::ptr::eq(target.profile, *profile));
            let alike =
                profile.kind == item.kind && profile.format == item.format && !profile.portable;
            alike && (is_own() || (!host.only_when_named && item.kind.has(Capability::Portable)))
        };
        skillsift_hosts::profiles().filter(reads).collect()
    }

    /// Calls `visit` for every entry of the frontmatter or the manifest, with the keys that lead to it and its own.
    pub(super) fn each_entry(&self, mut visit: impl FnMut(&[&'a str], &'a Entry<'a>)) {
        fn walk<'a>(
            node: &'a Node<'a>,
            keys: &mut Vec<&'a str>,
            visit: &mut impl FnMut(&[&'a str], &'a Entry<'a>),
        ) {
            node.items().iter().for_each(|item| walk(item, keys, visit));
            for entry in node.entries() {
                keys.push(&entry.key);
                visit(keys, entry);
                walk(&entry.value, keys, visit);
                keys.pop();
            }
        }
        if self.is_main() {
            walk(self.document.data(), &mut Vec::new(), &mut visit);
        }
    }

    /// The items of a value, however it spells a list.
    pub(super) fn list_items(&self, value: &Node<'_>, key: &Key) -> Vec<Span> {
        let items = skillsift_model::tools::entries(self.text(), value, key.split);
        items.iter().map(|item| item.span).collect()
    }
}
