//! One view of a package's files, whether they are on disk or in an archive.

use std::io;
use std::sync::Arc;

use skillsift_analyzer::model::BundleEntry;
use skillsift_analyzer::snapshot::{EntryKind, Memory};
use skillsift_analyzer::{Tree, path};
use skillsift_project::archive::{Archive, Entry, Fault, MAX_DEPTH};

/// A package's place in a tree, and all that it holds.
pub struct Mount {
    pub tree: Arc<Tree>,
    /// Its folder or its only file. No link is followed out of here.
    pub root: String,
    /// Everything but folders, sorted by path.
    pub files: Vec<BundleEntry>,
    pub faults: Vec<Fault>,
}

impl Mount {
    pub fn archive(file: &str) -> Self {
        let Archive { entries, faults, .. } = Archive::open(file.as_ref());
        // Unpacking tools name the folder after the archive.
        let root = path::join(file, path::stem(file).trim_end_matches(".tar"));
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

    fn empty(tree: Arc<Tree>, root: &str) -> Self {
        Self { tree, root: root.to_owned(), files: Vec::new(), faults: Vec::new() }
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
        self.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    }

    fn mark_unread(&mut self, place: &str, cause: &str) {
        let name = path::relative(place, path::folder(&self.root));
        self.faults.push(Fault::Unread(format!("cannot read `{name}`: {cause}")));
    }
}
