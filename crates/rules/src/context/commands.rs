//! `!` commands that do not run though they are meant to, and those that run by accident.

use skillsift_hosts::{ContextLines, Kind, Severity};
use skillsift_model::references::runs_context_command;
use skillsift_model::{Edit, File, Target, words};
use skillsift_syntax::{BlockKind, ContextCommand, ContextForm, context_commands};

use super::{fence_language, is_shown, permission, subjects};
use crate::{Context, Finding, declare_rule};

declare_rule! {
    /// Finds a `!` command on a host, or in a kind of file, where nothing runs it.
    ///
    /// ## Why it matters
    /// Only Claude Code and OpenCode replace such a line with the command's output, and only in a
    /// skill's main file or a command file. Anywhere else the model gets the line as it is written,
    /// and the text after it speaks of output that is not there.
    ///
    /// It is a note where another of the file's hosts does run the line, and in a portable skill.
    ///
    /// ## Example
    /// ```markdown title=".codex/skills/tides/SKILL.md"
    /// Today is !`date`.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".codex/skills/tides/SKILL.md"
    /// Run `date` to learn what day it is.
    /// ```
    INERT_COMMAND, "inert-command", Context
}

declare_rule! {
    /// Finds a `!` command that is only meant to be shown, and runs all the same.
    ///
    /// ## Why it matters
    /// Hosts look for these commands in the raw text, fences and comments included. An example then
    /// runs each time that the skill is used, or stops the skill at Claude Code's permission check.
    /// OpenCode takes any `!` before a backtick for a command, so a code span that ends in `!` runs
    /// the prose up to the next backtick.
    ///
    /// ## Example
    /// ````markdown title=".claude/skills/tutor/SKILL.md"
    /// ```markdown
    /// Branch: !`git branch --show-current`
    /// ```
    /// ````
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/tutor/SKILL.md"
    /// Show the user the example in a bundled file, where nothing runs.
    /// ```
    ACCIDENTAL_COMMAND, "accidental-command", Context
}

const EXAMPLE: &str = "an example";
/// How many further examples a finding points at.
const MAX_RELATED: usize = 20;

pub(super) fn check(cx: &mut Context<'_>) {
    let file = &cx.document.file;
    let mut meant = Vec::new();
    let mut examples = Vec::new();
    for command in context_commands(file.text, cx.document.body().start) {
        let runs = |target: &&Target| runs_context_command(target, &command) == Some(true);
        let (running, idle): (Vec<_>, Vec<_>) = cx.targets.iter().partition(runs);
        if running.is_empty() && command.form == ContextForm::Glued {
            continue;
        }
        match accident(file, &command) {
            Some(_) if running.is_empty() => {}
            Some(EXAMPLE) if command.form != ContextForm::Glued => {
                examples.push((command, running))
            }
            Some(place) => _ = report_accident(cx, &command, place, &running),
            None if command.form == ContextForm::Glued => {}
            None => {
                report_inert(cx, &command, &idle, running.is_empty());
                meant.push(command);
            }
        }
    }
    // A skill that teaches these commands shows many, and one change mends them all.
    if let [(first, running), others @ ..] = &examples[..] {
        let finding = report_accident(cx, first, EXAMPLE, running);
        if !others.is_empty() {
            finding.message += &format!(" (and {} more like it)", words::number(others.len()));
        }
        for (other, _) in others.iter().take(MAX_RELATED) {
            finding.related(file.locate(other.span), "this one runs too");
        }
    }
    permission::check(cx, &meant);
}

pub(super) fn check_linked(cx: &mut Context<'_>, file: &File<'_>) {
    let commands = context_commands(file.text, file.markdown.start()).into_iter();
    let mut meant = commands.filter(|command| {
        command.form == ContextForm::Inline
            && fence_language(file, command.span.start).is_none()
            && accident(file, command).is_none()
    });
    if let Some(command) = meant.next() {
        let message =
            "no host runs a `!` command in a bundled file, so the model reads this one as text";
        cx.report_in(file, INERT_COMMAND, Severity::Note, command.span, message)
            .help("tell the model to run the command");
    }
}

/// Where the command stands, if that shows that it is not meant to run.
fn accident(file: &File<'_>, command: &ContextCommand) -> Option<&'static str> {
    let (markdown, at) = (file.markdown.get(), command.span.start);
    let block = markdown.block_at(at)?;
    let is_own_fence = command.form == ContextForm::Block && fence_language(file, at) == Some("!");
    let is_comment =
        block.kind == BlockKind::Html && file.text[block.span].trim_start().starts_with("<!--");
    let follows_a_word =
        command.form == ContextForm::Glued && file.text[..at].ends_with(char::is_alphanumeric);
    if markdown.code_span_at(at).is_some() {
        Some("a code span")
    } else if is_comment {
        Some("a comment")
    } else if !is_own_fence && is_shown(file, command.span) {
        Some(EXAMPLE)
    } else {
        follows_a_word.then_some("the text")
    }
}

fn report_accident<'c>(
    cx: &'c mut Context<'_>,
    command: &ContextCommand,
    place: &str,
    running: &[&Target],
) -> &'c mut Finding {
    let text = cx.document.text();
    let (hosts, names, s) = subjects(running);
    let quoted = words::code(text[command.command].trim());
    // A skill's commands run on OpenCode only when the user types its name.
    let is_rare = cx.item.kind == Kind::Skill
        && cx.targets.len() > running.len()
        && running.iter().all(|target| target.profile.body.context == ContextLines::RunAnywhere);
    let severity = if is_rare { Severity::Note } else { Severity::Warning };
    if command.form == ContextForm::Glued
        || place == "a code span" && text[command.command].starts_with([' ', '-', ',', '.'])
    {
        let mark = skillsift_syntax::Span::at(command.span.start, 2);
        let message = format!(
            "{names} take{s} this `!` and backtick for the start of a command, and run{s} {quoted} in a shell"
        );
        cx.report(ACCIDENTAL_COMMAND, severity, mark, message)
            .hosts(hosts)
            .help("put a space between the `!` and the backtick")
            .unsafe_fix("Add a space after `!`", Edit::insert(mark.start + 1, " "))
    } else {
        let message = format!(
            "{names} run{s} {quoted} when the {} is used, though it stands in {place}",
            cx.item.kind.as_str()
        );
        cx.report(ACCIDENTAL_COMMAND, severity, command.span, message).hosts(hosts).help(
            "move the example to a bundled file, where nothing runs, or put a space after the `!`",
        )
    }
}

fn report_inert(
    cx: &mut Context<'_>,
    command: &ContextCommand,
    idle: &[&Target],
    runs_nowhere: bool,
) {
    let (inert, unknown): (Vec<_>, Vec<_>) =
        idle.iter().partition(|target| runs_context_command(target, command).is_some());
    let quoted = words::code(&cx.document.text()[command.command]);
    let kind = cx.item.kind.as_str();
    let runs_in_skills = |target: &&Target| {
        target
            .host
            .markdown(Kind::Skill)
            .is_some_and(|skill| skill.body.context == ContextLines::Run)
    };
    let (severity, targets, message) = if !inert.is_empty() {
        let (_, names, s) = subjects(&inert);
        let what = if inert
            .iter()
            .all(|target| target.profile.body.context == ContextLines::RunAnywhere)
        {
            "a `!` block"
        } else {
            "`!` commands"
        };
        let message = format!(
            "{names} never run{s} {what} in this {kind}, so the model gets {quoted} and not its output"
        );
        (if runs_nowhere { Severity::Warning } else { Severity::Note }, inert, message)
    } else if !runs_nowhere {
        return;
    } else if cx.item.kind == Kind::Agent {
        let severity = if unknown.iter().any(runs_in_skills) || cx.is_portable() {
            Severity::Warning
        } else {
            Severity::Note
        };
        (
            severity,
            unknown,
            format!(
                "no host is documented to run `!` commands in an agent, so expect the model to get {quoted} and not its output"
            ),
        )
    } else {
        (
            Severity::Note,
            unknown,
            format!(
                "only Claude Code and OpenCode are documented to run {quoted}; on other hosts the model gets the line as text"
            ),
        )
    };
    cx.report(INERT_COMMAND, severity, command.span, message)
        .hosts(subjects(&targets).0)
        .help("tell the model to run the command");
}
