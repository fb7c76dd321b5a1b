//! One view of a package's files, whether they are on disk or in an archive.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::sync::Arc;

use skillsift_hosts::Format;
use skillsift_model::snapshot::{EntryKind, Memory, Metadata};
use skillsift_model::{
    BundleEntry, Document, Item, MAX_FILE_BYTES, Source, Tree, decode, path, snapshot,
};
use skillsift_project::archive::{Archive, Entry, Fault, MAX_DEPTH};

/// A package's place in a tree, and all that it holds.
pub struct Mount {
    pub tree: Arc<Tree>,
    /// Its folder or its only file.
    pub root: String,
    /// Everything but folders, sorted by path.
    pub files: Vec<BundleEntry>,
    pub faults: Vec<Fault>,
    has_links: bool,
}

impl Mount {
    pub fn archive(file: &str) -> Self {
        let Archive { entries, faults, .. } = Archive::open(file.as_ref());
        // A skill at the top of an archive has no folder until it is installed under its name.
        let name = top_skill_name(&entries);
        let root = path::join(file, name.as_deref().unwrap_or(path::stem(file)));
        let mut memory = Memory::default();
        let is_empty = entries.is_empty();
        for (name, entry) in entries {
            let path = path::join(&root, &name);
            match entry {
                Entry::File { bytes, executable } => memory.add_file(&path, bytes, executable),
                Entry::Link { target } => memory.add_link(&path, &target),
            }
        }
        let mut mount =
            Self { faults, ..Self::empty(Arc::new(Tree::new(Arc::new(memory), None)), &root) };
        if !is_empty {
            mount.list_folders();
        }
        mount
    }

    pub fn on_disk(tree: Arc<Tree>, root: &str) -> Self {
        let kind = tree.list(path::folder(root)).kind_of(path::name(root));
        let mut mount = Self::empty(tree, root);
        match kind {
            Some(EntryKind::File) => {
                mount.files.push(BundleEntry { path: root.to_owned(), kind: EntryKind::File });
            }
            Some(EntryKind::Misnamed) => mount.mark_unread(root, "its name is not UTF-8"),
            _ => mount.list_folders(),
        }
        mount
    }

    /// The folder in which an item's references are looked up: its repository, plugin or
    /// collection, so that a file of its neighbour's is not called missing. That folder also bounds
    /// the following of links, so a package that has any is confined to itself.
    pub fn project_of(&self, item: &Item) -> String {
        if self.has_links {
            return self.root.clone();
        }
        let above = || path::ancestors(&self.root).take_while(|folder| !folder.is_empty());
        let is_repository = |folder: &&str| self.tree.list(folder).kind_of(".git").is_some();
        let collection =
            above().take(4).find(|folder| path::name(folder) == "skills").map(path::folder);
        let is_project = |folder: &&str| {
            collection == Some(folder)
                || item
                    .root_matches
                    .iter()
                    .any(|root_match| *root_match.search_root.base == **folder)
        };
        let project = above().find(is_repository).or_else(|| above().filter(is_project).last());
        project.unwrap_or(&self.root).to_owned()
    }

    /// A tree in which nothing outside the package exists.
    pub fn confined(&self) -> Tree {
        Tree::new(Arc::new(Confined { tree: self.tree.clone(), root: self.root.clone() }), None)
    }

    fn empty(tree: Arc<Tree>, root: &str) -> Self {
        Self {
            tree,
            root: root.to_owned(),
            files: Vec::new(),
            faults: Vec::new(),
            has_links: false,
        }
    }

    fn list_folders(&mut self) {
        let mut waiting = vec![(self.root.clone(), 0)];
        while let Some((folder, depth)) = waiting.pop() {
            if depth > MAX_DEPTH {
                self.mark_unread(&folder, &format!("it is over {MAX_DEPTH} folders deep"));
                continue;
            }
            let listing = self.tree.list(&folder);
            if let Some(error) = listing.error {
                self.mark_unread(&folder, &io::Error::from(error).to_string());
            }
            for entry in &listing.entries {
                let path = path::join(&folder, &entry.name);
                match entry.kind {
                    EntryKind::Folder => waiting.push((path, depth + 1)),
                    kind => self.files.push(BundleEntry { path, kind }),
                }
            }
        }
        self.has_links = self.files.iter().any(|file| file.kind == EntryKind::Link);
        self.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    }

    fn mark_unread(&mut self, place: &str, cause: &str) {
        let name = path::relative(place, path::folder(&self.root));
        self.faults.push(Fault::Unread(format!("cannot read `{name}`: {cause}")));
    }
}

fn top_skill_name(entries: &BTreeMap<String, Entry>) -> Option<String> {
    let Entry::File { bytes, .. } = entries.get("SKILL.md")? else { return None };
    let text = decode(&bytes[..bytes.len().min(MAX_FILE_BYTES)]).text;
    let document = Document::parse("SKILL.md", &text, Format::Markdown);
    let fits_a_folder =
        |name: &&str| name.len() < 256 && !name.starts_with('.') && !name.contains('/');
    document.value("name").filter(fits_a_folder).map(str::to_owned)
}

/// What is at or below `root`, and the bare folders that lead there.
struct Confined {
    tree: Arc<Tree>,
    root: String,
}

impl Confined {
    fn source_of(&self, path: &str) -> io::Result<&dyn Source> {
        let inside = path::is_within(path, &self.root);
        inside.then(|| self.tree.source()).ok_or(ErrorKind::NotFound.into())
    }
}

impl Source for Confined {
    fn list(&self, folder: &str) -> io::Result<Vec<snapshot::Entry>> {
        let Some(way_down) = path::below(&self.root, folder).filter(|way| !way.is_empty()) else {
            return self.source_of(folder)?.list(folder);
        };
        let name = way_down.split('/').next().unwrap_or(way_down);
        let kind = self.tree.list(folder).kind_of(name).unwrap_or(EntryKind::Folder);
        Ok(vec![snapshot::Entry { name: name.into(), kind }])
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.source_of(path)?.read(path, limit)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        self.source_of(path)?.link_target(path)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.source_of(path)?.metadata(path)
    }
}
