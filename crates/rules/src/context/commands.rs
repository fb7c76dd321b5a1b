//! `!` commands that do not run though they are meant to, and those that run by accident.

use skillsift_hosts::{ContextLines, Kind, Severity};
use skillsift_model::references::runs_context_command;
use skillsift_model::{Edit, File, Target, words};
use skillsift_syntax::{BlockKind, ContextCommand, ContextForm, Span, context_commands};

use super::{fence_language, is_shown, permission, severity_where_idle, subjects};
use crate::{Context, Finding, declare_rule};

declare_rule! {
    /// Finds a `!` command on a host, or in a kind of file, where nothing runs it.
    ///
    /// ## Why it matters
    /// Only Claude Code and OpenCode replace such a line with the command's output, and only in a
    /// skill's main file or a command file. Anywhere else the model gets the line as it is written,
    /// and the text after it speaks of output that is not there.
    ///
    /// Gemini CLI has a form of its own for its commands, `!{command}`.
    ///
    /// It is a note in a portable skill, and where another of the file's hosts does run the line,
    /// unless you named the hosts.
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

/// What shows that a command is not meant to run.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Place {
    CodeSpan,
    Comment,
    Example,
    Text,
}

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
            Some(Place::Example)
                if command.form != ContextForm::Glued
                    && !cx.is_allowed(ACCIDENTAL_COMMAND, file, command.span) =>
            {
                examples.push((command, running))
            }
            Some(place) => _ = report_accident(cx, &command, place, &running),
            None if command.form == ContextForm::Glued => {}
            None => {
                report_inert(cx, &command, &idle);
                meant.push(command);
            }
        }
    }
    // A skill that teaches these commands shows many, and one change fixes them all.
    if let [(first, running), others @ ..] = &examples[..] {
        let finding = report_accident(cx, first, Place::Example, running);
        if !others.is_empty() {
            finding.message += &format!(" (and {} more like it)", words::number(others.len()));
        }
        finding.repeats(others.iter().map(|(other, _)| &file.text[other.span]));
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
fn accident(file: &File<'_>, command: &ContextCommand) -> Option<Place> {
    let (markdown, at) = (file.markdown.get(), command.span.start);
    let block = markdown.block_at(at)?;
    let is_example = match block.kind {
        BlockKind::Code { language, content, .. } => {
            // A fence that holds nothing else sets off the output, whatever its language.
            let is_frame = content.trimmed(file.text) == command.span
                && !matches!(&file.text[language], "markdown" | "md")
                && !file.markdown.teaches_authoring();
            &file.text[language] != "!" && !is_frame && is_shown(file, command.span)
        }
        _ => false,
    };
    let is_comment =
        block.kind == BlockKind::Html && file.text[block.span].trim_start().starts_with("<!--");
    let is_glued = command.form == ContextForm::Glued;
    if markdown.code_span_at(at).is_some_and(|code| code != command.span) {
        Some(Place::CodeSpan)
    } else if is_comment {
        Some(Place::Comment)
    } else if is_example {
        Some(Place::Example)
    } else {
        (is_glued && file.text[..at].ends_with(char::is_alphanumeric)).then_some(Place::Text)
    }
}

fn report_accident<'c>(
    cx: &'c mut Context<'_>,
    command: &ContextCommand,
    place: Place,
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
    if command.form == ContextForm::Glued {
        let mark = Span::at(command.span.start, 2);
        // With a space at both ends, a code span reads as it did.
        let code = cx.document.file.markdown.get().code_span_at(mark.start);
        let opening = code.map(|code| Span::of(text, text[code].trim_start_matches('`')).start);
        let edits = opening.into_iter().chain([mark.start + 1]).map(|at| Edit::insert(at, " "));
        let message = format!(
            "{names} take{s} this `!` and backtick for the start of a command, and run{s} {quoted} in a shell"
        );
        cx.report(ACCIDENTAL_COMMAND, severity, mark, message)
            .hosts(hosts)
            .help("put a space between the `!` and the backtick")
            .unsafe_fix("Add a space after `!`", edits)
    } else {
        let place = match place {
            Place::CodeSpan => "a code span",
            Place::Comment => "a comment",
            Place::Example => "an example",
            Place::Text => "the text",
        };
        let message = format!(
            "{names} run{s} {quoted} when the {} is used, though it stands in {place}",
            cx.item.kind.as_str()
        );
        cx.report(ACCIDENTAL_COMMAND, severity, command.span, message).hosts(hosts).help(
            "move the example to a bundled file, where nothing runs, or put a space after the `!`",
        )
    }
}

fn report_inert(cx: &mut Context<'_>, command: &ContextCommand, idle: &[&Target]) {
    let (inert, unknown): (Vec<_>, Vec<_>) =
        idle.iter().partition(|target| runs_context_command(target, command).is_some());
    let line = cx.document.text()[command.command].trim();
    let (quoted, kind) = (words::code(line), cx.item.kind.as_str());
    let all_have =
        |way| !inert.is_empty() && inert.iter().all(|it: &&Target| it.profile.body.context == way);
    let (_, names, s) = subjects(if inert.is_empty() { &unknown } else { &inert });
    let is_named = cx.hosts_are_named() && !cx.is_portable();
    let (severity, message) = if !inert.is_empty() {
        let what = if all_have(ContextLines::RunAnywhere) { "a `!` block" } else { "`!` commands" };
        let form = if all_have(ContextLines::RunBraced) { " in backticks" } else { "" };
        let message = format!(
            "{names} never run{s} {what}{form} in this {kind}, so the model gets {quoted} and not its output"
        );
        (severity_where_idle(cx, idle.len()), message)
    } else if idle.is_empty() || idle.len() < cx.targets.len() && !is_named {
        return;
    } else if cx.is_portable() && cx.item.kind == Kind::Agent {
        let message = format!(
            "no host is known to run `!` commands in an agent, so expect the model to get {quoted} and not its output"
        );
        (Severity::Warning, message)
    } else {
        let message = format!(
            "only Claude Code and OpenCode are documented to run {quoted}; on other hosts the model gets the line as text"
        );
        (if is_named { Severity::Warning } else { Severity::Note }, message)
    };
    let (hosts, is_everywhere) = (subjects(idle).0, inert.len() == cx.targets.len());
    let finding = cx.report(INERT_COMMAND, severity, command.span, message).hosts(hosts);
    if all_have(ContextLines::RunBraced) {
        let braced = format!("!{{{line}}}");
        let edit = is_everywhere.then(|| Edit::replace(command.span, &braced));
        finding.help(format!("write {}", words::code(&braced))).unsafe_fix("Use braces", edit);
    } else if all_have(ContextLines::RunAnywhere) {
        finding.help("write each command on a line of its own, in backticks after a `!`");
    } else {
        finding
            .help(format!("write \"Run {quoted} and use its output\", which works on every host"));
    }
}
