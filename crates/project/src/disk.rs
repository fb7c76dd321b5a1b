//! The real file system as a snapshot source.

use std::ffi::OsStr;
use std::io::{self, ErrorKind, Read};
use std::path::Path;
use std::{env, fs};

use skillsift_model::snapshot::{Entry, EntryKind, Metadata, START_BYTES, Source};

use crate::spelling::from_windows;

/// Up to this size, a second call costs more than the bytes that it may spare.
const READ_AT_ONCE: usize = 32 << 10;

pub struct Disk;

/// A system path as the analyzer writes it.
pub fn snapshot_path(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if cfg!(windows) { from_windows(&text) } else { text.into_owned() };
    if text == "/" { text } else { text.trim_end_matches('/').to_owned() }
}

/// With no link in it.
pub fn working_directory() -> io::Result<String> {
    real(&env::current_dir()?)
}

/// With no link in it.
pub fn home_directory() -> Option<String> {
    real(&env::home_dir()?).ok()
}

fn real(path: &Path) -> io::Result<String> {
    Ok(snapshot_path(&dunce::canonicalize(path)?).trim_end_matches('/').to_owned())
}

/// With `%E9` for each byte that is not UTF-8, so that two such names stay two.
fn escaped(name: &OsStr) -> String {
    let chunks = name.as_encoded_bytes().utf8_chunks().map(|chunk| {
        let bytes = chunk.invalid().iter().map(|byte| format!("%{byte:02X}"));
        chunk.valid().to_owned() + &bytes.collect::<String>()
    });
    chunks.collect()
}

impl Source for Disk {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let entries = fs::read_dir([folder, "/"].concat())?.map(|entry| {
            let entry = entry?;
            let kind = match entry.file_type()? {
                kind if kind.is_file() => EntryKind::File,
                kind if kind.is_dir() => EntryKind::Folder,
                kind if kind.is_symlink() => EntryKind::Link,
                _ => EntryKind::Special,
            };
            Ok(match entry.file_name().into_string() {
                Ok(name) => Entry { name: name.into(), kind },
                Err(name) => Entry { name: escaped(&name).into(), kind: EntryKind::Misnamed },
            })
        });
        entries.collect()
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.read_unless(path, limit, &|_| false)
    }

    fn read_unless(
        &self,
        path: &str,
        limit: usize,
        is_enough: &dyn Fn(&[u8]) -> bool,
    ) -> io::Result<Vec<u8>> {
        let mut file = fs::File::open(path)?;
        let length = file.metadata()?.len();
        if length > limit as u64 {
            return Err(ErrorKind::FileTooLarge.into());
        }
        // One call or two, where `read_to_end` would feel its way in several.
        let mut bytes = vec![0; length as usize];
        let first = if bytes.len() > READ_AT_ONCE { START_BYTES } else { bytes.len() };
        let (start, rest) = bytes.split_at_mut(first);
        file.read_exact(start)?;
        match !rest.is_empty() && is_enough(start) {
            true => bytes.truncate(first),
            false => file.read_exact(rest)?,
        }
        Ok(bytes)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        Ok(snapshot_path(&fs::read_link(path)?))
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        let metadata = fs::symlink_metadata(path)?;
        #[cfg(unix)]
        let executable = Some(std::os::unix::fs::MetadataExt::mode(&metadata) & 0o111 != 0);
        #[cfg(not(unix))]
        let executable = None;
        Ok(Metadata { bytes: metadata.len(), executable })
    }
}

/// The disk, for a process that stays in this working directory. Paths below it go to the system
/// in their relative form, which has fewer names to look up.
pub struct DiskFrom(pub String);

impl DiskFrom {
    fn shorten<'p>(&self, path: &'p str) -> &'p str {
        skillsift_model::path::below(path, &self.0).filter(|rest| !rest.is_empty()).unwrap_or(path)
    }
}

impl Source for DiskFrom {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        Disk.list(self.shorten(folder))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        Disk.read(self.shorten(path), limit)
    }

    fn read_unless(
        &self,
        path: &str,
        limit: usize,
        is_enough: &dyn Fn(&[u8]) -> bool,
    ) -> io::Result<Vec<u8>> {
        Disk.read_unless(self.shorten(path), limit, is_enough)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        Disk.link_target(self.shorten(path))
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        Disk.metadata(self.shorten(path))
    }
}
