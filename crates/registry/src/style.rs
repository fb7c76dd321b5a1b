//! How reviews and reports look in a terminal.

use anstyle::{AnsiColor, Style};

use skillsift_hosts::Severity;
use skillsift_report::sanitize;
use skillsift_report::style::of_severity;
pub use skillsift_report::style::{BOLD, DIM};

use crate::record::{Verdict, crop, single_spaced};

/// A stranger's text, made fit for a terminal and cut to `most` characters. Runs of spaces are
/// closed up, since they could push the rest to where a line of ours would start.
pub fn shorten(text: &str, most: usize) -> String {
    sanitize(&crop(&single_spaced(text), most)).into_owned()
}

pub fn of_verdict(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Critical => of_severity(Severity::Error),
        Verdict::Review => of_severity(Severity::Warning),
        Verdict::Invalid => AnsiColor::Magenta.on_default().bold(),
        Verdict::Incomplete => AnsiColor::Cyan.on_default().bold(),
        Verdict::NoFindings => Style::new(),
    }
}
