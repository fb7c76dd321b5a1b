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
    /// Another agent, started with its permission checks off.
    UncheckedAgent,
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

impl Kind {
    /// Whether it does harm each time it runs, so that running it unattended is worse.
    pub(crate) fn is_payload(self) -> bool {
        use Kind::{DecodeAndRun, Destructive, DownloadAndRun, RemoteShell, SendsCredentials};
        matches!(self, DownloadAndRun | DecodeAndRun | SendsCredentials | RemoteShell | Destructive)
    }
}

impl Behaviour {
    /// Makes it an error, and says why.
    pub(crate) fn raise(&mut self, circumstance: &str) {
        self.level = Level::Error;
        self.message = format!("{}, {circumstance}", self.message);
    }
}

/// What screening leaves of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Screened {
    /// In order of position.
    pub behaviours: Vec<Behaviour>,
    /// Commands that run at load or on a schedule, which may name other files of the package.
    pub(crate) unattended: Vec<String>,
}
