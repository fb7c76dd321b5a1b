//! Rules about finding and reading a file: layout, syntax and limits.

mod unreadable;

pub use unreadable::{INTERNAL_ERROR, UNREADABLE_FILE, cause, unreadable};
pub(crate) use unreadable::{internal_error, report_unreadable};

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[unreadable::UNREADABLE_FILE, unreadable::INTERNAL_ERROR];

/// Returns whether there is enough text for the keys to be judged.
pub(super) fn check(_cx: &mut Context<'_>, _bytes: &[u8], _damaged: bool) -> bool {
    true
}
