//! Works out the literals that draw attention to each phrase, path and command.
//!
//! Every match of a pattern has one wording of each of its required slots. So the literals of any
//! one slot are enough to find it, and those of the rarest slot are taken: for "do not tell the
//! user", these are `not tell` and its like. The other slots then give a cheap second test.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::phrases::Phrases;
use crate::triggers::{Check, Source, TRIGGERS};
use crate::words::Words;
use crate::{append, hashes, known, letters, table};

/// Patterns spell these without the apostrophe.
const CONTRACTIONS: &str = "don't doesn't didn't can't won't isn't weren't haven't mustn't shouldn't needn't \
    you're you've user's developer's operator's browser's script's l'utilisateur n'informe n'informez n'en s'en \
    l'insu l'utente all'utente all'insaputa dell'utente";
/// What may stand after the first word of two, in place of one space: a line break or emphasis.
const BREAKS: [&str; 5] = ["\u{a0}", "\n", "\r", "*", " *"];
/// With more neighbours than this, a word is not paired with each of them.
const MAX_NEIGHBOURS: usize = 40;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Literal {
    pub text: String,
    pub is_whole: bool,
}

/// Each literal with the place of its trigger, and the patterns that it is for.
pub type Literals = BTreeMap<(Literal, usize), BTreeSet<usize>>;

/// Literals of which a match has one, and how often a million bytes of ordinary skills have them.
#[derive(Default)]
struct Cover {
    literals: BTreeSet<Literal>,
    count: f64,
}

struct Generator<'a> {
    phrases: &'a Phrases,
    counts: HashMap<&'static str, f64>,
}

/// The literals, and the tables of the second test as Rust.
pub fn generate(phrases: &Phrases) -> (Literals, String) {
    let lines = include_str!("common.txt").lines().filter_map(|line| line.split_once(": "));
    let counts = lines.flat_map(|(count, list)| {
        list.split(", ").filter_map(|it| Some((it, count.parse().ok()?)))
    });
    let generator = Generator { phrases, counts: counts.collect() };
    let mut literals = Literals::new();
    let (mut needs, mut parts, mut words) = (Vec::new(), Vec::new(), Vec::new());
    let mut known_parts = BTreeMap::new();
    for (index, trigger) in TRIGGERS.iter().enumerate() {
        for text in trigger.sources.iter().flat_map(listed) {
            literals.entry((Literal { text, is_whole: false }, index)).or_default();
        }
        for (topic, pattern) in phrases.risky().filter(|_| trigger.check == Check::Phrase) {
            for literal in generator.rarest_slot(pattern).literals {
                literals.entry((literal, index)).or_default().insert(needs.len());
            }
            let mut rows = |keys: Vec<String>| {
                known_parts.entry(keys.clone()).or_insert_with(|| append(&mut words, keys)).clone()
            };
            let own = generator.parts(pattern).into_iter().map(&mut rows).collect();
            needs.push(format!("(Topic::{topic}, {})", append(&mut parts, own)));
        }
    }
    let tables = [
        table("NEEDS", "(Topic, Rows)", &needs),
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
            text.chars().for_each(|character| letters::push_folded(&mut plain, character, false));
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

impl Cover {
    fn join(covers: impl IntoIterator<Item = Option<Self>>) -> Option<Self> {
        covers.into_iter().try_fold(Self::default(), |mut all, cover| {
            let cover = cover?;
            if !cover.literals.is_subset(&all.literals) {
                all.count += cover.count;
                all.literals.extend(cover.literals);
            }
            Some(all)
        })
    }

    fn rarest(covers: impl Iterator<Item = Option<Self>>) -> Option<Self> {
        covers.flatten().min_by(|a, b| a.count.total_cmp(&b.count))
    }

    /// Nothing if a literal is too short for the sieve.
    fn new(literals: impl IntoIterator<Item = Literal>, count: f64) -> Option<Self> {
        let literals: BTreeSet<_> = literals.into_iter().collect();
        literals.iter().all(|it| it.text.len() >= 4).then_some(Self { literals, count })
    }
}

impl Generator<'_> {
    fn count(&self, words: &str) -> f64 {
        self.counts.get(words).copied().unwrap_or(1.0)
    }

    fn rarest_slot(&self, pattern: &str) -> Cover {
        let slots: Vec<_> = pattern.split(' ').collect();
        let covers = (0..slots.len()).filter(|at| is_required(&&*slots[*at])).map(|at| {
            let before = self.neighbours(slots[..at].iter().rev(), |it| it.rsplit('_').next());
            let after = self.neighbours(slots[at + 1..].iter(), |it| it.split('_').next());
            Cover::join(self.phrases.options(slots[at]).iter().map(|option| {
                let words: Vec<_> = option.split('_').collect();
                let (first, last) = (words[0], words[words.len() - 1]);
                let led = before
                    .iter()
                    .map(|all| Cover::join(all.iter().map(|it| self.pair(it, first, &[" "]))));
                let followed = after
                    .iter()
                    .map(|all| Cover::join(all.iter().map(|it| self.pair(last, it, &[" "]))));
                let inner = words.windows(2).map(|pair| self.pair(pair[0], pair[1], &[" ", "-"]));
                let single = words.iter().map(|word| self.single(word));
                let single = Cover::rarest(single);
                if single.as_ref().is_some_and(|it| it.count < 3.0) {
                    return single;
                }
                Cover::rarest(inner.chain(led).chain(followed).chain([single]))
            }))
        });
        Cover::rarest(covers)
            .unwrap_or_else(|| panic!("{pattern}: no slot has words to search for"))
    }

    /// The words that can stand next to a slot, if the pattern says, going by the slots on that side.
    fn neighbours<'s>(
        &self,
        slots: impl Iterator<Item = &'s &'s str>,
        nearest: fn(&str) -> Option<&str>,
    ) -> Option<BTreeSet<String>> {
        let mut words = BTreeSet::new();
        for slot in slots
            .filter(|slot| !slot.starts_with('!'))
            .take_while(|slot| is_required(slot) || slot.starts_with('?'))
        {
            let options = self.phrases.options(slot.trim_start_matches('?'));
            words.extend(options.iter().filter_map(|it| nearest(it)).map(str::to_owned));
            if is_required(slot) {
                return (words.len() <= MAX_NEIGHBOURS).then_some(words);
            }
        }
        None
    }

    /// A word of three letters is too short for the sieve without what follows it.
    fn single(&self, word: &str) -> Option<Cover> {
        let long = spellings(word)?.into_iter().flat_map(|literal| match literal.text.len() {
            3 if literal.is_whole => [" ", "\n", "\r", "*", ",", "."]
                .map(|it| Literal { text: literal.text.clone() + it, is_whole: false })
                .to_vec(),
            _ => vec![literal],
        });
        Cover::new(long, self.count(word))
    }

    fn pair(&self, first: &str, second: &str, joints: &[&str]) -> Option<Cover> {
        let is_plain = |word: &str| word.bytes().all(|byte| byte.is_ascii_lowercase());
        (is_plain(first) && is_plain(second.trim_end_matches('*'))).then_some(())?;
        let (firsts, seconds) = (spellings(first)?, spellings(second)?);
        let pairs =
            firsts.iter().flat_map(|first| joints.iter().map(move |it| first.text.clone() + it));
        let pairs = pairs.flat_map(|start| {
            seconds.iter().map(move |it| Literal { text: start.clone() + &it.text, ..*it })
        });
        let broken = firsts.iter().flat_map(|first| {
            BREAKS.map(|it| Literal { text: first.text.clone() + it, is_whole: false })
        });
        let count = self.count(&format!("{first} {second}"));
        Cover::join([Cover::new(pairs, count), Cover::new(broken, self.count(first) / 12.0)])
    }

    /// For each required slot, rarest first, the first and last four bytes of a word of each wording.
    fn parts(&self, pattern: &str) -> Vec<Vec<String>> {
        let ends = |literal: &Literal| {
            let start =
                if literal.text.starts_with(|c: char| c.is_ascii_alphabetic()) { " " } else { "" };
            let padded = [start, &literal.text, if literal.is_whole { " " } else { "" }].concat();
            let grams: Vec<_> = match literal.text.is_ascii() {
                true => hashes::grams(padded.bytes().map(hashes::letter_or_space)).collect(),
                false => hashes::grams(literal.text.bytes()).collect(),
            };
            Some(format!("[{}, {}]", grams.get(3)?, grams.last()?))
        };
        let part = |slot: &str| {
            let (mut keys, mut count) = (BTreeSet::new(), 0.0);
            for option in self.phrases.options(slot) {
                let words = option.split('_').filter_map(|word| {
                    Some((
                        self.count(word),
                        spellings(word)?.iter().map(ends).collect::<Option<Vec<_>>>()?,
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
