//! The cursor in JSON or TOML, found by following brackets, keys and table headers.

use skillsift_hosts::Format;
use skillsift_syntax::{Span, line_at};

use super::{Cursor, KeySpot, Spot, Surround};

const MARKS: &str = "{}[],:=.\n";

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// Its span leaves out the quotes. One that is not closed ends with its line.
    Quoted,
    Word,
    Mark(char),
    Comment,
}

fn tokens(text: &str) -> impl Iterator<Item = (Token, Span)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches([' ', '\t', '\r', '\u{feff}']);
        let (start, first) = (text.len() - rest.len(), rest.chars().next()?);
        let (token, span, end) = match first {
            '"' | '\'' => {
                let (inside, end) = string_at(text, start);
                (Token::Quoted, inside, end)
            }
            _ if first == '#' || rest.starts_with("//") => {
                let end = line_at(text, start).end;
                (Token::Comment, Span::new(start, end), end)
            }
            _ if MARKS.contains(first) => (Token::Mark(first), Span::at(start, 1), start + 1),
            _ => {
                let ends = |c: char| MARKS.contains(c) || " \t\r\"'#".contains(c);
                let word = Span::at(start, rest.find(ends).unwrap_or(rest.len()));
                (Token::Word, word, word.end)
            }
        };
        at = end;
        Some((token, span))
    })
}

/// The inside of the string that opens at `start`, and where the string ends.
fn string_at(text: &str, start: usize) -> (Span, usize) {
    let is_long = ["\"\"\"", "'''"].iter().any(|quote| text[start..].starts_with(quote));
    let quote = &text[start..start + if is_long { 3 } else { 1 }];
    let from = start + quote.len();
    let mut characters = text[from..].char_indices().map(|(at, c)| (from + at, c));
    while let Some((at, character)) = characters.next() {
        match character {
            '\r' | '\n' if !is_long => return (Span::new(from, at), at),
            '\\' if quote.starts_with('"') => _ = characters.next(),
            _ if text[at..].starts_with(quote) => return (Span::new(from, at), at + quote.len()),
            _ => {}
        }
    }
    (Span::new(from, text.len()), text.len())
}

/// An open map or list.
#[derive(Default)]
struct Level<'a> {
    /// Where it opens, which tells it from every other.
    start: usize,
    /// The place of its first key in [`Reader::keys`], once the keys that lead to it are counted.
    depth: usize,
    state: State,
    siblings: Vec<&'a str>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Key,
    Value,
    List,
    Header,
}

struct Reader<'a> {
    text: &'a str,
    format: Format,
    keys: Vec<&'a str>,
    /// Never empty.
    levels: Vec<Level<'a>>,
    previous: Token,
}

impl<'a> Cursor<'a> {
    pub fn in_brackets(text: &'a str, format: Format, offset: usize) -> Option<Self> {
        let state = if format == Format::Toml { State::Key } else { State::List };
        let levels = vec![Level { state, ..Level::default() }];
        let mut reader = Reader { text, format, keys: vec![], levels, previous: Token::Mark('\n') };
        let mut tokens = tokens(text).peekable();
        let is_before = |&(token, span): &(Token, Span)| match token {
            Token::Mark(_) => span.end <= offset,
            _ => span.end < offset,
        };
        while let Some((token, span)) = tokens.next_if(is_before) {
            reader.take(token, span);
        }
        let here = tokens.next_if(|it| !matches!(it.0, Token::Mark(_)) && it.1.start <= offset);
        let next = tokens.peek().map(|(token, _)| *token);
        let mut cursor = reader.cursor(here.unwrap_or((Token::Word, Span::empty(offset))), next)?;
        if let Spot::Key(spot) = &mut cursor.spot {
            let (index, start) = (reader.levels.len() - 1, reader.level().start);
            for (token, span) in tokens {
                let Some(level) = reader.levels.get(index).filter(|it| it.start == start) else {
                    break;
                };
                spot.siblings.extend(&level.siblings[spot.siblings.len()..]);
                reader.take(token, span);
            }
        }
        Some(cursor)
    }
}

impl<'a> Reader<'a> {
    fn level(&mut self) -> &mut Level<'a> {
        self.levels.last_mut().expect("the outermost level is never closed")
    }

    fn take(&mut self, token: Token, span: Span) {
        let Level { state, depth, .. } = *self.level();
        let is_outermost = self.levels.len() == 1;
        match (token, state) {
            (Token::Word | Token::Quoted, State::Key | State::Header) => {
                if self.previous != Token::Mark('.') {
                    self.keys.truncate(depth);
                }
                self.keys.push(&self.text[span]);
            }
            (Token::Mark(':' | '='), State::Key) => {
                let key = self.keys.get(depth).copied();
                self.level().siblings.extend(key);
                self.level().state = State::Value;
            }
            (Token::Mark('['), State::Key | State::Header) if is_outermost => {
                self.keys.clear();
                *self.level() = Level { start: span.end, state: State::Header, ..Level::default() };
            }
            (Token::Mark('\n'), State::Header) => {
                (self.level().depth, self.level().state) = (self.keys.len(), State::Key);
            }
            (Token::Mark(open @ ('[' | '{')), _) => {
                let state = if open == '[' { State::List } else { State::Key };
                let depth = self.keys.len();
                self.levels.push(Level { start: span.end, depth, state, siblings: Vec::new() });
            }
            (Token::Mark(']' | '}'), _) if !is_outermost => {
                self.keys.truncate(depth);
                self.levels.pop();
            }
            // In JSON, the value may start on the next line.
            (Token::Mark('\n'), _) if self.previous == Token::Mark(':') => return,
            (Token::Mark(',' | '\n'), State::Key | State::Value) => {
                self.keys.truncate(depth);
                self.level().state = State::Key;
            }
            _ => {}
        }
        self.previous = token;
    }

    fn cursor(&mut self, (token, word): (Token, Span), next: Option<Token>) -> Option<Cursor<'a>> {
        let has_ended =
            matches!(self.previous, Token::Word | Token::Quoted | Token::Mark(']' | '}'));
        if has_ended || token == Token::Comment {
            return None;
        }
        let spot = match (self.level().state, token) {
            (State::Header, _) => Spot::Header(word),
            (State::Key, _) => Spot::Key(self.key_spot(token, word, next)),
            (_, Token::Quoted) => Spot::Value(word.start, Surround::Quotes),
            (State::List, _) => Spot::Value(word.start, Surround::List),
            (State::Value, _) => Spot::Value(word.start, Surround::Nothing),
        };
        Some(Cursor { keys: self.keys.clone(), spot })
    }

    fn key_spot(&mut self, token: Token, mut word: Span, next: Option<Token>) -> KeySpot<'a> {
        let frame = match (token, self.format) {
            _ if matches!(next, Some(Token::Mark(':' | '=' | '.'))) => ["", ""],
            (Token::Quoted, format) => {
                word.end += usize::from(self.text[word.end..].starts_with('"'));
                ["", if format == Format::Toml { "\" = " } else { "\": " }]
            }
            (_, Format::Toml) => ["", " = "],
            _ => ["\"", "\": "],
        };
        KeySpot { word, frame, siblings: self.level().siblings.clone() }
    }
}
