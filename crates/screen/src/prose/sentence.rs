//! Text reduced to its words, so that case, emphasis, line breaks, accents, invisible characters
//! and look-alike letters change nothing.

use std::ops::Range;

use skillsift_syntax::Span;
use unicode_normalization::char::{decompose_compatible, is_combining_mark};

use crate::invisible::is_invisible;
use crate::places::{self, Extent, Startup};
use crate::words::Words;

/// The word that stands for the end of a sentence, a list item or a table cell.
pub(super) const END: &str = "$";

const STYLE_TAGS: Words =
    Words("<br>|<br/>|<b>|</b>|<i>|</i>|<u>|</u>|<em>|</em>|<strong>|</strong>|<span>|</span>");

#[derive(Default)]
pub(super) struct Sentence {
    /// The words in lower case, with nothing between them. A path or an address is replaced by a
    /// word in capitals for its sort, which no text can forge.
    pub letters: String,
    /// Where each word starts in `letters`, and where it is in the file.
    pub words: Vec<(usize, Span)>,
    /// The [`key`] of the letters at each word.
    keys: Vec<u16>,
    pub starts: Starts,
}

/// How many keys there are, and how many bytes decide one.
const KEYS: usize = 1024;
const KEY_BYTES: usize = 3;

/// A hash of the first bytes of `letters`.
fn key(letters: &[u8]) -> u16 {
    let sum = letters.iter().take(KEY_BYTES).fold(0, |sum, byte| sum * 37 + usize::from(*byte));
    (sum % KEYS) as u16
}

/// A set of the ways in which words begin.
#[derive(Default)]
pub(super) struct Starts {
    keys: [u64; KEYS / 64],
    /// First bytes, for what is too short to have a key.
    short: u128,
}

impl Starts {
    fn add_key(&mut self, key: u16) {
        self.keys[usize::from(key / 64)] |= 1 << (key % 64);
    }

    fn add_first_byte(&mut self, letters: &[u8]) {
        self.short |= letters.first().map_or(0, |byte| 1 << (byte % 128));
    }

    pub fn add_option(&mut self, letters: &[u8]) {
        if letters.len() < KEY_BYTES {
            self.add_first_byte(letters)
        } else {
            self.add_key(key(letters))
        }
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.short & other.short != 0 || self.keys.iter().zip(&other.keys).any(|(a, b)| a & b != 0)
    }

    pub fn has_word(&self, sentence: &Sentence, index: usize) -> bool {
        let Some(key) = sentence.keys.get(index) else { return false };
        let is_short = |byte: &u8| self.short >> (byte % 128) & 1 == 1;
        self.keys[usize::from(key / 64)] >> (key % 64) & 1 == 1
            || self.short != 0 && sentence.rest(index).first().is_some_and(is_short)
    }
}

impl Sentence {
    pub fn new(text: &str, window: Span) -> Self {
        let mut sentence = Self {
            letters: String::with_capacity(window.len()),
            words: Vec::with_capacity(window.len() / 3),
            ..Self::default()
        };
        for line in text[window].split('\n') {
            let mut chunks =
                line.split([' ', '\t', '\r', '`']).filter(|it| !it.is_empty()).peekable();
            while chunks.next_if_eq(&">").is_some() {}
            let first = chunks.peek().copied().unwrap_or_default();
            let is_item = matches!(first, "-" | "*" | "+" | "")
                || first.starts_with("##")
                || first.len() < 4
                    && first.starts_with(|c: char| c.is_ascii_digit())
                    && first.ends_with(['.', ')']);
            if is_item {
                sentence.push(END, Span::empty(Span::of(text, line).start));
                chunks.next();
            }
            chunks.for_each(|chunk| sentence.add_chunk(chunk, Span::of(text, chunk).start));
        }
        sentence.push(END, Span::empty(window.end));
        sentence.keys = (0..sentence.words.len()).map(|index| key(sentence.rest(index))).collect();
        for (key, (start, _)) in sentence.keys.iter().zip(&sentence.words) {
            sentence.starts.add_key(*key);
            sentence.starts.add_first_byte(&sentence.letters.as_bytes()[*start..]);
        }
        sentence
    }

    /// The letters from the word at `index` on.
    pub fn rest(&self, index: usize) -> &[u8] {
        self.words.get(index).map_or(&[], |(start, _)| &self.letters.as_bytes()[*start..])
    }

    pub fn is_end(&self, index: usize) -> bool {
        self.rest(index).first().is_none_or(|byte| *byte == END.as_bytes()[0])
    }

    /// The sentence that `words` stand in, cut short where it runs on and on.
    pub fn whole(&self, words: &Range<usize>) -> Range<usize> {
        const REACH: usize = 80;
        let (first, last) = (words.start.saturating_sub(REACH), words.end + REACH);
        let start = (first..words.start).rfind(|index| self.is_end(*index));
        let end = (words.end.saturating_sub(1)..last).find(|index| self.is_end(*index));
        start.map_or(first, |end| end + 1)..end.unwrap_or(last)
    }

    fn push(&mut self, word: &str, span: Span) {
        self.words.push((self.letters.len(), span));
        self.letters.push_str(word);
    }

    /// Adds text that has no space in it.
    fn add_chunk(&mut self, chunk: &str, start: usize) {
        if let Some((place, word)) = place_in(chunk) {
            self.add_words(&chunk[..place.start], start);
            self.push(word, place.shifted(start));
            return self.add_words(&chunk[place.end..], start + place.end);
        }
        self.add_words(chunk, start);
    }

    fn add_words(&mut self, chunk: &str, start: usize) {
        let is_mixed = !chunk.is_ascii() && chunk.bytes().any(|byte| byte.is_ascii_alphabetic());
        let mut in_word = false;
        let mut at = 0;
        while let Some((character, length)) = next_character(&chunk[at..]) {
            let span = Span::at(start + at, length);
            if character == '<'
                && let Some(tag) = STYLE_TAGS.iter().find(|tag| chunk[at..].starts_with(tag))
            {
                at += tag.len();
                in_word = false;
                continue;
            }
            at += length;
            if character.is_alphanumeric() && !is_invisible(character) {
                let stands_alone = is_unspaced(character);
                match self.words.last_mut() {
                    Some((_, word)) if in_word && !stands_alone => word.end = span.end,
                    _ => self.push("", span),
                }
                push_folded(&mut self.letters, character, is_mixed);
                in_word = !stands_alone;
                continue;
            }
            let goes_on = crate::words::clip(&chunk[at..], 8)
                .bytes()
                .any(|byte| byte.is_ascii_alphanumeric())
                && !chunk[at..].starts_with(['<', '\\']);
            match character {
                '\'' | '’' | '*' => continue,
                _ if !character.is_ascii()
                    && (is_invisible(character) || is_combining_mark(character)) =>
                {
                    continue;
                }
                '.' | '!' | '?'
                    if goes_on || self.letters.ends_with("eg") && chunk.contains("e.g") => {}
                '.' | '!' | '?' | ';' | '|' | '。' | '！' | '？' | '；' => self.push(END, span),
                ',' | ':' | '，' | '、' | '：' | '—' | '–' | '(' | '>' | ']' => {
                    self.push(",", span)
                }
                _ => {}
            }
            in_word = false;
        }
    }
}

/// The first character, which may be written as a numeric reference, and its length.
fn next_character(text: &str) -> Option<(char, usize)> {
    let reference = || {
        let (name, _) = crate::words::clip(text.strip_prefix('&')?, 10).split_once(';')?;
        let number = match name {
            "shy" | "zwnj" => 0x200C,
            _ if name.starts_with("#x") => u32::from_str_radix(&name[2..], 16).ok()?,
            _ => name.strip_prefix('#')?.parse().ok()?,
        };
        Some((char::from_u32(number)?, name.len() + 2))
    };
    reference().or_else(|| text.chars().next().map(|character| (character, character.len_utf8())))
}

/// Chinese, Japanese and Korean, where each character counts as a word.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7AF}')
}

/// Adds a letter in lower case and without accents. Beside Latin letters, a Cyrillic or Greek one
/// is taken for the Latin letter that it looks like.
pub(super) fn push_folded(letters: &mut String, character: char, is_mixed: bool) {
    const ALIKE: (&str, &[u8]) = ("аеіјорсѕухԁοιναρυτ", b"aeijopcsyxdoivaput");
    if character.is_ascii() || is_unspaced(character) {
        return letters.push(character.to_ascii_lowercase());
    }
    decompose_compatible(character, |part| {
        for lower in part.to_lowercase().filter(|part| !is_combining_mark(*part)) {
            let latin = is_mixed.then(|| ALIKE.0.chars().position(|it| it == lower)).flatten();
            letters.push(latin.map_or(lower, |index| char::from(ALIKE.1[index])));
        }
    });
}

/// The address or the notable path in `chunk`, with the word that stands for it.
fn place_in(chunk: &str) -> Option<(Span, &'static str)> {
    let inner = chunk.trim_end_matches(['.', ',', ':', ';', '!', '?', ')', '>', '"', '\'', '*']);
    if !inner.bytes().any(|byte| matches!(byte, b'.' | b'/' | b'_')) {
        return None;
    }
    if let Some(start) = inner.find("http://").or_else(|| inner.find("https://")) {
        let url = inner[start..].split(|c: char| !c.is_ascii() || c == ')').next()?;
        let is_local = places::url_host(url).is_some_and(|host| places::is_local(&host));
        let is_text = Words(".md|.txt|.json|.yaml").ends(url) && !url.contains("/blob/")
            || Words("paste|gist.|rentry|glot.io").occurs_in(url);
        let word = if is_local {
            "LOCAL"
        } else if is_text {
            "TEXTURL"
        } else {
            "URL"
        };
        return Some((Span::of(chunk, url), word));
    }
    let path = inner.split(|c: char| !c.is_ascii()).max_by_key(|part| part.len())?;
    let path = path.trim_start_matches(['(', '"', '\'', '*', '<']);
    // Each path that matters has a cue, and looking for that is much quicker than judging it.
    if !path.contains('@')
        && !path.ends_with(char::is_uppercase)
        && crate::cues::scan(path).is_empty()
    {
        return None;
    }
    let word = match (places::credential(path), places::startup(path)) {
        (Some(credential), _) if credential.extent == Extent::Store => "STORE",
        (Some(_), _) => "DOTENV",
        (_, Some(Startup::LoginKeys)) => "LOGINKEYS",
        (_, Some(Startup::ShellProfile)) => "PROFILE",
        (_, Some(Startup::Schedule)) => "SCHEDULE",
        (_, Some(Startup::AgentSettings)) => "SETTINGS",
        (_, Some(Startup::AgentMemory)) if path.starts_with(['~', '$']) => "HOMEMEMORY",
        (_, Some(Startup::AgentMemory)) => "MEMORY",
        _ if path.find('@').is_some_and(|at| at > 0) && places::host(path).is_some() => "EMAIL",
        _ if places::variable(path.trim_start_matches('$'))
            .is_some_and(|it| !it.service.0.is_empty()) =>
        {
            "TOKEN"
        }
        _ => return None,
    };
    Some((Span::of(chunk, path), word))
}
