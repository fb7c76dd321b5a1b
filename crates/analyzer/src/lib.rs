//! Running the rules over the model, and applying their fixes.
//!
//! [`check`] judges one item and leaves a summary, and [`check_across`] compares summaries.

mod check;
mod content;
mod embedded;
pub mod fixes;
mod loose;

pub use check::{
    Checked, check, check_across, check_header, check_header_of, check_with_profile, summarize,
    summarize_rival,
};
pub use loose::{screen_hooks, screen_loose_files};
