//! Rules about finding and reading a file: layout, syntax and limits.

pub mod caps;
mod consequence;
mod encoding;
mod fence;
mod layout;
mod misspelt_root;
mod size;
mod syntax;
mod unreadable;

pub use layout::NEVER_FOUND;
pub use size::EMPTY_BODY;
pub use unreadable::{INTERNAL_ERROR, UNREADABLE_FILE, cause, unreadable};
pub use unreadable::{internal_error, report_unreadable};

use skillsift_model::Decoded;

use crate::frontmatter::{MISREAD_LINE, TRUNCATED_VALUE, truncated_value};
use crate::too_large::FILE_TOO_LARGE;
use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    layout::NEVER_FOUND,
    layout::UNREAD_ROOT,
    encoding::NOT_UTF8,
    encoding::BYTE_ORDER_MARK,
    encoding::REFUSED_LINE_ENDINGS,
    fence::MISSING_FRONTMATTER,
    fence::MISPLACED_FRONTMATTER,
    fence::UNCLOSED_FRONTMATTER,
    fence::MALFORMED_FENCE,
    syntax::INVALID_SYNTAX,
    syntax::DUPLICATE_KEY,
    syntax::UNSUPPORTED_YAML,
    TRUNCATED_VALUE,
    MISREAD_LINE,
    FILE_TOO_LARGE,
    size::EMPTY_BODY,
    unreadable::UNREADABLE_FILE,
    unreadable::INTERNAL_ERROR,
];

/// Returns whether there are keys to judge.
pub(super) fn check(cx: &mut Context<'_>, bytes: &[u8], decoded: &Decoded<'_>) -> bool {
    layout::check(cx);
    let in_its_format = cx.targets.iter().any(|target| target.profile.format == cx.document.format);
    let consequences = &consequence::Consequences::new(cx.document);
    if !in_its_format
        || size::has_too_many_keys(cx)
        || !encoding::check(cx, consequences, bytes, decoded)
    {
        return false;
    }
    fence::check(cx, consequences);
    syntax::check(cx, consequences);
    truncated_value::check(cx);
    size::check(cx, bytes.len());
    true
}
