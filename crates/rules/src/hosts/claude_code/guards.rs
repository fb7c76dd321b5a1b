//! Claude Code: what it drops for a hook that it cannot read, and that may guard a tool.

use skillsift_hosts::{HostId, Kind, Outcome, Severity};
use skillsift_model::Target;
use skillsift_model::setup::guards::broken_guard;
use skillsift_model::words::code;
use skillsift_syntax::Entry;

use crate::setup::MISSHAPEN_HOOK;
use crate::{Category, Context, Finding};

/// `"capabilities": { "hooks": ["lint"] }` in a manifest or an agent, which the host takes for hooks
/// that it cannot read. It then `does` this.
pub(super) fn check_stray_lists(cx: &mut Context<'_>, target: &Target, does: &str) {
    let is_own = |entry: &&Entry<'_>| {
        !target.profile.keys.contains_key(&*entry.key) && entry.key != "metadata"
    };
    for entry in cx.document.data().entries().iter().filter(is_own) {
        let mut stray = None;
        entry.value.walk(&mut |node| {
            stray = stray.or(node.entry("hooks").filter(|it| !it.value.items().is_empty()))
        });
        if let Some(stray) = stray {
            let what = format!("{} holds a list that is called `hooks`", code(&entry.key));
            cx.report_for(target, MISSHAPEN_HOOK, stray.key_span, what, &Outcome::skip(does))
                .help("rename the list, or move it under `metadata`");
        }
    }
}

/// This decides whether the agent loads, so it cannot wait for the rules that say what is wrong.
pub(super) fn check_agent(cx: &mut Context<'_>, target: &Target) {
    const SKIPS: &str = "skips the agent";
    check_stray_lists(cx, target, SKIPS);
    if let Some(event) = broken_guard(target.host, cx.document.data()) {
        let what = format!("{} cannot be read as hooks", code(&event.key));
        cx.report_for(target, MISSHAPEN_HOOK, event.key_span, what, &Outcome::skip(SKIPS))
            .help("write it under `hooks`, as a list of groups that each have a list of `hooks`");
    }
}

/// Adds to the first error about a guard that the host cannot read.
pub(super) fn tell_what_else_is_lost(cx: &Context<'_>, findings: &mut [Finding]) {
    let lost = match cx.item.kind {
        Kind::Settings => "none of the file's hooks run",
        Kind::Manifest => "none of the plugin loads",
        Kind::Hooks if cx.item.package().is_some() => "none of the plugin loads",
        _ => return,
    };
    let Some(event) = broken_guard(HostId::ClaudeCode.data(), cx.document.data()) else { return };
    let is_about_it = |finding: &&mut Finding| {
        finding.severity == Severity::Error
            && finding.rule.category != Category::Screening
            && finding.location.path == cx.item.path
            && event.span().covers(finding.location.span)
    };
    if let Some(finding) = findings.iter_mut().filter(is_about_it).min_by_key(|it| it.location.span)
    {
        finding.message += &format!("; under {}, {lost} then", code(&event.key));
    }
}
