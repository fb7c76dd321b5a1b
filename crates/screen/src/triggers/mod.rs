//! The one pass over every byte, which finds the places that deserve a closer look.
//!
//! The build script works out the literals and files each under one key: its rarest word, or a few
//! bytes where it has no English one. An automaton over as many literals would take longer to build
//! than a skill takes to check. So each word of a text is looked up in a sieve of those keys.

mod hashes;
mod passage;
mod starts;
mod table;

use skillsift_syntax::Span;

use crate::rows::Rows;
use crate::topic::{Phrase, Topic};
use hashes::{
    KEY_BITS, LISTS, OTHER_LENGTHS, STRETCH_LENGTH, hash, non_letters, previous_hash, start_key,
    word_hash, word_keys,
};
pub(crate) use passage::Passage;
use starts::Start;
pub(crate) use table::{Capability, Check, TRIGGERS, Trigger};

include!(concat!(env!("OUT_DIR"), "/literals.rs"));

static KEYS: [u8; (1 << KEY_BITS) / 8] = *include_bytes!(concat!(env!("OUT_DIR"), "/keys"));

/// Which words may come before the literals of each row of `NEEDS`.
static PREVIOUS: [u8; (1 << KEY_BITS) / 8] = *include_bytes!(concat!(env!("OUT_DIR"), "/previous"));

/// What a text must have besides a literal for a pattern to match there.
struct Needs {
    phrase: Phrase,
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

    /// Those of its patterns for which the passage has a word of each part.
    pub fn phrases(self, passage: &Passage) -> impl Iterator<Item = Phrase> {
        let has = |[first, last]: &[u16; 2]| passage.has(*first) && passage.has(*last);
        let has_word = move |part: &Rows| part.of(&WORDS).iter().any(has);
        let rows = self.literal.patterns.of(&PATTERNS_OF).iter().enumerate();
        let rows = rows.filter(move |(index, _)| self.allowed >> (index % 64) & 1 == 1);
        let needs = rows.map(|(_, row)| &NEEDS[usize::from(*row)]);
        needs.filter(move |it| it.parts.of(&PARTS).iter().all(has_word)).map(|it| it.phrase)
    }
}

fn is_key(hash: usize) -> bool {
    KEYS[hash / 8] >> (hash % 8) & 1 == 1
}

/// Every occurrence of a literal that begins a word, in any ASCII case, in order.
pub(crate) fn scan(text: &str) -> Vec<Hit> {
    let (bytes, mut hits) = (text.as_bytes(), Vec::new());
    starts::each(
        bytes,
        #[inline(always)]
        |start, at, eight| {
            let mut try_key = |key| {
                let key = hash(key, KEY_BITS);
                if is_key(key) {
                    confirm(bytes, at, key, &mut hits);
                }
            };
            match start {
                Start::Word => {
                    let [whole, stem] = word_keys(eight);
                    try_key(whole);
                    try_key(stem);
                    try_key(start_key(eight, STRETCH_LENGTH));
                }
                Start::Other => {
                    OTHER_LENGTHS.into_iter().for_each(|length| try_key(start_key(eight, length)))
                }
            }
        },
    );
    hits.sort_by_key(|hit| (hit.span.start, hit.index()));
    hits
}

#[inline(never)]
fn confirm(bytes: &[u8], at: usize, key: usize, hits: &mut Vec<Hit>) {
    for literal in BY_KEY[key % LISTS].of(&LITERALS) {
        if literal.key as usize == key
            && let Some(start) = at.checked_sub(literal.lead.into())
            && let Some(hit) = literal.hit_at(bytes, start)
        {
            hits.push(hit);
        }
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

/// The word before a literal, and what stands between them.
struct Before {
    word: u64,
    is_stop: bool,
    /// Tags, escapes and other scripts may be read as something else than they look.
    is_unclear: bool,
}

impl Before {
    fn new(text: &[u8]) -> Self {
        // Most often it is a plain word and a space.
        if let Some(eight) = text.strip_suffix(b" ").and_then(<[u8]>::last_chunk) {
            let length = (non_letters(u64::from_le_bytes(*eight)).leading_zeros() / 8) as usize;
            if (3..8).contains(&length) && eight[7 - length] != b'\'' {
                let word = u64::from_le_bytes(*eight) >> (64 - 8 * length);
                return Self { word, is_stop: false, is_unclear: false };
            }
        }
        let gap = text.iter().rev().take(64).take_while(|byte| !byte.is_ascii_alphabetic()).count();
        let (before, gap) = text.split_at(text.len() - gap);
        let letters = before.iter().rev().take(12).filter(|byte| **byte != b'\'');
        let mut near = gap.iter().chain(before.iter().rev().take(3));
        let is_stop = |byte: &u8| {
            matches!(byte, b'.' | b'!' | b'?' | b';' | b'|' | b',' | b':' | b'(' | b']' | b'\n')
        };
        Self {
            word: word_hash(letters.take_while(|byte| byte.is_ascii_alphabetic()).copied()),
            is_stop: before.is_empty() || gap.iter().any(is_stop),
            is_unclear: gap.len() == 64 || near.any(|byte| matches!(byte, b'>' | b'\\' | 128..)),
        }
    }
}

/// A bit for each of the `rows` of `NEEDS` whose literal may follow `before`.
fn allowed_after(before: &[u8], rows: &[u16]) -> u64 {
    let Before { word, is_stop, is_unclear } = Before::new(before);
    let allows = |row: usize, word| {
        let hash = previous_hash(row, word);
        PREVIOUS[hash / 8] >> (hash % 8) & 1 == 1
    };
    let is_allowed = |row: usize| {
        is_unclear
            | !NEEDS[row].previous_word
            | allows(row, word)
            | is_stop & allows(row, b'$'.into())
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
