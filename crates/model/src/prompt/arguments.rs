//! Which text is a placeholder for an argument, and what it becomes.

use memchr::{memchr_iter, memmem};
use skillsift_hosts::ArgumentSyntax;
use skillsift_syntax::{Span, line_before};

use super::{Slot, SlotKind};
use crate::{Document, Target};

/// How far from a field the rest of its awk program is looked for.
const REACH: usize = 200;
/// Each `$` is compared with at most this many names.
const MAX_NAMES: usize = 100;

/// The placeholders for arguments and their escapes, in order.
pub fn argument_slots(target: &Target, document: &Document<'_>) -> Vec<Slot> {
    let Some(syntax) = target.profile.body.arguments else { return Vec::new() };
    let (text, start) = (document.text(), document.body().start);
    let body = &text.as_bytes()[start..];
    let dollars = memchr_iter(b'$', body).map(|at| start + at);
    let slot = |at, (length, kind)| Slot { span: Span::at(at, length), kind };
    match syntax {
        ArgumentSyntax::Whole => memmem::find_iter(body, syntax.all())
            .map(|at| slot(start + at, (syntax.all().len(), SlotKind::AllArguments)))
            .collect(),
        ArgumentSyntax::Positional => {
            dollars.filter_map(|at| Some(slot(at, positional(&text[at..])?))).collect()
        }
        ArgumentSyntax::Indexed => {
            let names = names(document);
            let found = dollars.filter_map(|at| {
                let backslashes = text[..at].bytes().rev().take_while(|&it| it == b'\\').count();
                let placeholder = indexed(text, at, &names);
                let is_escapable = placeholder.is_some() || number(&text[at + 1..]).is_some();
                match backslashes {
                    1 if is_escapable => Some(slot(at - 1, (1, SlotKind::Escape))),
                    _ if backslashes % 2 == 1 => None,
                    _ => Some(slot(at, placeholder?)),
                }
            });
            found.collect()
        }
    }
}

/// The digits that start `text`: how many they are, and their value.
fn number(text: &str) -> Option<(usize, usize)> {
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    (digits > 0).then(|| (digits, text[..digits].parse().unwrap_or(usize::MAX)))
}

fn is_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn positional(rest: &str) -> Option<(usize, SlotKind)> {
    let all = ArgumentSyntax::Positional.all();
    let numbered = number(&rest[1..]).map(|(digits, it)| (digits + 1, SlotKind::Numbered(it)));
    numbered.or(rest.starts_with(all).then_some((all.len(), SlotKind::AllArguments)))
}

/// The names under `arguments`. A comma is part of a name, and a number is no name.
fn names<'a>(document: &'a Document<'_>) -> Vec<&'a str> {
    let Some(value) = document.data().get("arguments") else { return Vec::new() };
    let listed = value.items().iter().filter_map(|item| item.string());
    let names = listed.chain(value.string().into_iter().flat_map(str::split_whitespace));
    names.filter(|name| !name.bytes().all(|byte| byte.is_ascii_digit())).take(MAX_NAMES).collect()
}

fn indexed(text: &str, at: usize, names: &[&str]) -> Option<(usize, SlotKind)> {
    let (rest, all) = (&text[at + 1..], ArgumentSyntax::Indexed.all());
    let stands = |name: &str| {
        rest.strip_prefix(name).is_some_and(|it| !it.starts_with(|c| is_word(c) || c == '['))
    };
    let named = names.iter().enumerate().rev().filter(|(_, name)| stands(name));
    if let Some((place, name)) = named.max_by_key(|(_, name)| name.len()) {
        return Some((name.len() + 1, SlotKind::Named(place)));
    }
    if let Some(after) = text[at..].strip_prefix(all) {
        let index = after.strip_prefix('[').and_then(number);
        return Some(match index.filter(|(digits, _)| after[digits + 1..].starts_with(']')) {
            Some((digits, index)) => (all.len() + digits + 2, SlotKind::Indexed(index)),
            None => (all.len(), SlotKind::AllArguments),
        });
    }
    let (1, digit) = number(rest)? else { return None };
    let is_kept = is_price(&text[..at], &rest[1..]) || is_printed_field(text, at);
    (!is_kept).then_some((2, SlotKind::Numbered(digit)))
}

/// `$1.50`, `$1,000`, `$1k` and `US$1` are prices; `$1,5`, `$1/day` and `USD$1` are not.
fn is_price(before: &str, after: &str) -> bool {
    let digits_after = |mark| after.strip_prefix(mark).and_then(number).map(|(digits, _)| digits);
    let capitals = before.bytes().rev().take(3).take_while(u8::is_ascii_uppercase).count();
    let has_currency = matches!(capitals, 1 | 2)
        && !before[..before.len() - capitals].ends_with(|c| is_word(c) || c == '-');
    after.starts_with(is_word)
        || digits_after('.').is_some()
        || digits_after(',') == Some(3)
        || has_currency
}

/// `awk -F: '{print $1, $2}'` prints fields and does no more; `awk 'NR>1 {print $1}'` does more.
fn is_printed_field(text: &str, at: usize) -> bool {
    let Some((call, head)) = line_before(text, at, REACH).rsplit_once("'{") else { return false };
    let after = &text[at..text.floor_char_boundary(at + REACH)];
    let (Some(head), Some((tail, _))) =
        (head.trim_start().strip_prefix("print"), after.split_once("}'"))
    else {
        return false;
    };
    let is_field = |it: &str| {
        number(it.trim_end_matches([' ', ',']))
            .is_some_and(|(digits, _)| it[digits..].trim_matches([' ', ',']).is_empty())
    };
    let fields = [head, tail].concat();
    let Some((before, options)) = call.rsplit_once("awk ") else { return false };
    let separator = options.trim_start().strip_prefix("-F");
    let is_one_word = |it: &str| {
        let it = it.trim();
        !it.contains('$') && (!it.contains(' ') || it.len() == 3 && it.starts_with(['\'', '"']))
    };
    fields.trim_start().strip_prefix('$').is_some_and(|it| it.split('$').all(is_field))
        && !before.strip_suffix(['g', 'm', 'n']).unwrap_or(before).ends_with(is_word)
        && call.ends_with(' ')
        && separator.map_or(options.trim().is_empty(), is_one_word)
}

/// What the user typed after the name.
pub(super) struct Given<'a> {
    pub typed: &'a str,
    syntax: Option<ArgumentSyntax>,
    words: Vec<String>,
    highest: usize,
}

impl<'a> Given<'a> {
    pub fn new(target: &Target, typed: &'a str, slots: &[Slot]) -> Self {
        let numbers = slots.iter().map(|slot| match slot.kind {
            SlotKind::Numbered(number) => number,
            _ => 0,
        });
        let plainly = || typed.split_whitespace().map(str::to_owned).collect();
        let (words, highest) = (split(typed).unwrap_or_else(plainly), numbers.max().unwrap_or(0));
        Self { typed, syntax: target.profile.body.arguments, words, highest }
    }

    /// `None` where the text stays, or is no argument.
    pub fn value(&self, kind: SlotKind) -> Option<String> {
        let word = |index: usize| self.words.get(index).cloned();
        match kind {
            SlotKind::AllArguments => Some(self.typed.to_owned()),
            SlotKind::Named(place) => Some(word(place).unwrap_or_default()),
            SlotKind::Numbered(number) if self.syntax == Some(ArgumentSyntax::Positional) => {
                Some(match number.checked_sub(1) {
                    None if self.highest == 0 => self.words.last().cloned().unwrap_or_default(),
                    None => "undefined".to_owned(),
                    Some(index) if number == self.highest => {
                        self.words.get(index..).unwrap_or_default().join(" ")
                    }
                    Some(index) => word(index).unwrap_or_default(),
                })
            }
            SlotKind::Numbered(index) | SlotKind::Indexed(index) => word(index),
            SlotKind::Escape | SlotKind::Variable(_) => None,
        }
    }
}

/// Words, which quotes and backslashes hold together; `None` if a quote stays open. This is not
/// shell: `|`, `;` and `#` are words like any other.
fn split(typed: &str) -> Option<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut characters = typed.chars();
    while let Some(character) = characters.next() {
        match (quote, character) {
            (Some(open), _) if open == character => quote = None,
            (None, '"' | '\'') => (quote, word) = (Some(character), word.or(Some(String::new()))),
            (None, '\\') => word.get_or_insert_default().extend(characters.next()),
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    quote.is_none().then_some(words)
}
