//! What must be known of a file before a fix to one of its keys can be called safe.

use skillsift_hosts::{Capability, Profile};
use skillsift_model::{HostChoice, Target};

use crate::Context;

/// Whether each host that reads the file is among those that it is judged for. Under
/// `--host gemini`, a file in `.claude/agents` is not: Claude Code had no say in the fix.
pub(crate) fn knows_readers(cx: &Context<'_>) -> bool {
    let is_judged = |reader: &Target| cx.hosts().contains(reader.id());
    cx.settings.hosts == HostChoice::Infer
        || cx.item.targets(HostChoice::Infer, cx.document).iter().all(is_judged)
}

/// Whether, besides, a host loads the file where it lies. `src/agents/a.md` is input for some
/// program, which may want it just as it is.
pub(crate) fn is_read_in_place(cx: &Context<'_>) -> bool {
    let mut places = cx.targets.iter().filter_map(|target| target.root_match.as_ref());
    let has_fixed_place = !cx.item.kind.has(Capability::Prose);
    (has_fixed_place || places.any(|place| place.search_root.in_use && place.obstacle.is_none()))
        && knows_readers(cx)
}

/// Whether any host has this key, in any kind of file. A word before a colon that none has, such
/// as `Phrases`, may be a line of prose.
pub(crate) fn is_some_hosts_key(name: &str) -> bool {
    let has = |profile: &Profile| {
        profile.key_names.has(name)
            && (profile.keys.contains_key(name)
                || profile.keys.values().any(|it| it.keys.contains_key(name)))
    };
    skillsift_hosts::profiles().any(|(_, profile)| has(profile))
}
