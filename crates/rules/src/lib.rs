//! The rules, a folder for each category. They read the model and return findings.

mod advice;
mod api;
pub mod collision;
pub mod configuration;
mod context;
pub mod frontmatter;
pub mod hosts;
mod instructions;
pub mod load;
mod manifest;
pub mod package;
mod paths;
mod registry;
mod run;
pub mod screening;
mod setup;
pub mod suppression;
pub mod template;
mod too_large;
mod tools;

pub use api::*;
pub use registry::{all, named};
pub use run::{ContentRules, check_across, check_header, finish};
