//! Files that lie where instructions or rules would, and are something else.

use skillsift_hosts::{Capability, Defect, Kind};
use skillsift_syntax::Frontmatter;

use super::{Item, RootMatch};
use crate::{Tree, path};

/// Takes the matches that are a coincidence from `item`, which lies in the folder of `skill`, if any.
pub(super) fn drop_from(tree: &Tree, item: &mut Item, skill: Option<&str>) {
    let is_agent_or_command = item.root_matches.iter().any(|found| {
        let kind = found.search_root.profile.kind;
        found.search_root.in_use && kind.has(Capability::Portable) && !kind.has(Capability::Bundle)
    });
    let boundary = &*item.boundary;
    item.root_matches.retain(|found| match found.search_root.profile.kind {
        // A skill's `AGENTS.md` is one of its pages.
        Kind::Instructions if skill.is_some_and(|skill| skill != boundary) => false,
        Kind::Instructions if is_agent_or_command => false,
        // `docs/agents.md` is a page about agents, and so is one beside a real `AGENTS.md`.
        Kind::Instructions if found.obstacle == Some(Defect::Misplaced) => {
            let root = &found.search_root;
            let right = root.profile.misplaced.get(&root.place());
            *root.base == *boundary && right.is_some_and(|right| !tree.has(&root.base, right))
        }
        Kind::Rule | Kind::Prompt => !found.below.is_empty() && !is_support(tree, found, boundary),
        _ => true,
    });
}

/// A README, data, a file that one of the rules beside or above it names, or a prompt with
/// neither the host's ending nor frontmatter, which a script feeds to some agent.
fn is_support(tree: &Tree, found: &RootMatch, boundary: &str) -> bool {
    if found.obstacle.is_none() {
        return false;
    }
    let (root, name) = (&found.search_root, path::name(&found.path));
    let names_it = |folder: &str| {
        let Some((_, listing)) = tree.folder(folder) else { return false };
        let mut rules =
            listing.entries.iter().filter(|it| it.name.ends_with(root.profile.ending()));
        rules.any(|rule| {
            let text = tree.read_text(&path::join(folder, &rule.name), boundary);
            text.is_ok_and(|text| text.contains(name))
        })
    };
    let is_plain_text = || {
        tree.read_text(&found.path, boundary).is_ok_and(|text| Frontmatter::parse(&text).is_none())
    };
    let mut folders = path::ancestors_within(path::folder(&found.path), &root.path);
    name.to_ascii_uppercase().starts_with("README")
        || !matches!(path::extension(name), Some("md" | "mdc"))
        || folders.any(names_it)
        || root.profile.kind == Kind::Prompt && is_plain_text()
}
