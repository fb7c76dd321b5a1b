//! Tool entries that resolve to nothing, and the tool that was meant.

use skillsift_hosts::{Defect, Globs, Kind, Outcome, Role, Severity, Tool, Tools};
use skillsift_model::tools::{lookup, mcp_entry};
use skillsift_model::words::code;
use skillsift_model::{suggest, words};

use super::{List, Replacement, ToolEntry, Verdict, foreign, mcp, specifier};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a tool entry that matches no tool, and names the one that was meant.
    ///
    /// ## Why it matters
    /// Most hosts drop such an entry without a word, and the agent runs without the tool; Gemini CLI
    /// refuses the whole file. Tool lists grow, so an unfamiliar name is a warning only when it is a
    /// near miss, another host's name, a removed tool that an agent needs, or of a form that cannot match.
    /// Entries of one list that fail for one reason share a finding.
    ///
    /// ## Example
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// tools: Read, Grpe, run_shell_command
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// tools: Read, Grep, Bash
    /// ---
    /// ```
    ///
    /// ## Known limits
    /// Tools of your own extensions can be listed in `skillsift.toml`.
    UNRESOLVED_TOOL, "unresolved-tool", Tools
}

pub(super) fn judge(
    cx: &Context<'_>,
    list: &List<'_>,
    entry: &ToolEntry<'_>,
    servers: &mut mcp::Servers,
) -> Option<Verdict> {
    let (name, tools) = (entry.name(), &list.target.host.tools);
    let is_own = cx.settings.tools.iter().any(|own| own == name);
    if is_own || tools.prefixes.iter().any(|prefix| name.starts_with(prefix)) {
        return None;
    }
    if list.target.profile.portable {
        return specifier::unbalanced(list, entry).or_else(|| judge_portable(list, entry));
    }
    if list.is_for_other_client
        && let Some(verdict) = judge_for_other_client(list, entry)
    {
        return Some(verdict);
    }
    if list.role == Role::SwitchTools {
        return foreign::judge_switch(list, entry);
    }
    if entry.text.contains(['(', ')']) {
        let verdict = specifier::judge(list, entry);
        if verdict.is_some() {
            return verdict;
        }
    }
    match lookup(tools, name) {
        Some(tool) if tool.removed => Some(removed(list, entry, tool)),
        Some(_) => None,
        None if mcp::is_entry(tools, name) => mcp::judge(cx, list, entry, servers),
        None if name.contains('*') => judge_glob(list, entry),
        None if tools.members.iter().any(|member| member.eq_ignore_ascii_case(name)) => None,
        None => judge_unknown(list, entry),
    }
}

/// A verdict that the entry matches nothing.
pub(super) fn unresolved(list: &List<'_>, what: String, help: impl Into<String>) -> Verdict {
    let usual = list.target.on(Defect::UnknownTool).cloned();
    let mut outcome =
        usual.unwrap_or_else(|| Outcome::new(Severity::Warning, "matches it to nothing"));
    if list.role == Role::DenyTools && !outcome.skips && !list.target.profile.portable {
        outcome.does = "denies nothing by it".to_owned();
    }
    Verdict::new(UNRESOLVED_TOOL, what, outcome, help)
}

impl Verdict {
    /// Offers `name` in place of the entry's own, keeping any specifier.
    pub(super) fn instead(mut self, entry: &ToolEntry<'_>, name: &str) -> Self {
        let text = [name, &entry.text[entry.name().len()..]].concat();
        self.replacement = Some(match suggest::same_but_for_spelling(name, entry.name()) {
            true => Replacement::Respelt(text),
            false => Replacement::Meant(vec![text]),
        });
        self
    }

    pub(super) fn into_note(mut self, does: &str) -> Self {
        if !self.outcome.skips {
            self.outcome = Outcome::new(Severity::Note, does);
        }
        self
    }
}

fn no_tool(entry: &ToolEntry<'_>) -> String {
    format!("there is no tool {}", code(entry.name()))
}

pub(super) fn near_miss(list: &List<'_>, entry: &ToolEntry<'_>, meant: &str) -> Verdict {
    // Of two names that are equally near, nothing shows which was meant.
    let distance =
        |other: &str| strsim::osa_distance(&suggest::fold(entry.name()), &suggest::fold(other));
    let others = live_names(&list.target.host.tools)
        .filter(|other| suggest::fold(other) != suggest::fold(meant));
    match suggest::nearest(entry.name(), others).filter(|other| distance(other) <= distance(meant))
    {
        Some(other) => {
            unresolved(list, no_tool(entry), format!("did you mean `{meant}` or `{other}`?"))
        }
        None => unresolved(list, no_tool(entry), format!("did you mean `{meant}`?"))
            .instead(entry, meant),
    }
}

/// The names that resolve, today's first.
pub(super) fn live_names(tools: &'static Tools) -> impl Iterator<Item = &'static str> {
    let names = |current| {
        tools.names.iter().filter(move |(_, tool)| !tool.removed && tool.is_current() == current)
    };
    names(true).chain(names(false)).map(|(name, _)| name).chain(&tools.members).map(String::as_str)
}

fn removed(list: &List<'_>, entry: &ToolEntry<'_>, tool: &Tool) -> Verdict {
    let what = format!("{} is no longer a tool", code(entry.name()));
    let verdict = match &tool.instead {
        Some(instead) if list.entries.iter().any(|other| other.name() == instead) => {
            let help = format!("remove it; `{instead}` does its work");
            return unresolved(list, what, help).into_note("does not need it");
        }
        // A tool that took over a small job is not what the author meant to deny.
        Some(instead) if list.role != Role::DenyTools || !tool.like.is_empty() => {
            unresolved(list, what, format!("use `{instead}`")).instead(entry, instead)
        }
        _ => unresolved(list, what, "remove it"),
    };
    match list.role {
        Role::ApproveTools => verdict.into_note("approves nothing by it"),
        _ => verdict,
    }
}

fn judge_for_other_client(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let client = &list.target.host.tools.other_client;
    let names = || client.signs.iter().chain(&client.names).map(String::as_str);
    if names().all(|name| name != entry.name()) {
        let meant = suggest::nearest(entry.name(), names());
        let is_known = lookup(&list.target.host.tools, entry.name()).is_some();
        return meant.filter(|_| !is_known).map(|meant| near_miss(list, entry, meant));
    }
    let what = format!("{} is a tool of {}", code(entry.name()), client.name);
    let verdict =
        unresolved(list, what, "to use the agent elsewhere, list that client's tools too");
    Some(verdict.into_note("runs the agent without it in its other clients"))
}

fn judge_glob(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (tools, name) = (&list.target.host.tools, entry.name());
    let is_agent = list.target.profile.kind == Kind::Agent;
    let fault = match (tools.globs, list.role) {
        (Globs::Anywhere, _) => return None,
        (Globs::DenyRules, Role::GrantTools) if name == "*" => return None,
        (Globs::DenyRules, Role::DenyTools) if !is_agent => return None,
        (Globs::DenyRules, Role::DenyTools) if name == "*" => {
            let outcome = Outcome::new(Severity::Warning, "ignores the whole list");
            let help = "name each tool, or write `tools: []` for none";
            let what = "`*` is among the denied tools".into();
            return Some(Verdict::new(UNRESOLVED_TOOL, what, outcome, help));
        }
        (Globs::DenyRules, Role::ApproveTools) => "which may only deny tools",
        _ => "but only exact names count here",
    };
    let what = format!("{} is a glob, {fault}", code(entry.text));
    let stem = name.trim_matches(['*', '_', '.', '/', ':']);
    let current = tools.current().map(|(name, _)| name);
    let is_matched =
        |known: &&String| name.strip_suffix('*').is_some_and(|it| known.starts_with(it));
    let matched: Vec<_> =
        current.filter(is_matched).filter(|_| !stem.is_empty()).cloned().collect();
    Some(match suggest::nearest(stem, live_names(tools)) {
        Some(meant) => {
            unresolved(list, what, format!("did you mean `{meant}`?")).instead(entry, meant)
        }
        None if matched.is_empty() => {
            mcp::respell(list, entry).unwrap_or_else(|| unresolved(list, what, "name each tool"))
        }
        None => {
            let help = format!("write {}", words::list(matched.iter().map(|it| code(it)), "and"));
            Verdict {
                replacement: Some(Replacement::Meant(matched)),
                ..unresolved(list, what, help)
            }
        }
    })
}

fn judge_unknown(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (name, host) = (entry.name(), list.target.host);
    let tools = &host.tools;
    let unquoted = ['"', '\''].iter().find_map(|&it| entry.text.strip_prefix(it)?.strip_suffix(it));
    if let Some(inside) =
        unquoted.filter(|it| it.ends_with(')') && lookup(tools, &name[1..]).is_some())
    {
        let what = format!("the quotes of {} are read as part of its name", code(entry.text));
        let replacement = Some(Replacement::Respelt(inside.to_owned()));
        return Some(Verdict { replacement, ..unresolved(list, what, "remove the quotes") });
    }
    // A separator that the host does not split at leaves several tools in one entry.
    let words: Vec<_> = name
        .split([' ', '\n', '\t', ',', '，', '、', ';', '[', ']', '"', '\''])
        .filter(|word| !word.is_empty())
        .collect();
    if words != [name]
        && !words.is_empty()
        && words.iter().all(|word| lookup(tools, word).is_some())
    {
        let (separator, how) = match list.target.profile.own_reader {
            true => (" ", "with spaces alone between them, and no quotes or brackets"),
            false => (", ", "with a comma between them"),
        };
        let what = format!("{} is read as one name", code(name));
        let specifier = &entry.text[name.len()..];
        let replacement = Some(Replacement::Respelt(words.join(separator) + specifier));
        return Some(Verdict {
            replacement,
            ..unresolved(list, what, format!("write the tools {how}"))
        });
    }
    let bare = if let [word] = words[..] { word } else { name };
    let respelt = live_names(tools).find(|known| suggest::same_but_for_spelling(known, bare));
    let foreign = foreign::judge(list, entry, bare);
    // Copilot's `edit` is more than a misspelt `Edit`: it writes files too.
    let is_wider = |it: &Verdict| it.replacement.as_ref().is_some_and(|it| it.entries().len() > 1);
    let near = || suggest::nearest(bare, live_names(tools)).filter(|_| foreign.is_none());
    if let Some(meant) = respelt.filter(|_| !foreign.as_ref().is_some_and(is_wider)).or_else(near) {
        return Some(near_miss(list, entry, meant));
    }
    if foreign.is_some() {
        return foreign;
    }
    if let Some(verdict) = mcp::respell(list, entry) {
        return Some(verdict);
    }
    let gone = tools.names.iter().filter(|(_, tool)| tool.removed);
    if let Some(old) = suggest::nearest(bare, gone.map(|(name, _)| name.as_str())) {
        let instead = tools.names[old]
            .instead
            .as_ref()
            .map_or(String::new(), |new| format!(", which `{new}` has replaced"));
        return Some(unresolved(list, no_tool(entry), format!("did you mean `{old}`{instead}?")));
    }
    let cannot_match =
        tools.closed || tools.pattern.as_ref().is_some_and(|pattern| !pattern.matches(name));
    let help = match tools.mcp {
        Some(style) => format!(
            "name one of {}'s tools, or an MCP server's as `{}`",
            host.name,
            mcp_entry(style, "server", "tool")
        ),
        None => format!("name one of {}'s tools", host.name),
    };
    let verdict = unresolved(list, no_tool(entry), help);
    match cannot_match {
        true => Some(verdict),
        false => (!tools.incomplete).then(|| {
            Verdict { what: format!("{} is not a known tool", code(name)), ..verdict }
                .into_note("may have it in a later version or from an extension")
        }),
    }
}

/// With no host to go by, only a near miss of some host's tool is a mistake.
fn judge_portable(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let name = entry.name();
    let all = || skillsift_hosts::all().iter().map(|host| &*host.tools);
    let is_strange = |name: &str| {
        let has = |tools: &Tools| {
            tools.names.contains_key(name) || tools.members.iter().any(|member| member == name)
        };
        !all().any(has) && !name.contains(['/', '*', ':', ' ']) && !name.starts_with("mcp_")
    };
    // Several names that no host has are those of a host that skillsift does not know.
    let strangers = || list.entries.iter().take(32).filter(|it| is_strange(it.name())).count();
    if !is_strange(name) || strangers() > 2 {
        return None;
    }
    // The other entries show whose spelling the author follows.
    let fits = |tools: &&Tools| {
        list.entries.iter().take(32).filter(|other| tools.names.contains_key(other.name())).count()
    };
    let likeliest = all()
        .rev()
        .filter(|tools| tools.names.len() > 1)
        .max_by_key(|tools| (fits(tools), tools.specifiers))?;
    let retired =
        likeliest.names.iter().filter(|(_, tool)| tool.removed).map(|(name, _)| name.as_str());
    let meant = suggest::nearest(name, live_names(likeliest).chain(retired)).or_else(|| {
        let near = suggest::nearest(name, all().flat_map(live_names)).filter(|_| name.len() > 5)?;
        // Among Claude Code's names, `WriteFile` is meant as `Write` and not as `write_file`.
        let action = all().find_map(|tools| tools.names.get(near)?.like.first());
        let does_it =
            |tool: &Tool| tool.is_current() && action.is_some_and(|it| tool.like.contains(it));
        let own = likeliest.names.iter().find(|(_, tool)| fits(&likeliest) > 0 && does_it(tool));
        Some(own.map_or(near, |(name, _)| name))
    })?;
    Some(near_miss(list, entry, meant))
}
