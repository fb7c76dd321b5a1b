//! Caps on what lies below one root, skill or not.

use skillsift_hosts::{Counted, Kind};
use skillsift_model::snapshot::{Entry, EntryKind};
use skillsift_model::{SearchRoot, Tree, path, words};

use super::{CATALOG_OVERFLOW, Excess};
use crate::Context;

/// Only a root's first skill measures it, so that this happens once.
pub(super) fn check(cx: &mut Context<'_>) {
    for target in cx.targets.iter().filter(|target| !target.profile.caps.is_empty()) {
        let Some(search_root) = target.root() else { continue };
        let Some(root) = real_folder(cx.tree, &search_root.path) else { continue };
        let depth = target.profile.depth.unwrap_or(1);
        if first_skill(cx.tree, &root, depth).as_deref() != Some(cx.item.folder()) {
            continue;
        }
        for excess in root_excesses(cx.tree, search_root) {
            let (item, over) = (cx.item, &excess.cap.over);
            let root = words::code(&search_root.place());
            let message = format!(
                "{root} has {}: {} {}",
                excess.what(Kind::Skill),
                target.subject(),
                over.does
            );
            cx.report_file(&item.path, CATALOG_OVERFLOW, over.severity, message)
                .host(target.id())
                .help(excess.help());
        }
    }
}

pub fn root_excesses(tree: &Tree, search_root: &SearchRoot) -> Vec<Excess> {
    let Some(root) = real_folder(tree, &search_root.path) else { return Vec::new() };
    let listing = tree.list(&root);
    let scan = || scan(tree, &root, search_root.profile.depth.unwrap_or(1));
    let excesses = search_root.profile.caps.iter().filter_map(|(&counted, cap)| {
        let count = match counted {
            Counted::RootEntries => {
                listing.entries.iter().filter(|entry| is_visible(entry)).count()
            }
            Counted::RootChildren => subfolders(tree, &root).len(),
            Counted::RootFolders => scan().0,
            Counted::RootTree => scan().1,
            _ => return None,
        };
        Excess::of(counted, cap, count)
    });
    excesses.collect()
}

/// How many folders there are down to `depth`, and how many entries they hold.
fn scan(tree: &Tree, root: &str, depth: usize) -> (usize, usize) {
    let (mut seen, mut entries) = (rustc_hash::FxHashSet::default(), 0);
    let mut level = vec![root.to_owned()];
    for _ in 0..=depth {
        level.retain(|folder| seen.insert(folder.clone()));
        entries += level.iter().map(|folder| tree.list(folder).entries.len()).sum::<usize>();
        level = level.iter().flat_map(|folder| subfolders(tree, folder)).collect();
    }
    (seen.len(), entries)
}

fn first_skill(tree: &Tree, folder: &str, depth: usize) -> Option<String> {
    let listing = tree.list(folder);
    listing.entries.iter().find_map(|entry| {
        let below = subfolder(tree, folder, entry)?;
        if tree.list(&below).skill_file().is_some() {
            return Some(below);
        }
        (depth > 1 && entry.kind == EntryKind::Folder)
            .then(|| first_skill(tree, &below, depth - 1))?
    })
}

fn subfolders(tree: &Tree, folder: &str) -> Vec<String> {
    tree.list(folder).entries.iter().filter_map(|entry| subfolder(tree, folder, entry)).collect()
}

/// Where a visible entry leads, if to a folder. A link counts only if it leads to a skill, so that
/// one to a distant folder does not start a walk through the machine.
fn subfolder(tree: &Tree, folder: &str, entry: &Entry) -> Option<String> {
    let path = || path::join(folder, &entry.name);
    match entry.kind {
        _ if !is_visible(entry) => None,
        EntryKind::Folder => Some(path()),
        EntryKind::Link => {
            real_folder(tree, &path()).filter(|real| tree.list(real).skill_file().is_some())
        }
        _ => None,
    }
}

fn real_folder(tree: &Tree, path: &str) -> Option<String> {
    tree.resolve(path, "").ok().filter(|real| real.kind == EntryKind::Folder).map(|real| real.path)
}

fn is_visible(entry: &Entry) -> bool {
    !entry.name.starts_with('.')
}
