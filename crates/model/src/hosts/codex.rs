//! Codex: what the files beside a skill or a configuration say.

use skillsift_syntax::Node;

use crate::{Tree, path, with_manifest};

/// In a skill's folder.
pub const METADATA: &str = "agents/openai.yaml";

/// Whether the skill in `folder` is meant only for OpenAI's other products.
pub fn is_for_other_products(tree: &Tree, folder: &str) -> bool {
    let is_other = |it: &Node<'_>| {
        it.string().is_some_and(|it| ["chatgpt", "atlas"].contains(&&*it.to_lowercase()))
    };
    tree.has(folder, METADATA)
        && with_manifest(tree, &path::join(folder, METADATA), folder, |data| {
            let products = data.at(&["policy", "products"]).map_or(&[][..], Node::items);
            !products.is_empty() && products.iter().all(is_other)
        })
}

/// Whether the agent's file in the project at `root` has a description.
pub fn is_agent_described(tree: &Tree, file: &str, root: &str) -> bool {
    with_manifest(tree, file, root, |data| data.get("description").is_some())
}
