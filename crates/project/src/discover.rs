//! From the paths that the user named to the items to check, and their neighbours.

use std::sync::Arc;

use anyhow::{Result, anyhow};
use skillsift_hosts::{Capability, Kind};
use skillsift_model::snapshot::{EntryKind, Resolved, Unresolved};
use skillsift_model::{
    FoundFile, Item, Purpose, RootFor, Scope, SearchRoot, Tree, may_be_item, path, project_root,
    search_roots, search_roots_above, skill_file,
};
use skillsift_rules::{Configuration, Finding};

use crate::cores::{PARALLEL_FROM, each};
use crate::ignores::Ignores;
use crate::walk::{Place, Route, Walk, Walked, broken_link, flattened_link, stands_for};

#[derive(Clone, Copy)]
pub struct Search<'a> {
    /// Absolute paths of files and folders.
    pub paths: &'a [String],
    /// Outside a repository, this is the project of the paths below it.
    pub working_directory: &'a str,
    /// Also take the hosts' roots in the home directory.
    pub user: bool,
}

#[derive(Debug, Default)]
pub struct Found {
    /// Sorted by path.
    pub items: Vec<Item>,
    /// Items that were not asked for, but that may collide with these or be named by them.
    pub neighbours: Vec<Item>,
    /// About what could not be looked into.
    pub findings: Vec<Finding>,
}

impl Found {
    /// Takes the items as a walk would, whoever named them: a fixture is a sample, and a page with
    /// frontmatter is an agent only in a place for agents.
    pub(crate) fn as_if_walked(&mut self) {
        self.items.retain(|item| {
            item.kind != Kind::Agent || !item.root_matches.is_empty() || may_be_item(&item.path)
        });
        for item in self.items.iter_mut().filter(|item| item.is_fixture(&item.boundary)) {
            item.purpose = Purpose::Sample;
        }
    }
}

/// Fails only if a named path does not exist.
pub fn discover(
    tree: &Tree,
    configuration: &dyn Configuration,
    search: Search<'_>,
) -> Result<Found> {
    let starts = search.paths.iter().map(|path| start(tree, path, search.working_directory));
    let mut starts = starts.collect::<Result<Vec<_>>>()?;
    // A script stands for the files that start it, and a page for those that import it.
    let named_files: Vec<_> = starts
        .iter()
        .filter_map(|it| {
            Some((
                it.inner.as_deref().or((it.kind == EntryKind::File).then_some(&it.real))?,
                &it.boundary,
            ))
        })
        .collect();
    let dependents = named_files.chunk_by(|a, b| a.1 == b.1).flat_map(|files| {
        let scripts: Vec<_> = files.iter().map(|(file, _)| *file).collect();
        skillsift_model::dependents(tree, &scripts, files[0].1)
    });
    for dependent in dependents.collect::<Vec<_>>() {
        starts.push(start(tree, &dependent, search.working_directory)?);
    }
    starts.retain(|start| !configuration.excludes(&start.written, start.kind));
    let user_roots: Vec<_> = match tree.home().filter(|_| search.user) {
        Some(home) => search_roots(tree, home, &tree.list(home)).to_vec(),
        None => Vec::new(),
    };
    let user_roots =
        user_roots.into_iter().filter(|search_root| matches!(search_root.scope, Scope::User));
    let mut walked = Walked::default();
    walked.search_roots.extend(user_roots.map(|search_root| (search_root, Arc::from(""))));

    let mut selected: Vec<_> =
        walked.search_roots.iter().map(|(search_root, _)| search_root.path.clone()).collect();
    selected.extend(starts.iter().flat_map(|start| [start.written.clone(), start.real.clone()]));
    selected.sort_unstable();
    selected.dedup();

    let walk = Walk { tree, configuration, in_root: false, selected: &selected };
    let mut siblings_seen = Vec::new();
    for start in &starts {
        walked = walked.merge(walk_from(&walk, start, &mut siblings_seen));
    }
    let in_roots = walk_roots(&Walk { in_root: true, ..walk }, &mut walked.search_roots);
    let Walked { mut routes, mut findings, .. } = walked.merge(in_roots);

    let is_named = |path: &str| selected.binary_search_by(|one| one.as_str().cmp(path)).is_ok();
    let is_selected = |path: &str| path::ancestors(path).any(is_named);
    findings.retain(|finding| is_selected(&finding.location.path));
    routes.sort_unstable();
    let files: Vec<_> = routes.chunk_by(|a, b| a.file == b.file).collect();
    let place = |routes: &&[Route]| {
        let mut aliases: Vec<_> = routes.iter().filter_map(|route| route.through.clone()).collect();
        aliases.dedup();
        let Route { file, boundary, .. } = &routes[0];
        let named = is_named(file);
        let mut item =
            Item::place(tree, &FoundFile { path: file, aliases: &aliases, boundary, named })?;
        // Whoever names a fixture, or links it into a root, wants it judged in full.
        let start = path::ancestors(file).find(|above| is_named(above));
        if aliases.is_empty() && start.is_some_and(|start| item.is_fixture(start)) {
            item.purpose = Purpose::Sample;
        }
        Some((is_selected(file) || aliases.iter().any(|alias| is_selected(alias)), item))
    };
    let mut found = Found { findings, ..Found::default() };
    for (is_selected, item) in each(&files, 8 * PARALLEL_FROM, place).into_iter().flatten() {
        if is_selected {
            found.items.push(item);
        } else if item.kind.has(Capability::Prose) || item.kind == Kind::Manifest {
            found.neighbours.push(item);
        }
    }
    Ok(found)
}

/// A named path, widened to its skill if it is a file inside one.
struct Start {
    written: String,
    real: String,
    kind: EntryKind,
    boundary: Arc<str>,
    /// A named file inside the skill, which may be an item too, as a plugin's manifest is.
    inner: Option<String>,
}

fn start(tree: &Tree, named: &str, working_directory: &str) -> Result<Start> {
    let missing =
        || anyhow!("{}: no such file or folder", path::relative(named, working_directory));
    // A named folder is followed wherever it leads; a named file is read under its project's rules.
    let mut found = match tree.resolve(named, "") {
        Ok(found) if found.kind == EntryKind::Folder => found,
        _ if tree.has(path::folder(named), path::name(named)) => {
            let folder = tree.resolve(path::folder(named), "").map_err(|_| missing())?;
            Resolved { path: path::join(&folder.path, path::name(named)), kind: EntryKind::File }
        }
        _ => return Err(missing()),
    };
    let own = if found.kind == EntryKind::Folder { &found.path } else { path::folder(&found.path) };
    let boundary = project_root(tree, own, RootFor::Check { working_directory }).to_owned();
    // As in a walk, a link stands for the file that it leads to.
    let target = tree.resolve(&found.path, &boundary).ok();
    let is_there = target.is_some();
    let own_name = usize::from(found.kind == EntryKind::File);
    let skill_around = |inner: &str| {
        let above = path::ancestors(inner).skip(own_name);
        let mut above = above.take_while(|above| path::is_within(above, &boundary));
        above.find(|above| skill_file(tree, above).is_some()).map(str::to_owned)
    };
    // A link in a bundle is that skill's, wherever it leads.
    let is_bundled = || {
        !path::name(&found.path).eq_ignore_ascii_case("SKILL.md")
            && skill_around(&found.path).is_some_and(|skill| skill != boundary)
    };
    if let Some(target) = target.filter(|it| {
        it.path != found.path && stands_for(tree, &found.path, &it.path) && !is_bundled()
    }) {
        found.path = target.path;
    }
    let (mut written, mut inner) = (named.to_owned(), None);
    if let Some(skill) = skill_around(&found.path).as_deref() {
        let rest = &found.path[skill.len()..];
        // A repository that is one skill may hold others, and naming their folder means only them.
        if found.kind == EntryKind::File || skill != boundary {
            written = named.strip_suffix(rest).unwrap_or(skill).to_owned();
            inner = (found.kind == EntryKind::File && is_there).then(|| found.path.clone());
            found = Resolved { path: skill.to_owned(), kind: EntryKind::Folder };
        }
    }
    Ok(Start { written, real: found.path, kind: found.kind, boundary: boundary.into(), inner })
}

/// The named path, the roots that folders above it set up, and the files beside it.
fn walk_from(walk: &Walk<'_>, start: &Start, siblings_seen: &mut Vec<String>) -> Walked {
    let tree = walk.tree;
    let route = |file: &str| Route {
        file: file.to_owned(),
        through: None,
        boundary: start.boundary.clone(),
    };
    let mut place = Place::start(&start.written, start.real.clone(), start.boundary.clone());
    let mut walked = if start.kind == EntryKind::Folder {
        let above: Vec<_> = path::ancestors(&start.real).skip(1).collect();
        let above = above.into_iter().rev().filter(|above| path::is_within(above, &start.boundary));
        place.ignores = above
            .fold(Ignores::default(), |ignores, above| ignores.inside(above, &tree.list(above)));
        walk.folder(place)
    } else {
        Walked {
            routes: vec![Route { through: place.through, ..route(&start.real) }],
            ..Walked::default()
        }
    };
    walked.routes.extend(start.inner.as_deref().map(route));
    let mut in_root = false;
    for path in [&start.written, &start.real] {
        search_roots_above(tree, path, |search_root, seen| {
            let holds = path::is_within(seen, &search_root.path)
                || path::is_within(&search_root.path, seen);
            let same_project = path::is_within(&search_root.base, &start.boundary)
                && path::is_within(seen, &search_root.base);
            in_root |= holds && search_root.in_use;
            if holds || (same_project && !matches!(search_root.scope, Scope::User)) {
                let follows_all = holds && matches!(search_root.scope, Scope::User);
                walked.search_roots.push((
                    search_root.clone(),
                    if follows_all { "".into() } else { start.boundary.clone() },
                ));
            }
        });
    }
    // In a collection, a file's neighbours are those in the same folder.
    let parent = path::folder(&start.real);
    let is_item = start.kind == EntryKind::File || skill_file(tree, &start.real).is_some();
    if is_item
        && !in_root
        && path::is_within(parent, &start.boundary)
        && !siblings_seen.iter().any(|seen| seen == parent)
    {
        siblings_seen.push(parent.to_owned());
        walked.routes.extend(siblings(tree, parent, start.kind).iter().map(|file| route(file)));
    }
    walked
}

/// The skills, or else the Markdown files, directly in `folder`.
fn siblings(tree: &Tree, folder: &str, kind: EntryKind) -> Vec<String> {
    let listing = tree.list(folder);
    let alike = listing.entries.iter().filter(|entry| entry.kind == kind);
    let paths = alike.map(|entry| path::join(folder, &entry.name));
    let main_file = |skill: &String| skill_file(tree, skill);
    match kind {
        EntryKind::Folder => each(&paths.collect::<Vec<_>>(), 2 * PARALLEL_FROM, main_file)
            .into_iter()
            .flatten()
            .collect(),
        _ => paths.filter(|file| file.ends_with(".md")).collect(),
    }
}

/// Everything below the hosts' roots, each root once however many hosts read it.
fn walk_roots(walk: &Walk<'_>, search_roots: &mut Vec<(Arc<SearchRoot>, Arc<str>)>) -> Walked {
    // A root that is a whole package has been walked as a folder, under the ignore files.
    search_roots.retain(|(search_root, _)| {
        *search_root.path != *search_root.base
            && (search_root.in_use || search_root.path.contains("/."))
    });
    search_roots.sort_unstable_by(|a, b| (&a.0.path, &a.1).cmp(&(&b.0.path, &b.1)));
    search_roots.dedup_by(|a, b| a.0.path == b.0.path);
    let walk_root = |(search_root, boundary): &(Arc<SearchRoot>, Arc<str>)| {
        let (root, mut walked) = (&search_root.path, Walked::default());
        match walk.tree.resolve(root, boundary) {
            _ if walk.configuration.excludes(root, EntryKind::Folder) => {}
            Ok(Resolved { path, kind: EntryKind::Folder }) => {
                let in_skill = matches!(search_root.scope, Scope::Package(_))
                    && skill_file(walk.tree, &path).is_some();
                walked =
                    walk.folder(Place { in_skill, ..Place::start(root, path, boundary.clone()) });
            }
            Ok(_) if let Some(finding) = flattened_link(walk.tree, root, boundary) => {
                walked.findings.push(finding)
            }
            Ok(Resolved { path: file, .. }) => {
                let through = (file != *root).then(|| root.clone());
                walked.routes.push(Route { file, through, boundary: boundary.clone() });
            }
            Err(Unresolved::Missing) if !walk.tree.has(path::folder(root), path::name(root)) => {}
            Err(problem) => walked.findings.push(broken_link(walk.tree, root, boundary, &problem)),
        }
        walked
    };
    each(search_roots, PARALLEL_FROM, walk_root).into_iter().fold(Walked::default(), Walked::merge)
}
