//! A profile's keys as table rows.

use skillsift_hosts::{Host, Key, LengthUnit, Outcome, Types};
use skillsift_model::words;

use super::codes;

/// A longer open list is only a source of suggestions.
const MAX_EXAMPLES: usize = 12;

pub const COLUMNS: [&str; 4] = ["Key", "Type", "Meaning", "Rules"];

pub fn unit_name(unit: LengthUnit) -> &'static str {
    words::unit(unit).1.trim_start()
}

pub fn rows<'a>(
    host: &Host,
    prefix: &str,
    keys: impl IntoIterator<Item = (&'a String, &'a Key)>,
) -> Vec<[String; 4]> {
    let mut found = Vec::new();
    for (name, key) in keys {
        let rules = [bounds(host, key), values(key), outcomes(key)].concat().join(" ");
        let meaning = key.doc.clone().unwrap_or_default();
        found.push([format!("`{prefix}{name}`"), key.types.in_words(), meaning, rules]);
        found.extend(rows(host, &format!("{prefix}{name}."), &key.keys));
    }
    found
}

fn bounds(host: &Host, key: &Key) -> Vec<String> {
    let text_unit = unit_name(key.unit.unwrap_or(host.unit));
    let unit = match key.types {
        types if types.has(Types::LIST) || types.has(Types::MAP) => " entries".to_owned(),
        types if types.has(Types::STRING) => format!(" {text_unit}"),
        _ => String::new(),
    };
    let sentences = [
        key.min.map(|min| format!("At least {}{unit}.", words::number(min))),
        key.max.map(|max| format!("At most {}{unit}.", words::number(max))),
        key.cut.map(|cut| format!("The model sees the first {} {text_unit}.", words::number(cut))),
        key.deletes_tags.then(|| "Anything shaped like `<...>` is deleted.".to_owned()),
    ];
    sentences.into_iter().flatten().map(|text| text.replace(" 1 entries", " 1 entry")).collect()
}

fn values(key: &Key) -> Vec<String> {
    let listed = !key.values.is_empty() && (!key.open || key.values.len() <= MAX_EXAMPLES);
    let lead = if key.open || key.shape.is_some() { "Values include" } else { "Values:" };
    let sentences = [
        key.shape.as_ref().map(|shape| format!("Form: {shape}.")),
        listed.then(|| format!("{lead} {}.", codes(&key.values))),
        (!key.names.is_empty()).then(|| format!("Keys: {}.", codes(&key.names))),
        key.needs.as_ref().map(|other| format!("No effect without `{other}`.")),
        key.instead.as_ref().map(|other| format!("Write `{other}` instead.")),
    ];
    sentences.into_iter().flatten().collect()
}

fn outcomes(key: &Key) -> Vec<String> {
    let missing = match key.unless.is_empty() {
        true => "If missing".to_owned(),
        false => format!("If missing along with {}", codes(&key.unless)),
    };
    let cases: [(&str, &Option<Outcome>); 11] = [
        (&missing, &key.missing),
        ("If missing in a package", &key.missing_in_package),
        ("If empty", &key.empty),
        ("If present", &key.present),
        ("If present in a package", &key.present_in_package),
        ("If a list", &key.as_list),
        ("If of another type", &key.wrong_type),
        ("If another value", &key.bad_value),
        ("If repeated", &key.repeated),
        ("If too long", &key.too_long),
        ("With an unknown key", &key.unknown_key),
    ];
    let sentence = |case: &str, outcome: &Outcome| {
        format!("{case} ({}): {}.", outcome.severity.as_str(), outcome.does)
    };
    let plain = cases.iter().filter_map(|(case, outcome)| Some(sentence(case, outcome.as_ref()?)));
    let conditions = key.conditions.iter();
    let conditions = conditions.map(|one| sentence(&format!("If it {}", one.says), &one.outcome));
    let paths = key.path.iter().flat_map(|path| {
        [sentence("If malformed", &path.malformed), sentence("If it leads nowhere", &path.missing)]
    });
    plain.chain(conditions).chain(paths).collect()
}
