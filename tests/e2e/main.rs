//! The real binary, end to end.

mod check;
mod corpus;
mod generated;
mod sandbox;
