//! a13n: what its settings, plugins and marketplaces say of each other.

use skillsift_hosts::HostId;
use skillsift_syntax::Node;

use crate::{Tree, path, with_manifest};

/// The names under `subagents.include` in the settings of the configuration at `home`.
pub fn included_subagents(tree: &Tree, home: &str) -> Vec<String> {
    let settings = &HostId::A13n.data().files["configuration"].suffixes[0];
    with_manifest(tree, &path::join(home, settings), home, |data| {
        let names = data.at(&["subagents", "include"]).into_iter().flat_map(Node::items);
        names.filter_map(Node::string).map(str::to_owned).collect()
    })
}

/// The ID in the manifest of a plugin, which must lie within `root`.
pub fn plugin_id(tree: &Tree, manifest: &str, root: &str) -> Option<String> {
    with_manifest(tree, manifest, root, |data| Some(data.get_string("id")?.trim().to_owned()))
}

/// Whether the marketplace of the repository at `top` may list the plugin in the folder `plugin`.
pub fn may_list(tree: &Tree, marketplace: &str, top: &str, plugin: &str) -> bool {
    // An entry that leads nowhere may be meant for this plugin.
    let may_be_it = |folder: &str| folder == plugin || !tree.exists(folder);
    with_manifest(tree, marketplace, top, |data| {
        data.get("plugins").is_none() || entries(data, top).any(|(_, folder)| may_be_it(&folder))
    })
}

/// Each entry's `path`, with the folder that it names.
pub fn entries<'n>(
    marketplace: &'n Node<'n>,
    root: &'n str,
) -> impl Iterator<Item = (&'n Node<'n>, String)> {
    let paths = marketplace.get_items("plugins").iter().filter_map(|entry| entry.get("path"));
    paths.filter_map(move |node| Some((node, path::resolve(root, node.string()?.trim()))))
}
