//! The language server: protocol and scheduling.
