//! Files held in memory: an archive's entries, or a test's.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};

use super::{Entry, EntryKind, Metadata, Source};
use crate::path;

#[derive(Clone, Debug, Default)]
pub struct Memory {
    /// Each folder's entries by name.
    folders: BTreeMap<String, BTreeMap<String, Content>>,
}

#[derive(Clone, Debug)]
enum Content {
    File { bytes: Vec<u8>, executable: bool },
    Folder,
    Link(String),
}

impl Memory {
    /// Adds or replaces a file, and makes the folders above it.
    pub fn add_file(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.add(path, Content::File { bytes: bytes.into(), executable: false });
    }

    pub fn add_executable(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.add(path, Content::File { bytes: bytes.into(), executable: true });
    }

    pub fn add_link(&mut self, path: &str, target: &str) {
        self.add(path, Content::Link(target.to_owned()));
    }

    fn add(&mut self, path: &str, mut content: Content) {
        for path in path::ancestors(path) {
            let Some(parent) = path::parent(path) else { break };
            let known = self.folders.contains_key(parent);
            let entries = self.folders.entry(parent.to_owned()).or_default();
            entries.insert(
                path::name(path).to_owned(),
                std::mem::replace(&mut content, Content::Folder),
            );
            if known {
                break;
            }
        }
    }

    fn get(&self, path: &str) -> io::Result<&Content> {
        let entries = self.folders.get(path::folder(path));
        entries.and_then(|entries| entries.get(path::name(path))).ok_or(ErrorKind::NotFound.into())
    }
}

impl Source for Memory {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entries = self.folders.get(folder).ok_or(ErrorKind::NotFound)?.iter();
        let entry = |(name, content): (&String, &Content)| Entry {
            name: name.as_str().into(),
            kind: match content {
                Content::File { .. } => EntryKind::File,
                Content::Folder => EntryKind::Folder,
                Content::Link(_) => EntryKind::Link,
            },
        };
        Ok(entries.map(entry).collect())
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.borrow(path, limit).map(Cow::into_owned)
    }

    fn borrow(&self, path: &str, limit: usize) -> io::Result<Cow<'_, [u8]>> {
        match self.get(path)? {
            Content::File { bytes, .. } if bytes.len() <= limit => Ok(bytes.into()),
            Content::File { .. } => Err(ErrorKind::FileTooLarge.into()),
            _ => Err(ErrorKind::IsADirectory.into()),
        }
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        match self.get(path)? {
            Content::Link(target) => Ok(target.clone()),
            _ => Err(ErrorKind::InvalidInput.into()),
        }
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        Ok(match self.get(path)? {
            Content::File { bytes, executable } => {
                Metadata { bytes: bytes.len() as u64, executable: Some(*executable) }
            }
            _ => Metadata { bytes: 0, executable: None },
        })
    }
}
