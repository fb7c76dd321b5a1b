//! What a whole package does, for `review`, `scan` and the editor.

pub use skillsift_screen::Effect;

use skillsift_model::{File, Location};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// Each effect with its first evidence, in the order of [`Effect::ALL`].
    pub effects: Vec<(Effect, Location)>,
    /// Hosts that a command or a script contacts, in lower case, sorted and without repeats.
    pub hosts: Vec<(String, Location)>,
    /// `!` lines and hooks, with secrets masked.
    pub at_load: Vec<(String, Location)>,
    pub not_screened: Vec<NotScreened>,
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
        self.at_load.extend(inner.at_load.into_iter().map(|(command, at)| (command, locate(at))));
    }

    /// Adds what is new in one file.
    pub fn add(&mut self, file: &File<'_>, found: skillsift_screen::Profile) {
        merge(&mut self.effects, found.effects, |span| file.locate(span));
        merge(&mut self.hosts, found.hosts, |span| file.locate(span));
        let at_load = found.at_load.into_iter();
        self.at_load.extend(at_load.map(|(command, span)| (command, file.locate(span))));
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
