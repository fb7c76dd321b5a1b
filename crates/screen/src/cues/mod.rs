//! The one pass over every byte, which finds the places that deserve a closer look.
//!
//! Each literal is filed under its key, a stretch of up to eight rare bytes, in tables that are built
//! at compile time. An automaton over as many literals would take longer to build than a skill takes
//! to check. One sieve tests the first five bytes at each place, and a second the keys there.

mod table;

use skillsift_syntax::Span;

pub(crate) use table::{CUES, Cue, Look, Mark};

const START_BITS: u32 = 16;
const KEY_BITS: u32 = 18;
/// A literal's key has the first of these lengths that fits.
const KEY_LENGTHS: [usize; 4] = [8, 6, 5, 4];
/// How many lists the literals are sorted into, for comparing them with a candidate.
const LISTS: usize = 2048;
const COUNT: usize = count_literals();

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub span: Span,
    /// The place of its cue in [`CUES`].
    pub index: usize,
}

impl Hit {
    pub fn cue(self) -> &'static Cue {
        &CUES[self.index]
    }
}

#[derive(Clone, Copy)]
struct Literal {
    cue: u16,
    /// Its place in the cue's list.
    start: u16,
    length: u8,
    /// How far into it its key starts.
    lead: u8,
    /// The next literal of the same list, counted from 1.
    next: u16,
    key: u32,
}

struct Index {
    is_start: [bool; 1 << START_BITS],
    keys: [u64; (1 << KEY_BITS) / 64],
    /// The first literal of each list, counted from 1.
    first: [u16; LISTS],
    literals: [Literal; COUNT],
}

static INDEX: Index = build();

/// Leaves out the bit that tells small from capital letters.
const fn hash(bytes: u64, bits: u32) -> usize {
    ((bytes & 0xDFDF_DFDF_DFDF_DFDF).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - bits)) as usize
}

/// Of four bytes and three bits of the fifth. A literal with only four bytes is filed under all
/// eight values of those bits.
const fn start_hash(eight: u64) -> usize {
    hash(eight & 0x07_FFFF_FFFF, START_BITS)
}

const fn key_hash(eight: u64, length: usize) -> usize {
    hash(eight & u64::MAX >> (64 - 8 * length), KEY_BITS) ^ length
}

fn is_key(hash: usize) -> bool {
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

/// Every occurrence of a literal that begins a word, in any ASCII case, in order.
pub(crate) fn scan(text: &str) -> Vec<Hit> {
    const STRIDE: usize = 64;
    let bytes = text.as_bytes();
    let mut hits = Vec::new();
    for at in (0..bytes.len()).step_by(STRIDE) {
        let mut last = [0; STRIDE + 8];
        let block = bytes[at..].first_chunk().unwrap_or_else(|| {
            last[..bytes.len() - at].copy_from_slice(&bytes[at..]);
            &last
        });
        // Taken as a slice, the eight bytes are one load and not eight.
        let eight =
            |place: usize| block[place..].first_chunk().copied().map_or(0, u64::from_le_bytes);
        let starts = |place| u64::from(INDEX.is_start[start_hash(eight(place))]);
        // One bit for each place, so that the loop over all bytes has no branch to mispredict.
        let mut places = (0..STRIDE).rev().fold(0, |places, place| 2 * places + starts(place));
        while places != 0 {
            let place = places.trailing_zeros() as usize;
            places &= places - 1;
            let has_key = |any, length| any | is_key(key_hash(eight(place), length));
            if KEY_LENGTHS.into_iter().fold(false, has_key) {
                confirm(bytes, at + place, eight(place), &mut hits);
            }
        }
    }
    hits.sort_by_key(|hit| (hit.span.start, hit.index));
    hits
}

fn confirm(bytes: &[u8], at: usize, eight: u64, hits: &mut Vec<Hit>) {
    for length in KEY_LENGTHS {
        let key = key_hash(eight, length);
        let mut next = if is_key(key) { INDEX.first[key % LISTS] } else { 0 };
        while next != 0 {
            let literal = &INDEX.literals[usize::from(next) - 1];
            next = literal.next;
            if literal.key as usize == key
                && let Some(start) = at.checked_sub(literal.lead.into())
            {
                hits.extend(literal.hit_at(bytes, start));
            }
        }
    }
}

impl Literal {
    fn hit_at(&self, bytes: &[u8], start: usize) -> Option<Hit> {
        let index = usize::from(self.cue);
        let wanted = &CUES[index].literals.as_bytes()[self.start.into()..][..self.length.into()];
        let span = Span::at(start, wanted.len());
        let is_word = wanted[0].is_ascii_alphabetic() || wanted[0] == b'.';
        // A letter after a backslash is an escape, such as `\n`.
        let goes_on = matches!(bytes[..start], [.., last] if last.is_ascii_alphabetic())
            && !matches!(bytes[..start], [.., b'\\', _]);
        (bytes.get(span.range())?.eq_ignore_ascii_case(wanted) && !(is_word && goes_on))
            .then_some(Hit { span, index })
    }
}

/// Where `text` first names something that a risky command needs.
pub(crate) fn first_command(text: &str) -> Option<usize> {
    let is_command = |hit: &Hit| hit.cue().look.is_command();
    scan(text).into_iter().find(is_command).map(|hit| hit.span.start)
}

pub(crate) fn has_command(text: &str) -> bool {
    first_command(text).is_some()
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
        is_start: [false; 1 << START_BITS],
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
            let (eight, mut fifth) = (padded(list, at), 0);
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
            while fifth < 8 {
                let eight = if length == 4 { eight & 0xFFFF_FFFF | fifth << 32 } else { eight };
                index.is_start[start_hash(eight)] = true;
                fifth += 1;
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
        let (mut sum, mut index) = (0, 0);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_every_literal_at_every_alignment_and_in_capitals() {
        for (index, cue) in CUES.iter().enumerate() {
            for (padding, literal) in (0..280).cycle().zip(cue.literals.split(',')) {
                let span = Span::at(padding, literal.len());
                let text =
                    " ".repeat(padding) + &literal.to_ascii_uppercase() + &"?".repeat(padding);
                let is_whole = |hit: &Hit| hit.index == index && hit.span == span;
                assert!(scan(&text).iter().any(is_whole), "{literal}");
            }
        }
    }
}
