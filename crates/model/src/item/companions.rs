//! What the other files of a skill say about it.

use skillsift_hosts::ManualUse;
use skillsift_syntax::Node;

use super::Item;
use crate::{Tree, path, with_manifest, words};

impl Item {
    /// Whether the skill has a host's own switch that keeps the model from choosing it.
    pub fn has_switch(&self, tree: &Tree, way: &ManualUse) -> bool {
        way.switch.as_ref().is_some_and(|(file, keys)| {
            let keys: Vec<_> = keys.iter().map(String::as_str).collect();
            with_manifest(tree, &path::join(self.folder(), file), self.folder(), |data| {
                data.at(&keys).and_then(Node::boolean) == Some(false)
            })
        }) || way.setting.as_ref().is_some_and(|(file, keys)| {
            let (keys, name) = (Vec::from_iter(keys.iter().map(String::as_str)), self.folder());
            with_manifest(tree, &path::join(&self.boundary, file), &self.boundary, |data| {
                let mut rules = data.at(&keys).map_or(&[][..], Node::entries).iter();
                let last = rules.rfind(|rule| words::matches_glob(&rule.key, path::name(name)));
                last.is_some_and(|rule| rule.value.text() != Some("allow"))
            })
        })
    }
}
