//! The help and the fix for a value that is at fault.

use skillsift_hosts::{Format, Key, Role, Split, Types};
use skillsift_model::words::{code, list, slug, truth};
use skillsift_model::{Edit, edits, path, suggest};
use skillsift_syntax::{Entry, Node, Span, Style, Value, json, yaml};

use super::{Wanted, fault, safety};
use crate::{Context, Fix, Safety, tools};

pub(super) struct Remedy {
    pub help: String,
    pub fix: Option<Fix>,
}

impl Remedy {
    pub fn help(help: impl Into<String>) -> Self {
        Self { help: help.into(), fix: None }
    }

    fn with_fix(self, safety: Safety, title: impl Into<String>, edit: Edit) -> Self {
        let safe = safety == Safety::Safe;
        Self {
            fix: Some(Fix { title: title.into(), safe, edits: vec![edit], rename_to: None }),
            ..self
        }
    }
}

pub(super) fn for_type(
    cx: &Context<'_>,
    entry: &Entry<'_>,
    key: &Key,
    node: &Node<'_>,
    types: Types,
) -> Remedy {
    let document = cx.document;
    let written = &document.text()[node.span];
    let word = node.text().map(str::to_ascii_lowercase).unwrap_or_default();
    let exact = truth(&word).map(|it| if it { "true" } else { "false" });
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
            let items = items_of(text, key);
            let are_words = items.iter().all(|item| !item.contains(' '));
            let items: Vec<_> = items.iter().map(|item| edits::string(document, item)).collect();
            ("Write a list".to_owned(), format!("[{}]", items.join(", ")), are_words)
        }
        Value::String(text)
            if (types.has(Types::INTEGER) || types.has(Types::NUMBER))
                && text.parse::<i64>().is_ok_and(|number| number.to_string() == *text) =>
        {
            ("Remove the quotes".to_owned(), text.to_string(), true)
        }
        Value::Null => return Remedy::help("give it a value, or remove the key"),
        // In quotes, a boolean or a number is still no tool.
        _ if key.role == Some(Role::GrantTools)
            && node.text().is_some()
            && types.has(Types::STRING) =>
        {
            return Remedy::help("name the tools, or remove the key");
        }
        // Quotes would leave a value that the host does not know either.
        _ if !key.values.is_empty() && node.text().is_some_and(|it| !fault::is_valid(it, key)) => {
            return for_value(cx, entry, key, node);
        }
        Value::List(items)
            if key.path.is_some() && types.has(Types::STRING) && items.len() == 1 =>
        {
            ("Write the path alone".to_owned(), document.text()[items[0].span].to_owned(), false)
        }
        _ if types.has(Types::STRING)
            && !written.contains('\n')
            && (node.text().is_some()
                || is_yaml && node.style == Style::Flow && node.span == entry.value.span) =>
        {
            let quoted = if is_yaml { yaml::quote(written) } else { json::quote(written) };
            // Outside a hint, `[a]` may be meant as a list, or be a template's placeholder.
            let is_hint = entry.key.ends_with("hint") && !written.contains([',', '"', '\'', '{']);
            let is_text = node.text().is_some() || is_hint;
            ("Put the value in quotes".to_owned(), quoted, is_text)
        }
        _ => return Remedy::help(format!("write {}", types.in_words())),
    };
    // A program that builds from the file may rely on the type.
    let safe = certain && safety::is_read_in_place(cx);
    Remedy::help(format!("write {}", code(&replacement))).with_fix(
        Safety::safe_if(safe),
        title,
        Edit::replace(node.span, replacement),
    )
}

/// For a list of tools where the host wants a map of switches, or the other way round.
pub(super) fn for_switches(
    cx: &Context<'_>,
    wanted: Wanted<'_>,
    entry: &Entry<'_>,
    node: &Node<'_>,
) -> Option<Remedy> {
    if wanted.key.role == Some(Role::GrantTools) && cx.document.format == Format::Markdown {
        let list = tools::from_switches(wanted.target, node)?;
        let whole = Span::new(entry.key_span.start, node.span.end).trimmed(cx.document.text());
        let remedy = Remedy::help(format!("write {}", code(&list)));
        return Some(remedy.with_fix(Safety::Unsafe, "Write a list", Edit::replace(whole, list)));
    }
    wanted.key.role.filter(|&role| role == Role::SwitchTools)?;
    let map = tools::as_switches(wanted.target.host, cx.document, node)?;
    let edit = Edit::replace(Span::new(entry.key_span.end, node.span.end), format!(": {map}"));
    Some(Remedy::help(format!("write {}", code(&map))).with_fix(
        Safety::Unsafe,
        "Write a map",
        edit,
    ))
}

/// Blanks part only names, such as `read grep`, and a program's arguments. The schedule `0 9,17 * * *` stays one item.
fn items_of<'t>(text: &'t str, key: &Key) -> Vec<&'t str> {
    let are_names = key.role.is_some() || !key.values.is_empty() || key.split != Split::Comma;
    let parts: Vec<_> = match () {
        () if text.starts_with('-') && !text.contains([',', '"', '\'']) => {
            text.split(' ').collect()
        }
        () if are_names => text.split([',', ' ', '\n']).collect(),
        () if text.contains(' ') && !text.contains(", ") => vec![text],
        () => text.split(',').collect(),
    };
    parts.into_iter().map(str::trim).filter(|item| !item.is_empty()).collect()
}

pub(super) fn for_value(cx: &Context<'_>, entry: &Entry<'_>, key: &Key, node: &Node<'_>) -> Remedy {
    let text = node.text().unwrap_or_default().trim();
    let write = |value| edits::set_string(cx.document, node, value);
    if let Some(meant) = fault::meant(text, key) {
        let remedy = Remedy::help(format!("did you mean `{meant}`?"));
        let is_alias = suggest::nearest(text, [meant]).is_none();
        if !is_alias && suggest::evident(text, key.values.iter().map(String::as_str)).is_none() {
            return remedy;
        }
        // In an open set, a name that looks like a slip may be one that skillsift does not know.
        let safe = !is_alias && !key.open && safety::is_read_in_place(cx);
        return remedy.with_fix(Safety::safe_if(safe), format!("Write `{meant}`"), write(meant));
    }
    if !key.values.is_empty() && !key.open {
        let values = key.values.iter().map(|value| format!("`{value}`"));
        return Remedy::help(format!("use {}", list(values, "or")));
    }
    let candidates = match &*entry.key {
        "name" | "id" => names_for(cx, text, key),
        "icon" => vec![slug(&spaced_at_capitals(text))],
        _ => Vec::new(),
    };
    match candidates.iter().find(|name| !name.is_empty() && fault::is_valid(name, key)) {
        Some(name) => Remedy::help(format!("write {}", code(name))).with_fix(
            Safety::Unsafe,
            format!("Write {}", code(name)),
            write(name),
        ),
        None => {
            let remedy =
                Remedy::help(format!("write {}", key.shape.as_deref().unwrap_or("another value")));
            let only =
                cx.targets.first().filter(|_| cx.targets.len() == 1 && key.missing.is_none());
            match only.and_then(|target| tools::drop_foreign_key(target, cx.document, entry)) {
                Some(edit) => remedy.with_fix(Safety::Unsafe, "Remove the key", edit),
                None => remedy,
            }
        }
    }
}

/// The item's place and the plain spellings of its name, unless a neighbour goes by them.
fn names_for(cx: &Context<'_>, text: &str, key: &Key) -> Vec<String> {
    let own = match path::name(&cx.item.path) {
        "SKILL.md" => Some(path::name(cx.item.folder())),
        file => Some(path::stem(file)).filter(|stem| suggest::same_but_for_spelling(stem, text)),
    };
    let spellings = [key.prefix.clone() + &slug(text), slug(text).replace('-', "_")];
    let names = own.map(str::to_owned).into_iter().chain(spellings);
    names.filter(|name| !cx.item.has_neighbour_named(cx.tree, name)).collect()
}

/// `ScrollText` becomes `Scroll Text`, and `Building2` becomes `Building 2`.
fn spaced_at_capitals(text: &str) -> String {
    let mut spaced = String::new();
    for character in text.chars() {
        if !character.is_lowercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(character);
    }
    spaced
}
