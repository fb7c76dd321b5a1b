//! Files that skillsift itself could not check.

use std::io::{self, ErrorKind};

use skillsift_hosts::Severity;
use skillsift_model::{Location, MAX_FILE_BYTES, words};
use skillsift_syntax::Span;

use crate::{Context, Finding, declare_rule};

declare_rule! {
    /// Finds a file or folder that cannot be read, so that nothing in it was checked.
    ///
    /// ## Why it matters
    /// The cause may be its permissions, a size over 4 MiB, a name that is not UTF-8, a pipe or a
    /// device, or a link that leads to nothing or forms a loop. A host fails on most of these too,
    /// without a word.
    ///
    /// A link out of the project is a note. It is not followed, so that a pull request cannot have
    /// a CI log quote files from elsewhere. Name its target on the command line to check it. A link
    /// into another person's home directory is a warning, since it works only on their machine.
    UNREADABLE_FILE, "unreadable-file", Load
}

declare_rule! {
    /// Reports a fault in skillsift itself while it checked this file.
    ///
    /// ## Why it matters
    /// The file was not checked or screened. Every other file was.
    INTERNAL_ERROR, "internal-error", Load
}

/// A finding about a path that discovery could not look into.
pub fn unreadable(path: &str, severity: Severity, error: &io::Error) -> Finding {
    Finding::new(UNREADABLE_FILE, severity, Location::whole_file(path), message(error))
}

pub fn report_unreadable(cx: &mut Context<'_>, error: &io::Error) {
    cx.skipped.fill(Some(message(error)));
    cx.report(UNREADABLE_FILE, Severity::Error, Span::default(), message(error));
}

fn message(error: &io::Error) -> String {
    format!("cannot be read: {}", cause(error))
}

/// An error in plain words.
pub fn cause(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::FileTooLarge => format!("it is over the limit of {} MiB", MAX_FILE_BYTES >> 20),
        kind if error.raw_os_error().is_some() => kind.to_string(),
        _ => error.to_string(),
    }
}

pub fn internal_error(path: &str, cause: &str) -> Finding {
    let message =
        format!("skillsift failed on this file and did not check it: {}", words::code(cause));
    let mut finding =
        Finding::new(INTERNAL_ERROR, Severity::Error, Location::whole_file(path), message);
    finding.help("this is a bug; please report it, with the file if you can");
    finding
}
