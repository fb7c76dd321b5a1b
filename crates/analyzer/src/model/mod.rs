//! What is being checked: items, the hosts that read them, their text and their summaries.

mod bundle;
mod claim;
mod document;
mod file;
mod item;
pub mod manifest;
mod package;
mod placement;
mod seat;
mod summary;
mod targets;

pub use bundle::{Bundle, BundleEntry, PASSED_OVER};
pub use claim::{Claim, Scope, claims, claims_above};
pub use document::Document;
pub use file::{Decoded, File, decode};
pub use item::{Item, Target};
pub use package::Package;
pub(crate) use package::with_manifest;
pub use placement::{Sighting, may_be_item};
pub use seat::Seat;
pub(crate) use summary::identity;
pub use summary::{Reference, Standing, Summary};
