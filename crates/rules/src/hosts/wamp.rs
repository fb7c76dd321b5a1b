//! WAMP: the skill roots that `extension.json` declares.

use skillsift_hosts::{Outcome, Severity};
use skillsift_model::{Target, path, words};
use skillsift_syntax::Node;

use crate::manifest::{declared_path, report};
use crate::{Context, declare_rule};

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

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let Some(declared) = cx.document.data().at(&["contributes", "skills"]) else { return };
    let (root, packed) = (cx.item.folder(), path::join(cx.item.folder(), "skills"));
    if declared.boolean() == Some(true) && !cx.tree.has(root, "skills") {
        let outcome = Outcome::new(Severity::Warning, "finds no skills");
        report(
            cx,
            target,
            declared_path::BAD_DECLARED_PATH,
            declared.span,
            "`true` stands for `skills/`, and there is no such folder",
            &outcome,
        )
        .help("name the folder that holds the skills, or remove the key");
    }
    for node in declared.items().iter().chain([declared]) {
        let Some(written) = Node::string(node) else { continue };
        let is_sound = cx.findings().iter().all(|finding| !node.span.covers(finding.location.span));
        if is_sound && !path::is_within(&path::resolve(root, written), &packed) {
            // An extension that is one skill is a documented form, and need never be packed.
            let severity = if path::resolve(root, written) == root {
                Severity::Note
            } else {
                Severity::Warning
            };
            let outcome =
                Outcome::new(severity, "leaves it out of the archive that `wamp ext pack` makes");
            report(
                cx,
                target,
                UNPACKED_ROOT,
                node.inner_span(),
                format!("the root {} is not `skills/`", words::code(written)),
                &outcome,
            )
            .help("move the skills into `skills/`");
        }
    }
}
