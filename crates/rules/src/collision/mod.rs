//! Rules about names: those that two files share, those that a host owns, and those that files
//! use to refer to each other.

mod builtin;
mod clash;
mod duplicate_name;
mod in_prose;
mod mentions;
mod references;
mod rivals;

pub use clash::{Clash, Contender, clashes};
pub(super) use references::UNRESOLVED_REFERENCE;
pub use rivals::Rivals;

use crate::{Context, Finding, Rule, Summary};

pub(super) const RULES: &[&Rule] = &[duplicate_name::DUPLICATE_NAME, builtin::BUILTIN_NAME];

/// The part that needs only the item itself.
pub(super) fn check_name(cx: &mut Context<'_>) {
    builtin::check(cx);
    mentions::in_frontmatter(cx);
}

pub(super) fn check_body(cx: &mut Context<'_>) {
    mentions::in_body(cx);
    in_prose::collect(cx);
}

pub(super) fn check(summaries: &[&Summary]) -> Vec<Finding> {
    let mut findings = duplicate_name::check(summaries);
    findings.extend(references::check(summaries));
    findings
}
