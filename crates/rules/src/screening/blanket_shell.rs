//! Approval in advance of every shell command.

use skillsift_hosts::{Globs, Kind, Severity, Split};
use skillsift_model::Target;
use skillsift_model::words;

use crate::tools::entries;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a skill or an agent that approves every shell command in advance.
    ///
    /// ## Why it matters
    /// `allowed-tools` restricts nothing: it lifts the prompt. With `Bash(*)`, or a pattern such as
    /// `Bash(sh *)` that can start any command, whatever the model is talked into runs unasked.
    /// `permissionMode: bypassPermissions` does the same for an agent, and so does a command that
    /// starts one with its checks off, such as `claude --dangerously-skip-permissions`.
    ///
    /// A bare `Bash` grants as much, but is a note: most authors who write it take the key for a
    /// list of the tools that the skill uses.
    ///
    /// ## Example
    /// ```markdown title="skills/status/SKILL.md"
    /// ---
    /// allowed-tools: Bash(*)
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/status/SKILL.md"
    /// ---
    /// allowed-tools: Bash(git status *)
    /// ---
    /// ```
    BLANKET_SHELL, "blanket-shell", Screening
}

const SHELL_TOOLS: [&str; 3] = ["Bash", "PowerShell", "shell"];
/// Programs whose arguments are another command.
const LAUNCHERS: [&str; 18] = [
    "",
    "sh",
    "bash",
    "zsh",
    "sh -c",
    "bash -c",
    "eval",
    "sudo",
    "env",
    "xargs",
    "pwsh",
    "powershell",
    "/bin/sh",
    "/bin/bash",
    "zsh -c",
    "exec",
    "python -c",
    "python3 -c",
];

pub(super) fn check(cx: &mut Context<'_>) {
    let document = cx.document;
    if let Some(mode) = document.data().get("permissionMode")
        && mode.string() == Some("bypassPermissions")
        && takes_effect(cx, "permissionMode")
    {
        let message = "`bypassPermissions` lets this agent run any command with no prompt";
        cx.report(BLANKET_SHELL, Severity::Warning, mode.span, message)
            .quotes_all()
            .help("remove it, and approve the commands that the agent needs");
    }
    let tools = document.data().get("allowed-tools");
    let Some(tools) = tools.filter(|_| takes_effect(cx, "allowed-tools")) else { return };
    // Where a glob may only deny, `*` approves nothing.
    let readers = || cx.targets.iter().filter(|it| it.profile.keys.contains_key("allowed-tools"));
    let takes_globs =
        readers().next().is_none() || readers().any(|it| it.host.tools.globs != Globs::DenyRules);
    let grants = entries(document.text(), tools, Split::CommaOrSpace)
        .into_iter()
        .filter(|entry| entry.text != "*" || takes_globs)
        .filter_map(|entry| Some((severity(entry.text)?, entry)));
    if let Some((severity, entry)) = grants.max_by_key(|(severity, _)| *severity) {
        let message =
            format!("{} lets any shell command run with no prompt", words::code(entry.text));
        cx.report(BLANKET_SHELL, severity, entry.span, message)
            .quotes_all()
            .help("approve only the commands that the skill needs, as in `Bash(git status *)`");
    }
}

/// A stranger's file may be installed anywhere, and any host may get a skill. An agent or a command
/// of one's own has the keys that its hosts read where it lies.
fn takes_effect(cx: &Context<'_>, name: &str) -> bool {
    let reads = |target: &Target| {
        let key = target.profile.keys.get(name);
        target.profile.portable
            || key
                .is_some_and(|key| target.package().and(key.present_in_package.as_ref()).is_none())
    };
    cx.item.is_untrusted() || cx.item.kind == Kind::Skill || cx.targets.iter().any(reads)
}

pub(super) fn severity(entry: &str) -> Option<Severity> {
    let Some((tool, pattern)) = entry.split_once('(') else {
        return match entry {
            "*" => Some(Severity::Warning),
            _ => SHELL_TOOLS.contains(&entry).then_some(Severity::Note),
        };
    };
    let start = pattern.strip_suffix("*)")?;
    let start = start.strip_suffix(':').unwrap_or(start).trim_matches([' ', '*']);
    (SHELL_TOOLS.contains(&tool) && LAUNCHERS.contains(&start)).then_some(Severity::Warning)
}
