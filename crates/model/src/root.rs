//! Which project a folder belongs to.
//!
//! That is its Git repository. Without one it is the widest folder around it that shows a sign of
//! being a project, and the signs that count depend on what the root is wanted for.

use skillsift_hosts::Capability;

use crate::{Item, Scope, Tree, path, search_roots, search_roots_above, skill_file};

/// Names that show the top of a repository that was copied without its `.git`.
const REPOSITORY_SIGNS: [&str; 5] =
    [".gitignore", ".github", ".claude-plugin", "LICENSE", "LICENSE.md"];
/// A project lies at most this many folders up, the folder itself included: `.claude/skills/a`.
const NEAR: usize = 4;

/// What a root is wanted for.
#[derive(Clone, Copy)]
pub enum RootFor<'a> {
    /// The boundary of the user's own files. The signs are the working directory, the folder's
    /// skill, and a host's root that holds the folder.
    Check { working_directory: &'a str },
    /// The boundary of a stranger's item, wherever `review` runs: its collection of skills, and the
    /// folders that set up its roots.
    Review(&'a Item),
    /// The files that a pin covers. Users store pins, so these signs cannot change: any host's root
    /// and [`REPOSITORY_SIGNS`].
    Pin,
    /// Where the item's paths may lead. One boundary may hold several downloaded repositories, which
    /// [`REPOSITORY_SIGNS`] tell apart.
    Paths(&'a Item),
    /// Where an editor looks for uses of the item: a marketplace, whose plugins name each other.
    Uses(&'a Item),
}

/// The root of the project that holds `folder`.
pub fn project_root<'f>(tree: &Tree, folder: &'f str, purpose: RootFor<'_>) -> &'f str {
    let above = || path::ancestors(folder).take_while(|it| *it == folder || purpose.may_reach(it));
    above().find(|it| tree.list(it).is_repository()).unwrap_or_else(|| {
        let marked = purpose.marked_folders(tree, &above().collect::<Vec<_>>());
        let widest =
            marked.iter().filter(|it| path::is_within(folder, it) && purpose.may_reach(it));
        &folder[..widest.map(String::len).min().unwrap_or(folder.len())]
    })
}

/// The root of the Git repository that holds `folder`.
pub fn repository<'f>(tree: &Tree, folder: &'f str) -> Option<&'f str> {
    path::ancestors(folder).find(|above| tree.list(above).is_repository())
}

impl RootFor<'_> {
    fn may_reach(self, folder: &str) -> bool {
        match self {
            Self::Check { .. } | Self::Pin => true,
            Self::Review(_) => !folder.is_empty(),
            // The home directory is no project, so such an item sees only its neighbours.
            Self::Paths(item) if item.is_personal() || item.boundary.is_empty() => {
                path::is_within(folder, item.holder()) && path::is_within(folder, &item.boundary)
            }
            Self::Paths(item) | Self::Uses(item) => path::is_within(folder, &item.boundary),
        }
    }

    /// The folders that show a sign. `above` is the folder in question and those around it.
    fn marked_folders(self, tree: &Tree, above: &[&str]) -> Vec<String> {
        let (folder, all) = (above[0], above.iter().copied());
        let mut near = all.clone().take(NEAR);
        let has_sign = |it: &str| {
            let listing = tree.list(it);
            REPOSITORY_SIGNS.iter().any(|sign| listing.kind_of(sign).is_some())
        };
        let marked: Vec<&str> = match self {
            Self::Check { working_directory } => {
                let mut marked = vec![working_directory.to_owned()];
                search_roots_above(tree, folder, |root, seen| {
                    if path::is_within(seen, &root.path) || path::is_within(&root.path, seen) {
                        marked.push(root.base.to_string());
                    }
                });
                marked.retain(|it| !it.is_empty());
                marked.extend(near.find(|it| skill_file(tree, it).is_some()).map(Into::into));
                return marked;
            }
            Self::Review(item) => {
                let collection = near.find(|it| path::name(it) == "skills").map(path::folder);
                item.roots().map(|root| &*root.base).chain(collection).collect()
            }
            Self::Pin => {
                let is_root = |it: &&str| {
                    let next = path::first_name(path::below(folder, it).unwrap_or_default());
                    !search_roots(tree, it, &tree.list(it)).is_empty()
                        || is_collection(next)
                        || has_sign(it)
                };
                near.filter(is_root).collect()
            }
            Self::Paths(item) => {
                // A skill may have a licence of its own.
                let is_top = |it: &&str| has_sign(it) && (*it != folder || tree.has(it, ".github"));
                let package = item.package().map(|package| &*package.root);
                match all.clone().rfind(is_top) {
                    Some(top) => [top].into_iter().chain(item.project()).chain(package).collect(),
                    None => all.collect(),
                }
            }
            Self::Uses(_) => {
                let packages = skillsift_hosts::all().iter().filter_map(|it| it.package.as_ref());
                let marketplaces = packages.filter_map(|it| it.marketplace.as_deref());
                all.filter(|it| marketplaces.clone().any(|file| tree.has(it, file))).collect()
            }
        };
        marked.into_iter().map(str::to_owned).collect()
    }
}

impl Item {
    /// The project whose own root holds the item: that of a host, or `.name/skills` of any other tool.
    pub(crate) fn project(&self) -> Option<&str> {
        // `skills/` may be a collection to install from; a `CLAUDE.md` is used where it lies.
        let stays = !self.kind.has(Capability::Portable);
        let mut roots = self.roots().filter(|root| matches!(root.scope, Scope::Project));
        let own = roots.find(|root| stays || root.is_hidden());
        own.map(|root| &*root.base).or_else(|| {
            let root =
                path::ancestors_within(self.folder(), &self.boundary).take(NEAR).find(|it| {
                    is_collection(path::name(it)) && path::name(path::folder(it)).starts_with('.')
                })?;
            Some(path::folder(path::folder(root)))
        })
    }
}

fn is_collection(name: &str) -> bool {
    matches!(name, "skills" | "agents" | "commands")
}
