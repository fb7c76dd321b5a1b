//! What a whole package does, for `review`, `scan` and the editor.

pub use skillsift_screen::Effect;

use crate::{File, Location};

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
    /// Such as "a compiled program" or "over the limit of 8 MiB".
    pub reason: String,
    /// It is, or may hold, a script or a program, as opposed to a picture or a font.
    pub may_run: bool,
}

impl Profile {
    /// Adds what is new in one file.
    pub(super) fn add(&mut self, file: &File<'_>, found: skillsift_screen::Profile) {
        for (effect, span) in found.effects {
            if let Err(index) = self.effects.binary_search_by_key(&effect, |known| known.0) {
                self.effects.insert(index, (effect, file.locate(span)));
            }
        }
        for (host, span) in found.hosts {
            if let Err(index) = self.hosts.binary_search_by(|known| known.0.cmp(&host)) {
                self.hosts.insert(index, (host, file.locate(span)));
            }
        }
        let at_load = found.at_load.into_iter();
        self.at_load.extend(at_load.map(|(command, span)| (command, file.locate(span))));
    }
}
