//! Another host's tools, in this host's words.

use skillsift_hosts::{Host, McpStyle, Tool};
use skillsift_model::suggest;
use skillsift_model::tools::lookup;
use skillsift_model::words::{self, code};

use super::resolve::{live_names, near_miss, unresolved};
use super::{List, Replacement, ToolEntry, Verdict, mcp};

/// So many entries of a list are enough to show whose names it uses.
pub(super) const SAMPLE: usize = 32;

/// The other host whose tool `name` is, and this host's tools for the same work. Where several
/// have it, the rest of the list decides. The name of a group stands for all in the group only if
/// the whole list is that host's.
pub(super) fn translate(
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
    if matters
        && entry.text.starts_with("mcp__")
        && let Some((server, tool)) = mcp::split_any(entry.text)
    {
        let (meant, what) = (
            format!("{server}_{tool}"),
            format!("{} is not how this host names an MCP tool", code(entry.text)),
        );
        return Some(
            unresolved(list, what, format!("write {}", code(&meant))).instead(entry, &meant),
        );
    }
    let meant = live_names(tools).find(|known| suggest::same_but_for_spelling(known, entry.text));
    let meant = meant.filter(|meant| matters && switches.get(meant).is_none())?;
    Some(near_miss(list, entry, meant))
}
