//! Passing over the functions of a large script that nothing of interest enters or leaves.
//!
//! A bundle is mostly library code. The lexer folds each function that has none of the literals for
//! which a file is read at all, and the reader unfolds one if it names anything that is watched.

use skillsift_syntax::Span;

use super::Reader;
use super::calls::FILE_CALLS;
use super::tokens::{self, is_word_byte};
use crate::code::value::Value;
use crate::triggers::{self, Check};

/// A smaller script is read whole, plain strings and all.
pub(super) const LARGE_SCRIPT: usize = 128 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Watch {
    /// For as long as the variable of that name holds something that matters.
    Variable,
    Always,
}

/// The places that keep a function from being folded, in order.
pub(super) fn marks(text: &str, region: Span) -> Vec<usize> {
    let code = &text[region];
    let hits = triggers::scan(code).into_iter().filter(|hit| {
        hit.trigger().check.is_command() || matches!(hit.trigger().check, Check::Script(_))
    });
    let urls = memchr::memmem::find_iter(code.as_bytes(), "://");
    let mut marks =
        Vec::from_iter(hits.map(|hit| hit.span.start).chain(urls).map(|at| region.start + at));
    marks.sort_unstable();
    marks
}

fn matters(value: &Value) -> bool {
    !value.origin.is_plain()
        || value.text.len() > 3
            && (value.text.starts_with('\u{1}')
                || value.text.contains("://")
                || triggers::has_command(&value.text))
}

impl Reader<'_> {
    pub(super) fn start_watching(&mut self) {
        self.watched = Some(FILE_CALLS.iter().map(|it| (it.to_owned(), Watch::Always)).collect());
    }

    /// Of `a.b`, it is `b` that is watched, since `a` may go by another name elsewhere.
    pub(super) fn watch(&mut self, name: &str, how: Watch) {
        let Some(watched) = &mut self.watched else { return };
        let (name, how) = name.rsplit_once('.').map_or((name, how), |it| (it.1, Watch::Always));
        let known = watched.entry(name.to_owned()).or_insert(how);
        if how == Watch::Always {
            *known = how;
        }
    }

    pub(super) fn watch_variable(&mut self, name: &str, value: &Value) {
        if self.watched.is_some() && matters(value) {
            self.watch(name, Watch::Variable);
        }
    }

    /// Reads the folded body of a function, if it names anything that is watched.
    pub(super) fn unfold(&mut self, body: Span, depth: usize) -> Value {
        let Some(watched) = &self.watched else { return Value::default() };
        let is_watched = |name: &str| match watched.get(name) {
            Some(Watch::Variable) => self.variables.get(name).is_some_and(matters),
            watch => watch.is_some(),
        };
        let code = &self.text[body];
        let names = code.as_bytes().split(|byte| !is_word_byte(*byte)).filter(|it| !it.is_empty());
        let place = |name: &[u8]| name.as_ptr().addr() - code.as_ptr().addr();
        if !names.map(|name| &code[place(name)..][..name.len()]).any(is_watched) {
            return Value::default();
        }
        self.block(&tokens::tokens(self.text, body, self.dialect), depth)
    }
}
