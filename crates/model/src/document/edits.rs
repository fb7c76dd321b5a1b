//! Edits to frontmatter and manifests that keep the rest of the file as it is.

use skillsift_hosts::Format;
use skillsift_syntax::{Entry, Node, Span, Style, json, line_at, yaml};

use crate::Document;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn replace(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(offset: usize, text: impl Into<String>) -> Self {
        Self::replace(Span::empty(offset), text)
    }

    pub fn delete(span: Span) -> Self {
        Self::replace(span, "")
    }
}

/// One edit is a list of one, so that a fix can be given either.
impl IntoIterator for Edit {
    type Item = Self;
    type IntoIter = std::iter::Once<Self>;

    fn into_iter(self) -> Self::IntoIter {
        std::iter::once(self)
    }
}

/// `value` as a string of the document's format, quoted only where it must be.
pub fn string(document: &Document<'_>, value: &str) -> String {
    let is_word = value.starts_with(char::is_alphabetic)
        && value.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c))
        && yaml::core_type(value).is_none();
    match document.format {
        Format::Markdown | Format::Yaml if is_word => value.to_owned(),
        Format::Markdown | Format::Yaml => yaml::quote(value),
        _ => json::quote(value),
    }
}

/// Gives a scalar another value, in the quotes that it has.
pub fn set_string(document: &Document<'_>, node: &Node<'_>, value: &str) -> Edit {
    match node.style {
        Style::SingleQuoted | Style::DoubleQuoted if !value.contains(['"', '\'', '\\']) => {
            Edit::replace(node.inner_span(), value)
        }
        _ => Edit::replace(node.span, string(document, value)),
    }
}

pub fn rename_key(document: &Document<'_>, entry: &Entry<'_>, name: &str) -> Edit {
    let bare = document.text()[entry.key_span].trim_matches(['"', '\'']);
    Edit::replace(Span::of(document.text(), bare), name)
}

/// Puts all of a JSON file under one key.
pub fn wrap_in(document: &Document<'_>, key: &str) -> Edit {
    let (whole, newline) = (document.data().span, document.file.newline());
    let inner = document.text()[whole].replace('\n', "\n  ");
    Edit::replace(whole, format!("{{{newline}  \"{key}\": {inner}{newline}}}"))
}

/// Deletes an entry that has its lines to itself.
pub fn remove_entry(document: &Document<'_>, entry: &Entry<'_>) -> Option<Edit> {
    let (text, span) = (document.text(), entry.span());
    let (first, last) = (line_at(text, span.start), line_at(text, span.end));
    let after = text[span.end..last.end].trim();
    let is_separable = match document.format {
        // Without its last entry, a JSON object would end in a comma.
        Format::Json => after == ",",
        Format::Graphql => after.is_empty() || after == ",",
        _ => after.is_empty(),
    };
    let alone = text[first.start..span.start].trim().is_empty() && is_separable;
    let end = (last.end + document.file.newline().len()).min(text.len());
    (alone && text.is_char_boundary(end)).then(|| Edit::delete(Span::new(first.start, end)))
}

/// Whether the file has a key that approves tools or runs commands. A fix that makes a host read
/// such frontmatter for the first time grants them, and so is not safe.
pub fn grants_anything(document: &Document<'_>) -> bool {
    let alike = || skillsift_hosts::profiles().filter(|(_, it)| it.format == document.format);
    let grants = |name: &str| alike().any(|(_, it)| it.key(name).is_some_and(|key| key.grants));
    document.data().entries().iter().any(|entry| grants(&entry.key))
}
