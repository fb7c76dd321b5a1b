//! Pieces of messages.

use std::borrow::Cow;

use skillsift_hosts::LengthUnit;
use skillsift_secrets::mask_secrets;
use skillsift_syntax::Unit;

const MAX_QUOTED: usize = 80;

/// Text from a checked file in backticks: its first line, masked, and cut if it is long.
pub fn code(text: &str) -> String {
    let line = text.split(['\n', '\r']).next().unwrap_or_default();
    // Masking comes before the cut, so that half a secret is not left unrecognised.
    let masked: Cow<'_, str> = mask_secrets(&line[..line.floor_char_boundary(16 * MAX_QUOTED)]);
    let kept: String = masked.chars().take(MAX_QUOTED).collect();
    let more = kept.len() < masked.len() || line.len() < text.trim_end().len();
    format!("`{kept}{}`", if more { "…" } else { "" })
}

/// "a, b and c", with `conjunction` for "and".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let items: Vec<T> = items.into_iter().collect();
    let names: Vec<&str> = items.iter().map(AsRef::as_ref).collect();
    match names.split_last() {
        Some((last, [])) => (*last).to_owned(),
        Some((last, rest)) => format!("{} {conjunction} {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// "a, b and 3 more", which names at most `most`.
pub fn capped_list(items: impl IntoIterator<Item = String>, most: usize) -> String {
    let mut items = items.into_iter();
    let mut named: Vec<_> = items.by_ref().take(most).collect();
    if let more @ 1.. = items.count() {
        named.push(format!("{} more", number(more)));
    }
    list(named, "and")
}

/// `text` without a pair of quotes around it.
pub(crate) fn unquoted(text: &str) -> &str {
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or_else(|| inside('\'')).unwrap_or(text)
}

/// `*` stands for any text, slashes and spaces included.
pub fn matches_glob(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    between
        .and_then(|text| {
            middle.split('*').try_fold(text, |text, piece| Some(text.split_once(piece)?.1))
        })
        .is_some()
}

/// "1,024".
pub fn number(value: impl ToString) -> String {
    let mut digits = value.to_string();
    let sign = usize::from(digits.starts_with('-'));
    for at in (sign + 1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// How to measure a length, and the words that follow the number.
pub fn unit(unit: LengthUnit) -> (Unit, &'static str) {
    match unit {
        LengthUnit::CodePoints => (Unit::CodePoints, " characters"),
        LengthUnit::Utf16 => (Unit::Utf16, " UTF-16 units"),
        LengthUnit::Bytes => (Unit::Bytes, " bytes"),
    }
}

/// "1 skill" or "2 skills".
pub fn count(amount: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(amount), if amount == 1 { "" } else { "s" })
}

/// `text` in ASCII lower case, with one hyphen for each run of other characters, cut to 64.
pub fn slug(text: &str) -> String {
    let parts = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    let mut slug = parts.collect::<Vec<_>>().join("-").to_ascii_lowercase();
    slug.truncate(64);
    slug
}

/// Roughly what a model pays for `text`: a token for four ASCII bytes or for one other character.
pub fn estimate_tokens(text: &str) -> usize {
    if text.is_ascii() {
        return text.len().div_ceil(4);
    }
    // A count that fits a byte lets the compiler take many bytes at a time.
    let ascii_in =
        |chunk: &[u8]| usize::from(chunk.iter().map(|byte| u8::from(byte.is_ascii())).sum::<u8>());
    let ascii = text.as_bytes().chunks(255).map(ascii_in).sum::<usize>();
    ascii.div_ceil(4) + text.chars().count() - ascii
}

/// What a word such as `yes` or `Off` says.
pub fn truth(word: &str) -> Option<bool> {
    match &*word.to_ascii_lowercase() {
        "true" | "yes" | "on" | "1" => Some(true),
        "false" | "no" | "off" | "0" => Some(false),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_digits() {
        assert_eq!([999, 1024, -100, 1_000_000].map(number), ["999", "1,024", "-100", "1,000,000"]);
    }

    #[test]
    fn quotes_one_short_line() {
        assert_eq!(code("one\ntwo"), "`one…`");
        assert_eq!(code(&"é".repeat(200)).chars().count(), MAX_QUOTED + 3);
    }
}
