//! Reads `phrases.txt`, and compiles it into the tables of `src/prose/pattern.rs`.

use std::collections::{BTreeMap, BTreeSet};

use crate::{append, letters, table};

pub struct Phrases {
    lists: BTreeMap<String, String>,
    /// Each topic with its lines.
    sections: Vec<(String, Vec<String>)>,
}

/// Letters as a sentence would spell them, and whether the word may go on past them.
type Wording = (String, bool);

/// The rows of each table, as Rust.
#[derive(Default)]
struct Tables {
    letters: String,
    letter_places: BTreeMap<String, usize>,
    wordings: Vec<String>,
    choices: BTreeMap<String, String>,
    slots: Vec<String>,
    patterns: Vec<String>,
    openers: Vec<String>,
    /// The place in `patterns` of each line that is no exception.
    numbers: Vec<usize>,
}

impl Phrases {
    pub fn parse(source: &str) -> Self {
        let mut sections = source.split("\n[");
        let head = entries(sections.next().unwrap_or_default());
        let lists = head.iter().filter_map(|entry| entry.split_once(" = "));
        let sections = sections.map(|section| {
            let (topic, lines) = section.split_once(']').expect("a topic's name ends in `]`");
            (topic.to_owned(), entries(lines))
        });
        let lists = lists.map(|(name, list)| (name.to_owned(), list.to_owned())).collect();
        Self { lists, sections: sections.collect() }
    }

    /// The patterns that are looked for in all text, each with its topic.
    pub fn risky(&self) -> impl Iterator<Item = (&str, &str)> {
        let sections = self.sections.iter().take_while(|(topic, _)| topic != "Address");
        let lines =
            sections.flat_map(|(topic, lines)| lines.iter().map(move |line| (&**topic, &**line)));
        lines.filter(|(_, line)| !line.starts_with("except "))
    }

    /// The options of a slot, with its lists filled in.
    pub fn options(&self, slot: &str) -> Vec<String> {
        let expand = |option: &str| match option.split_once('+') {
            Some((first, second)) => {
                let (firsts, seconds) = (self.options(first), self.options(second));
                firsts
                    .iter()
                    .flat_map(|first| seconds.iter().map(move |it| format!("{first}_{it}")))
                    .collect()
            }
            None if option.starts_with('@') => {
                self.options(self.lists.get(option).unwrap_or_else(|| panic!("no list {option}")))
            }
            None => vec![option.to_owned()],
        };
        slot.split('|').flat_map(expand).collect()
    }

    /// The tables as Rust, and the number of each pattern in the order of the file.
    pub fn tables(&self) -> (String, Vec<usize>) {
        let mut tables = Tables::default();
        let leads = tables.choice(self, "@lead");
        let topics: String =
            self.sections.iter().map(|(topic, lines)| tables.section(self, topic, lines)).collect();
        let all = [
            format!(
                "const LEADS: Choice = {leads};\nconst LETTERS: &[u8] = {:?}.as_bytes();\n",
                tables.letters
            ),
            format!(
                "pub(super) fn patterns(topic: Topic) -> &'static Patterns {{ match topic {{\n{topics}}} }}\n"
            ),
            table("WORDINGS", "Wording", &tables.wordings),
            table("SLOTS", "Slot", &tables.slots),
            table("PATTERNS", "Pattern", &tables.patterns),
            table("OPENERS", "u16", &tables.openers),
        ];
        (all.concat(), tables.numbers)
    }

    fn wordings(&self, slot: &str) -> Vec<Wording> {
        let wording = |option: String| {
            assert!(!spelt(&option).is_empty(), "{slot}: an option is empty");
            (spelt(&option), option.ends_with('*'))
        };
        self.options(slot).into_iter().map(wording).collect()
    }

    /// What a match of a pattern can begin with.
    fn first_wordings(&self, line: &str) -> Vec<Wording> {
        let mut found = Vec::new();
        for slot in line.split(' ').filter(|slot| !slot.starts_with(['^', '!', '='])) {
            assert!(!slot.starts_with(['~', '.', '&']), "{line}: a word must come before `{slot}`");
            found.extend(self.wordings(slot.trim_start_matches('?')));
            if !slot.starts_with('?') {
                break;
            }
        }
        found
    }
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

impl Tables {
    /// One arm of the match on topics.
    fn section(&mut self, phrases: &Phrases, topic: &str, lines: &[String]) -> String {
        let excepted =
            self.all(phrases, lines.iter().filter_map(|line| line.strip_prefix("except ")));
        let mut buckets = vec![BTreeSet::new(); letters::BUCKETS];
        for line in lines.iter().filter(|line| !line.starts_with("except ")) {
            self.all(phrases, [line.as_str()].into_iter());
            self.numbers.push(self.patterns.len() - 1);
            for (letters, _) in phrases.first_wordings(line) {
                buckets[letters::bucket(letters.as_bytes())].insert(self.patterns.len() - 1);
            }
        }
        let mut bounds = vec![self.openers.len()];
        for bucket in buckets {
            self.openers.extend(bucket.iter().map(usize::to_string));
            bounds.push(self.openers.len());
        }
        format!("Topic::{topic} => &Patterns {{ bounds: {bounds:?}, excepted: {excepted} }},\n")
    }

    /// Adds patterns, side by side and last in their table.
    fn all<'a>(&mut self, phrases: &Phrases, lines: impl Iterator<Item = &'a str>) -> String {
        let rows = lines.map(|line| self.pattern(phrases, line)).collect();
        append(&mut self.patterns, rows)
    }

    fn pattern(&mut self, phrases: &Phrases, line: &str) -> String {
        let (first, also) = line.split_once(" & ").unwrap_or((line, ""));
        let also = self.all(phrases, also.split(" & ").filter(|part| !part.is_empty()));
        let slots = first.split(' ').map(|slot| self.slot(phrases, slot)).collect();
        format!("Pattern {{ slots: {}, also: {also} }}", append(&mut self.slots, slots))
    }

    fn slot(&mut self, phrases: &Phrases, slot: &str) -> String {
        let gap = |reach| format!("Slot::Gap({}, Reach::{reach})", slot.trim_matches(['~', '.']));
        match slot.as_bytes() {
            [b'^'] => "Slot::Order".to_owned(),
            [b'='] => "Slot::Touching".to_owned(),
            [b'?', ..] => format!("Slot::Any({})", self.choice(phrases, &slot[1..])),
            [b'!', ..] => format!("Slot::Not({})", self.choice(phrases, &slot[1..])),
            [b'.', ..] => gap("Clause"),
            [b'~', b'~', ..] => gap("Text"),
            [b'~', ..] => gap("Sentence"),
            _ => format!("Slot::One({})", self.choice(phrases, slot)),
        }
    }

    fn choice(&mut self, phrases: &Phrases, list: &str) -> String {
        if !self.choices.contains_key(list) {
            let mut wordings = phrases.wordings(list);
            wordings.sort_by_key(|(letters, _)| letters.as_bytes()[0]);
            let bits = wordings.iter().map(|(letters, _)| 1_u64 << (letters.as_bytes()[0] % 64));
            let firsts = bits.fold(0, |all, bit| all | bit);
            let rows = wordings.into_iter().map(|wording| self.wording(wording)).collect();
            let rows = append(&mut self.wordings, rows);
            self.choices
                .insert(list.into(), format!("Choice {{ firsts: {firsts}, rows: {rows} }}"));
        }
        self.choices[list].clone()
    }

    fn wording(&mut self, (letters, is_stem): Wording) -> String {
        let start = *self.letter_places.entry(letters.clone()).or_insert_with(|| {
            self.letters += &letters;
            self.letters.len() - letters.len()
        });
        let (first, length) = (letters.as_bytes()[0], letters.len());
        format!(
            "Wording {{ first: {first}, start: {start}, length: {length}, is_stem: {is_stem} }}"
        )
    }
}

/// An option as a sentence would spell it.
fn spelt(option: &str) -> String {
    let mut letters = String::new();
    for character in option.chars().filter(|character| !matches!(character, '_' | '*')) {
        match character {
            'A'..='Z' => letters.push(character),
            _ => letters::push_folded(&mut letters, character, letters::Among::ItsOwnScript),
        }
    }
    letters
}
