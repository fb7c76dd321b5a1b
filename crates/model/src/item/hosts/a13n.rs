//! a13n: the folders of skills that an agent names under `roots`.

use std::sync::Arc;

use skillsift_hosts::{Format, HostId};
use skillsift_syntax::Node;

use crate::{Item, RootMatch, Scope, SearchRoot, Tree, path, with_manifest};

/// Places the skills among `items` in the roots that the agents among them name. Returns the named
/// roots that hold none of the items: they lie elsewhere, or only in the agent's environment.
pub fn add_explicit_roots(tree: &Tree, items: &mut [Item]) -> Vec<(HostId, String)> {
    let host = HostId::A13n.data();
    let profile = &host.files["explicit-skill"];
    let mut roots: Vec<(String, Arc<str>)> = Vec::new();
    for agent in items.iter().filter(|item| item.format == Format::Yaml) {
        for root in with_manifest(tree, &agent.path, &agent.boundary, named_roots) {
            if roots.iter().all(|(known, _)| *known != root) {
                roots.push((root, agent.boundary.clone()));
            }
        }
    }
    let mut unread = Vec::new();
    // A later root wins.
    for (rank, (path, base)) in roots.into_iter().rev().enumerate() {
        let root = SearchRoot::new(host, profile, base, path, Scope::Project);
        let root = Arc::new(SearchRoot { rank, ..root });
        let mut is_read = false;
        for skill in items.iter_mut().filter(|item| item.has_bundle()) {
            if let Some(found) = RootMatch::find(tree, &root, &skill.path) {
                skill.root_matches.retain(|other| other.search_root.host.id != host.id);
                skill.root_matches.push(found);
                is_read = true;
            }
        }
        if !is_read {
            unread.push((host.id, root.path.clone()));
        }
    }
    unread
}

fn named_roots(agent: &Node<'_>) -> Vec<String> {
    let capabilities = agent.get_items("capabilities").iter();
    let skills = capabilities.filter(|one| one.get_string("capability") == Some("skills"));
    let lists = skills.filter_map(|one| one.at(&["configuration", "roots"]));
    let roots = lists.flat_map(Node::items).filter_map(Node::string);
    roots.filter(|root| root.starts_with('/')).map(|root| path::resolve("", root)).collect()
}
