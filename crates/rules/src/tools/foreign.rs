//! Another host's tools, in this host's words.

use indexmap::IndexSet;
use skillsift_hosts::{Host, Kind, McpStyle, Role, Split, Tool, Types};
use skillsift_model::tools::{current_name, entries, lookup};
use skillsift_model::words::{self, code};
use skillsift_model::{Document, Edit, Target, edits, suggest};
use skillsift_syntax::{Entry, Node};

use super::resolve::{live_names, near_miss, unresolved};
use super::{List, Replacement, ToolEntry, Verdict, mcp};

/// So many entries of a list are enough to show whose names it uses.
const SAMPLE: usize = 32;

/// The other host whose tool `name` is, and this host's tools for the same work. Where several
/// have it, the rest of the list decides. The name of a group stands for all in the group only if
/// the whole list is that host's.
fn translate(
    host: &'static Host,
    name: &str,
    list: &[ToolEntry<'_>],
) -> Option<(&'static Host, Vec<&'static str>)> {
    let others = skillsift_hosts::all().iter().filter(|other| other.id != host.id);
    let is_built_in =
        |entry: &&ToolEntry<'_>| !entry.text.ends_with("/*") && !entry.text.starts_with("mcp_");
    let sample = Vec::from_iter(list.iter().take(SAMPLE).filter(is_built_in));
    let translated = others.filter_map(|owner| {
        // `search/codebase` is a member of the set `search`.
        let set = name.split_once('/').filter(|_| owner.tools.mcp == Some(McpStyle::Slash));
        let tool = match set {
            Some((set, member)) => {
                let set = owner.tools.names.get(set)?;
                owner.tools.names.get(member).filter(|it| !it.like.is_empty()).unwrap_or(set)
            }
            None => owner.tools.names.get(name).filter(|tool| !tool.category)?,
        };
        let today = tool.instead.as_ref().and_then(|name| owner.tools.names.get(name));
        let actions = &today.filter(|_| tool.like.is_empty()).unwrap_or(tool).like;
        let fits = sample.iter().filter(|it| owner.tools.names.contains_key(it.name())).count();
        let is_whole = fits == sample.len() && fits > 1;
        let mut own: Vec<(&str, &Tool)> = Vec::new();
        for action in actions.iter().take(if is_whole { MAIN_ACTIONS } else { 1 }) {
            if !own.iter().any(|(_, tool)| tool.does(action)) {
                let found = host.tools.current().find(|(_, tool)| tool.does(action));
                own.extend(found.map(|(name, tool)| (name.as_str(), tool)));
            }
        }
        Some((
            owner,
            own.into_iter().map(|(name, _)| name).collect::<Vec<_>>(),
            (tool.is_current(), fits),
        ))
    });
    let best = translated.min_by_key(|(_, own, rank)| (own.is_empty(), std::cmp::Reverse(*rank)));
    best.map(|(owner, own, _)| (owner, own))
}

/// A tool's further actions, such as editing a notebook, are not what it is listed for.
const MAIN_ACTIONS: usize = 2;

/// A verdict on an entry if `name`, which it holds, is another host's tool.
pub(super) fn judge(list: &List<'_>, entry: &ToolEntry<'_>, name: &str) -> Option<Verdict> {
    let host = list.target.host;
    let (owner, mut own) = translate(host, name, &list.entries)?;
    let what = format!("{} is a tool of {}", code(name), owner.name);
    let names = words::list(own.iter().map(|name| code(name)), "and");
    let mut verdict = match own[..] {
        [] => unresolved(list, what, "remove it"),
        _ => unresolved(list, what, format!("{} calls it {names}", host.name)),
    };
    // An entry that the host drops does no harm, and another host may read it.
    if !own.is_empty() || verdict.outcome.skips {
        let specifier = if host.tools.specifiers { &entry.text[entry.name().len()..] } else { "" };
        own.truncate(if specifier.is_empty() { own.len() } else { 1 });
        let meant = own.iter().map(|name| [name, specifier].concat());
        verdict.replacement = Some(Replacement::Meant(meant.collect()));
    }
    verdict.owner = Some(owner.id);
    let may_be_own = host.tools.incomplete && !name.contains(char::is_uppercase);
    Some(if may_be_own { verdict.into_note("does not document one of that name") } else { verdict })
}

/// A switch may name any tool of a server, so only `Bash: false` for `bash` is surely a slip, and
/// only a switch that is off is missed.
pub(super) fn judge_switch(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (tools, switches) = (&list.target.host.tools, &list.entry.value);
    let is_off = |name| switches.get_boolean(name) == Some(false);
    let matters = lookup(tools, entry.text).is_none() && is_off(entry.text) != is_off("*");
    let meant = live_names(tools).find(|known| suggest::same_but_for_spelling(known, entry.text));
    let meant = meant.filter(|meant| matters && switches.get(meant).is_none())?;
    Some(near_miss(list, entry, meant))
}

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
    let tools = target.host.tools.current().filter(|(_, tool)| !tool.like.is_empty());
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
