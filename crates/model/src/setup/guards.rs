//! Hooks that a host cannot read, and that may have been meant to guard a tool. Rather than run
//! unguarded, it drops what holds them: a file's hooks, an agent or a plugin.

use indexmap::IndexMap;
use skillsift_hosts::{Host, Key};
use skillsift_syntax::{Entry, Node, Value};

use super::hooks;
use crate::{Package, Tree, path, with_manifest};

const HOOKS_FILE: &str = "hooks/hooks.json";

/// The first such event of a file, which may also stand outside `hooks`.
pub fn broken_guard<'a>(host: &Host, data: &'a Node<'a>) -> Option<&'a Entry<'a>> {
    let is_guard =
        |entry: &&Entry<'_>| host.hooks.events.get(&*entry.key).is_some_and(|it| it.fails_closed);
    let is_broken = |event: &&Entry<'_>| {
        !event.value.is_list() || !event.value.items().iter().all(|group| is_group(host, group))
    };
    hooks::events(data)
        .filter(is_guard)
        .find(is_broken)
        .or_else(|| data.entries().iter().find(is_guard))
}

fn is_group(host: &Host, group: &Node<'_>) -> bool {
    let keys = &*host.files["hooks"].keys["hooks"].keys["*"].keys["hooks"].keys;
    let is_list =
        |list: &Node<'_>| list.is_list() && list.items().iter().all(|it| is_handler(keys, it));
    group.get("matcher").is_none_or(|matcher| matcher.string().is_some())
        && group.get("hooks").is_some_and(is_list)
}

fn is_handler(keys: &IndexMap<String, Key>, handler: &Node<'_>) -> bool {
    let Some(kind) = handler.get_string("type") else { return false };
    let is_needed = |key: &Key| {
        key.conditions.iter().any(|it| it.missing && it.when.values().any(|it| it.matches(kind)))
    };
    let is_number = |node: &Node<'_>| matches!(node.value, Value::Integer(_) | Value::Float(_));
    keys["type"].values.iter().any(|known| known == kind)
        && keys.iter().all(|(name, key)| !is_needed(key) || handler.get_string(name).is_some())
        && handler.get("timeout").is_none_or(is_number)
}

/// The file of a plugin whose hooks keep all of it from loading, by its path from the plugin's root.
pub fn file_that_fails(tree: &Tree, package: &Package) -> Option<String> {
    package.host.hooks.events.values().find(|event| event.fails_closed)?;
    let fails = |file: &String| {
        with_manifest(tree, file, &package.root, |data| broken_guard(package.host, data).is_some())
    };
    let files = [package.manifest.clone(), path::join(&package.root, HOOKS_FILE)];
    Some(path::relative(&files.into_iter().find(fails)?, &package.root))
}
