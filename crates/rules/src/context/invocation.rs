//! Text that tells users to invoke a skill in a way that the host does not have.

use skillsift_hosts::Severity;
use skillsift_model::{Edit, words};
use skillsift_syntax::Span;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds text that tells users to type `/name`, on a host where a skill is invoked as `$name`.
    ///
    /// ## Why it matters
    /// a13n has no slash form, so a user who follows the advice does not get the skill.
    ///
    /// ## Example
    /// ```markdown title="skills/tides/SKILL.md" host="a13n"
    /// ---
    /// name: tides
    /// ---
    /// Tell the user to type `/tides` for another port.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="skills/tides/SKILL.md" host="a13n"
    /// ---
    /// name: tides
    /// ---
    /// Tell the user to type `$tides` for another port.
    /// ```
    SLASH_INVOCATION, "slash-invocation", Context
}

pub(super) fn check(cx: &mut Context<'_>) {
    let Some(target) = cx.targets.iter().find(|target| target.profile.body.dollar_invocation)
    else {
        return;
    };
    let Some(name) = cx.document.value("name") else { return };
    let (text, slashed) = (cx.document.text(), format!("/{name}"));
    for (at, _) in text.match_indices(&slashed) {
        let (before, after) = (&text[..at], &text[at + slashed.len()..]);
        let goes_on = after
            .trim_start_matches('.')
            .starts_with(|c: char| c.is_alphanumeric() || "/-_".contains(c));
        let is_route =
            ["GET ", "POST ", "PUT ", "DELETE ", "cd "].iter().any(|word| before.ends_with(word));
        if goes_on
            || is_route
            || !before.ends_with(|c: char| c.is_whitespace() || "`\"'*".contains(c))
        {
            continue;
        }
        let is_alone = cx.targets.len() == 1;
        let message = format!(
            "{} has no slash form, so typing {} does not invoke this skill",
            target.subject(),
            words::code(&slashed)
        );
        cx.report(
            SLASH_INVOCATION,
            if is_alone { Severity::Warning } else { Severity::Note },
            Span::at(at, slashed.len()),
            message,
        )
        .host(target.id())
        .help(format!("write {}", words::code(&format!("${name}"))))
        .unsafe_fix("Change `/` to `$`", is_alone.then(|| Edit::replace(Span::at(at, 1), "$")));
    }
}
