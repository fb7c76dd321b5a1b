//! Packages from strangers: reviews, scans and corpus reports.
//!
//! [`PackageReader`] is the one place where a package is read. A [`Review`] shows the result to a
//! person, a [`scan`] stores it as records, and a [`report`] reads those records back.

mod behaviours;
mod digest;
mod inspection;
mod mount;
mod package;
mod passage;
mod reader;
mod record;
pub mod report;
mod review;
pub mod scan;
mod style;
mod tally;

pub use package::CheckedPackage;
pub use reader::PackageReader;
pub use record::Verdict;
pub use review::Review;
