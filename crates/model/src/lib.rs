//! What is being checked: files, their kinds, the hosts that read them and what they refer to.
//!
//! The model knows no rule. [`Item::place`] decides what a file is, and [`Item::targets`] which
//! hosts read it. All reading goes through a [`Tree`], so a file on disk, an unsaved buffer and an
//! archive's entry look alike.

mod data_file;
mod dependents;
mod document;
pub mod hosts;
pub mod instructions;
mod item;
pub mod path;
pub mod prompt;
pub mod references;
mod root;
pub mod setup;
pub mod similar;
pub mod snapshot;
pub mod suggest;
pub mod tools;
pub mod words;

pub use data_file::with_manifest;
pub use dependents::dependents;
pub use document::{
    Decoded, Document, Edit, Excerpt, File, Location, decode, decode_as_shown, edits, reading,
};
pub use item::{
    Bundle, BundleEntry, Extent, FoundFile, HostChoice, Item, Origin, PASSED_OVER, Package,
    PassedOver, Purpose, Recognition, RootMatch, Scope, SearchRoot, Target, add_explicit_roots,
    files_below, is_language, manifest, may_be_item, place_name, readme_installs, search_roots,
    search_roots_above, skill_file,
};
pub use root::{RootFor, project_root, repository};
pub use snapshot::{MAX_FILE_BYTES, Source, Tree};
