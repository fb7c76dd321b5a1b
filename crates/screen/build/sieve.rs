//! Files the literals in the tables that `src/triggers/mod.rs` searches with.

use crate::hashes::{END_VALUES, KEY_BITS, KEY_LENGTHS, LISTS, START_BITS, key_hash, start_hash};
use crate::literals::Literals;
use crate::{append, table, write};

/// Writes the two sieves, and returns the other tables as Rust.
pub fn tables(literals: &Literals) -> String {
    let (mut starts, mut keys) = (vec![0_u8; 1 << START_BITS], vec![0_u8; (1 << KEY_BITS) / 8]);
    let (mut text, mut patterns_of) = (String::new(), Vec::new());
    let mut lists = vec![Vec::new(); LISTS];
    for ((literal, trigger), patterns) in literals {
        let bytes = literal.text.as_bytes();
        let length = KEY_LENGTHS.into_iter().find(|length| *length <= bytes.len());
        let length = length.unwrap_or_else(|| panic!("`{}` needs four bytes", literal.text));
        let lead = rarest(bytes, length);
        let eight =
            bytes[lead..].iter().take(8).rev().fold(0, |all, byte| all << 8 | u64::from(*byte));
        let key = key_hash(eight, length);
        keys[key / 8] |= 1 << (key % 8);
        for any in 0..END_VALUES {
            let here = if lead + 4 == bytes.len() { eight | any << 32 } else { eight };
            let before = bytes[..lead].last().map_or(any, |byte| u64::from(*byte));
            starts[start_hash(here)] |= 1;
            starts[start_hash(eight << 8 | before)] |= 2;
        }
        let patterns = append(&mut patterns_of, patterns.iter().map(usize::to_string).collect());
        lists[key % LISTS].push(format!(
            "Literal {{ trigger: {trigger}, start: {}, length: {}, is_whole: {}, key: {key}, lead: {lead}, patterns: {patterns} }}",
            text.len(),
            bytes.len(),
            literal.is_whole
        ));
        text += &literal.text;
    }
    write("starts", starts);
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

/// The start of the `length` bytes that are least common in English and code.
fn rarest(bytes: &[u8], length: usize) -> usize {
    let weight = |(index, byte): (usize, &u8)| {
        let weight = match byte.to_ascii_lowercase() {
            b' ' | b'e' | b't' => 7,
            b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 6,
            b'c' | b'd' | b'l' | b'h' | b'm' | b'p' | b'u' => 4,
            b'f' | b'g' | b'b' | b'w' | b'y' | b'v' | b'-' => 3,
            _ => 1,
        };
        // The first five count for both sieves.
        if index < 5 { 2 * weight } else { weight }
    };
    // With a byte before it, a key passes the first sieve less often.
    let cost = |at: &usize| {
        bytes[*at..at + length].iter().enumerate().map(weight).sum::<u32>()
            + if *at == 0 { 12 } else { 0 }
    };
    (0..=bytes.len() - length).min_by_key(cost).unwrap_or(0)
}
