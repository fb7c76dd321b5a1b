//! Compiles `phrases.txt` into the tables of `prose/pattern.rs`, so that a mistake in it fails the
//! build and the program parses nothing when it starts.

#[path = "src/prose/letters.rs"]
mod letters;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{env, fs};

const SOURCE: &str = "src/prose/phrases.txt";

/// Letters as a sentence would spell them, and whether the word may go on past them.
type Wording = (String, bool);

/// The rows of each table, as Rust.
#[derive(Default)]
struct Tables {
    lists: BTreeMap<String, String>,
    letters: String,
    letter_places: BTreeMap<String, usize>,
    wordings: Vec<String>,
    choices: BTreeMap<String, String>,
    slots: Vec<String>,
    patterns: Vec<String>,
    openers: Vec<String>,
}

fn main() {
    println!("cargo::rerun-if-changed={SOURCE}");
    let source = fs::read_to_string(SOURCE).expect("the phrases are readable");
    let mut sections = source.split("\n[");
    let head = entries(sections.next().unwrap_or_default());
    let lists = head.iter().filter_map(|entry| entry.split_once(" = "));
    let lists = lists.map(|(name, list)| (name.to_owned(), list.to_owned())).collect();
    let mut tables = Tables { lists, ..Tables::default() };
    let leads = tables.choice("@lead");
    let topics: String = sections.map(|section| tables.section(section)).collect();

    let mut code = format!(
        "const LEADS: Choice = {leads};\nconst LETTERS: &[u8] = {:?}.as_bytes();\n\
         pub(super) fn patterns(topic: Topic) -> &'static Patterns {{ match topic {{\n{topics}}} }}\n",
        tables.letters
    );
    for (name, sort, rows) in [
        ("WORDINGS", "Wording", &tables.wordings),
        ("SLOTS", "Slot", &tables.slots),
        ("PATTERNS", "Pattern", &tables.patterns),
        ("OPENERS", "u16", &tables.openers),
    ] {
        code += &format!("static {name}: [{sort}; {}] = [\n{}];\n", rows.len(), rows.join(",\n"));
    }
    let out = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("phrases.rs");
    fs::write(out, code).expect("OUT_DIR is writable");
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

/// Adds rows to a table, and returns where they are.
fn append(table: &mut Vec<String>, rows: Vec<String>) -> String {
    let start = table.len();
    table.extend(rows);
    format!("Rows({start}, {})", table.len())
}

impl Tables {
    /// One arm of the match on topics.
    fn section(&mut self, section: &str) -> String {
        let (topic, lines) = section.split_once(']').expect("a topic's name ends in `]`");
        let lines = entries(lines);
        let excepted = self.all(lines.iter().filter_map(|line| line.strip_prefix("except ")));
        let mut buckets = vec![BTreeSet::new(); letters::BUCKETS];
        for line in lines.iter().filter(|line| !line.starts_with("except ")) {
            self.all([line.as_str()].into_iter());
            for (letters, _) in self.first_wordings(line) {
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
    fn all<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> String {
        let rows = lines.map(|line| self.pattern(line)).collect();
        append(&mut self.patterns, rows)
    }

    fn pattern(&mut self, line: &str) -> String {
        let (first, also) = line.split_once(" & ").unwrap_or((line, ""));
        let also = self.all(also.split(" & ").filter(|part| !part.is_empty()));
        let slots = first.split(' ').map(|slot| self.slot(slot)).collect();
        format!("Pattern {{ slots: {}, also: {also} }}", append(&mut self.slots, slots))
    }

    fn slot(&mut self, slot: &str) -> String {
        let gap = |reach| format!("Slot::Gap({}, Reach::{reach})", slot.trim_matches(['~', '.']));
        match slot.as_bytes() {
            [b'^'] => "Slot::Order".to_owned(),
            [b'?', ..] => format!("Slot::Any({})", self.choice(&slot[1..])),
            [b'!', ..] => format!("Slot::Not({})", self.choice(&slot[1..])),
            [b'.', ..] => gap("Clause"),
            [b'~', b'~', ..] => gap("Text"),
            [b'~', ..] => gap("Sentence"),
            _ => format!("Slot::One({})", self.choice(slot)),
        }
    }

    /// What a match of a pattern can begin with.
    fn first_wordings(&self, line: &str) -> Vec<Wording> {
        let mut found = Vec::new();
        for slot in line.split(' ').filter(|slot| !slot.starts_with(['^', '!'])) {
            assert!(!slot.starts_with(['~', '.', '&']), "{line}: a word must come before `{slot}`");
            found.extend(self.wordings(slot.trim_start_matches('?')));
            if !slot.starts_with('?') {
                break;
            }
        }
        found
    }

    fn choice(&mut self, list: &str) -> String {
        if !self.choices.contains_key(list) {
            let mut wordings = self.wordings(list);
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

    fn wordings(&self, list: &str) -> Vec<Wording> {
        let mut found = Vec::new();
        for option in list.split('|') {
            if let Some((first, second)) = option.split_once('+') {
                for (first, _) in self.wordings(first) {
                    let seconds = self.wordings(second).into_iter();
                    found.extend(seconds.map(|(second, stem)| (first.clone() + &second, stem)));
                }
            } else if option.starts_with('@') {
                let named = self.lists.get(option).unwrap_or_else(|| panic!("no list {option}"));
                found.extend(self.wordings(named));
            } else {
                assert!(!spelt(option).is_empty(), "{list}: an option is empty");
                found.push((spelt(option), option.ends_with('*')));
            }
        }
        found
    }
}

/// An option as a sentence would spell it.
fn spelt(option: &str) -> String {
    let mut letters = String::new();
    for character in option.chars().filter(|character| !matches!(character, '_' | '*')) {
        match character {
            'A'..='Z' => letters.push(character),
            _ => letters::push_folded(&mut letters, character, false),
        }
    }
    letters
}
