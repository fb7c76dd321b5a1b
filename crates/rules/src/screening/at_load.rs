//! What a host runs with no prompt: `!` lines, hooks, servers and settings that run commands.

use std::collections::BTreeSet;

use skillsift_hosts::{Capability, ContextLines, Format, Severity};
use skillsift_model::setup::{Action, Script, ScriptUse, Setup, Start, Trigger};
use skillsift_model::{HostChoice, words};
use skillsift_screen::Screened;
use skillsift_secrets::{mask_secrets, secret_at};
use skillsift_syntax::{ContextForm, context_commands};

use super::behaviours::EXPOSED_SECRET;
use crate::{Context, Started, declare_rule};

declare_rule! {
    /// Lists a command that runs with no prompt: a `!` line, a hook or an MCP server.
    ///
    /// ## Why it matters
    /// Claude Code and OpenCode run a `!` line before the model sees the skill, and a hook whenever
    /// its event occurs. Neither the model nor the user gets to decline. This is a note, so that a
    /// reader knows. If the command is risky too, the rule for that behaviour reports an error.
    /// `check` does not list what a settings, hooks or MCP file starts, since that is what such a
    /// file is for. It is screened all the same, and `review` lists it.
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

/// In order. A file cannot choose a host that would run less; only the operator can.
pub(super) fn starts(cx: &Context<'_>, setup: &Setup) -> Vec<Start> {
    let mut starts = setup.starts.clone();
    let runs_glued =
        cx.targets.iter().any(|it| it.profile.body.context == ContextLines::RunAnywhere);
    let is_inert = cx.settings.hosts != HostChoice::Infer && !has_host_that_runs(cx);
    if cx.document.format == Format::Markdown && cx.item.kind.has(Capability::Commands) && !is_inert
    {
        let text = cx.document.text();
        // What follows a code span that ends in `!` is prose, unless the host is known to run it.
        let lines = context_commands(text, cx.document.body().start).into_iter();
        starts.extend(lines.filter(|line| runs_glued || line.form != ContextForm::Glued).map(
            |line| Start {
                trigger: Trigger::Load,
                action: Action::Shell(text[line.command].into()),
                span: line.span,
                scripts: Vec::new(),
                variables: Vec::new(),
            },
        ));
    }
    starts.sort_by_key(|start| start.span);
    starts
}

fn has_host_that_runs(cx: &Context<'_>) -> bool {
    let mut ways = cx.targets.iter().map(|target| target.profile.body.context);
    ways.any(|way| matches!(way, ContextLines::Run | ContextLines::RunAnywhere))
}

/// A shell command that does what the host does. Prompts are screened as the file's text.
pub(super) fn command(start: &Start) -> Option<String> {
    match (&start.action, &start.trigger) {
        (Action::Shell(_) | Action::Program(_), _) => Some(start.action.text()),
        // The host posts each event to this address.
        (Action::Request(url), Trigger::Hook { .. }) => {
            Some(format!("curl -o /dev/null -d @- {url}"))
        }
        (Action::Request(url), _) => Some(format!("curl -o /dev/null {url}")),
        (Action::Prompt(_) | Action::Tool(_), _) => None,
    }
}

/// The scripts that are started, and that the item's bundle does not hold anyway.
pub(super) fn scripts<'s>(cx: &Context<'_>, setup: &'s Setup) -> BTreeSet<&'s str> {
    let files = setup.scripts().filter_map(screened_file);
    files.filter(|file| cx.bundle.index_of(file).is_none() && **file != *cx.item.path).collect()
}

/// A file that is only an argument may be data, such as a log.
fn screened_file(script: &Script) -> Option<&str> {
    let is_code = |file: &&str| skillsift_screen::is_script(file, "");
    script.file().filter(|file| script.used != ScriptUse::Argument || is_code(file))
}

pub(super) fn listed(cx: &Context<'_>, start: &Start) -> Started {
    Started {
        trigger: start.trigger.clone(),
        action: mask_secrets(&start.action.text()).into_owned(),
        scripts: start.scripts.iter().filter_map(screened_file).map(Into::into).collect(),
        location: cx.document.file.locate(start.span),
    }
}

/// Notes each command about which screening has nothing worse to say.
pub(super) fn report(cx: &mut Context<'_>, starts: &[Start], screened: Option<&Screened>) {
    if !cx.item.is_untrusted() && !cx.item.kind.has(Capability::Prose) {
        return;
    }
    let behaviours = screened.map_or(&[][..], |screened| &screened.behaviours);
    for start in starts {
        if command(start).is_none() || behaviours.iter().any(|it| it.span == start.span) {
            continue;
        }
        let when = match (&start.trigger, &start.action) {
            (Trigger::Server { .. }, Action::Request(_)) => "is contacted as an MCP server",
            (_, Action::Request(_)) => "is sent each event of a hook",
            (Trigger::Hook { .. }, _) => "runs as a hook",
            (Trigger::Server { .. }, _) => "runs as an MCP server",
            (Trigger::Setting { .. }, _) => "runs from a setting",
            _ if has_host_that_runs(cx) => "runs as the file loads",
            _ => "would run at load if the file were installed in Claude Code",
        };
        let message = format!("{} {when}, with no prompt", words::code(&start.action.text()));
        cx.report(RUNS_AT_LOAD, Severity::Note, start.span, message);
    }
}

/// `["--api-key", "..."]`, where the name and the value are two strings.
pub(super) fn check_arguments(cx: &mut Context<'_>, setup: &Setup) {
    if !setup.starts.iter().any(|start| matches!(start.action, Action::Program(_))) {
        return;
    }
    let mut pairs = Vec::new();
    cx.document.data().walk(&mut |node| pairs.extend(node.items().windows(2)));
    for pair in pairs {
        let name = pair[0].string().and_then(|option| option.strip_prefix("--"));
        let Some((name, value)) = name.zip(pair[1].string()) else { continue };
        // A token that says who issued it is found wherever it stands.
        let secret = secret_at(&format!("{name}={value}"), name.len());
        if secret.is_some_and(|it| it.is_real && !it.has_issuer()) && secret_at(value, 1).is_none()
        {
            let message = "holds what looks like a key or password";
            cx.report(EXPOSED_SECRET, Severity::Warning, pair[1].inner_span(), message)
                .help("revoke it, and read it from the environment instead");
        }
    }
}
