//! Values that work, but have a better spelling.

use skillsift_hosts::{HostId, Kind, Severity};
use skillsift_model::Edit;
use skillsift_model::hosts::agentty::effects;
use skillsift_model::words::code;

use crate::{Context, declare_rule};

declare_rule! {
    /// Finds a WAMP agent that pins a model where a tier would do.
    ///
    /// ## Why it matters
    /// A tier follows the user's own choice of models. An ID that is not in their catalogue gives a
    /// warning and a fallback.
    ///
    /// ## Example
    /// ```markdown title="agents/pricer.md" host="wamp"
    /// ---
    /// name: Pricer
    /// model: vendor-large-2
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title="agents/pricer.md"
    /// ---
    /// name: Pricer
    /// model: balanced
    /// ---
    /// ```
    PINNED_MODEL, "pinned-model", Advice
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

pub(super) fn check(cx: &mut Context<'_>) {
    let (document, text) = (cx.document, cx.document.text());
    let wamp = cx
        .targets
        .iter()
        .find(|target| target.id() == HostId::Wamp && target.profile.kind == Kind::Agent);
    if let (Some(target), Some(model), Some(node)) =
        (wamp, document.value("model"), document.data().get("model"))
        && !target.profile.keys["model"].values.iter().any(|tier| tier == model)
        && cx.findings().iter().all(|finding| finding.location.span != node.inner_span())
    {
        let message = format!(
            "{} pins a model: WAMP falls back to a default where the user lacks it",
            code(model)
        );
        cx.report(PINNED_MODEL, Severity::Note, node.inner_span(), message)
            .help("prefer the tier `balanced`");
    }
    for word in effects::line(document).into_iter().flat_map(|line| effects::words(text, line)) {
        if let Some(name) = effects::canonical(&text[word]).filter(|name| **name != text[word]) {
            cx.report(
                EFFECT_SPELLING,
                Severity::Note,
                word,
                format!("{} stands for `{name}`", code(&text[word])),
            )
            .help(format!("write `{name}`"))
            .safe_fix(format!("Write `{name}`"), Edit::replace(word, name));
        }
    }
}
