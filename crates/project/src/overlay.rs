//! Files whose text is not, or not yet, the one in the source below.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use rustc_hash::FxHashSet;
use skillsift_model::path;
use skillsift_model::snapshot::{Entry, EntryKind, Metadata, Source};

/// `None` for a file that is gone.
type Files = BTreeMap<Arc<str>, Option<Arc<[u8]>>>;

pub struct Overlay {
    below: Arc<dyn Source>,
    files: RwLock<Files>,
}

impl Overlay {
    pub fn new(below: Arc<dyn Source>) -> Self {
        Self { below, files: RwLock::default() }
    }

    /// The file and its folders need not exist below. `None` uncovers it again.
    pub fn set(&self, path: &str, bytes: Option<Arc<[u8]>>) {
        let mut files = self.files.write().unwrap_or_else(PoisonError::into_inner);
        match bytes {
            Some(bytes) => files.insert(path.into(), Some(bytes)),
            None => files.remove(path),
        };
    }

    /// Hides a file of the source below.
    pub fn remove(&self, path: &str) {
        self.files.write().unwrap_or_else(PoisonError::into_inner).insert(path.into(), None);
    }

    fn files(&self) -> RwLockReadGuard<'_, Files> {
        self.files.read().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Source for Overlay {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let mut listed = self.below.list(folder);
        let (files, prefix) = (self.files(), [folder, "/"].concat());
        let from_here = files.range::<str, _>((Bound::Included(&*prefix), Bound::Unbounded));
        let here = from_here.map_while(|(file, bytes)| Some((path::below(file, folder)?, bytes)));
        let (laid, gone): (Vec<_>, Vec<_>) = here.partition(|(_, bytes)| bytes.is_some());
        if let Ok(entries) = &mut listed {
            let gone: FxHashSet<_> = gone.into_iter().map(|(below, _)| below).collect();
            entries.retain(|entry| !gone.contains(&*entry.name));
        }
        let mut laid: Vec<_> = laid
            .into_iter()
            .map(|(below, _)| {
                below
                    .split_once('/')
                    .map_or((below, EntryKind::File), |(name, _)| (name, EntryKind::Folder))
            })
            .collect();
        laid.dedup();
        if laid.is_empty() {
            return listed;
        }
        if listed.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotFound) {
            listed = Ok(Vec::new());
        }
        let mut entries = listed?;
        let present: FxHashSet<_> = entries.iter().map(|entry| &*entry.name).collect();
        laid.retain(|(name, _)| !present.contains(name));
        entries.extend(laid.into_iter().map(|(name, kind)| Entry { name: name.into(), kind }));
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        let laid = self.files().get(path).cloned();
        match laid {
            Some(None) => Err(ErrorKind::NotFound.into()),
            Some(Some(bytes)) if bytes.len() > limit => Err(ErrorKind::FileTooLarge.into()),
            Some(Some(bytes)) => Ok(bytes.to_vec()),
            None => self.below.read(path, limit),
        }
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        self.below.link_target(path)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let below = self.below.metadata(path);
        let Some(bytes) = self.files().get(path).and_then(|it| Some(it.as_ref()?.len() as u64))
        else {
            return below;
        };
        Ok(Metadata { bytes, executable: below.ok().and_then(|below| below.executable) })
    }
}
