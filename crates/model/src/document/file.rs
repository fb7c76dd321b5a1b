//! One file's text, and places in it.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use skillsift_secrets::{Secrets, mask_found, mask_secrets};
use skillsift_syntax::{LazyMarkdown, LineIndex, Position, Span, Unit, line_at};

use super::location::Masked;
use crate::{Excerpt, Location};

/// How much of a long line an excerpt keeps before the start of its span, and from there on.
const BEFORE: usize = 60;
const FROM_START: usize = 120;
/// Masking looks this far past both ends of an excerpt, to see a secret that they cut.
const MASK_MARGIN: usize = 400;

pub struct Decoded<'a> {
    /// With its BOM, so that offsets are those of the file.
    pub text: Cow<'a, str>,
    /// Some bytes were not UTF-8. They read as U+FFFD, and later offsets are not the file's.
    pub damaged: bool,
}

/// Hosts read UTF-8, so that is the only reading.
pub fn decode(bytes: &[u8]) -> Decoded<'_> {
    let (text, damaged) = UTF_8.decode_without_bom_handling(bytes);
    Decoded { text, damaged }
}

/// [`decode`], but UTF-16 with a byte order mark reads as an editor shows it. No host loads such a
/// file, yet it must be recognised and screened.
pub fn decode_as_shown(bytes: &[u8]) -> Decoded<'_> {
    match Encoding::for_bom(bytes) {
        Some((encoding, _)) if encoding != UTF_8 => {
            Decoded { text: encoding.decode(bytes).0, damaged: true }
        }
        _ => decode(bytes),
    }
}

pub struct File<'a> {
    pub path: Arc<str>,
    pub text: &'a str,
    /// The text after any frontmatter, parsed on first use.
    pub markdown: LazyMarkdown<'a>,
    lines: OnceCell<LineIndex>,
}

impl<'a> File<'a> {
    pub fn new(path: impl Into<Arc<str>>, text: &'a str, body_start: usize) -> Self {
        let markdown = LazyMarkdown::new(text, body_start);
        Self { path: path.into(), text, markdown, lines: OnceCell::new() }
    }

    /// The line break for a fix to write.
    pub fn newline(&self) -> &'static str {
        if self.text[line_at(self.text, 0).end..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// The default span stands for the whole file.
    pub fn locate(&self, span: Span) -> Location {
        if span == Span::default() {
            return Location::whole_file(self.path.clone());
        }
        let (start, end) = (self.position(span.start), self.position(span.end));
        Location { path: self.path.clone(), span, start, end, excerpt: Some(self.excerpt(span)) }
    }

    fn position(&self, offset: usize) -> Position {
        // Most places are in the frontmatter, and need no index of the lines after them.
        let mut position = if offset <= self.markdown.start().min(4096) {
            let head = &self.text[..self.text.ceil_char_boundary(offset + 1)];
            LineIndex::new(head).position(head, offset, Unit::CodePoints)
        } else {
            let lines = self.lines.get_or_init(|| LineIndex::new(self.text));
            lines.position(self.text, offset, Unit::CodePoints)
        };
        if position.line == 0 && self.text.starts_with('\u{feff}') {
            position.column = position.column.saturating_sub(1);
        }
        position
    }

    fn excerpt(&self, span: Span) -> Excerpt {
        let text = self.text;
        let start = text.floor_char_boundary(span.start);
        let near = Span::new(
            text.floor_char_boundary(start.saturating_sub(4 * BEFORE + MASK_MARGIN)),
            text.ceil_char_boundary(start + 4 * FROM_START + MASK_MARGIN),
        );
        let line = line_at(&text[near], start - near.start).shifted(near.start);
        // A value that has a line to itself is known by its key or by the row above it.
        let is_lone = !text[line].trim().trim_start_matches("- ").contains(' ');
        let above = text[near.start..line.start].trim_end().rfind('\n').map_or(0, |at| at + 1);
        let context = Span::new(if is_lone { near.start + above } else { line.start }, line.end);
        let mark = Span::new(
            start.saturating_sub(line.start),
            span.end.min(line.end).saturating_sub(line.start),
        );
        let Cow::Owned(masked) = mask_secrets(&text[context]) else {
            return crop(&text[line], &text[line], mark);
        };
        let stored_mark = crop(&text[line], &mask_found(&text[line]), mark).marked().to_owned();
        let secrets = Secrets::of(&text[context]);
        let excerpt = crop(&text[line], &masked[line.start - context.start..], mark);
        Excerpt { masked: Some(Box::new(Masked { secrets, stored_mark })), ..excerpt }
    }
}

impl Excerpt {
    /// What [`Excerpt::marked`] would give for a span with this text, at less cost.
    pub fn marked_in(text: &str) -> String {
        let near = &text[..text.floor_char_boundary(4 * FROM_START + MASK_MARGIN)];
        let line = mask_secrets(&near[line_at(near, 0)]);
        Unit::CodePoints.prefix(&line, FROM_START).trim().to_owned()
    }
}

/// The part of `masked` around `mark`. It is as long as `line`, in which `mark` is a place.
fn crop(line: &str, masked: &str, mark: Span) -> Excerpt {
    let [from, to] = [mark.start, mark.end].map(|offset| line.floor_char_boundary(offset));
    let first = masked[..from].char_indices().rev().nth(BEFORE).map_or(0, |(at, _)| at);
    let last = from + Unit::CodePoints.prefix(&masked[from..], FROM_START).len();
    let lead = if first > 0 { "…" } else { "" };
    let tail = if last < masked.len() { "…" } else { "" };
    let mark = Span::new(from - first, to.clamp(from, last) - first).shifted(lead.len());
    Excerpt { text: [lead, &masked[first..last], tail].concat(), mark, masked: None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_cropped_around_the_span() {
        let text = format!("first\n{}mark{}\nlast", "é".repeat(5000), "z".repeat(5000));
        let location = File::new("/a", &text, 0).locate(Span::at(text.find("mark").unwrap(), 4));
        assert_eq!(location.start, Position { line: 1, column: 5000 });
        let excerpt = location.excerpt.unwrap();
        assert_eq!(&excerpt.text.as_str()[excerpt.mark], "mark");
        assert!(excerpt.text.chars().count() < 200 && excerpt.text.starts_with('…'));
    }
}
