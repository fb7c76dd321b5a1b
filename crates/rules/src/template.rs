//! Text that a template or a generator left for the author to replace.

use skillsift_hosts::{Capability, Kind, Severity};
use skillsift_model::path;
use skillsift_syntax::{BlockKind, Span, line_at};

use crate::{Context, Rule, declare_rule};

pub(crate) const RULES: &[&Rule] = &[UNFILLED_TEMPLATE];

declare_rule! {
    /// Finds a description or a body that is still its template's.
    ///
    /// ## Why it matters
    /// The host lists the skill in every request and the model chooses by the description, so a
    /// placeholder there wastes tokens and matches nothing. One in the body is read as an instruction.
    ///
    /// A description counts if it starts with `TODO`, `TBD` or `FIXME`, is all in `<…>` or `[…]`, or
    /// speaks of itself, as "A brief description of what this skill does". In the body, a paragraph
    /// or a heading counts if it starts with `[TODO:` or is the whole sentence of a known template.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/freight/SKILL.md"
    /// ---
    /// description: Replace with description of the skill and when Claude should use it.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/skills/freight/SKILL.md"
    /// ---
    /// description: Explains how freight is priced. Use when drafting or checking a quote.
    /// ---
    /// ```
    ///
    /// ## Known limits
    /// A file or a folder with "template" in its name is meant to be one, and is reported only where a
    /// host loads it. The sentences are English.
    UNFILLED_TEMPLATE, "unfilled-template", Frontmatter
}

/// How descriptions that describe a description start, in lower case.
const OPENINGS: [&str; 12] = [
    "replace with description",
    "replace with a description",
    "replace this with",
    "a brief description of",
    "brief description of",
    "a clear description of",
    "a short description of",
    "short description of",
    "one-line description",
    "description goes here",
    "your description here",
    "lorem ipsum",
];
const TODO: &str = "[TODO:";
/// Whole paragraphs or headings that common generators write.
const BODY_SENTENCES: [&str; 3] = [
    "Insert instructions below",
    "Instructions for the agent to follow when this skill is activated.",
    "Describe when this skill should be used.",
];

/// The description and the body of the editor's skeleton.
pub fn texts(kind: Kind) -> Option<(&'static str, &'static str)> {
    match kind {
        Kind::Skill => Some(("What the skill does. Use when it applies.", "The steps to follow.")),
        Kind::Agent => Some((
            "What the agent does. Use when it should take over.",
            "The agent's instructions.",
        )),
        Kind::Command => Some(("What the command does.", "The prompt.")),
        _ => None,
    }
}

/// True of "TODO: say more", "<what it does>" and "Describe what this skill does"; false of
/// "Todo lists for a sprint" and "[BETA] Prices freight [EU]".
fn is_placeholder(description: &str) -> bool {
    let text = description.trim();
    let is_marker = ["TODO", "TBD", "FIXME"].iter().any(|marker| {
        let rest = text.trim_start_matches('[').strip_prefix(marker);
        rest.is_some_and(|rest| {
            rest.is_empty() || rest.starts_with([':', '.', ']']) || rest.starts_with(" - ")
        })
    });
    let is_bracketed = [('<', '>'), ('[', ']')]
        .iter()
        .any(|&(open, close)| text.starts_with(open) && text.find(close) == Some(text.len() - 1));
    let start = text[..text.floor_char_boundary(48)].to_ascii_lowercase();
    let question = start.trim_start_matches("describe ").trim_start_matches("description of ");
    let subject =
        question.strip_prefix("what this ").or_else(|| question.strip_prefix("what the "));
    let asks = subject.and_then(|it| it.split_once(" does")).is_some_and(|(noun, rest)| {
        // "What this skill does: prices freight" goes on to say it.
        matches!(noun, "skill" | "agent" | "custom agent" | "command")
            && !rest.starts_with([':', '?'])
    });
    is_marker || is_bracketed || asks || OPENINGS.iter().any(|opening| start.starts_with(opening))
}

pub(crate) fn check(cx: &mut Context<'_>) {
    if !cx.item.kind.has(Capability::Name) || cx.item.is_sample() {
        return;
    }
    let document = cx.document;
    let description = document.data().get("description");
    let found = match description.filter(|node| node.text().is_some_and(is_placeholder)) {
        Some(node) => Some((
            node.span,
            "the description is a placeholder, so the model cannot tell when to use this",
        )),
        None => {
            in_body(cx).map(|span| (span, "this placeholder reaches the model as an instruction"))
        }
    };
    if let Some((span, message)) = found.filter(|_| !is_kept_as_template(cx)) {
        cx.report(UNFILLED_TEMPLATE, Severity::Warning, span, message)
            .help("replace the template's text with your own");
    }
}

fn is_kept_as_template(cx: &Context<'_>) -> bool {
    let is_so_named = |place: &str| path::name(place).to_ascii_lowercase().contains("template");
    path::ancestors(&cx.item.path).take(3).any(is_so_named)
        && cx.targets.iter().all(|target| {
            target.root_match.is_none() || target.package().is_some_and(|it| is_so_named(&it.root))
        })
}

/// The first placeholder that is a block of its own, outside code and quotations.
fn in_body(cx: &Context<'_>) -> Option<Span> {
    let (text, body) = (cx.document.text(), cx.document.body());
    if texts(cx.item.kind).is_some_and(|(_, own)| text[body].trim() == own) {
        return Some(body.trimmed(text));
    }
    let occurs = |mark: &&str| memchr::memmem::find(text.as_bytes(), mark.as_bytes()).is_some();
    BODY_SENTENCES.iter().chain([&TODO]).find(|mark| occurs(mark))?;
    let lines = text[body].lines().map(|line| line.trim_start_matches(['#', ' ']).trim_end());
    let marked = lines.filter(|line| line.starts_with(TODO) || BODY_SENTENCES.contains(line));
    marked.map(|line| Span::of(text, line)).find(|span| {
        cx.document.file.markdown.get().block_at(span.start).is_some_and(|block| {
            matches!(block.kind, BlockKind::Paragraph | BlockKind::Heading(_))
                && block.span.start >= line_at(text, span.start).start
        })
    })
}
