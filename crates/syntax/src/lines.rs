//! Lines and columns. A line ends at LF, CRLF or a lone CR, as in the Language Server Protocol.

use std::borrow::Cow;
use std::sync::OnceLock;

use memchr::{memchr_iter, memchr2, memchr2_iter, memrchr2};

use crate::Span;

/// What a length or a column counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    Bytes,
    CodePoints,
    Utf16,
}

impl Unit {
    pub fn measure(self, text: &str) -> usize {
        match self {
            Self::Bytes => text.len(),
            Self::CodePoints => text.chars().count(),
            Self::Utf16 if text.is_ascii() => text.len(),
            Self::Utf16 => text.encode_utf16().count(),
        }
    }

    /// The longest start of `text` that measures at most `limit`.
    pub fn prefix(self, text: &str, limit: usize) -> &str {
        let mut used = 0;
        let over = text.char_indices().find(|(_, character)| {
            used += match self {
                Self::Bytes => character.len_utf8(),
                Self::CodePoints => 1,
                Self::Utf16 => character.len_utf16(),
            };
            used > limit
        });
        over.map_or(text, |(offset, _)| &text[..offset])
    }
}

/// A line and a column, both counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub line: u32,
    pub column: u32,
}

/// Converts between byte offsets and positions in one text.
#[derive(Clone, Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    /// The code points and the UTF-16 units before each [`STRETCH`], once a long line needs them.
    counts: OnceLock<Vec<[usize; 2]>>,
}

const STRETCH: usize = 1024;

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let breaks = memchr2_iter(b'\n', b'\r', bytes)
            .filter(|&at| bytes[at] == b'\n' || bytes.get(at + 1) != Some(&b'\n'));
        let starts = std::iter::once(0).chain(breaks.map(|at| at as u32 + 1)).collect();
        Self { starts, counts: OnceLock::new() }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset) - 1
    }

    /// A line without its break; empty, at the end of the text, for a line past the last.
    pub fn line(&self, text: &str, line: usize) -> Span {
        let start_of = |line: usize| self.starts.get(line).map_or(text.len(), |&at| at as usize);
        let whole = &text[start_of(line)..start_of(line + 1)];
        Span::of(text, whole.trim_end_matches(['\n', '\r']))
    }

    pub fn position(&self, text: &str, offset: usize, unit: Unit) -> Position {
        let offset = text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let start = self.starts[line] as usize;
        let column = if offset - start < 16 * STRETCH || unit == Unit::Bytes {
            unit.measure(&text[start..offset])
        } else {
            self.count_to(text, offset, unit) - self.count_to(text, start, unit)
        };
        Position { line: line as u32, column: column as u32 }
    }

    /// Many places on one long line then cost no more than on short ones.
    fn count_to(&self, text: &str, offset: usize, unit: Unit) -> usize {
        let edge = |stretch: usize| text.floor_char_boundary(stretch * STRETCH);
        let counts = self.counts.get_or_init(|| {
            let add = |counts: &mut [usize; 2], stretch: usize| {
                let (before, part) = (*counts, &text[edge(stretch)..edge(stretch + 1)]);
                *counts = [
                    before[0] + Unit::CodePoints.measure(part),
                    before[1] + Unit::Utf16.measure(part),
                ];
                Some(before)
            };
            (0..=text.len() / STRETCH).scan([0, 0], add).collect()
        });
        let stretch = offset / STRETCH;
        counts[stretch][usize::from(unit == Unit::Utf16)]
            + unit.measure(&text[edge(stretch)..offset])
    }

    /// The offset of a position, clamped to the end of its line and of the text.
    pub fn offset(&self, text: &str, position: Position, unit: Unit) -> usize {
        let line = self.line(text, position.line as usize);
        line.start + unit.prefix(&text[line], position.column as usize).len()
    }
}

/// The line around `offset`, without its break.
pub fn line_at(text: &str, offset: usize) -> Span {
    let (before, after) = text.as_bytes().split_at(offset);
    let start = memrchr2(b'\n', b'\r', before).map_or(0, |at| at + 1);
    Span::new(start, offset + memchr2(b'\n', b'\r', after).unwrap_or(after.len()))
}

/// What precedes `offset` on its line, as far back as about `reach` bytes. Many places on one long
/// line then cost no more than on short ones.
pub fn line_before(text: &str, offset: usize, reach: usize) -> &str {
    let near = &text[text.floor_char_boundary(offset.saturating_sub(reach))..offset];
    &near[line_at(near, near.len())]
}

/// Each line of `within` without its break, and the offset at which the next one starts.
pub fn lines(text: &str, within: Span) -> impl Iterator<Item = (Span, usize)> + Clone {
    let bytes = &text.as_bytes()[..within.end];
    let mut start = within.start;
    std::iter::from_fn(move || {
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let length = memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
        let line = Span::at(start, length);
        start =
            (line.end + if rest[length..].starts_with(b"\r\n") { 2 } else { 1 }).min(within.end);
        Some((line, start))
    })
}

/// `text` with an LF in place of each lone CR, so every offset stays the same.
pub fn without_lone_returns(text: &str) -> Cow<'_, str> {
    let mut changed = Cow::Borrowed(text);
    for at in memchr_iter(b'\r', text.as_bytes()).filter(|at| !text[at + 1..].starts_with('\n')) {
        changed.to_mut().replace_range(at..=at, "\n");
    }
    changed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_line_before_ends_at_any_break_and_splits_no_character() {
        for text in ["a\néb|c", "a\r\néb|c", "a\réb|c"] {
            let at = text.find('|').unwrap();
            assert_eq!([9, 2, 1].map(|reach| line_before(text, at, reach)), ["éb", "éb", "b"]);
        }
    }

    #[test]
    fn breaks_at_each_kind_of_line_end() {
        let text = "a\r\nb\rc\nd\u{2028}e";
        let found: Vec<_> =
            lines(text, Span::of(text, text)).map(|(line, _)| &text[line]).collect();
        assert_eq!(found, ["a", "b", "c", "d\u{2028}e"]);
        let index = LineIndex::new(text);
        assert_eq!((0..4).map(|line| &text[index.line(text, line)]).collect::<Vec<_>>(), found);
    }

    #[test]
    fn columns_count_in_the_unit_asked_for() {
        let text = "x\n😀é!";
        let index = LineIndex::new(text);
        for (unit, column) in [(Unit::Bytes, 6), (Unit::CodePoints, 2), (Unit::Utf16, 3)] {
            let position = Position { line: 1, column };
            assert_eq!(index.position(text, 8, unit), position);
            assert_eq!(index.offset(text, position, unit), 8);
        }
    }

    #[test]
    fn columns_far_into_a_long_line_are_exact() {
        let text = format!("é\n{}", "a😀é".repeat(9000));
        let index = LineIndex::new(&text);
        for repeats in [2341, 5000, 9000] {
            let columns = [Unit::Bytes, Unit::CodePoints, Unit::Utf16]
                .map(|unit| index.position(&text, 3 + 7 * repeats, unit).column as usize);
            assert_eq!(columns, [7, 3, 4].map(|width| width * repeats));
        }
    }

    #[test]
    fn positions_past_the_end_are_clamped() {
        let text = "ab\r\ncd";
        let index = LineIndex::new(text);
        assert_eq!(index.offset(text, Position { line: 0, column: 9 }, Unit::Utf16), 2);
        assert_eq!(index.offset(text, Position { line: 7, column: 0 }, Unit::Utf16), 6);
    }
}
