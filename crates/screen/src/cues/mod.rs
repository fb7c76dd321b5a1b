//! The one pass over every byte, which finds the places that deserve a closer look.
//!
//! Each literal is filed under a hash of its rarest five bytes, in a table that is built at compile
//! time. An automaton over as many literals would take longer to build than a skill takes to check.

mod table;

use skillsift_syntax::Span;

pub(crate) use table::{CUES, Cue, Look, Mark};

const HASH_BITS: u32 = 16;
/// How many lists the literals are sorted into, for comparing them with a candidate.
const LISTS: usize = 2048;
const NEIGHBOURHOODS: usize = 8192;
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
    /// The first four of its rarest bytes, and how far into it they are.
    gram: u32,
    lead: u8,
    /// The next literal of the same list, counted from 1.
    next: u16,
}

struct Index {
    is_taken: [bool; 1 << HASH_BITS],
    /// By hash, the bytes that may stand before and after the five, as sets of their low five bits.
    neighbours: [[u32; 2]; NEIGHBOURHOODS],
    /// The first literal of each list, counted from 1.
    first: [u16; LISTS],
    literals: [Literal; COUNT],
}

static INDEX: Index = build();

/// Four bytes as a number, without the bit that tells small from capital letters.
const fn gram(bytes: [u8; 4]) -> u32 {
    u32::from_le_bytes(bytes) & 0xDFDF_DFDF
}

const fn list_of(gram: u32) -> usize {
    (gram.wrapping_mul(0x9E37_79B1) >> 16) as usize % LISTS
}

/// Hashes a gram and three bits of the byte after it, which are the low bytes of `eight`. A literal
/// with only four bytes is filed under all eight values of those bits.
const fn hash(eight: u64) -> usize {
    ((eight & 0x07_DFDF_DFDF).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASH_BITS)) as usize
}

/// Every occurrence of a literal that begins a word, in any ASCII case, in order.
pub(crate) fn scan(text: &str) -> Vec<Hit> {
    const STRIDE: usize = 128;
    let bytes = text.as_bytes();
    let mut hits = Vec::new();
    (0..bytes.len().min(1)).for_each(|at| confirm(bytes, at, &mut hits));
    let mut at = 1;
    // Each sieve writes every place and keeps it by counting, so neither has a branch to mispredict.
    let mut places = [0u8; STRIDE];
    while let Some(block) = bytes.get(at - 1..).and_then(<[u8]>::first_chunk::<{ STRIDE + 8 }>) {
        // Taken as a slice, the eight bytes are one load and not eight.
        let eight =
            |place: usize| block[place + 1..].first_chunk().copied().map_or(0, u64::from_le_bytes);
        let mut taken = 0;
        for place in 0..STRIDE {
            places[taken % STRIDE] = place as u8;
            taken += usize::from(INDEX.is_taken[hash(eight(place))]);
        }
        let mut kept = 0;
        for index in 0..taken {
            let place = usize::from(places[index]);
            let [before, after] = INDEX.neighbours[hash(eight(place)) % NEIGHBOURHOODS];
            places[kept % STRIDE] = place as u8;
            kept += (before >> (block[place] % 32) & after >> (block[place + 6] % 32) & 1) as usize;
        }
        places[..kept].iter().for_each(|&place| confirm(bytes, at + usize::from(place), &mut hits));
        at += STRIDE;
    }
    (at..bytes.len()).for_each(|at| confirm(bytes, at, &mut hits));
    hits.sort_by_key(|hit| hit.span.start);
    hits
}

#[inline(always)]
fn confirm(bytes: &[u8], at: usize, hits: &mut Vec<Hit>) {
    let Some(gram) = bytes[at..].first_chunk().map(|four| gram(*four)) else { return };
    let mut next = INDEX.first[list_of(gram)];
    while next != 0 {
        let literal = &INDEX.literals[usize::from(next) - 1];
        next = literal.next;
        if literal.gram == gram
            && let Some(start) = at.checked_sub(literal.lead.into())
        {
            hits.extend(literal.hit_at(bytes, start));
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
    let blank = Literal { cue: 0, start: 0, length: 0, gram: 0, lead: 0, next: 0 };
    let mut index = Index {
        is_taken: [false; 1 << HASH_BITS],
        neighbours: [[0; 2]; NEIGHBOURHOODS],
        first: [0; LISTS],
        literals: [blank; COUNT],
    };
    let (mut count, mut cue) = (0, 0);
    while cue < CUES.len() {
        let list = CUES[cue].literals.as_bytes();
        let mut start = 0;
        while start < list.len() {
            let end = literal_end(list, start);
            let at = rarest(list, start, end);
            let gram = gram([list[at], list[at + 1], list[at + 2], list[at + 3]]);
            index.literals[count] = Literal {
                cue: cue as u16,
                start: start as u16,
                length: (end - start) as u8,
                gram,
                lead: (at - start) as u8,
                next: index.first[list_of(gram)],
            };
            count += 1;
            let mut fifth = 0;
            while fifth < 8 {
                if at + 4 == end || list[at + 4] % 8 == fifth {
                    let hash = hash(gram as u64 | (fifth as u64) << 32);
                    index.is_taken[hash] = true;
                    let [before, after] = &mut index.neighbours[hash % NEIGHBOURHOODS];
                    *before |= if at > start { 1 << (list[at - 1] % 32) } else { u32::MAX };
                    *after |= if at + 5 < end { 1 << (list[at + 5] % 32) } else { u32::MAX };
                }
                fifth += 1;
            }
            index.first[list_of(gram)] = count as u16;
            start = end + 1;
        }
        cue += 1;
    }
    index
}

/// The start of the five bytes in `list[start..end]` that are least common in English and code.
const fn rarest(list: &[u8], start: usize, end: usize) -> usize {
    const fn weight(byte: u8) -> u32 {
        match byte.to_ascii_lowercase() {
            b' ' | b'e' | b't' => 7,
            b'a' | b'i' | b'n' | b'o' | b'r' | b's' => 6,
            b'c' | b'd' | b'l' | b'h' | b'm' | b'p' | b'u' => 4,
            b'f' | b'g' | b'b' | b'w' | b'y' | b'v' | b'-' => 3,
            _ => 1,
        }
    }
    assert!(end - start >= 4, "a literal needs four bytes");
    let (mut best, mut least, mut at) = (start, u32::MAX, start);
    while at + 5 <= end {
        let sum = weight(list[at])
            + weight(list[at + 1])
            + weight(list[at + 2])
            + weight(list[at + 3])
            + weight(list[at + 4]);
        // Five bytes with a neighbour on each side pass the second sieve less often.
        let sum = sum + if at == start || at + 5 == end { 4 } else { 0 };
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
