//! Where a host takes the block to start and to end.

use skillsift_hosts::{ClosingFence, OpeningFence, Reader};
use skillsift_syntax::Span;

use super::ParseStatus;

/// Whether the host takes `line` for the opening one.
pub fn opens(reader: &Reader, line: &str) -> bool {
    match (reader.opening, line.trim_end().strip_prefix("---")) {
        (OpeningFence::Indented, _) => line.trim() == "---",
        (OpeningFence::WithLanguage, Some(language)) => matches!(language.trim(), "" | "yaml"),
        (_, rest) => rest == Some(""),
    }
}

/// Where in `line` the host finds the closing `---`.
pub fn closes(reader: &Reader, line: &str) -> Option<usize> {
    match reader.closing {
        ClosingFence::Line => (line.trim_end() == "---").then_some(0),
        ClosingFence::IndentedLine => (line.trim() == "---").then_some(0),
        ClosingFence::LineStart => line.starts_with("---").then_some(0),
        ClosingFence::Anywhere => line.find("---"),
    }
}

/// The text between the fences, and where the body starts.
pub(super) fn block(reader: &Reader, text: &str) -> Result<(Span, usize), ParseStatus> {
    let after_bom = text.strip_prefix('\u{feff}').filter(|_| reader.takes_bom).unwrap_or(text);
    let ends_line = |c| c == '\n' || (c == '\r' && reader.takes_lone_returns);
    let mut lines = after_bom.split_inclusive(ends_line).map(|line| Span::of(text, line));
    let first =
        lines.next().filter(|&line| opens(reader, &text[line])).ok_or(ParseStatus::NoBlock)?;
    let close = lines.find_map(|line| Some((line, line.start + closes(reader, &text[line])?)));
    match close {
        Some((line, end)) => {
            let rest = Span::new(end, line.end).trimmed(text);
            let is_alone = rest.len() == "---".len();
            Ok((Span::new(first.end, end), if is_alone { line.end } else { end + "---".len() }))
        }
        None if reader.reads_unclosed => Ok((Span::new(first.end, text.len()), text.len())),
        None => Err(ParseStatus::Unclosed),
    }
}

/// Whether exactly `---` comes before the block, and a closing line after it.
pub(super) fn is_usual(text: &str, block: Span) -> bool {
    matches!(&text[..block.start], "---\n" | "---\r\n") && block.end < text.len()
}
