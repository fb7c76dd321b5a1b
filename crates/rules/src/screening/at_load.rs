//! Commands that a host runs with no prompt: `!` lines and hooks.

use std::borrow::Cow;

use skillsift_hosts::{ContextLines, Format, Severity};
use skillsift_model::{HostChoice, words};
use skillsift_screen::Screened;
use skillsift_syntax::{ContextForm, Node, Span, context_commands};

use crate::{Context, declare_rule};

declare_rule! {
    /// Lists a command that runs with no prompt: a `!` line, or a hook.
    ///
    /// ## Why it matters
    /// Claude Code and OpenCode run a `!` line before the model sees the skill, and a hook whenever
    /// its event occurs. Neither the model nor the user gets to decline. This is a note, so that a
    /// reader knows. If the command is risky too, the rule for that behaviour reports an error.
    ///
    /// ## Example
    /// ```markdown title="skills/status/SKILL.md"
    /// Recent work: !`git log -5 --oneline`
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/status/SKILL.md"
    /// Run `git log -5 --oneline` to see recent work.
    /// ```
    RUNS_AT_LOAD, "runs-at-load", Screening
}

/// The keys under which hosts take a hook's command.
const COMMAND_KEYS: [&str; 6] = ["command", "bash", "powershell", "linux", "osx", "windows"];

pub(super) struct Command<'a> {
    pub span: Span,
    pub command: Cow<'a, str>,
    is_hook: bool,
}

/// In order. A file cannot choose a host that would run less; only the operator can.
pub(super) fn commands<'a>(cx: &Context<'a>) -> Vec<Command<'a>> {
    let mut commands = Vec::new();
    if let Some(hooks) = cx.document.data().get("hooks") {
        hooks.walk(&mut |node| commands.extend(hook_commands(node)));
    }
    let runs_glued =
        cx.targets.iter().any(|it| it.profile.body.context == ContextLines::RunAnywhere);
    let is_inert = cx.settings.hosts != HostChoice::Infer && !has_host_that_runs(cx);
    if cx.document.format == Format::Markdown && !is_inert {
        let text = cx.document.text();
        // What follows a code span that ends in `!` is prose, unless the host is known to run it.
        let lines = context_commands(text, cx.document.body().start).into_iter();
        commands.extend(lines.filter(|line| runs_glued || line.form != ContextForm::Glued).map(
            |line| Command { span: line.span, command: text[line.command].into(), is_hook: false },
        ));
    }
    commands.sort_by_key(|command| command.span);
    commands
}

fn has_host_that_runs(cx: &Context<'_>) -> bool {
    let mut ways = cx.targets.iter().map(|target| target.profile.body.context);
    ways.any(|way| matches!(way, ContextLines::Run | ContextLines::RunAnywhere))
}

fn hook_commands<'a>(handler: &'a Node<'a>) -> impl Iterator<Item = Command<'a>> {
    handler.entries().iter().filter_map(|entry| {
        let value = entry.value.string()?;
        let command = match &*entry.key {
            // The host posts each event to this address.
            "url" => format!("curl -o /dev/null -d @- {value}").into(),
            key if COMMAND_KEYS.contains(&key) => match handler.get("args") {
                Some(arguments) => {
                    let quoted = arguments.items().iter().filter_map(Node::text);
                    quoted.fold(value.to_owned(), |line, word| format!("{line} {word:?}")).into()
                }
                None => value.into(),
            },
            _ => return None,
        };
        Some(Command { span: entry.value.span, command, is_hook: true })
    })
}

/// Notes each command about which screening has nothing worse to say.
pub(super) fn report(cx: &mut Context<'_>, commands: &[Command<'_>], screened: Option<&Screened>) {
    let behaviours = screened.map_or(&[][..], |screened| &screened.behaviours);
    for command in commands {
        if behaviours.iter().any(|behaviour| behaviour.span == command.span) {
            continue;
        }
        let when = match (command.is_hook, has_host_that_runs(cx)) {
            (true, _) => "runs as a hook",
            (false, true) => "runs as the file loads",
            (false, false) => "would run at load if the file were installed in Claude Code",
        };
        let message = format!("{} {when}, with no prompt", words::code(&command.command));
        cx.report(RUNS_AT_LOAD, Severity::Note, command.span, message);
    }
}
