//! Words: quoting, variables and substitutions.

use memchr::{memchr, memchr2};

use super::commands::Parser;
use super::{Part, PartKind, Quoting, Word};
use crate::Span;

/// What encloses the parts being read, and so what ends them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Command,
    DoubleQuotes,
    /// `${name…}`
    Braces,
    HereDocument,
}

impl Within {
    fn ends_at(self, byte: u8) -> bool {
        match self {
            Self::Command => matches!(
                byte,
                b' ' | b'\t' | b'\r' | b'\n' | b';' | b'&' | b'|' | b'(' | b')' | b'<' | b'>'
            ),
            Self::DoubleQuotes => byte == b'"',
            Self::Braces => matches!(byte, b'}' | b'\n'),
            Self::HereDocument => false,
        }
    }

    fn quoting(self) -> Quoting {
        match self {
            Self::Command | Self::Braces => Quoting::Bare,
            Self::DoubleQuotes | Self::HereDocument => Quoting::Double,
        }
    }
}

pub(super) fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// The length of a leading `<name>`, which a shell would read as two redirections.
pub(super) fn placeholder(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('<')?;
    let is_inside = |byte: &u8| is_name_byte(*byte) || b"-. ".contains(byte) || *byte > 127;
    let length = inner.bytes().take(60).take_while(is_inside).count();
    let name = inner.get(..length)?;
    let is_name = !name.is_empty() && name.trim() == name && inner[length..].starts_with('>');
    is_name.then_some(length + 2)
}

/// The length of a leading `((…))` that only computes. One that substitutes a command is read as
/// commands, so that none is lost.
pub(super) fn arithmetic(text: &str) -> Option<usize> {
    let mut depth = 0;
    let length = 1 + text.strip_prefix("((").and(text.bytes().take(200).position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    }))?;
    let inner = text[2..length].strip_suffix("))")?;
    let opens_first = inner.find(')').is_none_or(|close| inner[..close].contains('('));
    (opens_first && !inner.contains("$(") && !inner.contains(['`', '\n'])).then_some(length)
}

impl Parser<'_> {
    pub fn word(&mut self) -> Option<Word> {
        let start = self.at;
        let parts = self.parts(Within::Command);
        (self.at > start).then(|| Word { span: Span::new(start, self.at), parts })
    }

    /// The `(a b)` of an assignment.
    pub fn array(&mut self) -> Option<Word> {
        let start = self.at;
        self.eat("(").then_some(())?;
        let words = std::iter::from_fn(|| {
            self.skip_lines();
            self.word()
        });
        let kind = PartKind::Array(words.collect());
        self.eat(")");
        let span = Span::new(start, self.at);
        Some(Word { span, parts: vec![Part { span, quoting: Quoting::Bare, kind }] })
    }

    /// Reads up to what ends `within`. Bare text alone gives no parts.
    pub fn parts(&mut self, within: Within) -> Vec<Part> {
        let text = |span| Part { span, quoting: within.quoting(), kind: PartKind::Text };
        let (mut parts, start) = (Vec::new(), self.at);
        let mut text_start = start;
        while let Some(byte) = self.peek() {
            let (before, count) = (Span::new(text_start, self.at), parts.len());
            if matches!(byte, b'\\' | b'$' | b'`' | b'\'' | b'"' | b'<' | b'>')
                && self.special(within, &mut parts)
            {
                if !before.is_empty() {
                    parts.insert(count, text(before));
                }
                text_start = self.at;
            } else if within.ends_at(byte)
                || byte == 0xc2 && within == Within::Command && self.rest().starts_with('\u{a0}')
            {
                break;
            } else {
                self.has_unclosed_quote |=
                    within == Within::Command && matches!(byte, b'\'' | b'"');
                self.at += 1;
            }
        }
        let is_bare = text_start == start && within.quoting() == Quoting::Bare;
        if !is_bare && (text_start < self.at || parts.is_empty()) {
            parts.push(text(Span::new(text_start, self.at)));
        }
        parts
    }

    /// Reads what the next character opens. Returns false, having read nothing, if it is only text.
    fn special(&mut self, within: Within, parts: &mut Vec<Part>) -> bool {
        let (start, rest, quoting) = (self.at, self.rest(), within.quoting());
        let is_bare = quoting == Quoting::Bare;
        let kind = match rest.as_bytes() {
            [b'\\', ..] if self.eat_continuation() => return true,
            [b'\\', next, ..] if is_bare || b"$`\\\"".contains(next) => {
                self.at = self.text.ceil_char_boundary(start + 2);
                let span = Span::new(start + 1, self.at);
                parts.push(Part { span, quoting: Quoting::Escaped, kind: PartKind::Text });
                return true;
            }
            [b'\'', ..] | [b'$', b'\'', ..] if is_bare => {
                let open = start + usize::from(rest.starts_with('$'));
                let Some(close) = self.closing_quote(open) else { return false };
                let quoting = if open > start { Quoting::AnsiC } else { Quoting::Single };
                parts.push(Part {
                    span: Span::new(open + 1, close),
                    quoting,
                    kind: PartKind::Text,
                });
                self.at = close + 1;
                return true;
            }
            [b'"', ..] if is_bare && self.closing_quote(start).is_some() => {
                self.at += 1;
                parts.extend(self.nested(|it| it.parts(Within::DoubleQuotes)).unwrap_or_default());
                self.eat("\"");
                return true;
            }
            [b'`', ..] => {
                let Some(close) = self.closing_quote(start) else { return false };
                let script = self.inside(Span::new(start + 1, close), Self::substitution);
                self.at = close + 1;
                PartKind::Substitution(script)
            }
            [b'$', b'(', b'(', ..] if self.advance(arithmetic(&rest[1..]).map(|it| it + 1)) => {
                PartKind::Arithmetic
            }
            [b'$', b'(', ..] if self.eat("$(") => PartKind::Substitution(self.substitution()),
            [b'<', b'(', ..] if within == Within::Command && self.eat("<(") => {
                PartKind::ProcessOutput(self.substitution())
            }
            [b'>', b'(', ..] if within == Within::Command && self.eat(">(") => {
                PartKind::ProcessInput(self.substitution())
            }
            [b'<', ..] if within != Within::HereDocument && self.advance(placeholder(rest)) => {
                PartKind::Placeholder
            }
            [b'$', ..] => match self.variable() {
                Some(kind) => kind,
                None => return false,
            },
            _ => return false,
        };
        parts.push(Part { span: Span::new(start, self.at), quoting, kind });
        true
    }

    /// Where the quote at `open` closes. One that follows a letter, as in `it's`, must close on
    /// its line, and so must a backtick, which may be part of a fence.
    fn closing_quote(&self, open: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let (quote, previous) = (bytes[open], bytes[..open].last().copied().unwrap_or(b' '));
        let has_escapes = quote != b'\'' || previous == b'$';
        let mut at = open + 1;
        loop {
            let rest = &bytes[at..];
            at += if is_name_byte(previous) || quote == b'`' {
                memchr2(quote, b'\n', rest)
            } else {
                memchr(quote, rest)
            }?;
            let backslashes = bytes[..at].iter().rev().take_while(|byte| **byte == b'\\').count();
            if bytes[at] == b'\n' {
                return None;
            } else if !has_escapes || backslashes % 2 == 0 {
                return Some(at);
            }
            at += 1;
        }
    }

    fn variable(&mut self) -> Option<PartKind> {
        let rest = &self.rest()[1..];
        let braced = rest.strip_prefix('{');
        let name = braced.map_or(rest, |inner| match inner.as_bytes() {
            [b'#' | b'!', next, ..] if is_name_byte(*next) => &inner[1..],
            _ => inner,
        });
        let length = match name.bytes().next()? {
            b'0'..=b'9' if braced.is_none() => 1,
            b'@' | b'*' | b'#' | b'?' | b'$' | b'!' | b'-' => 1,
            _ => name.bytes().take_while(|byte| is_name_byte(*byte)).count(),
        };
        if length == 0 {
            return None;
        }
        let name = Span::at(self.text.len() - name.len(), length);
        self.at = name.end;
        let mut modifier = None;
        if braced.is_some() {
            let parts = self.nested(|it| it.parts(Within::Braces)).unwrap_or_default();
            modifier =
                (self.at > name.end).then(|| Word { span: Span::new(name.end, self.at), parts });
            self.eat("}");
        }
        Some(PartKind::Variable { name, modifier })
    }
}
