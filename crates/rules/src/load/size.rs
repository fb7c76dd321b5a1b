//! Files with too much in them, or nothing.

use skillsift_hosts::{Defect, Format, Outcome, Severity};
use skillsift_model::Target;
use skillsift_model::words::number;
use skillsift_syntax::Span;

use crate::too_large::FILE_TOO_LARGE;
use crate::{Context, declare_rule};

declare_rule! {
    /// Finds an agent with no prompt.
    ///
    /// ## Why it matters
    /// The body is the agent's whole prompt. agentty skips such an agent, and refuses to install a
    /// skill that has neither a body nor a description.
    ///
    /// ## Example
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// name: reviewer
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/reviewer.md"
    /// ---
    /// name: reviewer
    /// ---
    /// Read the diff and list what could break.
    /// ```
    EMPTY_BODY, "empty-body", Load
}

/// Rules compare the keys of a map with each other.
const MAX_KEYS: usize = 1000;

/// Reports a map with too many keys to judge, and returns whether there is one.
pub(super) fn has_too_many_keys(cx: &mut Context<'_>) -> bool {
    let mut first_over = None;
    let data = cx.document.data();
    // The top of a GraphQL document lists its calls, which are no keys.
    let has_keys = |node| cx.document.format != Format::Graphql || !std::ptr::eq(node, data);
    data.walk(&mut |node| {
        first_over = first_over.or(node.entries().get(MAX_KEYS).filter(|_| has_keys(node)))
    });
    let Some(entry) = first_over else { return false };
    let message =
        format!("this map has over {} keys, so no key of the file was checked", number(MAX_KEYS));
    cx.report(FILE_TOO_LARGE, Severity::Error, entry.key_span, message)
        .help("move the data into a bundled file");
    true
}

pub(super) fn check(cx: &mut Context<'_>, bytes: usize) {
    let document = cx.document;
    let exceeded = |target: &Target| target.profile.max_bytes.filter(|&limit| bytes > limit);
    if let Some(limit) = cx.targets.iter().filter_map(exceeded).max() {
        let what =
            format!("the file is {} bytes, and the limit is {}", number(bytes), number(limit));
        cx.report_outcomes(FILE_TOO_LARGE, Span::default(), what, |t| {
            exceeded(t).and(t.on(Defect::TooLarge))
        })
        .help("move detail into bundled files that it links to");
    }
    if document.format != Format::Markdown {
        return;
    }
    let body = document.text()[document.body()].trim();
    let too_long = |target: &Target| {
        target
            .profile
            .body
            .max_length
            .filter(|&limit| body.len() > limit && body.chars().count() > limit)
    };
    if let Some(limit) = cx.targets.iter().find_map(too_long) {
        let what = format!(
            "the prompt is {} characters, and the limit is {}",
            number(body.chars().count()),
            number(limit)
        );
        let outcome = Outcome::new(Severity::Note, "does not document what happens to the rest");
        cx.report_outcomes(FILE_TOO_LARGE, Span::default(), what, |target| {
            too_long(target).map(|_| &outcome)
        })
        .help("move detail into skills");
    }
    // A remote agent has no prompt, and a prompt under a key is that key's finding.
    let elsewhere = ["prompt", "system_prompt", "agent_card_url", "agent_card_json"];
    let closing = document.frontmatter.as_ref().and_then(|block| block.close);
    let starts_early =
        closing.is_some_and(|line| document.text()[line].contains(char::is_alphanumeric));
    if body.is_empty() && !starts_early && elsewhere.iter().all(|key| document.entry(key).is_none())
    {
        let outcome = |target: &Target| {
            let outcome = target.on(Defect::EmptyBody);
            outcome.filter(|outcome| outcome.skips || document.frontmatter.is_some())
        };
        cx.report_outcomes(EMPTY_BODY, Span::default(), "the body is empty", outcome)
            .help("write the instructions below the frontmatter");
    }
}
