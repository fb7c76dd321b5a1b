//! How a host comes by `name` and `description` where YAML does not give it text.

use skillsift_syntax::{Node, Value, json};

use crate::words::unquoted;

const KEYS: [&str; 2] = ["name", "description"];

type Texts = Vec<(&'static str, String)>;

/// Each of the two from every line that starts with it, in any letter case and at any depth. A
/// description runs on to a blank line, a comment or a key that is not indented further.
pub(super) fn by_line(block: &str) -> Texts {
    let indent = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let (mut texts, mut lines) = (Texts::new(), block.lines().peekable());
    while let Some(line) = lines.next() {
        let (Some(name), Some((_, first))) = (known(line), line.split_once(':')) else { continue };
        let mut parts = vec![first.trim()];
        if name == "description" {
            parts.retain(|first| !["", ">", "|", ">-", "|-", ">+", "|+"].contains(first));
            let continues = |next: &&str| {
                let is_entry = key(next).is_some() && indent(next) <= indent(line);
                let is_text = next.trim_start().starts_with(|c| c != '#');
                is_text && !is_entry && known(next).is_none()
            };
            parts.extend(std::iter::from_fn(|| lines.next_if(continues)).map(str::trim));
        }
        texts.push((name, unquoted(&parts.join(" ")).to_owned()));
    }
    texts
}

fn known(line: &str) -> Option<&'static str> {
    let key = key(line)?;
    KEYS.into_iter().find(|known| key.eq_ignore_ascii_case(known))
}

fn key(line: &str) -> Option<&str> {
    let is_word = |word: &&str| {
        !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
    };
    line.split_once(':').map(|(key, _)| key.trim_matches([' ', '\t'])).filter(is_word)
}

/// A list or a map becomes JSON, unless its line holds a colon. That line, and one whose value is
/// null such as `description: #general`, is taken as it is written.
pub(super) fn as_text(keys: &Node<'_>, block: &str) -> Texts {
    let text = |name: &'static str| {
        let value = keys.get(name)?;
        let mut lines = block.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
        let written = unquoted(lines.next_back().unwrap_or_default().trim());
        match value.value {
            Value::List(_) | Value::Map(_) if !written.contains(':') => {
                Some((name, as_json(value)))
            }
            Value::List(_) | Value::Map(_) | Value::Null => Some((name, written.to_owned())),
            _ => None,
        }
    };
    KEYS.into_iter().filter_map(text).collect()
}

fn as_json(node: &Node<'_>) -> String {
    let joined = |parts: Vec<String>| parts.join(",");
    match &node.value {
        Value::String(text) => json::quote(text),
        Value::List(items) => format!("[{}]", joined(items.iter().map(as_json).collect())),
        Value::Map(entries) => {
            let entries = entries.iter().map(|it| json::quote(&it.key) + ":" + &as_json(&it.value));
            format!("{{{}}}", joined(entries.collect()))
        }
        _ => node.text().unwrap_or("null").to_owned(),
    }
}
