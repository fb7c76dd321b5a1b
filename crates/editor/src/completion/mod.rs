//! What could be typed at the cursor.

mod body;
mod keys;
mod values;

use skillsift_hosts::{Format, Kind};
use skillsift_syntax::Span;

use super::Page;
use super::cursor::{Cursor, Place, block_around};
use super::rename::entry_of;

pub struct Completion {
    pub label: String,
    pub offer: Offer,
    /// A few words of plain text.
    pub detail: String,
    /// Markdown.
    pub doc: String,
    /// The text that it replaces, which lies on one line and touches the cursor.
    pub span: Span,
    pub insert: String,
    /// `insert` with places to fill in, written `${1:default}`.
    pub snippet: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Offer {
    Key,
    Value,
    Tool,
    /// A category of tools, or an MCP server.
    Group,
    /// A skill, an agent or a command.
    Name,
    File,
    Variable,
    Skeleton,
}

impl Completion {
    fn new(offer: Offer, label: impl Into<String>, span: Span) -> Self {
        let label = label.into();
        Self {
            insert: label.clone(),
            label,
            offer,
            detail: String::new(),
            doc: String::new(),
            span,
            snippet: None,
        }
    }

    fn detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    fn doc(self, doc: impl Into<String>) -> Self {
        Self { doc: doc.into(), ..self }
    }
}

impl Page<'_> {
    /// The likeliest first, and each label once. The editor filters them by what has been typed.
    pub fn completions(&self, offset: usize) -> Vec<Completion> {
        let mut found = self.candidates(offset);
        let mut seen = rustc_hash::FxHashSet::default();
        found.retain(|completion| seen.insert(completion.label.clone()));
        found
    }

    fn candidates(&self, offset: usize) -> Vec<Completion> {
        let (text, document) = (self.text(), self.document);
        let whole = Span::of(text, text.trim_start_matches('\u{feff}'));
        if !self.is_main() {
            return self.in_body(offset);
        }
        let is_blank = text[whole].trim().chars().all(|c| c == '-');
        if document.format == Format::Markdown
            && is_blank
            && !text[whole.start..offset].contains('\n')
        {
            return vec![
                self.skeleton(Span::new(whole.start, skillsift_syntax::line_at(text, offset).end)),
            ];
        }
        let cursor = match document.format {
            Format::Markdown => {
                match document.frontmatter.as_ref().and_then(|it| block_around(text, it, offset)) {
                    Some(yaml) => Cursor::in_yaml(text, yaml, offset),
                    None => return self.in_body(offset),
                }
            }
            Format::Yaml => Cursor::in_yaml(text, whole, offset),
            _ => Cursor::in_tree(document.data(), offset, text),
        };
        let Some(Cursor { keys, place }) = cursor else { return Vec::new() };
        match place {
            Place::Start { word, has_colon, siblings } if self.takes_keys(&keys) => {
                self.keys(&keys, word, has_colon, &siblings)
            }
            Place::Start { word, .. } => self.values(&keys, word.start, offset),
            Place::Value(start) => self.values(&keys, start, offset),
        }
    }

    fn skeleton(&self, span: Span) -> Completion {
        let (kind, name) = (self.item().kind, entry_of(self.item()).1);
        let (description, body) = match kind {
            Kind::Skill => ("What the skill does. Use when it applies.", "The steps to follow."),
            Kind::Agent => {
                ("What the agent does. Use when it should take over.", "The agent's instructions.")
            }
            _ => ("What the command does.", "The prompt."),
        };
        let has_name = kind != Kind::Command
            && self.targets.iter().any(|it| it.profile.keys.contains_key("name"));
        let write = |field: &dyn Fn(u8, &str) -> String| {
            let name = if has_name { format!("name: {}\n", field(1, name)) } else { String::new() };
            let text = format!(
                "---\n{name}description: {}\n---\n\n{}\n",
                field(2, description),
                field(3, body)
            );
            text.replace('\n', self.document.file.newline())
        };
        let escaped =
            |text: &str| text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}");
        let insert = write(&|_, text| text.to_owned());
        let snippet = Some(write(&|number, text| format!("${{{number}:{}}}", escaped(text))));
        let skeleton = Completion::new(Offer::Skeleton, kind.as_str(), span)
            .doc(super::markup::block(&insert));
        Completion { insert, snippet, ..skeleton.detail(format!("a new {}", kind.as_str())) }
    }
}

/// The run of such characters around the cursor.
fn word_at(text: &str, offset: usize, belongs: impl Fn(char) -> bool + Copy) -> Span {
    let start = text[..offset].trim_end_matches(belongs).len();
    Span::new(start, text.len() - text[offset..].trim_start_matches(belongs).len())
}
