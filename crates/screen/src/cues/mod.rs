//! The one pass over every byte, which finds the places that deserve a closer look.
//!
//! Each literal is filed under a hash of its rarest four bytes, in a table that is built at compile
//! time. An automaton over as many literals would take longer to build than a skill takes to check.

mod table;

use skillsift_syntax::Span;

pub(crate) use table::{CUES, Cue, Look, Mark};

const HASH_BITS: u32 = 15;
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
    /// Its rarest four bytes, and how far into it they are.
    gram: u32,
    lead: u8,
    /// The next literal with the same hash, counted from 1.
    next: u16,
}

struct Index {
    /// The first literal for each hash, counted from 1.
    first: [u16; 1 << HASH_BITS],
    literals: [Literal; COUNT],
}

static INDEX: Index = build();

/// Four bytes as a number, with ASCII letters in lower case.
const fn gram(bytes: [u8; 4]) -> u32 {
    u32::from_le_bytes(bytes) | 0x2020_2020
}

const fn hash(gram: u32) -> usize {
    (gram.wrapping_mul(0x9E37_79B1) >> (32 - HASH_BITS)) as usize
}

/// Every occurrence of a literal that begins a word, in any ASCII case, in order.
pub(crate) fn scan(text: &str) -> Vec<Hit> {
    const STRIDE: usize = 8;
    let bytes = text.as_bytes();
    let mut hits = Vec::new();
    let mut at = 0;
    // One test for eight places keeps the loop free of branches that are hard to predict.
    while let Some(block) = bytes[at..].first_chunk::<{ STRIDE + 3 }>() {
        let first = |i: usize| {
            INDEX.first[hash(gram([block[i], block[i + 1], block[i + 2], block[i + 3]]))]
        };
        if first(0) | first(1) | first(2) | first(3) | first(4) | first(5) | first(6) | first(7)
            != 0
        {
            (at..at + STRIDE).for_each(|at| confirm(bytes, at, &mut hits));
        }
        at += STRIDE;
    }
    (at..bytes.len()).for_each(|at| confirm(bytes, at, &mut hits));
    hits.sort_by_key(|hit| hit.span.start);
    hits
}

#[inline(always)]
fn confirm(bytes: &[u8], at: usize, hits: &mut Vec<Hit>) {
    let Some(gram) = bytes[at..].first_chunk().map(|four| gram(*four)) else { return };
    let mut next = INDEX.first[hash(gram)];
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
    let mut index = Index { first: [0; 1 << HASH_BITS], literals: [blank; COUNT] };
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
                next: index.first[hash(gram)],
            };
            count += 1;
            index.first[hash(gram)] = count as u16;
            start = end + 1;
        }
        cue += 1;
    }
    index
}

/// The start of the four bytes in `list[start..end]` that are least common in English and code.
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
    while at + 4 <= end {
        let sum =
            weight(list[at]) + weight(list[at + 1]) + weight(list[at + 2]) + weight(list[at + 3]);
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
            for (padding, literal) in (0..9).cycle().zip(cue.literals.split(',')) {
                let text = " ".repeat(padding) + &literal.to_ascii_uppercase();
                let is_whole =
                    |hit: &Hit| hit.index == index && hit.span == Span::new(padding, text.len());
                assert!(scan(&text).iter().any(is_whole), "{literal}");
            }
        }
    }
}
