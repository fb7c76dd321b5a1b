//! Packages from strangers: reviews, scans and corpus reports.
