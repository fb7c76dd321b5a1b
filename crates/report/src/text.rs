//! Keeping a stranger's text from acting on a terminal, or hiding in it.

use std::borrow::Cow;
use std::fmt::Write;

/// A longer run of hidden characters is counted, not spelt out.
const MAX_SPELT: usize = 3;

/// `text` as one inert line. Control and invisible characters read as `<U+001B>`, and a tab as a
/// space. A single joiner or emoji selector after a non-ASCII character is part of ordinary
/// writing, and stays.
pub fn sanitize(text: &str) -> Cow<'_, str> {
    if text.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
        return Cow::Borrowed(text);
    }
    let mut shown = String::with_capacity(text.len());
    let mut rest = text;
    while !rest.is_empty() {
        let (visible, after) = rest.split_at(rest.find(is_hidden).unwrap_or(rest.len()));
        let (run, after) = after.split_at(after.find(|c| !is_hidden(c)).unwrap_or(after.len()));
        shown.extend(visible.chars().map(|c| if c == '\t' { ' ' } else { c }));
        let follows_script = visible.ends_with(|c: char| !c.is_ascii());
        match run {
            "\u{200c}" | "\u{200d}" | "\u{fe0e}" | "\u{fe0f}" | "\u{fe0f}\u{200d}"
                if follows_script =>
            {
                shown.push_str(run);
            }
            _ => spell(run, &mut shown),
        }
        rest = after;
    }
    Cow::Owned(shown)
}

/// [`sanitize`] for a path that opens a line, where `::` would start a workflow command.
pub(crate) fn leading_path(path: &str) -> Cow<'_, str> {
    match path.trim_start().starts_with("::") {
        true => Cow::Owned(format!("./{}", sanitize(path))),
        false => sanitize(path),
    }
}

fn spell(run: &str, shown: &mut String) {
    let length = run.chars().count();
    for character in run.chars().take(if length > MAX_SPELT { 1 } else { length }) {
        _ = write!(shown, "<U+{:04X}", u32::from(character));
        if length > MAX_SPELT {
            _ = write!(shown, " and {} more", length - 1);
        }
        shown.push('>');
    }
}

/// Controls, line separators, and Unicode's default-ignorable code points.
fn is_hidden(character: char) -> bool {
    (character.is_control() && character != '\t')
        || matches!(character,
            '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}'
            | '\u{180b}'..='\u{180f}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}'
            | '\u{2060}'..='\u{206f}' | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}'
            | '\u{ffa0}' | '\u{fff0}'..='\u{fffb}' | '\u{1bca0}'..='\u{1bca3}'
            | '\u{1d173}'..='\u{1d17a}' | '\u{e0000}'..='\u{e0fff}')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_what_would_act_or_hide() {
        for (text, shown) in [
            ("a\x1b[2Jb\n", "a<U+001B>[2Jb<U+000A>"),
            ("ig\u{200d}nore \u{202e}\u{9b}", "ig<U+200D>nore <U+202E><U+009B>"),
            ("é\u{e0041}\u{e0042}\u{e0043}\u{e0044}!", "é<U+E0041 and 3 more>!"),
            ("x\ty", "x y"),
        ] {
            assert_eq!(sanitize(text), shown);
        }
        assert_eq!(leading_path("::error::a"), "./::error::a");
    }

    #[test]
    fn leaves_ordinary_writing_alone() {
        for text in ["## 说明", "⚠\u{fe0f} 👩\u{200d}💻", "می\u{200c}خواهم"] {
            assert_eq!(sanitize(text), text);
        }
    }
}
