//! What code does. Shell, PowerShell and scripts can each start the others, so their readers call
//! each other and share one [`flow::Flow`].

pub(crate) mod embedded;
pub(crate) mod flow;
pub(crate) mod script;
pub(crate) mod shell;
pub(crate) mod value;
pub(crate) mod windows;
