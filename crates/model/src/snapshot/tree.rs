//! Folder listings, each read once, and the path questions that they answer.

use std::borrow::Cow;
use std::hash::BuildHasher;
use std::io::{self, ErrorKind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Cache, Entry, EntryKind, Source};
use crate::path;

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;
/// Threads seldom wait for each other when the listings are spread over this many maps.
const SHARDS: usize = 64;

type Shard = FxHashMap<Box<str>, Arc<Listing>>;

/// A lazy view of a [`Source`]. It keeps listings and never text, and compares letter case exactly
/// on every system.
pub struct Tree {
    source: Arc<dyn Source>,
    home: Option<String>,
    shards: Arc<[Mutex<Shard>; SHARDS]>,
    lasting: Option<Arc<Cache>>,
}

#[derive(Debug, Default)]
pub struct Listing {
    /// Sorted by name.
    pub entries: Vec<Entry>,
    /// Why the folder could not be read.
    pub error: Option<ErrorKind>,
    /// The [`mark`] of each name. Most names that are asked for are absent, and lack theirs.
    marks: [u64; 4],
    skill_file: Option<usize>,
    /// What was worked out about the folder, such as its search roots. It goes with the listing.
    pub cache: Cache,
}

impl Listing {
    /// Whether the folder is the top of a Git repository.
    pub fn is_repository(&self) -> bool {
        self.kind_of(".git").is_some()
    }

    pub fn kind_of(&self, name: &str) -> Option<EntryKind> {
        let (word, bit) = mark(name);
        if self.marks[word] & bit == 0 {
            return None;
        }
        // Most names differ in their first byte, which spares a call to compare the rest.
        let first = name.as_bytes().first();
        let order = |entry: &Entry| {
            entry.name.as_bytes().first().cmp(&first).then_with(|| (*entry.name).cmp(name))
        };
        self.entries.binary_search_by(order).ok().map(|index| self.entries[index].kind)
    }

    /// The entry that makes this folder a skill: `SKILL.md`, or else that name in another case.
    pub fn skill_file(&self) -> Option<&Entry> {
        self.skill_file.map(|index| &self.entries[index])
    }
}

/// One of 256 bits, chosen by a name's length and its ends.
fn mark(name: &str) -> (usize, u64) {
    let end = |byte: Option<u8>| usize::from(byte.unwrap_or(0));
    let hash = name.len() * 53 + end(name.bytes().next()) * 7 + end(name.bytes().next_back());
    (hash / 64 % 4, 1 << (hash % 64))
}

/// A path with no link in it, and what is there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolved {
    pub path: String,
    pub kind: EntryKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unresolved {
    Missing,
    Loop,
    /// A link leads to this path, outside the boundary. Nothing there was looked at.
    Outside(String),
}

impl Tree {
    /// `home` is the user's home directory, whose host folders make up the user's scope.
    pub fn new(source: Arc<dyn Source>, home: Option<String>) -> Self {
        let shards = Arc::new(std::array::from_fn(|_| Mutex::default()));
        Self { source, home, shards, lasting: None }
    }

    /// The same listings, with files read through `source`, which must show the same files.
    pub fn through(&self, source: Arc<dyn Source>) -> Self {
        Self {
            source,
            home: self.home.clone(),
            shards: self.shards.clone(),
            lasting: self.lasting.clone(),
        }
    }

    /// For a caller that checks the same files again and again: `cache` outlasts this tree, and
    /// keeps results that depend on a file's text alone.
    pub fn with_lasting_cache(self, cache: Arc<Cache>) -> Self {
        Self { lasting: Some(cache), ..self }
    }

    pub fn lasting_cache(&self) -> Option<&Cache> {
        self.lasting.as_deref()
    }

    pub fn source(&self) -> &dyn Source {
        &*self.source
    }

    pub fn home(&self) -> Option<&str> {
        self.home.as_deref()
    }

    /// The entries of a folder, which may lie behind a link.
    pub fn list(&self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = self.cached(folder) {
            return listing;
        }
        // What is kept must have no link in its path, or `resolve` would take the link for a folder.
        if let Some(real) = self.behind_link(folder) {
            return self.list(&real);
        }
        let mut listing = Listing::default();
        match self.source.list(folder) {
            Ok(entries) => listing.entries = entries,
            Err(error) => listing.error = Some(error.kind()),
        }
        listing.entries.shrink_to_fit();
        listing.entries.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        for (word, bit) in listing.entries.iter().map(|entry| mark(&entry.name)) {
            listing.marks[word] |= bit;
        }
        let named = listing.entries.iter().enumerate().filter(|(_, entry)| {
            entry.name.eq_ignore_ascii_case("SKILL.md") && entry.kind != EntryKind::Folder
        });
        listing.skill_file = named.min_by_key(|it| &*it.1.name != "SKILL.md").map(|it| it.0);
        self.shard(folder).entry(folder.into()).or_insert_with(|| Arc::new(listing)).clone()
    }

    /// Where `folder` really is, if the listings above it lead to a link on the way.
    fn behind_link(&self, folder: &str) -> Option<String> {
        let mut above = path::ancestors(folder).skip(1).enumerate();
        let (steps, listing) = above.find_map(|(steps, it)| Some((steps, self.cached(it)?)))?;
        let may_be_linked =
            steps > 0 || listing.kind_of(path::name(folder)) == Some(EntryKind::Link);
        let real = may_be_linked.then(|| self.resolve(folder, "").ok())??.path;
        (real != folder).then_some(real)
    }

    /// The folder that `path` leads to through any links, and its entries.
    pub fn folder<'p>(&self, path: &'p str) -> Option<(Cow<'p, str>, Arc<Listing>)> {
        if let Some(listing) = self.cached(path).filter(|listing| listing.error.is_none()) {
            return Some((path.into(), listing));
        }
        let real = self.resolve(path, "").ok().filter(|real| real.kind == EntryKind::Folder)?.path;
        let listing = self.list(&real);
        Some((real.into(), listing))
    }

    /// Drops the listings of a folder and of all below it.
    pub fn forget(&self, folder: &str) {
        let mut folders = vec![folder.to_owned()];
        while let Some(folder) = folders.pop() {
            let Some(listing) = self.shard(&folder).remove(&*folder) else { continue };
            let children = listing.entries.iter().filter(|entry| entry.kind == EntryKind::Folder);
            folders.extend(children.map(|entry| path::join(&folder, &entry.name)));
        }
    }

    /// What `path` leads to, following links that stay within `boundary`. With the empty
    /// boundary, every link is followed.
    pub fn resolve(&self, path: &str, boundary: &str) -> Result<Resolved, Unresolved> {
        self.follow(path, boundary, &mut 0)
    }

    /// Whether anything is at `written` below `folder`, even a link to nothing.
    pub fn has(&self, folder: &str, written: &str) -> bool {
        self.kind_at(&path::join(folder, written)).is_some()
    }

    /// [`Tree::has`] for a whole path.
    pub fn exists(&self, path: &str) -> bool {
        self.kind_at(path).is_some()
    }

    /// A file's length in bytes, or 0 if that cannot be read.
    pub fn size(&self, file: &str) -> usize {
        self.source.metadata(file).map_or(0, |metadata| metadata.bytes as usize)
    }

    /// False where the system has no such bit.
    pub fn lacks_execute_bit(&self, file: &str) -> bool {
        self.source.metadata(file).is_ok_and(|metadata| metadata.executable == Some(false))
    }

    /// What a link holds, as written. Empty if that cannot be read.
    pub fn link_target(&self, link: &str) -> String {
        self.source.link_target(link).unwrap_or_default()
    }

    /// Whether the last name of `path` is a link.
    pub fn is_link(&self, path: &str) -> bool {
        self.kind_at(path) == Some(EntryKind::Link)
    }

    fn kind_at(&self, path: &str) -> Option<EntryKind> {
        self.folder(path::folder(path))?.1.kind_of(path::name(path))
    }

    /// The bytes of the regular file that `path` leads to within `boundary`.
    pub fn read(&self, path: &str, boundary: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.source.read(&self.file_at(path, boundary)?, limit)
    }

    /// [`Tree::read`], which may stop early as [`Source::read_unless`] does.
    pub fn read_unless(
        &self,
        path: &str,
        boundary: &str,
        limit: usize,
        is_enough: &dyn Fn(&[u8]) -> bool,
    ) -> io::Result<Vec<u8>> {
        self.source.read_unless(&self.file_at(path, boundary)?, limit, is_enough)
    }

    fn file_at(&self, path: &str, boundary: &str) -> io::Result<String> {
        match self.resolve(path, boundary) {
            Ok(Resolved { path, kind: EntryKind::File }) => Ok(path),
            Ok(Resolved { kind: EntryKind::Folder, .. }) => Err(ErrorKind::IsADirectory.into()),
            Ok(Resolved { kind: EntryKind::Misnamed, .. }) => {
                Err(io::Error::other("its name is not UTF-8"))
            }
            Ok(_) => Err(io::Error::other("it is a pipe or a device, not a file")),
            Err(Unresolved::Missing) => {
                Err(io::Error::new(ErrorKind::NotFound, "it leads to nothing"))
            }
            Err(Unresolved::Loop) => Err(io::Error::other("its links form a loop")),
            Err(Unresolved::Outside(_)) => {
                Err(io::Error::other("it is a link to a place outside the project"))
            }
        }
    }

    fn follow(
        &self,
        path: &str,
        boundary: &str,
        links: &mut usize,
    ) -> Result<Resolved, Unresolved> {
        // Only paths without links are ever listed, so the search starts at the nearest listed one.
        let above =
            path::ancestors(path).skip(1).find_map(|above| Some((above, self.cached(above)?)));
        let (start, mut listing) = match above {
            Some((above, listing)) => (above, Some(listing)),
            None => (path::ancestors(path).last().unwrap_or_default(), None),
        };
        let mut found = Resolved { path: start.to_owned(), kind: EntryKind::Folder };
        for name in path[start.len()..].split('/').skip(1) {
            if found.kind != EntryKind::Folder {
                return Err(Unresolved::Missing);
            }
            let listing = listing.take().unwrap_or_else(|| self.list(&found.path));
            // A folder that may be entered but not listed, as a home directory often is.
            let hidden = listing.error == Some(ErrorKind::PermissionDenied);
            let kind = listing.kind_of(name).or(hidden.then_some(EntryKind::Folder));
            found.kind = kind.ok_or(Unresolved::Missing)?;
            found.path.extend(["/", name]);
            if found.kind == EntryKind::Link {
                found = self.follow_link(&found.path, boundary, links)?;
            }
        }
        Ok(found)
    }

    fn follow_link(
        &self,
        link: &str,
        boundary: &str,
        links: &mut usize,
    ) -> Result<Resolved, Unresolved> {
        *links += 1;
        if *links > MAX_LINKS {
            return Err(Unresolved::Loop);
        }
        let written = self.source.link_target(link).map_err(|_| Unresolved::Missing)?;
        let target = path::resolve(path::folder(link), &written);
        if !boundary.is_empty() && !path::is_within(&target, boundary) {
            return Err(Unresolved::Outside(target));
        }
        self.follow(&target, boundary, links)
    }

    /// The listing of a folder that has been read already.
    pub fn cached(&self, folder: &str) -> Option<Arc<Listing>> {
        self.shard(folder).get(folder).cloned()
    }

    fn shard(&self, folder: &str) -> MutexGuard<'_, Shard> {
        let index = (FxBuildHasher.hash_one(folder) >> 32) as usize % SHARDS;
        self.shards[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::snapshot::Memory;

    #[test]
    fn follows_links_only_within_the_boundary() {
        let mut files = Memory::default();
        files.add_file("/p/real/a.md", "a");
        files.add_file("/secret", "s");
        files.add_link("/p/mirror", "real");
        files.add_file("/q/inner/b.md", "b");
        files.add_link("/p/away", "../q");
        files.add_link("/p/out", "../secret");
        files.add_link("/p/loop", "loop");
        let tree = Tree::new(Arc::new(files), None);
        for folder in ["/p", "/p/mirror", "/p/away/inner"] {
            assert!(!tree.list(folder).entries.is_empty(), "{folder}");
        }
        assert_eq!(tree.resolve("/p/away/inner/b.md", "/p"), Err(Unresolved::Outside("/q".into())));
        assert_eq!(tree.resolve("/p/mirror/a.md", "/p").unwrap().path, "/p/real/a.md");
        assert_eq!(tree.resolve("/p/mirror/A.md", "/p"), Err(Unresolved::Missing));
        assert_eq!(tree.resolve("/p/out", "/p"), Err(Unresolved::Outside("/secret".into())));
        assert_eq!(tree.resolve("/p/loop", "/p"), Err(Unresolved::Loop));
        assert_eq!(tree.read("/p/out", "", 9).unwrap(), b"s");
    }
}
