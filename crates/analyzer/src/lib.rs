//! A snapshot of files to findings.
