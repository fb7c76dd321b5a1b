//! Finding path-like text in raw bytes.
//!
//! A search for `/`, `.` and `]` finds the candidates, and each is then widened to its ends. No
//! byte is looked at more than a bounded number of times.

use skillsift_syntax::{LazyMarkdown, Span, first_place, line_before};
use unicode_normalization::char::is_combining_mark;

use super::endings::{has_ending, starts_with_ending};
use super::{Marker, Mention};
use crate::path;

/// Longer text is taken for data.
const MAX_LENGTH: usize = 400;
/// The longest placeholder with spaces in it, as in `<path to this skill>/`.
const MAX_PLACEHOLDER: usize = 40;

/// The mentions in a part of the text, in order.
pub fn mentions<'a>(
    markdown: &LazyMarkdown<'a>,
    within: Span,
) -> impl Iterator<Item = Mention<'a>> {
    scan(markdown, within, Urls::Skipped)
}

/// The same, and also web addresses, which outnumber paths and seldom matter.
pub fn mentions_and_urls<'a>(
    markdown: &LazyMarkdown<'a>,
    within: Span,
) -> impl Iterator<Item = Mention<'a>> {
    scan(markdown, within, Urls::Kept)
}

fn scan<'a>(
    markdown: &LazyMarkdown<'a>,
    within: Span,
    urls: Urls,
) -> impl Iterator<Item = Mention<'a>> {
    let text = &markdown.text()[..within.end];
    let mut scanner = Scanner { markdown, text, at: within.start, floor: within.start, urls };
    std::iter::from_fn(move || scanner.next())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Urls {
    Kept,
    Skipped,
}

/// What a byte can be in a path.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Plain,
    /// Also found in variables, patterns, addresses and emphasis.
    Special,
    Foreign,
}

fn class(byte: u8) -> Class {
    const CLASSES: [Class; 256] = {
        let (mut classes, mut byte) = ([Class::Foreign; 256], 0_u8);
        while byte < 128 {
            classes[byte as usize] = match byte {
                b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'/' | b'.' | b'-' | b'_' => Class::Plain,
                b'~' | b'+' | b'@' | b'%' | b'\\' | b'$' | b'{' | b'}' | b'<' | b'>' | b'*'
                | b':' => Class::Special,
                _ => Class::Foreign,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[usize::from(byte)]
}

fn is_plain(byte: &&u8) -> bool {
    class(**byte) == Class::Plain
}

fn is_path_char(c: char) -> bool {
    if c.is_ascii() {
        class(c as u8) != Class::Foreign
    } else {
        c.is_alphanumeric() || is_combining_mark(c)
    }
}

struct Scanner<'m, 'a> {
    markdown: &'m LazyMarkdown<'a>,
    text: &'a str,
    /// Where the search goes on.
    at: usize,
    /// The end of the last word, before which no later one starts.
    floor: usize,
    urls: Urls,
}

impl<'a> Scanner<'_, 'a> {
    fn next(&mut self) -> Option<Mention<'a>> {
        let bytes = self.text.as_bytes();
        loop {
            let hit = self.at + first_candidate(&bytes[self.at..])?;
            self.at = hit + 1;
            let found = match bytes[hit] {
                b']' if self.urls == Urls::Skipped
                    && bytes[hit + 1..].starts_with(b"(http")
                    && bytes[hit..].iter().take(9).any(|&byte| byte == b':') =>
                {
                    None
                }
                b']' => self.destination(hit),
                b'/' if self.urls == Urls::Skipped
                    && (bytes[..hit].ends_with(b"https:") || bytes[..hit].ends_with(b"http:")) =>
                {
                    let length = bytes[hit..]
                        .iter()
                        .take_while(|&&byte| byte.is_ascii_graphic() && !b")]`\"'".contains(&byte))
                        .count();
                    self.pass(hit + length);
                    None
                }
                // A comment, a closing tag or a division.
                b'/' if matches!(bytes[..=hit], [.., b'<', b'/'])
                    || matches!(
                        bytes[hit.saturating_sub(1)..],
                        [b' ' | b'\n' | b'/', b'/', b' ' | b'/' | b'*' | b'>', ..]
                    ) && !bytes[..hit].ends_with(b":/") =>
                {
                    None
                }
                b'.' if !starts_with_ending(&bytes[hit + 1..]) => None,
                _ => self.word(hit),
            };
            let mention = found.and_then(|(span, marker)| Mention::new(self.text, span, marker));
            if mention.is_some() {
                return mention;
            }
        }
    }

    fn pass(&mut self, end: usize) {
        (self.at, self.floor) = (end, end);
    }

    /// The path after the `](` of a link or the `]:` of a definition. `](a/b.md)` can be read in
    /// one way only; the parser reads anything else.
    fn destination(&mut self, bracket: usize) -> Option<(Span, Marker)> {
        let text = self.text;
        let after = &text[bracket + 2..text.floor_char_boundary(bracket + MAX_LENGTH)];
        let plain =
            &after[..after.bytes().take_while(|byte| is_plain(&byte) || *byte == b'#').count()];
        let is_inline = text.as_bytes()[bracket + 1] == b'(';
        let whole = if is_inline && after[plain.len()..].starts_with(')') {
            plain
        } else if is_inline && after.starts_with('#') {
            return None;
        } else if is_inline || line_before(text, bracket, 100).trim_start().starts_with('[') {
            let destination = self.markdown.get().link_at(bracket)?.destination;
            text.get(destination.range()).filter(|_| destination.start > bracket)?
        } else {
            return None;
        };
        let anchor = whole.bytes().position(|byte| matches!(byte, b'#' | b'?'));
        let written = whole[..anchor.unwrap_or(whole.len())].trim_end();
        self.pass(Span::of(text, whole).end);
        let written = without_line_number(written.strip_prefix("file://").unwrap_or(written));
        let has_scheme =
            written.contains(':') && !written.contains(":/") && !written.contains(":\\");
        (written.contains(['/', '.']) && !has_scheme)
            .then(|| (Span::of(text, written), Marker::Link))
    }

    /// The word around a `/` or around the dot of a file's ending.
    fn word(&mut self, hit: usize) -> Option<(Span, Marker)> {
        let text = self.text;
        let plain = Span::new(
            hit - text.as_bytes()[self.floor..hit].iter().rev().take_while(is_plain).count(),
            hit + text.as_bytes()[hit..].iter().take_while(is_plain).count(),
        );
        let start = self.floor + text[self.floor..plain.start].trim_end_matches(is_path_char).len();
        let mut end = match &text[plain.end..] {
            // `a.md或b.md` is two paths.
            rest if rest.starts_with(is_unspaced) && has_ending(&text[plain]) => plain.end,
            rest => text.len() - rest.trim_start_matches(is_path_char).len(),
        };
        let start = self.placeholder_start(start, hit).unwrap_or(start);
        end = self.end_with_spaces(start, end).unwrap_or(end);
        self.pass(end);
        // A name that goes on with a bracket is a pattern or a call.
        if end - start > MAX_LENGTH
            || end - start < 3
            || text[end..].starts_with(['[', '(']) && !has_ending(&text[start..end])
        {
            return None;
        }
        let word = &text[start..end];
        let is_trim =
            word.len() == plain.len() && word.ends_with(|c: char| c.is_ascii_alphanumeric());
        let (written, mut marker) = if is_trim { (word, Marker::None) } else { trim(word) };
        let span = Span::of(text, written);
        if marker == Marker::FileTag && !text[..start].ends_with('#') {
            marker = Marker::None;
        }
        if text[span.end..].trim_start_matches(['`', '*']).starts_with("](") {
            marker = Marker::Label;
        }
        let continues_a_name =
            text[..start].ends_with([']', ')']) && written.starts_with(['/', '-', '_', '.']);
        let is_path = written.len() > 2 && (path::parent(written).is_some() || has_ending(written));
        (is_path && !continues_a_name).then_some((span, marker))
    }

    /// The start of `<skill folder>/`, `[skill]/` or `"$DIR"/`, whose word seems to start later.
    fn placeholder_start(&self, start: usize, hit: usize) -> Option<usize> {
        let opening = match self.text.as_bytes()[..=hit] {
            [.., b'>', b'/'] if !self.text[start..hit].contains('<') => '<',
            [.., b']', b'/'] => '[',
            [.., b'"', b'/'] => '$',
            _ => return None,
        };
        let from = self.text.ceil_char_boundary(hit.saturating_sub(MAX_PLACEHOLDER));
        let found = self.floor.max(from) + self.text[self.floor.max(from)..hit].rfind(opening)?;
        let inside = &self.text[found..hit];
        let is_one_name =
            !inside.contains(['\n', '/']) && (opening != '$' || !inside.contains([' ', '=']));
        is_one_name.then_some(found)
    }

    /// The end of a quoted path that has spaces in it.
    fn end_with_spaces(&self, start: usize, end: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let quote = *bytes[..start].last().filter(|byte| matches!(byte, b'`' | b'"' | b'\''))?;
        let word = &self.text[start..end];
        if bytes.get(end) != Some(&b' ') || has_ending(word) || word.ends_with('/') {
            return None;
        }
        let length = bytes[end..].iter().take(80).position(|&byte| byte == quote)?;
        let rest = &self.text[end..end + length];
        let is_name = rest.chars().all(|c| c == ' ' || c.is_alphanumeric() || "-_.".contains(c));
        let is_command = rest.contains(" -") && !rest.contains(" - ");
        (is_name && !is_command && has_ending(rest)).then_some(end + length)
    }
}

/// The first `/`, dot before a letter, or `]` before `(` or `:`. Looking at pairs passes over the
/// full stops of prose, which outnumber all the rest.
fn first_candidate(bytes: &[u8]) -> Option<usize> {
    first_place(bytes, |[byte, next, ..]| {
        byte.is(b'/')
            | byte.is(b'.') & next.is_letter()
            | byte.is(b']') & (next.is(b'(') | next.is(b':'))
    })
}

/// `path` of `path:12` or `path::item`.
fn without_line_number(written: &str) -> &str {
    let path = written.bytes().position(|byte| byte == b':').map(|colon| &written[..colon]);
    path.filter(|path| has_ending(path)).unwrap_or(written)
}

/// A word without the punctuation, emphasis and prose that touch its path.
fn trim(mut word: &str) -> (&str, Marker) {
    if word.starts_with("**") && !word.starts_with("**/")
        || word.starts_with('*') && word.trim_end_matches(['.', ':']).ends_with('*')
    {
        word = word.trim_end_matches(['.', ':']).trim_matches('*');
    }
    word = word.trim_end_matches([':', '\\']).trim_start_matches('>');
    if !word.ends_with("..") {
        word = word.trim_end_matches('.');
    }
    if let Some(inside) = word.strip_suffix("**").filter(|it| has_ending(it.trim_end_matches('>')))
    {
        word = inside;
    }
    if let Some(inside) = word
        .strip_prefix('<')
        .and_then(|rest| rest.strip_suffix('>'))
        .filter(|inside| inside.contains('/') && has_ending(inside))
    {
        word = inside;
    }
    word = without_line_number(word);
    if let Some(path) = word.strip_prefix("file://") {
        return (path, Marker::None);
    }
    if let Some(path) = word.strip_prefix("file:") {
        return (path, Marker::FileTag);
    }
    // A label before a colon; a scheme or a drive has a slash after it.
    if let Some((_, path)) = word
        .split_once(':')
        .filter(|(label, path)| !path.starts_with(['/', '\\']) && !label.contains(['{', '/', '$']))
    {
        word = path;
    }
    if !word.is_ascii() {
        word = without_unspaced_prose(word);
    }
    match word.strip_prefix('@') {
        Some(path) => (path, Marker::At),
        None => (word, Marker::None),
    }
}

/// Chinese, Japanese and Korean put no space between a sentence and a path in it.
fn is_unspaced(character: char) -> bool {
    character >= '\u{2e80}'
}

fn without_unspaced_prose(word: &str) -> &str {
    let shorter = word.trim_end_matches(is_unspaced);
    let word = if has_ending(shorter) { shorter } else { word };
    let later = word.trim_start_matches(is_unspaced);
    let first = later.split_once('/').map_or("", |(first, _)| first);
    if !first.is_empty() && first.is_ascii() { later } else { word }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(text: &str) -> Vec<String> {
        mentions(&LazyMarkdown::new(text, 0), Span::new(0, text.len()))
            .map(|mention| mention.path.into_owned())
            .collect()
    }

    #[test]
    fn finds_the_ends_of_a_path() {
        for (text, path) in [
            ("See **docs/a.md**.", "docs/a.md"),
            ("(see docs/a.md#top)", "docs/a.md"),
            ("`src/a.rs:12`", "src/a.rs"),
            ("[a](docs/a%20b.md#top \"Title\")", "docs/a b.md"),
            ("[a](<docs/a b.md>)", "docs/a b.md"),
            ("[a](docs/a(1).md)", "docs/a(1).md"),
            ("[a]: docs/a.md\r\n", "docs/a.md"),
            ("`docs/Price list.md`", "docs/Price list.md"),
            ("详见docs/价格.md的说明", "docs/价格.md"),
            ("`资料/价格.md`。", "资料/价格.md"),
            ("py scripts\\a.py", "scripts/a.py"),
            ("\"$CLAUDE_PROJECT_DIR\"/hooks/a.sh", "hooks/a.sh"),
            ("<path to this skill>/scripts/a.py", "scripts/a.py"),
            ("#file:a.md", "a.md"),
        ] {
            assert_eq!(paths(text), [path], "{text}");
        }
    }

    #[test]
    fn passes_over_patterns_and_calls() {
        let text = "docs/*.md <name>/a.md docs/{a,b}.md $OUT/a.md docs/[id].md reply.json() [a](#top) [b](mailto:a@example.com)";
        assert_eq!(paths(text), [""; 0]);
    }
}
