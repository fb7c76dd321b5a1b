//! In hooks and settings: events, matchers, and what a setting switches on or off.

use skillsift_hosts::{Host, Kind, Subject, Switched};
use skillsift_syntax::Span;

use super::{Completion, CompletionKind};
use crate::Page;
use crate::markup::describe_tool;
use crate::schema::Definition;
use crate::setup::{kinds_switched, matches_agents};

impl Page<'_> {
    /// What the matcher that `keys` lead to can select.
    pub(super) fn matcher_subjects(&self, keys: &[&str], word: Span) -> Vec<Completion> {
        if keys.get(1).is_some_and(|event| matches_agents(event)) {
            return self.names(&[Kind::Agent], word);
        }
        let mut found = Vec::new();
        for (host, event) in self.events(keys) {
            found.extend(
                event.values.iter().map(|it| Completion::new(CompletionKind::Value, it, word)),
            );
            if matches!(event.matches, Subject::Tool | Subject::AnyHostsTool) {
                found.extend(matched_tools(host, word));
            }
        }
        found
    }

    /// The names that go at `path`, if a setting there switches skills, agents or servers.
    pub(super) fn switched_names(
        &self,
        definition: &Definition,
        path: &[&str],
        word: Span,
    ) -> Vec<Completion> {
        let path = path.join("/");
        let switches = definition.profile.setup.switches.iter();
        let named = switches
            .filter(|it| it.at == path && (it.at.ends_with('*') || it.states.contains_key("*")));
        let offers = named.flat_map(|switch| match kinds_switched(switch.of) {
            Some(kinds) => self.names(kinds, word),
            None if switch.of == Switched::Server => self.servers(definition.host, word),
            None => Vec::new(),
        });
        offers.collect()
    }
}

fn matched_tools(host: &Host, word: Span) -> Vec<Completion> {
    let offer = |name: &String| {
        Completion::new(CompletionKind::Tool, name, word).detail(format!("{} tool", host.name))
    };
    if !host.hooks.tools.is_empty() {
        return host.hooks.tools.keys().map(offer).collect();
    }
    let current = host.tools.current().filter(|(_, tool)| !tool.category);
    current.map(|(name, tool)| offer(name).doc(describe_tool(name, host, tool))).collect()
}
