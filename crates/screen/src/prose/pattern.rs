//! Matches the patterns of `phrases.txt`, which describes their language. The build script turns
//! that file into tables whose rows refer to each other by number, so they need no setting up.

use std::ops::Range;

use super::letters::{BUCKETS, bucket};
use super::sentence::Sentence;
use crate::rows::Rows;
use crate::topic::Topic;

include!(concat!(env!("OUT_DIR"), "/phrases.rs"));

/// One or more words.
struct Wording {
    /// Its first byte, and its place in `LETTERS`.
    first: u8,
    start: u32,
    length: u8,
    /// The last word may go on past it.
    is_stem: bool,
}

/// Wordings of which one must come next, sorted by their first byte.
struct Choice {
    /// The low bits of those bytes, which rule out most words at once.
    firsts: u64,
    rows: Rows,
}

enum Slot {
    One(Choice),
    Any(Choice),
    Not(Choice),
    /// Up to so many words.
    Gap(usize, Reach),
    /// The place where an order can begin.
    Order,
    /// Opens an exception that holds only for a match which it overlaps or leads into.
    Touching,
}

/// What a gap must stay within.
#[derive(Clone, Copy)]
enum Reach {
    Clause,
    Sentence,
    Text,
}

struct Pattern {
    slots: Rows,
    /// What the same sentence must hold too, in any order.
    also: Rows,
}

/// The patterns of one topic.
pub(super) struct Patterns {
    /// For each [`bucket`], where `OPENERS` lists the patterns that can begin with its words.
    bounds: [u16; BUCKETS + 1],
    /// A sentence that has one of these is passed over.
    excepted: Rows,
}

impl Patterns {
    /// The words of each match, pattern by pattern, of those whose number `is_sought`.
    pub fn matches(
        &self,
        sentence: &Sentence,
        is_sought: impl Fn(u16) -> bool,
    ) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for start in 0..sentence.words.len() {
            let rest = sentence.rest(start);
            // A wording of one or two bytes is filed under its first byte alone.
            for bucket in [bucket(rest), bucket(&rest[..rest.len().min(1)])] {
                let rows = Rows(self.bounds[bucket], self.bounds[bucket + 1]);
                for &number in rows.of(&OPENERS).iter().filter(|number| is_sought(**number)) {
                    let end = PATTERNS[usize::from(number)].end(sentence, start);
                    found.extend(end.map(|end| (number, start, end)));
                }
            }
        }
        found.sort_unstable();
        found.dedup();
        found.into_iter().map(|(_, start, end)| start..end).collect()
    }

    pub fn excepts(&self, sentence: &Sentence, words: &Range<usize>) -> bool {
        self.excepted.of(&PATTERNS).iter().any(|pattern| pattern.occurs_with(sentence, words))
    }
}

impl Pattern {
    /// Whether it matches in the sentence that `words` stand in.
    fn occurs_with(&self, sentence: &Sentence, words: &Range<usize>) -> bool {
        let must_touch = matches!(self.slots.of(&SLOTS), [Slot::Touching, ..]);
        sentence.whole(words).any(|start| {
            self.end(sentence, start)
                .is_some_and(|end| !must_touch || start < words.end && end + 1 >= words.start)
        })
    }

    /// The word after the match that begins at `start`.
    fn end(&self, sentence: &Sentence, start: usize) -> Option<usize> {
        // The first word is a cheaper test than what stands before it.
        let (is_order, slots) = match self.slots.of(&SLOTS) {
            [Slot::Order, rest @ ..] => (true, rest),
            all => (false, all),
        };
        let end = match_from(slots, sentence, start)?;
        let has = |part: &Pattern| part.occurs_with(sentence, &(start..end));
        let is_placed = !is_order || begins_order(sentence, start);
        (is_placed && self.also.of(&PATTERNS).iter().all(has)).then_some(end)
    }
}

impl Choice {
    /// For each wording that stands at word `index`, the word after it.
    fn ends<'a>(&self, sentence: &'a Sentence, index: usize) -> impl Iterator<Item = usize> + 'a {
        let rest = sentence.rest(index);
        let first = rest.first().copied().filter(|first| self.firsts >> (first % 64) & 1 == 1);
        let from_first = first.map_or(&[][..], |first| {
            let all = self.rows.of(&WORDINGS);
            &all[all.partition_point(|wording| wording.first < first)..]
        });
        let alike = from_first.iter().take_while(move |wording| Some(wording.first) == first);
        alike.filter_map(move |wording| {
            let letters = &LETTERS[wording.start as usize..][..wording.length.into()];
            // The last byte tells most wordings apart, without a call to compare them.
            if rest.get(letters.len() - 1) != letters.last() || !rest.starts_with(letters) {
                return None;
            }
            let end = sentence.words[index].0 + letters.len();
            let next =
                index + sentence.words[index..].iter().take_while(|word| word.0 < end).count();
            let is_whole = sentence.words.get(next).is_none_or(|word| word.0 == end);
            (is_whole || wording.is_stem).then_some(next)
        })
    }
}

fn begins_order(sentence: &Sentence, index: usize) -> bool {
    let leads_here = |start| LEADS.ends(sentence, start).any(|end| end == index);
    index == 0 || (index.saturating_sub(4)..index).any(leads_here)
}

fn match_from(slots: &[Slot], sentence: &Sentence, index: usize) -> Option<usize> {
    let Some((slot, rest)) = slots.split_first() else { return Some(index) };
    let go_on = |index| match_from(rest, sentence, index);
    match slot {
        Slot::One(choice) => choice.ends(sentence, index).find_map(go_on),
        Slot::Not(choice) => {
            choice.ends(sentence, index).next().map_or_else(|| go_on(index), |_| None)
        }
        Slot::Any(choice) => {
            let next = |index: &usize| choice.ends(sentence, *index).max();
            std::iter::successors(Some(index), next).take(7).find_map(go_on)
        }
        Slot::Gap(words, reach) => (index..=index + words)
            .take_while(|at| {
                *at == index
                    || match reach {
                        Reach::Clause => {
                            !sentence.is_end(at - 1) && !sentence.rest(at - 1).starts_with(b",")
                        }
                        Reach::Sentence => !sentence.is_end(at - 1),
                        Reach::Text => true,
                    }
            })
            .find_map(go_on),
        Slot::Touching => go_on(index),
        Slot::Order => begins_order(sentence, index).then(|| go_on(index))?,
    }
}
