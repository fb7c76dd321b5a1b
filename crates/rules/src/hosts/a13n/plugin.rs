//! A Content Plugin against its marketplace and its files.

use rustc_hash::FxHashMap;
use skillsift_hosts::{Outcome, Severity};
use skillsift_model::hosts::a13n::{entries, may_list, plugin_id};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{BundleEntry, PassedOver, Target, files_below, manifest, path, words};
use skillsift_syntax::Span;

use super::over_limit;
use crate::{Cause, Context, declare_rule};

declare_rule! {
    /// Finds an a13n Content Plugin that cannot be installed, though its manifest may be valid.
    ///
    /// ## Why it matters
    /// a13n installs a plugin only from a Git repository whose `.agents/plugins/marketplace.yaml` lists
    /// it. The entry must lead to a folder with `.a13n-plugin/plugin.yaml`, and no earlier entry may
    /// have the same ID. It refuses a plugin that holds a link or a special file, over 4,096 files,
    /// a file over 16 MiB or over 64 MiB in all. An installed copy loads only from a folder named for
    /// its ID.
    ///
    /// ## Example
    /// ```yaml title=".agents/plugins/marketplace.yaml"
    /// schema_version: "1"
    /// name: Finance
    /// plugins:
    ///   - path: ./billing
    /// ```
    ///
    /// ```markdown title="billing/README.md"
    /// This folder has no manifest.
    /// ```
    ///
    /// ## Instead
    /// ```yaml title="billing/.a13n-plugin/plugin.yaml"
    /// schema_version: "1"
    /// kind: content_plugin
    /// id: plugin-billing
    /// name: Billing
    /// version: "1.0"
    /// description: Roles that check invoices.
    /// subagents: ./roles
    /// ```
    UNINSTALLABLE_PLUGIN, "uninstallable-plugin", Load
}

/// The folder of the data root that holds installed plugins.
const INSTALLED: &str = "content-plugins";

/// The path below `root` of a file of this profile, under either of its endings.
fn find(cx: &Context<'_>, target: &Target, profile: &str, root: &str) -> Option<String> {
    let mut names = target.host.files[profile].suffixes.iter();
    names.find(|name| cx.tree.has(root, name)).map(|name| path::join(root, name))
}

pub(super) fn check_marketplace(cx: &mut Context<'_>, target: &Target) {
    let (document, root) = (cx.document, manifest::root(&cx.item.path));
    let outcome = Outcome::new(Severity::Error, "skips the entry");
    let mut ids = FxHashMap::default();
    for (node, folder) in entries(document.data(), root) {
        if !path::is_within(&folder, root) {
            continue;
        }
        let Some(manifest) = find(cx, target, "plugin", &folder) else {
            cx.report_for(
                target,
                UNINSTALLABLE_PLUGIN,
                node.inner_span(),
                "this folder has no `.a13n-plugin/plugin.yaml`",
                &outcome,
            )
            .unless(Cause::Error, node.span)
            .help("add the manifest, or remove the entry");
            continue;
        };
        let Some(id) = plugin_id(cx.tree, &manifest, root) else { continue };
        let first = *ids.entry(id.clone()).or_insert(node.inner_span());
        if first != node.inner_span() {
            let what = format!("an earlier plugin has the ID {} too", words::code(&id));
            cx.report_for(target, UNINSTALLABLE_PLUGIN, node.inner_span(), what, &outcome)
                .unless(Cause::Error, node.span)
                .help("give each plugin its own `id`")
                .related(document.file.locate(first), "the earlier plugin");
        }
    }
}

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let root = manifest::root(&cx.item.path);
    if path::name(path::folder(root)) != INSTALLED {
        check_listed(cx, target, root);
        return check_files(cx, target, root);
    }
    if let Some(id) = cx
        .document
        .data()
        .get("id")
        .filter(|id| id.string().is_some_and(|id| id.trim() != path::name(root)))
    {
        let what = format!("the ID differs from the folder {}", words::code(path::name(root)));
        cx.report_for(
            target,
            UNINSTALLABLE_PLUGIN,
            id.inner_span(),
            what,
            &Outcome::skip("does not load the plugin"),
        )
        .help("rename one of them");
    }
}

fn check_listed(cx: &mut Context<'_>, target: &Target, root: &str) {
    let mut above = path::ancestors_within(root, &cx.item.boundary);
    let found = above.find_map(|above| Some((above, find(cx, target, "marketplace", above)?)));
    let is_repository = |folder| cx.tree.list(folder).is_repository();
    let (what, help) = match found {
        _ if is_repository(root) => (
            "the plugin is at the root of its repository",
            "move it into a folder, and list that in the marketplace".into(),
        ),
        // Outside a repository, the marketplace may be above what is being checked.
        None if !is_repository(&cx.item.boundary) => return,
        None => (
            "the repository has no `.agents/plugins/marketplace.yaml`",
            "add one that lists this plugin".into(),
        ),
        Some((top, marketplace)) => {
            if may_list(cx.tree, &marketplace, top, root) {
                return;
            }
            let entry = words::code(&format!("- path: ./{}", path::relative(root, top)));
            ("the marketplace does not list this plugin", format!("add {entry} to its `plugins`"))
        }
    };
    let outcome = Outcome::new(Severity::Warning, "cannot install it");
    cx.report_for(target, UNINSTALLABLE_PLUGIN, Span::default(), what, &outcome).help(help);
}

fn check_files(cx: &mut Context<'_>, target: &Target, root: &str) {
    let figures = &target.profile.figures;
    let shown = |file: &str| words::code(&path::relative(file, root));
    let (mut faults, mut files, mut total) = (Vec::new(), 0, 0);
    for BundleEntry { path, kind } in files_below(cx.tree, root, PassedOver::Skip) {
        let name = shown(&path);
        match kind {
            EntryKind::Link => faults.push((format!("{name} is a link"), "replace it with a copy")),
            EntryKind::Special => faults.push((format!("{name} is no regular file"), "remove it")),
            _ => {
                let bytes = cx.tree.size(&path);
                (files, total) = (files + 1, total + bytes);
                faults.extend(excess(&name, bytes, "bytes", figures["file-bytes"]));
            }
        }
    }
    faults.extend(excess("the plugin", files, "files", figures["files"]));
    faults.extend(excess("the plugin", total, "bytes", figures["total-bytes"]));
    let outcome = Outcome::skip("refuses to install the plugin");
    for (what, help) in faults {
        cx.report_for(target, UNINSTALLABLE_PLUGIN, Span::default(), what, &outcome).help(help);
    }
}

fn excess(subject: &str, size: usize, unit: &str, limit: usize) -> Option<(String, &'static str)> {
    let what = over_limit(subject, size, unit, limit)?;
    Some((what, "move what the model does not need out of the plugin"))
}
