//! Which project a path belongs to.

use skillsift_model::{Tree, path, search_roots_above, skill_file};

/// The root of the repository that holds `folder`.
pub fn repository<'a>(tree: &Tree, folder: &'a str) -> Option<&'a str> {
    path::ancestors(folder).find(|above| tree.list(above).kind_of(".git").is_some())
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
