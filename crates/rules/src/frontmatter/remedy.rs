//! The help and the fix for a value that is at fault.

use skillsift_hosts::{Format, Key, Types};
use skillsift_model::words::{code, list, slug};
use skillsift_model::{Document, Edit, edits, path, suggest};
use skillsift_syntax::{Entry, Node, Style, Value, yaml};

use super::fault;
use crate::Finding;

pub(super) fn for_type(
    finding: &mut Finding,
    document: &Document<'_>,
    node: &Node<'_>,
    types: Types,
    safe: bool,
) {
    let written = &document.text()[node.span];
    let word = node.text().map(str::to_ascii_lowercase).unwrap_or_default();
    let truth = [("true", ["true", "yes", "on", "1"]), ("false", ["false", "no", "off", "0"])];
    let exact =
        truth.iter().find(|(_, spellings)| spellings.contains(&&*word)).map(|(truth, _)| *truth);
    let is_yaml = matches!(document.format, Format::Markdown | Format::Yaml);
    let (title, replacement, certain) = match &node.value {
        _ if types.has(Types::BOOL)
            && let Some(truth) = exact.or_else(|| suggest::nearest(&word, ["true", "false"])) =>
        {
            (format!("Write `{truth}`"), truth.to_owned(), exact.is_some())
        }
        Value::String(text)
            if types.has(Types::LIST) && !types.has(Types::STRING) && !text.contains('(') =>
        {
            let items = text.split([',', ' ', '\n']).filter(|item| !item.is_empty());
            let items: Vec<_> = items.map(|item| edits::string(document, item)).collect();
            ("Write a list".to_owned(), format!("[{}]", items.join(", ")), true)
        }
        Value::String(text)
            if (types.has(Types::INTEGER) || types.has(Types::NUMBER))
                && text.parse::<i64>().is_ok() =>
        {
            ("Remove the quotes".to_owned(), text.to_string(), true)
        }
        Value::Null => {
            finding.help("give it a value, or remove the key");
            return;
        }
        _ if types.has(Types::STRING)
            && !written.contains('\n')
            && (node.text().is_some() || (is_yaml && node.style == Style::Flow)) =>
        {
            let quoted =
                if is_yaml { yaml::quote(written) } else { skillsift_syntax::json::quote(written) };
            (
                "Put the value in quotes".to_owned(),
                quoted,
                node.text().is_some() || !written.contains([',', '"', '\'']),
            )
        }
        _ => {
            finding.help(format!("write {}", types.in_words()));
            return;
        }
    };
    finding.help(format!("write {}", code(&replacement))).fix(
        safe && certain,
        title,
        [Edit::replace(node.span, replacement)],
    );
}

pub(super) fn for_value(
    finding: &mut Finding,
    document: &Document<'_>,
    entry: &Entry<'_>,
    (key, node): (&Key, &Node<'_>),
    folder: &str,
) {
    let text = node.text().unwrap_or_default().trim();
    if let Some(meant) = fault::meant(text, key) {
        let is_slip = suggest::nearest(text, [meant]).is_some()
            && (!key.open || suggest::same_but_for_spelling(text, meant));
        let edit = edits::set_string(document, node, meant);
        finding.help(format!("did you mean `{meant}`?")).fix(
            is_slip && !key.grants,
            format!("Write `{meant}`"),
            [edit],
        );
    } else if !key.values.is_empty() && !key.open {
        finding.help(format!(
            "use {}",
            list(key.values.iter().map(|value| format!("`{value}`")), "or")
        ));
    } else {
        let own = (entry.key == "name" && path::name(&document.file.path) == "SKILL.md")
            .then(|| folder.to_owned());
        let mut candidates =
            own.into_iter().chain([key.prefix.clone() + &slug(text), slug(text).replace('-', "_")]);
        let is_name = ["name", "id", "icon"].contains(&&*entry.key);
        match candidates.find(|name| is_name && !name.is_empty() && fault::is_valid(name, key)) {
            Some(name) => finding.help(format!("write {}", code(&name))).unsafe_fix(
                format!("Write {}", code(&name)),
                edits::set_string(document, node, &name),
            ),
            None => {
                finding.help(format!("write {}", key.shape.as_deref().unwrap_or("another value")))
            }
        };
    }
}
