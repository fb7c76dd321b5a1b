//! What hosts rewrite in a block that does not parse, before they try once more.

use skillsift_hosts::{Reader, Repair};
use skillsift_syntax::yaml::{self, Indentation};
use skillsift_syntax::{Node, ProblemKind, Span, json};

use super::{Reading, parser};
use crate::words::unquoted;

pub(super) fn is_needed(repair: Repair, first: &Reading) -> bool {
    // That host parses straight into text, so `description: {a: b}` fails as bad syntax does.
    let is_map = || first.keys().get("description").is_some_and(Node::is_map);
    !first.status.has_keys() || (repair == Repair::QuoteColons && is_map())
}

/// `block` is `written` with LF for its line ends.
pub(super) fn apply(repair: Repair, reader: &Reader, block: &str, written: &str) -> String {
    if repair == Repair::QuoteSigns && written.contains('\r') && block.lines().any(is_doubtful) {
        return block.split('\n').map(untabbed).collect::<Vec<_>>().join("\n");
    }
    let lines: Vec<_> = block.split('\n').collect();
    let mut text_indent = None;
    let rewritten = lines.iter().enumerate().map(|(index, &line)| {
        let new = match repair {
            Repair::QuoteSigns => quote_signs(line),
            Repair::QuoteColons => quote_colons(line, &mut text_indent),
            Repair::BlockColons => block_colons(line),
            Repair::QuoteProse => quote_prose(reader, &lines[index..]),
        };
        new.unwrap_or_else(|| line.to_owned())
    });
    rewritten.collect::<Vec<_>>().join("\n")
}

/// `argument-hint: [a] [b]` is quoted, and so is `description: |`, which breaks its block.
fn quote_signs(line: &str) -> Option<String> {
    if line.starts_with('\t') {
        return Some(untabbed(line));
    }
    let (key, value) =
        line.split_once(':').filter(|(_, it)| it.starts_with(char::is_whitespace))?;
    let value = value.trim_start();
    let is_key =
        !key.is_empty() && key.chars().all(|c| c.is_ascii_alphabetic() || "_-".contains(c));
    let has_sign = value.contains(|c| "{}[]*&#!|>%@`".contains(c)) || value.contains(": ");
    let is_quoted_or_list = || {
        let is_list = value.starts_with('[') && value.ends_with(']');
        (is_list || value.starts_with(['"', '\''])) && is_valid(value)
    };
    (is_key && has_sign && unquoted(value) == value && !is_quoted_or_list())
        .then(|| format!("{key}: {}", json::quote(value)))
}

/// With CRLF, nothing is quoted if one value might mean something as YAML: a comment, a tag, an
/// alias, a block, a map, or a bracket that is still open.
fn is_doubtful(line: &str) -> bool {
    let value = line.split_once(':').map_or("", |(_, value)| value.trim());
    let is_yaml = match value.as_bytes() {
        [b'*', second, ..] => second.is_ascii_alphanumeric(),
        [b'[', ..] => !value.ends_with(']'),
        [b'{', ..] => !value.contains('}') || is_valid(value),
        _ => value.starts_with(['"', '\'', '!', '&', '|', '>', '#']),
    };
    !line.starts_with('\t') && (is_yaml || value.contains(" #")) && quote_signs(line).is_some()
}

fn untabbed(line: &str) -> String {
    let rest = line.trim_start_matches('\t');
    "  ".repeat(line.len() - rest.len()) + rest
}

/// `text_indent` is that of the key whose `|` or `>` text is being passed over.
fn quote_colons(line: &str, text_indent: &mut Option<usize>) -> Option<String> {
    let indent = line.len() - line.trim_start_matches(' ').len();
    if text_indent.is_some_and(|key| indent > key || line.trim().is_empty()) {
        return None;
    }
    let entry = line
        .split_once(':')
        .filter(|(key, rest)| !key.trim().is_empty() && rest.starts_with(char::is_whitespace));
    let value = entry.map_or("", |(_, rest)| before_comment(rest).trim());
    *text_indent = value.starts_with(['|', '>']).then_some(indent);
    let has_colon = value.split(':').skip(1).any(|after| after.starts_with(char::is_whitespace));
    let is_broken = has_colon || (value.starts_with(['[', '{', '@', '`']) && !is_valid(value));
    let (key, _) = entry.filter(|_| is_broken && !value.starts_with(['|', '>', '"', '\'']))?;
    Some(format!("{key}: '{}'", value.replace('\'', "''")))
}

fn before_comment(text: &str) -> &str {
    let mut hashes = text.match_indices('#').map(|(at, _)| &text[..at]);
    hashes.find(|before| before.ends_with(char::is_whitespace)).unwrap_or(text)
}

fn block_colons(line: &str) -> Option<String> {
    let (key, value) = line.split_once(':').map(|(key, value)| (key.trim_end(), value.trim()))?;
    let is_key = key.starts_with(|c: char| !c.is_ascii_digit())
        && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    (is_key && value.contains(':') && !value.starts_with(['"', '\'']))
        .then(|| format!("{key}: |-\n  {value}"))
}

/// Rewrites the first of `lines`, if the entry that it starts is one that does not parse.
fn quote_prose(reader: &Reader, lines: &[&str]) -> Option<String> {
    let (key, value) = lines[0].split_once(':').map(|(key, it)| (unquoted(key), it.trim()))?;
    let is_prose =
        key == "description" || (["summary", "read_when"].contains(&key) && value.contains(": "));
    let is_block_start = value.starts_with(['|', '>'])
        && value[1..].chars().all(|c| c.is_ascii_digit() || "+-".contains(c));
    if !is_prose || value.is_empty() || is_block_start || yaml::key_of(lines[0]).is_none() {
        return None;
    }
    let more =
        lines[1..].iter().take_while(|line| line.is_empty() || line.starts_with([' ', '\t']));
    let entry = lines[..=more.count()].join("\n");
    let is_broken = parser::parse(reader, &entry).is_err();
    // The error of a quote that is never closed lies on the block's last line.
    let problems = yaml::parse(lines[0], Span::of(lines[0], lines[0])).problems;
    let is_elsewhere = problems.first().is_some_and(|it| it.kind == ProblemKind::UnclosedQuote)
        && lines[1..].iter().any(|line| !line.is_empty());
    (is_broken && !is_elsewhere).then(|| format!("{key}: {}", json::quote(unquoted(value))))
}

fn is_valid(value: &str) -> bool {
    yaml::parse_valid(value, Indentation::Lenient).is_ok()
}
