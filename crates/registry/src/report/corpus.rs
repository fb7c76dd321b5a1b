//! Merges record files into one worst-first index. Memory holds a small entry for each record;
//! the records themselves wait in a temporary file.

use std::cmp::Reverse;
use std::fs::File;
use std::hash::Hash;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use skillsift_hosts::Severity;

use crate::record::{Kind, Record, Verdict, flagged_text, is_flag, is_screening};

/// A file with this many bad lines is something other than a damaged scan.
const MAX_BAD_LINES: usize = 10;
/// Far above any record, so that the wrong file is refused before it fills memory.
const MAX_LINE_BYTES: u64 = 64 << 20;

/// A place in one of the [`Tables`].
pub type Id = u32;

/// Values that many records share, each held once.
pub struct Table<T>(IndexSet<T, FxBuildHasher>);

#[derive(Default)]
pub struct Tables {
    pub publishers: Table<String>,
    pub hosts: Table<String>,
    pub contacts: Table<String>,
    pub rules: Table<RuleUse>,
    pub payloads: Table<Payload>,
}

/// A rule at one of the severities that it can have.
#[derive(PartialEq, Eq, Hash, serde::Serialize)]
pub struct RuleUse {
    pub rule: String,
    pub severity: Severity,
    pub screening: bool,
}

/// The text that a screening rule flagged, wherever it stands.
#[derive(PartialEq, Eq, Hash)]
pub struct Payload {
    pub rule: String,
    pub text: String,
}

/// What sorting, filtering and the corpus-wide signals need to know of a record.
pub struct Entry {
    pub path: Box<str>,
    pub name: Option<Box<str>>,
    pub digest: Option<Box<str>>,
    pub kind: Kind,
    pub verdict: Verdict,
    pub publisher: Option<Id>,
    pub hosts: Box<[Id]>,
    pub contacts: Box<[Id]>,
    /// In the order of the findings, so worst first.
    pub rules: Box<[Id]>,
    pub payloads: Box<[Id]>,
    /// How many rules gave screening errors, screening warnings, other errors and other warnings.
    weight: [u8; 4],
    offset: u64,
    length: usize,
}

pub struct Corpus {
    /// Worst first.
    pub entries: Vec<Entry>,
    pub tables: Tables,
    /// Records dropped because a later one has the same path and digest.
    pub repeated: usize,
    spool: File,
}

impl Corpus {
    /// Reads every record of the files. What cannot be read is added to `problems`.
    pub fn read(files: &[PathBuf], problems: &mut Vec<String>) -> Result<Self> {
        const CANNOT_SPOOL: &str = "cannot keep the records in the temporary folder";
        let mut spool = BufWriter::new(tempfile::tempfile().context(CANNOT_SPOOL)?);
        let mut tables = Tables::default();
        let mut entries = Vec::new();
        let mut offset = 0;
        for_each_record(files, problems, |record, line| {
            entries.push(Entry::new(record, &mut tables, offset, line.len()));
            offset += line.len() as u64;
            spool.write_all(line).context(CANNOT_SPOOL)
        })?;
        let spool = spool.into_inner().context(CANNOT_SPOOL)?;

        let read = entries.len();
        entries.sort_unstable_by(|a, b| {
            (&a.path, &a.digest, Reverse(a.offset)).cmp(&(&b.path, &b.digest, Reverse(b.offset)))
        });
        entries.dedup_by(|a, b| a.path == b.path && a.digest == b.digest);
        entries.sort_by_cached_key(|entry| (entry.verdict, Reverse(entry.weight)));
        Ok(Self { repeated: read - entries.len(), entries, tables, spool })
    }

    /// The whole record behind an entry.
    pub fn record(&self, entry: &Entry) -> io::Result<Record> {
        let mut line = vec![0; entry.length];
        (&self.spool).seek(SeekFrom::Start(entry.offset))?;
        (&self.spool).read_exact(&mut line)?;
        Record::parse(&line).map_err(io::Error::other)
    }

    pub fn rules<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a RuleUse> {
        entry.rules.iter().map(|&id| self.tables.rules.get(id))
    }

    /// The rules that gave the entry an error or a warning, worst first.
    pub fn loud_rule_names<'a>(&'a self, entry: &'a Entry) -> Vec<&'a str> {
        let loud = self.rules(entry).filter(|used| used.severity != Severity::Note);
        let names: IndexSet<&str, FxBuildHasher> = loud.map(|used| used.rule.as_str()).collect();
        names.into_iter().collect()
    }
}

/// Visits each record with its line. Only an error from `visit` ends the reading.
pub fn for_each_record(
    files: &[PathBuf],
    problems: &mut Vec<String>,
    mut visit: impl FnMut(Record, &[u8]) -> Result<()>,
) -> Result<()> {
    files.iter().try_for_each(|path| read_file(path, problems, &mut visit))
}

fn read_file(
    path: &Path,
    problems: &mut Vec<String>,
    visit: &mut impl FnMut(Record, &[u8]) -> Result<()>,
) -> Result<()> {
    let shown = path.display();
    let mut reader = match File::open(path) {
        Ok(file) => BufReader::new(file),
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

impl Entry {
    fn new(record: Record, tables: &mut Tables, offset: u64, length: usize) -> Self {
        let payloads = tables.payloads.add_all(Payload::all_in(&record));
        let rules = tables.rules.add_all(record.findings.iter().map(|finding| RuleUse {
            rule: finding.rule.clone(),
            severity: finding.severity,
            screening: is_screening(finding),
        }));
        let mut weight = [0_u8; 4];
        for used in rules.iter().map(|&id| tables.rules.get(id)) {
            let place = match used.severity {
                Severity::Error => 0,
                Severity::Warning => 1,
                Severity::Note => continue,
            } + if used.screening { 0 } else { 2 };
            weight[place] = weight[place].saturating_add(1);
        }
        Self {
            path: record.path.into(),
            name: record.name.map(Into::into),
            digest: record.digest.map(Into::into),
            kind: record.kind,
            verdict: record.verdict,
            publisher: record.publisher.map(|publisher| tables.publishers.add(publisher)),
            hosts: tables.hosts.add_all(record.hosts),
            contacts: tables.contacts.add_all(record.contacts),
            rules,
            payloads,
            weight,
            offset,
            length,
        }
    }
}

impl Payload {
    pub fn all_in(record: &Record) -> impl Iterator<Item = Self> {
        record.findings.iter().filter(|finding| is_flag(finding)).map(|finding| Self {
            rule: finding.rule.clone(),
            text: finding.payload.clone().unwrap_or_else(|| flagged_text(finding)),
        })
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Hash + Eq> Table<T> {
    pub fn get(&self, id: Id) -> &T {
        &self.0[id as usize]
    }

    pub fn find(&self, value: &T) -> Option<Id> {
        self.0.get_index_of(value).map(|index| index as Id)
    }

    /// In the order of their ids.
    pub fn values(&self) -> Vec<&T> {
        self.0.iter().collect()
    }

    fn add(&mut self, value: T) -> Id {
        self.0.insert_full(value).0 as Id
    }

    /// The ids of the values, each once, in order of first appearance.
    fn add_all(&mut self, values: impl IntoIterator<Item = T>) -> Box<[Id]> {
        let ids: IndexSet<Id, FxBuildHasher> =
            values.into_iter().map(|value| self.add(value)).collect();
        ids.into_iter().collect()
    }
}
