//! Comparing one value with what one host wants of it.

use skillsift_hosts::{Key, Profile, Role, Scalars, Types};
use skillsift_model::suggest;
use skillsift_syntax::{Node, Style, Value};
use unicode_normalization::UnicodeNormalization;

use super::Wanted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    Empty,
    WrongType(Types),
    /// Not one of the key's values, or not of its pattern.
    Invalid,
    TooSmall(i64),
    TooLarge {
        size: i64,
        limit: i64,
        unit: &'static str,
    },
    /// Longer than the host's listing shows.
    Cut {
        size: i64,
        limit: i64,
        unit: &'static str,
    },
}

/// What is wrong with a value or its items, each with the node at fault.
pub(super) fn find<'n>(node: &'n Node<'n>, wanted: &Wanted<'_>) -> Vec<(&'n Node<'n>, Fault)> {
    let Wanted { key, profile, .. } = *wanted;
    let is_empty = |text: &str| text.is_empty() || (!key.takes_blanks && text.trim().is_empty());
    let is_blank = node.value == Value::Null || node.string().is_some_and(is_empty);
    let needs_value = [&key.missing, &key.missing_in_package, &key.empty, &key.null]
        .iter()
        .any(|it| it.is_some());
    if node.value == Value::Unknown
        || key.role == Some(Role::Effects)
        || (is_blank && key.may_be_empty)
    {
        return Vec::new();
    }
    if is_blank && needs_value {
        return vec![(node, Fault::Empty)];
    }
    // Only a host that checks types minds a key that is left without a value.
    if node.value == Value::Null
        && node.span.is_empty()
        && profile.scalars == Scalars::Text
        && !key.typed
    {
        return Vec::new();
    }
    let is_true_boolean = key.typed && key.types.has(Types::BOOL) && node.boolean().is_some();
    if !(is_true_boolean || has_type(node, key.types, profile))
        || (key.typed && is_other_scalar(node, key.types))
    {
        return vec![(node, Fault::WrongType(key.types))];
    }
    let item_types = key.items.unwrap_or(match key.keys.is_empty() {
        _ if key.types == Types::ANY => Types::ANY,
        true => Types::STRING,
        false => Types::MAP,
    });
    let mut faults = Vec::new();
    for item in node.items() {
        if !has_type(item, item_types, profile) || key.typed && is_other_scalar(item, item_types) {
            faults.push((item, Fault::WrongType(item_types)));
        } else if item.text().is_some_and(|text| !is_valid(text, key)) {
            faults.push((item, Fault::Invalid));
        }
    }
    let valid = |text: &str| match key.types.has(Types::LIST) {
        true => text.split(',').all(|item| is_valid(item, key)),
        false => is_valid(text, key),
    };
    if !is_blank && node.text().is_some_and(|text| !valid(text)) {
        faults.push((node, Fault::Invalid));
    }
    faults.extend(measure(node, wanted).map(|fault| (node, fault)));
    faults
}

/// A number or a boolean for text, or anything but `true` and `false` for a boolean.
fn is_other_scalar(node: &Node<'_>, types: Types) -> bool {
    match node.value {
        Value::String(_) => !types.has(Types::STRING),
        Value::Bool(..) => !types.has(Types::BOOL),
        Value::Integer(_) | Value::Float(_) => {
            !types.has(Types::INTEGER) && !types.has(Types::NUMBER)
        }
        _ => false,
    }
}

pub(super) fn has_type(node: &Node<'_>, types: Types, profile: &Profile) -> bool {
    let as_text = profile.scalars == Scalars::Text;
    let listed = |word: &str| {
        let same = |known: &String| {
            known == word || (profile.booleans_any_case && known.eq_ignore_ascii_case(word))
        };
        profile.booleans.iter().any(same)
    };
    if types.has(Types::BOOL) && !profile.booleans.is_empty() && node.text().is_some_and(listed) {
        return true;
    }
    match &node.value {
        Value::Unknown => true,
        Value::Null => types.has(Types::NULL),
        Value::List(_) => types.has(Types::LIST),
        Value::Map(_) => types.has(Types::MAP),
        Value::Bool(..) if types.has(Types::BOOL) && profile.booleans.is_empty() => true,
        Value::Integer(_) if types.has(Types::INTEGER) || types.has(Types::NUMBER) => true,
        Value::Float(_) if types.has(Types::NUMBER) => true,
        Value::Bool(..) | Value::Integer(_) | Value::Float(_) => {
            as_text && types.has(Types::STRING)
        }
        Value::String(text) if node.style == Style::Plain && is_typed(text, profile.scalars) => {
            types.has(Types::BOOL)
        }
        Value::String(text) => {
            let is_number = || {
                text.parse::<f64>().is_ok()
                    && (types.has(Types::INTEGER) || types.has(Types::NUMBER))
            };
            types.has(Types::STRING) || (as_text && is_number())
        }
    }
}

/// Whether an unquoted scalar that is text in YAML 1.2 is none for this host.
fn is_typed(text: &str, scalars: Scalars) -> bool {
    let is_date = text.len() == 10
        && text.bytes().enumerate().all(|(at, byte)| {
            if at == 4 || at == 7 { byte == b'-' } else { byte.is_ascii_digit() }
        });
    let is_switch =
        || ["yes", "no", "on", "off"].iter().any(|word| word.eq_ignore_ascii_case(text));
    match scalars {
        Scalars::Dates => is_date,
        Scalars::Yaml11 => is_date || is_switch(),
        Scalars::Typed | Scalars::Text => false,
    }
}

pub(super) fn is_valid(text: &str, key: &Key) -> bool {
    let text = text.trim();
    if key.values.iter().any(|it| it == text || (key.any_case && it.eq_ignore_ascii_case(text))) {
        return true;
    }
    let fits = key.pattern.as_ref().map(|pattern| match key.any_script && !text.is_ascii() {
        true => {
            let is_letter = |c: char| !c.is_ascii() && c.is_alphanumeric() && !c.is_uppercase();
            pattern.matches(
                &text.nfkc().map(|c| if is_letter(c) { 'a' } else { c }).collect::<String>(),
            )
        }
        false => pattern.matches(text),
    });
    match key.open {
        true => fits != Some(false) && meant(text, key).is_none(),
        false => fits.unwrap_or(key.values.is_empty()),
    }
}

/// The value of `key` that `text` was meant to be.
pub(super) fn meant<'k>(text: &str, key: &'k Key) -> Option<&'k str> {
    let alias = key.value_aliases.iter().find(|(wrong, _)| wrong.eq_ignore_ascii_case(text));
    // In an open set, a listed value with a number added is a version, not a slip.
    let is_slip = |near: &&str| {
        !key.open
            || text.contains(|c: char| c.is_ascii_digit())
                == near.contains(|c: char| c.is_ascii_digit())
    };
    let near = || suggest::nearest(text, key.values.iter().map(String::as_str)).filter(is_slip);
    alias.map(|(_, right)| right.as_str()).or_else(near)
}

fn measure(node: &Node<'_>, wanted: &Wanted<'_>) -> Option<Fault> {
    let key = wanted.key;
    key.min.or(key.max).or(key.cut)?;
    let is_number = key.types.has(Types::INTEGER) || key.types.has(Types::NUMBER);
    let (size, unit) = match &node.value {
        Value::List(items) => (items.len() as i64, " items"),
        Value::Map(entries) => (entries.len() as i64, " keys"),
        _ if is_number => (node.text()?.parse::<f64>().ok()?.ceil() as i64, ""),
        _ if key.types.has(Types::LIST) => (node.text()?.split(',').count() as i64, " items"),
        _ => {
            let (unit, name) =
                skillsift_model::words::unit(key.unit.unwrap_or(wanted.target.host.unit));
            let text = node.text()?;
            let length = match () {
                () if key.collapsed => text
                    .split_whitespace()
                    .map(|word| unit.measure(word) + 1)
                    .sum::<usize>()
                    .saturating_sub(1),
                () if key.untrimmed => unit.measure(text),
                () => unit.measure(text.trim()),
            };
            ((length + wanted.added) as i64, name)
        }
    };
    let over = |limit: Option<i64>| limit.filter(|&limit| size > limit);
    (key.min.filter(|&least| size < least).map(Fault::TooSmall))
        .or_else(|| over(key.max).map(|limit| Fault::TooLarge { size, limit, unit }))
        .or_else(|| over(key.cut).map(|limit| Fault::Cut { size, limit, unit }))
}
