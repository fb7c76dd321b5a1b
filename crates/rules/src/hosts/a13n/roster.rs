//! Comparing the agents, roles and skills of one a13n configuration.

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::{HostId, Kind, Severity};
use skillsift_model::hosts::a13n::included_subagents;
use skillsift_model::{Location, path, suggest, words};
use skillsift_syntax::{Node, Span};

use super::agent::is_skills;
use crate::collision::UNRESOLVED_REFERENCE;
use crate::manifest::MAX_CANDIDATES;
use crate::{Context, Finding, LoadStatus, Rule, Summary, declare_rule};

declare_rule! {
    /// Finds an a13n agent whose `subagents` form a cycle or share a name.
    ///
    /// ## Why it matters
    /// A parent delegates by name, so a13n cannot compose an agent with two children of one name,
    /// the built-in roles of `subagents.include` among them. Agents that select each other in a circle
    /// keep the whole configuration from loading.
    ///
    /// ## Example
    /// ```yaml title="agents/clerk.yaml"
    /// schema_version: "1"
    /// kind: agent
    /// id: agent-clerk
    /// name: Clerk
    /// subagents:
    ///   - agent: agent-clerk
    /// ```
    ///
    /// ## Instead
    /// ```yaml title="agents/clerk.yaml"
    /// schema_version: "1"
    /// kind: agent
    /// id: agent-clerk
    /// name: Clerk
    /// ```
    BROKEN_ROSTER, "broken-roster", Collision
}

declare_rule! {
    /// Finds an a13n agent that cannot see the skills of its project.
    ///
    /// ## Why it matters
    /// a13n discovers skills only for an agent that lists `capability: skills`. It is a warning where
    /// no agent of the configuration does, and a note where only some go without.
    ///
    /// ## Example
    /// ```yaml title="agents/clerk.yaml" host="a13n"
    /// schema_version: "1"
    /// kind: agent
    /// id: agent-clerk
    /// name: Clerk
    /// ```
    ///
    /// ```markdown title=".agents/skills/refunds/SKILL.md"
    /// ---
    /// name: refunds
    /// description: Decides refunds. Use when a customer asks for money back.
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```yaml title="agents/clerk.yaml"
    /// schema_version: "1"
    /// kind: agent
    /// id: agent-clerk
    /// name: Clerk
    /// capabilities:
    ///   - capability: skills
    /// ```
    SKILLS_SWITCHED_OFF, "skills-switched-off", Load
}

/// What is kept of an agent for comparing it with others.
#[derive(Clone, Debug)]
pub struct Roster {
    /// The configuration's folder.
    home: String,
    project: String,
    /// The configuration's own file is there, so every agent of it has been seen.
    is_whole: bool,
    children: Vec<Child>,
    /// The built-in roles that it gets too.
    included: Vec<String>,
    /// Where `capability: skills` is missing, if it is.
    lacks_skills: Option<Location>,
}

#[derive(Clone, Debug)]
struct Child {
    id: String,
    is_agent: bool,
    location: Location,
}

impl Roster {
    pub(in crate::hosts) fn of(cx: &Context<'_>) -> Self {
        let (file, data, home) =
            (&cx.document.file, cx.document.data(), path::folder(cx.item.folder()));
        let list = |key| data.get_items(key).iter();
        let child = |entry: &Node<'_>| {
            let (node, prefix) = entry
                .get("agent")
                .map(|node| (node, "agent-"))
                .or(entry.get("markdown").map(|node| (node, "subagent-")))?;
            let id = node.string().filter(|id| id.starts_with(prefix))?.to_owned();
            Some(Child {
                id,
                is_agent: prefix == "agent-",
                location: file.locate(node.inner_span()),
            })
        };
        let included = included_subagents(cx.tree, home);
        let anchor = data.entry("capabilities").map_or(Span::default(), |entry| entry.key_span);
        Self {
            home: home.to_owned(),
            project: cx.item.boundary.to_string(),
            is_whole: !cx.item.is_tentative(),
            children: list("subagents").filter_map(child).collect(),
            included,
            lacks_skills: (!list("capabilities").any(is_skills)).then(|| file.locate(anchor)),
        }
    }
}

fn on_a13n(summary: &Summary) -> Option<&LoadStatus> {
    summary.statuses.iter().find(|status| status.target.id() == HostId::A13n)
}

pub(in crate::hosts) fn check_across(
    agents: &[(&Summary, &Roster)],
    all: &[&Summary],
) -> Vec<Finding> {
    if agents.is_empty() {
        return Vec::new();
    }
    let others: Vec<_> =
        all.iter().filter_map(|&summary| Some((summary, on_a13n(summary)?))).collect();
    let mut agents = agents.to_vec();
    agents.sort_by_key(|(summary, roster)| (&roster.home, &summary.path));
    let mut findings = Vec::new();
    for agents in agents.chunk_by(|a, b| a.1.home == b.1.home) {
        let mut configuration = Configuration::new(agents, &others, &mut findings);
        agents.iter().for_each(|(_, roster)| configuration.check_children(roster));
        configuration.check_cycles();
        configuration.check_skills(&others);
    }
    findings
}

struct Configuration<'a> {
    agents: &'a [(&'a Summary, &'a Roster)],
    /// Places in `agents`, by ID.
    by_id: FxHashMap<&'a str, usize>,
    /// The names of roles, by ID.
    roles: FxHashMap<&'a str, &'a str>,
    findings: &'a mut Vec<Finding>,
}

impl<'a> Configuration<'a> {
    fn new(
        agents: &'a [(&'a Summary, &'a Roster)],
        others: &[(&'a Summary, &'a LoadStatus)],
        findings: &'a mut Vec<Finding>,
    ) -> Self {
        let ids = agents
            .iter()
            .enumerate()
            .filter_map(|(index, (summary, _))| Some((&*on_a13n(summary)?.identity, index)));
        let roles =
            others.iter().copied().filter(|(_, status)| status.target.profile.name == "agent");
        let (in_plugins, local): (Vec<_>, Vec<_>) =
            roles.partition(|(_, status)| status.target.package().is_some());
        let local = local
            .into_iter()
            .filter(|(summary, _)| path::is_within(&summary.path, &agents[0].1.home));
        // A local role comes later, and so replaces a plugin's of the same ID.
        let roles = in_plugins
            .into_iter()
            .chain(local)
            .map(|(summary, status)| (&*status.identity, &*summary.name));
        Self { agents, by_id: ids.collect(), roles: roles.collect(), findings }
    }

    fn report(
        &mut self,
        rule: &'static Rule,
        severity: Severity,
        at: &Location,
        message: String,
    ) -> &mut Finding {
        self.findings.push_mut(Finding::new(rule, severity, at.clone(), message)).host(HostId::A13n)
    }

    fn check_children(&mut self, roster: &'a Roster) {
        let mut names: FxHashMap<&str, Option<&Child>> =
            roster.included.iter().map(|name| (&**name, None)).collect();
        for child in &roster.children {
            let name = match child.is_agent {
                true => self.by_id.contains_key(&*child.id).then_some(&*child.id),
                false => self
                    .roles
                    .get(&*child.id)
                    .copied()
                    .or(child.id.strip_prefix("subagent-builtin-")),
            };
            let Some(name) = name else {
                self.report_unknown(roster, child);
                continue;
            };
            let Some(earlier) = names.insert(name, Some(child)) else { continue };
            let other =
                if earlier.is_some() { "an earlier child" } else { "an included built-in role" };
            let message = format!(
                "{other} is named {} too: a13n cannot compose the agent",
                words::code(name)
            );
            let finding = self.report(BROKEN_ROSTER, Severity::Error, &child.location, message);
            finding.help("rename one of them, or select only one");
            earlier.inspect(|earlier| {
                _ = finding.related(earlier.location.clone(), "the earlier child")
            });
        }
    }

    fn report_unknown(&mut self, roster: &Roster, child: &Child) {
        let mut ids: Vec<&str> = match child.is_agent {
            true => self.by_id.keys().copied().take(MAX_CANDIDATES).collect(),
            false => self.roles.keys().copied().take(MAX_CANDIDATES).collect(),
        };
        ids.sort_unstable();
        let near = suggest::nearest(&child.id, ids);
        let has_siblings = self.agents.len() > 1;
        let (noun, severity, does) = match child.is_agent {
            true if roster.is_whole => {
                ("agent", Severity::Error, "fails to load the whole configuration")
            }
            true if has_siblings => {
                ("agent", Severity::Warning, "fails to load a configuration without it")
            }
            true => ("agent", Severity::Note, "fails to load a configuration without it"),
            false if near.is_some() => ("role", Severity::Warning, "cannot compose the agent"),
            false => (
                "role",
                Severity::Note,
                "cannot compose the agent unless an installed plugin has the role",
            ),
        };
        let message = format!("no {noun} here has the ID {}: a13n {does}", words::code(&child.id));
        let finding = self.report(UNRESOLVED_REFERENCE, severity, &child.location, message);
        near.map(|near| finding.suggest_instead(child.location.span, near));
    }

    /// A depth-first search, which reports each entry that leads back to an agent on its path.
    fn check_cycles(&mut self) {
        let (mut seen, mut on_path) = (FxHashSet::default(), FxHashSet::default());
        for start in 0..self.agents.len() {
            let mut path = Vec::from_iter(seen.insert(start).then_some((start, 0)));
            while let Some((agent, next)) = path.pop() {
                let Some(child) = self.agents[agent].1.children.get(next) else {
                    on_path.remove(&agent);
                    continue;
                };
                on_path.insert(agent);
                path.push((agent, next + 1));
                match self.by_id.get(&*child.id) {
                    Some(other) if on_path.contains(other) => {
                        let message = format!(
                            "{} leads back to this agent: a13n fails to load the whole configuration",
                            words::code(&child.id)
                        );
                        self.report(BROKEN_ROSTER, Severity::Error, &child.location, message)
                            .help("remove one entry of the cycle");
                    }
                    Some(&other) if seen.insert(other) => path.push((other, 0)),
                    _ => {}
                }
            }
        }
    }

    fn check_skills(&mut self, others: &[(&Summary, &LoadStatus)]) {
        let project = &self.agents[0].1.project;
        let is_skill = |summary: &Summary| {
            summary.kind == Kind::Skill && path::is_within(&summary.path, project)
        };
        if !others
            .iter()
            .any(|(summary, status)| is_skill(summary) && status.target.root_match.is_some())
        {
            return;
        }
        let lacking: Vec<_> =
            self.agents.iter().filter_map(|(_, roster)| roster.lacks_skills.as_ref()).collect();
        let severity =
            if lacking.len() == self.agents.len() { Severity::Warning } else { Severity::Note };
        for at in lacking {
            let message = "the project has skills, and this agent lacks their capability: a13n discovers none for it";
            self.report(SKILLS_SWITCHED_OFF, severity, at, message.to_owned())
                .help("add `- capability: skills` to `capabilities`");
        }
    }
}
