//! The hosts' YAML parsers, each as its differences from ours.

use rustc_hash::FxHashSet;
use skillsift_hosts::{Duplicates, Reader, YamlParser};
use skillsift_syntax::yaml::{self, Indentation};
use skillsift_syntax::{Node, Span, Value, line_at};

/// The keys that [`Duplicates::RefusedIfRead`] is about.
const READ_KEYS: [&str; 3] = ["name", "description", "metadata"];

/// Keeps a comma from being the first character of a value, until the value has been parsed.
const BEFORE_COMMA: char = '\u{2060}';

/// YAML that our parser reads as the host's reads `block`, or else the line of the first error.
pub(super) fn parse(reader: &Reader, block: &str) -> Result<String, usize> {
    let mut text: String =
        block.split_inclusive('\n').map(|it| respell(reader.parser, it)).collect();
    let indentation = match reader.parser {
        YamlParser::Strict | YamlParser::Bun => Indentation::Strict,
        _ => Indentation::Lenient,
    };
    if indentation == Indentation::Strict
        && let Some(indented) = indent_closing_brackets(&text)
    {
        text = indented;
    }
    let line_of = |offset: usize| text.as_bytes()[..offset].iter().filter(|&&b| b == b'\n').count();
    let parsed = yaml::parse_valid(&text, indentation).map_err(line_of)?;
    let knows_no_tags = matches!(reader.parser, YamlParser::JsYaml3 | YamlParser::JsYaml4);
    let tagged = parsed.anchors.iter().find(|&&value| knows_no_tags && has_own_tag(&text, value));
    let is_no_map = !matches!(parsed.root.value, Value::Map(_) | Value::Null);
    let fault = (tagged.copied())
        .or_else(|| refused_repeat(reader.duplicates, &parsed.root))
        .or(is_no_map.then_some(parsed.root.span));
    match fault {
        Some(span) => Err(line_of(span.start)),
        None => Ok(text),
    }
}

/// The tree of what [`parse`] has returned.
pub(super) fn tree(valid: &str) -> Node<'_> {
    let mut root = yaml::parse(valid, Span::of(valid, valid)).root;
    if let Value::Map(entries) = &mut root.value {
        for entry in entries {
            if let Some(text) = entry.value.string().and_then(|it| it.strip_prefix(BEFORE_COMMA)) {
                entry.value.value = Value::String(text.to_owned().into());
            }
        }
    }
    root
}

/// A line that only this parser accepts, in a spelling that ours does.
fn respell(parser: YamlParser, line: &str) -> String {
    let mut line = line.to_owned();
    if matches!(parser, YamlParser::Strict | YamlParser::Bun) {
        line = line.replace(|c: char| c.is_control() && !c.is_whitespace(), "\u{fffd}");
    }
    let key = yaml::key_of(&line).map(str::to_owned);
    let value = key.as_ref().and_then(|key| line[key.len()..].split_once(':'));
    match (parser, key.as_ref().zip(value.map(|(_, value)| value.trim_start()))) {
        // It counts only spaces as indentation.
        (YamlParser::JsYaml3, None) => line.trim_start_matches('\t').to_owned(),
        (YamlParser::JsYaml3, Some((key, value))) if value.starts_with("? ") => {
            format!("{key}:\n {value}")
        }
        (YamlParser::Bun, Some((key, value))) if value.starts_with(',') => {
            format!("{key}: {BEFORE_COMMA}{value}")
        }
        _ => line,
    }
}

/// The strict parsers let a closing bracket stand as far left as its key, though not an entry.
fn indent_closing_brackets(text: &str) -> Option<String> {
    let closes = |line: &str| line.trim_start().starts_with([']', '}']);
    let is_needed = text.lines().any(closes)
        && yaml::parse_valid(text, Indentation::Strict).is_err()
        && yaml::parse_valid(text, Indentation::Lenient).is_ok();
    let lines = text.split_inclusive('\n').flat_map(|it| [if closes(it) { " " } else { "" }, it]);
    is_needed.then(|| lines.collect())
}

/// Whether a tag such as `!x`, and not one of YAML's own such as `!!str`, stands before `value`.
fn has_own_tag(text: &str, value: Span) -> bool {
    let before = &text[line_at(text, value.start).start..value.start];
    let last = before.split_whitespace().next_back().unwrap_or_default();
    last.starts_with('!') && !last.starts_with("!!") && last != "!"
}

fn refused_repeat(duplicates: Duplicates, root: &Node<'_>) -> Option<Span> {
    match duplicates {
        Duplicates::LastWins => None,
        Duplicates::RefusedIfRead => repeat(root, |key| READ_KEYS.contains(&key)),
        Duplicates::Refused => {
            let mut first = None;
            root.walk(&mut |node| first = first.or_else(|| repeat(node, |_| true)));
            first
        }
    }
}

pub(super) fn repeats_a_key(node: &Node<'_>) -> bool {
    let entries = node.entries();
    match entries.len() {
        // Comparing a few keys with each other spares ordinary files a set.
        ..=16 => {
            (1..entries.len()).any(|at| entries[..at].iter().any(|it| it.key == entries[at].key))
        }
        _ => repeat(node, |_| true).is_some(),
    }
}

fn repeat(map: &Node<'_>, counts: impl Fn(&str) -> bool) -> Option<Span> {
    let mut seen = FxHashSet::default();
    let mut entries = map.entries().iter();
    entries.find(|entry| counts(&entry.key) && !seen.insert(&*entry.key)).map(|it| it.key_span)
}
