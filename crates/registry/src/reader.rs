//! The operator's side of checking packages: their settings, their paths and the disk.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use skillsift_analyzer::summarize;
use skillsift_model::snapshot::{EntryKind, Resolved};
use skillsift_model::{
    FoundFile, HostChoice, MAX_FILE_BYTES, Package, Tree, path, search_roots_above,
};
use skillsift_project::archive::is_archive;
use skillsift_project::{Choices, Config, DiskFrom, FileChoice, snapshot_path, working_directory};
use skillsift_report::sanitize;
use skillsift_rules::{Configuration, Finding, Settings};

use crate::digest::{Contents, HashingSource, short_hash};
use crate::inspection::{inspect, place};
use crate::mount::{Mount, plugin_of};
use crate::package::CheckedPackage;
use crate::record::{ScanInfo, now};

/// Reads packages from the disk under the operator's settings. Paths are absolute, as the
/// analyzer writes them.
pub struct PackageReader {
    tree: Arc<Tree>,
    pub(crate) config: Config,
    /// The configuration that the operator named.
    config_file: Option<String>,
    hosts: HostChoice,
    working_directory: String,
}

impl PackageReader {
    /// Fails if the configuration has a mistake, since a verdict must not rest on half of one.
    pub fn new(settings: Settings, config_file: Option<&Path>) -> Result<Self> {
        let working_directory = working_directory().context("cannot find the working directory")?;
        let tree = Arc::new(Tree::new(Arc::new(DiskFrom(working_directory.clone())), None));
        let config_file =
            config_file.map(|file| path::resolve(&working_directory, &snapshot_path(file)));
        let config = config_file.clone().map_or(FileChoice::None, FileChoice::Named);
        let hosts = settings.hosts;
        let choices = Choices { settings, config, ..Choices::default() };
        let config = Config::load(&tree, &working_directory, choices);
        if let Some(Finding { location, message, .. }) = config.mistakes().first() {
            let file = path::relative(&location.path, &working_directory);
            bail!("{file}:{}: {}", location.start.line + 1, sanitize(message));
        }
        Ok(Self { tree, config, config_file, hosts, working_directory })
    }

    /// What a path that the operator named stands for: a file inside a skill stands for the skill,
    /// and a plugin's manifest for the plugin.
    pub fn locate(&self, named: &str) -> Option<Resolved> {
        let folder = self.tree.resolve(path::folder(named), "").ok()?.path;
        let whole = |folder: &str| Resolved { path: folder.to_owned(), kind: EntryKind::Folder };
        let exists = self.tree.list(&folder).kind_of(path::name(named)).is_some();
        // The main file is the package's own, so a link there is not the operator's to follow.
        if exists && path::name(named).eq_ignore_ascii_case("SKILL.md") {
            return Some(whole(&folder));
        }
        let found = self.tree.resolve(named, "").ok()?;
        let mut described = None;
        search_roots_above(&self.tree, &found.path, |root, _| {
            let is_described = |plugin: &Arc<Package>| {
                plugin.manifest == found.path && path::is_within(&found.path, &plugin.root)
            };
            described = described.take().or(plugin_of(root).filter(is_described));
        });
        if let Some(plugin) = described {
            return Some(whole(&plugin.root));
        }
        let file =
            FoundFile { path: &found.path, aliases: &[], boundary: &found.path, named: true };
        if found.kind == EntryKind::Folder || is_archive(named) || self.is_item(&file) {
            return Some(found);
        }
        let is_skill = |above: &&str| self.tree.list(above).kind_of("SKILL.md").is_some();
        Some(path::ancestors(&folder).find(is_skill).map_or(found, whole))
    }

    /// Checks the folder, archive or file at a path with no link in it.
    pub fn check(&self, place: &str) -> CheckedPackage {
        inspect(&self.config, self.config_file.as_deref(), &self.mount(place))
    }

    /// The pin that [`Self::check`] would give the package, for the cost of reading it.
    pub(crate) fn pin(&self, place: &str) -> String {
        let mount = self.mount(place);
        Contents::read(&mount, &HashingSource::new(&mount)).pin()
    }

    fn mount(&self, place: &str) -> Mount {
        let kind = || self.tree.list(path::folder(place)).kind_of(path::name(place));
        if is_archive(place) && kind() == Some(EntryKind::File) {
            Mount::archive(place, self.show(place))
        } else {
            Mount::on_disk(self.tree.clone(), place, self.show(place))
        }
    }

    /// Whether a host reads a file that is in no skill. It is parsed only if its place leaves doubt.
    pub(crate) fn is_item(&self, file: &FoundFile<'_>) -> bool {
        let settings = self.config.settings(file.path);
        place(&self.tree, file).is_some_and(|item| {
            !item.is_tentative() && settings.hosts == HostChoice::Infer
                || summarize(&self.tree, settings, &item).is_some()
        })
    }

    /// What a scan that starts now would say of these settings.
    pub(crate) fn scan_info(&self) -> ScanInfo {
        let config = self.config_file.as_deref();
        let bytes = config.and_then(|file| self.tree.read(file, "", MAX_FILE_BYTES).ok());
        ScanInfo {
            date: now()[.."2027-01-31".len()].to_owned(),
            tool: env!("CARGO_PKG_VERSION").to_owned(),
            directory: self.working_directory.clone(),
            hosts: match self.hosts {
                HostChoice::Named(hosts) => hosts.iter().map(|id| id.as_str().into()).collect(),
                HostChoice::Infer => Vec::new(),
            },
            config: config.map(|file| self.show(file)),
            config_hash: bytes.map(|bytes| short_hash([bytes])),
            ..ScanInfo::default()
        }
    }

    pub(crate) fn excludes(&self, path: &str, kind: EntryKind) -> bool {
        self.config.excludes(path, kind)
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
