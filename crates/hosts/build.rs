//! Checks the data files and packs them, so that a mistake in one fails the build and the program
//! parses no TOML when it starts.

#[allow(dead_code, unused_imports)]
#[path = "src/schema/mod.rs"]
mod schema;

use std::path::Path;
use std::{env, fs};

use indexmap::{IndexMap, IndexSet};
use schema::{Capability, Host, HostId, Key, Kind, Role};
use toml::{Table, Value};

/// The schema unpacks from this, and here nothing is packed yet.
static DATA: &[u8] = &[];

fn main() {
    println!("cargo::rerun-if-changed=data");
    let actions: IndexMap<String, String> = read("actions");
    let mut hosts: Vec<Host> = HostId::ALL.iter().map(|id| read(id.as_str())).collect();
    let docs = key_docs(&hosts);
    for host in &mut hosts {
        host.tools.pattern.iter().for_each(|pattern| _ = pattern.compile());
        for (name, tool) in &mut host.tools.names {
            for action in &tool.like {
                let doc =
                    actions.get(action).unwrap_or_else(|| panic!("{name}: no action {action}"));
                tool.doc.get_or_insert_with(|| doc.clone());
            }
        }
        for (name, profile) in &mut host.files {
            profile.name.clone_from(name);
            profile.body.shell.free.values().for_each(|pattern| _ = pattern.compile());
            profile.place_pattern.iter().for_each(|pattern| _ = pattern.compile());
            let bad_names = profile.setup.servers.iter().flat_map(|servers| &servers.bad_names);
            bad_names.for_each(|name| _ = name.like.compile());
            for (name, key) in &mut *profile.keys {
                let shared = docs.get(&(profile.kind, name.clone()));
                if key.role == Some(Role::Hooks) {
                    key.names = host.hooks.events.keys().cloned().collect();
                }
                *key.doc = key.doc.take().or_else(|| shared.cloned());
                if let Some(pattern) = &key.pattern {
                    pattern.compile();
                    assert!(key.shape.is_some(), "{name}: a pattern needs a `shape`");
                }
                for condition in &key.conditions {
                    let tests = condition.like.iter().chain(&condition.unlike);
                    tests.chain(condition.when.values()).for_each(|test| _ = test.compile());
                }
            }
            let names = profile.keys.keys().flat_map(|path| path.split('/'));
            profile.key_names = names.collect::<IndexSet<_>>().into_iter().collect();
            let markers = profile.keys.iter().filter(|(_, key)| key.marker);
            profile.marker_names = markers.filter_map(|(path, _)| path.split('/').next()).collect();
            *profile.keys = nest(std::mem::take(&mut profile.keys));
        }
    }
    let out = Path::new(&env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR")).join("hosts.bin");
    fs::write(out, postcard::to_stdvec(&hosts).expect("the data packs"))
        .expect("OUT_DIR is writable");
}

fn read<T: serde::de::DeserializeOwned>(name: &str) -> T {
    let path = format!("data/{name}.toml");
    let mut table = parse(Path::new(&path));
    let parts = fs::read_dir(format!("data/{name}")).into_iter().flatten();
    let mut parts: Vec<_> = parts.map(|part| part.expect("`data` is readable").path()).collect();
    parts.sort();
    for part in parts {
        merge(&mut table, parse(&part), &part);
    }
    if let Some(Value::Table(files)) = table.get_mut("files") {
        for resolve in [copy_keys, extend, |profile: &mut Table, _: &Table| spread(profile)] {
            let written = files.clone();
            for profile in files.iter_mut().filter_map(|(_, profile)| profile.as_table_mut()) {
                resolve(profile, &written);
            }
        }
    }
    table.try_into().unwrap_or_else(|error| panic!("{path}: {error}"))
}

fn parse(path: &Path) -> Table {
    let text = fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    toml::from_str(&text).unwrap_or_else(|error| panic!("{path:?}: {error}"))
}

/// Adds one of a host's further files. Tables and lists grow, and nothing may be set twice.
fn merge(whole: &mut Table, part: Table, path: &Path) {
    for (name, value) in part {
        match (whole.get_mut(&name), value) {
            (Some(Value::Table(known)), Value::Table(more)) => merge(known, more, path),
            (Some(Value::Array(known)), Value::Array(more)) => known.extend(more),
            (Some(_), _) => panic!("{path:?}: `{name}` is set in another file too"),
            (None, value) => _ = whole.insert(name, value),
        }
    }
}

/// Resolves a profile's `extends`. Its own fields replace the other's, and its tables add to them.
fn extend(profile: &mut Table, files: &Table) {
    let Some(Value::String(other)) = profile.remove("extends") else { return };
    let mut merged = files[&other].as_table().expect("a profile is a table").clone();
    for (field, value) in std::mem::take(profile) {
        match (merged.get_mut(&field), value) {
            (Some(Value::Table(base)), Value::Table(own)) if field == "setup" => overlay(base, own),
            (Some(Value::Table(base)), Value::Table(own))
                if !["packaged", "misplaced"].contains(&&*field) =>
            {
                base.extend(own)
            }
            (_, value) => _ = merged.insert(field, value),
        }
    }
    *profile = merged;
}

fn overlay(base: &mut Table, own: Table) {
    for (field, value) in own {
        match (base.get_mut(&field), value) {
            (Some(Value::Table(base)), Value::Table(own)) => overlay(base, own),
            (_, value) => _ = base.insert(field, value),
        }
    }
}

/// Resolves each `malformed` among a profile's keys.
fn spread(profile: &mut Table) {
    let Some(Value::Table(keys)) = profile.get_mut("keys") else { return };
    let mut above: Vec<(String, Value)> = Vec::new();
    for (path, key) in keys.iter_mut().filter_map(|(path, key)| Some((path, key.as_table_mut()?))) {
        above.extend(key.remove("malformed").map(|outcome| (format!("{path}/"), outcome)));
        let nearest = above.iter().rfind(|(start, _)| format!("{path}/").starts_with(start));
        let Some((_, outcome)) = nearest else { continue };
        key.insert("grants".into(), true.into());
        for field in ["wrong-type", "bad-value"] {
            key.entry(field).or_insert(outcome.clone());
        }
        if key.get("missing").is_some_and(Value::is_bool) {
            key.insert("missing".into(), outcome.clone());
        }
        let wrong_names = key.get("wrong-names").cloned();
        let mut is_needed = false;
        let conditions = key.get_mut("conditions").and_then(Value::as_array_mut);
        for condition in conditions.into_iter().flatten().filter_map(Value::as_table_mut) {
            condition.entry("outcome").or_insert(outcome.clone());
            if condition.contains_key("missing") {
                is_needed = true;
                // A key under another name is reported as that, and not as missing too.
                condition.extend(wrong_names.clone().map(|names| ("unless".into(), names)));
            }
        }
        if is_needed {
            key.entry("misspelt").or_insert(outcome.clone());
        }
    }
}

/// Resolves each `same-as` and `keys-of` among a profile's keys.
fn copy_keys(profile: &mut Table, files: &Table) {
    let Some(Value::Table(keys)) = profile.get_mut("keys") else { return };
    for (name, key) in keys.clone() {
        let Value::Table(mut own) = key else { continue };
        if let Some(Value::String(other)) = own.remove("keys-of") {
            let below = keys.clone().into_iter().filter_map(|(path, key)| {
                Some((format!("{name}/{}", path.strip_prefix(&other)?.strip_prefix('/')?), key))
            });
            keys.extend(below);
            keys[&name] = own.clone().into();
        }
        let Some(Value::String(other)) = own.remove("same-as") else { continue };
        let source = files[&other]["keys"].as_table().expect("`keys` is a table").clone();
        keys.extend(source.into_iter().filter(|(path, _)| path.split('/').next() == Some(&name)));
        keys[&name].as_table_mut().expect("a key is a table").extend(own);
    }
}

/// The first description of each key, for the hosts that give none of their own.
fn key_docs(hosts: &[Host]) -> IndexMap<(Kind, String), String> {
    let mut docs = IndexMap::new();
    for profile in hosts.iter().flat_map(|host| host.files.values()) {
        for (name, key) in profile.keys.iter().filter(|_| profile.kind.has(Capability::Prose)) {
            if let Some(doc) = &*key.doc {
                docs.entry((profile.kind, name.clone())).or_insert_with(|| doc.clone());
            }
        }
    }
    docs
}

/// Moves each `parent/child` key below its parent, which must come first.
fn nest(flat: IndexMap<String, Key>) -> IndexMap<String, Key> {
    let mut top: IndexMap<String, Key> = IndexMap::new();
    for (path, key) in flat {
        let mut names: Vec<_> = path.split('/').collect();
        let name = names.pop().expect("a split is never empty");
        let siblings = names.into_iter().fold(&mut top, |keys, parent| {
            &mut keys.get_mut(parent).unwrap_or_else(|| panic!("{path}: no key {parent}")).keys
        });
        siblings.insert(name.to_owned(), key);
    }
    top
}
