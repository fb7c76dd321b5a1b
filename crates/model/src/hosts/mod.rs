//! What one host's files mean, where its data cannot say.

pub mod agentty;
mod installed;
pub mod twisp;

pub use installed::{Installed, installed};
