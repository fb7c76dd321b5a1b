//! The `.gitignore` and `.ignore` files in force at a folder.
//!
//! Only the project's own count, never the user's global one, so that every machine finds the same
//! files.

use std::sync::{Arc, OnceLock};

use skillsift_model::snapshot::EntryKind;
use skillsift_model::snapshot::{IgnoreFiles, Listing};
use skillsift_model::{Tree, path};

const NAMES: [&str; 2] = [".gitignore", ".ignore"];

#[derive(Clone, Default)]
pub(crate) struct Ignores(Option<Arc<Layer>>);

struct Layer {
    folder: String,
    /// Compiled on first use: checking one skill needs none.
    patterns: OnceLock<Arc<IgnoreFiles>>,
    above: Ignores,
}

impl Ignores {
    /// Those in force inside `folder`, given that `self` is in force at its parent.
    pub(crate) fn inside(&self, folder: &str, listing: &Listing) -> Self {
        // Another repository starts afresh, as it does for Git.
        let above = if listing.is_repository() { Self::default() } else { self.clone() };
        if NAMES.iter().all(|name| listing.kind_of(name).is_none()) {
            return above;
        }
        Self(Some(Arc::new(Layer { folder: folder.to_owned(), patterns: OnceLock::new(), above })))
    }

    pub(crate) fn ignores(&self, tree: &Tree, path: &str, kind: EntryKind) -> bool {
        let mut layers = std::iter::successors(self.0.as_ref(), |layer| layer.above.0.as_ref());
        let verdict = layers.find_map(|layer| {
            let files = layer.patterns.get_or_init(|| IgnoreFiles::of(tree, &layer.folder));
            let below = path::below(path, &layer.folder)?;
            files.search.ignores(below, kind).or_else(|| files.git.ignores(below, kind))
        });
        verdict.unwrap_or(false)
    }
}
