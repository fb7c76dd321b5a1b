//! Rule files that apply more or less often than they were meant to.

use skillsift_hosts::{Outcome, RuleScope, Severity};
use skillsift_model::instructions::{Applies, Patterns, applies, patterns};
use skillsift_model::words::code;
use skillsift_model::{Target, edits};
use skillsift_syntax::{Opening, Span};

use crate::{Cause, Context, Safety, declare_rule};

declare_rule! {
    /// Finds a rule file whose host does not see which files it is for.
    ///
    /// ## Why it matters
    /// Claude Code takes the patterns from `paths`, Copilot from `applyTo` and Cursor from `globs`,
    /// and none knows the others' keys. With the wrong one, the rule is in every session or in none.
    /// So it is where a comment stands above the frontmatter.
    ///
    /// These may be meant, and are notes: a rule whose frontmatter lets only the user attach it, and
    /// patterns beside Cursor's `alwaysApply: true`. So are patterns in quotes, in a list or with braces on Cursor,
    /// which its users report as not matching.
    ///
    /// ## Example
    /// ```markdown title=".claude/rules/depths.md"
    /// ---
    /// globs: "**/*.md"
    /// ---
    /// Give depths in metres.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/rules/depths.md"
    /// ---
    /// paths: "**/*.md"
    /// ---
    /// Give depths in metres.
    /// ```
    UNSCOPED_RULE, "unscoped-rule", Frontmatter
}

pub(super) fn check(cx: &mut Context<'_>, target: &Target) {
    let (document, Some(scope)) = (cx.document, &target.profile.instructions.scope) else { return };
    if let Some(block) = &document.frontmatter
        && let Opening::After(before) = block.opening
        && (!scope.always_by_default || patterns(document, &scope.key).is_some())
    {
        let outcome = Outcome::new(Severity::Warning, "does not see when the rule applies");
        let (span, what) = (block.open, "`---` is not the first line");
        cx.report_for(target, UNSCOPED_RULE, span, what, &outcome)
            .unless(Cause::AsGrave, before)
            .help("move what stands before it below the frontmatter");
        return;
    }
    let is_forced =
        applies(document, target, scope) == Applies::Always && scope.always_key.is_some();
    let own = patterns(document, &scope.key);
    // A rule for another host that says `alwaysApply: true` is meant for every session here too.
    let is_meant_always = document.value("alwaysApply") == Some("true");
    let foreign = scope.foreign_keys.iter().find_map(|key| patterns(document, key));
    match (own, foreign.filter(|patterns| is_narrow(patterns) && !is_meant_always)) {
        (Some(own), _) if is_forced => {
            if is_narrow(&own) {
                let what = format!("`{}` is on", scope.always_key.as_deref().unwrap_or_default());
                let outcome = Outcome::new(Severity::Note, format!("ignores `{}`", scope.key));
                cx.report_for(target, UNSCOPED_RULE, own.entry.key_span, what, &outcome)
                    .help("remove one of the two");
            }
        }
        (Some(own), _) => {
            check_form(cx, target, scope, &own);
            super::patterns::check(cx, target, scope, &own);
        }
        (None, Some(foreign)) => {
            let Some(outcome) = &scope.foreign else { return };
            let what = format!("the patterns are under {}", code(&foreign.entry.key));
            let edit = edits::rename_key(document, foreign.entry, &scope.key);
            cx.report_for(target, UNSCOPED_RULE, foreign.entry.key_span, what, outcome)
                .help(format!("write `{}`", scope.key))
                .fix(
                    Safety::Unsafe,
                    format!("Write `{}`", scope.key),
                    document.entry(&scope.key).is_none().then_some(edit),
                );
        }
        (None, None) => {
            if let Some(outcome) = &scope.unscoped
                && !is_forced
                && document.value("description").is_none()
            {
                let what = format!("the rule has neither `{}` nor `description`", scope.key);
                let head = Span::new(0, document.body().start);
                // Whoever wrote no frontmatter at all did not choose a rule to attach by hand.
                let least = if head.is_empty() { Severity::Warning } else { Severity::Note };
                let is_manual = scope.always_key.is_some();
                let severity = if is_manual { least } else { outcome.severity };
                let outcome = &Outcome { severity, ..outcome.clone() };
                cx.report_for(target, UNSCOPED_RULE, Span::default(), what, outcome)
                    .unless(Cause::Any, head)
                    .help(format!("add `{}` with the files that it is for", scope.key));
            }
        }
    }
}

fn is_narrow(patterns: &Patterns<'_>) -> bool {
    patterns.all.iter().all(|pattern| !matches!(pattern.text, "*" | "**" | "**/*" | "**/*.*"))
}

fn check_form(cx: &mut Context<'_>, target: &Target, scope: &RuleScope, own: &Patterns<'_>) {
    let has_braces = own.all.iter().any(|pattern| pattern.text.contains('{'));
    if let Some(outcome) = scope.not_bare.as_ref().filter(|_| has_braces || !own.is_bare) {
        let what = format!("`{}` has quotes, braces or a list", scope.key);
        cx.report_for(target, UNSCOPED_RULE, own.entry.key_span, what, outcome)
            .help("write plain patterns on one line, with commas between them");
    }
}
