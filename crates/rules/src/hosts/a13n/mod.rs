//! a13n: plugins, agents, and the limits of its readers.

mod agent;
mod plugin;
mod roster;

use std::sync::Arc;

use agent::refine;
use plugin::UNINSTALLABLE_PLUGIN;
use roster::{BROKEN_ROSTER, Roster, SKILLS_SWITCHED_OFF, check_across};
use skillsift_hosts::{Defect, Outcome};
use skillsift_model::{Document, Target, path, words};
use skillsift_syntax::{Node, Span, lines};

use super::interface::{HostRules, Links};
use crate::too_large::FILE_TOO_LARGE;
use crate::{Cause, Context, Finding, Part, Rule, Summary, frontmatter, load};

pub(super) struct A13n;

impl HostRules for A13n {
    fn rules(&self) -> &'static [&'static Rule] {
        &[UNINSTALLABLE_PLUGIN, BROKEN_ROSTER, SKILLS_SWITCHED_OFF]
    }

    fn check<'a>(&self, cx: &mut Context<'a>, target: &'a Target) {
        match target.profile.name.as_str() {
            "skill" | "explicit-skill" => return check_skill(cx, target),
            "agent" => agent::check_tool_names(cx, target),
            "yaml-agent" => agent::check(cx, target),
            "marketplace" => plugin::check_marketplace(cx, target),
            "plugin" => plugin::check(cx, target),
            _ => {}
        }
        check_tree(cx, target);
        check_ending(cx, target);
    }

    fn parts<'a>(&self, document: &'a Document<'a>, _: &Target) -> Vec<Part<'a>> {
        Part::prompt(document, "instructions")
    }

    fn links(&self, cx: &Context<'_>, target: &Target) -> Option<Links> {
        // Rosters name Markdown agents and skills too, so each file takes part.
        let roster = (target.profile.name == "yaml-agent").then(|| Roster::of(cx));
        Some(Arc::new(roster))
    }

    fn check_across(&self, summaries: &[&Summary]) -> Vec<Finding> {
        let rosters = summaries.iter().filter_map(|&summary| {
            Some((summary, summary.links.as_ref()?.downcast_ref::<Option<Roster>>()?.as_ref()?))
        });
        check_across(&rosters.collect::<Vec<_>>(), summaries)
    }

    fn refine(&self, cx: &Context<'_>, findings: &mut Vec<Finding>) {
        if cx.item.kind == skillsift_hosts::Kind::Agent {
            refine(cx.document, findings);
        }
    }
}

fn check_ending(cx: &mut Context<'_>, target: &Target) {
    // In a root, the shared rules have judged the file's name.
    if target.root_match.is_none() && cx.item.path.ends_with(".yml") {
        let what = format!("the file is named {}", words::code(path::name(&cx.item.path)));
        cx.report_defect(load::NEVER_FOUND, Span::default(), what, Defect::FileName)
            .help("end its name in `.yaml`");
    }
}

/// a13n reads only so far in search of a skill's frontmatter.
fn check_skill(cx: &mut Context<'_>, target: &Target) {
    let Some(block) = &cx.document.frontmatter else { return };
    let (text, figures) = (cx.document.text(), &target.profile.figures);
    let outcome = Outcome::skip("skips the skill");
    let (closing_line, limit) = (lines(text, block.yaml).count() + 2, figures["closing-line"]);
    if let Some(close) = block.close.filter(|_| closing_line > limit) {
        let what = format!(
            "the frontmatter ends on line {}, and the limit is {limit}",
            words::number(closing_line)
        );
        cx.report_for(target, frontmatter::OVER_LIMIT, close, what, &outcome)
            .help("move text into the body");
    }
    let limit = figures["line-length"];
    let is_long = |line: &Span| line.len() > limit && text[*line].chars().count() > limit;
    if let Some(line) = lines(text, block.yaml).map(|(line, _)| line).find(is_long) {
        let mut entries = cx.document.data().entries().iter().map(|entry| entry.span());
        let field = entries.find(|entry| entry.overlaps(line)).unwrap_or(line);
        let what = format!("this line is over the limit of {} characters", words::number(limit));
        cx.report_for(target, frontmatter::OVER_LIMIT, line, what, &outcome)
            .unless(Cause::Rule(frontmatter::OVER_LIMIT), field)
            .help("wrap it");
    }
}

fn check_tree(cx: &mut Context<'_>, target: &Target) {
    let (data, mut nodes) = (cx.document.data(), 0);
    data.walk(&mut |node| nodes += 1 + node.entries().len());
    for (size, figure, unit) in [(nodes, "nodes", "nodes"), (nesting(data), "nesting", "levels")] {
        if let Some(what) = over_limit("the YAML", size, unit, target.profile.figures[figure])
            && let Some(outcome) = target.on(Defect::TooLarge)
        {
            cx.report_for(target, FILE_TOO_LARGE, Span::default(), what, outcome);
        }
    }
}

fn over_limit(subject: &str, size: usize, unit: &str, limit: usize) -> Option<String> {
    (size > limit).then(|| {
        let [size, limit] = [size, limit].map(words::number);
        format!("{subject} has {size} {unit}, and the limit is {limit}")
    })
}

/// How many lists and maps enclose the deepest value.
fn nesting(node: &Node<'_>) -> usize {
    let below = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    usize::from(node.is_list() || node.is_map()) + below.map(nesting).max().unwrap_or(0)
}
