//! The fingerprint of each file of a package, and the digest over them.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use serde::Serialize;
use sha2::{Digest, Sha256};
use skillsift_model::snapshot::{Entry, EntryKind, Metadata};
use skillsift_model::{Source, Tree, path};
use skillsift_project::archive::MAX_BYTES;

/// Past this many bytes of one package, hashing it would hold up a scan.
const MAX_HASHED_BYTES: usize = 512 << 20;

/// Takes the fingerprint of each file of a package as it is read. A digest then stands for the
/// very bytes that were screened, and no file is read a second time for it.
pub struct Witness {
    tree: Arc<Tree>,
    root: String,
    /// By path, each with the file's length.
    seen: Mutex<FxHashMap<String, (usize, String)>>,
}

impl Witness {
    pub fn new(tree: Arc<Tree>, root: &str) -> Self {
        Self { tree, root: root.to_owned(), seen: Mutex::default() }
    }

    fn seen(&self) -> MutexGuard<'_, FxHashMap<String, (usize, String)>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// With the file's length. One that was not screened is read now.
    fn fingerprint(&self, path: &str, limit: usize) -> Option<(usize, String)> {
        let seen = self.seen().remove(path);
        let read = || Some(measure(&self.tree.source().borrow(path, limit).ok()?));
        seen.or_else(read).filter(|(length, _)| *length <= limit)
    }
}

fn measure(bytes: &[u8]) -> (usize, String) {
    (bytes.len(), format!("{:x}", Sha256::digest(bytes)))
}

impl Source for Witness {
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

/// A package's files by path. One that could not be read has no fingerprint.
#[derive(Default)]
pub struct Contents {
    files: BTreeMap<String, Option<String>>,
    /// Some files are missing from the list.
    pub partial: bool,
    hashed_bytes: usize,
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
    /// Keeps the fingerprint of the entry at `path` under the path that is `shown`.
    pub fn add(&mut self, source: &Witness, path: &str, kind: EntryKind, shown: String) {
        let fingerprint = match kind {
            EntryKind::File => {
                let limit = (MAX_HASHED_BYTES - self.hashed_bytes).min(MAX_BYTES as usize);
                source.fingerprint(path, limit).map(|(length, fingerprint)| {
                    self.hashed_bytes += length;
                    fingerprint
                })
            }
            EntryKind::Link => {
                source.link_target(path).ok().map(|to| format!("link:{:x}", Sha256::digest(to)))
            }
            _ => None,
        };
        self.files.insert(shown, fingerprint);
    }

    /// The file at `place`, or those below it.
    pub fn part(&self, place: &str) -> Self {
        // `0` is the character after `/`.
        let below = self.files.range(format!("{place}/")..format!("{place}0"));
        let files = self.files.get_key_value(place).into_iter().chain(below);
        let files = files.map(|(path, fingerprint)| (path.clone(), fingerprint.clone())).collect();
        Self { files, partial: self.partial, hashed_bytes: 0 }
    }

    pub fn len(&self) -> usize {
        self.files.len()
    }

    /// The hash of what `sha256sum -z` prints for the files, in byte order of their names.
    pub fn digest(&self) -> Option<String> {
        let mut hash = Sha256::new();
        for (name, fingerprint) in self.named() {
            for part in [fingerprint?, "  ", name, "\0"] {
                hash.update(part);
            }
        }
        (!self.partial).then(|| format!("sha256:{:x}", hash.finalize()))
    }

    /// A file's path without the folders that all the files share, so that neither where a package
    /// lies nor a wrapping folder in an archive makes a difference.
    pub fn name_of<'a>(&self, path: &'a str) -> &'a str {
        let ends = self.files.keys().next().zip(self.files.keys().next_back());
        let shared = ends.and_then(|(first, last)| {
            path::ancestors(first).skip(1).find(|folder| path::is_within(last, folder))
        });
        shared.and_then(|folder| path::below(path, folder)).unwrap_or(path)
    }

    pub fn changes_since(&self, old: &Self) -> FileChanges {
        let mut before: BTreeMap<_, _> = old.named().collect();
        // Two versions of a package that is one file cannot have one name in one folder.
        if let (1, [(name, _)]) = (before.len(), &self.named().take(2).collect::<Vec<_>>()[..]) {
            before = before.into_values().map(|fingerprint| (*name, fingerprint)).collect();
        }
        let (mut added, mut changed) = (Vec::new(), Vec::new());
        for (name, fingerprint) in self.named() {
            match before.remove(name) {
                None => added.push(name.to_owned()),
                Some(old) if old.is_none() || old != fingerprint => changed.push(name.to_owned()),
                Some(_) => {}
            }
        }
        FileChanges { added, changed, removed: before.into_keys().map(str::to_owned).collect() }
    }

    fn named(&self) -> impl Iterator<Item = (&str, Option<&str>)> {
        self.files.iter().map(|(path, fingerprint)| (self.name_of(path), fingerprint.as_deref()))
    }
}
