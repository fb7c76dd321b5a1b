//! The answers to requests: the analyzer's queries, turned into protocol types.

mod actions;
mod assistance;
mod commands;
mod diagnostics;
mod edits;
mod navigation;
mod rename;
