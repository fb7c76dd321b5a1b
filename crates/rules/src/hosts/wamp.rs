//! WAMP: the skill roots that `extension.json` declares, and an agent's model.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::{Target, path, words};
use skillsift_syntax::Node;

use super::interface::HostRules;
use crate::manifest::declared_path;
use crate::{Cause, Context, Rule, declare_rule, tools};

declare_rule! {
    /// Finds a WAMP extension that keeps skills outside `skills/`.
    ///
    /// ## Why it matters
    /// WAMP loads any declared root from a working copy, but `wamp ext pack` archives only `skills/`.
    /// The packed extension then installs without those skills.
    ///
    /// ## Example
    /// ```json title="extension.json"
    /// { "name": "Billing", "contributes": { "skills": "guides" } }
    /// ```
    ///
    /// ```markdown title="guides/refunds/SKILL.md"
    /// Decide each refund by the policy.
    /// ```
    ///
    /// ## Instead
    /// ```json title="extension.json"
    /// { "name": "Billing", "contributes": { "skills": true } }
    /// ```
    ///
    /// ```markdown title="skills/refunds/SKILL.md" was="guides/refunds/SKILL.md"
    /// Decide each refund by the policy.
    /// ```
    UNPACKED_ROOT, "unpacked-root", Load
}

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

pub(super) struct Wamp;

impl HostRules for Wamp {
    fn rules(&self) -> &'static [&'static Rule] {
        &[UNPACKED_ROOT, PINNED_MODEL]
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        match target.profile.name.as_str() {
            "extension" => check_roots(cx, target),
            "agent" => {
                check_model(cx, target);
                check_denied_reader(cx, target);
            }
            _ => {}
        }
    }
}

fn check_roots(cx: &mut Context<'_>, target: &Target) {
    let Some(declared) = cx.document.data().at(&["contributes", "skills"]) else { return };
    let (root, packed) = (cx.item.folder(), path::join(cx.item.folder(), "skills"));
    if declared.boolean() == Some(true) && !cx.tree.has(root, "skills") {
        let outcome = Outcome::new(Severity::Warning, "finds no skills");
        cx.report_for(
            target,
            declared_path::BAD_DECLARED_PATH,
            declared.span,
            "`true` stands for `skills/`, and there is no such folder",
            &outcome,
        )
        .help("name the folder that holds the skills, or remove the key");
    }
    for node in declared.one_or_many() {
        let Some(written) = Node::string(node) else { continue };
        if !path::is_within(&path::resolve(root, written), &packed) {
            // An extension that is one skill is a documented form, and need never be packed.
            let severity = if path::resolve(root, written) == root {
                Severity::Note
            } else {
                Severity::Warning
            };
            let outcome =
                Outcome::new(severity, "leaves it out of the archive that `wamp ext pack` makes");
            cx.report_for(
                target,
                UNPACKED_ROOT,
                node.inner_span(),
                format!("the root {} is not `skills/`", words::code(written)),
                &outcome,
            )
            .unless(Cause::Any, node.span)
            .help("move the skills into `skills/`");
        }
    }
}

fn check_model(cx: &mut Context<'_>, target: &Target) {
    if let Some((model, node)) = cx.document.value("model").zip(cx.document.data().get("model"))
        && !target.profile.keys["model"].values.iter().any(|tier| tier == model)
    {
        let message = format!(
            "{} pins a model: WAMP falls back to a default where the user lacks it",
            words::code(model)
        );
        cx.report(PINNED_MODEL, Severity::Note, node.inner_span(), message)
            .unless(Cause::Any, node.span)
            .help("prefer the tier `balanced`");
    }
}

/// A skill is loaded by reading it, and a denial wins over any grant.
fn check_denied_reader(cx: &mut Context<'_>, target: &Target) {
    let (data, Some(reader)) = (cx.document.data(), &target.host.tools.reads_skills) else {
        return;
    };
    let mut denied = data.get_items("deny_tools").iter();
    if let Some(entry) = denied.find(|entry| entry.string() == Some(reader))
        && data.get("skills").is_none()
    {
        let outcome = Outcome::new(Severity::Note, "leaves the agent no way to load a skill");
        let what = format!("`{reader}` is denied");
        cx.report_for(target, tools::CANNOT_LOAD_SKILLS, entry.inner_span(), what, &outcome)
            .help("deny `write` and `edit` instead, or preload skills under `skills`");
    }
}
