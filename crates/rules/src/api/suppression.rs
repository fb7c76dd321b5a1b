//! What a suppression comment asks for.

use skillsift_model::Location;
use skillsift_syntax::Span;

use crate::Selector;

/// One rule or category that a comment names.
#[derive(Clone, Debug)]
pub struct Suppression {
    pub(crate) selector: Selector,
    /// Of the name in the comment.
    pub location: Location,
    /// Where a finding must start; `None` for anywhere in the file.
    pub(crate) lines: Option<Span>,
    /// What to delete to be rid of the comment, if it names nothing else.
    pub(crate) removal: Option<Span>,
}

impl Suppression {
    /// The same for a comment inside a string, once `place` has said where each span is written.
    pub fn carried(self, location: Location, whole: Span, place: impl Fn(Span) -> Span) -> Self {
        let lines = Some(self.lines.map_or(whole, &place));
        Self { location, lines, removal: self.removal.map(place), ..self }
    }
}
