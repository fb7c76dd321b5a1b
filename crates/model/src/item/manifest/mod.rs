//! Recognising files that are not Markdown: manifests, and agents written as data.
//!
//! Most have a fixed name. Wire and Twisp prescribe none, and a13n's agents may lie anywhere, so a
//! likely name makes such a file tentative and its shape decides.

pub mod twisp;

use std::sync::LazyLock;

use skillsift_hosts::{Format, Host, HostId, Kind, Profile};
use skillsift_syntax::{Node, Value};

use super::{Item, Scope, SearchRoot, Target, with_manifest};
use crate::{Document, HostChoice, Tree, path};

/// One of these in a JSON file's name, or as its folder's, makes the file worth a look.
const JSON_NAME_WORDS: [&str; 8] =
    ["manifest", "wire", "agent", "twisp", "skill", "action", "variables", "input"];
const JSON_FOLDERS: [&str; 4] = ["wire", "twisp", "skills", "actions"];

/// The fixed names of manifests, as path endings.
static NAMED: LazyLock<Vec<(&str, &Host, &Profile)>> = LazyLock::new(|| {
    let manifests = skillsift_hosts::profiles().filter(|(_, one)| one.kind == Kind::Manifest);
    let endings = |(host, profile): (&'static Host, &'static Profile)| {
        profile.suffixes.iter().map(move |suffix| (suffix.as_str(), host, profile))
    };
    manifests.flat_map(endings).collect()
});

/// The data format that a file's ending stands for.
pub(super) fn format(path: &str) -> Option<Format> {
    Document::format_by_name(path).filter(|format| *format != Format::Markdown)
}

/// The folder from which a manifest's fixed name counts, with its host and its profile.
fn by_name(path: &str) -> Option<(&str, &'static Host, &'static Profile)> {
    NAMED.iter().find_map(|&(suffix, host, profile)| {
        Some((path.strip_suffix(suffix)?.strip_suffix('/')?, host, profile))
    })
}

/// The root of the package, the skill or the repository that a manifest describes.
pub fn root(path: &str) -> &str {
    by_name(path).map_or(path::folder(path), |(root, ..)| root)
}

/// Whether a walk should offer the file to [`Item::place`]. This runs for every file name.
pub(super) fn may_be(path: &str) -> bool {
    let Some(format) = format(path) else { return false };
    let (name, folder) = (path::stem(path).as_bytes(), path::name(path::folder(path)));
    let has_word = |word: &&str| {
        name.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    let likely = match format {
        Format::Json => JSON_NAME_WORDS.iter().any(has_word) || JSON_FOLDERS.contains(&folder),
        Format::Yaml => folder == "agents",
        _ => format == Format::Graphql,
    };
    likely || by_name(path).is_some()
}

/// Where the operator names Wire or Twisp, a JSON file of any name is worth a look.
pub fn is_asked_for(choice: impl FnOnce() -> HostChoice, path: &str) -> bool {
    path.ends_with(".json")
        && matches!(choice(), HostChoice::Named(hosts)
            if hosts.contains(HostId::Wire) || hosts.contains(HostId::Twisp))
}

/// What a file is by its name, if it is one of those that this module recognises.
pub(super) fn place(item: &Item) -> Option<Item> {
    let format = format(&item.path)?;
    let placed = |kind, tentative, root_matches| Item {
        kind,
        format,
        tentative,
        root_matches,
        ..item.clone()
    };
    if let Some((.., profile)) = by_name(&item.path) {
        return Some(placed(Kind::Manifest, !profile.telling_keys.is_empty(), Vec::new()));
    }
    match format {
        Format::Toml => None,
        Format::Yaml if is_stray(item) => None,
        Format::Yaml => {
            let root_matches = item
                .root_matches
                .iter()
                .filter(|root_match| root_match.search_root.profile.format == format);
            let root_matches: Vec<_> = root_matches.cloned().collect();
            Some(placed(
                Kind::Agent,
                !root_matches.iter().any(|root_match| root_match.obstacle.is_none()),
                root_matches,
            ))
        }
        _ => Some(placed(Kind::Manifest, true, Vec::new())),
    }
}

/// Whether [`place`] placed the item.
pub fn is_recognised(item: &Item) -> bool {
    item.kind == Kind::Manifest || (item.format == Format::Yaml && !is_stray(item))
}

/// The file lies only among the agents of hosts that want another format.
fn is_stray(item: &Item) -> bool {
    let mut in_use =
        item.root_matches.iter().filter(|root_match| root_match.search_root.in_use).peekable();
    in_use.peek().is_some()
        && in_use.all(|root_match| root_match.search_root.profile.format != item.format)
}

/// False where a search for a word or two shows that parsing the file would be wasted.
pub fn may_fit(item: &Item, text: &str) -> bool {
    let has = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    if !item.tentative || !is_recognised(item) || by_name(&item.path).is_some() {
        return true;
    }
    match item.format {
        Format::Graphql => has("actions") && has("Action"),
        Format::Yaml => has("kind") && has("agent"),
        _ => has("\"manifest\"") || has("\"skill\"") || (has("\"skills\"") && has("\"kind\"")),
    }
}

/// The host whose file this is, going by its name or its shape.
pub(super) fn targets(item: &Item, document: &Document<'_>) -> impl Iterator<Item = Target> {
    let of = |id: HostId, profile: &str| Target {
        host: id.data(),
        profile: &id.data().files[profile],
        root_match: None,
    };
    let data = document.data();
    let found = if let Some((_, host, profile)) = by_name(&item.path) {
        let tells = |key: &String| match data.value {
            Value::Unknown => {
                key.split('/').all(|name| document.text().contains(&format!("\"{name}\"")))
            }
            _ => data.at(&key.split('/').collect::<Vec<_>>()).is_some(),
        };
        let is_sure = !item.tentative || profile.telling_keys.iter().any(tells);
        is_sure.then_some(Target { host, profile, root_match: None })
    } else {
        match item.format {
            Format::Yaml if item.tentative && !is_a13n_agent(data) => None,
            Format::Yaml => item.target(HostId::A13n),
            Format::Json if is_wire(document) => Some(of(HostId::Wire, "manifest")),
            Format::Json => twisp::fits(document).then(|| of(HostId::Twisp, "variables")),
            _ => twisp::fits(document).then(|| of(HostId::Twisp, "document")),
        }
    };
    found.into_iter()
}

fn is_a13n_agent(data: &Node<'_>) -> bool {
    let text = |key| data.get(key).and_then(Node::text);
    let has_id = text("id").is_some_and(|id| id.starts_with("agent-"));
    text("kind") == Some("agent") && (text("schema_version").is_some() || has_id)
}

/// Two of a manifest's three marks, so that one with a defect in the third is still recognised.
fn is_wire(document: &Document<'_>) -> bool {
    let data = document.data();
    if data.value == Value::Unknown {
        let after_key = document.text().split_once("\"manifest\"").unwrap_or_default().1;
        let value = after_key.trim_start().strip_prefix(':').unwrap_or_default();
        return value.trim_start().starts_with('1') && document.text().contains("\"app\"");
    }
    let version = data.get("manifest").and_then(Node::text);
    let numbered = version.is_some_and(|version| version.parse::<f64>().is_ok());
    let text = |key| data.get(key).and_then(Node::string);
    let guided = text("skill").is_some_and(|skill| skill.contains("name:"))
        || (version == Some("1") && text("instructions").is_some());
    let has_app = data.get("app").is_some_and(Node::is_map);
    [numbered, has_app, guided].into_iter().filter(|&mark| mark).count() >= 2
}

/// The files that the Codex configuration of `folder` names as agents.
pub(super) fn declared_agents(tree: &Tree, folder: &str) -> Vec<SearchRoot> {
    let host = HostId::Codex.data();
    let config = &host.files["config"].suffixes[0];
    if !tree.has(folder, config) {
        return Vec::new();
    }
    let config = path::join(folder, config);
    let scope = if tree.home() == Some(folder) { Scope::User } else { Scope::Project };
    let search_root = |path| SearchRoot {
        selective: false,
        host,
        profile: &host.files["declared-agent"],
        base: folder.into(),
        path,
        scope: scope.clone(),
        rank: 0,
        in_use: true,
        declared: true,
    };
    with_manifest(tree, &config, folder, |data| {
        let agents = data.get("agents").into_iter().flat_map(Node::entries);
        let written = agents.filter_map(|agent| agent.value.get("config_file")?.string());
        let files = written.map(|written| path::resolve(path::folder(&config), written));
        files
            .filter(|file| path::is_within(file, folder) && file.ends_with(".toml"))
            .map(search_root)
            .collect()
    })
}
