//! Recognising files that are not Markdown: manifests, and agents written as data.

use skillsift_hosts::Kind;

use super::{Document, Item, Target};
use crate::path;

/// The manifest profiles that `path` could be a file of.
pub(super) fn targets(path: &str) -> impl Iterator<Item = Target> {
    let ends_with =
        |suffix: &str| path.strip_suffix(suffix).is_some_and(|rest| rest.ends_with('/'));
    let maybe = !matches!(path::extension(path), None | Some("md"));
    skillsift_hosts::profiles()
        .filter(move |(_, profile)| maybe && profile.kind == Kind::Manifest)
        .filter(move |(_, profile)| profile.suffixes.iter().any(|suffix| ends_with(suffix)))
        .map(|(host, profile)| Target { host, profile, seat: None })
}

/// Whether the content of a file that [`targets`] allows is what `target` reads.
pub(super) fn fits(_target: &Target, item: &Item, _document: &Document<'_>) -> bool {
    !item.tentative
}
