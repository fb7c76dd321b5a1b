//! The last step of all output: no secret gets out, and no text of a checked file commands a CI runner.

use std::borrow::Cow;
use std::io::{self, Write};

use skillsift_secrets::{mask_json, mask_secrets};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    /// With or without colour.
    Text,
    /// Text whose own lines are GitHub's workflow commands.
    Annotations,
    /// Or JSON Lines.
    Json,
    /// What passes unchanged: output whose parts were each guarded on their own threads, and a page
    /// made from masked records, which holds digests of its own code.
    Verbatim,
}

/// Works on whole lines, so a last line without a line break waits for `flush`.
pub struct Guarded<W: Write> {
    inner: W,
    syntax: Syntax,
    pending: Vec<u8>,
}

impl<W: Write> Guarded<W> {
    pub fn new(inner: W, syntax: Syntax) -> Self {
        Self { inner, syntax, pending: Vec::new() }
    }

    fn pass_on(&mut self) -> io::Result<()> {
        let pending = std::mem::take(&mut self.pending);
        // The strict check is many times quicker.
        let text =
            str::from_utf8(&pending).map_or_else(|_| String::from_utf8_lossy(&pending), Cow::from);
        text.split_inclusive('\n').try_for_each(|line| match self.syntax {
            Syntax::Json => self.inner.write_all(disarm(&mask_json(line), "\\u005b").as_bytes()),
            Syntax::Verbatim => self.inner.write_all(line.as_bytes()),
            Syntax::Text | Syntax::Annotations => self.text_line(line),
        })
    }

    fn text_line(&mut self, line: &str) -> io::Result<()> {
        let mut is_at_start = self.syntax == Syntax::Text;
        for piece in between_colours(line) {
            let masked = mask_secrets(piece);
            let mut shown = disarm(&masked, "<U+005B>");
            // GitHub's runner skips the blanks before a command.
            if is_at_start && shown.trim_start().starts_with("::") {
                shown = shown.replacen(':', "<U+003A>", 1).into();
            }
            is_at_start &= piece.starts_with('\x1b') || piece.trim().is_empty();
            self.inner.write_all(shown.as_bytes())?;
        }
        Ok(())
    }
}

impl<W: Write> Write for Guarded<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let whole_lines = bytes.iter().rposition(|&byte| byte == b'\n').map_or(0, |at| at + 1);
        if whole_lines > 0 {
            self.pending.extend_from_slice(&bytes[..whole_lines]);
            self.pass_on()?;
        }
        self.pending.extend_from_slice(&bytes[whole_lines..]);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.pass_on()?;
        self.inner.flush()
    }
}

/// Writes `bracket` for the one in `##[`, `##vso[`, `##teamcity[` and their like, which runners
/// obey anywhere in a line.
fn disarm<'t>(text: &'t str, bracket: &str) -> Cow<'t, str> {
    if !text.contains("##") {
        return Cow::Borrowed(text);
    }
    let part = |part: &'t str| match part.strip_suffix('[') {
        Some(before)
            if before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).ends_with("##") =>
        {
            [before, bracket]
        }
        _ => [part, ""],
    };
    Cow::Owned(text.split_inclusive('[').flat_map(part).collect())
}

/// Cuts a line before and after each colour code, whose `m` would be taken for part of a word.
fn between_colours(mut line: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = match line.starts_with('\x1b') {
            true => line.find('m').map(|at| at + 1),
            false => line.find('\x1b'),
        };
        let (piece, rest) = line.split_at(end.unwrap_or(line.len()));
        line = rest;
        (!piece.is_empty()).then_some(piece)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guarded(syntax: Syntax, pieces: &[&str]) -> String {
        let mut out = Guarded::new(Vec::new(), syntax);
        pieces.iter().for_each(|piece| out.write_all(piece.as_bytes()).unwrap());
        out.flush().unwrap();
        String::from_utf8(out.inner).unwrap()
    }

    #[test]
    fn a_secret_is_masked_across_writes_colours_and_escapes() {
        let (start, end, stars) = ("9f86d081884c7d65", "9a2feaa0c55ad015", "*".repeat(32));
        for (syntax, before, after) in [
            (Syntax::Text, "\x1b[1mtoken=", "\x1b[0m"),
            (Syntax::Json, r#"{"message":"\"token\":\n\t\""#, r#"\"","line":1}"#),
        ] {
            assert_eq!(
                guarded(syntax, &[before, start, end, after]),
                [before, &stars, after].concat()
            );
        }
    }

    #[test]
    fn no_command_reaches_a_runner() {
        let text = guarded(Syntax::Text, &["\x1b[1m ::error::a ##teamcity[b] ## [c] a::b\n"]);
        assert_eq!(text, "\x1b[1m <U+003A>:error::a ##teamcity<U+005B>b] ## [c] a::b\n");
        assert_eq!(guarded(Syntax::Json, &[r###"["##vso[a]"]"###]), r###"["##vso\u005ba]"]"###);
    }
}
