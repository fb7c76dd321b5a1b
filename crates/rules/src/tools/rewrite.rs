//! Rewriting another host's limit on an agent in this host's way: a list, a deny list or switches.

use indexmap::IndexSet;
use skillsift_hosts::{Host, Kind, Role, Split, Types};
use skillsift_model::tools::{current_name, entries};
use skillsift_model::{Document, Edit, Target, edits};
use skillsift_syntax::{Entry, Node};

use super::foreign::{SAMPLE, translate};
use super::{ToolEntry, mcp};

/// This host's names for a list in any host's.
fn own_names(host: &'static Host, document: &Document<'_>, list: &Node<'_>) -> Vec<&'static str> {
    let list = entries(document.text(), list, Split::CommaOrSpace);
    let names = list.iter().flat_map(|entry| in_own_words(host, entry.name(), &list));
    IndexSet::<_>::from_iter(names).into_iter().collect()
}

/// This host's tools for a name in `list`, which is its own or another host's.
fn in_own_words(host: &'static Host, name: &str, list: &[ToolEntry<'_>]) -> Vec<&'static str> {
    let own = current_name(&host.tools, name).map(|name| vec![name]);
    own.or_else(|| Some(translate(host, name, list)?.1)).unwrap_or_default()
}

/// What the tools of these names do, on any host.
fn actions_of<'n>(names: impl IntoIterator<Item = &'n str>) -> Vec<&'static str> {
    let tools = names.into_iter().take(SAMPLE).flat_map(|name| {
        skillsift_hosts::all().iter().filter_map(move |host| host.tools.names.get(name))
    });
    tools
        .filter(|tool| !tool.category)
        .filter_map(|tool| tool.like.first())
        .map(String::as_str)
        .collect()
}

/// What an agent may not do by the deny list of any host, whether or not its own reads that.
fn denied_actions(document: &Document<'_>) -> Vec<&'static str> {
    let agents = skillsift_hosts::profiles().filter(|(_, it)| it.kind == Kind::Agent);
    let mut keys = agents.flat_map(|(_, profile)| profile.keys_for(Role::DenyTools));
    let list = keys.find_map(|(name, _)| document.data().get(name));
    let listed =
        list.map_or(Vec::new(), |list| entries(document.text(), list, Split::CommaOrSpace));
    actions_of(listed.iter().map(ToolEntry::name))
}

/// The entry that gives an agent every tool but those for these actions, on a host with no deny list.
fn all_but(target: &Target, actions: &[&str]) -> Option<String> {
    let tools =
        target.host.tools.current().filter(|(_, tool)| !tool.like.is_empty() && !tool.withheld);
    let (off, on): (Vec<_>, Vec<_>) =
        tools.partition(|(_, tool)| actions.iter().any(|it| tool.does(it)));
    off.first()?;
    if let Some((key, _)) = target.profile.keys_for(Role::SwitchTools).next() {
        let switches = Vec::from_iter(off.iter().map(|(name, _)| format!("{name}: false")));
        return Some(format!("{key}: {{ {} }}", switches.join(", ")));
    }
    // One name for each job is enough. The first is the widest.
    let mut jobs = IndexSet::new();
    let names = on.into_iter().filter(|(_, tool)| jobs.insert(&tool.like[0])).map(|it| &**it.0);
    let key = target.profile.keys_for(Role::GrantTools).next()?.0;
    Some(format!("{key}: [{}]", Vec::from_iter(names).join(", ")))
}

/// Another host's deny list as an entry that this host reads.
pub(crate) fn from_deny_list(target: &Target, document: &Document<'_>) -> Option<String> {
    all_but(target, &denied_actions(document))
}

/// A tool that the agent's own list grants, and that another host's deny list takes away.
pub(crate) fn granted_though_denied(
    target: &Target,
    document: &Document<'_>,
) -> Option<&'static str> {
    let list = target
        .profile
        .keys_for(Role::GrantTools)
        .find_map(|(name, _)| document.data().get(name))?;
    let (denied, tools) = (denied_actions(document), &target.host.tools.names);
    let is_denied =
        |name: &&str| tools[*name].like.first().is_some_and(|it| denied.contains(&&**it));
    own_names(target.host, document, list).into_iter().find(is_denied)
}

/// A list of any host's tools as a map that switches only those on: `{ "*": false, read: true }`.
pub(crate) fn as_switches(
    host: &'static Host,
    document: &Document<'_>,
    list: &Node<'_>,
) -> Option<String> {
    let mut names = own_names(host, document, list);
    let denied = denied_actions(document);
    names.retain(|name| !denied.iter().any(|action| host.tools.names[*name].does(action)));
    let of_servers =
        entries(document.text(), list, Split::CommaOrSpace).into_iter().filter_map(|it| {
            let (server, tool) = mcp::split_any(it.name())?;
            translate(host, it.name(), &[]).is_none().then(|| format!("\"{server}_{tool}\""))
        });
    let names = names.into_iter().map(String::from).chain(of_servers);
    let switches: String = names.map(|name| format!(", {name}: true")).collect();
    (!switches.is_empty()).then(|| format!("{{ \"*\": false{switches} }}"))
}

/// Another host's map of switches as an entry of this host's, such as `disallowedTools: [Write]`.
pub(crate) fn from_switches(target: &Target, switches: &Node<'_>) -> Option<String> {
    let host = target.host;
    let switched = |state| {
        let names = switches.entries().iter().filter(|it| it.value.boolean() == Some(state));
        IndexSet::<_>::from_iter(names.flat_map(|it| in_own_words(host, &it.key, &[])))
    };
    let (on, off) = (switched(true), switched(false));
    let key = |role| Some(target.profile.keys_for(role).next()?.0);
    // What a map leaves out stays on, unless `*` is off.
    let only_denies = switches.get_boolean("*") != Some(false) && !off.is_empty();
    let (key, names) = match key(Role::DenyTools) {
        Some(deny) if only_denies => (deny, off),
        None if only_denies && on.is_empty() => {
            return all_but(target, &actions_of(switches.entries().iter().map(|it| &*it.key)));
        }
        _ => (key(Role::GrantTools)?, on),
    };
    (!names.is_empty()).then(|| format!("{key}: [{}]", Vec::from_iter(names).join(", ")))
}

/// Removes a key of an agent that another host reads and this one cannot, if no limit goes with it:
/// `color`, `model: sonnet`, or a deny list that names nothing of `tools`.
pub(crate) fn drop_foreign_key(
    target: &Target,
    document: &Document<'_>,
    entry: &Entry<'_>,
) -> Option<Edit> {
    let agents = skillsift_hosts::profiles()
        .filter(|(host, it)| host.id != target.id() && it.kind == Kind::Agent);
    let mut keys = agents.filter_map(|(_, profile)| profile.keys.get(&*entry.key));
    let is_own = target.profile.keys.contains_key(&*entry.key);
    let key =
        keys.find(|key| !is_own || key.values.iter().any(|it| entry.value.text() == Some(it)))?;
    let denies_nothing = || {
        let granted = target
            .profile
            .keys_for(Role::GrantTools)
            .find_map(|(name, _)| document.data().get(name));
        let granted = granted.map(|list| own_names(target.host, document, list));
        let denied = own_names(target.host, document, &entry.value);
        granted.is_some_and(|granted| !granted.iter().any(|it| *it == "*" || denied.contains(it)))
    };
    let is_spare = match key.role {
        None => !key.grants && !key.types.has(Types::BOOL),
        Some(role) => role == Role::DenyTools && denies_nothing(),
    };
    let is_on_top = document.entry(&entry.key).is_some_and(|top| top.key_span == entry.key_span);
    edits::remove_entry(document, entry)
        .filter(|_| is_spare && is_on_top && target.profile.kind == Kind::Agent)
}
