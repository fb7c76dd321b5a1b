//! The real binary, end to end.

#[cfg(unix)]
mod acceptance;
#[cfg(unix)]
mod bad_input;
mod changed;
mod check;
mod corpus;
mod generated;
mod limits;
mod list;
mod manual;
mod registry;
mod sandbox;
mod server;
