//! The real binary, end to end.

mod check;
mod corpus;
mod generated;
mod registry;
mod sandbox;
