//! The small pattern language of `phrases.txt`, which describes it.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use super::Topic;
use super::sentence::{KEY_BYTES, KEYS, Sentence, key, push_folded};

const PHRASES: &str = include_str!("phrases.txt");

/// Words of which one must come next.
struct Choice {
    /// Each with whether the word may go on past it.
    options: Vec<(Box<[u8]>, bool)>,
    /// The keys of the options as a set of bits, which rules out most words at once.
    keys: [u64; KEYS / 64],
    /// The same for the first bytes of options that are too short to have a key.
    short: u128,
}

enum Slot {
    One(Choice),
    Any(Choice),
    Not(Choice),
    Gap {
        words: usize,
        crosses: bool,
    },
    /// The place where an order can begin.
    Order,
}

pub(super) struct Pattern(Vec<Slot>);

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

static CLASSES: LazyLock<BTreeMap<String, String>> = LazyLock::new(|| {
    let entries = entries(PHRASES.split("\n[").next().unwrap_or_default());
    let class =
        |entry: &String| entry.split_once(" = ").map(|(name, words)| (name.into(), words.into()));
    entries.iter().filter_map(class).collect()
});

static LEADS: LazyLock<Choice> = LazyLock::new(|| Choice::parse("@lead"));

impl Choice {
    fn parse(list: &str) -> Self {
        let mut choice = Self { options: Vec::new(), keys: [0; KEYS / 64], short: 0 };
        choice.add(list);
        choice
    }

    fn add(&mut self, list: &str) {
        for option in list.split('|') {
            if option.starts_with('@') {
                self.add(&CLASSES[option]);
                continue;
            }
            let mut letters = String::with_capacity(option.len());
            for character in option.chars().filter(|character| !matches!(character, '_' | '*')) {
                match character {
                    'A'..='Z' => letters.push(character),
                    _ => push_folded(&mut letters, character, false),
                }
            }
            if letters.len() < KEY_BYTES {
                self.short |= 1 << (letters.as_bytes()[0] % 128);
            } else {
                let key = usize::from(key(letters.as_bytes()));
                self.keys[key / 64] |= 1 << (key % 64);
            }
            self.options.push((letters.into_bytes().into(), option.ends_with('*')));
        }
    }

    fn may_start(&self, sentence: &Sentence, index: usize) -> bool {
        let Some(key) = sentence.keys.get(index).map(|key| usize::from(*key)) else { return false };
        let is_short = |byte: &u8| self.short >> (byte % 128) & 1 == 1;
        self.keys[key / 64] >> (key % 64) & 1 == 1
            || self.short != 0 && sentence.rest(index).first().is_some_and(is_short)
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

impl Pattern {
    fn parse(line: &str) -> Self {
        let slot = |slot: &str| match slot.as_bytes()[0] {
            b'^' => Slot::Order,
            b'?' => Slot::Any(Choice::parse(&slot[1..])),
            b'!' => Slot::Not(Choice::parse(&slot[1..])),
            b'~' => Slot::Gap {
                words: slot.trim_start_matches('~').parse().expect("a gap has a length"),
                crosses: slot.starts_with("~~"),
            },
            _ => Slot::One(Choice::parse(slot)),
        };
        Self(line.split(' ').map(slot).collect())
    }

    /// The words of each match that starts within `starts`.
    pub fn matches<'a>(
        &'a self,
        sentence: &'a Sentence,
        starts: Range<usize>,
    ) -> impl Iterator<Item = Range<usize>> {
        // The first word is a cheaper test than what stands before it.
        let (is_order, slots) = match &self.0[..] {
            [Slot::Order, rest @ ..] => (true, rest),
            all => (false, all),
        };
        let may_start = move |start: &usize| match &slots[0] {
            Slot::One(choice) => choice.may_start(sentence, *start),
            _ => true,
        };
        starts.filter(may_start).filter_map(move |start| {
            let end = match_from(slots, sentence, start)?;
            (!is_order || begins_order(sentence, start)).then_some(start..end)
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
        Slot::Gap { words, crosses } => (index..=index + words)
            .take_while(|at| *crosses || *at == index || !sentence.is_end(at - 1))
            .find_map(go_on),
        Slot::Order => begins_order(sentence, index).then(|| go_on(index))?,
    }
}
