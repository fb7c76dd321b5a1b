//! The file that a scan writes: never overwritten unasked, and resumable after a kill.
//!
//! Records are appended a package at a time, so only the last package in a file can be partial.
//! Resuming cuts that package off and scans it again.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{BufRead, BufReader, ErrorKind, Seek, SeekFrom};
use std::path::Path;

use anyhow::{Context, Result, bail};

use crate::record::Record;

/// What to do when the output file exists.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Existing {
    Refuse,
    Overwrite,
    Resume,
}

/// Opens the file and locks it against a second scan. A file to resume is left as it is, for
/// [`resume`].
pub fn open(path: &Path, existing: Existing) -> Result<File> {
    let shown = path.display();
    let mut options = OpenOptions::new();
    // A device or a pipe, such as /dev/stdout, has nothing to lose and takes no lock.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        if existing == Existing::Resume {
            bail!("cannot resume {shown}: it is not a regular file");
        }
        return options.write(true).open(path).with_context(|| format!("cannot write {shown}"));
    }
    options.read(true).write(true).create(true).create_new(existing == Existing::Refuse);
    let file = match options.open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{shown} exists; add `--force` to replace it")
        }
        opened => opened.with_context(|| format!("cannot write {shown}"))?,
    };
    // A file system without locks is no reason to refuse the scan.
    if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
        bail!("another scan is writing {shown}");
    }
    if existing == Existing::Overwrite {
        file.set_len(0).with_context(|| format!("cannot write {shown}"))?;
    }
    Ok(file)
}

/// Passes each record that stays to `keep`, and leaves the file ready for the rest. The file is
/// untouched if any of its records fails `is_planned`, or if it is no scan's output.
pub fn resume(
    mut file: &File,
    is_planned: impl Fn(&Record) -> bool,
    mut keep: impl FnMut(&Record),
) -> Result<()> {
    let mut reader = BufReader::new(file);
    let mut line = Vec::new();
    let mut last_package: Vec<Record> = Vec::new();
    let (mut offset, mut last_package_offset) = (0, 0);
    for number in 1.. {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        if is_torn(&line) {
            break;
        }
        let record = Record::parse(&line).with_context(|| format!("line {number}"))?;
        if !is_planned(&record) {
            bail!(
                "line {number} is about `{}`, which this scan would not write; give the same paths and \
                 options, from the same folder, as at first",
                record.package
            );
        }
        if last_package.first().is_some_and(|first| first.package != record.package) {
            last_package.drain(..).for_each(|record| keep(&record));
            last_package_offset = offset;
        }
        last_package.push(record);
        offset += line.len() as u64;
    }
    file.set_len(last_package_offset)?;
    file.seek(SeekFrom::Start(last_package_offset))?;
    Ok(())
}

/// Whether this is the end of the file, or the start of a record whose write never finished.
fn is_torn(line: &[u8]) -> bool {
    // After a power cut, a file system may fill the unwritten end of a file with zeros.
    let written = line.split(|&byte| byte == 0).next().unwrap_or_default();
    let opens_a_record =
        written.starts_with(Record::OPENING) || Record::OPENING.starts_with(written);
    !line.ends_with(b"\n") && opens_a_record
}
