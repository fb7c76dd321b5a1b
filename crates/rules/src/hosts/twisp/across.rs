//! Comparing the Twisp actions of a project.
//!
//! The server may hold actions that no file shows, so what is merely absent here is a note.

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::{HostId, Severity};
use skillsift_model::{Edit, suggest, words};

use super::definitions::{Definition, Definitions, Named, Role};
use crate::manifest::MAX_CANDIDATES;
use crate::tools::UNCALLABLE_TOOL;
use crate::{Finding, Rule, collision, declare_rule};

declare_rule! {
    /// Notes a tool that a Twisp skill pins to one version and its agent lists with another.
    ///
    /// ## Why it matters
    /// The agent's entry wins, with its version, its fixed input and its approval. That is a fair way
    /// to override a skill, but the skill's instructions may have been written for its own version.
    ///
    /// ## Example
    /// ```graphql title="actions.graphql"
    /// mutation { actions {
    ///   a: createAction(input: { name: "close-books", kind: "skill",
    ///     skill: { tools: [{ name: "post_entry", version: 2 }] } }) { actionId }
    ///   b: createAction(input: { name: "clerk", kind: "agent", skills: [{ name: "close-books" }],
    ///     tools: [{ name: "post_entry", version: 1 }] }) { actionId }
    /// } }
    /// ```
    ///
    /// ## Instead
    /// ```graphql title="actions.graphql"
    /// mutation { actions {
    ///   a: createAction(input: { name: "close-books", kind: "skill",
    ///     skill: { tools: [{ name: "post_entry", version: 2 }] } }) { actionId }
    ///   b: createAction(input: { name: "clerk", kind: "agent", skills: [{ name: "close-books" }] }) { actionId }
    /// } }
    /// ```
    OVERRIDDEN_PIN, "overridden-pin", Tools
}

declare_rule! {
    /// Finds a call of `invokeAction` that passes input to a Twisp skill.
    ///
    /// ## Why it matters
    /// A skill does no work and takes no input: the call returns its instructions and its examples.
    /// Input suggests that a tool was meant.
    ///
    /// ## Example
    /// ```graphql title="actions.graphql"
    /// mutation { actions {
    ///   createAction(input: { name: "close-books", kind: "skill" }) { actionId }
    ///   invokeAction(name: "close-books", input: { month: 3 }) { output }
    /// } }
    /// ```
    ///
    /// ## Instead
    /// ```graphql title="actions.graphql"
    /// mutation { actions {
    ///   createAction(input: { name: "close-books", kind: "skill" }) { actionId }
    ///   invokeAction(name: "close-books", input: {}) { output }
    /// } }
    /// ```
    INPUT_TO_SKILL, "input-to-skill", Frontmatter
}

pub(in crate::hosts) fn check_across(documents: &[&Definitions]) -> Vec<Finding> {
    let mut documents = documents.to_vec();
    documents.sort_by_key(|document| &document.project);
    let projects = documents.chunk_by(|a, b| a.project == b.project);
    projects.flat_map(check_project).collect()
}

struct Project<'a> {
    /// By name and by ID.
    skills: FxHashMap<&'a str, &'a Definition>,
    /// For a skill's name, the agents that refer to it.
    users: FxHashMap<&'a str, Vec<&'a Definition>>,
    /// Tools that any action defines or lists.
    known_tools: FxHashSet<&'a str>,
    findings: Vec<Finding>,
}

fn check_project(documents: &[&Definitions]) -> Vec<Finding> {
    let all = || documents.iter().flat_map(|document| &document.actions);
    let with_role = |role| all().filter(move |action| action.role == role);
    let names =
        |role| with_role(role).filter_map(|action| action.name.as_deref()).collect::<Vec<_>>();
    let (skills, tools) = (names(Role::Skill), names(Role::Tool));
    let defined: FxHashSet<_> = all().filter_map(|action| action.name.as_deref()).collect();

    let listed = all().flat_map(|action| &action.tools).map(|tool| &*tool.name);
    let known_tools = listed.chain(tools.iter().copied()).collect();
    let mut project = Project {
        skills: FxHashMap::default(),
        users: FxHashMap::default(),
        known_tools,
        findings: Vec::new(),
    };
    for skill in with_role(Role::Skill) {
        project.skills.extend(skill.name.iter().chain(&skill.id).map(|name| (&**name, skill)));
    }
    for agent in with_role(Role::Agent) {
        agent
            .skills
            .iter()
            .for_each(|skill| project.users.entry(&skill.name).or_default().push(agent));
    }
    for action in all() {
        for (entries, noun, candidates) in
            [(&action.skills, "skill", &skills), (&action.tools, "tool", &tools)]
        {
            let undefined = entries.iter().filter(|entry| !defined.contains(&*entry.name));
            undefined.for_each(|entry| project.note_undefined(entry, noun, candidates));
        }
        match action.role {
            Role::Skill => project.check_instructions(action),
            Role::Agent => project.check_agent(action),
            Role::McpServer => project.check_server(action),
            Role::Tool | Role::Other => {}
        }
    }
    documents
        .iter()
        .flat_map(|document| &document.invocations)
        .for_each(|call| project.check_invocation(call));
    project.findings
}

impl Definition {
    fn tool(&self, name: &str) -> Option<&Named> {
        self.tools.get(self.tools.binary_search_by(|tool| tool.name.as_str().cmp(name)).ok()?)
    }

    fn may_have(&self, tool: &str) -> bool {
        self.has_unknown_tools || self.tool(tool).is_some()
    }
}

impl<'a> Project<'a> {
    fn report(
        &mut self,
        rule: &'static Rule,
        severity: Severity,
        at: &Named,
        message: String,
    ) -> &mut Finding {
        let finding = Finding::new(rule, severity, at.location.clone(), message);
        self.findings.push_mut(finding).host(HostId::Twisp)
    }

    /// The skills that `action` refers to and that are defined here, each with its reference.
    fn skills_of(&self, action: &'a Definition) -> Vec<(&'a Named, &'a Definition)> {
        action.skills.iter().filter_map(|one| Some((one, *self.skills.get(&*one.name)?))).collect()
    }

    /// A project that defines nothing of the sort keeps those elsewhere, and gets no note.
    fn note_undefined(&mut self, entry: &Named, noun: &str, candidates: &[&str]) {
        if candidates.is_empty() {
            return;
        }
        let message = format!(
            "no file here defines the {noun} {}, so Twisp must already have it",
            words::code(&entry.name)
        );
        let compared = if self.findings.len() < MAX_CANDIDATES { MAX_CANDIDATES } else { 0 };
        let finding = self.report(collision::UNRESOLVED_REFERENCE, Severity::Note, entry, message);
        if let Some(near) = suggest::nearest(&entry.name, candidates.iter().copied().take(compared))
        {
            finding.suggest_instead(entry.location.span, near);
        }
    }

    fn check_instructions(&mut self, skill: &Definition) {
        let users = skill
            .name
            .as_deref()
            .and_then(|name| self.users.get(name))
            .cloned()
            .unwrap_or_default();
        for mention in &skill.mentions {
            if !self.known_tools.contains(&*mention.name) || skill.may_have(&mention.name) {
                continue;
            }
            let lacks = |agent: &&&'a Definition| {
                !agent.may_have(&mention.name)
                    && !self
                        .skills_of(agent)
                        .iter()
                        .any(|(one, other)| one.preload && other.may_have(&mention.name))
            };
            let (severity, whose) = match users.iter().find(lacks) {
                Some(agent) => (
                    Severity::Warning,
                    format!(
                        "neither does the agent {}",
                        words::code(agent.name.as_deref().unwrap_or_default())
                    ),
                ),
                None if users.is_empty() => (Severity::Note, "no agent here does".to_owned()),
                None => continue,
            };
            let message = format!(
                "the skill does not list {}, and {whose}: Twisp does not offer the tool",
                words::code(&mention.name)
            );
            self.report(UNCALLABLE_TOOL, severity, mention, message)
                .help("add it to `skill.tools`");
        }
    }

    fn check_agent(&mut self, agent: &'a Definition) {
        let skills = self.skills_of(agent);
        for (reference, skill) in &skills {
            for pinned in skill.tools.iter().filter(|tool| tool.version.is_some()) {
                let is_variable = |tool: &Named| {
                    tool.version.as_ref().is_some_and(|version| version.starts_with('$'))
                };
                let differs = |own: &&Named| {
                    own.version != pinned.version && !is_variable(own) && !is_variable(pinned)
                };
                let Some(own) = agent.tool(&pinned.name).filter(differs) else { continue };
                let message = format!(
                    "the skill {} pins {} differently: Twisp uses the agent's entry",
                    words::code(&reference.name),
                    words::code(&own.name)
                );
                self.report(OVERRIDDEN_PIN, Severity::Note, own, message)
                    .related(pinned.location.clone(), "pinned here");
            }
        }
        for mention in agent.mentions.iter().filter(|mention| !agent.may_have(&mention.name)) {
            let bringing = skills.iter().filter(|(_, skill)| skill.tool(&mention.name).is_some());
            let bringing: Vec<_> = bringing.map(|(reference, _)| reference).collect();
            // A prompt that names the skill too is telling the model to load it first.
            let is_loaded = |one: &&&Named| {
                one.preload || agent.mentions.iter().any(|word| word.name == one.name)
            };
            if let Some(first) = bringing.first().filter(|_| !bringing.iter().any(is_loaded)) {
                let message = format!(
                    "{} comes with the skill {}: Twisp offers it only once that is loaded",
                    words::code(&mention.name),
                    words::code(&first.name)
                );
                self.report(UNCALLABLE_TOOL, Severity::Warning, mention, message)
                    .help("list the tool on the agent, or preload the skill");
            }
        }
    }

    fn check_server(&mut self, server: &'a Definition) {
        for (reference, skill) in self.skills_of(server) {
            if let Some(tool) = skill.tools.iter().find(|tool| !server.may_have(&tool.name)) {
                let message = format!(
                    "this skill uses {}, which the server does not list: Twisp gives an outside agent only the server's tools",
                    words::code(&tool.name)
                );
                self.report(UNCALLABLE_TOOL, Severity::Note, reference, message)
                    .related(tool.location.clone(), "listed here");
            }
        }
    }

    fn check_invocation(&mut self, call: &Named) {
        if self.skills.contains_key(&*call.name) {
            let message = format!(
                "{} is a skill, which Twisp loads with an empty input",
                words::code(&call.name)
            );
            self.report(INPUT_TO_SKILL, Severity::Warning, call, message)
                .help("pass `{}`")
                .unsafe_fix("Pass an empty input", Edit::replace(call.location.span, "{}"));
        }
    }
}
