//! The language server: protocol and scheduling, and no analysis.
//!
//! `scheduler` takes messages in order and hands them through `dispatch` to the `session`, which holds the open
//! documents. `workspace` keeps the analyzer's results current, and `features` turn them into protocol types.

mod capabilities;
mod dispatch;
mod features;
mod pages;
mod published;
mod scheduler;
mod session;
mod structure;
mod text;
mod transport;
mod uri;
mod workspace;

pub use scheduler::serve;
