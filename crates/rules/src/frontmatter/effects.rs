//! The words of `effects:`.

use skillsift_hosts::{Outcome, Role, Severity};
use skillsift_model::hosts::agentty::effects;
use skillsift_model::words::{code, list};
use skillsift_model::{Edit, Target, suggest};
use skillsift_syntax::Span;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a word in `effects` that names no effect.
    ///
    /// ## Why it matters
    /// agentty ignores the word, so the user approves less than the skill does. If no word is left,
    /// the skill loads with no approval at all.
    ///
    /// ## Example
    /// ```markdown title=".agentty/skills/deploy/SKILL.md"
    /// ---
    /// effects: [exce, net]
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".agentty/skills/deploy/SKILL.md"
    /// ---
    /// effects: [exec, net]
    /// ---
    /// ```
    UNKNOWN_EFFECT, "unknown-effect", Frontmatter
}

pub(super) fn check(cx: &mut Context<'_>) {
    let (text, key) = (cx.document.text(), effects::key());
    let Some(line) = effects::line(cx.document) else { return };
    let before_comment = Span::at(line.start, text[line].find('#').unwrap_or(line.len()));
    let outcome = Outcome::new(Severity::Warning, "ignores the word");
    let reads = |target: &Target| target.profile.keys_for(Role::Effects).next().map(|_| &outcome);
    for word in effects::words(text, before_comment)
        .filter(|&word| effects::canonical(&text[word]).is_none())
    {
        let finding = cx.report_outcomes(
            UNKNOWN_EFFECT,
            word,
            format!("{} is no effect", code(&text[word])),
            reads,
        );
        let spellings = key.values.iter().chain(key.value_aliases.keys()).map(String::as_str);
        match suggest::nearest(&text[word], spellings).and_then(effects::canonical) {
            Some(meant) => finding
                .help(format!("did you mean `{meant}`?"))
                .safe_fix(format!("Write `{meant}`"), Edit::replace(word, meant)),
            None => finding.help(format!(
                "use {}",
                list(key.values.iter().map(|name| format!("`{name}`")), "or")
            )),
        };
    }
}
