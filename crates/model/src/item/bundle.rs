//! The files that travel with a skill.

use super::Item;
use crate::snapshot::EntryKind;
use crate::{File, MAX_FILE_BYTES, Tree, decode, path};

/// Folders of version control and installed dependencies, which `check` does not enter.
pub const PASSED_OVER: [&str; 3] = [".git", "node_modules", ".venv"];

/// Everything below a skill's folder but its main file and the skills nested in it. No link is
/// followed and no ignore file applies.
#[derive(Debug, Default)]
pub struct Bundle {
    /// Sorted by path. Folders are not listed.
    pub entries: Vec<BundleEntry>,
    /// Folders that were not entered, because of their name.
    pub passed_over: Vec<String>,
    /// Folders with nothing in them.
    pub empty: Vec<String>,
    pub unreadable: Vec<(String, std::io::ErrorKind)>,
}

#[derive(Debug)]
pub struct BundleEntry {
    pub path: String,
    pub kind: EntryKind,
}

/// What a listing does with the folders of [`PASSED_OVER`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PassedOver {
    Skip,
    Enter,
}

impl BundleEntry {
    /// Hands `read` the file, which is empty if it cannot be read.
    pub fn with_file<T>(&self, tree: &Tree, read: impl FnOnce(&File<'_>) -> T) -> T {
        let bytes = tree.source().read(&self.path, MAX_FILE_BYTES).unwrap_or_default();
        read(&File::new(&*self.path, &decode(&bytes).text, 0))
    }
}

/// The files and links below `folder`, in no order. Unlike a bundle, they include nested skills.
pub fn files_below(tree: &Tree, folder: &str, passed_over: PassedOver) -> Vec<BundleEntry> {
    let (mut files, mut waiting) = (Vec::new(), vec![folder.to_owned()]);
    while let Some(folder) = waiting.pop() {
        for entry in &tree.list(&folder).entries {
            let path = path::join(&folder, &entry.name);
            match entry.kind {
                EntryKind::Folder if passed_over.skips(&entry.name) => {}
                EntryKind::Folder => waiting.push(path),
                kind => files.push(BundleEntry { path, kind }),
            }
        }
    }
    files
}

impl PassedOver {
    fn skips(self, folder: &str) -> bool {
        self == Self::Skip && PASSED_OVER.contains(&folder)
    }
}

impl Bundle {
    /// Empty for all but skills. Nothing in a stranger's is passed over.
    pub fn of(tree: &Tree, item: &Item) -> Self {
        let passed_over = if item.is_untrusted() { PassedOver::Enter } else { PassedOver::Skip };
        match item.has_bundle() {
            true => Self::list(tree, item.folder(), &item.path, passed_over),
            false => Self::default(),
        }
    }

    pub fn list(tree: &Tree, folder: &str, main_file: &str, passed_over: PassedOver) -> Self {
        let mut bundle = Self::default();
        let mut waiting = vec![folder.to_owned()];
        while let Some(current) = waiting.pop() {
            let listing = tree.list(&current);
            if let Some(error) = listing.error {
                bundle.unreadable.push((current, error));
                continue;
            }
            if listing.entries.is_empty() {
                bundle.empty.push(current);
                continue;
            }
            if current != folder
                && listing.skill_file().is_some_and(|file| file.kind == EntryKind::File)
                && super::skill_file(tree, &current).is_some()
            {
                continue;
            }
            for entry in &listing.entries {
                let path = path::join(&current, &entry.name);
                match entry.kind {
                    EntryKind::Folder if passed_over.skips(&entry.name) => {
                        bundle.passed_over.push(path)
                    }
                    EntryKind::Folder => waiting.push(path),
                    _ if path == main_file => {}
                    kind => bundle.entries.push(BundleEntry { path, kind }),
                }
            }
        }
        bundle.entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        bundle
    }

    /// The place of `path` in `entries`.
    pub fn index_of(&self, path: &str) -> Option<usize> {
        self.entries.binary_search_by(|entry| entry.path.as_str().cmp(path)).ok()
    }
}
