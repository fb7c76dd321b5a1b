//! What a file would have an agent do, risky or not.

use skillsift_syntax::Span;

/// One of the four effects that a skill can declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    ReadFs,
    WriteFs,
    Net,
    Exec,
}

impl Effect {
    pub const ALL: [Effect; 4] = [Effect::ReadFs, Effect::WriteFs, Effect::Net, Effect::Exec];

    /// The word for it in `effects:`.
    pub fn name(self) -> &'static str {
        match self {
            Effect::ReadFs => "read-fs",
            Effect::WriteFs => "write-fs",
            Effect::Net => "net",
            Effect::Exec => "exec",
        }
    }
}

/// The effects of one file, each with the first text that shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// At most one entry for each effect, in the order of [`Effect::ALL`].
    pub effects: Vec<(Effect, Span)>,
    /// Servers that a command or a script contacts, in lower case and without repeats.
    pub contacts: Vec<(String, Span)>,
}
