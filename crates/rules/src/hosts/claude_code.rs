//! Claude Code: the entries of a marketplace against the plugins that they name.

use skillsift_hosts::{DeclaredPath, Outcome, PathForm, Severity};
use skillsift_model::{Target, manifest, path, with_manifest, words};
use skillsift_syntax::Node;

use super::interface::HostRules;
use crate::manifest::{declared_path, report};
use crate::{Context, Rule, declare_rule};

declare_rule! {
    /// Finds a marketplace entry with `strict: false` whose plugin declares components of its own.
    ///
    /// ## Why it matters
    /// With `strict: false` the entry is the plugin's whole definition. If `plugin.json` also declares
    /// skills, commands, agents, hooks or servers, Claude Code fails to load the plugin. It is a note where the
    /// entry itself declares none of those.
    ///
    /// ## Example
    /// ```json title=".claude-plugin/marketplace.json"
    /// { "name": "finance", "owner": { "name": "Finance" },
    ///   "plugins": [{ "name": "billing", "source": "./billing", "strict": false, "skills": "." }] }
    /// ```
    ///
    /// ```json title="billing/.claude-plugin/plugin.json"
    /// { "name": "billing", "skills": "." }
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude-plugin/marketplace.json"
    /// { "name": "finance", "owner": { "name": "Finance" },
    ///   "plugins": [{ "name": "billing", "source": "./billing" }] }
    /// ```
    CONFLICTING_MANIFESTS, "conflicting-manifests", Load
}

pub(super) struct ClaudeCode;

impl HostRules for ClaudeCode {
    fn rules(&self) -> &'static [&'static Rule] {
        &[CONFLICTING_MANIFESTS]
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        if target.profile.name == "marketplace" {
            check(cx, target);
        }
    }
}

fn check(cx: &mut Context<'_>, target: &Target) {
    let (marketplace, top) = (cx.document.data(), manifest::root(&cx.item.path));
    let plugin_root = marketplace.at(&["metadata", "pluginRoot"]).and_then(Node::string);
    let source_path = |form| DeclaredPath {
        not_a_file: None,
        form,
        malformed: Outcome::new(Severity::Error, "cannot install the plugin"),
        missing: Outcome::new(Severity::Warning, "cannot install the plugin"),
        folder: true,
    };
    let (dotted, bare) = (source_path(PathForm::Dotted), source_path(PathForm::Relative));
    for entry in marketplace.get("plugins").into_iter().flat_map(Node::items) {
        let Some(source) = entry.get("source") else { continue };
        let is_bare = source.string().is_some_and(|written| !written.starts_with('.'));
        let root = match plugin_root.filter(|_| is_bare).map(|root| path::resolve(top, root)) {
            Some(root) if path::is_within(&root, top) => {
                declared_path::check(cx, target, source, &root, &bare)
            }
            Some(_) => None,
            None => declared_path::check(cx, target, source, top, &dotted),
        };
        root.inspect(|root| check_entry(cx, target, entry, root));
    }
}

fn check_entry(cx: &mut Context<'_>, target: &Target, entry: &Node<'_>, root: &str) {
    let plugin = &target.host.files["plugin"];
    let components =
        || plugin.keys.iter().filter_map(|(name, key)| Some((name, key.path.as_ref()?)));
    for (name, demands) in components() {
        for node in
            entry.get(name).into_iter().flat_map(|value| value.items().iter().chain([value]))
        {
            declared_path::check(cx, target, node, root, demands);
        }
    }
    let Some(strict) = entry.entry("strict").filter(|strict| strict.value.boolean() == Some(false))
    else {
        return;
    };
    let first_component =
        |map: &Node<'_>| components().map(|(name, _)| name).find(|name| map.get(name).is_some());
    let manifest = path::join(root, &plugin.suffixes[0]);
    if let Some(declared) = with_manifest(cx.tree, &manifest, root, first_component) {
        // The documentation's wording covers both cases, but published plugins rely on the second.
        let outcome = match first_component(entry) {
            Some(_) => Outcome::new(Severity::Error, "fails to load the plugin"),
            None => Outcome::new(
                Severity::Note,
                "documents that as a conflict, though it may load the plugin",
            ),
        };
        let what = format!(
            "`strict` is off, and the plugin's own manifest declares {}",
            words::code(declared)
        );
        report(cx, target, CONFLICTING_MANIFESTS, strict.span(), what, &outcome)
            .help("remove `strict`, or declare the components in the entry alone");
    }
}
