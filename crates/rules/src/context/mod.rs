//! Rules about what a host does to the body before the model sees it: `!` commands, arguments
//! and variables. Hosts work on the raw text, so a fence shelters nothing.

mod arguments;
mod commands;
mod invocation;
mod malformed;
mod permission;
mod template;
mod variables;

use skillsift_hosts::{Format, HostSet};
use skillsift_model::{File, Target, words};
use skillsift_syntax::{BlockKind, Span};

use super::paths::wording::Wording;
use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    commands::INERT_COMMAND,
    commands::ACCIDENTAL_COMMAND,
    malformed::MALFORMED_COMMAND,
    permission::UNPERMITTED_COMMAND,
    arguments::ACCIDENTAL_ARGUMENT,
    arguments::MISNUMBERED_ARGUMENT,
    variables::UNFILLED_VARIABLE,
    variables::MISSPELT_VARIABLE,
    template::UNKNOWN_TEMPLATE_VARIABLE,
    invocation::SLASH_INVOCATION,
];

pub(super) fn check(cx: &mut Context<'_>) {
    if cx.document.format != Format::Markdown {
        return;
    }
    commands::check(cx);
    malformed::check(cx);
    arguments::check(cx);
    template::check(cx);
    variables::check(cx);
    invocation::check(cx);
}

/// For bundled Markdown that the skill leads to.
pub(super) fn check_linked(cx: &mut Context<'_>, file: &File<'_>) {
    commands::check_linked(cx, file);
}

/// The language of the fence that holds `offset`.
fn fence_language<'a>(file: &File<'a>, offset: usize) -> Option<&'a str> {
    match file.markdown.get().block_at(offset)?.kind {
        BlockKind::Code { language, .. } => Some(&file.text[language]),
        _ => None,
    }
}

/// Whether the text at `span` shows how a skill or a configuration is written.
fn is_shown(file: &File<'_>, span: Span) -> bool {
    fence_language(file, span.start).is_some_and(|language| {
        matches!(language, "markdown" | "md" | "yaml" | "yml" | "json" | "toml")
            || Wording::around(file, span).is_example
    })
}

/// The hosts, their names as the subject of a sentence, and the ending of its verb.
fn subjects(targets: &[&Target]) -> (HostSet, String, &'static str) {
    let names = words::list(targets.iter().map(|target| target.subject()), "and");
    (
        targets.iter().map(|target| target.id()).collect(),
        names,
        if targets.len() == 1 { "s" } else { "" },
    )
}
