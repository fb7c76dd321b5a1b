//! The disk: discovery, configuration, baselines and the parallel run.

pub mod archive;
mod baseline;
mod changed;
pub mod config;
mod cores;
mod counts;
mod discover;
mod disk;
mod enclosing;
mod fix;
mod identity;
mod ignores;
mod moved;
mod overlay;
mod pin;
mod run;
mod sift;
mod spelling;
mod walk;
mod write;

pub use baseline::{NewBaseline, ScreeningErrors, Written, new_since};
pub use changed::{changed_paths, may_be_checked, skill_or_file, staged_text};
pub use config::{Choices, Config, FileChoice, NamedBy, own_key};
pub use cores::start_threads;
pub use counts::Counts;
pub use discover::{Found, Search, discover};
pub use disk::{Disk, DiskFrom, home_directory, snapshot_path, working_directory};
pub use fix::{Change, FixOptions, Fixer};
pub use identity::fingerprints;
pub use moved::WithMovedHomes;
pub use overlay::Overlay;
pub use run::{Run, run};
pub use sift::Sifted;
pub use skillsift_analyzer::fixes::Allowed;
pub use spelling::as_listed;
pub use write::create_file;
