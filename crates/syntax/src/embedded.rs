//! The way back from a string's value to its spelling in a JSON or GraphQL file.

use crate::{Node, Span, Style, json};

/// Maps offsets in the value of one string to offsets in the file that holds it.
#[derive(Clone, Debug)]
pub struct StringMap {
    /// Pairs of a value offset and a file offset, from each of which both advance in step.
    steps: Vec<(usize, usize)>,
    /// A GraphQL `"""` string, which has no escapes and loses its indentation.
    block: bool,
}

impl StringMap {
    /// `node` is a string that was parsed from `text`.
    pub fn new(text: &str, node: &Node<'_>) -> Self {
        let block = node.style == Style::Block;
        let mut at = node.span.start + if block { 3 } else { 1 };
        let mut steps = vec![(0, at)];
        for (offset, character) in node.string().unwrap_or_default().char_indices() {
            let rest = &text[at..node.span.end];
            let is_next = |written| written == character || (written == '\r' && character == '\n');
            if block && let Some(dropped @ 1..) = rest.find(is_next) {
                at += dropped;
                steps.push((offset, at));
            }
            let escape = escape_length(rest).filter(|_| !block);
            let crlf = block && character == '\n' && text[at..].starts_with("\r\n");
            let written = escape.or(crlf.then_some(2));
            at = text.floor_char_boundary(
                (at + written.unwrap_or(character.len_utf8())).min(node.span.end),
            );
            steps.extend(written.map(|_| (offset + character.len_utf8(), at)));
        }
        Self { steps, block }
    }

    /// Where a part of the value is written.
    pub fn span(&self, inner: Span) -> Span {
        Span::new(self.offset(inner.start), self.offset(inner.end))
    }

    /// How to write `text` inside the string; `None` if that would depend on its indentation.
    pub fn spell(&self, text: &str) -> Option<String> {
        if self.block {
            return (!text.contains(['\n', '"'])).then(|| text.to_owned());
        }
        let quoted = json::quote(text);
        Some(quoted[1..quoted.len() - 1].to_owned())
    }

    fn offset(&self, inner: usize) -> usize {
        let (from, to) = self.steps[self.steps.partition_point(|step| step.0 <= inner) - 1];
        to + inner - from
    }
}

/// How many bytes spell the character that an escape at the start of `text` stands for.
fn escape_length(text: &str) -> Option<usize> {
    match text.as_bytes() {
        [b'\\', b'u', b'{', ..] => text.find('}').map(|end| end + 1),
        [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => Some(12),
        [b'\\', b'u', ..] => Some(6),
        [b'\\', ..] => Some(2),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graphql;

    fn written<'a>(text: &'a str, node: &Node<'_>, part: &str) -> &'a str {
        let start = node.string().unwrap().find(part).unwrap();
        &text[StringMap::new(text, node).span(Span::at(start, part.len()))]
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
    fn a_block_string_gets_its_indentation_back() {
        let text = "{ a(b: \"\"\"\r\n    one\\n\r\n\r\n      twö\r\n  \"\"\") }";
        let root = graphql::parse(text).root;
        let node = root.at(&["a", "b"]).unwrap();
        assert_eq!(node.string(), Some("one\\n\n\n  twö"));
        assert_eq!(["one\\n", "twö"].map(|part| written(text, node, part)), ["one\\n", "twö"]);
    }
}
