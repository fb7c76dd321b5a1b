//! A text with its parse and what the judge has worked out about it.

use std::cell::OnceCell;

use super::Setting;
use crate::{Markdown, Span};

/// Markdown that is parsed when a rule first needs it, and then shared.
#[derive(Debug)]
pub struct LazyMarkdown<'a> {
    text: &'a str,
    start: usize,
    parsed: OnceCell<Markdown>,
    pub(super) settings: OnceCell<Vec<Setting>>,
    pub(super) teaches: OnceCell<bool>,
    pub(super) samples: OnceCell<Vec<Span>>,
}

impl<'a> LazyMarkdown<'a> {
    /// The Markdown from `start` on; spans count from the start of `text`.
    pub fn new(text: &'a str, start: usize) -> Self {
        Self {
            text,
            start,
            parsed: OnceCell::new(),
            settings: OnceCell::new(),
            teaches: OnceCell::new(),
            samples: OnceCell::new(),
        }
    }

    /// The whole file, frontmatter included.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// Where the body starts.
    pub fn start(&self) -> usize {
        self.start
    }

    pub fn get(&self) -> &Markdown {
        self.parsed.get_or_init(|| Markdown::parse(self.text, self.start))
    }
}
