//! Findings to the terminal, JSON, SARIF and CI formats.

mod causes;
mod ci;
mod diff;
mod guard;
mod inventory;
mod json;
mod report;
mod sarif;
mod snippet;
pub mod style;
mod summary;
mod terminal;
mod text;

pub use diff::write_diff;
pub use guard::{Guarded, Syntax};
pub use inventory::{InventoryReport, Strays};
pub use json::{JsonEdit, JsonFinding, JsonFix, JsonRelated};
pub use report::Report;
pub use text::sanitize;
