//! What is wrong with a tool list as a whole.

use skillsift_hosts::{Defect, Outcome, Role, Severity};
use skillsift_model::Target;
use skillsift_model::tools::{Granted, current_name, granted, lookup};
use skillsift_model::words::code;
use skillsift_syntax::{Style, Value};

use super::{List, ToolEntry, Verdict};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a real tool that the agent does not get, though it is listed.
    ///
    /// ## Why it matters
    /// A deny list always wins over an allow list, and some tools are never given to a subagent:
    /// in Claude Code it cannot ask the user a question. A project's settings may also switch an MCP
    /// server off, or leave out some of its tools.
    ///
    /// ## Example
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// tools: Read, Bash
    /// disallowedTools: Bash
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// tools: Read
    /// ---
    /// ```
    INEFFECTIVE_TOOL, "ineffective-tool", Tools
}

declare_rule! {
    /// Finds an agent whose tool list is empty.
    ///
    /// ## Why it matters
    /// On WAMP and agentty an empty list grants every tool. In Claude Code it grants none. That is a
    /// note for `[]`, and a warning for a blank value or `true`, which look as if they granted all.
    ///
    /// ## Example
    /// ```markdown title="agents/summariser.md" host="wamp"
    /// ---
    /// name: Summariser
    /// tools: []
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="agents/summariser.md"
    /// ---
    /// name: Summariser
    /// tools: [file]
    /// ---
    /// ```
    EMPTY_TOOLS, "empty-tools", Tools
}

declare_rule! {
    /// Finds a WAMP agent that has no way to load a skill.
    ///
    /// ## Why it matters
    /// WAMP loads a skill by reading it, so an agent with a narrowed list needs the `file`
    /// category, or must preload its skills under `skills`.
    ///
    /// ## Example
    /// ```markdown title="agents/researcher.md" host="wamp"
    /// ---
    /// name: Researcher
    /// tools: [search]
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="agents/researcher.md"
    /// ---
    /// name: Researcher
    /// tools: [search, file]
    /// ---
    /// ```
    CANNOT_LOAD_SKILLS, "cannot-load-skills", Tools
}

/// `verdicts` has one place for each of the list's entries.
pub(super) fn check<'a>(
    cx: &mut Context<'a>,
    list: &List<'a>,
    all: &[List<'a>],
    verdicts: &mut [Option<Verdict>],
) {
    if list.role != Role::GrantTools {
        return;
    }
    let is_ours = |target: &Target| std::ptr::eq(target, list.target);
    let (tools, value) = (&list.target.host.tools, &list.entry.value);
    if matches!(&value.value, Value::List(items) if items.is_empty())
        || (value.value == Value::Null && list.target.profile.own_reader)
    {
        let outcome = |target: &Target| target.on(Defect::EmptyTools).filter(|_| is_ours(target));
        cx.report_outcomes(EMPTY_TOOLS, list.entry.span(), "the tool list is empty", outcome)
            .help("list the tools that the agent needs");
        verdicts.fill_with(|| None);
        return;
    }
    if tools.blank_grants_none
        && list.entries.is_empty()
        && !value.is_map()
        && !value.is_list()
        && value.value != Value::Unknown
        && value.style != Style::Recovered
    {
        let outcome = Outcome::new(Severity::Warning, "runs the agent with no tools");
        let what = format!("{} names no tool", code(&list.entry.key));
        cx.report_for(list.target, EMPTY_TOOLS, list.entry.span(), what, &outcome)
            .help("remove the key to give the agent every tool, or write `[]` for none");
    }
    let has_own =
        list.entries.iter().any(|entry| cx.settings.tools.iter().any(|own| own == entry.name()));
    let is_refused = || !has_own && granted(list.target, cx.document) == Granted::Refused;
    let refusal = list.target.on(Defect::NoToolResolves).filter(|_| is_refused());
    // A denied entry with a specifier has its own finding, which is enough if the agent starts.
    let denies = |other: &ToolEntry<'_>| other.specifier().is_none() || refusal.is_some();
    let is_same =
        |a, b| a == b || current_name(tools, a).is_some_and(|a| current_name(tools, b) == Some(a));
    let counts = |other: &&List<'_>| {
        other.role == Role::DenyTools && other.entries.iter().all(|it| it.text != "*")
    };
    let denied: Vec<_> = all.iter().filter(|other| is_ours(other.target)).filter(counts).collect();
    for (entry, verdict) in
        list.entries.iter().zip(verdicts.iter_mut()).filter(|(_, verdict)| verdict.is_none())
    {
        let ineffective = |what, outcome, help| Verdict::new(INEFFECTIVE_TOOL, what, outcome, help);
        if let Some(deny) = denied.iter().find(|deny| {
            deny.entries.iter().any(|other| denies(other) && is_same(other.name(), entry.name()))
        }) {
            let what = format!("{} is in {} too", code(entry.text), code(&deny.entry.key));
            *verdict = Some(ineffective(
                what,
                Outcome::new(Severity::Warning, "denies it"),
                "remove it from one of the two lists",
            ));
        } else if lookup(tools, entry.name()).is_some_and(|tool| tool.withheld) {
            // It is missed where the prompt tells the agent to use it.
            let is_needed = lookup(tools, entry.name()).is_some_and(|tool| !tool.like.is_empty())
                && cx.document.text()[cx.document.body()].contains(entry.name());
            let severity = if is_needed { Severity::Warning } else { Severity::Note };
            let outcome = Outcome::new(severity, "never gives it to a subagent");
            *verdict = Some(ineffective(
                format!("{} is listed", code(entry.text)),
                outcome,
                "remove it, unless the agent runs as the main one",
            ));
        }
    }
    if let Some(outcome) = refusal {
        verdicts.iter_mut().flatten().for_each(|verdict| verdict.outcome = outcome.clone());
    }
    check_delegation(cx, list);
    let Some(reader) = &tools.reads_skills else { return };
    let has_reader =
        list.entries.iter().any(|entry| entry.text == reader || entry.text.contains("read"))
            || verdicts.iter().flatten().any(|verdict| {
                verdict.replacement.as_ref().is_some_and(|it| it.entries().contains(reader))
            });
    if !list.entries.is_empty() && !has_reader && cx.document.entry("skills").is_none() {
        let outcome = Outcome::new(Severity::Note, "leaves the agent no way to load a skill");
        let what = format!("the list lacks `{reader}`");
        cx.report_for(list.target, CANNOT_LOAD_SKILLS, value.span, what, &outcome)
            .help(format!("add `{reader}`, or preload skills under `skills`"));
    }
}

/// An agent that lists the agents it may call needs the tool that calls them.
fn check_delegation(cx: &mut Context<'_>, list: &List<'_>) {
    let tools = &list.target.host.tools;
    let callees =
        list.target.profile.keys_for(Role::Agents).find_map(|(key, _)| cx.document.entry(key));
    let Some(callees) = callees.filter(|entry| !entry.value.items().is_empty()) else { return };
    let delegates = |name: &str| {
        let tool = lookup(tools, name.split('/').next().unwrap_or(name));
        let today = tool.and_then(|tool| lookup(tools, tool.instead.as_ref()?)).or(tool);
        name == "*" || today.is_some_and(|tool| tool.does("delegate"))
    };
    let Some(needed) = tools.names.keys().find(|name| delegates(name)) else { return };
    if !list.entries.iter().any(|entry| delegates(entry.name())) {
        let outcome = Outcome::new(Severity::Warning, "gives the agent no way to call them");
        let what = format!("{} names agents, but the tools lack `{needed}`", code(&callees.key));
        cx.report_for(list.target, INEFFECTIVE_TOOL, callees.key_span, what, &outcome)
            .help(format!("add `{needed}` to {}", code(&list.entry.key)));
    }
}
