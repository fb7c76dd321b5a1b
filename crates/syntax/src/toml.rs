//! TOML with spans.

use toml::de::{DeTable, DeValue};

use crate::{Entry, Node, Parsed, Problem, ProblemKind, Span, Style, Value};

/// Reads TOML. Only the first error is kept, since the later ones mostly follow from it.
pub fn parse(text: &str) -> Parsed<'_> {
    let (table, errors) = DeTable::parse_recoverable(text);
    let root = convert(text, Span::of(text, text), DeValue::Table(table.into_inner()));
    let problems = errors.first().map(|error| {
        let range = error.span().unwrap_or_default();
        Problem {
            kind: ProblemKind::Other(error.message().to_owned()),
            span: Span::new(
                text.floor_char_boundary(range.start),
                text.ceil_char_boundary(range.end),
            ),
            key: None,
            value: None,
        }
    });
    Parsed { problems: problems.into_iter().collect(), ..Parsed::new(root) }
}

fn convert<'a>(text: &'a str, span: Span, value: DeValue<'a>) -> Node<'a> {
    let written = text.get(span.range()).unwrap_or_default();
    let style = match written.as_bytes() {
        [b'"', b'"', b'"', ..] | [b'\'', b'\'', b'\'', ..] => Style::Block,
        // A string that is never closed has no last quote to leave out of its inner span.
        [b'"', .., b'"'] => Style::DoubleQuoted,
        [b'\'', .., b'\''] => Style::SingleQuoted,
        [b'[' | b'{', ..] => Style::Flow,
        _ => Style::Plain,
    };
    let child =
        |value: toml::Spanned<DeValue<'a>>| convert(text, value.span().into(), value.into_inner());
    let value = match value {
        DeValue::String(string) => Value::String(string),
        DeValue::Integer(_) => Value::Integer(written),
        DeValue::Float(_) => Value::Float(written),
        DeValue::Boolean(flag) => Value::Bool(flag, written),
        DeValue::Datetime(_) => Value::Unknown,
        DeValue::Array(items) => Value::List(items.into_iter().map(child).collect()),
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| {
                let (key_span, mut value) = (Span::from(key.span()), child(value));
                // After an error, the parser may give a key a value that has no place.
                if value.span.end < key_span.start {
                    value.span = key_span;
                }
                Entry { key_span, key: key.into_inner(), value }
            });
            Value::Map(entries.collect())
        }
    };
    let mut node = Node { span, value, style };
    // The parser's span of a table is only its header.
    let ends = node.entries().iter().map(|entry| entry.span().end);
    node.span.end =
        ends.chain(node.items().iter().map(|item| item.span.end)).fold(span.end, usize::max);
    node
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_after_an_error_are_still_read() {
        let text = "a = nonsense\n[b]\nc = 'é'\n";
        let parsed = parse(text);
        assert_eq!(&text[parsed.problems[0].span], "nonsense");
        assert_eq!(&text[parsed.root.at(&["b", "c"]).unwrap().inner_span()], "é");
    }

    #[test]
    fn a_table_that_is_never_closed_stays_at_its_key() {
        let parsed = parse("a = 1\nb =c/d.e\n[f\ng = 2\n");
        for entry in parsed.root.entries() {
            let line = crate::line_at("a = 1\nb =c/d.e\n[f\ng = 2\n", entry.key_span.start);
            assert!(entry.value.span.start >= line.start, "{entry:?}");
        }
    }

    #[test]
    fn an_unclosed_string_keeps_its_last_character_whole() {
        for text in ["a = \"café", "a = 'café"] {
            assert!(text[parse(text).root.get("a").unwrap().inner_span()].ends_with("café"));
        }
    }
}
