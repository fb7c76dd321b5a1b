//! Prose that a manifest holds, and the tools that it names.

use rustc_hash::FxHashSet;
use skillsift_syntax::{Node, Span, StringMap, WrittenIn};

/// Text for a model, with the way to its place in the file.
pub(super) struct Passage<'a> {
    pub(super) text: &'a str,
    /// `None` where the text is the file.
    map: Option<StringMap>,
}

impl<'a> Passage<'a> {
    pub(super) fn whole(text: &'a str) -> Self {
        Self { text, map: None }
    }

    /// The value of `key` in `map`, if that is a string.
    pub(super) fn of(file: &str, map: &'a Node<'a>, key: &str) -> Option<Self> {
        let node = map.get(key)?;
        Some(Self { text: node.string()?, map: Some(StringMap::new(file, node, WrittenIn::Other)) })
    }

    /// Where `part`, a slice of the text, is written in the file.
    pub(super) fn span(&self, part: &str) -> Span {
        let inner = Span::of(self.text, part);
        self.map.as_ref().map_or(inner, |map| map.span(inner))
    }

    pub(super) fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let words = self.text.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '-');
        words.map(|word| word.trim_matches(['-', '_'])).filter(|word| !word.is_empty())
    }

    /// The first use of each word that is written as a name is.
    pub(super) fn names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (text, mut seen) = (self.text, FxHashSet::default());
        let is_name = move |word: &&str| {
            let span = Span::of(text, word);
            let is_quoted =
                text[..span.start].ends_with('`') && text[span.end..].starts_with(['`', '(']);
            is_quoted || word.chars().skip(1).any(|c| c == '_' || c == '-' || c.is_uppercase())
        };
        self.words().filter(is_name).filter(move |word| seen.insert(*word))
    }
}
