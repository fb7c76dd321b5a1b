//! The rules of single hosts, for what their data cannot state. Each host's module implements
//! [`HostRules`], and a host with no such quirk needs no module.

mod a13n;
mod agentty;
mod claude_code;
mod clawhub;
mod codex;
mod codex_plugin;
mod gemini;
mod interface;
mod openclaw;
mod opencode;
mod passage;
mod twisp;
mod wamp;
mod wire;

use skillsift_hosts::{Format, HostId, Kind};
use skillsift_model::Target;
use skillsift_model::setup::Setup;

use self::interface::{HostRules, Links};
use crate::{Context, Finding, Part, Profile, Rule, Summary};

const MODULES: &[(HostId, &dyn HostRules)] = &[
    (HostId::ClaudeCode, &claude_code::ClaudeCode),
    (HostId::Codex, &codex::Codex),
    (HostId::Gemini, &gemini::Gemini),
    (HostId::OpenCode, &opencode::OpenCode),
    (HostId::OpenClaw, &openclaw::OpenClaw),
    (HostId::Wamp, &wamp::Wamp),
    (HostId::Wire, &wire::Wire),
    (HostId::Agentty, &agentty::Agentty),
    (HostId::Twisp, &twisp::Twisp),
    (HostId::A13n, &a13n::A13n),
    (HostId::ClawHub, &clawhub::ClawHub),
];

fn modules() -> impl Iterator<Item = &'static dyn HostRules> {
    MODULES.iter().map(|(_, module)| *module)
}

/// Each target that has a module, with that module.
fn of_targets(targets: &[Target]) -> impl Iterator<Item = (&Target, &'static dyn HostRules)> {
    targets
        .iter()
        .filter_map(|target| Some((target, MODULES.iter().find(|(id, _)| *id == target.id())?.1)))
}

pub(super) fn rules() -> impl Iterator<Item = &'static Rule> {
    modules().flat_map(HostRules::rules).copied()
}

pub(super) fn check(cx: &mut Context<'_>) {
    for (target, module) in of_targets(cx.targets) {
        if target.profile.format == cx.document.format {
            module.check(cx, target);
        }
    }
}

pub(super) fn check_content(cx: &mut Context<'_>) {
    of_targets(cx.targets).for_each(|(target, module)| module.check_content(cx, target));
}

pub(super) fn check_setup(cx: &mut Context<'_>, of_hooks: &[Target], setup: &Setup) {
    of_targets(cx.targets).for_each(|(target, module)| module.check_setup(cx, target, setup));
    of_targets(of_hooks).for_each(|(reader, module)| module.check_hooks(cx, reader, setup));
}

pub(super) fn need_effects(cx: &Context<'_>) -> bool {
    modules().any(|module| module.needs_effects(cx))
}

pub(super) fn check_effects(cx: &mut Context<'_>, profile: &Profile) {
    modules().for_each(|module| module.check_effects(cx, profile));
}

pub(super) fn refine(cx: &Context<'_>, findings: &mut Vec<Finding>) {
    of_targets(cx.targets).for_each(|(_, module)| module.refine(cx, findings));
}

/// The strings of a file that are to be checked as Markdown.
pub fn parts<'a>(cx: &Context<'a>) -> Vec<Part<'a>> {
    let first = of_targets(cx.targets).next().filter(|_| cx.item.format != Format::Markdown);
    first.map_or_else(Vec::new, |(target, module)| module.parts(cx.document, target))
}

pub fn holds(cx: &Context<'_>) -> Vec<(Kind, String)> {
    of_targets(cx.targets).flat_map(|(_, module)| module.holds(cx)).collect()
}

pub fn links(cx: &Context<'_>) -> Option<Links> {
    of_targets(cx.targets).find_map(|(target, module)| module.links(cx, target))
}

pub(super) fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    modules().flat_map(|module| module.check_across(summaries)).collect()
}
