//! The keys of a settings file that run commands, grant permissions or switch things off.

use skillsift_hosts::{Decision, State, SwitchKey, Switched};
use skillsift_syntax::{Entry, Node, Span};

use super::{PermissionRule, Reader, Switch, Trigger};

/// A key that a path such as `agent/*/disable` leads to.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub entry: &'a Entry<'a>,
    /// The map that holds it.
    pub holder: &'a Node<'a>,
    /// What the last `*` stood for.
    pub named: Option<&'a Entry<'a>>,
}

/// The keys at `path`. A list of maps on the way stands for each of them.
pub fn settings_at<'a>(data: &'a Node<'a>, path: &str) -> Vec<Setting<'a>> {
    let (mut maps, mut found) = (vec![(data, None)], Vec::new());
    for name in path.split('/') {
        found.clear();
        for (value, named) in maps {
            for holder in value.one_or_many() {
                let entries = holder.entries().iter().filter(|it| name == "*" || it.key == name);
                found.extend(entries.map(|entry| Setting {
                    entry,
                    holder,
                    named: if name == "*" { Some(entry) } else { named },
                }));
            }
        }
        maps = found.iter().map(|setting| (&setting.entry.value, setting.named)).collect();
    }
    found
}

pub(super) fn read(reader: &mut Reader<'_>) {
    let data = reader.document.data();
    for keys in reader.targets.iter().map(|target| &*target.profile.setup) {
        for path in &keys.commands {
            for Setting { entry, named, .. } in settings_at(data, path) {
                let key = path.replace('/', ".").replace('*', named.map_or("", |it| &it.key));
                reader.add_command(Trigger::Setting { key }, &entry.value, None, None);
            }
        }
        let rules = &mut reader.setup.rules;
        for (path, &decision) in &keys.rules {
            for item in settings_at(data, path).iter().flat_map(|it| it.entry.value.items()) {
                let (text, span) = (item.string().map(str::to_owned), item.inner_span());
                rules.extend(text.map(|text| PermissionRule { decision, text, span }));
            }
        }
        for setting in keys.rule_maps.iter().flat_map(|path| settings_at(data, path)) {
            rules.extend(rules_in_map(&setting.entry.value));
        }
        for key in &keys.switches {
            let settings = settings_at(data, &key.at);
            reader.setup.switches.extend(settings.into_iter().flat_map(|it| switches(key, it)));
        }
    }
    reader.setup.switches.extend(reader.setup.rules.iter().filter_map(switch_in_rule));
}

fn rules_in_map(map: &Node<'_>) -> Vec<PermissionRule> {
    let rule = |text: String, value: &Node<'_>, span| {
        let decision = match value.string()? {
            "allow" => Decision::Allow,
            "ask" => Decision::Ask,
            "deny" => Decision::Deny,
            _ => return None,
        };
        Some(PermissionRule { decision, text, span })
    };
    let mut rules = Vec::from_iter(rule("*".into(), map, map.inner_span()));
    for tool in map.entries() {
        rules.extend(rule(tool.key.to_string(), &tool.value, name_span(tool)));
        rules.extend(tool.value.entries().iter().filter_map(|pattern| {
            rule(format!("{}({})", tool.key, pattern.key), &pattern.value, name_span(pattern))
        }));
    }
    rules
}

fn switches(key: &SwitchKey, setting: Setting<'_>) -> Vec<Switch> {
    let (of, value) = (key.of, &setting.entry.value);
    if let Some(&state) = key.states.get("*") {
        let names = value.items().iter().filter_map(|it| Some((it.string()?, it.inner_span())));
        return names.map(|(it, span)| Switch { of, name: Some(it.into()), state, span }).collect();
    }
    let Some(&state) = value.text().and_then(|text| key.states.get(text)) else {
        return Vec::new();
    };
    let beside: Vec<_> = key.named_by.iter().filter_map(|key| setting.holder.get(key)).collect();
    let (name, span) = match (&beside[..], setting.named) {
        ([name], _) => (name.string().map(Into::into), name.inner_span()),
        _ if !key.named_by.is_empty() => return Vec::new(),
        (_, Some(named)) => (Some(named.key.to_string()), name_span(named)),
        (_, None) => (None, value.span),
    };
    vec![Switch { of, name, state, span }]
}

/// Denying `Skill(deploy)` or `Agent(Explore)` switches it off.
fn switch_in_rule(rule: &PermissionRule) -> Option<Switch> {
    let of = rule.names()?;
    let name = rule.specifier().map(|it| it.trim_end_matches(" *").trim_end_matches(":*").into());
    let state = if of == Switched::Skill { State::UserOnly } else { State::Off };
    (rule.decision == Decision::Deny).then_some(Switch { of, name, state, span: rule.span })
}

/// A key without its quotes.
fn name_span(entry: &Entry<'_>) -> Span {
    match entry.key_span.len() == entry.key.len() + 2 {
        true => Span::at(entry.key_span.start + 1, entry.key.len()),
        false => entry.key_span,
    }
}
