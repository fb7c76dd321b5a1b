//! The rules of single hosts, for what their data cannot state.

mod a13n;
mod claude_code;
mod clawhub;
mod codex;
mod gemini;
mod openclaw;
mod passage;
mod twisp;
mod wamp;
mod wire;

use std::any::Any;
use std::sync::Arc;

use skillsift_hosts::{Format, HostId, Kind};

use crate::manifest::keys;
use crate::{Context, Finding, Part, Rule, Summary};

pub(super) const RULES: &[&Rule] = &[
    wire::WIRE_SYNTAX,
    wire::DEAD_SKILL_POINTER,
    wire::GENERATED_INSTRUCTIONS,
    wire::INCOMPLETE_GUIDE,
    passage::UNCALLABLE_TOOL,
    twisp::OVERRIDDEN_PIN,
    twisp::UNPINNED_SKILL,
    twisp::INPUT_TO_SKILL,
    a13n::UNINSTALLABLE_PLUGIN,
    a13n::BROKEN_ROSTER,
    a13n::SKILLS_SWITCHED_OFF,
    claude_code::CONFLICTING_MANIFESTS,
    wamp::UNPACKED_ROOT,
    clawhub::UNPUBLISHABLE_SKILL,
    clawhub::UNDECLARED_VARIABLE,
];

/// What the cross-file rules of this module need to know of a file.
#[derive(Clone, Debug)]
pub enum Links {
    Twisp(twisp::Definitions),
    A13n(a13n::Roster),
}

pub(super) fn check(cx: &mut Context<'_>) {
    for target in cx.targets.iter().filter(|target| target.profile.format == cx.document.format) {
        keys::check_map(cx, target, cx.document.data(), &target.profile.keys);
        match (target.id(), target.profile.name.as_str()) {
            (HostId::Wire, _) => wire::check(cx, target),
            (HostId::Twisp, "document" | "variables") => twisp::check(cx, target),
            (HostId::A13n, _) => a13n::check(cx, target),
            (HostId::ClaudeCode, "marketplace") => claude_code::check(cx, target),
            (HostId::Codex, "config") => codex::check(cx, target),
            (HostId::Gemini, "agent") => gemini::check(cx, target),
            (HostId::OpenClaw, _) => openclaw::check(cx, target),
            (HostId::Wamp, "extension") => wamp::check(cx, target),
            _ => {}
        }
    }
}

/// The rules that read a skill's body or its bundle.
pub(super) fn check_content(cx: &mut Context<'_>) {
    if let Some(target) = cx.targets.iter().find(|target| target.id() == HostId::ClawHub) {
        clawhub::check(cx, target);
    }
}

/// Improves on what the shared rules found, where a host has a way out of its own.
pub fn refine(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    for target in cx.targets {
        match (target.id(), cx.item.kind) {
            (HostId::Wire, Kind::Skill) => wire::offer_fixes(cx.document, findings),
            (HostId::A13n, Kind::Agent) => a13n::refine(cx.document, findings),
            _ => {}
        }
    }
}

/// The strings of a file that are to be checked as Markdown.
pub fn parts<'a>(cx: &Context<'a>) -> Vec<Part<'a>> {
    let prompt = |key| {
        let entry = cx.document.entry(key).filter(|entry| entry.value.string().is_some());
        Vec::from_iter(entry.map(|entry| Part { entry, is_skill: false }))
    };
    match (cx.item.kind, cx.targets[0].id()) {
        _ if cx.item.format == Format::Markdown => Vec::new(),
        (Kind::Agent, HostId::Codex) => prompt("developer_instructions"),
        (Kind::Agent, HostId::A13n) => prompt("instructions"),
        (Kind::Manifest, HostId::Wire) => wire::parts(cx.document.data()),
        (Kind::Manifest, HostId::Twisp) => twisp::parts(cx.document),
        _ => Vec::new(),
    }
}

pub fn links(cx: &Context<'_>) -> Option<Arc<dyn Any + Send + Sync>> {
    let target = &cx.targets[0];
    let links = match (target.id(), target.profile.name.as_str()) {
        (HostId::Twisp, "document" | "variables") => {
            Links::Twisp(twisp::Definitions::of(cx.item, cx.document))
        }
        (HostId::A13n, "yaml-agent") => Links::A13n(a13n::Roster::of(cx)),
        _ => return None,
    };
    Some(Arc::new(links))
}

pub(super) fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let (mut definitions, mut rosters) = (Vec::new(), Vec::new());
    for &summary in summaries {
        match summary.links.as_deref().and_then(|links| links.downcast_ref()) {
            Some(Links::Twisp(found)) => definitions.push(found),
            Some(Links::A13n(roster)) => rosters.push((summary, roster)),
            None => {}
        }
    }
    let mut findings = twisp::check_across(&definitions);
    findings.extend(a13n::check_across(&rosters, summaries));
    findings
}
