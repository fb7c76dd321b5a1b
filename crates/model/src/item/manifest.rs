//! Recognising files that are not Markdown: manifests, and agents written as data.
//!
//! Most have a fixed name. Wire and Twisp prescribe none, and a13n's agents may lie anywhere, so a
//! likely name makes such a file tentative and its shape decides.

use std::sync::LazyLock;

use skillsift_hosts::{Format, Host, Kind, Profile};
use skillsift_syntax::Value;

use super::Recognition::{Certain, Tentative};
use super::{Item, Target, hosts, package};
use crate::{Document, HostChoice, path};

/// The fixed names of manifests, as path endings.
static NAMED: LazyLock<Vec<(&str, &Host, &Profile)>> = LazyLock::new(|| {
    let manifests = skillsift_hosts::profiles().filter(|(_, one)| one.kind == Kind::Manifest);
    let endings = |(host, profile): (&'static Host, &'static Profile)| {
        profile
            .suffixes
            .iter()
            .chain(profile.misplaced.keys())
            .map(move |suffix| (suffix.as_str(), host, profile))
    };
    manifests.flat_map(endings).collect()
});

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
    let Some(format) = Document::data_format(path) else { return false };
    hosts::is_likely(path, format) || by_name(path).is_some()
}

/// Where the operator names a host that prescribes no file names, any JSON file is worth a look.
pub fn is_asked_for(choice: impl FnOnce() -> HostChoice, path: &str) -> bool {
    path.ends_with(".json")
        && matches!(choice(), HostChoice::Named(named) if hosts::take_any_json(named))
}

/// What a file is by its name, if it is one of those that this module recognises.
pub(super) fn place(item: &Item) -> Option<Item> {
    let format = Document::data_format(&item.path)?;
    let placed = |kind, recognition, root_matches| Item {
        kind,
        format,
        recognition,
        root_matches,
        ..item.clone()
    };
    if let Some((.., profile)) = by_name(&item.path) {
        let recognition = if profile.telling_keys.is_empty() { Certain } else { Tentative };
        return Some(placed(Kind::Manifest, recognition, Vec::new()));
    }
    match format {
        Format::Toml => None,
        Format::Yaml if is_stray(item) => None,
        Format::Yaml => {
            let mut alike = item.root_matches.clone();
            alike.retain(|root_match| root_match.search_root.profile.format == format);
            let is_found = alike.iter().any(|root_match| root_match.obstacle.is_none());
            Some(placed(Kind::Agent, if is_found { Certain } else { Tentative }, alike))
        }
        _ => Some(placed(Kind::Manifest, Tentative, Vec::new())),
    }
}

/// Whether [`place`] placed the item.
pub fn is_recognised(item: &Item) -> bool {
    item.kind == Kind::Manifest || (item.format == Format::Yaml && !is_stray(item))
}

/// The file lies only among the agents of hosts that want another format.
fn is_stray(item: &Item) -> bool {
    let mut in_use = item.roots().filter(|root| root.in_use).peekable();
    in_use.peek().is_some() && in_use.all(|root| root.profile.format != item.format)
}

/// False where a search for a word or two shows that parsing the file would be wasted.
pub fn may_fit(item: &Item, text: &str) -> bool {
    let by_shape = item.is_tentative() && is_recognised(item) && by_name(&item.path).is_none();
    !by_shape || hosts::may_fit(item.format, text)
}

/// The host whose file this is, going by its name or its shape.
pub(super) fn targets(item: &Item, document: &Document<'_>) -> impl Iterator<Item = Target> {
    let data = document.data();
    let found = if let Some((_, host, profile)) = by_name(&item.path) {
        let tells = |key: &String| match data.value {
            Value::Unknown => {
                key.split('/').all(|name| document.text().contains(&format!("\"{name}\"")))
            }
            _ => package::at(data, key).is_some(),
        };
        let is_sure = !item.is_tentative() || profile.telling_keys.iter().any(tells);
        let mut misplaced =
            item.root_matches.iter().filter(|it| std::ptr::eq(it.search_root.profile, profile));
        is_sure.then(|| Target { host, profile, root_match: misplaced.next().cloned() })
    } else {
        hosts::by_shape(item, document)
    };
    found.into_iter()
}
