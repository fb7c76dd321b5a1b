//! Plugins and extensions: the roots that their manifests declare.

use std::sync::Arc;

use skillsift_hosts::{DeclaredPath, Host, Packaged, PathForm, Profile};
use skillsift_syntax::Node;

use super::{Scope, SearchRoot};
use crate::snapshot::Listing;
use crate::{Tree, path, with_manifest};

/// Roots of packages are weaker than any of a project or a user.
const RANK: usize = 100;

/// A folder that a host installs as a whole.
#[derive(Debug)]
pub struct Package {
    pub host: &'static Host,
    pub root: Arc<str>,
    /// The manifest's `name`, or else the folder's.
    pub name: String,
    /// The manifest or the marketplace that declares it.
    pub manifest: String,
    pub version: Option<String>,
    /// The top-level keys of the manifest, or of the marketplace's entry.
    pub keys: Vec<String>,
    /// The names under `userConfig`, each with whether its value is a secret.
    pub options: Vec<(String, bool)>,
    /// The plugins of its own marketplace that it depends on.
    pub needs: Vec<String>,
    /// It is off until a setting switches it on.
    pub starts_off: bool,
}

impl Package {
    /// The host's package that has its own manifest in `root`.
    pub fn at(tree: &Tree, host: &Host, root: &str) -> Option<Arc<Self>> {
        let (root, listing) = tree.folder(root)?;
        let manifest = path::join(&root, &host.package.as_ref()?.manifest);
        let roots = super::search_roots(tree, &root, &listing).iter();
        roots.filter_map(|it| it.package()).find(|it| it.manifest == manifest).cloned()
    }

    /// "plugin" or "extension".
    pub fn noun(&self) -> &'static str {
        self.host.package.as_ref().map_or("package", |package| &package.noun)
    }
}

pub(super) fn search_roots(tree: &Tree, folder: &str, listing: &Listing) -> Vec<SearchRoot> {
    let exists =
        |file: &str| listing.kind_of(path::first_name(file)).is_some() && tree.has(folder, file);
    let mut found = Vec::new();
    for host in skillsift_hosts::all() {
        let Some(layout) = &host.package else { continue };
        if exists(&layout.manifest) {
            let manifest = path::join(folder, &layout.manifest);
            with_manifest(tree, &manifest, folder, |data| {
                let has_key = |key: &String| at(data, key).is_some();
                let telling = layout.telling_keys.is_empty()
                    || layout.telling_keys.iter().any(has_key)
                    || packaged(host)
                        .any(|(_, packaged)| listing.kind_of(&packaged.folder).is_some());
                if telling {
                    declare(tree, &mut found, package(host, folder, &manifest, data), data);
                }
            });
        }
        if let Some(marketplace) = layout.marketplace.as_deref().filter(|path| exists(path)) {
            let marketplace = path::join(folder, marketplace);
            with_manifest(tree, &marketplace, folder, |data| {
                for (root, entry) in marketplace_entries(folder, data) {
                    declare(tree, &mut found, package(host, &root, &marketplace, entry), entry);
                }
            });
        }
    }
    found
}

/// Each entry whose plugin is in this repository, with that plugin's root.
fn marketplace_entries<'a>(
    folder: &'a str,
    data: &'a Node<'a>,
) -> impl Iterator<Item = (String, &'a Node<'a>)> {
    let plugin_root = at(data, "metadata/pluginRoot").and_then(Node::string).unwrap_or(".");
    data.get_items("plugins").iter().filter_map(move |entry| {
        let source = entry.get_string("source")?;
        let from = if source.starts_with('.') { "." } else { plugin_root };
        let root = path::resolve(&path::resolve(folder, from), source);
        path::is_within(&root, folder).then_some((root, entry))
    })
}

/// The value at a path such as `metadata/pluginRoot`.
pub(super) fn at<'a>(data: &'a Node<'a>, key: &str) -> Option<&'a Node<'a>> {
    key.split('/').try_fold(data, |node, name| node.get(name))
}

fn packaged(host: &'static Host) -> impl Iterator<Item = (&'static Profile, &'static Packaged)> {
    host.files.values().filter_map(|profile| Some((profile, profile.packaged.as_ref()?)))
}

fn package(host: &'static Host, root: &str, manifest: &str, data: &Node<'_>) -> Arc<Package> {
    let name = data.get_string("name").unwrap_or(path::name(root)).to_owned();
    let version = data.get_string("version").map(str::to_owned);
    let keys = data.entries().iter().map(|entry| entry.key.to_string()).collect();
    let is_secret = |option: &Node<'_>| option.get_boolean("sensitive") == Some(true);
    let options = data.get_entries("userConfig").iter();
    let options = options.map(|it| (it.key.to_string(), is_secret(&it.value))).collect();
    let needs = data.get_items("dependencies").iter().filter(|it| it.get("marketplace").is_none());
    let needs = needs.filter_map(|it| it.string().or_else(|| it.get_string("name")));
    Arc::new(Package {
        needs: needs.filter(|name| !name.contains('@')).map(str::to_owned).collect(),
        starts_off: data.get_boolean("defaultEnabled") == Some(false),
        options,
        host,
        root: root.into(),
        name,
        manifest: manifest.to_owned(),
        version,
        keys,
    })
}

/// What the host's data asks of the paths under one key of a package's manifest.
fn demands(host: &'static Host, key: &str) -> Option<&'static DeclaredPath> {
    let manifest = &host.package.as_ref()?.manifest;
    host.files.values().find(|it| it.suffixes.contains(manifest))?.keys.get(key)?.path.as_ref()
}

/// Adds the roots that `data` lists and the package's usual folders. A marketplace's entry leaves
/// those to the plugin's own manifest, if there is one.
fn declare(tree: &Tree, found: &mut Vec<SearchRoot>, package: Arc<Package>, data: &Node<'_>) {
    let Some(layout) = &package.host.package else { return };
    let is_entry = !package.manifest.ends_with(&layout.manifest);
    let with_usual = !is_entry || !tree.has(&package.root, &layout.manifest);
    for (profile, packaged) in packaged(package.host) {
        let listed = packaged.key.as_deref().and_then(|key| at(data, key));
        let demands =
            listed.and(packaged.key.as_deref()).and_then(|key| demands(package.host, key));
        let is_taken = |written: &&str| {
            demands.is_none_or(|it| it.form != PathForm::Below || it.form.fault(written).is_none())
        };
        let nodes = listed.into_iter().flat_map(|node| {
            let sources = node.entries().iter().filter_map(|entry| entry.value.get("source"));
            node.one_or_many().chain(sources)
        });
        let mut paths: Vec<_> = nodes.filter_map(Node::string).filter(is_taken).collect();
        let is_lenient = demands.is_some_and(|it| it.form == PathForm::Below);
        let listed = listed.filter(|_| !is_lenient || !paths.is_empty());
        paths.retain(|written| !(demands.is_some_and(|it| it.folder) && written.ends_with(".md")));
        // Each place, with whether the host looks there.
        let mut places: Vec<_> = paths.into_iter().map(|written| (written, true)).collect();
        let usual = match listed {
            Some(node) if node.boolean() == Some(true) => true,
            // A marketplace entry that lists skills shares its folder with other entries.
            Some(_) => packaged.adds && !is_entry,
            None => !packaged.must_declare,
        };
        let beside = |place| path::join(path::folder(&package.manifest), place);
        let beside_manifest = beside(&packaged.folder);
        // `hooks/hooks.json` may lie there without its folder.
        let bare_beside_manifest =
            path::parent(&packaged.folder).map(|_| beside(path::name(&packaged.folder)));
        if with_usual {
            places.push((&packaged.folder, usual));
            if profile.on.contains_key(&skillsift_hosts::Defect::BesideManifest) {
                places.push((&beside_manifest, false));
                places.extend(bare_beside_manifest.as_deref().map(|it| (it, false)));
            }
            let single = profile.kind.has(skillsift_hosts::Capability::Bundle) && listed.is_none();
            if single && !packaged.must_declare && !tree.has(&package.root, &packaged.folder) {
                places.push(("SKILL.md", true));
            }
            if packaged.must_declare && layout.bundle_only {
                places.push((".", false));
            }
        }
        for (written, declared) in places {
            let (base, root) = (&package.root, path::resolve(&package.root, written));
            if path::is_within(&root, base) {
                let selective = declared
                    && (*root == **base || (packaged.adds && listed.is_some_and(Node::is_list)));
                let scope = Scope::Package(package.clone());
                let root = SearchRoot::new(package.host, profile, base.clone(), root, scope);
                found.push(SearchRoot { rank: RANK, declared, selective, ..root });
            }
        }
    }
}
