//! Strict JSON with spans.

use std::borrow::Cow;
use std::fmt::Write;

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::{Entry, Node, Parsed, Problem, ProblemKind, Span, Style, Value};

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// Reads JSON. After a slip such as a trailing comma the tree is still whole.
pub fn parse(text: &str) -> Parsed<'_> {
    let json = text.strip_prefix('\u{feff}').unwrap_or(text);
    let base = text.len() - json.len();
    let read =
        |options: &ParseOptions| match parse_to_ast(json, &CollectOptions::default(), options) {
            Ok(parsed) => Ok(parsed.value),
            Err(error) => {
                let at = |offset: usize| text.floor_char_boundary(base + offset);
                let span = Span::new(at(error.range().start), at(error.range().end));
                let kind = ProblemKind::Other(error.kind().to_string());
                Err(Problem { kind, span, key: None, value: None })
            }
        };
    let with = |allow_comments, allow_trailing_commas| {
        read(&ParseOptions { allow_comments, allow_trailing_commas, ..STRICT })
    };
    let (value, problems) = match read(&STRICT).map_err(|_| with(true, true)) {
        Ok(value) => (value, Vec::new()),
        // Hosts differ in which of these two they allow, so each is a problem of its own.
        Err(Ok(value)) => {
            let comment =
                with(false, true).err().map(|it| Problem { kind: ProblemKind::Comment, ..it });
            let comma = with(true, false)
                .err()
                .map(|it| Problem { kind: ProblemKind::TrailingComma, ..it });
            (value, comment.into_iter().chain(comma).collect())
        }
        Err(Err(problem)) => match read(&ParseOptions::default()) {
            Ok(Some(value)) => (Some(value), vec![problem]),
            _ => return Parsed::failed(problem.kind, problem.span),
        },
    };
    match value {
        Some(value) => Parsed { problems, ..Parsed::new(convert(text, base, value)) },
        None => Parsed::failed(ProblemKind::Empty, Span::empty(0)),
    }
}

/// Reads `text[within]` as JSON5, or says what is wrong with it.
pub fn parse_json5(text: &str, within: Span) -> Result<Node<'_>, String> {
    let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
    let parsed = parse_to_ast(&text[within], &CollectOptions::default(), &options);
    let value = parsed.map_err(|error| error.kind().to_string())?.value;
    Ok(convert(text, within.start, value.ok_or("There is no value")?))
}

/// `value` in double quotes, with the escapes that JSON, YAML and TOML share.
pub fn quote(value: &str) -> String {
    let mut quoted = String::from('"');
    for character in value.chars() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '\n' => quoted.push_str("\\n"),
            '\r' => quoted.push_str("\\r"),
            '\t' => quoted.push_str("\\t"),
            _ if character.is_control() => _ = write!(quoted, "\\u{:04x}", character as u32),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

fn convert<'a>(text: &'a str, base: usize, value: ast::Value<'a>) -> Node<'a> {
    let span = Span::new(value.start(), value.end()).shifted(base);
    let (value, style) = match value {
        ast::Value::StringLit(string) => (Value::String(string.value), Style::DoubleQuoted),
        ast::Value::NumberLit(number) if number.value.contains(['.', 'e', 'E']) => {
            (Value::Float(number.value), Style::Plain)
        }
        ast::Value::NumberLit(number) => (Value::Integer(number.value), Style::Plain),
        ast::Value::BooleanLit(flag) => (Value::Bool(flag.value, &text[span]), Style::Plain),
        ast::Value::NullKeyword(_) => (Value::Null, Style::Plain),
        ast::Value::Array(array) => {
            let items = array.elements.into_iter().map(|item| convert(text, base, item));
            (Value::List(items.collect()), Style::Flow)
        }
        ast::Value::Object(object) => {
            let entries = object.properties.into_iter().map(|property| Entry {
                key_span: Span::new(property.name.start(), property.name.end()).shifted(base),
                key: match property.name {
                    ObjectPropName::String(name) => name.value,
                    ObjectPropName::Word(name) => Cow::Borrowed(name.value),
                },
                value: convert(text, base, property.value),
            });
            (Value::Map(entries.collect()), Style::Flow)
        }
    };
    Node { span, value, style }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trailing_comma_is_a_problem_and_the_tree_survives() {
        let text = "\u{feff}{ \"é\": [1, true], }";
        let parsed = parse(text);
        assert_eq!(&text[parsed.problems[0].span], ",");
        assert_eq!(&text[parsed.root.get("é").unwrap().span], "[1, true]");
    }

    #[test]
    fn deep_nesting_is_one_problem() {
        assert_eq!(parse(&"[".repeat(50_000)).problems.len(), 1);
    }
}
