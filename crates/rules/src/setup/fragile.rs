//! Hook commands that fail by their quotes, or by the folder that they start in.

use skillsift_hosts::{Format, HookDefect, Severity, VariableMeaning};
use skillsift_model::Edit;
use skillsift_model::setup::{Action, Anchor, Script, Start, Trigger};
use skillsift_model::words::code;
use skillsift_syntax::shell::{self, Quoting};

use super::events::MISSHAPEN_HOOK;
use super::readers::{Readers, on};
use super::scripts::variable_for;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a hook's command that works today, and breaks in another folder, at another path or on another system.
    ///
    /// ## Why it matters
    /// The shell splits an unquoted `$CLAUDE_PROJECT_DIR` or `${CLAUDE_PLUGIN_ROOT}` where the path
    /// has a space. A relative path is not found once the session is in a subfolder. These are notes.
    ///
    /// Claude Code runs a command with `sh`, which is Bash on macOS and not on Debian or Ubuntu. So
    /// `[[ ... ]]` in it is a warning.
    ///
    /// ## Example
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "sh $CLAUDE_PROJECT_DIR/lint.sh" }] }] } }
    /// ```
    ///
    /// ```sh title="lint.sh"
    /// make lint
    /// ```
    ///
    /// ## Instead
    /// ```json title=".claude/settings.json"
    /// { "hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR\"/lint.sh" }] }] } }
    /// ```
    FRAGILE_COMMAND, "fragile-command", Paths
}

/// Shells differ in their escapes and on a quote that spans lines, so those are not judged.
pub(super) fn check_quotes(cx: &mut Context<'_>, readers: &Readers, start: &Start) {
    if let (Trigger::Hook { .. }, Action::Shell(command)) = (&start.trigger, &start.action)
        && !command.trim_end().contains(['\n', '\\', '`'])
        && shell::parse(command).has_unclosed_quote
    {
        let does = (Severity::Warning, "gets only a syntax error from the shell");
        readers
            .report_all(cx, MISSHAPEN_HOOK, start.span, "a quote in the command never closes", does)
            .help("close the quote, or put an apostrophe inside double quotes");
    }
}

pub(super) fn check_fragile(
    cx: &mut Context<'_>,
    readers: &Readers,
    start: &Start,
    script: &Script,
) {
    if !matches!(start.trigger, Trigger::Hook { .. }) {
        return;
    }
    let is_json = cx.document.format == Format::Json;
    if let Some(variable) = script.variable.as_ref().filter(|it| it.quoting == Some(Quoting::Bare))
    {
        let what = format!("{} has no quotes", code(&cx.document.text()[variable.span]));
        let does = (Severity::Note, "cannot run the hook where the path has a space");
        let finding = readers.report_all(cx, FRAGILE_COMMAND, variable.span, what, does);
        let quotes = [variable.span.start, variable.span.end].map(|at| Edit::insert(at, "\\\""));
        // PowerShell takes a program's path in quotes for a string.
        finding
            .help("put it in double quotes")
            .unsafe_fix("Quote the variable", quotes.into_iter().filter(|_| is_json));
    } else if script.anchor == Anchor::WorkingFolder && script.variable.is_none() {
        let what = format!("{} is a relative path", code(&script.below));
        let root = variable_for(&readers.targets[0], start, VariableMeaning::ProjectRoot);
        let root = root.unwrap_or_else(|| "$(git rev-parse --show-toplevel)".into());
        readers
            .report(cx, FRAGILE_COMMAND, script.span, what, |it| {
                on(it, HookDefect::RelativeInProject)
            })
            .help(format!("start it with `\"{root}\"/`"));
    }
}
