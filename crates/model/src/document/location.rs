//! A place in a file.

use std::borrow::Cow;
use std::sync::Arc;

use skillsift_secrets::{Secrets, mask_secrets};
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
    /// `None` if nothing was masked.
    pub(super) masked: Option<Box<Masked>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Masked {
    pub(super) secrets: Secrets,
    pub(super) stored_mark: String,
}

impl Excerpt {
    pub fn marked(&self) -> &str {
        self.text.as_str()[self.mark].trim()
    }

    /// The marked text as pins cover it, which must not change when more is masked. Not for output.
    pub fn stored_mark(&self) -> &str {
        self.masked.as_ref().map_or(self.marked(), |masked| &masked.stored_mark)
    }
}

impl Location {
    /// Masks the secrets in `text`, which may quote one of this place without its key.
    pub fn mask<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match self.excerpt.as_ref().and_then(|excerpt| excerpt.masked.as_ref()) {
            Some(masked) => masked.secrets.mask(text),
            None => mask_secrets(text),
        }
    }

    pub fn whole_file(path: impl Into<Arc<str>>) -> Self {
        let start = Position::default();
        Self { path: path.into(), span: Span::default(), start, end: start, excerpt: None }
    }
}
