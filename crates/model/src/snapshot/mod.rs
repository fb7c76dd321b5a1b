//! The analyzer's only view of files.

mod cache;
mod ignores;
mod memory;
mod submodules;
mod tree;

use std::borrow::Cow;
use std::io;

pub use cache::Cache;
pub use ignores::IgnoreFiles;
pub use memory::Memory;
pub use tree::{Listing, Resolved, Tree, Unresolved};

/// No file larger than this is read.
pub const MAX_FILE_BYTES: usize = 4 << 20;
/// How much of a file shows what sort it is.
pub const START_BYTES: usize = 2048;

/// Where files come from. Each path given has no link in it, except the last name in
/// [`Source::link_target`].
pub trait Source: Send + Sync {
    /// A folder's entries, in any order.
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>>;

    /// A file's bytes, or [`io::ErrorKind::FileTooLarge`] if there are more than `limit`.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// [`Source::read`], without the copy where the bytes are in memory already.
    fn borrow(&self, path: &str, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        self.read(path, limit).map(Cow::Owned)
    }

    /// [`Source::read`], which may stop after [`START_BYTES`] if `is_enough` holds of those.
    fn read_unless(
        &self,
        path: &str,
        limit: usize,
        _is_enough: &dyn Fn(&[u8]) -> bool,
    ) -> io::Result<Vec<u8>> {
        self.read(path, limit)
    }

    /// What a link holds, as written.
    fn link_target(&self, path: &str) -> io::Result<String>;

    fn metadata(&self, path: &str) -> io::Result<Metadata>;
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: Box<str>,
    pub kind: EntryKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    /// A pipe, a socket or a device, which is never opened.
    Special,
    /// Its name is not UTF-8. The entry has a likeness of the name, and cannot be opened.
    Misnamed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub bytes: u64,
    /// `None` where the system has no such bit.
    pub executable: Option<bool>,
}
