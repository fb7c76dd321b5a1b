//! Finding the names that are one slip from a given one, without comparing it with them all.

use std::ops::Deref;

use unicode_normalization::UnicodeNormalization;

use crate::snapshot::Listing;
use crate::{path, suggest};

/// Longer names are found only by their whole spelling.
const MAX_LENGTH: usize = 80;
/// So many names with one key are a series, of which none is the evident one.
const MAX_SHARING: usize = 16;

/// A key is a number in this base, whose digits are letters.
const BASE: u64 = 0x9E37_79B9_7F4A_7C15;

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

    /// Of a folder's entries, in their order. It is built once for each listing.
    pub fn of(listing: &Listing) -> impl Deref<Target = Self> {
        listing.cache.get(|| Self::new(listing.entries.iter().map(|entry| &*entry.name)))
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
    let stem = path::stem(name);
    let folded = suggest::fold(stem);
    let letters: Vec<char> =
        if folded.is_ascii() { folded.chars().collect() } else { folded.nfc().collect() };
    let add = |hash: u64, letter: char| hash.wrapping_mul(BASE).wrapping_add(letter.into());
    let hash = |word: &str| word.chars().flat_map(char::to_lowercase).fold(0, add);
    // A sum is the same in any order.
    let words = stem.split(['-', '_', '.', ' ']).map(|word| hash(word).wrapping_pow(2));
    let words = words.fold(0, u64::wrapping_add);
    let mut without = letters.iter().copied().fold(0, add);
    let mut keys = vec![words, without];
    // Each key leaves out one letter, and differs from that for the letter after it in one place.
    let mut weight = 1_u64;
    for at in (0..letters.len()).rev().take_while(|_| letters.len() <= MAX_LENGTH) {
        without = match letters.get(at + 1) {
            None => letters[..at].iter().copied().fold(0, add),
            Some(&next) => {
                let change = u64::from(next).wrapping_sub(letters[at].into()).wrapping_mul(weight);
                weight = weight.wrapping_mul(BASE);
                without.wrapping_add(change)
            }
        };
        keys.push(without);
    }
    keys.into_iter()
}
