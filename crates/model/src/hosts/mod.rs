//! How single hosts read a file, where data cannot state it.

pub mod agentty;
