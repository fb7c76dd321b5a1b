//! The one pass over every byte, which finds the places that deserve a closer look.
//!
//! The build script works out the literals and files each under its key, a stretch of up to eight
//! rare bytes. An automaton over as many literals would take longer to build than a skill takes to
//! check. One sieve tests five bytes at every other place, and a second the keys that these may
//! begin or precede.

mod hashes;
mod table;

use skillsift_syntax::Span;

use crate::rows::Rows;
use crate::topic::Topic;
use hashes::{
    GRAM_BITS, KEY_LENGTHS, LISTS, grams, key_hash, letter_or_space, previous_hash, start_hash,
    word_hash,
};
pub(crate) use table::{Capability, Check, TRIGGERS, Trigger};

include!(concat!(env!("OUT_DIR"), "/literals.rs"));

/// Bit 0 if a key may begin at the five bytes, and bit 1 if at the second of them.
static STARTS: [u8; 1 << hashes::START_BITS] = *include_bytes!(concat!(env!("OUT_DIR"), "/starts"));
static KEYS: [u8; (1 << hashes::KEY_BITS) / 8] = *include_bytes!(concat!(env!("OUT_DIR"), "/keys"));

/// Which words may come before the literals of each row of `NEEDS`.
static PREVIOUS: [u8; (1 << hashes::KEY_BITS) / 8] =
    *include_bytes!(concat!(env!("OUT_DIR"), "/previous"));

/// What a text must have besides a literal for a pattern to match there.
struct Needs {
    topic: Topic,
    previous_word: bool,
    /// Each has the words of which one must be close by.
    parts: Rows,
}

struct Literal {
    trigger: u8,
    /// Its place in `TEXT`.
    start: u32,
    length: u8,
    /// No letter may follow it.
    is_whole: bool,
    key: u32,
    /// How far into it its key starts.
    lead: u8,
    /// Where `PATTERNS_OF` lists its rows of `NEEDS`.
    patterns: Rows,
}

#[derive(Clone, Copy)]
pub(crate) struct Hit {
    pub span: Span,
    literal: &'static Literal,
    /// A bit for each of the literal's patterns that the word before it allows.
    allowed: u64,
}

impl Hit {
    /// The place of its trigger in [`TRIGGERS`].
    pub fn index(self) -> usize {
        self.literal.trigger.into()
    }

    pub fn trigger(self) -> &'static Trigger {
        &TRIGGERS[self.index()]
    }

    /// The topics of its patterns for which the passage has a word of each part.
    pub fn topics(self, passage: &Passage) -> impl Iterator<Item = Topic> {
        let has = |gram: &u16| passage.0[usize::from(*gram) / 64] >> (gram % 64) & 1 == 1;
        let has_word = move |part: &Rows| part.of(&WORDS).iter().any(|ends| ends.iter().all(has));
        let rows = self.literal.patterns.of(&PATTERNS_OF).iter().enumerate();
        let rows = rows.filter(move |(index, _)| self.allowed >> (index % 64) & 1 == 1);
        let needs = rows.map(|(_, row)| &NEEDS[usize::from(*row)]);
        needs.filter(move |it| it.parts.of(&PARTS).iter().all(has_word)).map(|it| it.topic)
    }
}

/// Which runs of four bytes a passage has. A word is taken to be there if its first and last are.
pub(crate) struct Passage([u64; (1 << GRAM_BITS) / 64]);

impl Passage {
    pub fn new(text: &str) -> Self {
        let mut bits = [0; (1 << GRAM_BITS) / 64];
        let mut add = |gram: usize| bits[gram / 64] |= 1 << (gram % 64);
        let end = [&text.as_bytes()[text.len().saturating_sub(3)..], b" "].concat();
        for part in [text.as_bytes(), &end] {
            grams(part.iter().copied().map(letter_or_space)).for_each(&mut add);
        }
        if !text.is_ascii() {
            grams(text.bytes()).for_each(add);
        }
        Self(bits)
    }
}

fn is_key(hash: usize) -> bool {
    KEYS[hash / 8] >> (hash % 8) & 1 == 1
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
        let starts = |pair| u64::from(STARTS[start_hash(eight(2 * pair))]);
        // One bit for each place, so that the loop over all bytes has no branch to mispredict.
        let mut places = (0..STRIDE / 2).rev().fold(0, |places, pair| 4 * places + starts(pair));
        while places != 0 {
            let place = places.trailing_zeros() as usize;
            places &= places - 1;
            let has_key = |any, length| any | is_key(key_hash(eight(place), length));
            if KEY_LENGTHS.into_iter().fold(false, has_key) {
                confirm(bytes, at + place, eight(place), &mut hits);
            }
        }
    }
    hits.sort_by_key(|hit| (hit.span.start, hit.index()));
    hits
}

fn confirm(bytes: &[u8], at: usize, eight: u64, hits: &mut Vec<Hit>) {
    for length in KEY_LENGTHS {
        let key = key_hash(eight, length);
        let list = if is_key(key) { BY_KEY[key % LISTS].of(&LITERALS) } else { &[] };
        let alike = list.iter().filter(|literal| literal.key as usize == key);
        hits.extend(alike.filter_map(|it| it.hit_at(bytes, at.checked_sub(it.lead.into())?)));
    }
}

impl Literal {
    fn hit_at(&'static self, bytes: &[u8], start: usize) -> Option<Hit> {
        let wanted = &TEXT[self.start as usize..][..self.length.into()];
        let span = Span::at(start, wanted.len());
        let is_word = wanted[0].is_ascii_alphabetic() || wanted[0] == b'.';
        // A letter after a backslash is an escape, such as `\n`.
        let goes_on = matches!(bytes[..start], [.., last] if last.is_ascii_alphabetic())
            && !matches!(bytes[..start], [.., b'\\', _]);
        let is_cut = is_word && goes_on
            || self.is_whole && bytes.get(span.end).is_some_and(u8::is_ascii_alphabetic);
        if is_cut || !bytes.get(span.range())?.eq_ignore_ascii_case(wanted) {
            return None;
        }
        let rows = self.patterns.of(&PATTERNS_OF);
        let allowed = if rows.is_empty() { 1 } else { allowed_after(&bytes[..start], rows) };
        (allowed != 0).then_some(Hit { span, literal: self, allowed })
    }
}

/// A bit for each of the `rows` of `NEEDS` whose literal may follow `before`.
fn allowed_after(before: &[u8], rows: &[u16]) -> u64 {
    let gap = before.iter().rev().take(64).take_while(|byte| !byte.is_ascii_alphabetic()).count();
    let (before, gap) = before.split_at(before.len() - gap);
    let letters = before
        .iter()
        .rev()
        .take(12)
        .filter(|byte| **byte != b'\'')
        .take_while(|byte| byte.is_ascii_alphabetic());
    let word = word_hash(letters.copied());
    // Tags, escapes and other scripts may be read as something else than they look.
    let is_unclear = gap.len() == 64
        || gap
            .iter()
            .chain(before.iter().rev().take(3))
            .any(|byte| matches!(byte, b'>' | b'\\' | 128..));
    let is_stop = before.is_empty() || gap.iter().any(|byte| b".!?;|,:(]\n".contains(byte));
    let allows = |row: usize, word| {
        let hash = previous_hash(row, word);
        PREVIOUS[hash / 8] >> (hash % 8) & 1 == 1
    };
    let is_allowed = |row: usize| {
        is_unclear
            || !NEEDS[row].previous_word
            || allows(row, word)
            || is_stop && allows(row, b'$'.into())
    };
    rows.iter()
        .enumerate()
        .fold(0, |all, (index, row)| all | u64::from(is_allowed((*row).into())) << (index % 64))
}

/// Where `text` first names something that a risky command needs.
pub(crate) fn first_command(text: &str) -> Option<usize> {
    let is_command = |hit: &Hit| hit.trigger().check.is_command();
    scan(text).into_iter().find(is_command).map(|hit| hit.span.start)
}

pub(crate) fn has_command(text: &str) -> bool {
    first_command(text).is_some()
}
