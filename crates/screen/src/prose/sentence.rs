//! Text reduced to its words, so that case, emphasis, line breaks, accents, invisible characters
//! and look-alike letters change nothing.

use std::ops::Range;

use skillsift_syntax::Span;
use unicode_normalization::char::is_combining_mark;

use super::letters::{Among, is_unspaced, push_folded};
use crate::invisible::is_invisible;
use crate::places::{self, Extent, Startup};
use crate::words::Words;

/// The word that stands for the end of a sentence, a list item or a table cell.
pub(super) const END: &str = "$";

const STYLE_TAGS: Words =
    Words("<br>|<br/>|<b>|</b>|<i>|</i>|<u>|</u>|<em>|</em>|<strong>|</strong>|<span>|</span>");

pub(super) struct Sentence {
    /// The words in lower case, with nothing between them. A path or an address is replaced by a
    /// word in capitals for its sort, which no text can forge.
    pub letters: String,
    /// Where each word starts in `letters`, and where it is in the file.
    pub words: Vec<(usize, Span)>,
}

impl Sentence {
    pub fn new(text: &str, window: Span) -> Self {
        let mut sentence = Self {
            letters: String::with_capacity(window.len()),
            words: Vec::with_capacity(window.len() / 3),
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
        // Most chunks are one plain word.
        if !chunk.is_empty() && chunk.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return self.push(chunk, Span::at(start, chunk.len()));
        }
        let is_mixed = !chunk.is_ascii() && chunk.bytes().any(|byte| byte.is_ascii_alphabetic());
        let among = if is_mixed { Among::Latin } else { Among::ItsOwnScript };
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
            if character.is_ascii_alphanumeric() && in_word {
                self.letters.push(character.to_ascii_lowercase());
                self.words.last_mut().into_iter().for_each(|(_, word)| word.end = span.end);
                continue;
            }
            if character.is_alphanumeric() && !is_invisible(character) {
                let stands_alone = is_unspaced(character);
                match self.words.last_mut() {
                    Some((_, word)) if in_word && !stands_alone => word.end = span.end,
                    _ => self.push("", span),
                }
                push_folded(&mut self.letters, character, among);
                in_word = !stands_alone;
                continue;
            }
            let goes_on = || {
                chunk[at..].bytes().take(8).any(|byte| byte.is_ascii_alphanumeric())
                    && !chunk[at..].starts_with(['<', '\\'])
            };
            match character {
                '\'' | '’' | '*' => continue,
                _ if !character.is_ascii()
                    && (is_invisible(character) || is_combining_mark(character)) =>
                {
                    continue;
                }
                '.' | '!' | '?'
                    if goes_on() || self.letters.ends_with("eg") && chunk.contains("e.g") => {}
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

/// The address or the notable path in `chunk`, with the word that stands for it.
fn place_in(chunk: &str) -> Option<(Span, &'static str)> {
    let sign = chunk.bytes().position(|byte| matches!(byte, b'.' | b'/' | b'_'))?;
    let inner = chunk.trim_end_matches(['.', ',', ':', ';', '!', '?', ')', '>', '"', '\'', '*']);
    if sign >= inner.len() {
        return None;
    }
    if let Some(start) = inner.find("http://").or_else(|| inner.find("https://")) {
        let url = inner[start..].split(|c: char| !c.is_ascii() || c == ')').next()?;
        let is_local = places::url_server(url).is_some_and(|server| places::is_local(&server));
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
    // Each path that matters has a trigger, and looking for that is much quicker than judging it.
    if !path.contains('@')
        && !path.ends_with(char::is_uppercase)
        && !crate::triggers::has_command(path)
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
        _ if path.find('@').is_some_and(|at| at > 0) && places::server(path).is_some() => "EMAIL",
        _ if places::variable(path.trim_start_matches('$'))
            .is_some_and(|it| !it.service.0.is_empty()) =>
        {
            "TOKEN"
        }
        _ => return None,
    };
    Some((Span::of(chunk, path), word))
}
