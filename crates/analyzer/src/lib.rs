//! A snapshot of files to findings.
//!
//! [`Item::place`] decides what a file is and which hosts read it, [`check`] judges it and leaves
//! a [`Summary`], and [`check_across`] compares summaries. All reading goes through a [`Tree`], so
//! a file on disk, an unsaved buffer and an archive's entry are judged alike.

mod check;
mod context;
pub mod editor;
mod edits;
mod embedded;
mod finding;
pub mod fixes;
pub mod inventory;
mod loose;
pub mod model;
pub mod path;
pub mod references;
mod rule;
pub mod rules;
mod settings;
pub mod snapshot;
pub mod suggest;
pub mod suppression;
pub mod words;

pub use check::{
    Checked, MAX_FILE_BYTES, check, check_across, check_with_profile, summarize, summarize_rival,
};
pub use context::{Context, MAX_FINDINGS};
pub use finding::{Edit, Excerpt, Finding, Fix, Location, Related};
pub use loose::{screen_hooks, screen_loose_files};
pub use model::{Document, File, Item, Summary, Target};
pub use rule::{Category, Rule};
pub use settings::{Configuration, HostChoice, Selector, Settings};
pub use snapshot::{Source, Tree};
