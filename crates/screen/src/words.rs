//! Word lists and small text helpers. A list is one string, so it costs nothing at start-up.

use skillsift_syntax::Span;

/// Entries separated by `|`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Words(pub &'static str);

impl Words {
    pub fn iter(self) -> impl Iterator<Item = &'static str> {
        // Entries are short, so a plain loop finds each `|` sooner than `str::split` does.
        let mut rest = self.0;
        std::iter::from_fn(move || {
            let length = rest.bytes().position(|byte| byte == b'|').unwrap_or(rest.len());
            let entry = &rest[..length];
            rest = rest.get(length + 1..).unwrap_or_default();
            (length > 0).then_some(entry)
        })
    }

    /// Whether `word` is an entry.
    pub fn has(self, word: &str) -> bool {
        let (list, word) = (self.0.as_bytes(), word.as_bytes());
        let Some(&first) = word.first() else { return false };
        let is_edge = |at: usize| list.get(at).is_none_or(|byte| *byte == b'|');
        memchr::memchr_iter(first, list).any(|at| {
            is_edge(at.wrapping_sub(1)) && is_edge(at + word.len()) && list[at..].starts_with(word)
        }) && !word.contains(&b'|')
    }

    /// Whether an entry occurs anywhere in `text`.
    pub fn occurs_in(self, text: &str) -> bool {
        if self.0.len() < 48 || text.len() > 4 * self.0.len() {
            return self.iter().any(|entry| text.contains(entry));
        }
        // Which pairs of bytes a short text has rules out most entries of a long list.
        let hash = |pair: &[u8]| (usize::from(pair[0]) * 33 + usize::from(pair[1])) % 1024;
        let mut has_pair = [false; 1024];
        text.as_bytes().windows(2).for_each(|pair| has_pair[hash(pair)] = true);
        let may_occur = |entry: &&str| entry.as_bytes().windows(2).all(|pair| has_pair[hash(pair)]);
        self.iter().filter(may_occur).any(|entry| text.contains(entry))
    }

    /// Whether an entry is the start of `text`.
    pub fn starts(self, text: &str) -> bool {
        self.iter().any(|entry| text.starts_with(entry))
    }

    /// Whether an entry is the end of `text`.
    pub fn ends(self, text: &str) -> bool {
        self.iter().any(|entry| text.ends_with(entry))
    }
}

/// The text from `before` bytes ahead of `span` to `after` bytes past it, as far as there is any.
pub(crate) fn around(text: &str, span: Span, before: usize, after: usize) -> Span {
    Span::new(
        text.ceil_char_boundary(span.start.saturating_sub(before)),
        text.floor_char_boundary(span.end + after),
    )
}

/// The line that holds `offset`, cut at `reach` bytes to either side so that many hits on one
/// long line cost no more than on short ones.
pub(crate) fn line_near(text: &str, offset: usize, reach: usize) -> Span {
    let window = around(text, Span::empty(offset), reach, reach);
    let bytes = text.as_bytes();
    let start = memchr::memrchr2(b'\n', b'\r', &bytes[window.start..offset]);
    let end = memchr::memchr2(b'\n', b'\r', &bytes[offset..window.end.max(offset)]);
    Span::new(
        start.map_or(window.start, |at| window.start + at + 1),
        end.map_or(window.end, |at| offset + at),
    )
}

/// At most `limit` bytes from the start of `text`.
pub(crate) fn clip(text: &str, limit: usize) -> &str {
    &text[..text.floor_char_boundary(limit)]
}

/// `text` on one line, masked, and short enough to quote in a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LIMIT: usize = 80;
    let masked = crate::mask_secrets(clip(text.trim(), 8 * LIMIT));
    let line = masked.split_whitespace().collect::<Vec<_>>().join(" ").replace('`', "'");
    match line.char_indices().nth(LIMIT) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line,
    }
}

pub(crate) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The last segment of a path or a URL.
pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// The words of a line, cut at shell punctuation without regard to quoting.
pub(crate) fn rough_words(line: &str) -> impl Iterator<Item = &str> {
    let is_break = |byte: &u8| {
        matches!(
            byte,
            b' ' | b'\t'
                | b'\n'
                | b'\r'
                | b'|'
                | b';'
                | b'&'
                | b'('
                | b')'
                | b'`'
                | b'"'
                | b'\''
                | b'<'
                | b'>'
        )
    };
    let mut rest = line;
    std::iter::from_fn(move || {
        rest = &rest[rest.bytes().position(|byte| !is_break(&byte))?..];
        let word;
        (word, rest) =
            rest.split_at(rest.as_bytes().iter().position(is_break).unwrap_or(rest.len()));
        Some(word)
    })
}
