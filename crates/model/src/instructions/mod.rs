//! Instruction and rule files: which of them a host reads, what they import, and when they apply.

mod imports;
mod reading;
mod scope;

pub use imports::{Import, ImportStatus, follow_imports};
pub use reading::{Budget, Unread, budget, hidden_files, is_copy, why_unread};
pub use scope::{Applies, Pattern, Patterns, applies, matches_any_file, patterns};
