//! Where a path that leads nowhere was meant to start, and how sure that is.

use skillsift_hosts::VariableMeaning;
use skillsift_model::path;
use skillsift_model::references::{Base, Folder, Home, Marker};
use skillsift_model::snapshot::EntryKind;

use super::{Mentions, Page};

/// Why a path is taken to mean a file that should be here, strongest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tie {
    /// A variable or a link says where it starts.
    Explicit,
    /// It starts with one of the bundle's folders.
    Bundle,
    /// It starts with a folder of the project that the item belongs to.
    Project,
    /// It starts with `../`, or with a folder that bundles often have, though this one does not.
    Convention,
    None,
}

/// Skills have such a folder, and projects seldom do.
pub(super) fn is_reference_folder(name: &str) -> bool {
    matches!(name, "references" | "reference")
}

pub(super) fn is_usual_folder(name: &str) -> bool {
    is_reference_folder(name)
        || matches!(name, "scripts" | "assets" | "templates" | "examples" | "resources")
}

/// The folder where the path most likely starts.
pub(super) fn start<'p>(page: &Page<'p>, same: &Mentions<'_>) -> Option<(&'p str, Tie)> {
    let (resolver, mention) = (page.resolver, &same[0]);
    match mention.base {
        Base::Relative => {}
        Base::Variable(VariableMeaning::ProjectRoot) => {
            return Some((resolver.folder_for(mention.base)?, Tie::Project));
        }
        Base::SkillPlaceholder => return Some((resolver.skill?, Tie::Bundle)),
        base => return Some((resolver.folder_for(base)?, Tie::Explicit)),
    }
    let first = mention.first_name();
    let has_folder = |folder: &&Folder<'_>| {
        first != mention.trimmed()
            && matches!(folder.listing.kind_of(first), Some(EntryKind::Folder | EntryKind::Link))
    };
    let holder = [&page.folder]
        .into_iter()
        .chain(&resolver.folders)
        .find(has_folder)
        .map(|folder| folder.path);
    let is_link =
        same.iter().any(|mention| matches!(mention.marker, Marker::Link | Marker::FileTag));
    let own = resolver.skill.unwrap_or(page.folder.path);
    let in_project = resolver.home == Home::Project;
    let is_package =
        |folder: &str| resolver.package.is_some_and(|package| *package.root == *folder);
    let is_run_by_host = same.iter().any(|mention| page.is_run_by_host(mention));
    Some(match holder {
        _ if in_project && is_run_by_host && !mention.is_bare() => (resolver.project, Tie::Project),
        _ if is_link => {
            (holder.filter(|&folder| folder == own).unwrap_or(page.folder.path), Tie::Explicit)
        }
        _ if first == ".." => (page.folder.path, Tie::Convention),
        Some(folder) if resolver.is_bundled(folder) => (folder, Tie::Bundle),
        // The skill's name before a file alone is more often a folder for its output.
        Some(folder)
            if mention.trimmed().matches('/').count() > 1
                && resolver.is_bundled(&path::resolve(folder, &mention.path)) =>
        {
            (folder, Tie::Bundle)
        }
        _ if is_reference_folder(first)
            && resolver.skill.is_some()
            && !(in_project && holder.is_some()) =>
        {
            (own, Tie::Convention)
        }
        Some(folder) if in_project && path::is_within(resolver.project, folder) => {
            (folder, Tie::Project)
        }
        Some(folder)
            if is_package(folder) && resolver.skill.is_none() && is_usual_folder(first) =>
        {
            (folder, Tie::Convention)
        }
        _ if is_usual_folder(first) && resolver.skill.is_some() => (own, Tie::Convention),
        _ if !mention.trimmed().contains('/') => (page.folder.path, Tie::None),
        _ => (own, Tie::None),
    })
}
