//! The disk: discovery, configuration, baselines and the parallel run.

pub mod archive;
mod changed;
mod discover;
mod disk;
mod ignores;
mod run;
mod walk;

pub use changed::changed_paths;
pub use discover::{Found, Search, discover};
pub use disk::{Disk, home_directory, snapshot_path, working_directory};
pub use run::{Counts, Run, run};
