//! Splitting a list of tools or names, in any of its spellings, into entries with their places.

use skillsift_hosts::Split;
use skillsift_syntax::{Entry, Node, Span, Style, line_at};

/// No host has a use for more entries than this, so the rest are not judged.
pub(super) const MAX_ENTRIES: usize = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ToolEntry<'a> {
    pub text: &'a str,
    /// Where `text` stands; the whole value where escapes or folding hide it.
    pub span: Span,
}

impl<'a> ToolEntry<'a> {
    /// `Bash` of `Bash(git *)`.
    pub fn name(&self) -> &'a str {
        self.text.split('(').next().unwrap_or(self.text).trim_end()
    }

    /// `git *` of `Bash(git *)`.
    pub fn specifier(&self) -> Option<&'a str> {
        self.text.split_once('(')?.1.strip_suffix(')')
    }
}

/// The entries of a string or a list. Separators inside parentheses do not count.
pub fn entries<'a>(source: &str, value: &'a Node<'_>, split: Split) -> Vec<ToolEntry<'a>> {
    let mut found = Vec::new();
    for node in value
        .items()
        .iter()
        .chain([value])
        .filter(|node| node.style != Style::Recovered || !source[node.span].starts_with('['))
    {
        let Some(text) = node.text() else { continue };
        let mut rest = node.span;
        for text in parts(text, split).take(MAX_ENTRIES.saturating_sub(found.len())) {
            let span = source[rest].find(text).map(|at| Span::at(rest.start + at, text.len()));
            rest.start = span.map_or(rest.start, |span| span.end);
            found.push(ToolEntry { text, span: span.unwrap_or(node.span) });
        }
    }
    found
}

/// The words on the key's own line, punctuation and all, as a line reader sees them.
pub(super) fn on_line<'a>(source: &'a str, entry: &Entry<'_>) -> Vec<ToolEntry<'a>> {
    let rest = &source[entry.key_span.end..line_at(source, entry.key_span.end).end];
    let words =
        rest.trim_start_matches([' ', ':']).split_whitespace().take_while(|word| *word != "#");
    words.take(MAX_ENTRIES).map(|text| ToolEntry { text, span: Span::of(source, text) }).collect()
}

fn parts(text: &str, split: Split) -> impl Iterator<Item = &str> {
    let mut depth = 0_usize;
    let separates = move |character: char| {
        match character {
            '(' => depth += 1,
            ')' => depth = depth.saturating_sub(1),
            _ => {}
        }
        let (comma, blank) = (character == ',', character.is_whitespace());
        depth == 0
            && match split {
                Split::Comma => comma,
                Split::Space => blank,
                Split::CommaOrSpace => comma || blank,
            }
    };
    text.split(separates).map(str::trim).filter(|part| !part.is_empty())
}
