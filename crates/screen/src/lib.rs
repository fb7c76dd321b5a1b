//! Text to the behaviours that it asks of an agent.
//!
//! [`screen`] finds what is risky in one file and [`combine`] weighs those findings over a package.
//! Nothing here knows about hosts, reads a file or runs anything.

mod behaviour;
mod cheat_sheet;
mod code;
mod combine;
mod commands;
mod document;
mod effects;
mod exposed;
mod file;
mod hidden;
mod invisible;
mod known;
mod places;
mod prefilter;
mod profile;
mod prose;
mod rows;
mod stance;
mod topic;
mod triggers;
mod trust;
mod words;

use std::borrow::Cow;

use skillsift_syntax::{LazyMarkdown, Span, without_lone_returns};

pub use behaviour::{Behaviour, Kind, Level, Screened};
pub use combine::combine;
pub use document::unread_language;
use document::{Document, Language, file_language};
pub use profile::{Effect, Profile};
use skillsift_secrets::mask_secrets;

/// One file to screen. Every span in a result is a range of `text`.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    /// The file's path within its package, which tells its language. `SKILL.md` for a main file.
    pub name: &'a str,
    pub text: &'a str,
    /// The caller's own parse of `text`, if it has one to share.
    pub markdown: Option<&'a LazyMarkdown<'a>>,
    /// The commands in the file that a host runs with no prompt: `!` lines and hooks, in order.
    pub at_load: &'a [LoadCommand<'a>],
    pub effects: Effects<'a>,
}

impl<'a> Source<'a> {
    /// A file that no host runs by itself, to be screened and no more.
    pub fn new(name: &'a str, text: &'a str) -> Self {
        Self { name, text, markdown: None, at_load: &[], effects: Effects::Skipped }
    }
}

/// Whether to work out what a file does at all, risky or not, which is slower.
#[derive(Clone, Copy, Debug, Hash)]
pub enum Effects<'a> {
    Skipped,
    /// Those that are `known` from other files of the package are not looked for again.
    Inferred {
        known: &'a [Effect],
    },
}

/// A shell command that runs with no prompt.
#[derive(Clone, Copy, Debug)]
pub struct LoadCommand<'a> {
    pub span: Span,
    /// As the shell receives it, after any YAML or JSON escapes are resolved.
    pub command: &'a str,
}

/// The risky behaviours in one file, and as many of its effects as are asked for.
pub fn screen(source: &Source<'_>) -> Screened {
    // A lone CR ends a line for a reader and in every language but the shell's.
    let text = match without_lone_returns(source.text) {
        Cow::Owned(_) if file_language(source.name, source.text) == Language::Shell => {
            source.text.into()
        }
        text => text,
    };
    let own = LazyMarkdown::new(&text, source.markdown.map_or(0, LazyMarkdown::start));
    let shared = source.markdown.filter(|_| matches!(text, Cow::Borrowed(_)));
    file::screen(
        &Document::new(source.name, shared.unwrap_or(&own)),
        source.at_load,
        source.effects,
    )
}

/// Whether a file is a script, going by its name and the start of its text.
pub fn is_script(name: &str, start: &str) -> bool {
    !matches!(file_language(name, start), Language::Prose | Language::Data)
}

/// Whether `path` is a file or a folder that is known to hold secrets.
pub fn is_credential(path: &str) -> bool {
    places::credential(path).is_some()
}
