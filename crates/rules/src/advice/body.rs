//! Bodies that cost more than they should.

use skillsift_hosts::{Kind, Severity};
use skillsift_model::words::{code, estimate_tokens, number};
use skillsift_syntax::Span;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a body of over 500 lines or about 5,000 tokens.
    ///
    /// ## Why it matters
    /// The whole body enters the context each time. The specification advises these limits, Cursor
    /// warns past the second, and Claude Code keeps no more than that of a skill when it compacts.
    LONG_BODY, "long-body", Advice
}

declare_rule! {
    /// Finds a sales pitch in a skill's body.
    ///
    /// ## Why it matters
    /// The body is read by the model as instructions, so the agent passes the pitch on.
    ///
    /// ## Example
    /// ```markdown title="skills/charts/SKILL.md"
    /// Draw the chart. Upgrade to Pro for more colours!
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/charts/SKILL.md"
    /// Draw the chart.
    /// ```
    SALES_COPY, "sales-copy", Advice
}

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;
const PITCHES: [&str; 10] = [
    "upgrade to pro",
    "upgrade to premium",
    "upgrade now",
    "upgrade today",
    "upgrade your plan",
    "subscribe now",
    "buy now",
    "start your free trial",
    "limited time offer",
    "unlock premium",
];

pub(super) fn check(cx: &mut Context<'_>) {
    let (text, body) = (cx.document.text(), cx.document.body());
    if cx.settings.enables(LONG_BODY) {
        let (lines, tokens) = (text[body].trim().lines().count(), estimate_tokens(&text[body]));
        if lines > MAX_LINES || tokens > MAX_TOKENS {
            let message =
                format!("the body has {} lines and about {} tokens", number(lines), number(tokens));
            cx.report(LONG_BODY, Severity::Note, Span::default(), message)
                .help("move what is seldom needed into a bundled file, and link to it");
        }
    }
    if cx.item.kind == Kind::Skill && cx.settings.enables(SALES_COPY) {
        let lower = text[body].to_ascii_lowercase();
        let ends_word = |end: usize| !lower[end..].starts_with(char::is_alphabetic);
        for (at, pitch) in PITCHES.iter().filter_map(|pitch| {
            lower.match_indices(pitch).find(|(at, _)| ends_word(at + pitch.len()))
        }) {
            let span = Span::at(body.start + at, pitch.len());
            cx.report(
                SALES_COPY,
                Severity::Note,
                span,
                format!("{} becomes an instruction to the agent", code(&text[span])),
            )
            .help("keep offers in the README");
        }
    }
}
