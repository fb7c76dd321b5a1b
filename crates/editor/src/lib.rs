//! The questions that an editor asks, answered in paths and byte spans.
//!
//! A [`Catalog`] keeps a project's items between edits. [`Editor::with_page`] parses one file as a [`Page`], which
//! answers for a place in it. Nothing here is cached, so no answer can be stale.

mod catalog;
mod changes;
mod completion;
mod config;
mod cursor;
mod hover;
mod lenses;
mod markup;
mod names;
mod navigation;
mod page;
mod preview;
mod remedies;
mod rename;
mod schema;
mod servers;
mod setup;
mod skeleton;

use std::sync::Arc;

use skillsift_model::{Source, Tree};
use skillsift_rules::Configuration;
use skillsift_syntax::Span;

pub use self::catalog::{Catalog, Member};
pub use self::changes::{Certainty, Change, Changes, snippet};
pub use self::completion::{Completion, CompletionKind, TRIGGERS};
pub use self::config::ConfigFile;
pub use self::lenses::{Destination, Lens};
pub use self::navigation::{Link, References, Symbol};
pub use self::page::Page;
pub use self::skeleton::{Skeleton, SkillRoot};

#[derive(Clone, Copy)]
pub struct Editor<'a> {
    pub tree: &'a Tree,
    /// The tree's files, for one search through them all, on which no finding comes to depend.
    pub unwatched: &'a dyn Source,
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
