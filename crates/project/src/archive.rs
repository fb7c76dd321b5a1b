//! Reads a `.zip`, `.skill` or `.tar.gz` package into memory. Nothing is written to disk, no
//! declared size is believed, and whatever cannot be read is returned as a [`Fault`].

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::sync::Mutex;

use flate2::bufread::GzDecoder;
use tar::EntryType;
use zip::ZipArchive;
use zip::result::ZipError;

const MIB: u64 = 1024 * 1024;
/// The most bytes that an archive may have, packed or unpacked.
pub const MAX_BYTES: u64 = 64 * MIB;
/// The most files, folders and links that an archive may have.
pub const MAX_ENTRIES: usize = 10_000;
/// The most folders that may lead to an entry.
pub const MAX_DEPTH: usize = 64;
/// Linux cannot open a longer path.
const MAX_PATH_BYTES: usize = 4096;
/// Room for the headers and padding of a tar stream that is within the other limits.
const TAR_OVERHEAD: u64 = 2048 * MAX_ENTRIES as u64;

/// What an archive holds, by path relative to its top, with `/` between folders.
#[derive(Debug, Default)]
pub struct Archive {
    pub entries: BTreeMap<String, Entry>,
    pub faults: Vec<Fault>,
    unpacked_bytes: u64,
    entries_seen: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Entry {
    File { bytes: Vec<u8>, executable: bool },
    Link { target: String },
}

/// A reason why the entries may differ from what a user gets by unpacking the archive.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// Unpacking writes outside the target folder, or gives different files with different tools.
    Unsafe(String),
    /// Part of the archive is unread: it is damaged, encrypted or past a limit.
    Unread(String),
}

const ZIP_ENDINGS: [&str; 5] = [".zip", ".skill", ".plugin", ".mcpb", ".dxt"];
const TARBALL_ENDINGS: [&str; 2] = [".tar.gz", ".tgz"];
/// These cannot be opened, which their record must say.
const OTHER_ENDINGS: [&str; 9] =
    [".tar.xz", ".txz", ".tar.bz2", ".tbz2", ".tbz", ".tar.zst", ".tzst", ".7z", ".rar"];

/// Whether the file name is that of an archive, for [`Archive::open`].
pub fn is_archive(file_name: &str) -> bool {
    [&ZIP_ENDINGS[..], &TARBALL_ENDINGS, &[".tar"], &OTHER_ENDINGS]
        .iter()
        .any(|it| ends_in(file_name, it))
}

fn ends_in(file_name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| has_suffix(file_name, ending))
}

fn has_suffix(text: &str, suffix: &str) -> bool {
    let start = text.len().saturating_sub(suffix.len());
    text.as_bytes()[start..].eq_ignore_ascii_case(suffix.as_bytes())
}

impl Archive {
    /// Reads as much of the archive as the limits allow.
    pub fn open(path: &Path) -> Self {
        let mut archive = Self::default();
        if let Err(error) = archive.read(path) {
            archive.faults.push(Fault::Unread(format!("cannot read the archive: {error}")));
        }
        archive.remove_entries_that_are_also_folders();
        archive
    }

    fn read(&mut self, path: &Path) -> io::Result<()> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        if metadata.len() > MAX_BYTES {
            return Err(too_large());
        }
        let name = path.to_string_lossy();
        if ends_in(&name, &TARBALL_ENDINGS) {
            self.read_tarball(Members(Some(GzDecoder::new(BufReader::new(File::open(path)?)))))
        } else if has_suffix(&name, ".tar") {
            self.read_tarball(BufReader::new(File::open(path)?))
        } else if ends_in(&name, &OTHER_ENDINGS) {
            Err(io::Error::other("its format is not supported; unpack it, and name the folder"))
        } else {
            // A zip file is in memory twice while it is unpacked, so large ones take turns.
            static TURN: Mutex<()> = Mutex::new(());
            let _turn = (metadata.len() > MAX_BYTES / 8).then(|| TURN.lock());
            self.read_zip(&fs::read(path)?)
        }
    }

    fn read_zip(&mut self, bytes: &[u8]) -> io::Result<()> {
        // The library builds its index before it can be asked for a count, and a million empty
        // entries would take hundreds of megabytes. Each entry of the index starts with this mark.
        if memchr::memmem::find_iter(bytes, b"PK\x01\x02").nth(MAX_ENTRIES).is_some() {
            return Err(too_many_entries());
        }
        let mut zip = ZipArchive::new(Cursor::new(bytes)).map_err(|error| match error {
            ZipError::InvalidArchive(_) => io::Error::other("it is no zip file, or a damaged one"),
            other => other.into(),
        })?;
        if zip.decompressed_size().is_some_and(|declared| declared > MAX_BYTES.into()) {
            return Err(too_large());
        }
        if zip.has_duplicate_names() {
            self.mark_unsafe("two entries have one path, so tools differ on which they unpack");
        } else if zip.validate_header_consistency().is_err() {
            self.mark_unsafe(
                "the index disagrees with the entries, so tools differ on what they unpack",
            );
        }
        for index in 0..zip.len() {
            let listed = zip.by_index_data(index)?;
            let name = listed.name()?.into_owned();
            let (is_folder, is_link) = (listed.is_dir() && listed.size() == 0, listed.is_symlink());
            let executable = listed.unix_mode().is_some_and(is_executable);
            let Some(path) = self.admit(&name)?.filter(|_| !is_folder) else { continue };
            let content = zip.by_index(index).map_err(io::Error::from);
            match content.and_then(|content| self.unpack(content)) {
                Ok(target) if is_link => {
                    let target = String::from_utf8_lossy(&target).into_owned();
                    self.insert(path, Entry::Link { target });
                }
                Ok(bytes) => self.insert(path, Entry::File { bytes, executable }),
                Err(_) if self.unpacked_bytes > MAX_BYTES => return Err(too_large()),
                Err(error) => {
                    self.faults.push(Fault::Unread(format!("cannot read `{name}`: {error}")));
                }
            }
        }
        Ok(())
    }

    fn read_tarball(&mut self, stream: impl Read) -> io::Result<()> {
        // Headers have no size limit of their own, so the whole stream needs one.
        let mut tar = tar::Archive::new(stream.take(MAX_BYTES + TAR_OVERHEAD));
        // Some tools go on past the end marker, so entries could hide behind it.
        tar.set_ignore_zeros(true);
        let outcome = tar.entries()?.try_for_each(|entry| self.read_tar_entry(entry?));
        if tar.into_inner().limit() == 0 { Err(too_large()) } else { outcome }
    }

    fn read_tar_entry(&mut self, mut entry: tar::Entry<'_, impl Read>) -> io::Result<()> {
        let name = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        let Some(path) = self.admit(&name)? else { return Ok(()) };
        let target = entry.link_name_bytes().unwrap_or_default();
        let target = String::from_utf8_lossy(&target).into_owned();
        let executable = entry.header().mode().is_ok_and(is_executable);
        match entry.header().entry_type() {
            EntryType::Directory | EntryType::XGlobalHeader => {}
            EntryType::Symlink => self.insert(path, Entry::Link { target }),
            EntryType::Link => self.insert_hard_link(path, &target)?,
            EntryType::Char | EntryType::Block | EntryType::Fifo => {
                self.mark_unsafe(format!("`{name}` is a device or a pipe"));
            }
            // POSIX has tools unpack every other type as a file.
            _ if entry.size() > MAX_BYTES => return Err(too_large()),
            _ => {
                let bytes = self.unpack(&mut entry)?;
                self.insert(path, Entry::File { bytes, executable });
            }
        }
        Ok(())
    }

    fn insert_hard_link(&mut self, path: String, target: &str) -> io::Result<()> {
        let original = enclosed(target).and_then(|target| self.entries.get(&target)).cloned();
        let Some(original) = original else {
            self.mark_unsafe(format!("`{path}` is a hard link to `{target}`, outside the archive"));
            return Ok(());
        };
        match &original {
            Entry::File { bytes, .. } => self.spend(bytes.len())?,
            Entry::Link { target } => self.spend(target.len())?,
        }
        self.insert(path, original);
        Ok(())
    }

    /// Counts an entry and gives the path to keep it under, or none for the top folder itself.
    fn admit(&mut self, name: &str) -> io::Result<Option<String>> {
        self.entries_seen += 1;
        if self.entries_seen > MAX_ENTRIES {
            return Err(too_many_entries());
        }
        if name.len() > MAX_PATH_BYTES || segments(name).count() > MAX_DEPTH + 1 {
            return Err(io::Error::other(format!(
                "a path has more than {MAX_DEPTH} folders or {MAX_PATH_BYTES} bytes"
            )));
        }
        // An entry that escapes is kept inside all the same, so that its content is screened.
        let path = enclosed(name).unwrap_or_else(|| {
            self.mark_unsafe(format!("`{name}` would be written outside the target folder"));
            segments(name).filter(|&segment| segment != "..").collect::<Vec<_>>().join("/")
        });
        Ok(Some(path).filter(|path| !path.is_empty()))
    }

    fn unpack(&mut self, content: impl Read) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let outcome = content.take(MAX_BYTES + 1 - self.unpacked_bytes).read_to_end(&mut bytes);
        self.spend(bytes.len())?;
        bytes.shrink_to_fit();
        outcome.map(|_| bytes)
    }

    fn spend(&mut self, bytes: usize) -> io::Result<()> {
        self.unpacked_bytes += bytes as u64;
        if self.unpacked_bytes > MAX_BYTES { Err(too_large()) } else { Ok(()) }
    }

    fn insert(&mut self, path: String, entry: Entry) {
        if self.entries.get(&path).is_some_and(|earlier| *earlier != entry) {
            self.mark_unsafe(format!("`{path}` is there twice, with different content"));
        }
        self.entries.insert(path, entry);
    }

    /// An entry below a link is written wherever the link points.
    fn remove_entries_that_are_also_folders(&mut self) {
        let is_folder = |path: &&String| {
            let prefix = format!("{path}/");
            let next = self.entries.range(prefix.clone()..).next();
            next.is_some_and(|(next, _)| next.starts_with(&prefix))
        };
        for path in self.entries.keys().filter(is_folder).cloned().collect::<Vec<_>>() {
            let message = match self.entries.remove(&path) {
                Some(Entry::Link { target }) => {
                    format!("entries below `{path}` would be written through a link to `{target}`")
                }
                _ => format!("`{path}` is both a file and a folder"),
            };
            self.mark_unsafe(message);
        }
    }

    fn mark_unsafe(&mut self, message: impl Into<String>) {
        self.faults.push(Fault::Unsafe(message.into()));
    }
}

/// The content of each member of a gzip file in turn. macOS's tar pads the file with zeros, which
/// `MultiGzDecoder` takes for damage.
struct Members<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(mut member) = self.0.take() {
            let length = member.read(buffer)?;
            if length > 0 || buffer.is_empty() {
                self.0 = Some(member);
                return Ok(length);
            }
            let mut rest = member.into_inner();
            while let zeros @ 1.. = rest.fill_buf()?.iter().take_while(|&&byte| byte == 0).count() {
                rest.consume(zeros);
            }
            self.0 = (!rest.fill_buf()?.is_empty()).then(|| GzDecoder::new(rest));
        }
        Ok(0)
    }
}

/// Windows tools write `\` between folders, and unpack it as a separator.
fn segments(name: &str) -> impl Iterator<Item = &str> {
    name.split(['/', '\\']).filter(|segment| !matches!(*segment, "" | "."))
}

/// The plain form of a path that stays inside the archive on every platform.
fn enclosed(name: &str) -> Option<String> {
    let has_drive = matches!(name.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    let escapes = has_drive || name.starts_with(['/', '\\']) || segments(name).any(|s| s == "..");
    (!escapes).then(|| segments(name).collect::<Vec<_>>().join("/"))
}

fn is_executable(mode: u32) -> bool {
    mode & 0o111 != 0
}

fn too_large() -> io::Error {
    io::Error::other(format!("it holds more than {} MiB", MAX_BYTES / MIB))
}

fn too_many_entries() -> io::Error {
    io::Error::other(format!("it has more than {MAX_ENTRIES} entries"))
}
