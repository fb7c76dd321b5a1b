//! One workspace folder, or one file outside them all, judged as `check` would judge it.

use std::mem;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_analyzer::Checked;
use skillsift_editor::{Catalog, Editor};
use skillsift_hosts::Capability;
use skillsift_model::{Edit, Item, path};
use skillsift_rules::Finding;

use super::view::{ByItem, Index, View};
use super::{Change, Files};

/// When more files than this change at once, as on switching branches, the other threads check them.
const MOST_RECHECKS: usize = 32;

pub struct Project {
    view: View,
    files: Arc<Files>,
    /// The widest folder whose entries can matter, such as the repository around the workspace folder.
    extent: String,
    catalog: Catalog,
    /// What each item's own check found.
    checked: ByItem,
    /// The same with the cross-file findings, after the configuration has had its say. Filled on demand.
    reported: ByItem,
    /// About what discovery could not look into.
    unreachable: Vec<Finding>,
    /// Files whose owners must be checked again.
    changed: FxHashSet<Arc<str>>,
    /// Files that changed after the running index began, so that it may have read their old text.
    changed_since_index: FxHashSet<Arc<str>>,
    /// Open files that discovery has been asked about.
    searched: FxHashSet<Arc<str>>,
    /// Those of them that brought in an item which the index does not have.
    beyond_index: FxHashSet<Arc<str>>,
    needs_reload: bool,
    needs_index: bool,
}

impl Project {
    pub fn of_folder(files: &Arc<Files>, folder: &str) -> Self {
        Self::new(files, View::load(files, folder, folder))
    }

    pub fn of_lone_file(files: &Arc<Files>, file: &str) -> Self {
        Self::new(files, View::load(files, file, path::folder(file)))
    }

    fn new(files: &Arc<Files>, view: View) -> Self {
        Self {
            extent: view.folder.clone(),
            view,
            files: files.clone(),
            catalog: Catalog::default(),
            checked: ByItem::default(),
            reported: ByItem::default(),
            unreachable: Vec::new(),
            changed: FxHashSet::default(),
            changed_since_index: FxHashSet::default(),
            searched: FxHashSet::default(),
            beyond_index: FxHashSet::default(),
            needs_reload: false,
            needs_index: true,
        }
    }

    pub fn root(&self) -> &str {
        &self.view.root
    }

    pub fn is_lone(&self) -> bool {
        self.view.root != self.view.folder
    }

    pub fn needs_index(&self) -> bool {
        self.needs_index
    }

    /// In the configuration or the baseline.
    pub fn mistakes(&self) -> &[Finding] {
        self.view.config.mistakes()
    }

    pub fn safe_fixes(&self, only: Option<&str>) -> Vec<(Arc<str>, Vec<Edit>)> {
        self.view.safe_fixes(&self.files, only)
    }

    pub fn editor(&self) -> Editor<'_> {
        let View { tree, config, folder, .. } = &self.view;
        let unwatched = &self.files.buffers;
        Editor { tree, unwatched, configuration: &**config, catalog: &self.catalog, folder }
    }

    pub fn note(&mut self, change: &Change) {
        match change {
            Change::Entries(folder) => self.needs_reload |= path::is_within(folder, &self.extent),
            Change::Text(file) => {
                self.needs_reload |= self.view.config.depends_on(file) || self.shapes_others(file);
                self.changed.insert(file.clone());
            }
        }
    }

    /// Whether items other than its owners may depend on the file, as on a manifest or an ignore file.
    fn shapes_others(&self, file: &str) -> bool {
        let is_shared = match self.catalog.owners(file).next() {
            Some(owner) => {
                !owner.item.kind.has(Capability::Prose) || path::name(file).starts_with('.')
            }
            None => true,
        };
        is_shared && path::is_within(file, &self.extent) && self.files.was_seen(file)
    }

    pub fn analyze(&mut self, open: &[&Arc<str>]) {
        if mem::take(&mut self.needs_reload) || self.changed.len() > MOST_RECHECKS {
            self.view = View::load(&self.files, &self.view.root, &self.view.folder);
            self.needs_index = true;
            self.reported.clear();
            self.searched.clear();
            self.changed = open.iter().copied().cloned().collect();
        }
        // Once it is closed, such a file is as `check` sees it.
        let closed = self.beyond_index.extract_if(|file| !open.contains(&file));
        self.needs_index |= closed.count() > 0;
        for &file in open {
            if self.searched.insert(file.clone()) {
                self.find_owners(file);
            }
        }
        let changed = mem::take(&mut self.changed);
        let owners = changed.iter().flat_map(|file| self.catalog.owners(file));
        let items: FxHashMap<_, _> =
            owners.map(|it| (it.item.path.clone(), it.item.clone())).collect();
        self.changed_since_index.extend(changed);
        items.into_values().for_each(|item| self.check(item));
    }

    /// An open file need not wait for the index, and is checked even where an ignore file hides it.
    fn find_owners(&mut self, file: &Arc<str>) {
        let mut known = self.catalog.owners(file).peekable();
        if known.peek().is_some() && known.all(|owner| self.checked.contains_key(&owner.item.path))
        {
            return;
        }
        drop(known);
        for item in self.view.discover(file).items {
            if item.path == *file || (item.has_bundle() && path::is_within(file, item.folder())) {
                self.widen_to(&item.boundary);
                self.catalog.insert(item, None);
                self.beyond_index.insert(file.clone());
                self.changed.insert(file.clone());
            }
        }
    }

    fn widen_to(&mut self, folder: &str) {
        if path::is_within(&self.extent, folder) {
            self.extent.truncate(folder.len());
        }
    }

    fn check(&mut self, item: Item) {
        let Checked { findings, summary, .. } = self.view.check(&item);
        let path = item.path.clone();
        for affected in self.catalog.replace(item, summary) {
            self.reported.remove(&affected);
        }
        self.checked.insert(path, findings);
    }

    pub fn index_job(&mut self) -> Option<impl FnOnce() -> Index + Send + use<>> {
        mem::take(&mut self.needs_index).then(|| {
            self.changed_since_index.clear();
            let view = self.view.clone();
            move || view.index()
        })
    }

    pub fn take_index(&mut self, index: Index) {
        index.catalog.members().for_each(|member| self.widen_to(&member.item.boundary));
        (self.catalog, self.checked, self.unreachable) =
            (index.catalog, index.checked, index.unreachable);
        self.changed.extend(self.changed_since_index.drain());
        self.reported.clear();
        self.searched.clear();
        self.beyond_index.clear();
    }

    /// The findings, in any of their files, of the items that own `file` or start it as a script.
    pub fn findings_around(&mut self, file: &str) -> impl Iterator<Item = &Finding> {
        let mut items: Vec<_> = self.catalog.owners(file).map(|it| it.item.path.clone()).collect();
        if items.is_empty() {
            let is_here = |finding: &Finding| *finding.location.path == *file;
            let starters = self.checked.iter().filter(|(_, findings)| findings.iter().any(is_here));
            items.extend(starters.map(|(item, _)| item.clone()));
        }
        self.findings_of(items)
    }

    pub fn all_findings(&mut self) -> Vec<Finding> {
        let mut findings = self.view.sift(self.unreachable.clone(), None);
        findings.extend_from_slice(self.mistakes());
        findings.extend(self.findings_of(self.checked.keys().cloned().collect()).cloned());
        findings
    }

    fn findings_of(&mut self, items: Vec<Arc<str>>) -> impl Iterator<Item = &Finding> {
        let missing = items.iter().filter(|item| !self.reported.contains_key(*item));
        let missing: Vec<_> = missing.map(|item| &**item).collect();
        let mut across = ByItem::default();
        for finding in
            self.catalog.check_across(&missing, |file| self.view.config.lists_as_excluded(file))
        {
            across.entry(finding.location.path.clone()).or_default().push(finding);
        }
        for member in missing.into_iter().filter_map(|item| self.catalog.get(item)) {
            let path = &member.item.path;
            let mut findings = self.checked.get(path).cloned().unwrap_or_default();
            findings.extend(across.remove(path).unwrap_or_default());
            self.reported.insert(path.clone(), self.view.sift(findings, member.summary.as_ref()));
        }
        items.into_iter().filter_map(|item| self.reported.get(&item)).flatten()
    }
}
