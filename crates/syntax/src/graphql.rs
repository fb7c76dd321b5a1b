//! The calls in a GraphQL document, with spans.

use std::borrow::Cow;

use apollo_parser::cst::{self, CstNode};
use apollo_parser::{Parser, SyntaxKind, SyntaxNode};

use crate::{Entry, MAX_DEPTH, Node, Parsed, Problem, ProblemKind, Span, Style, Value};

/// Reads a document into a map from each field that has arguments, in the order written, to those
/// arguments. A nested field's key is `parent.field`. A variable is [`Value::Unknown`]. Only the
/// first error is kept, since the later ones mostly follow from it.
pub fn parse(text: &str) -> Parsed<'_> {
    let tree = Parser::new(text).recursion_limit(MAX_DEPTH).parse();
    let problems = tree.errors().min_by_key(|error| error.index()).map(|error| {
        let start = text.floor_char_boundary(error.index());
        let length = if error.is_eof() { 0 } else { error.data().len() };
        let kind = match error.is_limit() {
            true => ProblemKind::TooDeep,
            false => ProblemKind::Other(in_symbols(error.message())),
        };
        let span = Span::new(start, text.ceil_char_boundary(start + length));
        Problem { kind, span, key: None, value: None }
    });
    let document = tree.document();
    // The tree leaves out what the lexer refused, which would shift every later span.
    let in_step = |node: &SyntaxNode| {
        let whole = usize::from(document.syntax().text_range().end()) == text.len();
        whole || text.get(range(node).range()).is_some_and(|written| node.text() == written)
    };
    let fields = document.syntax().descendants().filter_map(cst::Field::cast);
    let called = fields.filter(|field| field.arguments().is_some_and(|all| in_step(all.syntax())));
    let calls = called.filter_map(|field| call(text, &field)).collect();
    let root = Node::new(Span::of(text, text), Value::Map(calls));
    Parsed { problems: problems.into_iter().collect(), ..Parsed::new(root) }
}

/// The parser's message, with brackets in place of its names for them.
fn in_symbols(message: &str) -> String {
    let symbols = [("L_CURLY", "`{`"), ("R_CURLY", "`}`"), ("R_PAREN", "`)`"), ("R_BRACK", "`]`")];
    symbols.iter().fold(message.to_owned(), |message, (name, symbol)| message.replace(name, symbol))
}

fn call<'a>(text: &'a str, field: &cst::Field) -> Option<Entry<'a>> {
    let (name, arguments) = (field.name()?, field.arguments()?);
    let parent = field.syntax().ancestors().skip(1).find_map(cst::Field::cast);
    let key = match parent.and_then(|parent| parent.name()) {
        Some(parent) => format!("{}.{}", parent.text(), name.text()),
        None => name.text().to_string(),
    };
    let entries = arguments.arguments().filter_map(|one| entry(text, one.name()?, one.value()?));
    let value = Value::Map(entries.collect());
    let value = Node { span: span(arguments.syntax()), value, style: Style::Flow };
    Some(Entry { key: key.into(), key_span: span(name.syntax()), value })
}

fn entry(text: &str, name: cst::Name, value: cst::Value) -> Option<Entry<'_>> {
    let key_span = span(name.syntax());
    Some(Entry { key: text.get(key_span.range())?.into(), key_span, value: convert(text, value) })
}

fn convert(text: &str, value: cst::Value) -> Node<'_> {
    let span = span(value.syntax());
    let written = &text[span];
    let (value, style) = match value {
        cst::Value::StringValue(string) => {
            let style =
                if written.starts_with("\"\"\"") { Style::Block } else { Style::DoubleQuoted };
            (Value::String(Cow::Owned(string.into())), style)
        }
        cst::Value::EnumValue(_) => (Value::String(written.into()), Style::Plain),
        cst::Value::IntValue(_) => (Value::Integer(written), Style::Plain),
        cst::Value::FloatValue(_) => (Value::Float(written), Style::Plain),
        cst::Value::BooleanValue(_) => (Value::Bool(written == "true", written), Style::Plain),
        cst::Value::NullValue(_) => (Value::Null, Style::Plain),
        cst::Value::Variable(_) => (Value::Unknown, Style::Plain),
        cst::Value::ListValue(list) => {
            (Value::List(list.values().map(|item| convert(text, item)).collect()), Style::Flow)
        }
        cst::Value::ObjectValue(object) => {
            let fields = object.object_fields();
            let entries = fields.filter_map(|field| entry(text, field.name()?, field.value()?));
            (Value::Map(entries.collect()), Style::Flow)
        }
    };
    Node { span, value, style }
}

fn range(node: &SyntaxNode) -> Span {
    Span::new(node.text_range().start().into(), node.text_range().end().into())
}

/// A node's place, without the blanks, commas and comments that the parser attaches to its end.
fn span(node: &SyntaxNode) -> Span {
    use SyntaxKind::{COMMA, COMMENT, WHITESPACE};
    let whole = range(node);
    let mut backwards = std::iter::successors(node.last_token(), |token| token.prev_token());
    let last = backwards.find(|token| !matches!(token.kind(), WHITESPACE | COMMA | COMMENT));
    let end = last.map_or(whole.end, |token| token.text_range().end().into());
    Span::new(whole.start, end.max(whole.start))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arguments_become_a_tree() {
        let text =
            "\u{feff}mutation { a { x: b(id: $id , input: { n: \"é\" # c\n l: [1, on] }) } }";
        let parsed = parse(text);
        assert_eq!(parsed.problems, []);
        let written = |keys: &[&str]| &text[parsed.root.at(keys).unwrap().span];
        assert_eq!(written(&["a.b", "id"]), "$id");
        assert_eq!(written(&["a.b", "input", "n"]), "\"é\"");
        assert_eq!(written(&["a.b", "input", "l"]), "[1, on]");
        assert_eq!(parsed.root.at(&["a.b", "id"]).unwrap().value, Value::Unknown);
    }

    #[test]
    fn a_damaged_document_gives_one_problem_and_true_spans() {
        for text in ["{ a(b: \"\\q é\") c(d: \"é\") }", "{ é a(b: \"é\") }", "{ a(b: { c: \"é\""]
        {
            let parsed = parse(text);
            assert_eq!(parsed.problems.len(), 1, "{text}");
            parsed.root.walk(&mut |node| {
                assert!(node.string().is_none_or(|value| text[node.inner_span()] == *value));
            });
        }
    }

    #[test]
    fn deep_nesting_is_one_problem() {
        for opener in ["[", "{a:"] {
            let text = format!("{{ a(b: {}", opener.repeat(50_000));
            assert_eq!(parse(&text).problems.len(), 1);
        }
    }
}
