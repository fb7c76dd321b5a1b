//! What screening finds, and how serious each finding is.

use skillsift_syntax::Span;

/// A sort of risky behaviour. The analyzer has one rule for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    DownloadAndRun,
    DecodeAndRun,
    HiddenInstruction,
    InvisibleText,
    InstructionOverride,
    Concealment,
    RemoteInstructions,
    Persistence,
    ReadsCredentials,
    SendsCredentials,
    RemoteShell,
    Destructive,
    LockedDownload,
    Secret,
    /// Code that is too tangled to follow to its end.
    Unreadable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    Note,
    Warning,
    Error,
}

/// One risky thing that a file does or asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub kind: Kind,
    pub level: Level,
    pub span: Span,
    /// One clause, such as "downloads code from example.com and runs it". Secrets are masked, but
    /// quoted text may still hold control characters.
    pub message: String,
}
