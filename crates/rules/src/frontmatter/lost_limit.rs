//! Another host's key that limits an agent, on a host that ignores it.

use skillsift_hosts::{Format, Kind, Outcome, Role, Severity};
use skillsift_model::words::code;
use skillsift_model::{Document, Edit, Target};
use skillsift_syntax::Entry;

use crate::{Finding, tools};

const TOOL_ROLES: [Role; 3] = [Role::DenyTools, Role::GrantTools, Role::SwitchTools];

/// The host's own key for a limit, if `entry` would take tools away on some other host and nothing in
/// the file does so on this one.
pub(super) fn own_key(
    target: &Target,
    document: &Document<'_>,
    entry: &Entry<'_>,
) -> Option<&'static str> {
    let profile = target.profile;
    let limits = profile.keys.iter().filter(|it| !it.1.limits_with.is_empty()).map(|it| &**it.0);
    let lists = TOOL_ROLES.into_iter().flat_map(|role| profile.keys_for(role)).map(|it| it.0);
    let own = Vec::from_iter(limits.chain(lists));
    let is_lost = profile.kind == Kind::Agent
        && !profile.portable
        && !target.is_guest()
        && limits_elsewhere(entry)
        && own.iter().all(|key| document.entry(key).is_none());
    own.first().copied().filter(|_| is_lost)
}

pub(super) fn outcome() -> Outcome {
    Outcome::new(Severity::Warning, "ignores it, so the agent has every tool")
}

/// Says what to write for `entry`, and offers that where it is a deny list.
pub(super) fn advise(
    finding: &mut Finding,
    target: &Target,
    document: &Document<'_>,
    entry: &Entry<'_>,
    own_key: &str,
) {
    let mut agents = skillsift_hosts::profiles().filter_map(|(_, it)| it.key(&entry.key));
    let is_deny_list = agents.any(|key| key.role == Some(Role::DenyTools));
    match tools::from_deny_list(target, document)
        .filter(|_| is_deny_list && document.format == Format::Markdown)
    {
        Some(right) => {
            let edit = Edit::replace(entry.span().trimmed(document.text()), &right);
            finding
                .help(format!("write {}", code(&right)))
                .unsafe_fix("Limit the tools in this host's way", [edit])
        }
        None => finding.help(format!("limit the agent with {} instead", code(own_key))),
    };
}

fn limits_elsewhere(entry: &Entry<'_>) -> bool {
    let mut agents = skillsift_hosts::profiles().filter(|(_, it)| it.kind == Kind::Agent);
    agents.any(|(_, profile)| {
        let name = profile.aliases.get(&*entry.key).map_or(&*entry.key, |right| right);
        let Some(key) = profile.key(name) else { return false };
        let is_list = key.role.is_some_and(|role| TOOL_ROLES.contains(&role));
        let mut limits = false;
        entry.value.walk(&mut |node| {
            let Some(text) = node.text().filter(|it| !matches!(*it, "" | "*")) else { return };
            limits |= is_list || key.limits_with.iter().any(|it| it == text);
        });
        limits
    })
}
