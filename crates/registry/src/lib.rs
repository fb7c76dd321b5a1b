//! Packages from strangers: reviews, scans and corpus reports.
//!
//! [`Examiner`] is the one place where a package is read. A [`Review`] shows the result to a
//! person, a [`scan`] stores it as records, and a [`report`] reads those records back.

mod digest;
mod examination;
mod examiner;
mod mount;
mod package;
mod record;
pub mod report;
mod review;
pub mod scan;
mod style;
mod tally;

pub use examiner::Examiner;
pub use package::Package;
pub use review::Review;
