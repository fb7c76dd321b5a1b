//! The disk with the editor's buffers laid over it, and a record of what was read, to notice changes by.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};
use std::{fs, io, thread};

use rustc_hash::{FxBuildHasher, FxHashMap};
use skillsift_model::path;
use skillsift_model::snapshot::{Cache, Entry, Metadata, Source};
use skillsift_project::{Disk, Overlay};

/// Between two looks at the disk, the watcher rests at least this long, and this many times as long as a look took.
const SHORTEST_REST: Duration = Duration::from_secs(1);
const REST_FACTOR: u32 = 100;

pub struct Files {
    pub buffers: Overlay,
    pub screened: Arc<Cache>,
    seen: Mutex<FxHashMap<Arc<str>, Seen>>,
}

#[derive(Debug)]
pub enum Change {
    /// This file reads differently.
    Text(Arc<str>),
    /// This folder gained or lost an entry.
    Entries(Arc<str>),
}

#[derive(Clone, Copy, PartialEq)]
struct Seen {
    stamp: Option<Stamp>,
    /// For a folder, a hash of its entries. Saving through a temporary file changes its stamp but not this.
    entries: Option<u64>,
}

type Stamp = (SystemTime, u64, bool);

impl Default for Files {
    fn default() -> Self {
        Self {
            buffers: Overlay::new(Arc::new(Disk)),
            screened: Arc::default(),
            seen: Mutex::default(),
        }
    }
}

impl Files {
    /// Whether any result can depend on this file's text or this folder's entries.
    pub fn was_seen(&self, path: &str) -> bool {
        self.seen().contains_key(path)
    }

    /// Watches a file, which need not exist.
    pub fn watch(&self, path: &str) {
        if !self.was_seen(path) {
            let seen = Seen { stamp: stamp(path), entries: None };
            self.seen().entry(path.into()).or_insert(seen);
        }
    }

    /// What a report that `path` was touched amounts to. It is believed over the stamps, which are coarse.
    pub fn look_at(&self, path: &str) -> impl Iterator<Item = Change> {
        let folder = path::ancestors(path).skip(1).find(|above| self.was_seen(above));
        [Some(path), folder].into_iter().flatten().filter_map(|path| self.look_again(path.into()))
    }

    /// Looks at all that was read, for ever. Many editors report no changes, or only their own.
    pub fn poll(&self, report: impl Fn(Vec<Change>)) -> ! {
        let mut rest = SHORTEST_REST;
        loop {
            thread::sleep(rest);
            let started = Instant::now();
            let known: Vec<_> =
                self.seen().iter().map(|(path, seen)| (path.clone(), seen.stamp)).collect();
            let touched = known.into_iter().filter(|(path, old)| stamp(path) != *old);
            let changes: Vec<_> = touched.filter_map(|(path, _)| self.look_again(path)).collect();
            rest = (started.elapsed() * REST_FACTOR).clamp(SHORTEST_REST, 30 * SHORTEST_REST);
            if !changes.is_empty() {
                report(changes);
            }
        }
    }

    fn seen(&self) -> MutexGuard<'_, FxHashMap<Arc<str>, Seen>> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn look_again(&self, path: Arc<str>) -> Option<Change> {
        let old = *self.seen().get(&path)?;
        let new = Seen {
            stamp: stamp(&path),
            entries: old.entries.map(|_| digest(&self.buffers.list(&path))),
        };
        self.seen().insert(path.clone(), new);
        match old.entries {
            None => Some(Change::Text(path)),
            entries => (entries != new.entries).then_some(Change::Entries(path)),
        }
    }
}

impl Source for Files {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let stamp = stamp(folder);
        let listed = self.buffers.list(folder);
        let seen = Seen { stamp, entries: Some(digest(&listed)) };
        self.seen().entry(folder.into()).or_insert(seen);
        listed
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.watch(path);
        self.buffers.read(path, limit)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        self.buffers.link_target(path)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.watch(path);
        self.buffers.metadata(path)
    }
}

/// The time of the last write, the length, and whether the file is executable.
fn stamp(path: &str) -> Option<Stamp> {
    let metadata = fs::metadata(path).ok()?;
    #[cfg(unix)]
    let executable = std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0;
    #[cfg(not(unix))]
    let executable = false;
    Some((metadata.modified().ok()?, metadata.len(), executable))
}

/// The same in any order.
fn digest(listed: &io::Result<Vec<Entry>>) -> u64 {
    let hashes = listed
        .iter()
        .flatten()
        .map(|entry| FxBuildHasher.hash_one((&entry.name, entry.kind as u8)));
    hashes.fold(0, u64::wrapping_add)
}
