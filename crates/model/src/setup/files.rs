//! The set-up files of a folder, and the files that start a script.

use std::sync::Arc;

use skillsift_hosts::{Capability, HostId, Kind, Layer};
use skillsift_syntax::Span;

use super::Setup;
use crate::snapshot::{EntryKind, IgnoreFiles};
use crate::{
    Document, File, FoundFile, HostChoice, Item, Location, Scope, SearchRoot, Target, Tree, path,
    search_roots_above,
};

/// One host's reading of a settings, hooks or MCP file, or of a package's manifest.
#[derive(Debug)]
pub struct SetupFile {
    pub path: Arc<str>,
    pub text: String,
    pub target: Target,
    pub layer: Layer,
    pub setup: Setup,
}

impl SetupFile {
    pub fn locate(&self, span: Span) -> Location {
        File::new(self.path.clone(), &self.text, 0).locate(span)
    }

    /// For a key that [`Setup`] does not have.
    pub fn document(&self) -> Document<'_> {
        Document::parse(self.path.clone(), &self.text, self.target.profile.format)
    }
}

/// What `host` reads in `base`, which is a project, the home directory or a package's root. Of two
/// files of one kind the stronger comes first. A file whose syntax the host rejects is left out.
pub fn files(tree: &Tree, base: &str, host: HostId) -> Vec<Arc<SetupFile>> {
    let Some((base, listing)) = tree.folder(base) else { return Vec::new() };
    let all = listing.cache.get::<Vec<Arc<SetupFile>>>(|| {
        let mut roots = Vec::new();
        // A marketplace above a plugin may declare it.
        search_roots_above(tree, &path::join(&base, "."), |root, _| roots.push(root.clone()));
        let mut found: Vec<Arc<SetupFile>> = Vec::new();
        for root in roots.iter().filter(|root| *root.base == *base && root.declared) {
            let kind = root.profile.kind;
            let is_setup = kind.has(Capability::Commands) && !kind.has(Capability::Prose);
            let own = if is_setup { members(tree, root) } else { Vec::new() };
            for file in own.iter().chain(manifest(root)) {
                let id = root.host.id;
                if !found.iter().any(|it| *it.path == **file && it.target.id() == id) {
                    found.extend(read(tree, file, &base, id).map(Arc::new));
                }
            }
        }
        found
    });
    all.iter().filter(|file| file.target.id() == host).cloned().collect()
}

pub fn layer(target: &Target) -> Layer {
    let Some(root_match) = &target.root_match else { return Layer::Package };
    match root_match.search_root.scope {
        Scope::Package(_) => Layer::Package,
        Scope::User => Layer::User,
        Scope::Project if path::name(&root_match.path).contains(".local.") => Layer::Local,
        Scope::Project if root_match.search_root.is_among_dotfiles() => Layer::User,
        Scope::Project => Layer::Project,
    }
}

fn read(tree: &Tree, file: &str, base: &str, host: HostId) -> Option<SetupFile> {
    let item = place(tree, file, base)?;
    let text = tree.read_text(file, base).ok()?;
    let document = Document::parse(file, &text, item.format);
    let target = item.targets(HostChoice::Named([host].into_iter().collect()), &document).pop()?;
    if !document.parsed()?.problems.iter().all(|problem| target.tolerates(&problem.kind)) {
        return None;
    }
    let setup = Setup::of(tree, &item, &document, std::slice::from_ref(&target));
    drop(document);
    Some(SetupFile { path: item.path, text, layer: layer(&target), target, setup })
}

pub(crate) fn place(tree: &Tree, path: &str, boundary: &str) -> Option<Item> {
    Item::place(tree, &FoundFile { path, aliases: &[], boundary, named: true })
}

pub(crate) fn manifest(root: &SearchRoot) -> Option<&String> {
    Some(&root.package()?.manifest)
}

/// The root itself if it is a file, or else the files and the skills directly in it.
pub(crate) fn members(tree: &Tree, root: &SearchRoot) -> Vec<String> {
    let Some((_, listing)) = tree.folder(&root.path) else { return vec![root.path.clone()] };
    let member = |entry: &crate::snapshot::Entry| {
        let file = path::join(&root.path, &entry.name);
        match root.profile.kind {
            Kind::Skill if entry.kind != EntryKind::File => Some(path::join(&file, "SKILL.md")),
            _ => (path::extension(&file) == Some(root.profile.ending())).then_some(file),
        }
    };
    listing.entries.iter().filter_map(member).collect()
}

/// Whether Git ignores `file`, so that each machine makes its own.
pub fn is_ignored(tree: &Tree, file: &str, boundary: &str) -> bool {
    let above = path::ancestors(file).skip(1).take_while(|it| path::is_within(it, boundary));
    let nearest = above.filter(|it| tree.has(it, ".gitignore")).find_map(|folder| {
        let (files, below) = (IgnoreFiles::of(tree, folder), path::relative(file, folder));
        let mut folders = below.rmatch_indices('/').map(|(end, _)| &below[..end]);
        let own = files.git.ignores(&below, EntryKind::File);
        own.or_else(|| folders.find_map(|it| files.git.ignores(it, EntryKind::Folder)))
    });
    nearest.unwrap_or(false)
}

/// The names at the top of the project at `base` that Git ignores by a line such as `/tmp/`.
pub fn ignored_at_top(tree: &Tree, base: &str) -> rustc_hash::FxHashSet<String> {
    let rules = tree.read_text(&path::join(base, ".gitignore"), base).unwrap_or_default();
    rules
        .lines()
        .filter_map(|line| Some(path::first_name(line.strip_prefix('/')?).into()))
        .collect()
}

/// Whether the project at `base` starts a host with a file of servers that it names itself.
pub fn passes_mcp_file(tree: &Tree, base: &str) -> bool {
    ["package.json", "Makefile", "justfile", "README.md", "CLAUDE.md"].iter().any(|name| {
        tree.read_text(&path::join(base, name), base).unwrap_or_default().contains("--mcp-config")
    })
}
