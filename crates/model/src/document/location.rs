//! A place in a file.

use std::sync::Arc;

use skillsift_syntax::{Position, Span};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub path: Arc<str>,
    /// Bytes of the file as written, a BOM included.
    pub span: Span,
    /// Counted from 0, with columns in code points after any BOM.
    pub start: Position,
    pub end: Position,
    /// `None` for a finding about a whole file.
    pub excerpt: Option<Excerpt>,
}

/// The first line of a span, cropped and with secrets masked. Control characters are still in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    /// The finding's part of `text`.
    pub mark: Span,
}

impl Location {
    pub fn whole_file(path: impl Into<Arc<str>>) -> Self {
        let start = Position::default();
        Self { path: path.into(), span: Span::default(), start, end: start, excerpt: None }
    }
}
