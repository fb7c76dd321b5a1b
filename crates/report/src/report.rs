//! What every format is given.

use skillsift_model::{Location, path};
use skillsift_project::Counts;
use skillsift_rules::Finding;

/// The outcome of a check. Each format is a `write_` method.
#[derive(Clone, Copy)]
pub struct Report<'a> {
    /// Sorted by path and place.
    pub findings: &'a [Finding],
    pub counts: Counts,
    /// Files that a host reads, and that were screened but not checked.
    pub unchecked: &'a [&'a str],
    /// Paths are written from here.
    pub working_directory: &'a str,
    /// In the formats for CI services they are written from here, wherever the job ran.
    pub repository: &'a str,
}

impl<'a> Report<'a> {
    /// Of findings alone, with paths written from `folder` in every format.
    pub fn of(findings: &'a [Finding], folder: &'a str) -> Self {
        let counts = Counts::default();
        Self { findings, counts, unchecked: &[], working_directory: folder, repository: folder }
    }

    pub(crate) fn path(&self, location: &Location) -> String {
        path::relative(&location.path, self.working_directory)
    }
}
