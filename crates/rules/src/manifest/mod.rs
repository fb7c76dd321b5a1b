//! Rules that apply a host's data to manifests and to other nested values.

pub(crate) mod declared_path;
pub(crate) mod keys;
mod marketplace;

pub(crate) use self::marketplace::{CONFLICTING_MANIFESTS, ListedPlugin};
use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] =
    &[keys::REPEATED_VALUE, declared_path::BAD_DECLARED_PATH, CONFLICTING_MANIFESTS];

/// A name is compared with at most this many others in search of a near miss.
pub(crate) const MAX_CANDIDATES: usize = 1000;

pub(super) fn check(cx: &mut Context<'_>) {
    for target in cx.targets.iter().filter(|target| target.profile.format == cx.document.format) {
        keys::check_map(cx, target, cx.document.data(), &target.profile.keys);
        marketplace::check(cx, target);
    }
}
