//! Text to the behaviours that it asks of an agent.
//!
//! [`screen`] finds what is risky in one file and [`combine`] weighs those findings over a package.
//! [`profile`] is a separate, slower request for what a file does at all. Nothing here knows about
//! hosts, reads a file or runs anything.

mod behaviour;
mod combine;
mod profile;
mod secrets;

use skillsift_syntax::{LazyMarkdown, Span};

pub use behaviour::{Behaviour, Kind, Level};
pub use combine::combine;
pub use profile::{Effect, Profile};
pub use secrets::mask_secrets;

/// One file to screen. Every span in a result is a range of `text`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The file's name or path, which tells its language.
    pub name: &'a str,
    pub text: &'a str,
    /// The caller's own parse of `text`, if it has one to share.
    pub markdown: Option<&'a LazyMarkdown<'a>>,
    /// The commands in the file that a host runs with no prompt: `!` lines and hooks.
    pub at_load: &'a [LoadCommand<'a>],
}

/// A shell command that runs with no prompt.
#[derive(Clone, Copy, Debug)]
pub struct LoadCommand<'a> {
    pub span: Span,
    /// As the shell receives it, after any YAML or JSON escapes are resolved.
    pub command: &'a str,
}

/// The risky behaviours in one file, in order of position.
pub fn screen(source: &Source<'_>) -> Vec<Behaviour> {
    let real = secrets::secrets(source.text).filter(|secret| secret.is_real);
    real.map(|secret| Behaviour {
        kind: Kind::Secret,
        level: Level::Warning,
        span: secret.range.into(),
        message: format!("holds {}", secret.name),
    })
    .collect()
}

/// The effects of one file, the hosts that it contacts and the commands that it runs at load.
pub fn profile(source: &Source<'_>) -> Profile {
    let at_load = source.at_load.iter();
    Profile {
        effects: source.at_load.first().map(|load| (Effect::Exec, load.span)).into_iter().collect(),
        hosts: Vec::new(),
        at_load: at_load.map(|load| (mask_secrets(load.command).into_owned(), load.span)).collect(),
    }
}
