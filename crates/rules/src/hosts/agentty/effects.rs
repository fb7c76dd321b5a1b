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

declare_rule! {
    /// Finds an effect that is not written by its canonical name.
    ///
    /// ## Why it matters
    /// agentty accepts synonyms and other spellings, but shows the user the canonical word.
    ///
    /// ## Example
    /// ```markdown title=".agentty/skills/sync/SKILL.md"
    /// ---
    /// effects: [network, WriteFs]
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".agentty/skills/sync/SKILL.md"
    /// ---
    /// effects: [net, write-fs]
    /// ---
    /// ```
    EFFECT_SPELLING, "effect-spelling", Advice
}

pub(super) fn check_spelling(cx: &mut Context<'_>) {
    let text = cx.document.text();
    for word in effects::line(cx.document).into_iter().flat_map(|line| effects::words(text, line)) {
        if let Some(name) = effects::canonical(&text[word]).filter(|name| **name != text[word]) {
            let message = format!("{} stands for `{name}`", code(&text[word]));
            cx.report(EFFECT_SPELLING, Severity::Note, word, message)
                .help(format!("write `{name}`"))
                .safe_fix(format!("Write `{name}`"), Edit::replace(word, name));
        }
    }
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
                .unsafe_fix(format!("Write `{meant}`"), Edit::replace(word, meant)),
            None => finding.help(format!(
                "use {}",
                list(key.values.iter().map(|name| format!("`{name}`")), "or")
            )),
        };
    }
}
