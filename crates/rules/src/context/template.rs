//! Agent prompts that the host reads as a template.

use memchr::memmem;
use skillsift_hosts::Severity;
use skillsift_model::prompt::fills;
use skillsift_model::{Edit, File, suggest, words};
use skillsift_syntax::shell::{self, Fence, PartKind};
use skillsift_syntax::{BlockKind, Span, line_before};

use super::variables::{KNOWN, variable_at};
use super::{fence_language, is_in_other_language};
use crate::{Context, Safety, declare_rule};

declare_rule! {
    /// Finds a `${word}` in the prompt of a Gemini CLI agent that is none of the host's variables.
    ///
    /// ## Why it matters
    /// Gemini CLI takes each `${word}` for a required input, inside a fence too. The agent loads, and
    /// then every run of it fails. There is no escape, but `$WORD` and `${a.b}` are left alone.
    ///
    /// ## Example
    /// ```markdown title=".gemini/agents/differ.md"
    /// Run `git diff ${BASE}`.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".gemini/agents/differ.md"
    /// Run `git diff $BASE`.
    /// ```
    UNKNOWN_TEMPLATE_VARIABLE, "unknown-template-variable", Context
}

pub(super) fn check(cx: &mut Context<'_>) {
    let Some(target) = cx.targets.iter().find(|target| target.profile.body.strict_template) else {
        return;
    };
    let (file, start) = (&cx.document.file, cx.document.body().start);
    let text = file.text;
    let all = memmem::find_iter(&text.as_bytes()[start..], b"${")
        .filter_map(|at| variable_at(text, start + at));
    for span in all.filter(|&span| !fills(target, &text[span])) {
        let (written, name) = (&text[span], &text[span.start + 2..span.end - 1]);
        let message = format!(
            "{} takes {} for a required input, so every run of this agent fails",
            target.subject(),
            words::code(written)
        );
        let finding =
            cx.report(UNKNOWN_TEMPLATE_VARIABLE, Severity::Error, span, message).host(target.id());
        let own = target
            .profile
            .body
            .variables
            .keys()
            .map(String::as_str)
            .filter(|spelling| fills(target, spelling));
        let language = fence_language(file, span.start);
        let in_shell = language.and_then(Fence::of) == Some(Fence::Shell);
        let joins_a_word =
            text[span.end..].starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '[');
        // `${id}` is a template string's, and `${BASE}` a shell's, unless the fence says otherwise.
        let in_template = !in_shell
            && (name.contains(char::is_lowercase)
                || is_in_other_language(file, span.start) && in_backticks(text, span));
        if let Some(meant) = suggest::nearest(written, own).filter(|_| language.is_none()) {
            finding
                .help(format!("did you mean `{meant}`?"))
                .unsafe_fix(format!("Change to `{meant}`"), Edit::replace(span, meant));
        } else if KNOWN.iter().any(|known| known.spelling == written) {
            finding.help("it is another host's variable; say in words where the file is");
        } else if in_template {
            let spaced = format!("${{ {name} }}");
            finding
                .help(format!(
                    "write {}, which means the same in a template string",
                    words::code(&spaced)
                ))
                .unsafe_fix("Add spaces inside the braces", Edit::replace(span, spaced));
        } else if joins_a_word {
            finding.help("write it without braces, and keep it apart from the text after it");
        } else {
            let plain = format!("${name}");
            // `$10` is `${1}0`, and zsh reads `$a:h` as one expansion.
            let is_safe = in_shell
                && is_expanded(file, span)
                && !name.starts_with(|c: char| c.is_ascii_digit())
                && !text[span.end..].starts_with(':');
            finding.help(format!("write {}, without braces", words::code(&plain))).fix(
                Safety::safe_if(is_safe),
                "Remove the braces",
                [Edit::replace(span, plain)],
            );
        }
    }
}

fn in_backticks(text: &str, span: Span) -> bool {
    line_before(text, span.start, 200).matches('`').count() % 2 == 1
}

/// A shell expands it, so that its braces mean nothing. In single quotes they may be another
/// program's.
fn is_expanded(file: &File<'_>, span: Span) -> bool {
    const MAX_SCRIPT: usize = 4000;
    let kind = file.markdown.get().block_at(span.start).map(|block| block.kind);
    let Some(BlockKind::Code { content, .. }) = kind else { return false };
    content.len() <= MAX_SCRIPT && {
        let script = shell::parse_in(file.text, content);
        let word = script.command_at(span.start).and_then(|command| command.word_at(span.start));
        let mut parts = word.into_iter().flat_map(|word| &word.parts);
        parts.any(|part| part.span == span && matches!(part.kind, PartKind::Variable { .. }))
    }
}
