//! The hash of each file of a package, and the digests over them.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::Serialize;
use sha2::{Digest, Sha256};
use skillsift_model::snapshot::{Entry, EntryKind, Metadata};
use skillsift_model::{Source, Tree, path};
use skillsift_project::archive::MAX_BYTES;

use crate::mount::Mount;

/// Past this many bytes of one package, hashing it would hold up a scan.
const MAX_HASHED_BYTES: usize = 512 << 20;

/// Hashes each file of a package as it is read. A digest then stands for the very bytes that were
/// screened, and no file is read a second time for it.
pub struct HashingSource {
    tree: Arc<Tree>,
    root: String,
    /// By path, each with the file's length.
    seen: Mutex<FxHashMap<String, (usize, String)>>,
}

impl HashingSource {
    pub fn new(mount: &Mount) -> Self {
        Self { tree: mount.tree.clone(), root: mount.root.clone(), seen: Mutex::default() }
    }

    fn seen(&self) -> MutexGuard<'_, FxHashMap<String, (usize, String)>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With the file's length. One that was not screened is read now.
    fn hash(&self, path: &str, limit: usize) -> Option<(usize, String)> {
        let seen = self.seen().remove(path);
        let read = || Some(measure(&self.tree.source().borrow(path, limit).ok()?));
        seen.or_else(read).filter(|(length, _)| *length <= limit)
    }
}

fn measure(bytes: &[u8]) -> (usize, String) {
    (bytes.len(), format!("{:x}", Sha256::digest(bytes)))
}

/// 128 bits of a hash over parts that cannot run into each other.
pub fn short_hash<T: AsRef<[u8]>>(parts: impl IntoIterator<Item = T>) -> String {
    let mut hash = Sha256::new();
    for part in parts {
        hash.update((part.as_ref().len() as u64).to_le_bytes());
        hash.update(part);
    }
    format!("{:.32x}", hash.finalize())
}

impl Source for HashingSource {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        self.tree.source().list(folder)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let bytes = self.tree.source().read(path, limit)?;
        if path::is_within(path, &self.root) && !self.seen().contains_key(path) {
            let measured = measure(&bytes);
            self.seen().insert(path.to_owned(), measured);
        }
        Ok(bytes)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        self.tree.source().link_target(path)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.tree.source().metadata(path)
    }
}

/// A package's files, by the paths that are shown for them.
pub struct Contents {
    /// One that could not be read has no hash.
    files: BTreeMap<String, Option<String>>,
    /// What a pin covers and a digest does not: Finder's files, the size of each unread file, the
    /// bytes of a faulty archive, and scripts outside the package that it starts.
    extras: BTreeMap<String, String>,
    /// Some files are missing from the list.
    pub partial: bool,
}

/// By the names that [`Contents::name_of`] gives.
#[derive(Serialize)]
pub struct FileChanges {
    pub added: Vec<String>,
    pub changed: Vec<String>,
    pub removed: Vec<String>,
}

impl FileChanges {
    pub fn is_empty(&self) -> bool {
        self.added.is_empty() && self.changed.is_empty() && self.removed.is_empty()
    }
}

impl Contents {
    pub fn read(mount: &Mount, source: &HashingSource) -> Self {
        let (mut files, mut extras) = (BTreeMap::new(), BTreeMap::new());
        let mut budget = MAX_HASHED_BYTES;
        for file in &mount.files {
            let (path, shown) = (&file.path, mount.show(&file.path));
            let hash = match file.kind {
                EntryKind::File => {
                    source.hash(path, budget.min(MAX_BYTES as usize)).map(|(length, hash)| {
                        budget -= length;
                        hash
                    })
                }
                EntryKind::Link => {
                    source.link_target(path).ok().map(|to| format!("link:{:x}", Sha256::digest(to)))
                }
                _ => None,
            };
            match hash {
                Some(hash) if mount.finder_files.contains(path) => _ = extras.insert(shown, hash),
                Some(_) => _ = files.insert(shown, hash),
                None => {
                    let size = source.metadata(path).map_or(0, |metadata| metadata.bytes);
                    extras.insert(shown.clone(), size.to_string());
                    files.insert(shown, None);
                }
            }
        }
        extras.extend(mount.archive_hash.clone().map(|hash| (mount.shown.clone(), hash)));
        Self { files, extras, partial: mount.is_partial() }
    }

    /// Makes the pin follow a script that the package starts, if that is not one of its own files.
    pub fn add_script(&mut self, mount: &Mount, source: &HashingSource, script: &str) {
        if !path::is_within(script, &mount.root) {
            let hash = source.hash(script, MAX_BYTES as usize).map(|(_, hash)| hash);
            self.extras.insert(mount.show(script), hash.unwrap_or_default());
        }
    }

    /// The file at `place`, or those below it.
    pub fn part(&self, place: &str) -> Self {
        fn within<T: Clone>(all: &BTreeMap<String, T>, place: &str) -> BTreeMap<String, T> {
            if place == "." {
                return all.clone();
            }
            // `0` is the character after `/`.
            let below = all.range(format!("{place}/")..format!("{place}0"));
            let found = all.get_key_value(place).into_iter().chain(below);
            found.map(|(path, value)| (path.clone(), value.clone())).collect()
        }
        let (files, extras) = (within(&self.files, place), within(&self.extras, place));
        Self { files, extras, partial: self.partial }
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    /// The hash of what `sha256sum -z` prints for the files, in byte order of their names.
    pub fn digest(&self) -> Option<String> {
        let is_whole = !self.partial && self.files.values().all(Option::is_some);
        is_whole.then(|| self.hash_with([]))
    }

    /// Changes with anything that is known of the content. For most packages it is the digest.
    pub fn pin(&self) -> String {
        self.hash_with(self.extras.values())
    }

    fn hash_with<'a>(&self, extras: impl IntoIterator<Item = &'a String>) -> String {
        let mut hash = Sha256::new();
        for (name, of_file) in self.named() {
            for part in [of_file.unwrap_or_default(), "  ", name, "\0"] {
                hash.update(part);
            }
        }
        extras.into_iter().for_each(|extra| hash.update(format!("{extra}\n")));
        format!("sha256:{:x}", hash.finalize())
    }

    /// A file's path without the folders that all the files share, so that neither where a package
    /// lies nor a wrapping folder in an archive makes a difference.
    pub fn name_of<'a>(&self, path: &'a str) -> &'a str {
        self.shared_folder().and_then(|folder| path::below(path, folder)).unwrap_or(path)
    }

    fn shared_folder(&self) -> Option<&str> {
        let (first, last) = self.files.keys().next().zip(self.files.keys().next_back())?;
        path::ancestors(first).skip(1).find(|folder| path::is_within(last, folder))
    }

    pub fn changes_since(&self, old: &Self) -> FileChanges {
        let mut before: BTreeMap<_, _> = old.named().collect();
        // Two versions of a package that is one file cannot have one name in one folder.
        if let (1, [(name, _)]) = (before.len(), &self.named().take(2).collect::<Vec<_>>()[..]) {
            before = before.into_values().map(|hash| (*name, hash)).collect();
        }
        let (mut added, mut changed) = (Vec::new(), Vec::new());
        for (name, hash) in self.named() {
            match before.remove(name) {
                None => added.push(name.to_owned()),
                Some(old) if old.is_none() || old != hash => changed.push(name.to_owned()),
                Some(_) => {}
            }
        }
        FileChanges { added, changed, removed: before.into_keys().map(str::to_owned).collect() }
    }

    fn named(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        let shared = self.shared_folder().map_or(0, |folder| folder.len() + 1);
        self.files.iter().map(move |(path, hash)| (&path[shared..], hash.as_deref()))
    }
}
