//! Finding the packages of a corpus. Nothing in the corpus can steer the search: every folder is
//! entered, and no link is followed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use rayon::prelude::*;
use skillsift_model::snapshot::{Entry, EntryKind, Resolved};
use skillsift_model::{FoundFile, Package, path, search_roots, skill_file};
use skillsift_project::archive::is_archive;

use crate::PackageReader;
use crate::mount::{implied_plugin, is_finder_file, plugin_of, plugins_declared_above};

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
    pub fn new(reader: &PackageReader, named: &[String], listed: &[String]) -> Result<Self> {
        let start = Instant::now();
        let spinner = ProgressBar::new_spinner().with_message("Looking for packages");
        let spinner = spinner.with_finish(ProgressFinish::AndClear);
        spinner.enable_steady_tick(Duration::from_millis(200));
        if let Some(missing) = named.iter().find(|path| reader.locate(path).is_none()) {
            bail!("{}: no such file or folder", reader.show(missing));
        }
        let starts = named.par_iter().chain(listed);
        let mut plan =
            starts.map(|path| Self::start(reader, path)).reduce(Self::default, Self::merge);
        plan.packages.sort_unstable_by(|a, b| a.split('/').cmp(b.split('/')));
        plan.packages.dedup_by(|later, earlier| path::is_within(later, earlier));
        reader.tree().forget("");
        Ok(Self { took: start.elapsed(), ..plan })
    }

    fn start(reader: &PackageReader, named: &str) -> Self {
        let plan = match reader.locate(named) {
            None => Self::package(named.to_owned()),
            Some(found) if found.kind == EntryKind::Folder => {
                let declared = plugins_declared_above(reader.tree(), &found.path);
                Self::folder(reader, found.path, declared, 0)
            }
            Some(Resolved { path, .. }) => {
                Self::file(reader, FoundFile { named: true, ..met(&path) })
            }
        };
        let empty = plan.packages.is_empty().then(|| named.to_owned());
        Self { empty: empty.into_iter().collect(), ..plan }
    }

    /// `declared` are the plugins that folders above declare, as a marketplace does.
    fn folder(
        reader: &PackageReader,
        folder: String,
        mut declared: Vec<Arc<Package>>,
        depth: usize,
    ) -> Self {
        let listing = reader.tree().list(&folder);
        let mut is_plugin = || {
            let roots = search_roots(reader.tree(), &folder, &listing);
            declared.extend(roots.iter().filter_map(|root| plugin_of(root)));
            declared.iter().any(|plugin| *plugin.root == *folder)
                || implied_plugin(reader.tree(), &folder, &listing).is_some()
        };
        let is_package = skill_file(reader.tree(), &folder).is_some()
            || listing.error.is_some()
            || depth > MAX_DEPTH
            || is_plugin();
        let plan = if is_package {
            Self::package(folder.clone())
        } else {
            let entry = |entry| Self::entry(reader, &folder, entry, &declared, depth);
            listing.entries.par_iter().map(entry).reduce(Self::default, Self::merge)
        };
        reader.tree().forget(&folder);
        plan
    }

    fn entry(
        reader: &PackageReader,
        folder: &str,
        entry: &Entry,
        declared: &[Arc<Package>],
        depth: usize,
    ) -> Self {
        let path = path::join(folder, &entry.name);
        match entry.kind {
            kind if reader.excludes(&path, kind) => Self::default(),
            EntryKind::Folder => {
                let inside = declared.iter().filter(|plugin| path::is_within(&plugin.root, &path));
                let inside = inside.cloned().collect();
                Self::folder(reader, path, inside, depth + 1)
            }
            EntryKind::File => Self::file(reader, met(&path)),
            // It may be a skill's folder, and its record says that it could not be opened.
            EntryKind::Misnamed => Self::package(path),
            EntryKind::Link => Self { links: 1, ..Self::default() },
            EntryKind::Special => Self { other_files: 1, ..Self::default() },
        }
    }

    fn file(reader: &PackageReader, file: FoundFile<'_>) -> Self {
        let is_package = is_archive(file.path) || reader.is_item(&file);
        if is_package && !is_finder_file(reader.tree(), file.path) {
            return Self::package(file.path.to_owned());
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

/// A file that the search came upon.
fn met(path: &str) -> FoundFile<'_> {
    FoundFile { path, aliases: &[], boundary: path, named: false }
}
