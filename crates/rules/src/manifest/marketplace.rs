//! The entries of a marketplace, and the plugins that they lead to.

use std::sync::Arc;

use skillsift_hosts::{DeclaredPath, Key, PathForm, Role};
use skillsift_model::words::code;
use skillsift_model::{Package, Target, manifest, path};
use skillsift_syntax::{Node, json};

use super::declared_path::{self, BAD_DECLARED_PATH};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a marketplace entry that disagrees with its plugin's own manifest.
    ///
    /// ## Why it matters
    /// In Claude Code the `version` in `plugin.json` wins without a word, so a newer one in the entry
    /// ships no update. With `strict: false` the entry is the plugin's whole definition: if both files
    /// declare skills, commands, agents, hooks or servers, the plugin fails to load. Codex refuses to
    /// install a plugin whose `name` differs from its entry's.
    ///
    /// ## Example
    /// ```json title=".claude-plugin/marketplace.json"
    /// { "name": "finance", "owner": { "name": "Finance" },
    ///   "plugins": [{ "name": "billing", "source": "./billing", "version": "2.0.0" }] }
    /// ```
    ///
    /// ```json title="billing/.claude-plugin/plugin.json"
    /// { "name": "billing", "version": "1.2.0" }
    /// ```
    ///
    /// ## Instead
    /// Keep the version in one place.
    ///
    /// ```json title=".claude-plugin/marketplace.json"
    /// { "name": "finance", "owner": { "name": "Finance" },
    ///   "plugins": [{ "name": "billing", "source": "./billing" }] }
    /// ```
    CONFLICTING_MANIFESTS, "conflicting-manifests", Load
}

/// An entry whose plugin is in this repository.
pub(crate) struct ListedPlugin<'a> {
    pub entry: &'a Node<'a>,
    pub root: String,
    /// From the plugin's own manifest, if it has one.
    pub package: Option<Arc<Package>>,
}

impl<'a> ListedPlugin<'a> {
    pub fn all(cx: &Context<'a>, target: &Target) -> Vec<Self> {
        let found =
            sources(cx, target).into_iter().filter_map(|Source { entry, node, base, .. }| {
                let root = cx.tree.resolve(&path::resolve(&base, node.string()?), &base).ok()?.path;
                Some(Self { entry, package: Package::at(cx.tree, target.host, &root), root })
            });
        found.collect()
    }
}

struct Source<'a> {
    entry: &'a Node<'a>,
    node: &'a Node<'a>,
    /// The folder from which the path starts.
    base: String,
    demands: DeclaredPath,
}

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let takes_remote = source_key(target).is_some_and(|it| it.keys.contains_key("source"));
    for Source { node, base, demands, .. } in sources(cx, target) {
        let written = node.string().unwrap_or_default();
        let Some(right) = remote(written).filter(|_| takes_remote) else {
            declared_path::check(cx, target, node, &base, &demands);
            continue;
        };
        let what = format!("{} names a repository, and a text `source` is a path", code(written));
        cx.report_for(target, BAD_DECLARED_PATH, node.inner_span(), what, &demands.malformed)
            .help(format!("write {}", code(&right)));
    }
}

fn source_key(target: &Target) -> Option<&'static Key> {
    let key = target.profile.keys.get("plugins")?.keys.get("source")?;
    (key.role == Some(Role::PluginSource)).then_some(key)
}

/// The map that stands for `github:owner/name` or a Git address.
fn remote(written: &str) -> Option<String> {
    match written.strip_prefix("github:") {
        Some(name) => Some(format!(r#"{{"source": "github", "repo": {}}}"#, json::quote(name))),
        None => (written.contains("://") || written.starts_with("git@"))
            .then(|| format!(r#"{{"source": "url", "url": {}}}"#, json::quote(written))),
    }
}

/// Each entry's `source` that is a path: the text itself, or the `path` of a local one.
fn sources<'a>(cx: &Context<'a>, target: &Target) -> Vec<Source<'a>> {
    let Some(key) = source_key(target) else { return Vec::new() };
    let (data, top) = (cx.document.data(), manifest::root(&cx.item.path));
    let has_plugin_root = target.profile.keys.contains_key("metadata");
    let plugin_root = data.at(&["metadata", "pluginRoot"]).and_then(Node::string);
    let plugin_root = plugin_root.filter(|_| has_plugin_root).map(|root| path::resolve(top, root));
    let kinds = key.keys.get("source").map_or(&[][..], |kind| &kind.values);
    let source = |entry: &'a Node<'a>| {
        let (written, mut demands) = (entry.get("source")?, key.path.clone()?);
        let node = match written.get_string("source") {
            Some("local") if kinds.iter().any(|kind| kind == "local") => written.get("path")?,
            Some(_) => return None,
            None => written,
        };
        let text = node.string()?;
        // Where `./` is no sign, a path that already leads to a folder needs no prefix.
        let is_whole = match demands.form {
            PathForm::Relative => cx.tree.resolve(&path::resolve(top, text), top).is_ok(),
            _ => text.starts_with('.'),
        };
        let Some(base) = plugin_root.clone().filter(|_| !is_whole) else {
            return Some(Source { entry, node, base: top.to_owned(), demands });
        };
        demands.form = PathForm::Relative;
        path::is_within(&base, top).then_some(Source { entry, node, base, demands })
    };
    data.get_items("plugins").iter().filter_map(source).collect()
}
