//! Names that the host itself uses.

use skillsift_hosts::Defect;
use skillsift_model::Target;
use skillsift_model::words::code;
use skillsift_syntax::Span;

use crate::{Context, declare_rule, identity};

declare_rule! {
    /// Finds a skill, a command or an agent that has a built-in's name, or a reserved one.
    ///
    /// ## Why it matters
    /// Claude Code lets yours take over, which may be what you want and is a note. Gemini CLI and
    /// agentty keep their own agent and drop yours.
    ///
    /// ## Example
    /// ```markdown title=".agentty/agents/reviewer.md"
    /// You review diffs.
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".agentty/agents/diff-reviewer.md" was=".agentty/agents/reviewer.md"
    /// You review diffs.
    /// ```
    BUILTIN_NAME, "builtin-name", Collision
}

pub(super) fn check(cx: &mut Context<'_>) {
    let (item, name) = (cx.item, cx.document.value("name"));
    let taken = |target: &Target| {
        let profile = target.profile;
        if profile.builtins.is_empty() && profile.reserved.is_empty() {
            return None;
        }
        // A file that the host never finds takes no name.
        if target.root_match.as_ref().is_some_and(|found| found.obstacle.is_some()) {
            return None;
        }
        let own = identity(item, target, cx.document);
        let is_reserved = |reserved: &String| {
            own.split(':').next().is_some_and(|first| first.eq_ignore_ascii_case(reserved))
        };
        let is_plain = own.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
        let defect = match () {
            () if profile.reserved.iter().any(is_reserved) => Defect::Reserved,
            () if profile
                .place_pattern
                .as_ref()
                .is_some_and(|pattern| !is_plain && !pattern.matches(&own)) =>
            {
                Defect::Reserved
            }
            () if profile.builtins.contains(&own) => Defect::Builtin,
            () => return None,
        };
        // A package's names carry its own in front, unless the host drops the file.
        let outcome = target.on(defect).filter(|outcome| {
            target.package().is_none() || (outcome.skips && defect == Defect::Builtin)
        })?;
        Some((own, defect, outcome))
    };
    let Some((own, defect, outcome)) = cx.targets.iter().find_map(taken) else { return };
    let span = cx
        .document
        .data()
        .get("name")
        .filter(|_| name == Some(&own))
        .map_or(Span::default(), |node| node.inner_span());
    let what = match defect {
        Defect::Reserved => format!("the name {} is not allowed", code(&own)),
        _ => format!("{} is the name of a built-in", code(&own)),
    };
    cx.report_outcomes(BUILTIN_NAME, span, what, |target| {
        taken(target).map(|(.., outcome)| outcome)
    })
    .help(if outcome.skips {
        "rename it"
    } else {
        "rename it, unless you mean to replace the built-in"
    });
}
