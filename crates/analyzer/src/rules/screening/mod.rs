//! Rules about what a package tells an agent to do.

use std::io;

use crate::{Context, File, Rule};

pub(super) const RULES: &[&Rule] = &[];

/// What has been seen of one item so far.
#[derive(Default)]
pub(super) struct Screening {}

impl Screening {
    pub(super) fn main_file(&mut self, _cx: &mut Context<'_>) {}

    pub(super) fn bundled_file(&mut self, _cx: &mut Context<'_>, _file: &File<'_>, _bytes: &[u8]) {}

    pub(super) fn unread_file(&mut self, _cx: &mut Context<'_>, _path: &str, _error: &io::Error) {}

    /// Weighs the whole package, and reports what in `cx.bundle` is no regular file.
    pub(super) fn finish(self, _cx: &mut Context<'_>) {}
}
