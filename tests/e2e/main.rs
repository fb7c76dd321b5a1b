//! The real binary, end to end.

mod check;
mod sandbox;
