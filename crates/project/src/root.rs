//! Which project a path belongs to.
//!
//! That is its [`repository`]. Where there is none, a check, a pin and a review each guess, and
//! differ in what they may rely on.

use skillsift_model::references::REPOSITORY_SIGNS;
use skillsift_model::{Item, Tree, path, search_roots, search_roots_above, skill_file};

/// The root of the repository that holds `folder`.
pub fn repository<'a>(tree: &Tree, folder: &'a str) -> Option<&'a str> {
    path::ancestors(folder).find(|above| tree.list(above).is_repository())
}

/// The repository around `folder`. Without one, the widest of the folder itself, the working
/// directory, its skill and the project or package whose root holds it.
pub fn project_root(tree: &Tree, folder: &str, working_directory: &str) -> String {
    if let Some(repository) = repository(tree, folder) {
        return repository.to_owned();
    }
    let skill = path::ancestors(folder).take(4).find(|above| skill_file(tree, above).is_some());
    let mut widest = skill.unwrap_or(folder).to_owned();
    let mut widen = |above: &str| {
        if path::is_within(&widest, above) && !above.is_empty() {
            widest.truncate(above.len());
        }
    };
    widen(working_directory);
    search_roots_above(tree, folder, |search_root, seen| {
        if path::is_within(seen, &search_root.path) || path::is_within(&search_root.path, seen) {
            widen(&search_root.base);
        }
    });
    widest
}

/// The repository around a stranger's package. Without one, the widest of the package itself, its
/// collection of skills and the folders that set up a root of `item`, which is in the package.
pub fn project_of_package<'a>(tree: &Tree, package: &'a str, item: &Item) -> &'a str {
    let above = || path::ancestors(package).take_while(|folder| !folder.is_empty());
    let collection = above().take(4).find(|it| path::name(it) == "skills").map(path::folder);
    let is_project = |folder: &&str| {
        collection == Some(folder)
            || item.root_matches.iter().any(|found| *found.search_root.base == **folder)
    };
    let repository = repository(tree, package).filter(|root| !root.is_empty());
    repository.or_else(|| above().filter(is_project).last()).unwrap_or(package)
}

/// Not [`project_root`], which depends on the working directory, as a pin must not. It is the
/// root of a project that is no repository. What else lies around it differs from one machine
/// to the next, and is none of the project's business.
pub(crate) fn project_around<'a>(tree: &Tree, folder: &'a str) -> &'a str {
    let is_root = |above: &&str| {
        let listing = tree.list(above);
        let next = path::first_name(path::below(folder, above).unwrap_or_default());
        !search_roots(tree, above, &listing).is_empty()
            || matches!(next, "skills" | "agents" | "commands")
            || REPOSITORY_SIGNS.iter().any(|sign| listing.kind_of(sign).is_some())
    };
    // A root is at most this far up: `.claude/skills/a`.
    path::ancestors(folder).take(4).filter(is_root).last().unwrap_or(folder)
}

/// The nearest skill at or above `folder`, within its repository.
pub(crate) fn skill_around<'a>(tree: &Tree, folder: &'a str) -> Option<&'a str> {
    let top = repository(tree, folder).unwrap_or_default();
    let mut above = path::ancestors(folder).take_while(|above| path::is_within(above, top));
    above.find(|above| tree.list(above).skill_file().is_some())
}

/// Whether a file, which need not exist, or what it links to lies in a skill of its repository.
pub(crate) fn is_inside_a_skill(tree: &Tree, file: &str) -> bool {
    let real = |path: &str| tree.resolve(path, "").ok().map(|found| found.path);
    let folders = [real(path::folder(file)), real(file).map(|file| path::folder(&file).to_owned())];
    folders.iter().flatten().any(|folder| skill_around(tree, folder).is_some())
}
