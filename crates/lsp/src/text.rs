//! A file's text, and the one place where protocol positions meet byte offsets.

use ropey::{Rope, RopeSlice};
use skillsift_syntax::Span;
use tower_lsp_server::ls_types::{Position, Range, TextDocumentContentChangeEvent};

const BOM: &str = "\u{feff}";

/// The unit in which the client counts columns.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Encoding {
    Utf8,
    #[default]
    Utf16,
}

#[derive(Clone)]
pub struct Text {
    rope: Rope,
    encoding: Encoding,
    /// What the file has before the editor's first position: a BOM or nothing. Offsets count it.
    hidden: &'static str,
}

impl Text {
    pub fn new(text: &str, encoding: Encoding) -> Self {
        Self { rope: Rope::from_str(text), encoding, hidden: "" }
    }

    /// A file that is not open, with the positions that it would have if it were.
    pub fn of_file(text: &str, encoding: Encoding) -> Self {
        let mut shown = Self::new(text.strip_prefix(BOM).unwrap_or(text), encoding);
        shown.keep_bom_of(text.as_bytes());
        shown
    }

    /// Editors hide a BOM and write it back on saving. Some hosts trip over it, so it is checked too.
    pub fn keep_bom_of(&mut self, saved: &[u8]) {
        let is_shown = self.rope.get_char(0) == BOM.chars().next();
        self.hidden = if saved.starts_with(BOM.as_bytes()) && !is_shown { BOM } else { "" };
    }

    /// Whether an edit of the editor's buffer can replace `span`.
    pub fn reaches(&self, span: Span) -> bool {
        span.is_empty() || span.start >= self.hidden.len()
    }

    /// The file as it would be saved.
    pub fn contents(&self) -> String {
        std::iter::once(self.hidden).chain(self.rope.chunks()).collect()
    }

    pub fn apply(&mut self, change: &TextDocumentContentChangeEvent) {
        let Some(range) = change.range else {
            self.rope = Rope::from_str(&change.text);
            return;
        };
        let (from, to) = (range.start.min(range.end), range.start.max(range.end));
        // An edit may cut a surrogate pair in two. The half that stays keeps its column as U+FFFD.
        let half = |position| if self.splits_pair(position) { "\u{fffd}" } else { "" };
        let text = [half(from), &change.text, half(to)].concat();
        let start = self.char_at(from);
        self.rope.remove(start..self.char_at(to) + usize::from(self.splits_pair(to)));
        self.rope.insert(start, &text);
    }

    fn splits_pair(&self, position: Position) -> bool {
        let is_pair = |c: char| c.len_utf16() == 2;
        self.encoding == Encoding::Utf16
            && self.rope.get_char(self.char_at(position)).is_some_and(is_pair)
            && self.position(self.offset(position)) != position
    }

    pub fn offset(&self, position: Position) -> usize {
        self.hidden.len() + self.rope.char_to_byte(self.char_at(position))
    }

    pub fn position(&self, offset: usize) -> Position {
        let offset = offset.saturating_sub(self.hidden.len());
        let index = self.rope.byte_to_char(offset.min(self.rope.len_bytes()));
        let line = self.rope.char_to_line(index);
        let content = self.line_content(line);
        let column = (index - self.rope.line_to_char(line)).min(content.len_chars());
        let character = match self.encoding {
            Encoding::Utf8 => content.char_to_byte(column),
            Encoding::Utf16 => content.char_to_utf16_cu(column),
        };
        Position::new(line as u32, character as u32)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    /// A position past the end of its line or of the text means that end, as the protocol says.
    fn char_at(&self, position: Position) -> usize {
        let (line, column) = (position.line as usize, position.character as usize);
        if line >= self.rope.len_lines() {
            return self.rope.len_chars();
        }
        let content = self.line_content(line);
        self.rope.line_to_char(line)
            + match self.encoding {
                Encoding::Utf8 => content.byte_to_char(column.min(content.len_bytes())),
                Encoding::Utf16 => content.utf16_cu_to_char(column.min(content.len_utf16_cu())),
            }
    }

    fn line_content(&self, line: usize) -> RopeSlice<'_> {
        let line = self.rope.line(line);
        let ending = line.chars_at(line.len_chars()).reversed();
        line.slice(..line.len_chars() - ending.take_while(|c| matches!(c, '\r' | '\n')).count())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_in_the_agreed_unit() {
        let source = "a\r\n😀漢x\rb";
        let offset = source.find('x').unwrap();
        for (encoding, column) in [(Encoding::Utf8, 7), (Encoding::Utf16, 3)] {
            let text = Text::new(source, encoding);
            assert_eq!(text.position(offset), Position::new(1, column));
            assert_eq!(text.offset(Position::new(1, column)), offset);
            assert_eq!(text.position(source.len()), Position::new(2, 1));
        }
    }

    #[test]
    fn only_carriage_returns_and_line_feeds_end_a_line() {
        let source = "a\u{b}\u{c}\u{85}\u{2028}\u{2029}b";
        let text = Text::new(source, Encoding::Utf16);
        assert_eq!(text.position(source.len()), Position::new(0, 7));
    }

    #[test]
    fn positions_out_of_range_are_clamped() {
        let text = Text::new("😀\r\nb", Encoding::Utf16);
        assert_eq!(text.offset(Position::new(0, 99)), 4);
        assert_eq!(text.offset(Position::new(0, 1)), 0);
        assert_eq!(text.offset(Position::new(9, 0)), 7);
    }
}
