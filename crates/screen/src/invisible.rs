//! Characters that a reader cannot see, or that change the order in which a line is shown.

use skillsift_syntax::{Lanes, Span, first_place};

use crate::document::Language;
use crate::words::{excerpt, line_near};
use crate::{Behaviour, Kind, Level};

const TAGS: u32 = 0xE0000;
const MINIFIED_LINE: usize = 2000;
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

/// In prose, a `*` inside a word counts as a disguise; in code it is a product.
pub(crate) fn scan(text: &str, language: Language) -> Oddities {
    let mut found = Oddities::default();
    /// The file is flagged already, and further runs as grave add nothing to that.
    const MAX_OF_A_LEVEL: usize = 1000;
    let (mut resume, mut counts) = (0, [0; 3]);
    let is_odd = |four: [Lanes; 4]| match (four[0] | four[2]).is_all_ascii() {
        true => is_emphasis_in_word(four),
        false => is_emphasis_in_word(four) | may_be_invisible(four) | may_be_foreign_letter(four),
    };
    let next = |from: usize| Some(from + first_place(&text.as_bytes()[from..], is_odd)?);
    for at in std::iter::successors(next(0), |at| next(at + 1)) {
        if text.as_bytes()[at].is_ascii() && text[at + 1..].starts_with('*') {
            found.disguises.extend((language == Language::Prose).then_some(Span::empty(at)));
            continue;
        }
        let at = text.floor_char_boundary(at);
        let rest = text[at..].chars().take_while(|c| at >= resume && is_invisible(*c));
        let span = Span::at(at, rest.map(char::len_utf8).sum());
        let is_letter = text[at..]
            .starts_with(|c: char| c.is_alphabetic() && !('\u{1000}'..'\u{2000}').contains(&c));
        if !span.is_empty() {
            resume = span.end;
            found.behaviours.extend(judge(text, language, span).filter(|it| {
                counts[it.level as usize] += 1;
                counts[it.level as usize] <= MAX_OF_A_LEVEL
            }));
        }
        if is_letter || at > 0 && !matches!(&text[span], "" | "\u{FE0F}") {
            found.disguises.push(span);
        }
    }
    found
}

#[inline(always)]
fn may_be_invisible([a, b, c, _]: [Lanes; 4]) -> Lanes {
    a.is(0xE2) & b.is_within(0x80, 0x81) & (c.is_within(0x8B, 0x8F) | c.is_within(0xA0, 0xAE))
        | a.is(0xEF) & b.is_within(0xB8, 0xBE) & !b.is(0xBC)
        | a.is(0xC2) & b.is(0xAD)
        | a.is(0xE3) & b.is(0x85)
        | a.is(0xCD)
        | a.is(0xE1)
        | a.is(0xF3)
}

/// A wide or mathematical letter, or a Cyrillic or Greek letter beside a Latin one.
#[inline(always)]
fn may_be_foreign_letter([a, b, c, _]: [Lanes; 4]) -> Lanes {
    a.is(0xEF) & b.is(0xBD) & c.is_within(0, 0x9A)
        | a.is(0xF0) & b.is(0x9D)
        | a.is_within(0xCE, 0xD1) & c.is_within(b'a', b'z')
        | !a.is(b'\\') & b.is_within(b'a', b'z') & c.is_within(0xCE, 0xD1)
}

#[inline(always)]
fn is_emphasis_in_word([a, b, c, d]: [Lanes; 4]) -> Lanes {
    a.is_letter() & b.is(b'*') & (c.is_within(b'a', b'z') | c.is(b'*') & d.is_within(b'a', b'z'))
}

/// A change of order deceives only someone who reads the line, and nobody reads minified code.
/// Libraries for text list these characters once each, where a hidden text would repeat them.
fn is_minified_table(text: &str, language: Language, span: Span) -> bool {
    let is_of_order = |c: char| matches!(c, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
    let run = &text[span];
    matches!(language, Language::Script(_))
        && run.contains(is_of_order)
        && run.char_indices().all(|(at, c)| !run[..at].contains(c))
        && line_near(text, span.start, MINIFIED_LINE).len() >= MINIFIED_LINE
}

/// Binary data under a text's name has any character by chance, and nobody reads its lines.
fn is_in_binary(text: &str, span: Span) -> bool {
    let line = &text[line_near(text, span.start, 400)];
    let damaged = line.matches(char::REPLACEMENT_CHARACTER).count();
    damaged > 0 && damaged >= line.bytes().filter(u8::is_ascii_alphabetic).count()
}

/// Judges one run of invisible characters.
fn judge(text: &str, language: Language, span: Span) -> Option<Behaviour> {
    let run = &text[span];
    let (before, after) = (text[..span.start].chars().next_back(), text[span.end..].chars().next());
    let found = |level, message| Some(Behaviour::new(Kind::InvisibleText, level, span, message));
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
    if run.chars().count() == 1 && is_in_binary(text, span) {
        return None;
    }
    let is_table = is_minified_table(text, language, span);
    let found = |level, message| found(if is_table { Level::Note } else { level }, message);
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
