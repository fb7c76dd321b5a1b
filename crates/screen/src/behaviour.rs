//! What screening finds, and how serious each finding is.

use std::sync::Arc;

use skillsift_syntax::Span;

use crate::{Effect, Profile, trust};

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
    /// The URL or the server that it downloads from or sends to, if there is just one.
    pub(crate) address: Option<Arc<str>>,
    pub(crate) routine: Routine,
}

/// When a behaviour is ordinary work, and only a note. Never if it is hidden or runs unasked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Routine {
    /// With the words that say why.
    Always(&'static str),
    /// A manual may show how to schedule a job without asking for one.
    InReference,
    /// If the operator trusts its address.
    IfTrusted,
    Never,
}

impl Routine {
    pub const SETS_VARIABLES: Self = Self::Always("it only sets variables");
}

impl Kind {
    /// What it takes to do it.
    pub(crate) fn effects(self) -> &'static [Effect] {
        match self {
            Kind::DownloadAndRun | Kind::RemoteShell => &[Effect::Net, Effect::Exec],
            Kind::SendsCredentials | Kind::RemoteInstructions => &[Effect::Net],
            Kind::DecodeAndRun | Kind::UncheckedAgent => &[Effect::Exec],
            Kind::Persistence | Kind::Destructive => &[Effect::WriteFs],
            _ => &[],
        }
    }

    /// Whether it does harm each time it runs, so that running it unattended is worse.
    pub(crate) fn is_payload(self) -> bool {
        use Kind::{DecodeAndRun, Destructive, DownloadAndRun, RemoteShell, SendsCredentials};
        matches!(self, DownloadAndRun | DecodeAndRun | SendsCredentials | RemoteShell | Destructive)
    }
}

impl Behaviour {
    /// The one that it downloads from or sends to.
    pub fn server(&self) -> Option<String> {
        crate::places::server_of(self.address.as_deref()?)
    }

    pub(crate) fn new(kind: Kind, level: Level, span: Span, message: String) -> Self {
        Self { kind, level, span, message, address: None, routine: Routine::IfTrusted }
    }

    /// Makes it a note if it is ordinary work, and says why. This comes after all that can raise it.
    pub fn lower_if_routine(&mut self, trusted_domains: &[String]) {
        let is_trusted =
            |address: &str| trusted_domains.iter().any(|it| trust::covers(it, address));
        let reason = match self.routine {
            _ if self.level == Level::Note => return,
            Routine::Always(reason) => reason,
            Routine::IfTrusted if self.address.as_deref().is_some_and(is_trusted) => {
                "the configuration trusts that address"
            }
            _ => return,
        };
        self.level = Level::Note;
        self.message = format!("{}; {reason}", self.message);
    }

    /// Makes it an error, and says why.
    pub(crate) fn raise(&mut self, circumstance: &str) {
        (self.level, self.routine) = (Level::Error, Routine::Never);
        self.message = format!("{}, {circumstance}", self.message);
    }
}

/// What screening leaves of one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Screened {
    /// In order of position.
    pub behaviours: Vec<Behaviour>,
    /// Empty unless [`crate::Effects`] are inferred.
    pub profile: Profile,
    /// Commands that run at load or on a schedule, which may name other files of the package.
    pub(crate) unattended: Vec<String>,
}
