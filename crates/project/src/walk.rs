//! Walking folders in parallel for files that may be items.

use std::io;
use std::sync::Arc;

use rayon::prelude::*;
use skillsift_hosts::Severity;
use skillsift_model::snapshot::{Entry, EntryKind, Resolved, Unresolved};
use skillsift_model::{PASSED_OVER, SearchRoot, Tree, manifest, may_be_item, path, search_roots};
use skillsift_rules::load::unreadable;
use skillsift_rules::{Configuration, Finding};

use crate::cores::are_worth_sharing;
use crate::ignores::Ignores;

/// Folders deeper than this are reported, not entered.
const MAX_DEPTH: usize = 256;
/// Below a root, a route goes through at most this many linked folders, which bounds a walk
/// however the links are tangled.
const MAX_LINKED_FOLDERS: usize = 2;
/// With fewer subfolders than this, handing them to other threads costs more than it saves.
const PARALLEL_FROM: usize = 8;
/// Sharing out a level takes several times the stack that walking it does.
const MAX_PARALLEL_DEPTH: usize = 16;

/// A file, and a path that leads to it.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Route {
    pub(crate) file: String,
    /// `None` where it is `file` itself.
    pub(crate) through: Option<String>,
    pub(crate) boundary: Arc<str>,
}

#[derive(Default)]
pub(crate) struct Walked {
    pub(crate) routes: Vec<Route>,
    /// The roots that the walked folders set up, each with its project's boundary.
    pub(crate) search_roots: Vec<(Arc<SearchRoot>, Arc<str>)>,
    pub(crate) findings: Vec<Finding>,
}

impl Walked {
    pub(crate) fn merge(mut self, other: Self) -> Self {
        self.routes.extend(other.routes);
        self.search_roots.extend(other.search_roots);
        self.findings.extend(other.findings);
        self
    }
}

pub(crate) struct Walk<'a> {
    pub(crate) tree: &'a Tree,
    pub(crate) configuration: &'a dyn Configuration,
    /// A host's root: links are followed, ignore files do not apply, and any file may be an item.
    pub(crate) in_root: bool,
    /// The paths being checked, sorted. A skill elsewhere is only a neighbour, and is not entered.
    pub(crate) selected: &'a [String],
}

/// A folder to walk.
#[derive(Clone)]
pub(crate) struct Place {
    pub(crate) real: String,
    /// The path that led here, where that holds a link.
    pub(crate) through: Option<String>,
    pub(crate) boundary: Arc<str>,
    pub(crate) ignores: Ignores,
    pub(crate) in_skill: bool,
    pub(crate) depth: usize,
    pub(crate) links: usize,
}

impl Place {
    pub(crate) fn start(written: &str, real: String, boundary: Arc<str>) -> Self {
        let through = (written != real).then(|| written.to_owned());
        Self {
            real,
            through,
            boundary,
            ignores: Ignores::default(),
            in_skill: false,
            depth: 0,
            links: 0,
        }
    }
}

impl Walk<'_> {
    pub(crate) fn folder(&self, mut place: Place) -> Walked {
        let mut walked = Walked::default();
        let listing = self.tree.list(&place.real);
        let error = listing.error.map(io::Error::from).or_else(|| {
            (place.depth > MAX_DEPTH)
                .then(|| io::Error::other(format!("it is over {MAX_DEPTH} folders deep")))
        });
        if let Some(error) = error {
            walked.findings.push(unreadable(&place.real, Severity::Error, &error));
            return walked;
        }
        if place.depth > 0 && !place.in_skill && listing.is_repository() && !self.in_root {
            place.boundary = place.real.as_str().into();
        }
        if let Some(main_file) =
            listing.skill_file().filter(|_| !self.in_root || place.depth > 0 || place.in_skill)
            && skillsift_model::skill_file(self.tree, &place.real).is_some()
        {
            place.in_skill = true;
            if !self.is_selected(&place) {
                self.entry(&place, main_file, &mut walked);
                return walked;
            }
        }
        if !self.in_root {
            place.ignores = place.ignores.inside(&place.real, &listing);
            let found = search_roots(self.tree, &place.real, &listing).iter();
            walked
                .search_roots
                .extend(found.map(|search_root| (search_root.clone(), place.boundary.clone())));
        }
        let folders: Vec<_> = listing
            .entries
            .iter()
            .filter_map(|entry| self.entry(&place, entry, &mut walked))
            .collect();
        let parallel_from = PARALLEL_FROM * if self.in_root { 8 } else { 1 };
        if place.depth > MAX_PARALLEL_DEPTH || !are_worth_sharing(folders.len(), parallel_from) {
            return folders
                .into_iter()
                .map(|folder| self.folder(folder))
                .fold(walked, Walked::merge);
        }
        let below = folders.into_par_iter().map(|folder| self.folder(folder));
        walked.merge(below.reduce(Walked::default, Walked::merge))
    }

    fn is_selected(&self, place: &Place) -> bool {
        let holds_one = |folder: &str| {
            let below = [folder, "/"].concat();
            let next = self.selected.partition_point(|selected| *selected < below);
            self.selected.get(next).is_some_and(|selected| selected.starts_with(&below))
        };
        place.through.iter().chain([&place.real]).any(|it| self.is_covered(it) || holds_one(it))
    }

    /// Whether `path` or a folder above it is selected.
    fn is_covered(&self, path: &str) -> bool {
        path::ancestors(path)
            .any(|above| self.selected.binary_search_by(|it| (**it).cmp(above)).is_ok())
    }

    /// Notes a file, or returns a folder to walk.
    fn entry(&self, place: &Place, entry: &Entry, walked: &mut Walked) -> Option<Place> {
        let is_folder = entry.kind == EntryKind::Folder;
        if !is_folder
            && entry.kind != EntryKind::Link
            && !entry.name.contains('.')
            && entry.kind != EntryKind::Misnamed
        {
            if self.in_root && !place.in_skill {
                let file = path::join(&place.real, &entry.name);
                walked.findings.extend(flattened_link(self.tree, &file, &place.boundary));
            }
            return None;
        }
        let path = path::join(&place.real, &entry.name);
        let is_skill = || entry.name.eq_ignore_ascii_case("SKILL.md");
        let may_matter = match entry.kind {
            // Most hosts look for skills there too, as they do in any folder of a root.
            EntryKind::Folder if self.in_root && !place.in_skill => &*entry.name != ".git",
            EntryKind::Folder => !PASSED_OVER.contains(&&*entry.name),
            EntryKind::Misnamed => {
                !place.in_skill && (self.in_root || !entry.name.contains('.') || may_be_item(&path))
            }
            _ if self.in_root => !place.in_skill || is_skill(),
            EntryKind::Link => !place.in_skill || may_be_item(&path),
            _ => {
                may_be_item(&path)
                    || manifest::is_asked_for(|| self.configuration.settings(&path).hosts, &path)
            }
        };
        let ignored = || !place.in_skill && place.ignores.ignores(self.tree, &path, entry.kind);
        if !may_matter || ignored() || self.configuration.excludes(&path, entry.kind) {
            return None;
        }
        let through = place.through.as_ref().map(|through| path::join(through, &entry.name));
        match entry.kind {
            EntryKind::Folder => {
                return Some(Place {
                    real: path,
                    through,
                    depth: place.depth + 1,
                    ..shared(place)
                });
            }
            EntryKind::Link => return self.link(place, path, through, walked),
            EntryKind::Misnamed => {
                let error = io::Error::other("its name is not UTF-8");
                walked.findings.push(unreadable(&path, Severity::Warning, &error));
            }
            _ => {
                walked.routes.push(Route { file: path, through, boundary: place.boundary.clone() })
            }
        }
        None
    }

    fn link(
        &self,
        place: &Place,
        link: String,
        through: Option<String>,
        walked: &mut Walked,
    ) -> Option<Place> {
        let matters = self.in_root || may_be_item(&link);
        match self.tree.resolve(&link, &place.boundary) {
            Ok(Resolved { path: real, kind: EntryKind::Folder }) => {
                let walked_anyway = !self.in_root && self.is_covered(&real);
                let circles =
                    path::is_within(&place.real, &real) || place.links == MAX_LINKED_FOLDERS;
                let (through, depth) = (through.or(Some(link)), place.depth + 1);
                return (!walked_anyway && !circles).then(|| Place {
                    real,
                    through,
                    depth,
                    links: place.links + 1,
                    ..shared(place)
                });
            }
            Ok(target) if matters => {
                let boundary = place.boundary.clone();
                walked.routes.push(match stands_for(self.tree, &link, &target.path) {
                    true => Route { file: target.path, through: through.or(Some(link)), boundary },
                    false => Route { file: link, through, boundary },
                });
            }
            // The skill's other files are still screened, and the item reports its main file.
            Err(_) if place.in_skill && self.tree.list(&place.real).entries.len() > 1 => {
                walked.routes.push(Route { file: link, through, boundary: place.boundary.clone() });
            }
            Err(problem) if matters => {
                walked.findings.push(broken_link(self.tree, &link, &place.boundary, &problem))
            }
            _ => {}
        }
        None
    }
}

/// What a subfolder keeps of `place`.
fn shared(place: &Place) -> Place {
    let (boundary, ignores) = (place.boundary.clone(), place.ignores.clone());
    Place { real: String::new(), through: None, boundary, ignores, ..*place }
}

/// Whether a linked file is the same item as its target. A linked `SKILL.md` with files of its own
/// beside it is another skill, whose bundle must be checked too.
pub(crate) fn stands_for(tree: &Tree, link: &str, target: &str) -> bool {
    let is_skill = |path| path::name(path).eq_ignore_ascii_case("SKILL.md");
    match is_skill(link) {
        true => is_skill(target) && tree.list(path::folder(link)).entries.len() == 1,
        false => !is_skill(target) && path::extension(link) == path::extension(target),
    }
}

/// Where Git makes no links, as on most Windows machines, it writes a link's target into a plain file.
pub(crate) fn flattened_link(tree: &Tree, file: &str, boundary: &str) -> Option<Finding> {
    const LONGEST_TARGET: usize = 256;
    let written = String::from_utf8(tree.read(file, boundary, LONGEST_TARGET).ok()?).ok()?;
    let target = path::resolve(path::folder(file), &written);
    let is_inside = !written.is_empty() && path::is_within(&target, boundary);
    is_inside
        .then(|| tree.resolve(&target, boundary).ok())?
        .filter(|it| it.kind == EntryKind::Folder)?;
    let cause = io::Error::other("it is a link that Git checked out as a plain file");
    let mut finding = unreadable(file, Severity::Warning, &cause);
    finding.help("no host follows it; clone with `git clone -c core.symlinks=true`");
    Some(finding)
}

pub(crate) fn broken_link(
    tree: &Tree,
    link: &str,
    boundary: &str,
    problem: &Unresolved,
) -> Finding {
    const REPAIR: &str = "no host loads it; point it at the right place, or delete it";
    let (severity, cause, help) = match problem {
        Unresolved::Missing if tree.is_in_empty_submodule(link, boundary) => (
            Severity::Note,
            "it is a link into a submodule that is not checked out",
            "to check its target, run `git submodule update --init`",
        ),
        Unresolved::Missing
            if tree.link_target(link).split('/').any(|name| PASSED_OVER.contains(&name)) =>
        {
            (
                Severity::Note,
                "it is a link into a dependency that is not installed",
                "to check its target, install the project's dependencies",
            )
        }
        Unresolved::Missing => (Severity::Warning, "it is a link to nothing", REPAIR),
        Unresolved::Loop => (Severity::Warning, "its links form a loop", REPAIR),
        Unresolved::Outside(target) if is_in_anothers_home(tree, target) => {
            (Severity::Warning, "it is a link into another person's home directory", REPAIR)
        }
        Unresolved::Outside(_) => (
            Severity::Note,
            "it is a link out of the project, which is not followed",
            "to check its target, name it on the command line",
        ),
    };
    let mut finding = unreadable(link, severity, &io::Error::other(cause));
    finding.help(help);
    finding
}

fn is_in_anothers_home(tree: &Tree, target: &str) -> bool {
    path::personal_home(target).is_some()
        && tree.home().is_some_and(|home| !path::is_within(target, home))
}
