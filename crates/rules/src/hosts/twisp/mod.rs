//! Twisp: skill actions and the agents that refer to them.

mod across;
mod definitions;

use std::sync::Arc;

use across::{INPUT_TO_SKILL, OVERRIDDEN_PIN, check_across};
use definitions::Definitions;
use skillsift_hosts::{Format, Kind, Outcome, Severity};
use skillsift_model::hosts::twisp::{Action, actions};
use skillsift_model::{Document, Edit, Target, words};
use skillsift_syntax::{Node, Span, Style, Value, json};

use super::interface::{HostRules, Links};
use crate::manifest::keys;
use crate::{Context, Finding, Part, Rule, Summary, advice, declare_rule, frontmatter};

declare_rule! {
    /// Finds a Twisp agent that refers to a skill without a version.
    ///
    /// ## Why it matters
    /// Twisp resolves such a reference again on every turn, so an edit of the skill changes the agent
    /// at once. Pin it where guidance must change only through an edit of the agent.
    ///
    /// ## Example
    /// ```graphql title="agent.graphql"
    /// mutation { actions { createAction(input: {
    ///   name: "clerk", kind: "agent", skills: [{ name: "close-books" }]
    /// }) { actionId } } }
    /// ```
    ///
    /// ## Instead
    /// ```graphql title="agent.graphql"
    /// mutation { actions { createAction(input: {
    ///   name: "clerk", kind: "agent", skills: [{ name: "close-books", version: 3 }]
    /// }) { actionId } } }
    /// ```
    UNPINNED_SKILL, "unpinned-skill", Advice
}

pub(super) struct Twisp;

impl HostRules for Twisp {
    fn rules(&self) -> &'static [&'static Rule] {
        &[OVERRIDDEN_PIN, UNPINNED_SKILL, INPUT_TO_SKILL]
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        // What follows a syntax error is a guess, and a field that seems to be missing may not be.
        let is_broken = cx.document.parsed().is_some_and(|parsed| !parsed.problems.is_empty());
        if !holds_actions(target) || is_broken {
            return;
        }
        for action in actions(cx.document) {
            if action.is_skill() {
                check_skill(cx, target, action);
            } else if let Some(agent) = action.agent() {
                check_agent(cx, target, agent);
            }
        }
    }

    fn parts<'a>(&self, document: &'a Document<'a>, _: &Target) -> Vec<Part<'a>> {
        let mut entries = Vec::new();
        for action in actions(document) {
            entries.extend(action.input.entry("description"));
            entries.extend(action.agent().and_then(|agent| agent.entry("prompt")));
            let Some(skill) = action.input.get("skill") else { continue };
            entries.extend(skill.entry("instructions"));
            entries.extend(list(skill, "examples").iter().flat_map(Node::entries));
        }
        entries.retain(|entry| entry.value.string().is_some() && entry.value.style != Style::Plain);
        entries.into_iter().map(|entry| Part { entry, is_skill: false }).collect()
    }

    fn holds(&self, cx: &Context<'_>) -> Vec<(Kind, String)> {
        let held = actions(cx.document).into_iter().filter_map(|action| {
            let kind = match action.is_skill() {
                true => Kind::Skill,
                false => action.agent().map(|_| Kind::Agent)?,
            };
            let name = action.input.get_string("name").unwrap_or("(unnamed)");
            Some((kind, name.to_owned()))
        });
        held.collect()
    }

    fn links(&self, cx: &Context<'_>, target: &Target) -> Option<Links> {
        holds_actions(target).then(|| Arc::new(Definitions::of(cx.item, cx.document)) as Links)
    }

    fn check_across(&self, summaries: &[&Summary]) -> Vec<Finding> {
        let links = summaries.iter().filter_map(|summary| summary.links.as_ref()?.downcast_ref());
        check_across(&links.collect::<Vec<_>>())
    }
}

fn holds_actions(target: &Target) -> bool {
    matches!(target.profile.name.as_str(), "document" | "variables")
}

/// The items under `key`. GraphQL takes a single value for a list of one.
fn list<'a>(map: &'a Node<'a>, key: &str) -> &'a [Node<'a>] {
    match map.get(key) {
        Some(node) if node.is_list() => node.items(),
        Some(node) if node.value != Value::Null => std::slice::from_ref(node),
        _ => &[],
    }
}

/// What a tool entry or a skill reference names, also where it is a bare string.
fn name_of<'a>(item: &'a Node<'a>) -> Option<&'a Node<'a>> {
    Some(item.get("name").unwrap_or(item)).filter(|name| name.string().is_some())
}

fn check_skill<'a>(cx: &mut Context<'a>, target: &'a Target, action: Action<'_>) {
    keys::check_part(
        cx,
        target,
        action.input,
        action.anchor(),
        &target.host.files["skill-action"].keys,
        None,
    );
    if let Some(description) = action.input.get("description") {
        advice::check_description(cx, description);
    }
    if let Some(kind) = action.input.get("kind").filter(|kind| kind.style == Style::Plain) {
        let outcome = Outcome::new(Severity::Warning, "documents it as a string");
        cx.report_for(
            target,
            frontmatter::WRONG_TYPE,
            kind.span,
            "`kind` is an enum value",
            &outcome,
        )
        .help("put it in quotes")
        .safe_fix("Quote the value", Edit::replace(kind.span, "\"skill\""));
    }
    if let Some(skill) = action.input.get("skill") {
        check_entries(cx, target, list(skill, "tools"));
    }
}

fn check_agent<'a>(cx: &mut Context<'a>, target: &'a Target, agent: &Node<'_>) {
    let shape = &target.host.files["agent-action"];
    keys::check_part(cx, target, agent, Span::at(agent.span.start, 1), &shape.keys, None);
    let references = list(agent, "skills");
    check_entries(cx, target, references);

    let preloads = references.iter().filter_map(|reference| reference.entry("preload"));
    let preloads: Vec<_> = preloads.filter(|entry| entry.value.boolean() == Some(true)).collect();
    let limit = shape.figures["preloads"];
    if let Some(first_over) = preloads.get(limit) {
        let what = format!("{} skills are preloaded, and the limit is {limit}", preloads.len());
        let outcome = Outcome::new(Severity::Error, "does not accept the action");
        cx.report_for(target, frontmatter::OVER_LIMIT, first_over.span(), what, &outcome)
            .help("preload only the guidance that every turn needs");
    }
    for name in references.iter().filter(|one| one.get("version").is_none()).filter_map(name_of) {
        let message = format!(
            "{} has no `version`, so Twisp uses the latest on every turn",
            words::code(name.string().unwrap_or_default())
        );
        cx.report(UNPINNED_SKILL, Severity::Note, name.inner_span(), message);
    }
}

/// A skill's tools or an agent's skills.
fn check_entries<'n>(cx: &mut Context<'_>, target: &Target, items: &'n [Node<'n>]) {
    let key = if cx.document.format == Format::Json { "\"name\"" } else { "name" };
    for (item, name) in items.iter().filter_map(|item| Some((item, item.string()?))) {
        let wrapped = format!("{{ {key}: {} }}", json::quote(name));
        let outcome =
            Outcome::new(Severity::Warning, "documents each entry as an object with `name`");
        cx.report_for(
            target,
            frontmatter::WRONG_TYPE,
            item.span,
            "this entry is a bare string",
            &outcome,
        )
        .help(format!("write {}", words::code(&wrapped)))
        .safe_fix("Wrap it in an object", Edit::replace(item.span, wrapped));
    }
    let outcome = Outcome::new(Severity::Warning, "does not document which entry counts");
    keys::check_repeats(cx, target, items, name_of, keys::Case::Matters, &outcome);
}
