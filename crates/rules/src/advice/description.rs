//! Descriptions that give the model little to choose by.

use skillsift_hosts::{Kind, Severity};
use skillsift_syntax::{Node, line_at};

use crate::frontmatter::TRUNCATED_VALUE;
use crate::{Cause, Context, declare_rule};

declare_rule! {
    /// Finds a description that is only a topic or a title.
    ///
    /// ## Why it matters
    /// The model chooses a skill or an agent by its description alone. A few words that name a
    /// topic do not tell it when to, so it is seldom chosen.
    ///
    /// ## Example
    /// ```markdown title="skills/freight/SKILL.md"
    /// ---
    /// description: Notes on freight.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/freight/SKILL.md"
    /// ---
    /// description: Explains how freight is priced. Use when drafting or checking a quote.
    /// ---
    /// ```
    BARE_TOPIC, "bare-topic", Advice, opt_in = false
}

declare_rule! {
    /// Finds a description that does not say when to use the skill or the agent.
    ///
    /// ## Why it matters
    /// The model matches the situation that it is in against the description.
    ///
    /// ## Example
    /// ```markdown title="skills/freight/SKILL.md"
    /// ---
    /// description: Explains how freight is priced, with zones and fuel charges.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/freight/SKILL.md"
    /// ---
    /// description: Explains how freight is priced. Use when drafting or checking a quote.
    /// ---
    /// ```
    ///
    /// ## Known limits
    /// Only English descriptions are judged.
    NO_TRIGGER, "no-trigger", Advice
}

const TRIGGERS: [&str; 12] = [
    "use",
    "used",
    "when",
    "whenever",
    "before",
    "after",
    "if",
    "trigger",
    "triggers",
    "invoke",
    "load",
    "proactively",
];
/// Nouns with which a title starts, as in "Notes on freight and its pricing".
const TITLES: [&str; 8] =
    ["notes", "information", "info", "documentation", "docs", "about", "stuff", "things"];

pub(super) fn check(cx: &mut Context<'_>) {
    let document = cx.document;
    let Some(node) = document.data().get("description") else { return };
    let by_hand_only = document
        .data()
        .get("disable-model-invocation")
        .is_some_and(|flag| flag.boolean() == Some(true));
    if matches!(cx.item.kind, Kind::Skill | Kind::Agent)
        && !by_hand_only
        && document.entry("when_to_use").is_none()
    {
        check_description(cx, node);
    }
}

pub(crate) fn check_description(cx: &mut Context<'_>, node: &Node<'_>) {
    let text = node.text().unwrap_or_default().trim();
    let is_long = text.len() > 80;
    if text.is_empty() || (is_long && !cx.settings.enables(NO_TRIGGER)) {
        return;
    }
    let words: Vec<_> = text
        .split(|c: char| c.is_whitespace() || ",.:;".contains(c))
        .filter(|word| !word.is_empty())
        .collect();
    let is_one_of =
        |word: &str, list: &[&str]| list.iter().any(|listed| listed.eq_ignore_ascii_case(word));
    if words.iter().any(|word| is_one_of(word, &TRIGGERS)) {
        return;
    }
    // Chinese and Japanese have no spaces; a word there is about two characters.
    let length = words.len().max(text.chars().filter(|&c| c >= '\u{3000}').count() / 2);
    let is_title = words.first().is_some_and(|first| is_one_of(first, &TITLES));
    let help =
        "say what it does and when to use it, as in \"Prices freight. Use when drafting a quote.\"";
    let (cut_short, line) =
        (Cause::Rule(TRUNCATED_VALUE), line_at(cx.document.text(), node.span.end));
    if !is_long && length <= if is_title { 8 } else { 4 } {
        let message = "the description is only a topic, so the model has little to choose it by";
        cx.report(BARE_TOPIC, Severity::Note, node.span, message)
            .unless(cut_short, line)
            .unless(Cause::Rule(crate::template::UNFILLED_TEMPLATE), node.span)
            .help(help);
    } else if text.chars().all(|c| c.is_ascii() || !c.is_alphabetic()) {
        cx.report(
            NO_TRIGGER,
            Severity::Note,
            node.span,
            "the description does not say when to use it",
        )
        .unless(cut_short, line)
        .help(help);
    }
}
