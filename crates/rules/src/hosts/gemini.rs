//! Gemini CLI: remote agents, and the prompts of commands.

use skillsift_hosts::Outcome;
use skillsift_model::{Document, Target};
use skillsift_syntax::{Node, json};

use super::interface::HostRules;
use crate::manifest::{keys, report};
use crate::{Context, Part, frontmatter};

const CARDS: [&str; 2] = ["agent_card_url", "agent_card_json"];

pub(super) struct Gemini;

impl HostRules for Gemini {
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
        let is_remote = agent.get("kind").and_then(Node::string) == Some("remote")
            || CARDS.iter().any(|key| agent.get(key).is_some());
        if is_remote {
            keys::check_part(cx, target, agent, anchor, &target.profile.keys, None);
        } else {
            report(
                cx,
                target,
                frontmatter::MISSING_KEY,
                anchor,
                "this item has no agent card, and a list may hold only remote agents",
                &refuses,
            )
            .help("add `agent_card_url`, or give a local agent a file of its own");
        }
    }
    for agent in data.items().iter().chain([data]) {
        if let Some(card) = agent
            .get("agent_card_json")
            .filter(|card| card.string().is_some_and(|text| !json::parse(text).problems.is_empty()))
        {
            report(
                cx,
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
            report(
                cx,
                target,
                frontmatter::MISSING_KEY,
                scheme.span(),
                "`value` is missing, which this scheme needs",
                &refuses,
            );
        }
    }
}
