//! The tables under which the literals are filed, which are built at compile time.

use super::CUES;

const START_BITS: u32 = 17;
/// How many values the first sieve tells apart in the first and the last of its five bytes.
const END_VALUES: u64 = 16;
const KEY_BITS: u32 = 18;
/// A literal's key has the first of these lengths that fits.
pub(super) const KEY_LENGTHS: [usize; 4] = [8, 6, 5, 4];
/// How many lists the literals are sorted into, for comparing them with a candidate.
pub(super) const LISTS: usize = 2048;
const COUNT: usize = count_literals();

#[derive(Clone, Copy)]
pub(super) struct Literal {
    pub cue: u16,
    /// Its place in the cue's list.
    pub start: u16,
    pub length: u8,
    /// How far into it its key starts.
    pub lead: u8,
    /// The next literal of the same list, counted from 1.
    pub next: u16,
    pub key: u32,
}

pub(super) struct Index {
    /// Bit 0 if a key may begin at the five bytes, and bit 1 if at the second of them.
    pub starts: [u8; 1 << START_BITS],
    keys: [u64; (1 << KEY_BITS) / 64],
    /// The first literal of each list, counted from 1.
    pub first: [u16; LISTS],
    pub literals: [Literal; COUNT],
}

pub(super) static INDEX: Index = build();

/// Leaves out the bit that tells small from capital letters.
const fn hash(bytes: u64, bits: u32) -> usize {
    ((bytes & 0xDFDF_DFDF_DFDF_DFDF).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

/// Where a literal does not reach to one of the ends, it is filed under each value of that end.
pub(super) const fn start_hash(eight: u64) -> usize {
    hash(eight & ((END_VALUES - 1) << 32 | 0xFFFF_FF00 | (END_VALUES - 1)), START_BITS)
}

pub(super) const fn key_hash(eight: u64, length: usize) -> usize {
    hash(eight & u64::MAX >> (64 - 8 * length), KEY_BITS) ^ length
}

pub(super) fn is_key(hash: usize) -> bool {
    INDEX.keys[hash / 64] >> (hash % 64) & 1 == 1
}

/// The next eight bytes as a number, with zeros past the end.
const fn padded(bytes: &[u8], at: usize) -> u64 {
    let (mut eight, mut index) = ([0; 8], 0);
    while index < 8 && at + index < bytes.len() {
        eight[index] = bytes[at + index];
        index += 1;
    }
    u64::from_le_bytes(eight)
}

const fn count_literals() -> usize {
    let (mut count, mut cue) = (0, 0);
    while cue < CUES.len() {
        let mut start = 0;
        while start < CUES[cue].literals.len() {
            start = literal_end(CUES[cue].literals.as_bytes(), start) + 1;
            count += 1;
        }
        cue += 1;
    }
    count
}

const fn literal_end(list: &[u8], mut at: usize) -> usize {
    while at < list.len() && list[at] != b',' {
        at += 1;
    }
    at
}

const fn build() -> Index {
    let blank = Literal { cue: 0, start: 0, length: 0, key: 0, lead: 0, next: 0 };
    let mut index = Index {
        starts: [0; 1 << START_BITS],
        keys: [0; (1 << KEY_BITS) / 64],
        first: [0; LISTS],
        literals: [blank; COUNT],
    };
    let (mut count, mut cue) = (0, 0);
    while cue < CUES.len() {
        let list = CUES[cue].literals.as_bytes();
        let mut start = 0;
        while start < list.len() {
            let end = literal_end(list, start);
            let length = key_length(end - start);
            let at = rarest(list, start, end, length);
            let (eight, mut any) = (padded(list, at), 0);
            let key = key_hash(eight, length);
            index.keys[key / 64] |= 1 << (key % 64);
            index.literals[count] = Literal {
                cue: cue as u16,
                start: start as u16,
                length: (end - start) as u8,
                key: key as u32,
                lead: (at - start) as u8,
                next: index.first[key % LISTS],
            };
            count += 1;
            index.first[key % LISTS] = count as u16;
            while any < END_VALUES {
                let here = if at + 4 == end { eight & 0xFFFF_FFFF | any << 32 } else { eight };
                let before = if at == start { any } else { list[at - 1] as u64 };
                index.starts[start_hash(here)] |= 1;
                index.starts[start_hash(eight << 8 | before)] |= 2;
                any += 1;
            }
            start = end + 1;
        }
        cue += 1;
    }
    index
}

const fn key_length(literal: usize) -> usize {
    assert!(literal >= 4, "a literal needs four bytes");
    let mut index = 0;
    while KEY_LENGTHS[index] > literal {
        index += 1;
    }
    KEY_LENGTHS[index]
}

/// The start of the `length` bytes in `list[start..end]` that are least common in English and code.
const fn rarest(list: &[u8], start: usize, end: usize, length: usize) -> usize {
    const fn weight(byte: u8) -> u32 {
        match byte.to_ascii_lowercase() {
            b' ' | b'e' | b't' => 7,
            b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 6,
            b'c' | b'd' | b'l' | b'h' | b'm' | b'p' | b'u' => 4,
            b'f' | b'g' | b'b' | b'w' | b'y' | b'v' | b'-' => 3,
            _ => 1,
        }
    }
    let (mut best, mut least, mut at) = (start, u32::MAX, start);
    while at + length <= end {
        // With a byte before it, a key passes the first sieve less often.
        let (mut sum, mut index) = (if at == start { 12 } else { 0 }, 0);
        while index < length {
            // The first five count for both sieves.
            sum += weight(list[at + index]) * if index < 5 { 2 } else { 1 };
            index += 1;
        }
        if sum < least {
            (best, least) = (at, sum);
        }
        at += 1;
    }
    best
}
