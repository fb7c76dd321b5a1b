//! What one host's files mean, where its data cannot say.

pub mod a13n;
pub mod agentty;
pub mod codex;
mod installed;
pub mod twisp;

pub use installed::{Installed, broken_install_records, installed};
