//! Finding the packages of a corpus. Nothing in the corpus can steer the search: every folder is
//! entered, and no link is followed.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use skillsift_model::path;
use skillsift_model::snapshot::{Entry, EntryKind};
use skillsift_project::archive::is_archive;

use crate::Examiner;

/// A deeper folder is handed over as a package, so that the stack stays small.
const MAX_DEPTH: usize = 128;

#[derive(Default)]
pub struct Plan {
    /// Sorted so that those in one folder are neighbours. None is inside another.
    pub packages: Vec<String>,
    /// How many files and links belong to no package.
    pub(super) other_files: usize,
    pub(super) links: usize,
    /// The named paths that hold no package.
    pub(super) empty: Vec<String>,
    pub(super) took: Duration,
}

impl Plan {
    /// Fails if one of `named` does not exist. One of `listed` gets a record that says so, as a
    /// long list may well be a little out of date.
    pub fn new(examiner: &Examiner, named: &[String], listed: &[String]) -> Result<Self> {
        let start = Instant::now();
        let spinner = ProgressBar::new_spinner().with_message("Looking for packages");
        let spinner = spinner.with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(200));
        if let Some(missing) = named.iter().find(|path| examiner.locate(path).is_none()) {
            bail!("{}: no such file or folder", examiner.show(missing));
        }
        let starts = named.par_iter().chain(listed);
        let mut plan =
            starts.map(|path| Self::start(examiner, path)).reduce(Self::default, Self::merge);
        plan.packages.sort_unstable_by(|a, b| a.split('/').cmp(b.split('/')));
        plan.packages.dedup_by(|later, earlier| path::is_within(later, earlier));
        examiner.tree().forget("");
        Ok(Self { took: start.elapsed(), ..plan })
    }

    fn start(examiner: &Examiner, named: &str) -> Self {
        let plan = match examiner.locate(named) {
            None => Self::package(named.to_owned()),
            Some(found) if found.kind == EntryKind::Folder => Self::folder(examiner, found.path, 0),
            Some(found) => Self::file(examiner, found.path, true),
        };
        let empty = plan.packages.is_empty().then(|| named.to_owned());
        Self { empty: empty.into_iter().collect(), ..plan }
    }

    fn folder(examiner: &Examiner, folder: String, depth: usize) -> Self {
        let listing = examiner.tree().list(&folder);
        let is_package =
            listing.skill_file().is_some() || listing.error.is_some() || depth > MAX_DEPTH;
        let plan = if is_package {
            Self::package(folder.clone())
        } else {
            let entry = |entry| Self::entry(examiner, &folder, entry, depth);
            listing.entries.par_iter().map(entry).reduce(Self::default, Self::merge)
        };
        examiner.tree().forget(&folder);
        plan
    }

    fn entry(examiner: &Examiner, folder: &str, entry: &Entry, depth: usize) -> Self {
        let path = path::join(folder, &entry.name);
        match entry.kind {
            kind if examiner.excludes(&path, kind == EntryKind::Folder) => Self::default(),
            EntryKind::Folder => Self::folder(examiner, path, depth + 1),
            EntryKind::File => Self::file(examiner, path, false),
            // It may be a skill's folder, and its record says that it could not be opened.
            EntryKind::Misnamed => Self::package(path),
            EntryKind::Link => Self { links: 1, ..Self::default() },
            EntryKind::Special => Self { other_files: 1, ..Self::default() },
        }
    }

    fn file(examiner: &Examiner, path: String, named: bool) -> Self {
        if is_archive(&path) || examiner.is_item(&path, named) {
            return Self::package(path);
        }
        Self { other_files: 1, ..Self::default() }
    }

    fn package(path: String) -> Self {
        Self { packages: vec![path], ..Self::default() }
    }

    fn merge(mut self, other: Self) -> Self {
        self.packages.extend(other.packages);
        self.other_files += other.other_files;
        self.links += other.links;
        self.empty.extend(other.empty);
        self
    }
}
