//! Merges record files into worst-first lists. Memory holds a small entry for each record; the
//! records themselves wait in a temporary file.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result};
use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use skillsift_hosts::Severity;

use super::entry::{Id, RecordEntry, RuleUse, Tables};
use crate::record::{Record, ScanInfo};
use crate::tally::Noun;

/// A file with this many bad lines is something other than a damaged scan.
const MAX_BAD_LINES: usize = 10;
/// Far above any record, so that the wrong file is refused before it fills memory.
const MAX_LINE_BYTES: u64 = 64 << 20;
const CANNOT_SPOOL: &str = "cannot keep the records in the temporary folder";

pub struct Corpus {
    /// Worst first.
    pub entries: Vec<RecordEntry>,
    pub tables: Tables,
    pub scans: Vec<ScanFile>,
    /// Records dropped because a later one has the same path and digest.
    pub repeated: usize,
    /// For each of `tables.plugins`, the place of its entry.
    plugins: Vec<Option<usize>>,
    spool: Mutex<File>,
}

/// Where some records were read, and what they say of their scan. Release 0.1.0 said nothing.
#[derive(serde::Serialize)]
pub struct ScanFile {
    pub file: String,
    pub info: Option<ScanInfo>,
}

impl Corpus {
    /// Reads every record of the files. What cannot be read is added to `problems`.
    pub fn read(files: &[PathBuf], problems: &mut Vec<String>) -> Result<Self> {
        let spool = tempfile::tempfile().context(CANNOT_SPOOL)?;
        let mut spool = BufWriter::with_capacity(1 << 16, spool);
        let (mut tables, mut entries, mut scans) = (Tables::default(), Vec::new(), Vec::new());
        let mut offset = 0;
        for path in files {
            let earlier_scans = scans.len();
            read_file(path, problems, |mut record, line| {
                if record.scan.is_some() || scans.len() == earlier_scans {
                    let info = record.scan.take().map(|info| *info);
                    scans.push(ScanFile { file: path.display().to_string(), info });
                }
                let bytes = offset..offset + line.len() as u64;
                offset = bytes.end;
                entries.push(RecordEntry::new(record, &mut tables, scans.len() - 1, bytes));
                spool.write_all(line).context(CANNOT_SPOOL)
            })?;
        }
        let unfinished =
            scans.iter().filter(|it| it.info.as_ref().is_some_and(|it| it.finished == Some(false)));
        problems.extend(unfinished.map(|it| {
            format!("{}: the scan did not finish; `scan --resume` completes it", it.file)
        }));
        let spool = Mutex::new(spool.into_inner().context(CANNOT_SPOOL)?);

        fn identity(entry: &RecordEntry) -> impl Ord {
            (&entry.path, entry.noun == Noun::Plugin, &entry.digest)
        }
        let read = entries.len();
        entries.sort_unstable_by(|a, b| {
            identity(a).cmp(&identity(b)).then(b.bytes.start.cmp(&a.bytes.start))
        });
        entries.dedup_by(|a, b| identity(a) == identity(b));
        entries.sort_by_cached_key(|entry| (entry.verdict, Reverse(entry.weight)));
        let plugins = entries.iter().enumerate().filter(|(_, entry)| entry.noun == Noun::Plugin);
        let places: FxHashMap<&str, usize> = plugins.map(|(at, it)| (&*it.path, at)).collect();
        let paths = tables.plugins.values().iter();
        let plugins = paths.map(|path| places.get(path.as_str()).copied()).collect();
        Ok(Self { repeated: read - entries.len(), entries, tables, scans, plugins, spool })
    }

    /// The record behind an entry, as it was written.
    pub fn line(&self, entry: &RecordEntry) -> io::Result<Vec<u8>> {
        let mut line = vec![0; (entry.bytes.end - entry.bytes.start) as usize];
        let mut spool = self.spool.lock().unwrap_or_else(PoisonError::into_inner);
        spool.seek(SeekFrom::Start(entry.bytes.start))?;
        spool.read_exact(&mut line).map(|()| line)
    }

    /// The whole record behind an entry.
    pub fn record(&self, entry: &RecordEntry) -> io::Result<Record> {
        Ok(Record { scan: None, ..Record::parse(&self.line(entry)?).map_err(io::Error::other)? })
    }

    pub fn list(&self, list: Id) -> impl Iterator<Item = Id> {
        self.tables.lists.get(list).iter().copied()
    }

    /// The place of the plugin that the entry is part of.
    pub fn plugin_of(&self, entry: &RecordEntry) -> Option<usize> {
        self.plugins[entry.plugin? as usize]
    }

    pub fn publisher(&self, entry: &RecordEntry) -> Option<&str> {
        entry.publisher.map(|id| self.tables.publishers.get(id).as_str())
    }

    /// The folder from which the entry's path starts, if its scan said.
    pub fn directory(&self, entry: &RecordEntry) -> Option<&str> {
        self.scans[entry.scan].info.as_ref().map(|info| info.directory.as_str())
    }

    pub fn rules(&self, entry: &RecordEntry) -> impl Iterator<Item = &RuleUse> {
        self.list(entry.rules).map(|id| self.tables.rules.get(id))
    }

    /// The rules that gave the entry an error or a warning, worst first.
    pub fn loud_rule_names(&self, entry: &RecordEntry) -> Vec<&str> {
        let loud = self.rules(entry).filter(|used| used.severity != Severity::Note);
        let names: IndexSet<&str, FxBuildHasher> = loud.map(|used| used.rule.as_str()).collect();
        names.into_iter().collect()
    }
}

/// Visits each record with its line. Only an error from `visit` ends the reading.
fn read_file(
    path: &Path,
    problems: &mut Vec<String>,
    mut visit: impl FnMut(Record, &[u8]) -> Result<()>,
) -> Result<()> {
    let shown = path.display();
    let mut reader = match File::open(path) {
        Ok(file) => BufReader::with_capacity(1 << 16, file),
        Err(error) => {
            problems.push(format!("cannot read {shown}: {error}"));
            return Ok(());
        }
    };
    let most_problems = problems.len() + MAX_BAD_LINES;
    let mut buffer = Vec::new();
    for number in 1.. {
        buffer.clear();
        match (&mut reader).take(MAX_LINE_BYTES).read_until(b'\n', &mut buffer) {
            Ok(0) => break,
            Ok(_) => {}
            Err(error) => {
                problems.push(format!("cannot read {shown}: {error}"));
                break;
            }
        }
        let line = buffer.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&buffer).trim_ascii();
        if line.is_empty() {
            continue;
        }
        match Record::parse(line) {
            Ok(record) => visit(record, line)?,
            Err(_) if problems.len() == most_problems => {
                problems.push(format!("{shown}:{number}: too many bad lines; the rest is unread"));
                break;
            }
            Err(error) => problems.push(format!("{shown}:{number}: {error}")),
        }
    }
    Ok(())
}
