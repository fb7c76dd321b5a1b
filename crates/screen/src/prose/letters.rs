//! How sentences and patterns spell their words. The build script shares this.

use unicode_normalization::char::{decompose_compatible, is_combining_mark};

/// How many hashes of three bytes there are.
const HASHES: usize = 1024;
pub(super) const BUCKETS: usize = HASHES + 128;

/// Sorts letters by their first three bytes, or by their first if they have fewer.
pub(super) fn bucket(letters: &[u8]) -> usize {
    match *letters {
        [a, b, c, ..] => ((usize::from(a) * 37 + usize::from(b)) * 37 + usize::from(c)) % HASHES,
        _ => HASHES + usize::from(letters.first().map_or(0, |first| first % 128)),
    }
}

/// Chinese, Japanese and Korean, where each character counts as a word.
pub(super) fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

/// The other letters of a word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Among {
    Latin,
    ItsOwnScript,
}

/// Adds a letter in lower case and without accents. Beside Latin letters, a Cyrillic or Greek one
/// is taken for the Latin letter that it looks like.
pub(super) fn push_folded(letters: &mut String, character: char, among: Among) {
    const ALIKE: (&str, &[u8]) = ("аеіјорсѕухԁοιναρυτ", b"aeijopcsyxdoivaput");
    if character.is_ascii() || is_unspaced(character) {
        return letters.push(character.to_ascii_lowercase());
    }
    decompose_compatible(character, |part| {
        for lower in part.to_lowercase().filter(|part| !is_combining_mark(*part)) {
            let latin = (among == Among::Latin)
                .then(|| ALIKE.0.chars().position(|it| it == lower))
                .flatten();
            letters.push(latin.map_or(lower, |index| char::from(ALIKE.1[index])));
        }
    });
}
