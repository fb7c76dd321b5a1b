//! The way back from a string's value to its spelling in a JSON, YAML, TOML or GraphQL file.

use crate::{Node, Span, Style, json, line_at};

/// Maps offsets in the value of one string to offsets in the file that holds it.
#[derive(Clone, Debug)]
pub struct StringMap {
    /// Pairs of a value offset and a file offset, from each of which both advance in step.
    steps: Vec<(usize, usize)>,
    in_double_quotes: bool,
    /// The marks that need no escape where it is not.
    plain_marks: &'static str,
}

/// The language of the file around a string. In TOML, unlike GraphQL, `"""` allows escapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WrittenIn {
    Toml,
    Other,
}

impl StringMap {
    /// `node` is a string that was parsed from `text`.
    pub fn new(text: &str, node: &Node<'_>, language: WrittenIn) -> Self {
        let is_toml = language == WrittenIn::Toml;
        let (written, end) = (&text[node.span], node.span.end);
        let in_double_quotes = node.style == Style::DoubleQuoted;
        let escape = (in_double_quotes || is_toml && written.starts_with('"')).then_some('\\');
        let mut at = match node.style {
            Style::Block if written.starts_with(['|', '>']) => {
                line_at(text, node.span.start).end.min(end)
            }
            Style::Block => node.span.start + 3,
            _ => node.inner_span().start,
        };
        let mut steps = vec![(0, at)];
        for (offset, character) in node.string().unwrap_or_default().char_indices() {
            let (dropped, length) = find_spelling(&text[at..end], character, escape);
            if dropped > 0 {
                steps.push((offset, at + dropped));
            }
            let start = at + dropped;
            at = text.floor_char_boundary((start + length).min(end));
            if at != start + character.len_utf8() {
                steps.push((offset + character.len_utf8(), at));
            }
        }
        let plain_marks = if is_toml { " -_./!$(){}" } else { " -_./" };
        Self { steps, in_double_quotes, plain_marks }
    }

    /// Where a part of the value is written.
    pub fn span(&self, inner: Span) -> Span {
        Span::new(self.offset(inner.start), self.offset(inner.end))
    }

    /// How to write `text` inside the string; `None` if that would depend on the text around it.
    pub fn spell(&self, text: &str) -> Option<String> {
        if !self.in_double_quotes {
            let is_plain =
                text.chars().all(|c| c.is_alphanumeric() || self.plain_marks.contains(c));
            return is_plain.then(|| text.to_owned());
        }
        let quoted = json::quote(text);
        Some(quoted[1..quoted.len() - 1].to_owned())
    }

    fn offset(&self, inner: usize) -> usize {
        let (from, to) = self.steps[self.steps.partition_point(|step| step.0 <= inner) - 1];
        to + inner - from
    }
}

/// How many bytes of indentation and the like come before the next `character` of the value, and
/// how many spell it.
fn find_spelling(rest: &str, character: char, escape: Option<char>) -> (usize, usize) {
    let found = rest.char_indices().find_map(|(at, written)| {
        let is_folded = matches!(written, '\r' | '\n') && matches!(character, ' ' | '\n');
        let length = match written {
            _ if Some(written) == escape => escape_length(&rest[at..])?,
            _ if written == character || is_folded => written.len_utf8(),
            _ => return None,
        };
        Some((at, length))
    });
    found.unwrap_or((rest.len(), 0))
}

/// `None` for a backslash that only joins two lines.
fn escape_length(escape: &str) -> Option<usize> {
    match &escape.as_bytes()[1..] {
        [b'\r' | b'\n', ..] => None,
        [b'u', b'{', ..] => escape.find('}').map(|end| end + 1),
        [b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => Some(12),
        [b'U', ..] => Some(10),
        [b'u', ..] => Some(6),
        [b'x', ..] => Some(4),
        _ => Some(2),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{graphql, toml, yaml};

    fn written<'a>(text: &'a str, node: &Node<'_>, part: &str) -> &'a str {
        let start = node.string().unwrap().find(part).unwrap();
        &text[StringMap::new(
            text,
            node,
            if text.starts_with("a =") { WrittenIn::Toml } else { WrittenIn::Other },
        )
        .span(Span::at(start, part.len()))]
    }

    #[test]
    fn json_escapes_are_followed() {
        let text = r#" "a\n\u00e9é \ud83d\ude00 \"end\"" "#;
        let node = json::parse(text).root;
        for (part, spelling) in
            [("a", "a"), ("\néé", r"\n\u00e9é"), ("😀", r"\ud83d\ude00"), ("\"end\"", r#"\"end\""#)]
        {
            assert_eq!(written(text, &node, part), spelling);
        }
    }

    #[test]
    fn every_spelling_of_a_string_leads_to_its_words() {
        let in_yaml = [
            "a: > # one\n  one\n\n    twö\n",
            "a: 'it''s one\n  twö'",
            "a: one\r\n  twö",
            "a: \"\\x41 one \\\n  twö\"",
        ];
        let in_toml = ["a = \"\"\"\n\\U0001F600 one \\\n   twö\"\"\"", "a = '''\\n one\ntwö'''"];
        let yaml = in_yaml.map(|text| (text, yaml::parse(text, Span::of(text, text))));
        for (text, parsed) in yaml.into_iter().chain(in_toml.map(|text| (text, toml::parse(text))))
        {
            let node = parsed.root.get("a").unwrap();
            assert_eq!(["one", "twö"].map(|part| written(text, node, part)), ["one", "twö"]);
        }
    }

    #[test]
    fn a_bad_escape_splits_no_character() {
        let text = "\"a\\İ\"";
        let node = json::parse(text).root;
        let map = StringMap::new(text, &node, WrittenIn::Other);
        for (offset, character) in node.string().unwrap().char_indices() {
            assert!(text.get(map.span(Span::at(offset, character.len_utf8())).range()).is_some());
        }
    }

    #[test]
    fn a_block_string_gets_its_indentation_back() {
        let text = "{ a(b: \"\"\"\r\n    one\\n\r\n\r\n      twö\r\n  \"\"\") }";
        let root = graphql::parse(text).root;
        let node = root.at(&["a", "b"]).unwrap();
        assert_eq!(node.string(), Some("one\\n\n\n  twö"));
        assert_eq!(["one\\n", "twö"].map(|part| written(text, node, part)), ["one\\n", "twö"]);
    }
}
