//! One folder's ignore files, compiled once.

use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{MAX_FILE_BYTES, Tree};
use crate::{decode, path};

pub struct IgnoreFiles {
    /// `.gitignore`: what is made on each machine.
    pub git: Gitignore,
    /// `.ignore`: what search tools pass over.
    pub search: Gitignore,
}

impl IgnoreFiles {
    pub fn of(tree: &Tree, folder: &str) -> Arc<Self> {
        let compile = |name| {
            let mut builder = GitignoreBuilder::new(".");
            let bytes = tree.read(&path::join(folder, name), folder, MAX_FILE_BYTES);
            for line in
                decode(&bytes.unwrap_or_default()).text.trim_start_matches('\u{feff}').lines()
            {
                // Git passes over a pattern that it cannot read, too.
                _ = builder.add_line(None, line);
            }
            builder.build().unwrap_or_else(|_| Gitignore::empty())
        };
        let read = || Arc::new(Self { git: compile(".gitignore"), search: compile(".ignore") });
        tree.list(folder).cache.get(read).clone()
    }
}
