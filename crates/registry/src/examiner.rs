//! The operator's side of examining packages: their settings, their paths and the disk.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use skillsift_analyzer::summarize;
use skillsift_model::snapshot::{EntryKind, Resolved};
use skillsift_model::{Tree, path};
use skillsift_project::archive::is_archive;
use skillsift_project::{Choices, Config, DiskFrom, FileChoice, snapshot_path, working_directory};
use skillsift_report::sanitize;
use skillsift_rules::{Configuration, Finding, Settings};

use crate::examination::{Examination, kind_of, place};
use crate::mount::Mount;
use crate::package::Package;

/// Reads packages from the disk under the operator's settings. Paths are absolute, as the
/// analyzer writes them.
pub struct Examiner {
    tree: Arc<Tree>,
    config: Config,
    has_config_file: bool,
    working_directory: String,
}

impl Examiner {
    /// Fails if the configuration has a mistake, since a verdict must not rest on half of one.
    pub fn new(settings: Settings, config_file: Option<&Path>) -> Result<Self> {
        let working_directory = working_directory().context("cannot find the working directory")?;
        let tree = Arc::new(Tree::new(Arc::new(DiskFrom(working_directory.clone())), None));
        let named =
            |file| FileChoice::Named(path::resolve(&working_directory, &snapshot_path(file)));
        let config = config_file.map_or(FileChoice::None, named);
        let choices = Choices { settings, config, ..Choices::default() };
        let config = Config::load(&tree, &working_directory, choices);
        if let Some(Finding { location, message, .. }) = config.mistakes().first() {
            let file = path::relative(&location.path, &working_directory);
            bail!("{file}:{}: {}", location.start.line + 1, sanitize(message));
        }
        Ok(Self { tree, config, has_config_file: config_file.is_some(), working_directory })
    }

    /// What a path that the operator named stands for: a file inside a skill stands for the skill.
    pub fn locate(&self, named: &str) -> Option<Resolved> {
        let folder = self.tree.resolve(path::folder(named), "").ok()?.path;
        let skill = |folder: &str| Resolved { path: folder.to_owned(), kind: EntryKind::Folder };
        let exists = self.tree.list(&folder).kind_of(path::name(named)).is_some();
        // The main file is the package's own, so a link there is not the operator's to follow.
        if exists && path::name(named).eq_ignore_ascii_case("SKILL.md") {
            return Some(skill(&folder));
        }
        let found = self.tree.resolve(named, "").ok()?;
        if found.kind == EntryKind::Folder || is_archive(named) || self.is_item(&found.path, true) {
            return Some(found);
        }
        let is_skill = |above: &&str| self.tree.list(above).kind_of("SKILL.md").is_some();
        Some(path::ancestors(&folder).find(is_skill).map_or(found, skill))
    }

    /// Examines the folder, archive or file at a path with no link in it.
    pub fn examine(&self, place: &str) -> Package {
        let is_file =
            self.tree.list(path::folder(place)).kind_of(path::name(place)) == Some(EntryKind::File);
        let mount = if is_file && is_archive(place) {
            Mount::archive(place)
        } else {
            Mount::on_disk(self.tree.clone(), place)
        };
        let (config, has_config_file, shown) =
            (&self.config, self.has_config_file, self.show(place));
        Examination { config, has_config_file, mount, place, shown }.run()
    }

    /// Whether a file that is in no skill is one that gets a record.
    pub(crate) fn is_item(&self, file: &str, named: bool) -> bool {
        let settings = self.config.settings(file);
        let summary = place(&self.tree, file, file, named)
            .and_then(|item| summarize(&self.tree, settings, &item));
        summary.as_ref().and_then(kind_of).is_some()
    }

    pub(crate) fn excludes(&self, path: &str, is_folder: bool) -> bool {
        self.config.excludes(path, is_folder)
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.tree
    }

    pub fn absolute(&self, named: &Path) -> String {
        path::resolve(&self.working_directory, &snapshot_path(named))
    }

    pub(crate) fn show(&self, path: &str) -> String {
        path::relative(path, &self.working_directory)
    }
}
