//! Findings to the terminal, JSON, SARIF and CI formats.

mod json;
mod report;
mod snippet;
pub mod style;
mod summary;
mod terminal;
mod text;

pub use json::{JsonEdit, JsonFinding, JsonFix, JsonRelated};
pub use report::Report;
pub use text::sanitize;
