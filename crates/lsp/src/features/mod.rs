//! The answers to requests: the analyzer's queries, turned into protocol types.

mod actions;
mod assistance;
mod diagnostics;
mod navigation;
mod rename;

pub use diagnostics::Published;
