//! What a whole package does, for `review`, `scan` and the editor.

pub use skillsift_screen::Effect;

use skillsift_model::setup::Trigger;
use skillsift_model::{File, Location};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// Each effect with its first evidence, in the order of [`Effect::ALL`].
    pub effects: Vec<(Effect, Location)>,
    /// Hosts that a command or a script contacts, in lower case, sorted and without repeats.
    pub hosts: Vec<(String, Location)>,
    /// What a host does with no prompt: `!` lines, hooks, servers and settings that run commands.
    pub started: Vec<Started>,
    /// Permission rules and settings that take a prompt away, with secrets masked.
    pub allowed: Vec<(String, Location)>,
    pub not_screened: Vec<NotScreened>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Started {
    pub trigger: Trigger,
    /// The command line, the address or the prompt, with secrets masked.
    pub action: String,
    /// The files that the command starts. They were screened with it.
    pub scripts: Vec<String>,
    pub location: Location,
}

/// A file or a folder whose content screening did not see.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotScreened {
    pub path: String,
    /// Such as "a compiled program" or "over the limit of 4 MiB".
    pub reason: String,
    /// It is, or may hold, a script or a program, as opposed to a picture or a font.
    pub may_run: bool,
}

impl Profile {
    /// Adds what is new in the profile of a text that is embedded in one of this package's files.
    pub fn absorb(&mut self, inner: Self, locate: impl Fn(Location) -> Location) {
        merge(&mut self.effects, inner.effects, &locate);
        merge(&mut self.hosts, inner.hosts, &locate);
        let carried = |it: Started| Started { location: locate(it.location), ..it };
        self.started.extend(inner.started.into_iter().map(carried));
        self.allowed.extend(inner.allowed.into_iter().map(|(rule, at)| (rule, locate(at))));
    }

    /// Adds what is new in one file.
    pub fn add(&mut self, file: &File<'_>, found: skillsift_screen::Profile) {
        merge(&mut self.effects, found.effects, |span| file.locate(span));
        merge(&mut self.hosts, found.contacts, |span| file.locate(span));
    }
}

/// Adds to the sorted `known` each of `found` that is not in it yet.
fn merge<K: Ord, P>(
    known: &mut Vec<(K, Location)>,
    found: impl IntoIterator<Item = (K, P)>,
    locate: impl Fn(P) -> Location,
) {
    for (key, place) in found {
        if let Err(index) = known.binary_search_by(|one| one.0.cmp(&key)) {
            known.insert(index, (key, locate(place)));
        }
    }
}
