//! Text to spanned trees: frontmatter, Markdown facts, JSON, TOML, GraphQL, and the one line index.
//!
//! Every parser returns a tree together with its problems, and every span is a byte range in the
//! text as written.

mod context;
mod embedded;
mod frontmatter;
pub mod graphql;
pub mod json;
mod lines;
mod markdown;
pub mod prose;
pub mod shell;
mod sieve;
mod span;
pub mod toml;
mod tree;
pub mod yaml;

pub use context::{ContextCommand, ContextForm, context_commands};
pub use embedded::{StringMap, WrittenIn};
pub use frontmatter::{Frontmatter, Opening};
pub use lines::{LineIndex, Position, Unit, line_at, line_before, lines, without_lone_returns};
pub use markdown::{Block, BlockKind, Link, Markdown};
pub use prose::LazyMarkdown;
pub use sieve::{Lanes, first_place, passing};
pub use span::Span;
pub use tree::{Entry, MAX_DEPTH, Node, Parsed, Problem, ProblemKind, Style, Value};
