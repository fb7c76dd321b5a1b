//! What the repository around an item says of a path.

use rustc_hash::FxHashMap;

use super::{Folder, Home, Resolver};
use crate::item::Install;
use crate::snapshot::{EntryKind, IgnoreFiles};
use crate::{PASSED_OVER, path};

/// The skills in a folder, by their names and by each longer word of those.
struct SkillsByWord(FxHashMap<String, Vec<Box<str>>>);

/// A word that so many neighbours share tells none of them apart.
const MAX_SHARING: usize = 32;

impl<'a> Resolver<'a> {
    /// Whether a checkout lacks the file on purpose: Git ignores it, it is one person's `.local`, or it is in a submodule that
    /// is not checked out, among installed packages or among what a package's build makes.
    pub fn is_left_out(&self, file: &str) -> bool {
        let below = path::below(file, self.repository).unwrap_or_default();
        below.split('/').any(|name| PASSED_OVER.contains(&name))
            || path::name(file).contains(".local.")
            || self.tree.is_in_empty_submodule(file, self.repository)
            || file.rsplit_once("/dist/").is_some_and(|(package, _)| {
                self.at(package, "package.json").is_some() && self.at(package, "dist").is_none()
            })
            // A pattern that covers the item itself says nothing of the files in it.
            || self.ignored_part(file).is_some_and(|part| !path::is_within(self.folders[0].path, part))
    }

    /// Whether the repository's root holds any of `names`.
    pub fn root_has(&self, names: &[&str]) -> bool {
        let root = self.folders.last();
        root.is_some_and(|root| names.iter().any(|name| root.listing.kind_of(name).is_some()))
    }

    /// Whether the item is a collection's skill, which is installed with nothing around it.
    pub fn is_installed_alone(&self) -> bool {
        self.home == Home::Distributed && self.package.is_none() && self.skill.is_some()
    }

    /// Whether the repository is a personal agent's home, in which its commands start.
    pub fn is_workspace(&self) -> bool {
        self.root_has(&["SOUL.md", "IDENTITY.md"])
    }

    /// Whether agents are meant to work in the repository itself: it has instructions for them, and
    /// a README that tells of no way to install its skills elsewhere.
    pub fn is_used_in_place(&self) -> bool {
        self.is_workspace()
            || self.root_has(&["AGENTS.md", "CLAUDE.md"]) && self.install().is_untold
    }

    /// Whether the repository's own way of installing a skill may take other files along.
    pub fn installs_surroundings(&self) -> bool {
        self.install().keeps_surroundings
    }

    /// Whether its README tells of no way to install one skill by itself.
    pub fn is_taken_whole(&self) -> bool {
        self.install().is_taken_whole
    }

    fn install(&self) -> Install {
        Install::of(self.tree, self.repository, self.repository)
    }

    /// The nearest of `file` and the folders above it that a `.gitignore` covers.
    fn ignored_part<'f>(&self, file: &'f str) -> Option<&'f str> {
        let inside = || path::ancestors(file).take_while(|it| path::is_within(it, self.repository));
        let has_patterns = |folder: &&str| {
            self.listing(folder).is_some_and(|listing| listing.kind_of(".gitignore").is_some())
        };
        let layers: Vec<_> = inside()
            .skip(1)
            .filter(has_patterns)
            .map(|it| (it, IgnoreFiles::of(self.tree, it)))
            .collect();
        inside().find(|&part| {
            let is_folder = part != file || path::extension(file).is_none();
            let kind = if is_folder { EntryKind::Folder } else { EntryKind::File };
            let mut verdicts = layers.iter().filter_map(|(folder, files)| {
                let below = path::below(part, folder).filter(|below| !below.is_empty())?;
                files.git.ignores(below, kind)
            });
            verdicts.next() == Some(true)
        })
    }

    /// The folders of the skills near the item that one of `words` names, wholly or in part:
    /// `port` names `acme-port-rates`.
    pub fn neighbours_named<'w>(
        &self,
        words: impl Iterator<Item = &'w str> + Clone,
    ) -> Vec<String> {
        let above = self.folders.iter().skip(1).take(2);
        let shelves = above.flat_map(|it| [it.path.to_owned(), path::join(it.path, "skills")]);
        // A collection may sort its skills into a few categories.
        let top = self.folders.get(2).filter(|it| it.listing.entries.len() <= MAX_SHARING);
        let categories = top.into_iter().flat_map(|top| {
            let folders = top.listing.entries.iter().filter(|it| it.kind == EntryKind::Folder);
            folders.map(|it| path::join(top.path, &it.name))
        });
        let shelves = shelves
            .chain(categories.filter(|it| self.skill.is_some() && it != self.folders[1].path));
        let mut found = Vec::new();
        for (listing, shelf) in shelves.filter_map(|shelf| Some((self.listing(&shelf)?, shelf))) {
            let index = listing.cache.get(|| {
                let mut index = FxHashMap::<_, Vec<_>>::default();
                for entry in listing.entries.iter().filter(|entry| entry.kind != EntryKind::File) {
                    let parts = entry.name.split(['-', '_']).filter(|part| part.len() > 3);
                    for word in parts.chain([&*entry.name]) {
                        index.entry(word.to_owned()).or_default().push(entry.name.clone());
                    }
                }
                SkillsByWord(index)
            });
            let named = words.clone().filter_map(|word| index.0.get(word));
            let named = named.filter(|names| names.len() <= MAX_SHARING).flatten();
            found.extend(named.map(|name| path::join(&shelf, name)));
        }
        found.retain(|folder| self.is_skill(folder));
        found
    }

    pub fn is_skill(&self, folder: &str) -> bool {
        self.listing(folder).is_some_and(|listing| listing.skill_file().is_some())
    }

    /// Whether a folder beside the one that holds this skill has a skill called `name`.
    pub fn has_cousin(&self, name: &str) -> bool {
        self.skill
            .is_some_and(|skill| crate::item::has_cousin(self.tree, skill, self.repository, name))
    }

    /// Whether the folder of `file` has another file with its ending.
    pub fn has_peers(&self, file: &str) -> bool {
        struct Endings(Vec<Box<str>>);
        let Some(listing) = self.listing(path::folder(file)) else { return false };
        let endings = listing.cache.get(|| {
            let endings = listing.entries.iter().filter_map(|entry| path::extension(&entry.name));
            let mut endings: Vec<Box<str>> = endings.map(Box::from).collect();
            endings.sort_unstable();
            endings.dedup();
            Endings(endings)
        });
        endings.0.iter().any(|ending| Some(&**ending) == path::extension(file))
    }

    /// `false` only where the system has such a bit and the file lacks it.
    pub fn is_executable(&self, file: &str) -> bool {
        !self.tree.lacks_execute_bit(file)
    }

    /// The folder that an install copies, and what it is called. A skill inside another skill or
    /// inside a plugin travels with it, declared or not.
    pub fn installed_folder(&self) -> Option<(&'a str, &'static str)> {
        if let Some(package) = self.package {
            return Some((&package.root, package.noun()));
        }
        let is_plugin = |folder: &&Folder<'_>| {
            folder.listing.kind_of(".claude-plugin").is_some()
                && self.at(folder.path, ".claude-plugin/plugin.json").is_some()
        };
        let plugin = self.folders.iter().find(is_plugin).map(|folder| (folder.path, "plugin"));
        let outermost =
            || self.folders.iter().rfind(|folder| folder.listing.skill_file().is_some());
        plugin.or_else(|| Some((outermost()?.path, "skill")))
    }
}
