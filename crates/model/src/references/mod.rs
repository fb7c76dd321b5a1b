//! The files that a Markdown text names, and where they are.
//!
//! [`mentions`] finds path-like text in the raw bytes and a [`Resolver`] looks each up in folder
//! listings. Only an unusual link, or the [`PathSyntax`] of a path that may be wrong, has the
//! Markdown parsed.

mod commands;
mod endings;
mod mention;
mod other_pages;
mod repository;
mod resolver;
mod scan;
mod syntax;
mod unreferenced;

use skillsift_syntax::Span;

pub use commands::runs_context_command;
pub use mention::{Base, Marker, Mention};
pub use other_pages::is_read_by_path;
pub use resolver::{Folder, Home, Located, Resolver};
pub use scan::{mentions, mentions_and_urls};
pub use syntax::{PathSyntax, here_document_reader};
pub use unreferenced::{NamedBy, Unreferenced};

use crate::snapshot::EntryKind;
use crate::{Bundle, Edit, File, Item, Tree};

/// A path in a file that leads to something.
#[derive(Clone, Debug)]
pub struct FileReference<'a> {
    /// The path as written, with any variable before it and without an anchor or a line number.
    pub span: Span,
    /// What it leads to, with no link in the path.
    pub target: String,
    pub kind: EntryKind,
    /// The folder from which the written path starts.
    pub from: String,
    mention: Mention<'a>,
}

impl FileReference<'_> {
    /// The edit that makes the path lead to `target` when it starts at `from`. It keeps the
    /// variable, a leading `./` and a link's encoding.
    pub fn redirect(&self, target: &str, from: &str) -> Edit {
        self.mention.respell(&crate::path::relative(target, from))
    }
}

/// Every path that leads somewhere in `file`, which is the item's main file or one that it bundles.
pub fn file_references<'a>(tree: &Tree, item: &Item, file: &File<'a>) -> Vec<FileReference<'a>> {
    let bundle = Bundle::of(tree, item);
    let resolver = Resolver::new(tree, item, &bundle);
    let folder = resolver.folder_of(&file.path);
    let found = mentions(&file.markdown, Span::new(0, file.text.len())).filter_map(|mention| {
        let Located { path, kind, from } = resolver.locate(&folder, &mention)?;
        Some(FileReference { span: mention.span, target: path, kind, from: from.into(), mention })
    });
    found.collect()
}
