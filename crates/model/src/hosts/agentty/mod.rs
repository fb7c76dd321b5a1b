//! agentty, which reads frontmatter line by line.

pub mod effects;
