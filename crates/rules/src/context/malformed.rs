//! Lines that are meant as `!` commands and are not written as the host needs.

use memchr::memchr_iter;
use skillsift_hosts::{ContextLines, Severity};
use skillsift_model::{Edit, File, Target, prompt};
use skillsift_syntax::shell::Fence;
use skillsift_syntax::{Span, line_before};

use super::{fence_language, is_shown, subjects};
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a `!` command that is written in a way that the host does not recognise.
    ///
    /// ## Why it matters
    /// The form is `!` and then the command in backticks, with nothing between them. Claude Code
    /// also needs white space or the start of a line before the `!`. Any other form reaches the
    /// model as text, with no output and no error. In a Gemini CLI command, the braces of `!{command}`
    /// and `@{file}` must balance.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// TODAY=!`date`
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/tides/SKILL.md"
    /// Today: !`date`
    /// ```
    MALFORMED_COMMAND, "malformed-command", Context
}

/// A `!` before one of these is taken for an attempt at a command.
const PROGRAMS: [&str; 22] = [
    "git", "gh", "ls", "cat", "echo", "date", "pwd", "find", "grep", "head", "tail", "npm", "npx",
    "pnpm", "yarn", "node", "python", "python3", "bash", "cargo", "docker", "kubectl",
];
const MAX_LINE: usize = 500;

struct Slip {
    span: Span,
    what: &'static str,
    corrected: String,
    /// A host that runs a command after any character is content with it.
    is_glued: bool,
}

pub(super) fn check(cx: &mut Context<'_>) {
    check_braces(cx);
    let file = &cx.document.file;
    let runners = cx.targets.iter().filter(|target| {
        matches!(target.profile.body.context, ContextLines::Run | ContextLines::RunAnywhere)
    });
    let runners: Vec<_> = runners.collect();
    if runners.is_empty() {
        return;
    }
    let start = cx.document.body().start;
    for mark in memchr_iter(b'!', &file.text.as_bytes()[start..]) {
        let Some(slip) = slip(file, start + mark) else { continue };
        let minding = runners
            .iter()
            .copied()
            .filter(|target| !slip.is_glued || target.profile.body.context == ContextLines::Run);
        let minding: Vec<_> = minding.collect();
        if minding.is_empty() {
            continue;
        }
        let (hosts, names, s) = subjects(&minding);
        let message = format!("{}, so {names} leave{s} the command as text", slip.what);
        cx.report(MALFORMED_COMMAND, Severity::Warning, slip.span, message)
            .hosts(hosts)
            .help("write a space, then `!`, then the command in backticks")
            .unsafe_fix("Make the command run", Edit::replace(slip.span, slip.corrected));
    }
}

fn check_braces(cx: &mut Context<'_>) {
    let reads_braces = |target: &&Target| target.profile.body.context == ContextLines::RunBraced;
    let Some(target) = cx.targets.iter().find(reads_braces) else { return };
    let text = cx.document.text();
    if let (_, Some(open)) = prompt::braced_commands(text, cx.document.body().start) {
        let subject = target.subject();
        let message = format!(
            "this `{}` is never closed, so {subject} fails to run the command",
            &text[open]
        );
        cx.report(MALFORMED_COMMAND, Severity::Error, open, message).help("add the missing `}`");
    }
}

fn starts_command(text: &str) -> bool {
    PROGRAMS.contains(&text.split([' ', '`']).next().unwrap_or_default())
}

fn slip(file: &File<'_>, mark: usize) -> Option<Slip> {
    let text = file.text;
    if !text[mark + 1..].starts_with(|c: char| c == '`' || c == ' ' || c.is_ascii_lowercase()) {
        return None;
    }
    let after = text[mark + 1..text.floor_char_boundary(mark + MAX_LINE)]
        .split(['\n', '\r'])
        .next()?
        .trim_end();
    let before = line_before(text, mark, MAX_LINE);
    let is_free = before.is_empty() || before.ends_with(char::is_whitespace);
    let follows_label = |before: &str| {
        before.trim_matches([' ', '-', '*']).is_empty()
            || before.trim_end_matches([' ', '*']).ends_with(':')
    };
    let mut is_glued = false;
    let (span, what, command) = if let Some(rest) = after.strip_prefix('`') {
        match rest.split_once('`') {
            Some((command, _))
                if !command.is_empty()
                    && !is_free
                    && !before.ends_with(|c: char| c.is_alphanumeric() || "`\\!".contains(c))
                    && !rest.starts_with(' ') =>
            {
                is_glued = true;
                (Span::at(mark, command.len() + 3), "no white space comes before this `!`", command)
            }
            None if is_free && starts_command(rest) && !text[mark + 2..].contains('`') => {
                (Span::at(mark, after.len() + 1), "the closing backtick is missing", rest)
            }
            _ => return None,
        }
    } else if let Some(rest) = after
        .strip_prefix(" `")
        .filter(|rest| is_free && follows_label(before) && starts_command(rest))
    {
        let (command, _) = rest.split_once('`')?;
        (
            Span::at(mark, command.len() + 4),
            "a space comes between the `!` and the backtick",
            command,
        )
    } else if !starts_command(after) {
        return None;
    } else if let Some(label) = before.strip_suffix('`') {
        // That is what a user types at the prompt to run a command.
        if ["user", " type"].iter().any(|it| label.to_ascii_lowercase().contains(it))
            && label.split_whitespace().count() > 3
        {
            return None;
        }
        let command = after
            .strip_suffix('`')
            .filter(|command| follows_label(label) && !command.contains('`'))?;
        (Span::at(mark - 1, after.len() + 2), "the `!` is inside the backticks", command)
    } else if is_free && follows_label(before) && !after.contains('`') {
        (Span::at(mark, after.len() + 1), "the command has no backticks around it", after)
    } else {
        return None;
    };
    let corrected = format!("{}!`{command}`", if is_glued { " " } else { "" });
    let found = Slip { span, what, corrected, is_glued };
    let in_span = file.markdown.get().code_span_at(found.span.start).is_some();
    let is_quoted = match fence_language(file, mark) {
        Some(language) => {
            !found.is_glued || Fence::of(language).is_none() || is_shown(file, found.span)
        }
        None => in_span || file.markdown.teaches_authoring(),
    };
    (!is_quoted).then_some(found)
}
