//! agentty, which reads frontmatter line by line.

pub mod effects;
mod reader;

pub use reader::{BLOCK_KEYS, Field, Fields};
