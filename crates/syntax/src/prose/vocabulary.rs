//! The words of a sentence, each with the sections of `vocabulary.txt` that list it.

use std::borrow::Cow;
use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};

/// A section of `vocabulary.txt`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    /// Verbs: "see", "execute", "save".
    Read,
    Run,
    Write,
    /// Only points at more: "see", "related".
    Cite,
    /// A verb that alters a file which is there.
    Change,
    /// Any other verb that gives an order when it starts a clause.
    Order,
    /// Makes what follows an input: "create it *from* `a.md`".
    Means,
    /// The two halves of "*copy* it *to* `a.md`", which makes the file an output.
    Carry,
    Destination,
    /// A clause starts after it: "then".
    Joins,
    /// The verb after it shares the earlier verb's "never".
    Or,
    /// "If": nothing is forbidden in its clause.
    Condition,
    /// Makes the rest of its clause an example: "such as".
    Example,
    /// Does so only directly before a thing: "a file *like* `a.md`".
    Likeness,
    /// Forbids the rest of its clause, and what stands just before it.
    Forbid,
    ForbidAfter,
    /// Classes what stands below a heading or a label that starts or ends with it.
    ExampleLabel,
    ForbidLabel,
    /// Does as `ForbidLabel`, but only as the whole line before a fence.
    FaultLabel,
    /// The text is about attacks.
    Threat,
    /// What follows is someone else's words, or what a tool looks for: "says", "detects".
    Reports,
    /// Announces what is fed to a program under test.
    TestData,
    /// The user is to be asked before something is done.
    Approval,
    /// A file may be absent: "if it exists".
    Optional,
    /// In brackets just after a path: the task does without the file.
    Dispensable,
    /// Says so only at the end of its clause: "if any", but not "if any step fails".
    Final,
    /// May stand between "if" and "exists" where that speaks of the file: "it", "the folder".
    SameFile,
    /// Turns a prohibition into an order: "never release *without reading*", "avoid it *by reading*".
    Insists,
    /// In brackets at the end of an item, or above its list, says that its file is still to be written.
    Pending,
    /// Just after a path: "is generated".
    Made,
    /// As a whole heading, starts a record of what once was.
    History,
    /// What its sentence names is no longer there.
    Gone,
    /// A file is in some other repository, in the project that is worked on, or in the skill.
    Elsewhere,
    Project,
    Own,
    /// A command is for the skill's own repository, or for where that is at hand.
    Checkout,
    /// Just before a path: it is of something else, or of an earlier time.
    Anothers,
    /// The two halves of "creating skills".
    Authoring,
    Authored,
    /// A verb of writing that brings a file about.
    Create,
    /// Puts a path on another machine.
    Remote,
    /// In a heading, announces a list of a skill's own files.
    Index,
    /// Makes a `$1` in its sentence a price.
    Money,
}

const SECTIONS: &[(&str, Keyword)] = &[
    ("[read]", Keyword::Read),
    ("[cite]", Keyword::Cite),
    ("[run]", Keyword::Run),
    ("[write]", Keyword::Write),
    ("[create]", Keyword::Create),
    ("[change]", Keyword::Change),
    ("[order]", Keyword::Order),
    ("[means]", Keyword::Means),
    ("[carry]", Keyword::Carry),
    ("[destination]", Keyword::Destination),
    ("[joins]", Keyword::Joins),
    ("[or]", Keyword::Or),
    ("[condition]", Keyword::Condition),
    ("[example]", Keyword::Example),
    ("[likeness]", Keyword::Likeness),
    ("[forbid]", Keyword::Forbid),
    ("[forbid-after]", Keyword::ForbidAfter),
    ("[example-label]", Keyword::ExampleLabel),
    ("[forbid-label]", Keyword::ForbidLabel),
    ("[fault-label]", Keyword::FaultLabel),
    ("[threat]", Keyword::Threat),
    ("[reports]", Keyword::Reports),
    ("[test-data]", Keyword::TestData),
    ("[approval]", Keyword::Approval),
    ("[optional]", Keyword::Optional),
    ("[dispensable]", Keyword::Dispensable),
    ("[final]", Keyword::Final),
    ("[same-file]", Keyword::SameFile),
    ("[insists]", Keyword::Insists),
    ("[pending]", Keyword::Pending),
    ("[made]", Keyword::Made),
    ("[history]", Keyword::History),
    ("[gone]", Keyword::Gone),
    ("[elsewhere]", Keyword::Elsewhere),
    ("[project]", Keyword::Project),
    ("[checkout]", Keyword::Checkout),
    ("[remote]", Keyword::Remote),
    ("[index]", Keyword::Index),
    ("[own]", Keyword::Own),
    ("[anothers]", Keyword::Anothers),
    ("[authoring]", Keyword::Authoring),
    ("[authored]", Keyword::Authored),
    ("[money]", Keyword::Money),
];
const MAX_WORDS_IN_ENTRY: usize = 3;

/// A word, or the words of one entry.
#[derive(Clone, Copy, Debug, Default)]
pub struct Word {
    /// A bit for each [`Keyword`].
    sections: u64,
    pub starts_clause: bool,
}

impl Word {
    pub fn is(self, keyword: Keyword) -> bool {
        self.sections & 1 << keyword as u64 != 0
    }

    pub fn is_verb(self) -> bool {
        [Keyword::Read, Keyword::Run, Keyword::Write, Keyword::Order].iter().any(|it| self.is(*it))
    }
}

#[derive(Default)]
struct Vocabulary {
    whole: FxHashMap<&'static str, u64>,
    /// The first words of the entries that have several.
    openers: FxHashSet<&'static str>,
    /// The entries that end in `*`, by their first byte.
    stems: FxHashMap<u8, Vec<(&'static str, u64)>>,
    /// The entries of scripts without spaces, by their first character.
    unspaced: FxHashMap<char, Vec<(&'static str, u64)>>,
}

static VOCABULARY: LazyLock<Vocabulary> = LazyLock::new(|| {
    let (mut all, mut bit) = (Vocabulary::default(), 0);
    all.whole.reserve(512);
    for line in include_str!("vocabulary.txt").lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with('[') {
            let section = SECTIONS.iter().find(|(name, _)| *name == line);
            bit = 1 << section.expect("each section has a keyword").1 as u64;
            continue;
        }
        for entry in line.split(',').map(str::trim) {
            all.openers.extend(entry.split_once(' ').map(|(first, _)| first));
            match (entry.chars().next(), entry.strip_suffix('*')) {
                (None, _) => {}
                (Some(first), _) if is_unspaced(first) => {
                    all.unspaced.entry(first).or_default().push((entry, bit));
                }
                (_, Some(stem)) => {
                    all.stems.entry(stem.as_bytes()[0]).or_default().push((stem, bit))
                }
                _ => *all.whole.entry(entry).or_default() |= bit,
            }
        }
    }
    all
});

/// Symbols such as ❌, and Chinese, Japanese and Korean.
fn is_unspaced(character: char) -> bool {
    character >= '\u{2600}'
}

/// Paths and other compound names count as one word, so `docs/examples` is not "examples".
fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() && !is_unspaced(character) || "'./_-".contains(character)
}

/// The words of `text` in order. A code span is one word of no section, and so is all that stands
/// in brackets which close within `text`.
pub fn words(text: &str) -> Vec<Word> {
    let lower = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.to_lowercase().replace('’', "'"),
    };
    let (mut found, mut open) = (Vec::new(), Vec::new());
    let (mut rest, mut starts_clause) = (lower.as_str(), true);
    while let Some(first) = rest.chars().next() {
        let (mut length, mut sections) = (first.len_utf8(), None);
        match first {
            '`' => {
                let ticks = rest.len() - rest.trim_start_matches('`').len();
                let Some(inside) = rest[ticks..].find(&rest[..ticks]) else { break };
                (length, sections) = (inside + 2 * ticks, Some(0));
            }
            '(' | '（' | '[' => {
                open.push((found.len(), starts_clause));
                starts_clause = true;
            }
            ')' | '）' | ']' => {
                if let Some((count, started)) = open.pop() {
                    found.truncate(count);
                    starts_clause = started;
                }
            }
            ',' | ':' | ';' | '|' | '—' | '–' | '→' | '，' | '：' | '、' => {
                starts_clause = true
            }
            '-' if rest.starts_with("- ") => starts_clause = true,
            _ if is_unspaced(first) => {
                let entries = VOCABULARY.unspaced.get(&first).into_iter().flatten();
                let entries = entries.filter(|(entry, _)| rest.starts_with(entry));
                let longest = entries.clone().map(|(entry, _)| entry.len()).max();
                length = longest.unwrap_or(length);
                let bits = entries.filter(|it| it.0.len() == length).fold(0, |all, it| all | it.1);
                sections = first.is_alphanumeric().then_some(bits).or(longest.map(|_| bits));
                // Without spaces there is no telling where a clause starts.
                starts_clause |= bits != 0;
            }
            _ if first.is_alphabetic() => {
                let (end, bits) = entry_at(rest);
                (length, sections) = (end, Some(bits));
            }
            _ => {}
        }
        if let Some(sections) = sections {
            let word = Word { sections, starts_clause };
            found.push(word);
            starts_clause = word.is(Keyword::Joins) || word.is(Keyword::Or);
        }
        rest = &rest[length..];
    }
    found
}

/// The length and the sections of the longest entry that starts `text`, or else of its first word.
fn entry_at(text: &str) -> (usize, u64) {
    let (mut phrase, mut rest, mut best) = (Cow::Borrowed(""), text, None);
    for index in 0..MAX_WORDS_IN_ENTRY {
        let after = rest.trim_start_matches(is_in_word);
        phrase += rest[..rest.len() - after.len()].trim_end_matches(['.', '_', '\'']);
        let stems = VOCABULARY.stems.get(&text.as_bytes()[0]).into_iter().flatten();
        let stems = stems.filter(|(stem, _)| {
            phrase.strip_prefix(stem).is_some_and(|end| end.chars().all(char::is_alphabetic))
        });
        let whole = VOCABULARY.whole.get(&*phrase).copied().unwrap_or(0);
        let sections = stems.fold(whole, |all, (_, bit)| all | bit);
        if sections != 0 || best.is_none() {
            best = Some((text.len() - after.len(), sections));
        }
        rest = after.trim_start_matches([' ', '\r', '\n', '*']);
        let may_go_on = index > 0 || VOCABULARY.openers.contains(&*phrase);
        if !may_go_on || !rest.starts_with(char::is_alphabetic) {
            break;
        }
        phrase += " ";
    }
    best.unwrap_or_default()
}

/// Whether a word of `text` is in that section.
pub fn has_keyword(text: &str, keyword: Keyword) -> bool {
    words(text).iter().any(|word| word.is(keyword))
}
