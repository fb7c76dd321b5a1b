//! The disk: discovery, configuration, baselines and the parallel run.

pub mod archive;
mod baseline;
mod changed;
pub mod config;
mod discover;
mod disk;
mod fix;
mod identity;
mod ignores;
mod moved;
mod overlay;
mod pin;
mod run;
mod sift;
mod walk;
mod write;

pub use baseline::{NewBaseline, ScreeningErrors, Written};
pub use changed::changed_paths;
pub use config::{Choices, Config, FileChoice, own_key};
pub use discover::{Found, Search, discover, repository};
pub use disk::{Disk, DiskFrom, home_directory, snapshot_path, working_directory};
pub use fix::{Change, FixOptions, Fixer};
pub use identity::fingerprints;
pub use moved::WithMovedHomes;
pub use overlay::Overlay;
pub use run::{Counts, Run, run};
pub use sift::Sifted;
pub use skillsift_analyzer::fixes::Allowed;
