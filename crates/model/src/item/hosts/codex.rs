//! Codex: roots that its configuration declares.

use skillsift_hosts::HostId;
use skillsift_syntax::Node;

use crate::{Scope, SearchRoot, Tree, path, with_manifest};

/// The files that the Codex configuration of `folder` names as agents.
pub(crate) fn declared_agents(tree: &Tree, folder: &str) -> Vec<SearchRoot> {
    let host = HostId::Codex.data();
    let config = &host.files["config"].roots[0].path;
    if !tree.has(folder, config) {
        return Vec::new();
    }
    let config = path::join(folder, config);
    let scope = if tree.home() == Some(folder) { Scope::User } else { Scope::Project };
    let search_root = |path| SearchRoot {
        selective: false,
        host,
        profile: &host.files["declared-agent"],
        base: folder.into(),
        path,
        scope: scope.clone(),
        rank: 0,
        in_use: true,
        declared: true,
    };
    with_manifest(tree, &config, folder, |data| {
        let agents = data.get("agents").into_iter().flat_map(Node::entries);
        let written = agents.filter_map(|agent| agent.value.get("config_file")?.string());
        let files = written.map(|written| path::resolve(path::folder(&config), written));
        files
            .filter(|file| path::is_within(file, folder) && file.ends_with(".toml"))
            .map(search_root)
            .collect()
    })
}
