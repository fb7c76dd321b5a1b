//! Rules about what a host does to the body before the model sees it: `!` commands, arguments
//! and variables. Hosts work on the raw text, so a fence shelters nothing.

mod arguments;
mod commands;
mod hint;
mod intent;
mod invocation;
mod malformed;
mod permission;
mod spelling;
mod template;
mod variables;

use skillsift_hosts::{Format, HostSet, Severity};
use skillsift_model::{File, Target, words};
use skillsift_syntax::prose::Sign;
use skillsift_syntax::shell::Fence;
use skillsift_syntax::{BlockKind, Span};

pub(crate) use self::variables::UNFILLED_VARIABLE;
use crate::{Context, Rule};

pub(super) const RULES: &[&Rule] = &[
    commands::INERT_COMMAND,
    commands::ACCIDENTAL_COMMAND,
    malformed::MALFORMED_COMMAND,
    permission::UNPERMITTED_COMMAND,
    arguments::ACCIDENTAL_ARGUMENT,
    arguments::MISNUMBERED_ARGUMENT,
    variables::UNFILLED_VARIABLE,
    spelling::MISSPELT_VARIABLE,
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
    spelling::check(cx);
    invocation::check(cx);
}

/// For bundled Markdown that the skill leads to.
pub(super) fn check_linked(cx: &mut Context<'_>, file: &File<'_>) {
    commands::check_linked(cx, file);
    variables::check_linked(cx, file);
}

/// The language of the fence that holds `offset`.
fn fence_language<'a>(file: &File<'a>, offset: usize) -> Option<&'a str> {
    match file.markdown.get().block_at(offset)?.kind {
        BlockKind::Code { language, .. } => Some(&file.text[language]),
        _ => None,
    }
}

/// Whether the text at `span` only shows how something is written: it is an example or a
/// prohibition, or code in a skill about writing skills. Quotation marks alone show nothing,
/// since arguments are often quoted.
pub(crate) fn is_shown(file: &File<'_>, span: Span) -> bool {
    let judgement = file.markdown.judge(span);
    judgement.is_only_shown() && judgement.sign != Sign::Quotation
        || file.markdown.teaches_authoring()
            && (fence_language(file, span.start).is_some()
                || file.markdown.get().code_span_at(span.start).is_some())
}

/// Whether `offset` is in a fence of something else than commands or plain text.
fn is_in_other_language(file: &File<'_>, offset: usize) -> bool {
    fence_language(file, offset).is_some_and(|language| Fence::of(language).is_none())
}

/// How much it matters that a line does nothing on `idle` of the file's hosts. A host that the
/// user named counts for itself; one that only happens to read the folder does not.
fn severity_where_idle(cx: &Context<'_>, idle: usize) -> Severity {
    if cx.hosts_are_named() || idle == cx.targets.len() {
        Severity::Warning
    } else {
        Severity::Note
    }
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
