//! The name and the description under which a host lists an item.

use skillsift_hosts::Kind;
use skillsift_syntax::{Node, Value};

use super::{Item, Target};
use crate::{Document, Tree, path, with_manifest};

/// A skill's folder, or another file's name without its endings.
pub fn place_name(kind: Kind, path: &str) -> &str {
    match kind {
        Kind::Skill => path::name(path::folder(path)),
        _ => path::stem(path).trim_end_matches(".agent"),
    }
}

impl Target {
    /// The `name` that the host takes from the file, if it takes one.
    pub fn declared_name(&self, document: &Document<'_>) -> Option<String> {
        let naming = &self.profile.naming;
        let name = match naming.takes_any_value {
            true => {
                document.with_keys(self.profile, |keys| keys.get("name").map(as_javascript_text))?
            }
            false => self.value(document, "name")?.into_owned(),
        };
        Some(name.replace(|c| naming.hyphen_for.contains(c), "-"))
    }

    /// The name in the host's listing, where `identity` tells the item from others.
    pub fn listed_name(
        &self,
        tree: &Tree,
        item: &Item,
        document: &Document<'_>,
        identity: &str,
    ) -> String {
        let declared = self.declared_name(document).filter(|_| self.profile.naming.lists_name);
        let name = declared.as_deref().unwrap_or(identity);
        self.name_prefix(tree, item).map_or(name.to_owned(), |prefix| format!("{prefix}:{name}"))
    }

    /// `description` as the host reads it, or else the line of the body that it shows instead.
    pub fn description(&self, document: &Document<'_>) -> Option<String> {
        self.value(document, "description").map(String::from).or_else(|| {
            self.profile.listing.as_ref().filter(|listing| listing.first_line)?;
            let reading = document.reading(self.profile);
            let start = reading.map_or(document.body().start, |reading| reading.body_start);
            let body = document.text()[start..].trim_start_matches('\u{feff}');
            let line = body.lines().map(str::trim).find(|line| !line.is_empty())?;
            let title = Some(line.trim_start_matches('#')).filter(|rest| rest.starts_with(' '));
            Some(title.unwrap_or(line).trim().to_owned())
        })
    }

    /// The name of the nearest manifest above the item, where the host puts that before its names.
    fn name_prefix(&self, tree: &Tree, item: &Item) -> Option<String> {
        let manifests = &self.profile.naming.prefix_from;
        if manifests.is_empty() || self.package().is_some() {
            return None;
        }
        path::ancestors_within(item.folder(), &item.boundary).find_map(|folder| {
            let manifest = manifests.iter().find(|manifest| tree.has(folder, manifest))?;
            with_manifest(tree, &path::join(folder, manifest), folder, |data| {
                Some(data.get_string("name").unwrap_or(path::name(folder)).into())
            })
        })
    }
}

fn as_javascript_text(value: &Node<'_>) -> String {
    match &value.value {
        Value::List(items) => items.iter().map(as_javascript_text).collect::<Vec<_>>().join(","),
        Value::Map(_) => "[object Object]".to_owned(),
        _ => value.text().unwrap_or("null").to_owned(),
    }
}
