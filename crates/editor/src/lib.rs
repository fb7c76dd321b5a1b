//! The questions that an editor asks, answered in paths and byte spans.
//!
//! A [`Catalog`] keeps a project's items between edits. [`Editor::with_page`] parses one file as a [`Page`], which
//! answers for a place in it. Nothing here is cached, so no answer can be stale.

mod catalog;
mod completion;
mod cursor;
mod hover;
mod lenses;
mod markup;
mod names;
mod navigation;
mod page;
mod rename;
mod schema;

use std::sync::Arc;

use skillsift_syntax::Span;

pub use self::catalog::{Catalog, Member};
pub use self::completion::{Completion, Offer};
pub use self::navigation::{Link, Symbol};
pub use self::page::Page;
pub use self::rename::Changes;
use skillsift_model::Tree;
use skillsift_rules::Configuration;

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub tree: &'a Tree,
    pub configuration: &'a dyn Configuration,
    pub catalog: &'a Catalog,
    /// Paths are shown from here.
    pub folder: &'a str,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place {
    pub path: Arc<str>,
    pub span: Span,
}
