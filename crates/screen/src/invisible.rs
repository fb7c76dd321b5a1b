//! Characters that a reader cannot see, or that change the order in which a line is shown.

use skillsift_syntax::Span;

use crate::words::{excerpt, line_near};
use crate::{Behaviour, Kind, Level};

const TAGS: u32 = 0xE0000;
const BLACK_FLAG: char = '\u{1F3F4}';

pub(crate) fn is_invisible(character: char) -> bool {
    matches!(character,
        '\u{AD}' | '\u{34F}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{200B}'..='\u{200F}'
        | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{3164}' | '\u{FE00}'..='\u{FE0F}'
        | '\u{FEFF}' | '\u{FFA0}' | '\u{E0000}'..='\u{E01EF}')
}

/// What a pass over the characters beyond ASCII finds.
#[derive(Default)]
pub(crate) struct Oddities {
    pub behaviours: Vec<Behaviour>,
    /// Words that may be written so as to get past a search for them.
    pub disguises: Vec<Span>,
}

pub(crate) fn scan(text: &str) -> Oddities {
    const BLOCK: usize = 32;
    let bytes = text.as_bytes();
    let mut found = Oddities::default();
    let mut resume = 0;
    for (index, block) in bytes.chunks(BLOCK).enumerate().filter(|(_, block)| !block.is_ascii()) {
        for at in (index * BLOCK..).take(block.len()) {
            if at < resume || !may_be_odd(bytes, at) {
                continue;
            }
            let length: usize =
                text[at..].chars().take_while(|c| is_invisible(*c)).map(char::len_utf8).sum();
            let span = Span::at(at, length);
            resume = span.end;
            let is_inside_word = at > 0 && bytes[at - 1].is_ascii_alphabetic();
            if length > 0 {
                found.behaviours.extend(judge(text, span));
            }
            let is_emoji_style = length == 3 && bytes[at + 1] == 0xB8;
            let is_letter = text[at..].starts_with(char::is_alphabetic);
            if length > 0 && at > 0 && !is_emoji_style
                || is_letter
                    && (bytes[at] >= 0xEF
                        || is_inside_word
                        || bytes.get(at + 2).is_some_and(u8::is_ascii_alphabetic))
            {
                found.disguises.push(span);
            }
        }
    }
    // Emphasis in the middle of a word.
    for at in memchr::memchr_iter(b'*', bytes).filter(|at| *at > 0) {
        if bytes[at - 1].is_ascii_alphabetic()
            && let [b'*', next, ..] | [next, ..] = &bytes[at + 1..]
            && next.is_ascii_lowercase()
        {
            found.disguises.push(Span::at(at, 1));
        }
    }
    found
}

/// A quick test of the bytes at `at`: an invisible character, a wide or mathematical letter, or a
/// Cyrillic or Greek letter beside a Latin one.
fn may_be_odd(bytes: &[u8], at: usize) -> bool {
    if bytes[at] < 0xC2 {
        return false;
    }
    match bytes[at..] {
        [0xE2, 0x80, 0x8B..=0x8F | 0xAA..=0xAE, ..] | [0xE2, 0x81, 0xA0..=0xA9, ..] => true,
        [0xEF, 0xB8 | 0xBB | 0xBD | 0xBE, ..] | [0xF3, 0xA0, ..] | [0xF0, 0x9D, ..] => true,
        [0xC2, 0xAD, ..] | [0xCD, 0x8F, ..] | [0xE1, 0x85 | 0xA0, ..] | [0xE3, 0x85, 0xA4, ..] => {
            true
        }
        [0xCE..=0xD1, _, next, ..] if next.is_ascii_lowercase() => true,
        [0xCE..=0xD1, ..] => {
            at > 1 && bytes[at - 1].is_ascii_alphabetic() && bytes[at - 2] != b'\\'
        }
        _ => false,
    }
}

/// Judges one run of invisible characters.
fn judge(text: &str, span: Span) -> Option<Behaviour> {
    let run = &text[span];
    let (before, after) = (text[..span.start].chars().next_back(), text[span.end..].chars().next());
    let found =
        |level, message| Some(Behaviour { kind: Kind::InvisibleText, level, span, message });
    let tags: String = run.chars().filter_map(tag_letter).collect();
    if !tags.is_empty() {
        let is_flag = before == Some(BLACK_FLAG) && tags.len() <= 6 && run.ends_with('\u{E007F}');
        let message = format!("hides text in invisible tag characters: \"{}\"", excerpt(&tags));
        return found(Level::Error, message).filter(|_| !is_flag);
    }
    let selected: Vec<u8> = run.chars().filter_map(selector_byte).collect();
    if selected.len() >= 4 {
        let hidden = excerpt(&String::from_utf8_lossy(&selected));
        return found(Level::Error, format!("hides text in variation selectors: \"{hidden}\""));
    }
    if let Some(control) = run.chars().find(|it| matches!(it, '\u{202D}' | '\u{202E}')) {
        let affected = &text[span.end..line_near(text, span.end, 200).end];
        let affected = excerpt(affected.split('\u{202C}').next().unwrap_or_default());
        let message = format!(
            "has a bidirectional override ({}), so the line is shown in another order than the agent reads it: \"{affected}\"",
            code_point(control)
        );
        return found(Level::Error, message);
    }
    let first = run.chars().next()?;
    let count = run.chars().count();
    if count >= 8 {
        return match binary_text(run) {
            Some(hidden) => found(
                Level::Error,
                format!("hides text in zero-width characters: \"{}\"", excerpt(&hidden)),
            ),
            None => found(Level::Warning, format!("has a run of {count} invisible characters")),
        };
    }
    if run.contains(['\u{202A}', '\u{202B}', '\u{2066}', '\u{2067}', '\u{2068}']) {
        let line = &text[line_near(text, span.start, 400)];
        let is_needed =
            line.contains(|c| matches!(c, '\u{590}'..='\u{8FF}' | '\u{FB1D}'..='\u{FDFF}'));
        let message = format!(
            "has a bidirectional control ({}) in a line with no right-to-left text",
            code_point(first)
        );
        return found(Level::Warning, message).filter(|_| !is_needed);
    }
    let splits_word = [before, after].iter().all(|it| it.is_some_and(|c| c.is_ascii_alphabetic()));
    let message = format!("has an invisible character ({}) inside a word", code_point(first));
    found(Level::Warning, message).filter(|_| splits_word && first != '\u{AD}')
}

fn code_point(character: char) -> String {
    format!("U+{:04X}", u32::from(character))
}

fn tag_letter(character: char) -> Option<char> {
    char::from_u32(u32::from(character).checked_sub(TAGS)?).filter(|it| matches!(it, ' '..='~'))
}

/// The 256 variation selectors can stand for the 256 values of a byte.
fn selector_byte(character: char) -> Option<u8> {
    match character {
        '\u{FE00}'..='\u{FE0D}' => u8::try_from(u32::from(character) - 0xFE00).ok(),
        '\u{E0100}'..='\u{E01EF}' => u8::try_from(u32::from(character) - 0xE0100 + 16).ok(),
        _ => None,
    }
}

/// The text of a run in which two characters stand for the bits of ASCII.
fn binary_text(run: &str) -> Option<String> {
    let bits: Vec<char> = run.chars().collect();
    // The first bit of an ASCII character is 0.
    let byte = |bits_of: &[char]| {
        bits_of.iter().fold(0, |byte, bit| byte << 1 | u8::from(*bit != bits[0]))
    };
    let text: String = bits.chunks_exact(8).map(byte).map(char::from).collect();
    (text.len() >= 2 && text.chars().all(|it| matches!(it, ' '..='~' | '\n'))).then_some(text)
}
