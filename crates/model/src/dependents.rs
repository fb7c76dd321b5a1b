//! From files that no host loads by themselves to the items that use them.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use skillsift_hosts::{Capability, Kind};

use crate::instructions::{ImportStatus, follow_imports};
use crate::item::search_roots_above;
use crate::setup::{Setup, manifest, members, place};
use crate::{Document, HostChoice, SearchRoot, Tree, path};

/// The files that start, import or declare one of `used`, which need not exist.
pub fn dependents(tree: &Tree, used: &[&str], boundary: &str) -> Vec<String> {
    let (pages, mut scripts): (Vec<&str>, Vec<_>) = used.iter().partition(|it| path::is_page(it));
    scripts.retain(|script| Document::format_by_name(script).is_none());
    [
        starters(tree, &scripts, boundary),
        importers(tree, &pages, boundary),
        declarers(tree, used, boundary),
    ]
    .concat()
}

/// Those with a hook, a server or a setting that starts one of `scripts`.
fn starters(tree: &Tree, scripts: &[&str], boundary: &str) -> Vec<String> {
    let roots = roots_above(tree, scripts, boundary, |root| {
        root.in_use && root.profile.kind.has(Capability::Commands)
    });
    let mut files: Vec<_> = roots.iter().flat_map(|root| members(tree, root)).collect();
    files.extend(roots.iter().filter_map(|root| manifest(root)).cloned());
    files.sort_unstable();
    files.dedup();
    let starts_one = |file: &String| {
        let text = tree.read_text(file, boundary).ok()?;
        scripts.iter().find(|script| text.contains(path::name(script)))?;
        let item = place(tree, file, boundary)?;
        let document = Document::parse(&**file, &text, item.format);
        let setup = Setup::of(tree, &item, &document, &item.targets(HostChoice::Infer, &document));
        let mut named = setup.scripts().flat_map(|it| [it.wanted.as_deref(), it.file()]).flatten();
        named.any(|named| scripts.contains(&named)).then_some(())
    };
    files.retain(|file| starts_one(file).is_some());
    files
}

/// The instruction files in the folders above `pages` that import one, however indirectly.
fn importers(tree: &Tree, pages: &[&str], boundary: &str) -> Vec<String> {
    let is_importing = |root: &SearchRoot| {
        root.profile.kind == Kind::Instructions && root.profile.instructions.imports.is_some()
    };
    let pages_by_path = FxHashSet::from_iter(pages.iter().copied());
    let imports_one = |root: &Arc<SearchRoot>| {
        let text = tree.read_text(&root.path, boundary).ok().filter(|text| text.contains('@'))?;
        let item = place(tree, &root.path, boundary)?;
        let (document, mut is_found) = (Document::parse(&*root.path, &text, item.format), false);
        follow_imports(
            tree,
            &item,
            &document.file,
            root.profile.instructions.imports.as_ref()?,
            |_, import| {
                if let ImportStatus::Loaded(file) | ImportStatus::Missing(file) = &import.status {
                    is_found |= pages_by_path.contains(&**file);
                }
            },
        );
        is_found.then(|| root.path.clone())
    };
    roots_above(tree, pages, boundary, is_importing).iter().filter_map(imports_one).collect()
}

/// The manifests that still name a file or a package which is gone.
fn declarers(tree: &Tree, used: &[&str], boundary: &str) -> Vec<String> {
    let gone = Vec::from_iter(used.iter().copied().filter(|file| !tree.exists(file)));
    let roots = roots_above(tree, &gone, boundary, |root| root.package().is_some());
    let has_lost_package = |root: &SearchRoot| {
        !tree.exists(&root.base) && gone.iter().any(|it| path::is_within(it, &root.base))
    };
    let naming = roots.iter().filter(|root| gone.contains(&&*root.path) || has_lost_package(root));
    naming.filter_map(|root| manifest(root)).cloned().collect()
}

fn roots_above(
    tree: &Tree,
    files: &[&str],
    boundary: &str,
    is_wanted: impl Fn(&SearchRoot) -> bool,
) -> Vec<Arc<SearchRoot>> {
    let (mut roots, mut seen) = (Vec::new(), FxHashSet::default());
    for file in files {
        search_roots_above(tree, file, |root, _| {
            if is_wanted(root)
                && path::is_within(&root.base, boundary)
                && seen.insert(Arc::as_ptr(root))
            {
                roots.push(root.clone());
            }
        });
    }
    roots
}
