//! The skill that a file belongs to.

use skillsift_model::{Tree, path, repository};

/// The nearest skill at or above `folder`, within its repository.
pub(crate) fn skill_around<'a>(tree: &Tree, folder: &'a str) -> Option<&'a str> {
    let top = repository(tree, folder).unwrap_or_default();
    path::ancestors_within(folder, top).find(|above| tree.list(above).skill_file().is_some())
}

/// Whether a file, which need not exist, or what it links to lies in a skill of its repository.
pub(crate) fn is_inside_a_skill(tree: &Tree, file: &str) -> bool {
    let real = |path: &str| tree.resolve(path, "").ok().map(|found| found.path);
    let folders = [real(path::folder(file)), real(file).map(|file| path::folder(&file).to_owned())];
    folders.iter().flatten().any(|folder| skill_around(tree, folder).is_some())
}
