//! What one host makes of a file's frontmatter, where that may not be what the author meant.
//!
//! The steps are the host's own: cut the block out, parse it, repair it and parse again, fall back.
//! Ordinary frontmatter reads the same everywhere, and takes none of them.

mod cut;
mod fallback;
mod parser;
mod repair;

use std::borrow::Cow;
use std::rc::Rc;

use rustc_hash::FxHashSet;
use skillsift_hosts::{Fallback, Profile, Reader, Repair};
use skillsift_syntax::{Entry, Frontmatter, Node, Opening, Span, Value};

pub use cut::{closes, opens};

use super::Document;

/// How far the host gets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParseStatus {
    /// It sees no opening line.
    NoBlock,
    Unclosed,
    Invalid,
    /// It rewrote the block, which is invalid all the same.
    InvalidAfterRepair,
    Parsed,
    Repaired,
    /// It takes `name` and `description` from their lines.
    ReadByLine,
}

impl ParseStatus {
    pub fn has_keys(self) -> bool {
        matches!(self, Self::Parsed | Self::Repaired | Self::ReadByLine)
    }
}

#[derive(Debug)]
pub struct Reading {
    pub status: ParseStatus,
    /// The text that the host takes for frontmatter; empty if it sees none.
    pub block: Span,
    pub body_start: usize,
    /// The line of `block`, counted from 0, at which its parser first stopped.
    pub error_line: Option<usize>,
    /// Valid YAML for the keys that it ends up with.
    yaml: String,
    /// Values that replace those in `yaml`.
    texts: Vec<(&'static str, String)>,
}

impl Reading {
    fn of_file(reader: &Reader, text: &str) -> Self {
        let (block, body_start) = match cut::block(reader, text) {
            Ok(found) => found,
            Err(status) => return Self::new(status),
        };
        let mut reading = match &reader.repair {
            // That repair looks for the block afresh, and wants both fences in their usual form.
            Some(Repair::BlockColons) if !cut::is_usual(text, block) => {
                Self::parsed(reader, &text[block], None)
            }
            _ => Self::of_block(reader, &text[block]),
        };
        if block.end == text.len() && !reading.status.has_keys() {
            reading.status = ParseStatus::Unclosed;
        }
        Self { block, body_start, ..reading }
    }

    /// What the host makes of `yaml`, once it has cut that out.
    pub fn of_block(reader: &Reader, yaml: &str) -> Self {
        Self::parsed(reader, yaml, reader.repair)
    }

    fn parsed(reader: &Reader, written: &str, repair: Option<Repair>) -> Self {
        let block = &*written.replace("\r\n", "\n").replace('\r', "\n");
        let first = parser::parse(reader, block);
        let mut reading = match &first {
            Ok(yaml) => Self { yaml: yaml.clone(), ..Self::new(ParseStatus::Parsed) },
            Err(line) => Self { error_line: Some(*line), ..Self::new(ParseStatus::Invalid) },
        };
        if let Some(repair) = repair.filter(|&repair| repair::is_needed(repair, &reading)) {
            let repaired = repair::apply(repair, reader, block, written);
            match parser::parse(reader, &repaired) {
                Ok(yaml) => (reading.status, reading.yaml) = (ParseStatus::Repaired, yaml),
                Err(_) if first.is_ok() => {}
                // That repair also rewrites CRLF, which counts as a change.
                Err(_)
                    if repaired == block
                        && !(repair == Repair::BlockColons
                            && written.trim_end().contains('\r')) => {}
                Err(_) => reading.status = ParseStatus::InvalidAfterRepair,
            }
        }
        match reader.fallback {
            Some(Fallback::Lines) if !has_both_as_text(&reading.keys()) => {
                (reading.status, reading.yaml) = (ParseStatus::ReadByLine, String::new());
                reading.texts = fallback::by_line(block);
            }
            Some(Fallback::Text) => reading.texts = fallback::as_text(&reading.keys(), block),
            _ => {}
        }
        reading
    }

    fn new(status: ParseStatus) -> Self {
        let (yaml, texts) = (String::new(), Vec::new());
        Self { status, block: Span::default(), body_start: 0, error_line: None, yaml, texts }
    }

    /// The keys that the host has, each once. Their spans are not those of the file.
    pub fn keys(&self) -> Node<'_> {
        let mut entries = match parser::tree(&self.yaml).value {
            Value::Map(entries) => entries,
            _ => Vec::new(),
        };
        entries.extend(self.texts.iter().map(|(key, text)| Entry {
            key: Cow::Borrowed(key),
            key_span: Span::default(),
            value: Node::new(Span::default(), Value::String(Cow::Borrowed(text))),
        }));
        let mut seen = FxHashSet::default();
        entries.reverse();
        entries.retain(|entry| seen.insert(entry.key.clone()));
        entries.reverse();
        Node::new(Span::default(), Value::Map(entries))
    }
}

impl Document<'_> {
    /// `None` where the host reads the keys just as [`Self::data`] has them, or is not modelled.
    pub fn reading(&self, profile: &'static Profile) -> Option<Rc<Reading>> {
        let (reader, block) = (profile.reader.as_ref()?, self.frontmatter.as_ref()?);
        let falls_back = reader.fallback.is_some() && !has_both_as_text(self.data());
        if *self.is_ordinary.get_or_init(|| is_ordinary(self.text(), block)) && !falls_back {
            return None;
        }
        let mut known = self.readings.borrow_mut();
        let found = known.iter().position(|(other, _)| std::ptr::eq(*other, reader));
        let index = found.unwrap_or_else(|| {
            known.push((reader, Rc::new(Reading::of_file(reader, self.text()))));
            known.len() - 1
        });
        Some(known[index].1.clone())
    }

    /// Calls `look` with the keys as the host has them.
    pub fn with_keys<T>(&self, profile: &'static Profile, look: impl FnOnce(&Node<'_>) -> T) -> T {
        match self.reading(profile) {
            Some(reading) => look(&reading.keys()),
            None => look(self.data()),
        }
    }
}

fn has_both_as_text(keys: &Node<'_>) -> bool {
    ["name", "description"].iter().all(|key| keys.get(key).is_some_and(|it| it.string().is_some()))
}

/// Whether the block has none of the things on which hosts differ.
fn is_ordinary(text: &str, block: &Frontmatter<'_>) -> bool {
    let (yaml, data) = (&text[block.yaml], &block.data);
    let has_usual_fences = block.opening == Opening::FirstLine
        && block.open.start == 0
        && block.close.is_some_and(|close| &text[close] == "---");
    let head = &text.as_bytes()[..block.body_start];
    let is_odd = |at: usize| match head[at] {
        b'\n' => false,
        b'\r' => head.get(at + 1) != Some(&b'\n'),
        byte => byte.is_ascii_control(),
    };
    let mut is_plain = data.root.get("description").is_none_or(|value| !value.is_map());
    data.root.walk(&mut |node| {
        let runs_on =
            || text[node.span].starts_with(['"', '\'', '[', '{']) && text[node.span].contains('\n');
        is_plain &= !parser::repeats_a_key(node) && !runs_on();
    });
    has_usual_fences
        && is_plain
        && data.root.is_map()
        && data.problems.is_empty()
        && data.anchors.is_empty()
        && !yaml.contains("---")
        && !(0..head.len()).any(is_odd)
}
