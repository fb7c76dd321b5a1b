//! Commands that start another agent.

use skillsift_syntax::shell::program_name;

use super::call::Call;
use crate::code::flow::Flow;
use crate::known::UNCHECKED;
use crate::words::Words;
use crate::{Kind, Level};

const AGENTS: Words = Words(
    "claude|claude-code|codex|gemini|gemini-cli|qwen|copilot|cursor-agent|amp|q|kiro-cli|opencode",
);

/// Reports an agent that is started with its permission checks off.
pub(super) fn check(flow: &mut Flow, call: &Call<'_>) {
    let package = call.arguments.iter().find(|it| !it.text.starts_with('-'));
    let name = match package.filter(|_| Words("npx|bunx").has(call.program)) {
        Some(package) => program_name(package.text.trim_end_matches("@latest")),
        None => call.program.into(),
    };
    if !AGENTS.has(&name) {
        return;
    }
    // An argument with a space in it is a prompt, which may speak of any option.
    let words = call.arguments.iter().filter(|it| !it.text.contains(' '));
    let words: Vec<_> = words.flat_map(|it| it.text.split('=')).collect();
    let is_given = |option: &&str| {
        let length = option.split(' ').count();
        words.windows(length).any(|given| given.iter().copied().eq(option.split(' ')))
    };
    // A denial outranks every approval.
    let denies_shell = |pair: &[&str]| {
        Words("--deny-tool|--exclude-tools").has(pair[0])
            && pair[1].split(',').any(|tool| Words("shell|run_shell_command").has(tool))
    };
    if let Some(option) = UNCHECKED.iter().find(is_given)
        && !words.windows(2).any(denies_shell)
    {
        let message = format!("starts `{name}` with `{option}`, so it can run any command unasked");
        flow.report(Kind::UncheckedAgent, Level::Warning, message);
    }
}
