//! Wire, Twisp and a13n prescribe no file names, so their files are known by their shape.

use skillsift_hosts::{Format, HostId, HostSet};
use skillsift_syntax::{Node, Value};

use crate::hosts::twisp;
use crate::{Document, Item, Target, path};

/// One of these in a JSON file's name, or as its folder's, makes the file worth a look.
const JSON_NAME_WORDS: [&str; 8] =
    ["manifest", "wire", "agent", "twisp", "skill", "action", "variables", "input"];
const JSON_FOLDERS: [&str; 4] = ["wire", "twisp", "skills", "actions"];

/// Whether a file's name makes it worth reading.
pub(crate) fn is_likely(path: &str, format: Format) -> bool {
    let (name, folder) = (path::stem(path).as_bytes(), path::name(path::folder(path)));
    let has_word = |word: &&str| {
        name.windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    match format {
        Format::Json => {
            JSON_NAME_WORDS.iter().any(has_word) || name == b"app" || JSON_FOLDERS.contains(&folder)
        }
        Format::Yaml => folder == "agents",
        _ => format == Format::Graphql,
    }
}

pub(crate) fn take_any_json(hosts: HostSet) -> bool {
    hosts.contains(HostId::Wire) || hosts.contains(HostId::Twisp)
}

/// Whether a file's text makes it worth parsing.
pub(crate) fn may_fit(format: Format, text: &str) -> bool {
    let has = |word: &str| memchr::memmem::find(text.as_bytes(), word.as_bytes()).is_some();
    match format {
        Format::Graphql => has("actions") && has("Action"),
        Format::Yaml => has("kind") && has("agent"),
        _ => has("\"manifest\"") || has("\"skill\"") || (has("\"skills\"") && has("\"kind\"")),
    }
}

/// The host whose file this is.
pub(crate) fn by_shape(item: &Item, document: &Document<'_>) -> Option<Target> {
    let of = |id: HostId, profile: &str| Target {
        host: id.data(),
        profile: &id.data().files[profile],
        root_match: None,
    };
    match item.format {
        Format::Yaml if item.is_tentative() && !is_a13n_agent(document.data()) => None,
        Format::Yaml => item.target(HostId::A13n),
        Format::Json if is_wire(document) => Some(of(HostId::Wire, "manifest")),
        Format::Json => twisp::fits(document).then(|| of(HostId::Twisp, "variables")),
        _ => twisp::fits(document).then(|| of(HostId::Twisp, "document")),
    }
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
    let text = |key| data.get_string(key);
    let guided = text("skill").is_some_and(|skill| skill.contains("name:"))
        || (version == Some("1") && text("instructions").is_some());
    let has_app = data.get("app").is_some_and(Node::is_map);
    [numbered, has_app, guided].into_iter().filter(|&mark| mark).count() >= 2
}
