//! The small pattern language of `phrases.txt`, which describes it.

use std::collections::BTreeMap;
use std::ops::{Deref, Range};
use std::sync::{Arc, LazyLock, OnceLock};

use super::Topic;
use super::sentence::{Sentence, Starts, push_folded};

const PHRASES: &str = include_str!("phrases.txt");

/// Words of which one must come next.
#[derive(Default)]
struct Choice {
    /// Each with whether the word may go on past it.
    options: Vec<(Arc<[u8]>, bool)>,
    /// How the options begin, which rules out most words, and most sentences, at once.
    starts: Starts,
}

/// A slot's words, read when a sentence first gets that far. Most sentences fail at the first slot.
struct Words {
    written: Box<str>,
    choice: OnceLock<&'static Choice>,
}

enum Slot {
    One(Words),
    Any(Words),
    Not(Words),
    Gap {
        words: usize,
        reach: Reach,
    },
    /// The place where an order can begin.
    Order,
}

/// What a gap must stay within.
#[derive(Clone, Copy)]
enum Reach {
    Clause,
    Sentence,
    Text,
}

pub(super) struct Pattern {
    slots: Vec<Slot>,
    /// What the same sentence must hold too, in any order.
    also: Vec<Pattern>,
}

#[derive(Default)]
pub(super) struct Patterns {
    pub wanted: Vec<Pattern>,
    /// A sentence that has one of these is passed over.
    pub excepted: Vec<Pattern>,
}

/// The patterns of a topic, which are read when a text first needs them.
pub(super) fn patterns(topic: Topic) -> &'static Patterns {
    static TOPICS: [OnceLock<Patterns>; Topic::COUNT] = [const { OnceLock::new() }; Topic::COUNT];
    TOPICS[topic as usize].get_or_init(|| {
        let section = PHRASES.split(&format!("\n[{topic:?}]\n")).nth(1).unwrap_or_default();
        let mut patterns = Patterns::default();
        for line in entries(section.split("\n[").next().unwrap_or_default()) {
            match line.strip_prefix("except ") {
                Some(line) => patterns.excepted.push(Pattern::parse(line)),
                None => patterns.wanted.push(Pattern::parse(&line)),
            }
        }
        patterns
    })
}

/// The lines of a section without comments. An indented line continues the one before it.
fn entries(section: &str) -> Vec<String> {
    let mut entries: Vec<String> = Vec::new();
    for line in section.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match entries.last_mut().filter(|_| line.starts_with(' ')) {
            Some(entry) if entry.ends_with('|') => entry.push_str(line.trim_start()),
            Some(entry) => entry.extend([" ", line.trim_start()]),
            None => entries.push(line.to_owned()),
        }
    }
    entries
}

/// The list of this name, which is read when a pattern first needs it.
fn class(name: &str) -> &'static Choice {
    static CLASSES: LazyLock<BTreeMap<String, (String, OnceLock<Choice>)>> = LazyLock::new(|| {
        let entries = entries(PHRASES.split("\n[").next().unwrap_or_default());
        let lists = entries.iter().filter_map(|entry| entry.split_once(" = "));
        lists.map(|(name, list)| (name.into(), (list.into(), OnceLock::new()))).collect()
    });
    let (list, choice) = &CLASSES[name];
    choice.get_or_init(|| Choice::parse(list))
}

static LEADS: LazyLock<&Choice> = LazyLock::new(|| class("@lead"));

impl From<&str> for Words {
    fn from(written: &str) -> Self {
        Self { written: written.into(), choice: OnceLock::new() }
    }
}

impl Deref for Words {
    type Target = Choice;

    fn deref(&self) -> &Choice {
        let is_one_list = || self.written.starts_with('@') && !self.written.contains(['|', '+']);
        // Patterns last as long as the program, so their words may too.
        self.choice.get_or_init(|| match is_one_list() {
            true => class(&self.written),
            false => Box::leak(Box::new(Choice::parse(&self.written))),
        })
    }
}

impl Choice {
    fn parse(list: &str) -> Self {
        let mut choice = Self::default();
        for option in list.split('|') {
            if let Some((first, second)) = option.split_once('+') {
                let seconds = Self::parse(second).options;
                for (first, _) in Self::parse(first).options {
                    for (second, is_stem) in &seconds {
                        choice.push([&first[..], second].concat().into(), *is_stem);
                    }
                }
            } else if option.starts_with('@') {
                let options = class(option).options.iter();
                options.for_each(|(letters, is_stem)| choice.push(letters.clone(), *is_stem));
            } else {
                choice.push(letters(option).as_bytes().into(), option.ends_with('*'));
            }
        }
        choice
    }

    fn push(&mut self, letters: Arc<[u8]>, is_stem: bool) {
        self.starts.add_option(&letters);
        self.options.push((letters, is_stem));
    }

    fn may_start(&self, sentence: &Sentence, index: usize) -> bool {
        self.starts.has_word(sentence, index)
    }

    /// For each option that stands at word `index`, the word after it.
    fn ends<'a>(&'a self, sentence: &'a Sentence, index: usize) -> impl Iterator<Item = usize> {
        let rest = sentence.rest(index);
        let options = if self.may_start(sentence, index) { &self.options[..] } else { &[] };
        options.iter().filter_map(move |(letters, is_stem)| {
            if letters[0] != rest[0] || !rest.starts_with(letters) {
                return None;
            }
            let end = sentence.words[index].0 + letters.len();
            let next =
                index + sentence.words[index..].iter().take_while(|word| word.0 < end).count();
            let is_whole = sentence.words.get(next).is_none_or(|word| word.0 == end);
            (is_whole || *is_stem).then_some(next)
        })
    }
}

/// An option as a sentence would spell it.
fn letters(option: &str) -> String {
    let mut letters = String::with_capacity(option.len());
    for character in option.chars().filter(|character| !matches!(character, '_' | '*')) {
        match character {
            'A'..='Z' => letters.push(character),
            _ => push_folded(&mut letters, character, false),
        }
    }
    letters
}

impl Pattern {
    fn parse(line: &str) -> Self {
        let slot = |slot: &str| match slot.as_bytes()[0] {
            b'^' => Slot::Order,
            b'?' => Slot::Any(slot[1..].into()),
            b'!' => Slot::Not(slot[1..].into()),
            first @ (b'~' | b'.') => Slot::Gap {
                words: slot.trim_start_matches(['~', '.']).parse().expect("a gap has a length"),
                reach: match first {
                    b'.' => Reach::Clause,
                    _ if slot.starts_with("~~") => Reach::Text,
                    _ => Reach::Sentence,
                },
            },
            _ => Slot::One(slot.into()),
        };
        let mut parts = line.split(" & ");
        let slots = parts.next().unwrap_or_default().split(' ').map(slot).collect();
        Self { slots, also: parts.map(Self::parse).collect() }
    }

    /// Whether a match starts within `starts`.
    pub fn occurs(&self, sentence: &Sentence, starts: Range<usize>) -> bool {
        self.matches(sentence, starts).next().is_some()
    }

    /// The words of each match that starts within `starts`.
    pub fn matches<'a>(
        &'a self,
        sentence: &'a Sentence,
        starts: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        // The first word is a cheaper test than what stands before it.
        let (is_order, slots) = match &self.slots[..] {
            [Slot::Order, rest @ ..] => (true, rest),
            all => (false, all),
        };
        let may_start = move |start: &usize| match &slots[0] {
            Slot::One(choice) => choice.may_start(sentence, *start),
            _ => true,
        };
        let is_lacking = |slot: &Slot| matches!(slot, Slot::One(choice) if !choice.starts.meets(&sentence.starts));
        let starts = if slots.iter().any(is_lacking) { 0..0 } else { starts };
        starts.filter(may_start).filter_map(move |start| {
            let end = match_from(slots, sentence, start)?;
            let has = |part: &Pattern| part.occurs(sentence, sentence.whole(&(start..end)));
            let holds = (!is_order || begins_order(sentence, start)) && self.also.iter().all(has);
            holds.then_some(start..end)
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
        Slot::Gap { words, reach } => (index..=index + words)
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
        Slot::Order => begins_order(sentence, index).then(|| go_on(index))?,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_slot_reads_as_words() {
        fn check(pattern: &Pattern) {
            pattern.also.iter().for_each(check);
            for slot in &pattern.slots {
                if let Slot::One(words) | Slot::Any(words) | Slot::Not(words) = slot {
                    let is_whole = words.options.iter().all(|(letters, _)| !letters.is_empty());
                    assert!(is_whole, "{}", words.written);
                }
            }
        }
        for section in PHRASES.split("\n[").skip(1) {
            for line in entries(section.split_once('\n').unwrap().1) {
                check(&Pattern::parse(line.trim_start_matches("except ")));
            }
        }
    }
}
