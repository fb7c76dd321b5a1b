//! Finding the names that are one slip from a given one, without comparing it with them all.

use std::hash::{Hash, Hasher};

use rustc_hash::FxHasher;
use unicode_normalization::UnicodeNormalization;

use crate::{path, suggest};

/// Longer names are found only by their whole spelling.
const MAX_LENGTH: usize = 80;
/// So many names with one key are a series, of which none is the evident one.
const MAX_SHARING: usize = 16;

/// Names by their keys. Two names share a key if their stems differ only in letter case, accents'
/// encoding and separators, in one letter, or in the order of their words.
#[derive(Debug, Default)]
pub struct SimilarNames(Vec<(u64, usize)>);

impl SimilarNames {
    pub fn new<'n>(names: impl Iterator<Item = &'n str>) -> Self {
        let keyed =
            names.enumerate().flat_map(|(index, name)| keys(name).map(move |key| (key, index)));
        let mut all: Vec<_> = keyed.collect();
        all.sort_unstable();
        Self(all)
    }

    /// The places, in the list that was given, of the names that may be meant by `name`.
    pub fn find(&self, name: &str) -> Vec<usize> {
        let sharing = |key| {
            let from = &self.0[self.0.partition_point(|(other, _)| *other < key)..];
            from.iter().take(MAX_SHARING).take_while(move |(other, _)| *other == key)
        };
        let mut found: Vec<_> = keys(name).flat_map(sharing).map(|(_, index)| *index).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

/// The words of a name's stem in lower case and sorted: `fix-berth.md` gives `berth`, `fix`.
pub fn sorted_words(name: &str) -> Vec<String> {
    let words = path::stem(name).split(['-', '_', '.', ' ']).filter(|word| !word.is_empty());
    let mut words: Vec<_> = words.map(str::to_lowercase).collect();
    words.sort_unstable();
    words
}

/// Of two near names, one has a letter more, or two letters swapped: `skill` and `sklils` are
/// `skills`. With other letters, `shopify` only looks like `spotify`.
pub fn is_same_word(a: &str, b: &str) -> bool {
    let mut both = [a, b].map(|name| Vec::from_iter(suggest::fold(name).chars()));
    both.iter_mut().for_each(|letters| letters.sort_unstable());
    both.sort_by_key(Vec::len);
    let [short, long] = &both;
    let is_extra =
        |at: usize| long[at].is_alphabetic() && [&long[..at], &long[at + 1..]].concat() == *short;
    short == long || (0..long.len()).any(is_extra)
}

fn keys(name: &str) -> impl Iterator<Item = u64> + use<> {
    let folded = suggest::fold(path::stem(name));
    let letters: Vec<char> =
        if folded.is_ascii() { folded.chars().collect() } else { folded.nfc().collect() };
    let mut words = FxHasher::default();
    sorted_words(name).hash(&mut words);
    // Leaving out the place after the last letter gives the whole name.
    let first = if letters.len() > MAX_LENGTH { letters.len() } else { 0 };
    let without = (first..=letters.len()).map(move |skipped| {
        let mut hasher = FxHasher::default();
        let kept = letters.iter().enumerate().filter(|(at, _)| *at != skipped);
        kept.for_each(|(_, letter)| letter.hash(&mut hasher));
        hasher.finish()
    });
    without.chain([words.finish()])
}
