//! Rules about the files that a skill points at.

use crate::{Context, File, Rule};

pub(super) const RULES: &[&Rule] = &[];

pub(super) fn check(_cx: &mut Context<'_>) {}

/// For bundled Markdown that a rule added to `cx.linked`.
pub(super) fn check_linked(_cx: &mut Context<'_>, _file: &File<'_>) {}
