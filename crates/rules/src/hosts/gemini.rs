//! Gemini CLI: remote agents, the prompts of commands, tools in settings, and policies in a project.

use skillsift_hosts::{Layer, Outcome, Severity};
use skillsift_model::{Document, Target, setup, words};
use skillsift_syntax::json;

use super::interface::HostRules;
use crate::manifest::keys;
use crate::setup::{INEFFECTIVE_PERMISSION, counterpart};
use crate::{Context, Part, frontmatter};

const CARDS: [&str; 2] = ["agent_card_url", "agent_card_json"];

pub(super) struct Gemini;

impl HostRules for Gemini {
    fn check_setup(&self, cx: &mut Context<'_>, target: &Target, setup: &setup::Setup) {
        setup.rules.iter().for_each(|rule| check_tool(cx, target, rule));
        if target.profile.name == "policy" && setup::layer(target) == Layer::Project {
            check_policy(cx, target);
        }
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        if target.profile.name == "agent" {
            check(cx, target);
        }
    }

    fn parts<'a>(&self, document: &'a Document<'a>, target: &Target) -> Vec<Part<'a>> {
        if target.profile.name == "command" { Part::prompt(document, "prompt") } else { Vec::new() }
    }
}

fn check<'a>(cx: &mut Context<'a>, target: &'a Target) {
    let data = cx.document.data();
    let refuses = Outcome::skip("refuses the agent");
    for agent in data.items() {
        let anchor = agent.entries().first().map_or(agent.span, |first| first.key_span);
        let is_remote = agent.get_string("kind") == Some("remote")
            || CARDS.iter().any(|key| agent.get(key).is_some());
        if is_remote {
            keys::check_part(cx, target, agent, anchor, &target.profile.keys, None);
        } else {
            cx.report_for(
                target,
                frontmatter::MISSING_KEY,
                anchor,
                "this item has no agent card, and a list may hold only remote agents",
                &refuses,
            )
            .help("add `agent_card_url`, or give a local agent a file of its own");
        }
    }
    for agent in data.one_or_many() {
        if let Some(card) = agent
            .get("agent_card_json")
            .filter(|card| card.string().is_some_and(|text| !json::parse(text).problems.is_empty()))
        {
            cx.report_for(
                target,
                frontmatter::INVALID_VALUE,
                card.span,
                "`agent_card_json` is not valid JSON",
                &refuses,
            );
        }
        let Some(auth) = agent.get("auth").filter(|auth| auth.get("value").is_none()) else {
            continue;
        };
        let has_own_keys = |scheme: &str| {
            ["Bearer", "Basic"].iter().any(|known| known.eq_ignore_ascii_case(scheme))
        };
        if let Some(scheme) = auth
            .entry("scheme")
            .filter(|entry| entry.value.string().is_some_and(|scheme| !has_own_keys(scheme)))
        {
            cx.report_for(
                target,
                frontmatter::MISSING_KEY,
                scheme.span(),
                "`value` is missing, which this scheme needs",
                &refuses,
            );
        }
    }
}

/// `Bash` under `tools.exclude`, for `run_shell_command`.
fn check_tool(cx: &mut Context<'_>, target: &Target, rule: &setup::PermissionRule) {
    let name = rule.tool();
    if !target.host.tools.names.contains_key(name)
        && let Some(right) = counterpart(target.host, name)
    {
        let what = format!("{} is another host's name for the tool", words::code(name));
        let outcome = Outcome::new(Severity::Warning, "applies the rule to no tool");
        let text = cx.document.text();
        cx.report_for(target, INEFFECTIVE_PERMISSION, rule.span, what, &outcome)
            .respell(text, rule.span, name, right);
    }
}

fn check_policy(cx: &mut Context<'_>, target: &Target) {
    let Some(root_match) = &target.root_match else { return };
    let files = setup::files(cx.tree, &root_match.search_root.base, target.id());
    if !files.iter().any(|file| file.document().entry("policyPaths").is_some()) {
        let outcome = Outcome::new(Severity::Warning, "applies none of its rules");
        let what = "the policy lies in a project, and no `policyPaths` names it";
        cx.report_for(target, crate::load::NEVER_FOUND, Default::default(), what, &outcome)
            .help("add its folder to `policyPaths` in `.gemini/settings.json`, or move it to `~/.gemini/policies`");
    }
}
