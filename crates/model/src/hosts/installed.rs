//! The plugins and extensions that are installed in a home directory. No host promises the format
//! of these records, so an entry of an unknown shape is passed over.

use skillsift_hosts::{Host, HostId};
use skillsift_syntax::Node;

use crate::snapshot::EntryKind;
use crate::{Tree, path, with_manifest};

#[derive(Clone, Debug)]
pub struct Installed {
    pub host: &'static Host,
    /// As settings name it: `name@marketplace`, or the name alone.
    pub id: String,
    /// Its real path.
    pub root: String,
    /// The record that switches it off here, where that is not one of the host's settings.
    pub disabled_by: Option<String>,
    /// It is off unless a setting switches it on.
    pub needs_enabling: bool,
}

const CLAUDE_RECORD: &str = ".claude/plugins/installed_plugins.json";
const GEMINI_RECORD: &str = ".gemini/extensions/extension-enablement.json";

/// The records that [`installed`] needs, that are there and are not JSON.
pub fn broken_install_records(tree: &Tree) -> Vec<String> {
    let records = tree
        .home()
        .into_iter()
        .flat_map(|home| [CLAUDE_RECORD, GEMINI_RECORD].map(|it| path::join(home, it)));
    let is_broken = |record: &String| {
        let text = tree.read_text(record, "").unwrap_or_default();
        let parsed = skillsift_syntax::json::parse(&text);
        !parsed.root.is_map() || !parsed.problems.is_empty()
    };
    records.filter(|record| tree.exists(record) && is_broken(record)).collect()
}

/// What the hosts have installed for a session that starts in `project`.
pub fn installed(tree: &Tree, project: &str) -> Vec<Installed> {
    let Some(home) = tree.home() else { return Vec::new() };
    let mut found = claude_code(tree, home, project);
    found.extend(gemini(tree, home, project));
    for versions in folders(tree, &path::join(home, ".codex/plugins/cache"), 2) {
        let id = id_of(&versions);
        let number = |root: &String| -> Vec<u64> {
            path::name(root).split('.').map(|it| it.parse().unwrap_or(u64::MAX)).collect()
        };
        let newest = folders(tree, &versions, 1).into_iter().max_by_key(number);
        let plugin = newest.map(|root| Installed::new(HostId::Codex, id, root));
        found.extend(plugin.map(|plugin| Installed { needs_enabling: true, ..plugin }));
    }
    for root in folders(tree, &path::join(home, ".copilot/installed-plugins"), 2) {
        found.push(Installed::new(HostId::Copilot, id_of(&root), root));
    }
    for root in folders(tree, &path::join(home, ".cursor/plugins/local"), 1) {
        found.push(Installed::new(HostId::Cursor, path::name(&root).to_owned(), root));
    }
    found.retain_mut(|one| {
        tree.folder(&one.root.clone()).map(|real| one.root = real.0.into()).is_some()
    });
    found
}

impl Installed {
    pub fn name(&self) -> &str {
        self.id.split('@').next().unwrap_or_default()
    }

    /// "plugin" or "extension".
    pub fn noun(&self) -> &'static str {
        self.host.package.as_ref().map_or("plugin", |package| &package.noun)
    }

    fn new(host: HostId, id: String, root: String) -> Self {
        Self { host: host.data(), id, root, disabled_by: None, needs_enabling: false }
    }
}

/// `market/tides` gives `tides@market`.
fn id_of(folder: &str) -> String {
    format!("{}@{}", path::name(folder), path::name(path::folder(folder)))
}

/// The folders that lie exactly `depth` levels below `top`.
fn folders(tree: &Tree, top: &str, depth: usize) -> Vec<String> {
    let below = |folder: String| {
        let entries = tree.folder(&folder).map(|(_, listing)| listing.entries.clone());
        let entries = entries.into_iter().flatten().filter(|entry| entry.kind != EntryKind::File);
        entries.map(move |entry| path::join(&folder, &entry.name))
    };
    (0..depth).fold(vec![top.to_owned()], |level, _| level.into_iter().flat_map(below).collect())
}

fn absolute(written: &Node<'_>) -> Option<String> {
    Some(path::resolve("", &written.string()?.replace('\\', "/")))
}

fn claude_code(tree: &Tree, home: &str, project: &str) -> Vec<Installed> {
    with_manifest(tree, &path::join(home, CLAUDE_RECORD), "", |record| {
        let plugins = record.get_entries("plugins").iter();
        let installed = plugins.filter_map(|plugin| {
            let is_for_here = |install: &&Node<'_>| {
                let own = install.get("projectPath").and_then(absolute);
                own.is_none_or(|own| path::is_within(project, &own))
            };
            let mut installs = plugin.value.one_or_many().filter(is_for_here);
            let root = installs.find_map(|install| absolute(install.get("installPath")?))?;
            let plugin = Installed::new(HostId::ClaudeCode, plugin.key.to_string(), root);
            Some(Installed { needs_enabling: true, ..plugin })
        });
        installed.collect()
    })
}

fn gemini(tree: &Tree, home: &str, project: &str) -> Vec<Installed> {
    let top = path::join(home, ".gemini/extensions");
    let record = path::join(home, GEMINI_RECORD);
    let extension = |folder: String| {
        let install = path::join(&folder, ".gemini-extension-install.json");
        let linked = with_manifest(tree, &install, "", |install| {
            let is_link = install.get_string("type") == Some("link");
            install.get("source").filter(|_| is_link).and_then(absolute)
        });
        let id = path::name(&folder).to_owned();
        let is_off = with_manifest(tree, &record, "", |record| {
            let overrides = record.at(&[&id, "overrides"]).into_iter().flat_map(Node::items);
            let last = overrides.filter_map(Node::string).rfind(|rule| covers(rule, project));
            last.is_some_and(|rule| rule.starts_with('!'))
        });
        let extension = Installed::new(HostId::Gemini, id, linked.unwrap_or(folder));
        Installed { disabled_by: is_off.then(|| record.clone()), ..extension }
    };
    folders(tree, &top, 1).into_iter().map(extension).collect()
}

/// `/work/*` covers that folder and all below it, and `/work/` only itself.
fn covers(rule: &str, project: &str) -> bool {
    let folder = rule.trim_start_matches('!').trim_end_matches('*').trim_end_matches('/');
    if rule.ends_with('*') { path::is_within(project, folder) } else { project == folder }
}
