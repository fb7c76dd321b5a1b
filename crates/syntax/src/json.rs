//! Strict JSON with spans.

use std::borrow::Cow;
use std::fmt::Write;

use jsonc_parser::ast::{self, ObjectPropName};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use crate::{Entry, Node, Parsed, ProblemKind, Span, Style, Value};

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
    let read = |options: &ParseOptions| {
        let value = parse_to_ast(json, &CollectOptions::default(), options)?.value;
        Ok(value.map(|value| convert(text, base, value)))
    };
    let strict: Result<_, jsonc_parser::errors::ParseError> = read(&STRICT);
    match strict {
        Ok(Some(root)) => Parsed::new(root),
        Ok(None) => Parsed::failed(ProblemKind::Other("the file is empty".into()), Span::empty(0)),
        Err(error) => {
            let at = |offset: usize| text.floor_char_boundary(base + offset);
            let span = Span::new(at(error.range().start), at(error.range().end));
            let failed = Parsed::failed(ProblemKind::Other(error.kind().to_string()), span);
            match read(&ParseOptions::default()) {
                Ok(Some(root)) => Parsed { root, ..failed },
                _ => failed,
            }
        }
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
