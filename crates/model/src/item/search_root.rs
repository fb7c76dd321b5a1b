//! The roots that a folder sets up: a project's `.claude/skills`, a plugin's `agents`.

use std::borrow::Cow;
use std::sync::{Arc, LazyLock};

use skillsift_hosts::{Capability, Host, HostSet, Profile};
use skillsift_syntax::prose::FolderKind;

use super::{Package, hosts, package};
use crate::path::first_name;
use crate::snapshot::{EntryKind, Listing};
use crate::{Tree, path};

/// One host reads one kind of file below one root.
#[derive(Debug)]
pub struct SearchRoot {
    pub host: &'static Host,
    pub profile: &'static Profile,
    /// The project's folder, the home directory or the package's root.
    pub base: Arc<str>,
    /// A folder, or one file.
    pub path: String,
    pub scope: Scope,
    /// The root's place in the host's order, strongest first.
    pub rank: usize,
    /// The root is the host's own, or the project shows that the host is in use.
    pub in_use: bool,
    /// False where the host does not look: a package's usual folder that the manifest leaves out,
    /// or a place that the profile lists as `misplaced`.
    pub declared: bool,
    /// What lies too deep here is taken to be left out on purpose: the root is a whole package, or
    /// the manifest lists its skills.
    pub selective: bool,
}

impl SearchRoot {
    /// The strongest root of a host that is in use and looks there.
    pub(super) fn new(
        host: &'static Host,
        profile: &'static Profile,
        base: Arc<str>,
        path: String,
        scope: Scope,
    ) -> Self {
        Self {
            host,
            profile,
            base,
            path,
            scope,
            rank: 0,
            in_use: true,
            declared: true,
            selective: false,
        }
    }

    pub fn package(&self) -> Option<&Arc<Package>> {
        match &self.scope {
            Scope::Package(package) => Some(package),
            _ => None,
        }
    }

    /// Whether it lies in the home directory.
    pub fn is_personal(&self) -> bool {
        matches!(self.scope, Scope::User)
    }

    /// Whether it is kept in a repository of dotfiles, from which it is linked into the home directory.
    pub fn is_among_dotfiles(&self) -> bool {
        let mut names = self.base.rsplit('/').take(2);
        matches!(self.scope, Scope::Project) && names.any(|name| name.ends_with("dotfiles"))
    }

    /// Its path from its base, such as `.claude/skills`.
    pub fn place(&self) -> String {
        path::relative(&self.path, &self.base)
    }

    /// True of `.claude/skills`, and false of `skills`.
    pub fn is_hidden(&self) -> bool {
        path::below(&self.path, &self.base).is_some_and(|place| place.starts_with('.'))
    }

    /// Whether the host takes a `README.md` here for one of its files.
    pub(super) fn loads_readme(&self) -> bool {
        let in_package = self.profile.packaged.as_ref().filter(|it| it.loads_readme).is_some();
        self.profile.loads_readme || (in_package && matches!(self.scope, Scope::Package(_)))
    }
}

#[derive(Clone, Debug)]
pub enum Scope {
    Project,
    User,
    Package(Arc<Package>),
}

/// The names of which a folder must hold one to set up any root.
static FIRST_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let roots = skillsift_hosts::profiles().flat_map(|(_, profile)| &profile.roots);
    let packages = skillsift_hosts::all().iter().filter_map(|host| host.package.as_ref());
    let paths = roots
        .map(|root| root.beside.as_ref().unwrap_or(&root.path))
        .chain(skillsift_hosts::profiles().flat_map(|(_, profile)| profile.misplaced.keys()))
        .chain(packages.map(|package| &package.manifest));
    let mut names: Vec<_> = paths.map(|path| first_name(path.trim_start_matches("~/"))).collect();
    names.sort_unstable();
    names.dedup();
    names
});

/// The roots that `folder`, whose listing is given, sets up.
pub fn search_roots<'a>(tree: &Tree, folder: &str, listing: &'a Listing) -> &'a [Arc<SearchRoot>] {
    listing.cache.get::<Vec<Arc<SearchRoot>>>(|| {
        if !FIRST_NAMES.iter().any(|name| listing.kind_of(name).is_some()) {
            return Vec::new();
        }
        let mut found = own_roots(tree, folder, listing);
        found.extend(hosts::search_roots(tree, folder));
        found.extend(package::search_roots(tree, folder, listing));
        let shows_use = |root: &&SearchRoot| {
            root.package().and(root.host.package.as_ref()).is_some_and(|it| it.is_marker)
        };
        let used: HostSet = found.iter().filter(shows_use).map(|root| root.host.id).collect();
        found.iter_mut().for_each(|root| root.in_use |= used.contains(root.host.id));
        // Few packages have hooks or servers, and each root is tried against each file.
        found.retain(|root| root.profile.kind.has(Capability::Portable) || tree.exists(&root.path));
        found.into_iter().map(Arc::new).collect()
    })
}

/// Calls `visit` for the roots of each folder above `path`, nearest first, with `path` as it reads
/// once the links down to that folder are resolved.
pub fn search_roots_above(tree: &Tree, path: &str, mut visit: impl FnMut(&Arc<SearchRoot>, &str)) {
    for above in path::ancestors(path).skip(1) {
        let Some((real, listing)) = tree.folder(above) else { continue };
        let found = search_roots(tree, &real, &listing);
        if !found.is_empty() {
            let seen = [&*real, &path[above.len()..]].concat();
            found.iter().for_each(|search_root| visit(search_root, &seen));
        }
        // A repository's own root ends the search, unless it was cloned into a host's folder.
        if listing.is_repository() && !above.contains("/.") {
            break;
        }
    }
}

/// The main file of `folder`, if it is a skill. `.claude/commands/skill.md` is a command, and so
/// is a `SKILL.md` directly in that root.
pub fn skill_file(tree: &Tree, folder: &str) -> Option<String> {
    let file = path::join(folder, &tree.list(folder).skill_file()?.name);
    let is_exact = path::name(&file) == "SKILL.md";
    if is_exact && path::name(path::folder(folder)) == "skills" {
        return Some(file);
    }
    // The nearest root decides, and of two that are equally near the one for skills.
    let mut nearest = None;
    search_roots_above(tree, &file, |root, seen| {
        if let Some(below) = path::below(seen, &root.path).filter(|_| root.in_use) {
            let is_other = !root.profile.kind.has(Capability::Bundle);
            let found = (below.matches('/').count(), is_other);
            nearest = Some(nearest.map_or(found, |known| found.min(known)));
        }
    });
    let is_other = nearest.is_some_and(|(depth, is_other)| is_other && (depth == 0 || !is_exact));
    (!is_other).then_some(file)
}

fn own_roots(tree: &Tree, folder: &str, listing: &Listing) -> Vec<SearchRoot> {
    let is_home = tree.home() == Some(folder);
    let exists = |path: &str| listing.kind_of(first_name(path)).is_some() && tree.has(folder, path);
    // In a manual, `SOUL.md` is a page or a translation, and makes no workspace.
    let is_manual = !listing.is_repository()
        && folder.rsplit('/').take(2).any(|name| FolderKind::of(name) == Some(FolderKind::Manual));
    let shows_use = |marker: &str| exists(marker) && !(is_manual && marker.ends_with(".md"));
    let base: Arc<str> = folder.into();
    let scope = if is_home { Scope::User } else { Scope::Project };
    let mut found = Vec::new();
    for (host, profile) in skillsift_hosts::profiles() {
        let roots = profile.roots.iter().map(|root| (Cow::from(&root.path), Some(root)));
        let misplaced = profile.misplaced.keys().flat_map(|place| match place.strip_suffix("/*") {
            Some(holder) if exists(holder) => stray_skills(tree, folder, holder),
            Some(_) => Vec::new(),
            None => vec![Cow::from(place)],
        });
        let misplaced = misplaced.map(|place| (place, None));
        for (rank, (place, root)) in roots.chain(misplaced).enumerate() {
            let in_home = place.strip_prefix("~/");
            let written = in_home.unwrap_or(&place);
            // A root with a plain name, such as `skills`, is not that of a host whose folder holds it.
            let is_foreign = !written.starts_with('.') && path::name(folder).starts_with('.')
                || profile.misplaced.contains_key(&path::join(path::name(folder), written));
            if in_home.is_some() == is_home
                && !is_foreign
                && exists(written)
                && root.and_then(|root| root.beside.as_deref()).is_none_or(exists)
            {
                let path = path::join(folder, written);
                found.push(SearchRoot {
                    rank,
                    in_use: root.is_none_or(|root| !root.shared)
                        || host.markers.iter().any(|marker| shows_use(marker)),
                    declared: root.is_some(),
                    ..SearchRoot::new(host, profile, base.clone(), path, scope.clone())
                });
            }
        }
    }
    found
}

/// The skills' folders directly in `holder`, such as `.claude/quote`, from `base`.
fn stray_skills(tree: &Tree, base: &str, holder: &str) -> Vec<Cow<'static, str>> {
    let is_root = |place: &str| {
        let mut profiles = skillsift_hosts::profiles().map(|(_, profile)| profile);
        profiles.any(|it| {
            it.misplaced.contains_key(place) || it.roots.iter().any(|it| it.path == place)
        })
    };
    let holder_path = path::join(base, holder);
    // Behind a link, such as `.claude` for `.agents`, lies what is at home somewhere else.
    if tree.is_link(&holder_path) {
        return Vec::new();
    }
    let listing = tree.list(&holder_path);
    let folders = listing.entries.iter().filter(|entry| entry.kind == EntryKind::Folder);
    let places = folders.map(|entry| path::join(holder, &entry.name));
    places
        .filter(|place| {
            !is_root(place) && tree.list(&path::join(base, place)).skill_file().is_some()
        })
        .map(Cow::from)
        .collect()
}
