//! Rules about manifest.

use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[];

pub(super) fn check(_cx: &mut Context<'_>) {}
