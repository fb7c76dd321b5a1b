//! The part of a tool entry in parentheses.

use skillsift_hosts::{Outcome, Role, Severity};
use skillsift_model::tools::lookup;
use skillsift_model::words::code;

use super::resolve::unresolved;
use super::{List, Replacement, ToolEntry, Verdict};
use crate::declare_rule;

declare_rule! {
    /// Finds a `Tool(specifier)` entry that does not do what it says.
    ///
    /// ## Why it matters
    /// An unclosed parenthesis swallows the entries after it. Claude Code accepts `Write(path)` but
    /// consults only `Edit(path)`, wants `domain:` in `WebFetch(...)`, and grants or removes the whole
    /// tool for an entry of an agent's `tools` or `disallowedTools`, whatever its specifier. Other hosts have no
    /// specifiers at all.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/history/SKILL.md"
    /// ---
    /// allowed-tools: Bash(git log * Read
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/history/SKILL.md"
    /// ---
    /// allowed-tools: Bash(git log *) Read
    /// ---
    /// ```
    MALFORMED_SPECIFIER, "malformed-specifier", Tools
}

fn verdict(
    list: &List<'_>,
    what: String,
    help: impl Into<String>,
    replacement: Option<String>,
) -> Verdict {
    let replacement = replacement.map(|text| Replacement::Meant(vec![text]));
    Verdict { rule: MALFORMED_SPECIFIER, replacement, ..unresolved(list, what, help) }
}

pub(super) fn unbalanced(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (text, quoted) = (entry.text, || code(entry.text));
    let (opened, closed) = (text.matches('(').count(), text.matches(')').count());
    let in_brackets = "inside `[...]`, quote an entry that holds a comma";
    let (what, help) = if opened > closed && (!text.ends_with(')') || opened > closed + 1) {
        let more = if list.entry.value.is_list() { format!("; {in_brackets}") } else { "".into() };
        (format!("the `(` of {} is never closed", quoted()), format!("add `)`{more}"))
    } else if opened == 0 && closed > 0 {
        (format!("{} has a `)` and no `(`", quoted()), format!("remove it; {in_brackets}"))
    } else if text.starts_with('(') {
        (format!("{} follows no tool", quoted()), "remove the space before it".into())
    } else {
        return None;
    };
    Some(verdict(list, what, help, None))
}

pub(super) fn judge(list: &List<'_>, entry: &ToolEntry<'_>) -> Option<Verdict> {
    let (tools, name, quoted) = (&list.target.host.tools, entry.name(), code(entry.text));
    if let Some(verdict) = unbalanced(list, entry) {
        return Some(verdict);
    }
    let tool = lookup(tools, name).filter(|tool| !tool.removed)?;
    let fault = |what: &str, help: &str, replacement| {
        Some(verdict(list, format!("{quoted} {what}"), help, replacement))
    };
    let with = |severity, does, verdict: Option<Verdict>| {
        verdict.map(|verdict| Verdict { outcome: Outcome::new(severity, does), ..verdict })
    };
    if !tools.specifiers {
        return fault(
            "has a specifier, but only plain names count here",
            "name the tool alone",
            Some(name.into()),
        );
    }
    let Some(specifier) = entry.specifier() else {
        return fault("goes on after its `)`", "put a comma between entries", None);
    };
    if specifier.contains(")\n") {
        let lines = entry.text.lines().map(str::trim).collect::<Vec<_>>();
        return fault(
            "runs over several lines, but is read as one entry",
            "end each line with a comma",
            Some(lines.join(", ")),
        );
    }
    let is_agent = list.target.profile.kind == skillsift_hosts::Kind::Agent;
    match list.role {
        _ if specifier.trim().is_empty() => {
            let help = "fill it in, or drop the parentheses";
            with(
                Severity::Warning,
                "takes it for the whole tool",
                fault("has an empty specifier", help, None),
            )
        }
        Role::DenyTools if is_agent => {
            let verdict = fault(
                "has a specifier",
                "deny part of a tool with a permission rule in the settings",
                None,
            );
            with(Severity::Warning, "takes away the whole tool", verdict)
        }
        Role::GrantTools if tool.does("delegate") => None,
        Role::GrantTools if specifier == "*" => None,
        Role::GrantTools => {
            let verdict = fault(
                "has a specifier",
                "to restrict the tool, use a permission rule or a hook",
                None,
            );
            let is_meant = list.entries.iter().any(|entry| entry.text == name);
            let severity = if is_meant { Severity::Note } else { Severity::Warning };
            with(severity, "gives the agent the whole tool", verdict)
        }
        _ if specifier == "*" => None,
        _ if let Some(other) = &tool.specifier_of => {
            let replacement = format!("{other}({specifier})");
            let is_covered =
                list.entries.iter().any(|entry| entry.text == replacement || entry.text == other);
            let verdict = fault(
                "has a path",
                &format!("write {}", code(&replacement)),
                (!is_covered).then_some(replacement),
            );
            with(
                if is_covered { Severity::Note } else { Severity::Warning },
                "never consults it",
                verdict,
            )
        }
        Role::ApproveTools if !tool.specifier => fault(
            "has a specifier, which this tool does not take",
            "name the tool alone",
            Some(name.into()),
        ),
        Role::ApproveTools if tool.does("fetch") && !specifier.starts_with("domain:") => {
            let host = specifier
                .rsplit("://")
                .next()
                .and_then(|rest| rest.split('/').next())
                .unwrap_or(specifier);
            let replacement = format!("{name}(domain:{host})");
            fault("lacks `domain:`", &format!("write {}", code(&replacement)), Some(replacement))
        }
        Role::ApproveTools if tool.does("shell") && specifier.contains(":*,") => fault(
            "holds several rules, but is read as one command",
            "give each its own entry",
            None,
        ),
        Role::ApproveTools if tool.does("shell") && specifier.contains(":* ") => {
            fault("has `:*` before its end, where the colon is literal", "use ` *` there", None)
        }
        Role::ApproveTools
            if tool.does("shell")
                && let Some((what, meant)) = dead_prefix(specifier) =>
        {
            let replacement = format!("{name}({meant})");
            fault(what, &format!("write {}", code(&replacement)), Some(replacement))
        }
        _ => None,
    }
}

/// What stands before a closing `:*` is plain text, and must end a word. Gives the fault and what was meant.
pub(crate) fn dead_prefix(specifier: &str) -> Option<(&'static str, String)> {
    let prefix = specifier.strip_suffix(":*")?;
    match () {
        () if prefix.contains('*')
            && !prefix.contains(":*")
            && !prefix.contains(", ")
            && prefix != "*" =>
        {
            let gap = if prefix.ends_with('*') { "" } else { "*" };
            Some(("ends in `:*`, which makes its other `*` literal", [prefix, gap].concat()))
        }
        () if prefix.ends_with('=') => {
            Some(("has `:*` after `=`, so it wants a space there", format!("{prefix}*")))
        }
        () => None,
    }
}
