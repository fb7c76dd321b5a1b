//! Going on from the output of an interrupted scan.
//!
//! The scan runs again from its start, and takes the earlier records of each package whose content
//! is still the same. Records are written a package at a time, so only the last can be partial.

use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use rustc_hash::FxHashMap;

use super::{Batch, Outline};
use crate::record::{Record, ScanInfo};

/// The records that an earlier run left.
pub struct Earlier {
    pub date: Option<String>,
    packages: FxHashMap<String, Done>,
    /// A copy of the output, which may itself be cut at any moment.
    spool: Mutex<File>,
}

struct Done {
    pin: Option<String>,
    bytes: Range<u64>,
    outlines: Vec<Outline>,
}

impl Earlier {
    /// Fails if the file is no scan's output, if its settings are not those of `scan`, or if it
    /// has a package that does not `belong`.
    pub fn read(mut file: &File, scan: &ScanInfo, belongs: impl Fn(&str) -> bool) -> Result<Self> {
        let mut spool =
            BufWriter::new(tempfile::tempfile().context("cannot make a temporary file")?);
        let (mut packages, mut first, mut last) = (FxHashMap::<_, Done>::default(), None, None);
        let (mut reader, mut line, mut offset) = (BufReader::new(file), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line)?;
            if is_torn(&line) {
                break;
            }
            let mut record = Record::parse(&line).with_context(|| format!("line {number}"))?;
            first = first.or(record.scan.take());
            if let Some(option) = first.as_ref().and_then(|first| first.differs_from(scan)) {
                bail!(
                    "it was begun with another {option}; give the same, or start again with `--force`"
                );
            }
            if !belongs(&record.package) {
                bail!(
                    "line {number} is about `{}`, which this scan would not write; give the same \
                     paths, from the same folder, as at first",
                    record.package
                );
            }
            spool.write_all(&line)?;
            let done = packages.entry(record.package.clone()).or_insert_with(|| Done {
                pin: record.pin.clone(),
                bytes: offset..offset,
                outlines: Vec::new(),
            });
            offset += line.len() as u64;
            done.bytes.end = offset;
            done.outlines.push(Outline::of(&record));
            last = Some(record.package);
        }
        // Another release has other rules. The first package's records carry the scan's settings.
        let first = first.filter(|first| first.tool == scan.tool);
        packages.retain(|package, done| {
            first.is_some() && done.bytes.start > 0 && Some(package) != last.as_ref()
        });
        file.rewind()?;
        let spool = Mutex::new(spool.into_inner()?);
        Ok(Self { date: first.map(|first| first.date), packages, spool })
    }

    /// Adds the earlier records of `package` to `batch` if it still has that `pin`, and says so.
    pub fn reuse(
        &self,
        package: &str,
        pin: impl FnOnce() -> String,
        batch: &mut Batch,
    ) -> io::Result<bool> {
        let Some(done) = self.packages.get(package).filter(|done| done.pin == Some(pin())) else {
            return Ok(false);
        };
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.seek(SeekFrom::Start(done.bytes.start))?;
        (&*spool).take(done.bytes.end - done.bytes.start).read_to_end(&mut batch.lines)?;
        batch.outlines.extend(&done.outlines);
        batch.reused += done.outlines.len();
        Ok(true)
    }
}

/// Whether this is the end of the file, or the start of a record whose write never finished.
fn is_torn(line: &[u8]) -> bool {
    // After a power cut, a file system may fill the unwritten end of a file with zeros.
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    let opens_a_record =
        written.starts_with(Record::OPENING) || Record::OPENING.starts_with(written);
    !line.ends_with(b"\n") && opens_a_record
}

/// Writes a file again from its start, and cuts it only at the first difference, so that a second
/// interruption does not lose what the first run wrote.
pub struct Rewriter<'a> {
    file: &'a File,
    is_same_so_far: bool,
}

impl<'a> Rewriter<'a> {
    pub fn new(file: &'a File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        Ok(Self { file, is_same_so_far: metadata.is_file() && metadata.len() > 0 })
    }

    /// Drops what the file holds past all that was written.
    pub fn cut(&mut self) -> io::Result<()> {
        if std::mem::take(&mut self.is_same_so_far) {
            let length = self.file.stream_position()?;
            self.file.set_len(length)?;
        }
        Ok(())
    }
}

impl Write for Rewriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_same_so_far {
            let mut old = Vec::with_capacity(bytes.len());
            self.file.take(bytes.len() as u64).read_to_end(&mut old)?;
            if old == bytes {
                return Ok(bytes.len());
            }
            self.file.seek_relative(-(old.len() as i64))?;
            self.cut()?;
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
