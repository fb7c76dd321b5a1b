//! What could be typed at the cursor.

mod body;
mod keys;
mod setup;
mod values;

use skillsift_hosts::Format;
use skillsift_syntax::Span;

use super::Page;
use super::cursor::{Cursor, Spot, Surround, block_around};

/// The characters that may open the list by themselves.
pub const TRIGGERS: [char; 9] = [' ', '"', '(', '/', '$', '{', '`', '#', '@'];

pub struct Completion {
    pub label: String,
    pub kind: CompletionKind,
    /// A few words of plain text.
    pub detail: String,
    /// Markdown.
    pub doc: String,
    /// The text that it replaces, which lies on one line and touches the cursor.
    pub span: Span,
    pub insert: String,
    /// What the typed text is matched against, where that is not the label.
    pub filter: Option<String>,
    /// The parts of `insert` to fill in.
    pub blanks: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    Key,
    /// Its values should be offered as soon as it is accepted.
    KeyWithValues,
    Value,
    Tool,
    /// A category of tools, or an MCP server.
    Group,
    /// A skill, an agent or a command.
    Name,
    File,
    Variable,
    Skeleton,
    /// The start of a list with one item on each line.
    List,
}

impl Completion {
    pub(crate) fn new(kind: CompletionKind, label: impl Into<String>, span: Span) -> Self {
        let label = label.into();
        Self {
            insert: label.clone(),
            label,
            kind,
            detail: String::new(),
            doc: String::new(),
            span,
            filter: None,
            blanks: Vec::new(),
        }
    }

    pub(crate) fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    pub(crate) fn doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }
}

/// Each label once. Nothing is offered for a word that is already whole, since editors accept an offer on Enter.
pub(crate) fn tidy(mut found: Vec<Completion>, text: &str, offset: usize) -> Vec<Completion> {
    if found.iter().any(|it| text.get(it.span.start..offset) == Some(&it.insert)) {
        return Vec::new();
    }
    let mut seen = rustc_hash::FxHashSet::default();
    found.retain(|completion| seen.insert(completion.label.clone()));
    found
}

impl Page<'_> {
    /// The likeliest first. `trigger` is the character just typed, if that is why the editor asks.
    pub fn completions(&self, offset: usize, trigger: Option<char>) -> Vec<Completion> {
        tidy(self.candidates(offset, trigger), self.text(), offset)
    }

    fn candidates(&self, offset: usize, trigger: Option<char>) -> Vec<Completion> {
        let (text, document) = (self.text(), self.document);
        let whole = Span::of(text, text.trim_start_matches('\u{feff}'));
        if !self.is_main() {
            return self.in_body(offset, trigger);
        }
        let is_blank = text[whole].trim().chars().all(|c| c == '-');
        if is_blank && trigger.is_none() && !text[..offset].contains('\n') {
            let line = Span::new(whole.start, skillsift_syntax::line_at(text, offset).end);
            return self.skeleton(line).into_iter().collect();
        }
        let cursor = match document.format {
            Format::Markdown => {
                match document.frontmatter.as_ref().and_then(|it| block_around(text, it, offset)) {
                    Some(yaml) => Cursor::in_yaml(text, yaml, offset),
                    None => return self.in_body(offset, trigger),
                }
            }
            Format::Yaml => Cursor::in_yaml(text, whole, offset),
            format => Cursor::in_brackets(text, format, offset),
        };
        let cursor = cursor.filter(|it| trigger.is_none_or(|c| it.is_opened_by(c, text, offset)));
        let Some(Cursor { keys, spot }) = cursor else { return Vec::new() };
        match spot {
            Spot::Key(spot) if self.takes_keys(&keys) => self.keys(&keys, &spot),
            Spot::Key(spot) if matches!(document.format, Format::Markdown | Format::Yaml) => {
                self.values(&keys, Span::new(spot.word.start, offset), Surround::Yaml)
            }
            Spot::Key(_) => Vec::new(),
            Spot::Header(word) => self.tables(&keys, word),
            Spot::Value(start, surround) => self.values(&keys, Span::new(start, offset), surround),
        }
    }
}

/// The run of such characters around the cursor.
pub(crate) fn word_at(text: &str, offset: usize, belongs: impl Fn(char) -> bool + Copy) -> Span {
    let start = text[..offset].trim_end_matches(belongs).len();
    Span::new(start, text.len() - text[offset..].trim_start_matches(belongs).len())
}
