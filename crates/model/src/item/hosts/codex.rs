//! Codex: roots that its configuration declares.

use skillsift_hosts::HostId;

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
    let profile = &host.files["declared-agent"];
    let search_root = |path| SearchRoot::new(host, profile, folder.into(), path, scope.clone());
    with_manifest(tree, &config, folder, |data| {
        let agents = data.get_entries("agents").iter();
        let written = agents.filter_map(|agent| agent.value.get_string("config_file"));
        let files = written.map(|written| path::resolve(path::folder(&config), written));
        files
            .filter(|file| path::is_within(file, folder) && file.ends_with(".toml"))
            .map(search_root)
            .collect()
    })
}
