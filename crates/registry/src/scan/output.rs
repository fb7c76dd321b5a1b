//! The file that a scan writes, which is never overwritten unasked.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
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

/// Opens the file and locks it against a second scan. A file to resume is left as it is.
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

#[derive(PartialEq)]
pub(super) enum Progress {
    Begun,
    Finished,
}

/// Sets `finished` in the first record, in place, and leaves the file at its start.
pub(super) fn mark(mut file: &File, progress: Progress) -> io::Result<()> {
    // A quote inside a string is escaped, so no package can hold these bytes.
    const KEY: &[u8] = br#","finished":"#;
    let mut line = Vec::new();
    file.rewind()?;
    BufReader::new(file).read_until(b'\n', &mut line)?;
    let at = line.windows(KEY.len()).position(|it| it == KEY).filter(|_| line.ends_with(b"\n"));
    if let Some(at) = at {
        file.seek(SeekFrom::Start((at + KEY.len()) as u64))?;
        file.write_all(if progress == Progress::Finished { b"true " } else { b"false" })?;
    }
    file.rewind()
}

/// Whether this is a file whose content no scan wrote.
pub fn holds_other_data(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(Record::OPENING.len() as u64).read_to_end(&mut start);
    path.is_file()
        && (File::open(path).and_then(read).is_err() || !Record::OPENING.starts_with(&start))
}
