//! Files the literals in the tables that `src/triggers/mod.rs` searches with.

use crate::counts::Counts;
use crate::hashes::{
    KEY_BITS, LISTS, OTHER_LENGTHS, OTHER_STARTS, STEM_LENGTH, STRETCH_LENGTH, first_eight, hash,
    start_key, word_keys,
};
use crate::literals::{Literal, Literals};
use crate::{append, table, write};

/// Writes the sieve, and returns the other tables as Rust.
pub fn tables(literals: &Literals, counts: &Counts) -> String {
    let mut keys = vec![0_u8; (1 << KEY_BITS) / 8];
    let (mut text, mut patterns_of) = (String::new(), Vec::new());
    let mut lists = vec![Vec::new(); LISTS];
    for ((literal, trigger), patterns) in literals {
        let (lead, key) = rarest_key(literal, counts);
        let key = hash(key, KEY_BITS);
        keys[key / 8] |= 1 << (key % 8);
        let patterns = append(&mut patterns_of, patterns.iter().map(usize::to_string).collect());
        lists[key % LISTS].push(format!(
            "Literal {{ trigger: {trigger}, start: {}, length: {}, is_whole: {}, key: {key}, lead: {lead}, patterns: {patterns} }}",
            text.len(),
            literal.text.len(),
            literal.is_whole
        ));
        text += &literal.text;
    }
    write("keys", keys);
    let mut rows = Vec::new();
    let lists: Vec<_> = lists.into_iter().map(|list| append(&mut rows, list)).collect();
    [
        format!("const TEXT: &[u8] = {text:?}.as_bytes();\n"),
        table("LITERALS", "Literal", &rows),
        table("BY_KEY", "Rows", &lists),
        table("PATTERNS_OF", "u16", &patterns_of),
    ]
    .concat()
}

/// Where the key starts that ordinary skills have least often, and that key.
fn rarest_key(literal: &Literal, counts: &Counts) -> (usize, u64) {
    let bytes = literal.text.as_bytes();
    let of_word = |(at, word): (usize, &str)| {
        let [whole, stem] = word_keys(first_eight(&bytes[at..]));
        // No longer word is meant by the `env` of `.env`.
        let is_whole = literal.is_closed(at, word) || word.len() < STEM_LENGTH;
        let count = counts.of(word).max(4_f64.powi(5 - word.len().min(8) as i32));
        if is_whole { (count, at, whole) } else { (2.0 * count + 2.0, at, stem) }
    };
    // `run_pa` is rarer than `run`, and `reques` than all that starts with `requ`.
    let of_stretch = |(at, word): (usize, &str)| {
        let stretch = bytes.get(at..at + STRETCH_LENGTH)?;
        let count = match word.len() < STRETCH_LENGTH {
            true => counts.of(word) / 16.0,
            false => 1.5 * counts.of(word) + 1.0,
        };
        Some((count, at, start_key(first_eight(stretch), STRETCH_LENGTH)))
    };
    let of_other = |at: usize| {
        OTHER_STARTS.iter().find(|(first, last)| (first..=last).contains(&&bytes[at]))?;
        let length = OTHER_LENGTHS.into_iter().find(|length| at + length <= bytes.len())?;
        let count = 4_f64.powi(7 - length as i32);
        Some((count, at, start_key(first_eight(&bytes[at..]), length)))
    };
    let all = literal
        .words()
        .map(of_word)
        .chain(literal.words().filter_map(of_stretch))
        .chain((0..bytes.len()).filter_map(of_other));
    let best = all.min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, lead, key) = best.unwrap_or_else(|| panic!("`{}` has no key", literal.text));
    (lead, key)
}
