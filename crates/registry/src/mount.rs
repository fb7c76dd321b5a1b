//! One view of a package's files, whether they are on disk or in an archive.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::sync::{Arc, LazyLock};

use rustc_hash::FxHashSet;
use sha2::{Digest, Sha256};
use skillsift_hosts::{Format, Host, Kind};
use skillsift_model::snapshot::{EntryKind, Listing, Memory, Metadata};
use skillsift_model::{
    BundleEntry, Document, Item, MAX_FILE_BYTES, Package, RootFor, Scope, SearchRoot, Source, Tree,
    decode, may_be_item, path, project_root, search_roots, search_roots_above, skill_file,
    snapshot,
};
use skillsift_project::archive::{Archive, Entry, Fault, MAX_DEPTH};
use skillsift_rules::screening;

/// A package's place in a tree, and all that it holds.
pub struct Mount {
    pub tree: Arc<Tree>,
    /// Its folder or its only file in the tree.
    pub root: String,
    /// Its path on disk, and in the output.
    pub place: String,
    pub shown: String,
    /// Everything but folders, sorted by path.
    pub files: Vec<BundleEntry>,
    /// Those of `files` in which macOS keeps the attributes of others.
    pub finder_files: FxHashSet<String>,
    /// Each plugin or extension by its root, as each host or marketplace declares it.
    pub plugins: BTreeMap<Arc<str>, Vec<Arc<Package>>>,
    pub faults: Vec<Fault>,
    /// Of an archive with faults, whose entries do not tell all that is in it.
    pub archive_hash: Option<String>,
    has_links: bool,
    /// It is a skill's folder, and no host searches a folder inside it.
    is_plain_skill: bool,
}

impl Mount {
    pub fn archive(file: &str, shown: String) -> Self {
        let Archive { entries, faults, .. } = Archive::open(file.as_ref());
        // A skill at the top of an archive has no folder until it is installed under its name.
        let name = top_skill_name(&entries);
        let root = path::join(file, name.as_deref().unwrap_or(path::stem(file)));
        let mut memory = Memory::default();
        let is_empty = entries.is_empty();
        for (name, entry) in entries {
            let path = path::join(&root, &name);
            match entry {
                Entry::File { bytes, executable: true } => memory.add_executable(&path, bytes),
                Entry::File { bytes, .. } => memory.add_file(&path, bytes),
                Entry::Link { target } => memory.add_link(&path, &target),
            }
        }
        let archive_hash = if faults.is_empty() { None } else { hash_file(file).ok() };
        let empty = Self::empty(Arc::new(Tree::new(Arc::new(memory), None)), &root, shown);
        let mut mount = Self { faults, archive_hash, place: file.to_owned(), ..empty };
        if !is_empty {
            mount.list_folders();
        }
        mount
    }

    pub fn on_disk(tree: Arc<Tree>, root: &str, shown: String) -> Self {
        let kind = tree.list(path::folder(root)).kind_of(path::name(root));
        let mut mount = Self::empty(tree, root, shown);
        match kind {
            Some(EntryKind::File) => {
                mount.files.push(BundleEntry { path: root.to_owned(), kind: EntryKind::File });
            }
            Some(EntryKind::Misnamed) => mount.mark_unread(root, "its name is not UTF-8"),
            _ => mount.list_folders(),
        }
        mount
    }

    /// The path of one of its files in the output, or of a script outside it that it starts.
    pub fn show(&self, path: &str) -> String {
        if let Some(below) = path::below(path, &self.root).filter(|_| self.shown != ".") {
            return path::join(&self.shown, below);
        }
        let relative = path::relative(path, &self.root);
        let mut names: Vec<_> = self.shown.split('/').filter(|name| *name != ".").collect();
        for name in relative.split('/').filter(|name| *name != ".") {
            match names.last() {
                Some(&last) if name == ".." && last != ".." => _ = names.pop(),
                _ => names.push(name),
            }
        }
        if names.is_empty() { ".".into() } else { names.join("/") }
    }

    /// Whether some of its files are missing from the list.
    pub fn is_partial(&self) -> bool {
        self.faults.iter().any(|fault| matches!(fault, Fault::Unread(_)))
    }

    /// False for most bundled files, which are then spared the search of every root above them.
    pub fn may_be_item(&self, file: &str) -> bool {
        (!self.is_plain_skill || may_be_item(file)) && !self.finder_files.contains(file)
    }

    /// Those within the package, nearest first.
    pub fn folders_above<'a>(&'a self, file: &'a str) -> impl Iterator<Item = &'a str> {
        path::ancestors(file).skip(1).take_while(|folder| folder.len() >= self.root.len())
    }

    /// The root of the nearest plugin that holds the file.
    pub fn plugin_around(&self, file: &str) -> Option<&str> {
        let root = |folder| self.plugins.get_key_value(folder).map(|(root, _)| &**root);
        self.folders_above(file).find_map(root)
    }

    /// The folder in which an item's references are looked up: its repository, plugin or
    /// collection, so that a file of its neighbour's is not called missing. That folder also bounds
    /// the following of links, so a package that has any is confined to itself.
    pub fn project_of(&self, item: &Item) -> String {
        if self.has_links {
            return self.root.clone();
        }
        project_root(&self.tree, &self.root, RootFor::Review(item)).to_owned()
    }

    /// A tree in which nothing outside the package exists.
    pub fn confined(&self) -> Tree {
        Tree::new(Arc::new(Confined { tree: self.tree.clone(), root: self.root.clone() }), None)
    }

    fn empty(tree: Arc<Tree>, root: &str, shown: String) -> Self {
        Self {
            tree,
            root: root.to_owned(),
            place: root.to_owned(),
            shown,
            files: Vec::new(),
            finder_files: FxHashSet::default(),
            plugins: BTreeMap::new(),
            faults: Vec::new(),
            archive_hash: None,
            has_links: false,
            is_plain_skill: false,
        }
    }

    fn list_folders(&mut self) {
        let mut declared = plugins_declared_above(&self.tree, &self.root);
        let mut has_search_roots = false;
        let mut waiting = vec![(self.root.clone(), 0)];
        while let Some((folder, depth)) = waiting.pop() {
            if depth > MAX_DEPTH {
                self.mark_unread(&folder, &format!("it is over {MAX_DEPTH} folders deep"));
                continue;
            }
            let listing = self.tree.list(&folder);
            if let Some(error) = listing.error {
                self.mark_unread(&folder, &io::Error::from(error).to_string());
            }
            let roots = search_roots(&self.tree, &folder, &listing);
            has_search_roots |= !roots.is_empty();
            declared.extend(roots.iter().filter_map(|root| plugin_of(root)));
            declared.extend(implied_plugin(&self.tree, &folder, &listing));
            let own: Vec<_> = declared.extract_if(.., |plugin| *plugin.root == *folder).collect();
            if let Some(first) = own.first() {
                self.plugins.insert(first.root.clone(), own_manifests_first(own));
            }
            for entry in &listing.entries {
                let path = path::join(&folder, &entry.name);
                match entry.kind {
                    EntryKind::Folder => waiting.push((path, depth + 1)),
                    kind => self.files.push(BundleEntry { path, kind }),
                }
            }
        }
        let is_skill = skill_file(&self.tree, &self.root).is_some();
        self.is_plain_skill = is_skill && !has_search_roots && self.plugins.is_empty();
        let finder_files = self.files.iter().filter(|file| is_finder_file(&self.tree, &file.path));
        self.finder_files = finder_files.map(|file| file.path.clone()).collect();
        self.has_links = self.files.iter().any(|file| file.kind == EntryKind::Link);
        self.files.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    }

    fn mark_unread(&mut self, place: &str, cause: &str) {
        let name = path::relative(place, path::folder(&self.root));
        self.faults.push(Fault::Unread(format!("cannot read `{name}`: {cause}")));
    }
}

pub fn plugin_of(root: &SearchRoot) -> Option<Arc<Package>> {
    match &root.scope {
        Scope::Package(plugin) => Some(plugin.clone()),
        _ => None,
    }
}

/// A host that takes plugins from a marketplace asks for no manifest, so a folder that has a plugin's
/// `hooks/hooks.json` is one. A host's own folder, such as `.claude`, is not.
pub fn implied_plugin(tree: &Tree, folder: &str, listing: &Listing) -> Option<Arc<Package>> {
    static HOOK_FILES: LazyLock<Vec<(&Host, &str)>> = LazyLock::new(|| {
        let hooks = skillsift_hosts::profiles().filter(|(_, profile)| profile.kind == Kind::Hooks);
        let files = hooks.filter_map(|(host, profile)| {
            host.package.as_ref()?.marketplace.as_ref()?;
            Some((host, profile.packaged.as_ref()?.folder.as_str()))
        });
        files.filter(|(_, file)| file.contains('/')).collect()
    });
    let has = |file| listing.kind_of(path::first_name(file)).is_some() && tree.has(folder, file);
    let (host, file) = HOOK_FILES.iter().find(|(_, file)| has(file))?;
    let (name, manifest) = (path::name(folder).to_owned(), path::join(folder, file));
    let is_declared = search_roots(tree, folder, listing)
        .iter()
        .filter_map(|it| plugin_of(it))
        .any(|it| *it.root == *folder);
    (!name.starts_with('.') && !is_declared).then(|| {
        Arc::new(Package {
            needs: Vec::new(),
            starts_off: false,
            host,
            root: folder.into(),
            name,
            manifest,
            keys: Default::default(),
            options: Vec::new(),
            version: None,
        })
    })
}

/// The plugins at or below `folder` that a marketplace above it lists.
pub fn plugins_declared_above(tree: &Tree, folder: &str) -> Vec<Arc<Package>> {
    let mut plugins = Vec::new();
    search_roots_above(tree, folder, |root, _| {
        plugins.extend(plugin_of(root).filter(|plugin| path::is_within(&plugin.root, folder)));
    });
    plugins
}

/// A plugin goes by the name in its own manifest, and not by a marketplace's name for it.
fn own_manifests_first(mut declared: Vec<Arc<Package>>) -> Vec<Arc<Package>> {
    declared.dedup_by(|a, b| Arc::ptr_eq(a, b));
    declared.sort_by_key(|plugin| {
        let layout = plugin.host.package.as_ref();
        !layout.is_some_and(|layout| plugin.manifest.ends_with(&layout.manifest))
    });
    declared
}

pub fn is_finder_file(tree: &Tree, file: &str) -> bool {
    let is_one = |bytes: Vec<u8>| screening::is_finder_file(file, &bytes);
    path::name(file).starts_with("._") && tree.read(file, file, MAX_FILE_BYTES).is_ok_and(is_one)
}

fn hash_file(file: &str) -> io::Result<String> {
    let mut hash = Sha256::new();
    io::copy(&mut File::open(file)?, &mut hash)?;
    Ok(format!("{:x}", hash.finalize()))
}

fn top_skill_name(entries: &BTreeMap<String, Entry>) -> Option<String> {
    let Entry::File { bytes, .. } = entries.get("SKILL.md")? else { return None };
    let text = decode(&bytes[..bytes.len().min(MAX_FILE_BYTES)]).text;
    let document = Document::parse("SKILL.md", &text, Format::Markdown);
    let fits_a_folder =
        |name: &&str| name.len() < 256 && !name.starts_with('.') && !name.contains('/');
    document.value("name").filter(fits_a_folder).map(str::to_owned)
}

/// What is at or below `root`, and the bare folders that lead there.
struct Confined {
    tree: Arc<Tree>,
    root: String,
}

impl Confined {
    fn source_of(&self, path: &str) -> io::Result<&dyn Source> {
        let inside = path::is_within(path, &self.root);
        inside.then(|| self.tree.source()).ok_or(ErrorKind::NotFound.into())
    }
}

impl Source for Confined {
    fn list(&self, folder: &str) -> io::Result<Vec<snapshot::Entry>> {
        let Some(way_down) = path::below(&self.root, folder).filter(|way| !way.is_empty()) else {
            return self.source_of(folder)?.list(folder);
        };
        let name = way_down.split('/').next().unwrap_or(way_down);
        let kind = self.tree.list(folder).kind_of(name).unwrap_or(EntryKind::Folder);
        Ok(vec![snapshot::Entry { name: name.into(), kind }])
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        self.source_of(path)?.read(path, limit)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        self.source_of(path)?.link_target(path)
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        self.source_of(path)?.metadata(path)
    }
}
