//! The MCP servers whose tools a skill or an agent can name.

use std::sync::Arc;

use skillsift_hosts::{Layer, State, Switched};
use skillsift_syntax::Node;

use super::{SetupFile, files, servers};
use crate::{Document, Item, Target, Tree};

#[derive(Clone, Debug, Default)]
pub struct Server {
    pub name: String,
    /// The file of the project or the package that defines it.
    pub file: Option<Arc<str>>,
    /// The shared settings that keep it from starting.
    pub switched_off_in: Option<Arc<str>>,
    included: Option<Vec<String>>,
    excluded: Vec<String>,
}

impl Server {
    /// A server of which only the name is known.
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Those that an agent defines for itself.
    pub fn inline<'a>(document: &'a Document<'a>) -> impl Iterator<Item = Self> + 'a {
        let tables = servers::KEYS.iter().filter_map(|key| document.data().get(key));
        tables.flat_map(servers::in_table).map(|entry| Self::named(&entry.key))
    }

    /// Those that the item's project or package configures for the target.
    pub fn all(tree: &Tree, item: &Item, target: &Target) -> Vec<Self> {
        let base = target.root().map_or(&item.boundary, |root| &root.base);
        let files = files(tree, base, target.id());
        let switches_off = |file: &SetupFile, name: &str| {
            let mut switches = file.setup.switches.iter().filter(|it| it.of == Switched::Server);
            file.layer != Layer::Local
                && switches.any(|it| it.state == State::Off && it.name.as_deref() == Some(name))
        };
        let mut found = Vec::new();
        for file in &files {
            let layout = file.target.profile.setup.servers.as_ref();
            let keys = layout.and_then(|it| file.target.profile.keys.get(&it.key)?.keys.get("*"));
            let document = file.document();
            let entries =
                layout.map(|it| servers::entries(document.data(), it)).unwrap_or_default();
            // A manifest's servers are known by what they start, and a half-written one by its key.
            let started = file.setup.servers().map(|(name, _)| name).filter(|_| entries.is_empty());
            for name in entries.iter().map(|entry| &*entry.key).chain(started) {
                let listed = |key| {
                    keys?.keys.get(key)?;
                    let list = entries.iter().find(|entry| entry.key == name)?.value.get(key)?;
                    Some(list.items().iter().filter_map(Node::string).map(str::to_owned).collect())
                };
                found.push(Self {
                    name: name.to_owned(),
                    file: Some(file.path.clone()),
                    switched_off_in: files
                        .iter()
                        .find(|it| switches_off(it, name))
                        .map(|it| it.path.clone()),
                    included: listed("includeTools"),
                    excluded: listed("excludeTools").unwrap_or_default(),
                });
            }
        }
        found
    }

    /// Whether the configuration lets the tool through, if the server has it.
    pub fn offers(&self, tool: &str) -> bool {
        let has = |list: &Vec<String>| list.iter().any(|it| it.split('(').next() == Some(tool));
        self.included.as_ref().is_none_or(has) && !has(&self.excluded)
    }
}
