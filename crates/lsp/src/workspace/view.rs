//! One reading of a project's folders and configuration, and the steps of `check` over it.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use skillsift_analyzer::{Checked, fixes, summarize};
use skillsift_editor::Catalog;
use skillsift_model::{Edit, Item, Tree, path};
use skillsift_project::config::FILE_NAME;
use skillsift_project::{Choices, Config, Found, Overlay, Search, discover, home_directory};
use skillsift_rules::{Configuration, Finding, Summary};
use skillsift_syntax::Span;

use super::Files;

/// One fix can uncover another. Fixes that still have not settled after this many passes stop there.
const MOST_PASSES: usize = 10;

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

    /// `findings` are those in `text`, which `owners` are checked again with after each pass.
    pub fn safe_fixes(
        &self,
        files: &Arc<Files>,
        owners: &[&Item],
        text: &str,
        findings: &[Finding],
    ) -> Option<Vec<Edit>> {
        let file = &findings.first()?.location.path;
        let first = fixes::apply(text, findings, fixes::Allowed::Safe)?;
        let scratch = Arc::new(Overlay::new(files.clone()));
        let trial =
            Self { tree: Arc::new(Tree::new(scratch.clone(), home_directory())), ..self.clone() };
        let next_pass = |text: &String| {
            scratch.set(file, Some(text.as_bytes().into()));
            let checked = owners.iter().map(|item| trial.check(item));
            let left: Vec<_> =
                checked.flat_map(|it| trial.sift(it.findings, it.summary.as_ref())).collect();
            Some(
                fixes::apply(
                    text,
                    left.iter().filter(|it| it.location.path == *file),
                    fixes::Allowed::Safe,
                )?
                .text,
            )
        };
        let last =
            std::iter::successors(Some(first.text.clone()), next_pass).take(MOST_PASSES).last()?;
        Some(if last == first.text { first.edits } else { vec![difference(text, &last)] })
    }
}

/// One edit over the lines that differ.
fn difference(old: &str, new: &str) -> Edit {
    let same = |(old, new): (&str, &str)| (old == new).then_some(old.len());
    let start: usize =
        old.split_inclusive('\n').zip(new.split_inclusive('\n')).map_while(same).sum();
    let [old_rest, new_rest] = [old, new].map(|text| text[start..].split_inclusive('\n').rev());
    let kept: usize = old_rest.zip(new_rest).map_while(same).sum();
    Edit::replace(Span::new(start, old.len() - kept), &new[start..new.len() - kept])
}
