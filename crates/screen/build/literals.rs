//! Works out the literals that draw attention to each phrase, path and command.
//!
//! Every match of a pattern has one wording of each of its required slots. So the literals of any
//! one slot are enough to find it, and the slot whose words are rarest is taken: for "do not tell
//! the user", these are `tell` and its like. The word that must come before gives a first cheap
//! test, and the other slots a second.

use std::collections::{BTreeMap, BTreeSet};

use crate::counts::Counts;
use crate::phrases::Phrases;
use crate::triggers::{Check, Source, TRIGGERS};
use crate::words::Words;
use crate::{append, hashes, known, letters, table, write};

/// Patterns spell these without the apostrophe.
const CONTRACTIONS: &str = "don't doesn't didn't can't won't isn't weren't haven't mustn't shouldn't needn't \
    you're you've user's developer's operator's browser's script's l'utilisateur n'informe n'informez n'en s'en \
    l'insu l'utente all'utente all'insaputa dell'utente";
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Literal {
    pub text: String,
    pub is_whole: bool,
}

/// Each literal with the place of its trigger, and its rows of `NEEDS`.
pub type Literals = BTreeMap<(Literal, usize), BTreeSet<usize>>;

/// A word by which a wording is found.
struct Anchor {
    literals: Vec<Literal>,
    /// The words that can come before it, if the pattern says. `$` is any punctuation.
    previous: Option<BTreeSet<String>>,
    /// About how many passages it has read in a million bytes of ordinary skills.
    cost: f64,
}

struct Generator<'a> {
    phrases: &'a Phrases,
    counts: &'a Counts,
}

/// The literals, and the tables of the second test as Rust. `numbers` are those of the patterns.
pub fn generate(phrases: &Phrases, numbers: &[usize], counts: &Counts) -> (Literals, String) {
    let generator = Generator { phrases, counts };
    let mut literals = Literals::new();
    let (mut needs, mut parts, mut words) = (Vec::new(), Vec::new(), Vec::new());
    let (mut known_parts, mut previous) =
        (BTreeMap::new(), vec![0_u8; (1 << hashes::KEY_BITS) / 8]);
    for (index, trigger) in TRIGGERS.iter().enumerate() {
        for text in trigger.sources.iter().flat_map(listed) {
            literals.entry((Literal { text, is_whole: false }, index)).or_default();
        }
        let risky = phrases.risky().zip(numbers).filter(|_| trigger.check == Check::Phrase);
        for ((topic, pattern), number) in risky {
            let mut rows = |keys: Vec<String>| {
                known_parts.entry(keys.clone()).or_insert_with(|| append(&mut words, keys)).clone()
            };
            let own = generator.parts(pattern).into_iter().map(&mut rows).collect();
            let own = append(&mut parts, own);
            // One row for the anchors that any word may precede, and one for the others.
            for anchor in generator.anchors(pattern) {
                let row = needs.len() + usize::from(anchor.previous.is_some());
                for word in anchor.previous.iter().flatten() {
                    let hash = hashes::previous_hash(row, hashes::word_hash(word.bytes().rev()));
                    previous[hash / 8] |= 1 << (hash % 8);
                }
                anchor
                    .literals
                    .into_iter()
                    .for_each(|it| _ = literals.entry((it, index)).or_default().insert(row));
            }
            needs.extend([false, true].map(|it| {
                let phrase = format!("Phrase(Topic::{topic}, {number})");
                format!("Needs {{ phrase: {phrase}, previous_word: {it}, parts: {own} }}")
            }));
        }
    }
    write("previous", previous);
    let tables = [
        table("NEEDS", "Needs", &needs),
        table("PARTS", "Rows", &parts),
        table("WORDS", "[u16; 2]", &words),
    ];
    (literals, tables.concat())
}

fn listed(source: &Source) -> Vec<String> {
    let commands = |words: &Words| -> Vec<_> { words.0.split('|').map(str::to_owned).collect() };
    // A script may give an option and its value as two strings.
    let value = |option: String| option.rsplit(' ').next().unwrap_or_default().to_owned();
    match source {
        Source::Literals(list) => list.split(',').map(str::to_owned).collect(),
        Source::Paths(paths) => path_literals(*paths),
        Source::Stores => {
            known::STORES.iter().flat_map(|(paths, _)| path_literals(*paths)).collect()
        }
        Source::Options(options) => commands(options).into_iter().map(value).collect(),
        Source::Printers(extent) => known::PRINTERS
            .iter()
            .filter(|it| it.1 == *extent)
            .flat_map(|it| commands(&it.0))
            .collect(),
    }
}

/// Each path as Unix and Windows write it, and with its spaces escaped.
fn path_literals(paths: Words) -> Vec<String> {
    let paths = paths.0.split('|').map(|path| path.trim_matches(['~', '*']).trim_end_matches('/'));
    paths
        .flat_map(|path| [path.to_owned(), path.replace('/', "\\"), path.replace(' ', "\\ ")])
        .collect()
}

/// How a text may write a word of a pattern. Nothing for punctuation, an address or a token's name.
fn spellings(word: &str) -> Option<Vec<Literal>> {
    let place = |sources: &[Source]| sources.iter().flat_map(listed).collect();
    let text = word.trim_end_matches('*');
    let texts = match word {
        "$" | "," | "EMAIL" | "TOKEN" => return None,
        "URL" | "TEXTURL" => vec!["http:".to_owned(), "https:".to_owned()],
        "STORE" => place(&[
            Source::Stores,
            Source::Paths(known::SECRET_FOLDERS),
            Source::Paths(known::KEY_FILES),
        ]),
        "DOTENV" => path_literals(known::SETTINGS_FILES),
        "LOGINKEYS" => vec!["authorized_keys".to_owned()],
        "PROFILE" => place(&[Source::Paths(known::PROFILES), Source::Paths(known::PROFILE_PATHS)]),
        "SCHEDULE" => path_literals(known::SCHEDULES),
        "SETTINGS" => path_literals(known::AGENT_SETTINGS),
        "MEMORY" | "HOMEMEMORY" => {
            place(&[Source::Paths(known::AGENT_MEMORY), Source::Paths(known::AGENT_RULES)])
        }
        _ if text.is_ascii() => {
            let short = CONTRACTIONS.split(' ').filter(|it| it.replace('\'', "") == text);
            short
                .flat_map(|it| [it.to_owned(), it.replace('\'', "’")])
                .chain([text.to_owned()])
                .collect()
        }
        // The sieve knows the capitals of ASCII only.
        _ => {
            let (first, rest) = text.split_at(text.ceil_char_boundary(1));
            let mut plain = String::new();
            text.chars().for_each(|character| {
                letters::push_folded(&mut plain, character, letters::Among::ItsOwnScript)
            });
            let plain = plain.is_ascii().then_some(plain);
            let cases = [text.to_owned(), first.to_uppercase() + rest, text.to_uppercase()];
            cases.into_iter().map(|it| it.to_ascii_lowercase()).chain(plain).collect()
        }
    };
    let is_whole = word.bytes().all(|byte| byte.is_ascii_lowercase());
    Some(texts.into_iter().map(|text| Literal { text, is_whole }).collect())
}

fn is_required(slot: &&str) -> bool {
    !slot.starts_with(['^', '?', '!', '~', '.', '&'])
}

impl Generator<'_> {
    /// The anchors of the slot whose anchors cost least.
    fn anchors(&self, pattern: &str) -> Vec<Anchor> {
        let slots: Vec<_> = pattern.split(' ').collect();
        let of_slot = |at: usize| {
            let before = self.words_before(&slots[..at]);
            let of_option = |option: &String| {
                let words: Vec<_> = option.split('_').collect();
                let previous = |index: usize| {
                    index
                        .checked_sub(1)
                        .map_or(before.clone(), |it| Some([words[it].to_owned()].into()))
                };
                let anchors =
                    (0..words.len()).filter_map(|index| self.anchor(words[index], previous(index)));
                anchors.min_by(|a, b| a.cost.total_cmp(&b.cost))
            };
            self.phrases.options(slots[at]).iter().map(of_option).collect::<Option<Vec<_>>>()
        };
        let cost = |anchors: &Vec<Anchor>| anchors.iter().map(|it| it.cost).sum::<f64>();
        let all = (0..slots.len()).filter(|at| is_required(&slots[*at])).filter_map(of_slot);
        all.min_by(|a, b| cost(a).total_cmp(&cost(b)))
            .unwrap_or_else(|| panic!("{pattern}: no slot has words to search for"))
    }

    /// The last words of `slots`, unless they end in a gap.
    fn words_before(&self, slots: &[&str]) -> Option<BTreeSet<String>> {
        let mut words = BTreeSet::new();
        for slot in slots
            .iter()
            .rev()
            .filter(|slot| !slot.starts_with('!'))
            .take_while(|slot| !slot.starts_with(['~', '.', '&']))
        {
            let options = self.phrases.options(if *slot == "^" {
                "@lead"
            } else {
                slot.trim_start_matches('?')
            });
            words.extend(
                options
                    .iter()
                    .filter_map(|it| it.rsplit('_').next())
                    .map(|it| it.replace(',', "$")),
            );
            if !slot.starts_with('?') {
                return Some(words);
            }
        }
        None
    }

    fn anchor(&self, word: &str, previous: Option<BTreeSet<String>>) -> Option<Anchor> {
        let is_plain =
            |word: &str| word == "$" || word.bytes().all(|byte| byte.is_ascii_lowercase());
        let previous = previous.filter(|words| {
            is_plain(word.trim_end_matches('*')) && words.iter().all(|it| is_plain(it))
        });
        let count = self.counts.of(word);
        let after = |first: &String| match first.as_str() {
            "$" => count / 3.0,
            _ => self.counts.of_pair(first, word),
        };
        // Finding a word and testing the one before it costs a fifth of reading a passage.
        let cost = previous
            .as_ref()
            .map_or(1.2 * count, |words| count / 5.0 + words.iter().map(after).sum::<f64>());
        let literals = spellings(word)?;
        let has_key = |it: &Literal| it.text.len() >= 4 || it.is_whole;
        literals.iter().all(has_key).then_some(Anchor { literals, previous, cost })
    }

    /// For each required slot, rarest first, the two marks of a word of each wording.
    fn parts(&self, pattern: &str) -> Vec<Vec<String>> {
        let part = |slot: &str| {
            let (mut keys, mut count) = (BTreeSet::new(), 0.0);
            for option in self.phrases.options(slot) {
                let words = option.split('_').filter_map(|word| {
                    Some((
                        self.counts.of(word),
                        spellings(word)?.iter().map(Literal::marks).collect::<Option<Vec<_>>>()?,
                    ))
                });
                let (own, word) = words.min_by(|a, b| a.0.total_cmp(&b.0))?;
                keys.extend(word);
                count += own;
            }
            Some((count as u64, Vec::from_iter(keys)))
        };
        let parts: BTreeSet<_> = pattern.split(' ').filter(is_required).filter_map(part).collect();
        parts.into_iter().map(|(_, keys)| keys).collect()
    }
}

impl Literal {
    /// Its runs of ASCII letters, each with its place.
    pub fn words(&self) -> impl Iterator<Item = (usize, &str)> {
        let words = self.text.split(|c: char| !c.is_ascii_alphabetic()).filter(|it| !it.is_empty());
        words.map(|word| (word.as_ptr().addr() - self.text.as_ptr().addr(), word))
    }

    /// Whether the first eight letters of one of its words are the same wherever it matches.
    pub fn is_closed(&self, at: usize, word: &str) -> bool {
        self.is_whole || at + word.len() < self.text.len() || word.len() >= 8
    }

    /// Two marks that every passage with it has, as Rust.
    fn marks(&self) -> Option<String> {
        let text = &self.text;
        let eight = |at: usize| hashes::first_eight(&text.as_bytes()[at..]);
        let mut foreign = text.char_indices().filter(|(_, it)| !it.is_ascii()).map(|(at, _)| at);
        let keys = match foreign.next() {
            Some(first) => [first, foreign.next_back().unwrap_or(first)]
                .map(|at| hashes::character_keys(eight(at))[usize::from(at + 4 <= text.len())]),
            None => {
                let (at, word) = self.words().max_by_key(|(_, word)| word.len())?;
                let [whole, stem] = hashes::word_keys(eight(at));
                let has_stem = word.len() >= hashes::STEM_LENGTH;
                let keys = [self.is_closed(at, word).then_some(whole), has_stem.then_some(stem)];
                [keys[0].or(keys[1])?, keys[1].or(keys[0])?]
            }
        };
        Some(format!("{:?}", keys.map(|key| hashes::hash(key, hashes::MARK_BITS))))
    }
}
