//! Cuts commands out of a script or a sentence, so that only those that matter are parsed.

use std::borrow::Cow;

use memchr::memmem;
use skillsift_syntax::Span;

use crate::words::{clip, is_name_byte};

/// A quote that stays open for longer than this is taken for an apostrophe.
const MAX_QUOTE: usize = 16 * 1024;

/// A logical command: its lines, with any here-document.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Command {
    pub span: Span,
    /// Where the here-document begins, or else the end.
    pub body: usize,
}

/// The logical commands in `region`, in order.
pub(crate) fn commands(text: &str, region: Span) -> Vec<Command> {
    let text = &text[..region.end];
    let mut commands = Vec::new();
    let mut start = region.start;
    // Each search that fails has cost its whole reach, so only a few are allowed.
    let mut misses = 0;
    while start < region.end {
        let (body, delimiter) = head_end(text, start, &mut misses);
        let end = delimiter.filter(|_| misses < 64).map_or(body, |delimiter| {
            here_document_end(text, body, delimiter).unwrap_or_else(|| {
                misses += 1;
                body
            })
        });
        if !text[start..end].trim_start().is_empty() {
            commands.push(Command { span: Span::new(start, end), body });
        }
        start = end;
    }
    commands
}

/// The end of the command that begins at `start`, and the word that closes its here-document.
fn head_end<'a>(text: &'a str, start: usize, misses: &mut usize) -> (usize, Option<&'a str>) {
    let bytes = text.as_bytes();
    let mut delimiter = None;
    let mut open_substitutions = 0usize;
    let mut lines = 0;
    let mut at = start;
    while at < bytes.len() {
        let previous = if at > start { bytes[at - 1] } else { b' ' };
        match bytes[at] {
            b'\\' => at += if bytes[at + 1..].starts_with(b"\r\n") { 2 } else { 1 },
            b'#' if previous.is_ascii_whitespace() => {
                at += memchr::memchr(b'\n', &bytes[at..]).unwrap_or(bytes.len() - at) - 1;
            }
            b'\'' | b'"' if *misses < 64 => match quote_end(bytes, at, previous) {
                // A here-document inside `"$(…)"` keeps its own quotes.
                Some(_) if bytes[at + 1..].starts_with(b"$(cat <<") => {}
                Some(end) => at = end,
                None => *misses += usize::from(!is_name_byte(previous)),
            },
            b'(' if matches!(previous, b'$' | b'<') => open_substitutions += 1,
            b')' => open_substitutions = open_substitutions.saturating_sub(1),
            b'<' if previous == b'<' => delimiter = delimiter.or(here_delimiter(text, at)),
            b'\n' => {
                lines += 1;
                let line = clip_end(&text[start..at]).trim_end();
                let is_row = text[start..].starts_with('|');
                let goes_on = line.ends_with('|') && !is_row || line.ends_with("&&");
                if delimiter.is_some() || lines > 40 || !goes_on && open_substitutions == 0 {
                    return (at + 1, delimiter);
                }
            }
            _ => {}
        }
        at += 1;
    }
    (bytes.len(), None)
}

fn clip_end(text: &str) -> &str {
    &text[text.ceil_char_boundary(text.len().saturating_sub(64))..]
}

/// Where the quote at `start` closes. One that follows a letter must close on its line.
fn quote_end(bytes: &[u8], start: usize, previous: u8) -> Option<usize> {
    let quote = bytes[start];
    let mut at = start + 1;
    let mut spans_lines = false;
    while at < bytes.len() && (!spans_lines || at < start + MAX_QUOTE) {
        match bytes[at] {
            b'\\' if quote == b'"' => at += 1,
            b'\n' if is_name_byte(previous) => return None,
            b'\n' => spans_lines = true,
            byte if byte == quote => return Some(at),
            _ => {}
        }
        at += 1;
    }
    None
}

/// The word after the `<<` whose second character is at `at`.
fn here_delimiter(text: &str, at: usize) -> Option<&str> {
    let word = clip(&text[at + 1..], 80).trim_start_matches(['-', ' ', '\'', '"', '\\']);
    let length = word.bytes().take_while(|byte| is_name_byte(*byte)).count();
    let is_string = text[..at].ends_with("<<");
    (length > 0 && !is_string && !word.starts_with(|c: char| c.is_ascii_digit()))
        .then(|| &word[..length])
}

fn here_document_end(text: &str, body: usize, delimiter: &str) -> Option<usize> {
    memmem::find_iter(&text.as_bytes()[body..], delimiter).find_map(|at| {
        let line = crate::words::line_near(text, body + at, 120);
        (text[line].trim() == delimiter).then_some(line.end)
    })
}

/// The command within a line of prose or of a configuration file, given a place inside it: the
/// quoted string that holds it, or else the rest of the line from the first program's name.
pub(crate) fn embedded(line: &str, inside: usize) -> (Span, Cow<'_, str>) {
    if let Some(start) =
        line[..line.floor_char_boundary(inside)].rfind("<code>").map(|at| at + "<code>".len())
    {
        let code = line[start..].split("</").next().unwrap_or_default();
        return (Span::of(line, code), code.into());
    }
    let whole = (Span::of(line, line.trim()), Cow::Borrowed(line.trim()));
    let separators = [' ', '\t', '"', '\'', '“', '「', '：', '，', '*'];
    for word in line.split(separators).filter(|word| !word.is_empty()) {
        let start = Span::of(line, word).start;
        let name = super::program_name(word.trim_start_matches('('));
        let is_name = !word.starts_with(char::is_uppercase) && !word.ends_with([':', ',']);
        let is_english = super::is_also_english(&name)
            && !line[start + word.len()..].trim_start().starts_with(['-', '/', '~', '|', '<']);
        let is_assignment = word.contains('=') && !word.starts_with('=');
        if is_name && super::is_known(&name) && !is_english || is_assignment || start >= inside {
            let quote = line[..start].chars().next_back().filter(|c| "\"'“「".contains(*c));
            let rest = line[start..].trim_end();
            let end =
                quote.and_then(|quote| closing(rest, quote)).filter(|end| start + end > inside);
            return match end {
                Some(end) => (Span::at(start, end), rest[..end].replace("\\\"", "\"").into()),
                None => (Span::of(line, rest), rest.trim_end_matches("**").into()),
            };
        }
        let is_label = word.ends_with([':', '$', '#', '>'])
            || word.trim_start_matches('/').parse::<u8>().is_ok();
        if word.len() > 1 && word.contains(['|', ';', '&', '$', '/']) && !is_label {
            return (Span::of(line, line[start..].trim_end()), line[start..].trim_end().into());
        }
    }
    whole
}

fn closing(text: &str, opening: char) -> Option<usize> {
    let quote = match opening {
        '“' => '”',
        '「' => '」',
        same => same,
    };
    text.match_indices(quote).map(|(at, _)| at).find(|at| !text[..*at].ends_with('\\'))
}
