//! Reading invalid YAML one top-level key at a time, and naming each error's cause.

use std::borrow::Cow;

use granit_parser::ErrorKind;

use super::{Failure, parse_strictly};
use crate::{Entry, Node, Parsed, Problem, ProblemKind, Span, Style, Value, line_at, lines};

/// Reading stops after this many errors.
const MAX_PROBLEMS: usize = 100;
/// Keys past this many are read together.
const MAX_CHUNKS: usize = 1000;

pub(super) fn by_key(text: &str, within: Span) -> Parsed<'_> {
    let mut parsed = Parsed::new(Node::new(within, Value::Unknown));
    let mut entries = Vec::new();
    for chunk in chunks(text, within) {
        match parse_strictly(text, chunk) {
            Ok(Parsed { root: Node { value: Value::Map(found), .. }, anchors, .. }) => {
                entries.extend(found);
                parsed.anchors.extend(anchors);
            }
            Ok(Parsed { root: Node { value: Value::Null, .. }, .. }) => {}
            Err(Failure::Syntax(error)) if uses_earlier_anchor(text, within, chunk, &error) => {
                entries.extend(recovered(text, chunk, None));
            }
            other => {
                let problem = diagnose(text, chunk, other.err());
                entries.extend(recovered(text, chunk, problem.value));
                parsed.problems.push(problem);
            }
        }
        if parsed.problems.len() == MAX_PROBLEMS {
            break;
        }
    }
    if parsed.problems.is_empty()
        && let Err(failure) = parse_strictly(text, within)
    {
        parsed.problems.push(in_parsers_words(text, within, &failure));
    }
    parsed.root.value = Value::Map(entries);
    parsed
}

fn uses_earlier_anchor(
    text: &str,
    within: Span,
    chunk: Span,
    error: &granit_parser::ScanError,
) -> bool {
    let alias = &text[offset_of(text, chunk, error)..chunk.end];
    let name = alias.trim_start_matches('*').split([' ', ',', ']', '}', '\r', '\n']).next();
    matches!(error.kind(), ErrorKind::UnknownAnchor)
        && name.is_some_and(|name| text[within.start..chunk.start].contains(&format!("&{name}")))
}

/// The key of a line that starts with `key:` and a blank.
pub fn key_of(line: &str) -> Option<&str> {
    let (key, rest) = split_key(line)?;
    rest.strip_prefix(':').filter(|value| value.is_empty() || value.starts_with([' ', '\t']))?;
    Some(key)
}

/// The first word of a line and the rest from its colon on, however that colon is spelt.
fn split_key(line: &str) -> Option<(&str, &str)> {
    let end = line.find(|c: char| !(c.is_alphanumeric() || "_-.$/\"'".contains(c)))?;
    let (key, rest) = (&line[..end], line[end..].trim_start_matches(' '));
    let is_key = !key.is_empty() && !key.starts_with('-') && !rest.starts_with("://");
    (is_key && rest.starts_with([':', '：'])).then_some((key, rest))
}

/// Splits before each key at the margin, except inside markup such as `<example>`.
fn chunks(text: &str, within: Span) -> Vec<Span> {
    let starts_with = |prefix: &'static str| {
        lines(text, within)
            .map(|(line, _)| line)
            .filter(move |&line| text[line].starts_with(prefix))
    };
    let markup = starts_with("<").next().zip(starts_with("</").last());
    let in_markup = |at| markup.is_some_and(|(first, last)| first.start <= at && at <= last.start);
    let mut starts = vec![within.start];
    for (line, _) in lines(text, within).skip(1) {
        let is_key = split_key(&text[line]).is_some_and(|(key, _)| key.is_ascii());
        if is_key && !in_markup(line.start) {
            starts.push(line.start);
        }
    }
    starts.truncate(MAX_CHUNKS);
    starts.push(within.end);
    starts.windows(2).map(|pair| Span::new(pair[0], pair[1])).collect()
}

/// The key of a line and the value after it, up to `end` but for closing comment lines.
fn key_and_value(text: &str, start: usize, end: usize) -> Option<(Span, Span)> {
    let (key, rest) = split_key(text[start..end].trim_start_matches([' ', '\t']))?;
    let value = Span::of(text, rest.strip_prefix([':', '：'])?);
    let filled = |line: &Span| !text[*line].trim().is_empty() && !text[*line].starts_with('#');
    let last = lines(text, value).map(|(line, _)| line).filter(filled).last();
    let value = Span::new(value.start, last.map_or(value.start, |line| line.end));
    Some((Span::of(text, key), value.trimmed(text)))
}

/// The entry that a broken chunk stands for: its text if `mendable` is the whole value.
fn recovered(text: &str, chunk: Span, mendable: Option<Span>) -> Option<Entry<'_>> {
    let (key_span, span) = key_and_value(text, chunk.start, chunk.end)?;
    let value = if mendable == Some(span) {
        let parts: Vec<_> = text[span].lines().map(str::trim).filter(|s| !s.is_empty()).collect();
        Value::String(Cow::Owned(parts.join(" ")))
    } else {
        Value::Unknown
    };
    let key = Cow::Borrowed(text[key_span].trim_matches(['"', '\'']));
    Some(Entry { key, key_span, value: Node { span, value, style: Style::Recovered } })
}

fn offset_of(text: &str, chunk: Span, error: &granit_parser::ScanError) -> usize {
    let offset = chunk.start + error.marker().byte_offset().unwrap_or(0);
    text.floor_char_boundary(offset.min(chunk.start + text[chunk].trim_end().len()))
}

fn diagnose(text: &str, chunk: Span, failure: Option<Failure>) -> Problem {
    let top = key_and_value(text, chunk.start, chunk.end);
    let problem = |kind, span, value| Problem { kind, span, key: top.map(|(key, _)| key), value };
    if let Some((key, _)) = top {
        let colon = Span::new(key.end, chunk.end).trimmed(text).start;
        if text[colon..].starts_with('：') {
            return problem(ProblemKind::WideColon, Span::at(colon, '：'.len_utf8()), None);
        }
        if key.start == chunk.start
            && key_of(&text[key.start..line_at(text, key.start).end]).is_none()
        {
            let is_odd_space = |c: char| c.is_whitespace() && !c.is_ascii();
            let end = text.len() - text[colon + 1..].trim_start_matches(is_odd_space).len();
            return problem(ProblemKind::MissingSpace, Span::new(colon, end), None);
        }
    }
    let Some(failure) = failure else {
        let first = line_at(text, chunk.trimmed(text).start);
        return problem(ProblemKind::UnindentedLine, first, None);
    };
    let Failure::Syntax(error) = &failure else { return in_parsers_words(text, chunk, &failure) };
    let at = offset_of(text, chunk, error);
    if let Some((line, _)) = lines(text, chunk).find(|(line, _)| text[*line].starts_with('\t'))
        && line.start <= at
    {
        return problem(ProblemKind::TabIndent, Span::at(line.start, 1), None);
    }
    if let Some(line) = unindented_line(text, chunk) {
        let value = top.map(|(_, value)| value).filter(|&value| is_prose(text, value));
        return problem(ProblemKind::UnindentedLine, line, value);
    }
    // Text on the top-level key's own line is the value; otherwise the fault is in a nested key.
    let line = line_at(text, at);
    let owner = top
        .filter(|&(key, value)| value.start < line_at(text, key.start).end || is_prose(text, value))
        .or_else(|| key_and_value(text, line.start, line.end));
    owner.and_then(|(key, value)| in_value(text, key, value, at, error.kind())).unwrap_or_else(
        || Problem { key: top.map(|t| t.0), ..in_parsers_words(text, chunk, &failure) },
    )
}

fn unindented_line(text: &str, chunk: Span) -> Option<Span> {
    let at_margin = |line: &str| !line.is_empty() && !line.starts_with([' ', '\t', '#', ']', '}']);
    let value_is_below = text[line_at(text, chunk.start)].trim_end().ends_with(':');
    lines(text, chunk)
        .skip(1)
        .map(|(line, _)| line)
        .find(|&line| at_margin(&text[line]) && !(value_is_below && text[line].starts_with('-')))
}

/// Whether a value starts as unquoted text, and not as a list, a map or a block scalar.
fn is_prose(text: &str, value: Span) -> bool {
    let on_key_line = line_at(text, value.start).trimmed(text).start < value.start;
    let first = &text[value.start..line_at(text, value.start).end];
    text[value].starts_with(char::is_alphanumeric) && (on_key_line || key_of(first).is_none())
}

fn in_value(text: &str, key: Span, value: Span, at: usize, error: &ErrorKind) -> Option<Problem> {
    let written = &text[value];
    let first = Span::at(value.start, written.chars().next()?.len_utf8());
    let (kind, span, mendable) = match error {
        ErrorKind::RecursionLimitExceeded => return None,
        ErrorKind::UnknownQuotedScalarEscape | ErrorKind::InvalidQuotedScalarHexEscape => {
            (ProblemKind::BadEscape, value, false)
        }
        ErrorKind::UnclosedQuotedScalar => (ProblemKind::UnclosedQuote, value, false),
        ErrorKind::UnclosedFlowCollection { .. } => (ProblemKind::UnclosedBracket, value, false),
        _ if written.starts_with(['"', '\'']) => {
            let rest = Span::new(at.clamp(value.start, value.end), value.end);
            (ProblemKind::TextAfterQuote, rest, !written.ends_with(&text[first]))
        }
        _ if written.starts_with(['|', '>']) && written.contains('\n') => return None,
        _ if written.starts_with(['[', '{']) && written.contains('\n') => return None,
        _ if written.starts_with(|c| "[]{}@`%*&!,|>".contains(c)) || written.starts_with("- ") => {
            (ProblemKind::ReservedStart, first, true)
        }
        _ => (ProblemKind::UnquotedColon, Span::at(value.start + bare_colon(written)?, 1), true),
    };
    // An indented `key: value` under finished text is a slip of indentation, not part of the text.
    let line = line_at(text, span.start).trimmed(text);
    let indented_key = line.start > value.start
        && key_of(&text[line]).is_some_and(|key| key.len() == span.start - line.start);
    Some(Problem {
        kind,
        span,
        key: Some(key),
        value: (mendable && !indented_key).then_some(value),
    })
}

fn bare_colon(value: &str) -> Option<usize> {
    let ends_word = |at: usize| value[at + 1..].chars().next().is_none_or(char::is_whitespace);
    value.match_indices(':').map(|(at, _)| at).find(|&at| ends_word(at))
}

fn in_parsers_words(text: &str, chunk: Span, failure: &Failure) -> Problem {
    let (kind, at) = match failure {
        Failure::TooDeep => (ProblemKind::TooDeep, chunk.start),
        Failure::SecondDocument(at) => (ProblemKind::Other("a second document starts".into()), *at),
        Failure::Syntax(error) => match error.kind() {
            ErrorKind::RecursionLimitExceeded => (ProblemKind::TooDeep, chunk.start),
            _ => (ProblemKind::Other(error.info()), offset_of(text, chunk, error)),
        },
    };
    Problem { kind, span: line_at(text, at).trimmed(text), key: None, value: None }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::yaml::parse;

    #[test]
    fn names_the_cause_and_keeps_the_other_keys() {
        for (line, kind, blamed) in [
            ("b: one: two", ProblemKind::UnquotedColon, ":"),
            ("b: one\n  and two: three", ProblemKind::UnquotedColon, ":"),
            ("b:\n  c: one: two", ProblemKind::UnquotedColon, ":"),
            ("b: [x] [y]", ProblemKind::ReservedStart, "["),
            ("b: @me", ProblemKind::ReservedStart, "@"),
            ("b: *bold* move", ProblemKind::ReservedStart, "*"),
            ("b: \"x\" and y", ProblemKind::TextAfterQuote, "and y"),
            ("b: \"x", ProblemKind::UnclosedQuote, "\"x"),
            ("b: [x, y", ProblemKind::UnclosedBracket, "[x, y"),
            ("b: \"C:\\q\"", ProblemKind::BadEscape, "\"C:\\q\""),
            ("b: one\ntwo words", ProblemKind::UnindentedLine, "two words"),
            ("b: one\n<example>\nuser: x\n</example>", ProblemKind::UnindentedLine, "<example>"),
            ("b:one", ProblemKind::MissingSpace, ":"),
            ("b:\u{a0}one", ProblemKind::MissingSpace, ":\u{a0}"),
            ("b：one", ProblemKind::WideColon, "："),
            ("b:\n\t- x", ProblemKind::TabIndent, "\t"),
        ] {
            for newline in ["\n", "\r\n"] {
                let text = &*format!("a: 1\n{line}\nz: 2\n").replace('\n', newline);
                let parsed = parse(text, Span::of(text, text));
                let found: Vec<_> =
                    parsed.problems.iter().map(|p| (&p.kind, &text[p.span])).collect();
                assert_eq!(found, [(&kind, blamed)], "{text}");
                let keys: Vec<_> = parsed.root.entries().iter().map(|entry| &entry.key).collect();
                assert_eq!(keys, ["a", "b", "z"], "{text}");
            }
        }
    }

    #[test]
    fn deep_nesting_is_one_problem() {
        for text in [format!("a: {}", "[".repeat(50_000)), format!("a:\n {}x", "- ".repeat(50_000))]
        {
            let parsed = parse(&text, Span::of(&text, &text));
            assert_eq!(parsed.problems.len(), 1);
            assert_eq!(parsed.problems[0].kind, ProblemKind::TooDeep);
        }
    }
}
