//! The folders from which an item's paths start, and what a path leads to.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use skillsift_hosts::VariableMeaning;

use super::{Base, Mention};
use crate::similar::SimilarNames;
use crate::snapshot::{EntryKind, Listing, Unresolved};
use crate::{Bundle, Item, Package, RootFor, Tree, path, project_root};

/// Where an item lives, which decides what it may point at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    /// In a project's own root, such as `.claude/skills`: it is used in this repository.
    Project,
    /// In a root of the user's home directory, or of their dotfiles.
    User,
    /// In a plugin, an extension or a collection: it is copied away and used in other projects.
    Distributed,
}

/// A folder from which paths may start.
#[derive(Clone)]
pub struct Folder<'a> {
    pub path: &'a str,
    pub listing: Arc<Listing>,
}

#[derive(Clone, Debug)]
pub struct Located<'a> {
    /// With no link in it, unless it is a link that leads out of the project.
    pub path: String,
    pub kind: EntryKind,
    /// The folder from which the written path leads there.
    pub from: &'a str,
}

pub struct Resolver<'a> {
    pub(super) tree: &'a Tree,
    pub bundle: &'a Bundle,
    pub home: Home,
    pub skill: Option<&'a str>,
    pub package: Option<&'a Package>,
    /// The working directory of a host that uses the item in place; else the repository.
    pub project: &'a str,
    /// Nothing outside this folder is looked at.
    pub repository: &'a str,
    /// The item's folder and each above it, up to the repository.
    pub folders: Vec<Folder<'a>>,
    /// The places of the bundle's entries, by their names.
    by_name: OnceCell<FxHashMap<Box<str>, Vec<usize>>>,
    by_likeness: OnceCell<SimilarNames>,
}

impl<'a> Resolver<'a> {
    pub fn new(tree: &'a Tree, item: &'a Item, bundle: &'a Bundle) -> Self {
        let repository = project_root(tree, item.folder(), RootFor::Paths(item));
        let above = path::ancestors_within(item.folder(), repository);
        let folders = above.map(|path| Folder { path, listing: tree.list(path) }).collect();
        let package = item.package().map(|package| &**package);
        let project = item.project().filter(|project| path::is_within(project, repository));
        let home = match project {
            _ if item.is_personal() => Home::User,
            Some(_) if item.roots().any(|root| root.is_among_dotfiles() && root.is_hidden()) => {
                Home::User
            }
            Some(_) => Home::Project,
            None => Home::Distributed,
        };
        Self {
            tree,
            bundle,
            home,
            skill: item.has_bundle().then(|| item.folder()),
            package,
            project: project.unwrap_or(repository),
            repository,
            folders,
            by_name: OnceCell::new(),
            by_likeness: OnceCell::new(),
        }
    }

    /// The folder of one of the item's files.
    pub fn folder_of<'f>(&self, file: &'f str) -> Folder<'f> {
        let path = path::folder(file);
        Folder { path, listing: self.tree.list(path) }
    }

    /// The folder that a variable stands for, where that is known.
    pub fn folder_for(&self, base: Base) -> Option<&'a str> {
        match base {
            Base::Variable(VariableMeaning::SkillFolder) | Base::SkillPlaceholder => self.skill,
            Base::Variable(VariableMeaning::PackageRoot) => {
                self.package.map(|package| &*package.root)
            }
            Base::Variable(VariableMeaning::ProjectRoot) if self.home == Home::Project => {
                Some(self.project)
            }
            _ => None,
        }
    }

    /// What a mention in a file of `own` folder leads to. A model tries more than one start, so a
    /// relative path may start at that folder or any above it, and a bare name is found anywhere
    /// in the bundle.
    pub fn locate<'f>(&self, own: &Folder<'f>, mention: &Mention<'_>) -> Option<Located<'f>>
    where
        'a: 'f,
    {
        if mention.base == Base::SkillPlaceholder {
            // No host fills it in, so it may as well stand for a skill around this one, or their folder.
            let mut starts = self.folders.iter().take(if self.skill.is_some() { 3 } else { 0 });
            let own = self.at(starts.next()?.path, &mention.path);
            let is_through_own = |it: &Located<'_>| self.is_bundled(&it.path);
            return own.or_else(|| {
                starts.find_map(|it| self.at(it.path, &mention.path).filter(is_through_own))
            });
        }
        if mention.base != Base::Relative {
            return self.at(self.folder_for(mention.base)?, &mention.path);
        }
        let first = mention.first_name();
        let starts =
            [own].into_iter().filter(|own| own.path != self.folders[0].path).chain(&self.folders);
        let mut starts = starts.enumerate().filter(|(steps, folder)| match first {
            ".." | "." | "" => *steps == 0 || Some(folder.path) == self.skill,
            _ => folder.listing.kind_of(first).is_some(),
        });
        let found = starts.find_map(|(_, folder)| self.at(folder.path, &mention.path));
        let is_bundled = |found: &Located<'_>| self.is_bundled(&found.path);
        // A project that is bundled whole writes paths from its own root.
        let found = found.or_else(|| {
            let may_start = !mention.is_bare() && !first.starts_with('.');
            let above = path::ancestors(own.path).skip(1).take_while(|_| may_start);
            let mut between = above.take_while(|it| self.is_bundled(it) && Some(*it) != self.skill);
            between.find_map(|folder| self.at(folder, &mention.path))
        });
        if !mention.is_bare()
            || matches!(mention.marker, super::Marker::Link | super::Marker::At)
            || found.as_ref().is_some_and(is_bundled)
        {
            return found;
        }
        let named = self.named(first).first().map(|&index| &self.bundle.entries[index]);
        named
            .map(|entry| Located {
                path: entry.path.clone(),
                kind: entry.kind,
                from: path::folder(&entry.path),
            })
            .or(found)
    }

    /// What is at `written` from the folder `from`.
    pub fn at<'f>(&self, from: &'f str, written: &str) -> Option<Located<'f>> {
        let path = path::resolve(from, written);
        if !path::is_within(&path, self.repository) {
            return None;
        }
        if let Some(index) = self
            .bundle
            .index_of(&path)
            .filter(|&index| self.bundle.entries[index].kind == EntryKind::File)
        {
            return Some(Located { path, kind: self.bundle.entries[index].kind, from });
        }
        match self.tree.resolve(&path, self.repository) {
            Ok(found) => Some(Located { path: found.path, kind: found.kind, from }),
            Err(Unresolved::Outside(_)) => Some(Located { path, kind: EntryKind::Link, from }),
            Err(Unresolved::Missing | Unresolved::Loop) => None,
        }
    }

    /// The entries of a folder of the repository, which may be reached through links.
    pub fn listing(&self, folder: &str) -> Option<Arc<Listing>> {
        self.at(folder, "")
            .filter(|real| real.kind == EntryKind::Folder)
            .map(|real| self.tree.list(&real.path))
    }

    pub fn is_bundled(&self, path: &str) -> bool {
        self.skill.is_some_and(|skill| path::is_within(path, skill))
    }

    /// The places in the bundle of the files called `name`.
    pub fn named(&self, name: &str) -> &[usize] {
        let by_name = self.by_name.get_or_init(|| {
            let mut by_name = FxHashMap::<_, Vec<_>>::default();
            for (index, entry) in self.bundle.entries.iter().enumerate() {
                by_name.entry(path::name(&entry.path).into()).or_default().push(index);
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The bundled files whose names may be a slip away from `name`.
    pub fn named_like(&self, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let entries = &self.bundle.entries;
        let names = || SimilarNames::new(entries.iter().map(|entry| path::name(&entry.path)));
        self.by_likeness
            .get_or_init(names)
            .find(name)
            .into_iter()
            .map(|index| &*entries[index].path)
    }
}
