//! YAML with spans. Aliases are never expanded, so a tree is no larger than its text.

mod recover;

use std::borrow::Cow;

use granit_parser::{Event, Options, Parser, ScalarStyle, ScanError, StructureStyle};

use crate::{Entry, MAX_DEPTH, Node, Parsed, Span, Style, Value};

pub use recover::key_of;

/// Reads `text[within]`. After an error each top-level key is read by itself.
pub fn parse(text: &str, within: Span) -> Parsed<'_> {
    parse_strictly(text, within).unwrap_or_else(|_| recover::by_key(text, within))
}

/// Whether a line that continues a quoted value or a list in brackets must be indented.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Indentation {
    /// No, as libyaml and PyYAML have it.
    Lenient,
    /// Yes, as the YAML specification has it.
    Strict,
}

/// Reads all of `text`, or gives the offset of its first error.
pub fn parse_valid(text: &str, indentation: Indentation) -> Result<Parsed<'_>, usize> {
    read(text, Span::of(text, text), indentation).map_err(|failure| match failure {
        Failure::Syntax(error) => error.marker().byte_offset().unwrap_or(0).min(text.len()),
        Failure::SecondDocument(offset) => offset,
        Failure::TooDeep => 0,
    })
}

/// The YAML spelling of `value` as a one-line string, in whichever quotes need fewer escapes.
pub fn quote(value: &str) -> String {
    if value.contains(['"', '\\']) && !value.contains(char::is_control) {
        format!("'{}'", value.replace('\'', "''"))
    } else {
        crate::json::quote(value)
    }
}

enum Failure {
    Syntax(ScanError),
    TooDeep,
    SecondDocument(usize),
}

fn parse_strictly(text: &str, within: Span) -> Result<Parsed<'_>, Failure> {
    read(text, within, Indentation::Lenient)
}

fn read(text: &str, within: Span, indentation: Indentation) -> Result<Parsed<'_>, Failure> {
    let mut options = Options::default();
    options.strict_indentation = indentation == Indentation::Strict;
    options.emit_comments = false;
    let parser = Parser::new_from_str_with_options(&text[within], options);
    let mut builder = Builder { text, open: Vec::new(), root: None, anchors: Vec::new() };
    for event in parser {
        let (event, place) = event.map_err(Failure::Syntax)?;
        let span = Span::from(place.byte_range().unwrap_or_default()).shifted(within.start);
        builder.take(event, span)?;
    }
    let root = builder.root.unwrap_or(Node::new(Span::empty(within.start), Value::Null));
    Ok(Parsed { anchors: builder.anchors, ..Parsed::new(root) })
}

struct Builder<'a> {
    text: &'a str,
    /// The lists and maps being filled, each with the key that waits for its value.
    open: Vec<(Node<'a>, Option<Node<'a>>)>,
    root: Option<Node<'a>>,
    anchors: Vec<Span>,
}

impl<'a> Builder<'a> {
    fn take(&mut self, event: Event<'a>, span: Span) -> Result<(), Failure> {
        match event {
            Event::Scalar { value, style, anchor_id, tag, .. } => {
                self.anchors.extend((anchor_id != 0 || tag.is_some()).then_some(span));
                let mut node = self.scalar(value, style, span);
                if node.style == Style::Plain
                    && node.string().is_some()
                    && tag.is_none()
                    && let Some(typed) = core_type(&self.text[span])
                {
                    node.value = typed;
                }
                self.add(node);
            }
            Event::Alias { .. } => {
                self.anchors.push(span);
                self.add(Node::new(span, Value::Unknown));
            }
            Event::SequenceStart { style, anchor_id, tag, .. } => {
                self.anchors.extend((anchor_id != 0 || tag.is_some()).then_some(span));
                self.start(Value::List(Vec::new()), style, span)?;
            }
            Event::MappingStart { style, anchor_id, tag, .. } => {
                self.anchors.extend((anchor_id != 0 || tag.is_some()).then_some(span));
                self.start(Value::Map(Vec::new()), style, span)?;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(span),
            Event::DocumentStart { .. } if self.root.is_some() => {
                return Err(Failure::SecondDocument(span.start));
            }
            _ => {}
        }
        Ok(())
    }

    fn start(
        &mut self,
        value: Value<'a>,
        style: StructureStyle,
        span: Span,
    ) -> Result<(), Failure> {
        if self.open.len() == MAX_DEPTH {
            return Err(Failure::TooDeep);
        }
        let style = if style == StructureStyle::Flow { Style::Flow } else { Style::Plain };
        self.open.push((Node { span: Span::empty(span.start), value, style }, None));
        Ok(())
    }

    fn end(&mut self, closer: Span) {
        let Some((mut node, _)) = self.open.pop() else { return };
        if node.style == Style::Flow && self.text[closer.start..].starts_with([']', '}']) {
            node.span.end = closer.start + 1;
        }
        self.add(node);
    }

    fn add(&mut self, mut node: Node<'a>) {
        let Some((parent, waiting)) = self.open.last_mut() else {
            self.root = Some(node);
            return;
        };
        if let Some(key) = waiting.as_ref().filter(|_| node.span.is_empty()) {
            let colon = self.text[key.span.end..].starts_with(':');
            node.span = Span::empty(key.span.end + usize::from(colon));
        }
        parent.span.end = parent.span.end.max(node.span.end);
        match (&mut parent.value, waiting.take()) {
            (Value::Map(entries), Some(key)) => {
                let name = match key.value {
                    Value::String(name) => name,
                    _ => Cow::Borrowed(&self.text[key.span]),
                };
                entries.push(Entry { key: name, key_span: key.span, value: node });
            }
            (Value::List(items), _) => items.push(node),
            _ => *waiting = Some(node),
        }
    }

    fn scalar(&self, value: Cow<'a, str>, style: ScalarStyle, span: Span) -> Node<'a> {
        let (span, style) = match style {
            ScalarStyle::Plain { implicit: true, .. } => {
                return Node::new(Span::empty(span.start), Value::Null);
            }
            ScalarStyle::Plain { .. } => (span, Style::Plain),
            ScalarStyle::SingleQuoted { .. } => (span, Style::SingleQuoted),
            ScalarStyle::DoubleQuoted { .. } => (span, Style::DoubleQuoted),
            _ => (self.block_span(span), Style::Block),
        };
        Node { span, value: Value::String(value), style }
    }

    /// The parser's span holds only the content; ours starts at the `|` or `>`.
    fn block_span(&self, content: Span) -> Span {
        let after_key = match self.open.last() {
            Some((_, Some(key))) => key.span.end,
            Some((parent, None)) => parent.span.end,
            None => content.start,
        };
        let header = self.text.get(after_key..content.start).and_then(|gap| gap.find(['|', '>']));
        let start = header.map_or(content.start, |at| after_key + at);
        Span::of(self.text, self.text[start..content.end].trim_end())
    }
}

/// What the YAML 1.2 core schema reads an unquoted scalar as, unless that is a string.
pub fn core_type(text: &str) -> Option<Value<'_>> {
    let all = |digits: &str, radix| !digits.is_empty() && digits.chars().all(|c| c.is_digit(radix));
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true, text)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false, text)),
        ".nan" | ".NaN" | ".NAN" => Some(Value::Float(text)),
        _ if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.') => None,
        _ if all(unsigned, 10)
            || text.strip_prefix("0x").is_some_and(|digits| all(digits, 16))
            || text.strip_prefix("0o").is_some_and(|digits| all(digits, 8)) =>
        {
            Some(Value::Integer(text))
        }
        _ if matches!(unsigned, ".inf" | ".Inf" | ".INF") || text.parse::<f64>().is_ok() => {
            Some(Value::Float(text))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(text: &str) -> Vec<&str> {
        let parsed = parse(text, Span::of(text, text));
        assert_eq!(parsed.problems, []);
        parsed.root.entries().iter().map(|entry| &text[entry.value.span]).collect()
    }

    #[test]
    fn spans_are_bytes_and_hold_exactly_the_value() {
        let text = "é: \"😀\"  # \"c\"\nb: [x, y] # c\nc: >-\n  one\n\nd:\ne:\n  - 1\n  - 2\n\nf: a\n  b # c\n";
        let expected = ["\"😀\"", "[x, y]", ">-\n  one", "", "- 1\n  - 2", "a\n  b"];
        assert_eq!(written(text), expected);
    }

    #[test]
    fn only_unquoted_scalars_have_a_type() {
        let text = "[1, '1', 1.5, 1.2.3, True, yes, ~, 0x1f]";
        let parsed = parse(text, Span::of(text, text));
        let types: Vec<_> = parsed.root.items().iter().map(Node::type_name).collect();
        let (number, string) = ("a number", "text");
        assert_eq!(types, [number, string, number, string, "a boolean", string, "empty", number]);
    }

    #[test]
    fn aliases_are_listed_and_not_expanded() {
        let text = "a: &x [1, 2]\nb: *x\n";
        let parsed = parse(text, Span::of(text, text));
        assert_eq!(parsed.root.get("b").unwrap().value, Value::Unknown);
        assert_eq!(parsed.anchors.len(), 2);
    }

    #[test]
    fn quoted_text_reads_back_unchanged() {
        for value in ["a: b", "say \"hi\"", "it's C:\\dir", "two\nlines \"x\"", "#1"] {
            let text = quote(value);
            assert_eq!(parse(&text, Span::of(&text, &text)).root.string(), Some(value));
        }
    }
}
