//! Rules about a package as a whole, which only `review` and `scan` report.

use skillsift_hosts::Severity;
use skillsift_model::Location;

use crate::{Finding, Rule, declare_rule};

pub(super) const RULES: &[&Rule] = &[UNSAFE_ARCHIVE, UNREADABLE_PACKAGE, EMPTY_PACKAGE];

declare_rule! {
    /// Finds an archive that writes outside its folder, or that tools unpack in different ways.
    ///
    /// ## Why it matters
    /// An entry named `../x`, an absolute path, or an entry below a link can overwrite any file of
    /// the user who unpacks it. Two entries with one path, or a zip index that disagrees with its
    /// entries, let a scanner see one file while the user gets another. Packing a folder with an
    /// ordinary tool produces none of these.
    ///
    /// Only `skillsift review` and `skillsift scan` open archives.
    UNSAFE_ARCHIVE, "unsafe-archive", Screening
}

declare_rule! {
    /// Finds a package that `review` or `scan` could not read to its end.
    ///
    /// ## Why it matters
    /// What was not read was not screened, so the verdict is `incomplete` at best. The cause may be
    /// a damaged or encrypted archive, a compression method other than deflate, a folder that may
    /// not be listed, or a limit: 64 MiB and 10,000 entries for an archive, and 64 folders deep.
    UNREADABLE_PACKAGE, "unreadable-package", Load
}

declare_rule! {
    /// Finds a package, given to `review` or `scan`, that holds no skill, agent or manifest.
    ///
    /// ## Why it matters
    /// No host loads anything from it. Its files are screened all the same.
    EMPTY_PACKAGE, "empty-package", Load
}

pub fn unsafe_archive(path: &str, message: &str) -> Finding {
    about(UNSAFE_ARCHIVE, path, message)
}

pub fn unreadable(path: &str, message: &str) -> Finding {
    about(UNREADABLE_PACKAGE, path, message)
}

pub fn empty(path: &str) -> Finding {
    about(EMPTY_PACKAGE, path, "it holds no `SKILL.md`, agent or manifest")
}

fn about(rule: &'static Rule, path: &str, message: &str) -> Finding {
    Finding::new(rule, Severity::Error, Location::whole_file(path), message)
}
