//! What the other files of a skill say about it.

use skillsift_hosts::ManualUse;
use skillsift_syntax::Node;

use super::Item;
use crate::{Tree, path, with_manifest};

impl Item {
    /// Whether the skill has a host's own switch that keeps the model from choosing it.
    pub fn has_switch(&self, tree: &Tree, way: &ManualUse) -> bool {
        way.switch.as_ref().is_some_and(|(file, keys)| {
            let keys: Vec<_> = keys.iter().map(String::as_str).collect();
            with_manifest(tree, &path::join(self.folder(), file), self.folder(), |data| {
                data.at(&keys).and_then(Node::boolean) == Some(false)
            })
        })
    }
}
