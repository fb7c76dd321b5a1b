//! Rules about names, which compare files.

use crate::{Finding, Rule, Summary};

pub(super) const RULES: &[&Rule] = &[];

pub(super) fn check(_summaries: &[&Summary]) -> Vec<Finding> {
    Vec::new()
}
