//! The `.gitignore` and `.ignore` files in force at a folder.
//!
//! Only the project's own count, never the user's global one, so that every machine finds the same
//! files.

use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use skillsift_model::snapshot::Listing;
use skillsift_model::{MAX_FILE_BYTES, Tree, decode, path};

/// The later one wins.
const NAMES: [&str; 2] = [".gitignore", ".ignore"];

#[derive(Clone, Default)]
pub(crate) struct Ignores(Option<Arc<Layer>>);

struct Layer {
    folder: String,
    /// Compiled on first use: checking one skill needs none.
    patterns: OnceLock<Gitignore>,
    above: Ignores,
}

impl Ignores {
    /// Those in force inside `folder`, given that `self` is in force at its parent.
    pub(crate) fn inside(&self, folder: &str, listing: &Listing) -> Self {
        // Another repository starts afresh, as it does for Git.
        let above = if listing.kind_of(".git").is_some() { Self::default() } else { self.clone() };
        if NAMES.iter().all(|name| listing.kind_of(name).is_none()) {
            return above;
        }
        Self(Some(Arc::new(Layer { folder: folder.to_owned(), patterns: OnceLock::new(), above })))
    }

    pub(crate) fn ignores(&self, tree: &Tree, path: &str, is_folder: bool) -> bool {
        let mut layers = std::iter::successors(self.0.as_ref(), |layer| layer.above.0.as_ref());
        let verdict = layers.find_map(|layer| {
            let patterns = layer.patterns.get_or_init(|| compile(tree, &layer.folder));
            let matched = patterns.matched(path::below(path, &layer.folder)?, is_folder);
            (!matched.is_none()).then(|| matched.is_ignore())
        });
        verdict.unwrap_or(false)
    }
}

fn compile(tree: &Tree, folder: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for name in NAMES {
        let bytes =
            tree.read(&path::join(folder, name), folder, MAX_FILE_BYTES).unwrap_or_default();
        for line in decode(&bytes).text.trim_start_matches('\u{feff}').lines() {
            // Git passes over a pattern that it cannot read, too.
            _ = builder.add_line(None, line);
        }
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
