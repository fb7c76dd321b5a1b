//! Whether `allowed-tools` lets a `!` command run.

use skillsift_hosts::{ContextLines, Severity};
use skillsift_model::prompt::{Cause, Permissions, ProjectRules};
use skillsift_model::{Target, words};
use skillsift_syntax::ContextCommand;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a `!` command that Claude Code's permission check refuses.
    ///
    /// ## Why it matters
    /// Claude Code never asks about a `!` command. If any part of it is not allowed, the whole
    /// invocation is aborted. Only in auto mode is the model told to run the command instead. The
    /// skill may still work for you, because your own settings allow the command.
    ///
    /// | The command has | It needs |
    /// |---|---|
    /// | Only programs that read, such as `ls`, `cat`, `date` or `git log` | Nothing |
    /// | Any other program | A rule such as `Bash(gh issue *)`, with quotes as the command has them |
    /// | `$(...)`, a variable, `( )`, `&` or `find -exec` | A rule that is the whole command |
    /// | A path outside the project, which includes a plugin's own files | A rule such as `Read(/${CLAUDE_PLUGIN_ROOT}/**)` |
    /// | `> file` | A rule such as `Edit(./file)` |
    ///
    /// Plain `Bash` permits all of these. Rules count in `allowed-tools` and in the project's settings.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/triage/SKILL.md"
    /// ---
    /// allowed-tools: Read
    /// ---
    /// Open issues: !`gh issue list`
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/triage/SKILL.md"
    /// ---
    /// allowed-tools: Read Bash(gh issue list *)
    /// ---
    /// Open issues: !`gh issue list`
    /// ```
    UNPERMITTED_COMMAND, "unpermitted-command", Context
}

pub(super) fn check(cx: &mut Context<'_>, commands: &[ContextCommand]) {
    let checks = |target: &&Target| target.profile.body.context == ContextLines::Run;
    let Some(target) = cx.targets.iter().find(checks).filter(|_| !commands.is_empty()) else {
        return;
    };
    // PowerShell has another grammar and other commands that only read.
    if cx.document.value("shell") == Some("powershell") {
        return;
    }
    let (text, settings) = (cx.document.text(), ProjectRules::of(cx.tree, target));
    let permissions = Permissions::of(target, cx.document, &settings);
    for command in commands {
        let Some(refusal) = permissions.refusal(command.command) else { continue };
        let also =
            permissions.missing_rule(command.command).filter(|_| refusal.cause != Cause::NoRule);
        let causes = also.iter().chain([&refusal]).map(|refusal| refusal.describe(text));
        let message = format!(
            "{}, so {} aborts the {} unless the user's own settings or auto mode let it through",
            words::list(causes, "and"),
            target.subject(),
            cx.item.kind.as_str()
        );
        let help = help(refusal.cause, &text[refusal.span]);
        cx.report(UNPERMITTED_COMMAND, Severity::Warning, also.unwrap_or(refusal).span, message)
            .host(target.id())
            .help(help);
    }
}

fn help(cause: Cause, refused: &str) -> String {
    let add = |rule: String| format!("add {} to `allowed-tools`", words::code(&rule));
    match cause {
        Cause::NoRule => {
            let is_subcommand = |word: &&str| {
                word.starts_with(|c: char| c.is_ascii_lowercase())
                    && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
            };
            let mut names = refused.split_whitespace();
            let lead = names.next().into_iter().chain(names.take(2).take_while(is_subcommand));
            add(format!("Bash({} *)", lead.collect::<Vec<_>>().join(" ")))
        }
        Cause::Opaque => {
            "write the command without it, or move it to a script and allow that".into()
        }
        Cause::Outside => match refused.replace(['"', '\''], "").replacen("$HOME", "~", 1) {
            path if path.starts_with('~') => add(format!("Read({path})")),
            path if path.starts_with(['$', '/']) => add(format!("Read(/{path})")),
            _ => "tell the model to read it".into(),
        },
        Cause::Writes => "drop the redirection, or allow the file with an `Edit(path)` rule".into(),
        Cause::MovesBeforeGit => "write `git -C FOLDER`, and allow that".into(),
    }
}
