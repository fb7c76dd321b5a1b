//! One reading of a project's folders and configuration, and the steps of `check` over it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use skillsift_analyzer::fixes::Allowed;
use skillsift_analyzer::{Checked, summarize};
use skillsift_editor::Catalog;
use skillsift_model::{Edit, Item, Tree, path};
use skillsift_project::config::FILE_NAME;
use skillsift_project::{
    Choices, Config, FixOptions, Fixer, Found, Search, discover, home_directory,
};
use skillsift_rules::{Configuration, Finding, Summary};

use super::Files;

pub type ByItem = FxHashMap<Arc<str>, Vec<Finding>>;

/// Cheap to clone, so that an indexing thread can take one along.
#[derive(Clone)]
pub struct View {
    /// The path that `check` would be given.
    pub root: String,
    /// Where it would be run: the root itself, or the folder of a lone file.
    pub folder: String,
    pub tree: Arc<Tree>,
    pub config: Arc<Config>,
}

pub struct Index {
    pub root: String,
    pub catalog: Catalog,
    pub checked: ByItem,
    pub unreachable: Vec<Finding>,
}

impl View {
    pub fn load(files: &Arc<Files>, root: &str, folder: &str) -> Self {
        // Folders above the project change all the time, so only this name is watched there.
        path::ancestors(folder).for_each(|above| files.watch(&path::join(above, FILE_NAME)));
        let tree = Arc::new(
            Tree::new(files.clone(), home_directory()).with_lasting_cache(files.screened.clone()),
        );
        let config = Arc::new(Config::load(&tree, folder, Choices::default()));
        Self { root: root.to_owned(), folder: folder.to_owned(), tree, config }
    }

    /// A path that does not exist holds nothing.
    pub fn discover(&self, path: &str) -> Found {
        let paths = self.config.with_included(&[path.to_owned()]);
        let search = Search { paths: &paths, working_directory: &self.folder, user: false };
        discover(&self.tree, &*self.config, search).unwrap_or_default()
    }

    pub fn check(&self, item: &Item) -> Checked {
        self.config.check(&self.tree, item)
    }

    pub fn sift(&self, findings: Vec<Finding>, summary: Option<&Summary>) -> Vec<Finding> {
        self.config.sift(&self.tree, findings, summary).findings
    }

    pub fn index(self) -> Index {
        let Found { items, neighbours, findings, .. } = self.discover(&self.root);
        let results: Vec<_> =
            items.par_iter().with_max_len(8).map(|item| self.check(item)).collect();
        let (mut catalog, mut checked) = (Catalog::default(), ByItem::default());
        for (item, result) in items.into_iter().zip(results) {
            checked.insert(item.path.clone(), result.findings);
            catalog.insert(item, result.summary);
        }
        for item in neighbours {
            let summary = summarize(&self.tree, self.config.settings(&item.path), &item);
            catalog.insert(item, summary);
        }
        Index { root: self.root, catalog, checked, unreachable: findings }
    }

    /// The edits that `check --fix` would make to one file, or else to all.
    pub fn safe_fixes(&self, files: &Arc<Files>, only: Option<&str>) -> Vec<(Arc<str>, Vec<Edit>)> {
        let paths = self.config.with_included(&[only.unwrap_or(&self.root).to_owned()]);
        let search = Search { paths: &paths, working_directory: &self.folder, user: false };
        let options = FixOptions { allowed: Allowed::Safe, only };
        let planned = Fixer::plan(files.clone(), home_directory(), &self.config, search, options);
        let changes = planned.into_iter().flat_map(|fixer| fixer.changes);
        changes.map(|(file, change)| (file, change.edits())).collect()
    }
}
