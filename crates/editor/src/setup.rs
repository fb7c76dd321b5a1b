//! What hooks, settings and MCP configuration refer to: scripts, skills, agents, events and variables.

use skillsift_hosts::{Event, Host, Kind, Switched, Variable};
use skillsift_model::setup::{Setup, hooks};
use skillsift_model::snapshot::EntryKind;
use skillsift_syntax::Span;

use crate::Page;
use crate::names::{AGENT, INVOCABLE, is_name_character};

/// A path that leads to something.
pub(crate) struct PathUse {
    pub span: Span,
    pub target: String,
    pub kind: EntryKind,
}

pub(crate) fn kinds_switched(of: Switched) -> Option<&'static [Kind]> {
    match of {
        Switched::Skill => Some(INVOCABLE),
        Switched::Agent => Some(AGENT),
        _ => None,
    }
}

/// The matcher of `SubagentStop` holds agents' names.
pub(crate) fn matches_agents(event: &str) -> bool {
    event.to_ascii_lowercase().starts_with("subagent")
}

impl Page<'_> {
    pub(crate) fn setup(&self) -> Setup {
        match self.is_main() {
            true => Setup::of(self.editor.tree, self.item(), self.document, &self.targets),
            false => Setup::default(),
        }
    }

    /// The paths in text, and the scripts that commands start.
    pub(crate) fn path_uses(&self) -> Vec<PathUse> {
        let written = self.file_references().into_iter();
        let mut uses: Vec<_> =
            written.map(|it| PathUse { span: it.span, target: it.target, kind: it.kind }).collect();
        for script in self.setup().scripts() {
            if let Some(target) = script.found.clone() {
                uses.retain(|it| !it.span.overlaps(script.span));
                uses.push(PathUse { span: script.span, target, kind: EntryKind::File });
            }
        }
        uses
    }

    /// The skills and agents that a setting switches, or that a hook's matcher selects.
    pub(crate) fn names_in_setup(&self) -> Vec<(Span, &'static [Kind])> {
        let text = self.text();
        let switches = self.setup().switches.into_iter();
        let named = switches.filter(|it| it.name.as_deref() == Some(&text[it.span]));
        let mut found: Vec<_> =
            named.filter_map(|it| Some((it.span, kinds_switched(it.of)?))).collect();
        let events = hooks::events(self.document.data()).filter(|event| matches_agents(&event.key));
        for matcher in events.flat_map(|it| it.value.items()).filter_map(|it| it.get("matcher")) {
            let words = text[matcher.inner_span()].split(|c| !is_name_character(c));
            found.extend(words.filter(|it| !it.is_empty()).map(|it| (Span::of(text, it), AGENT)));
        }
        found
    }

    /// What the page's hosts say of the event that `keys` lead to or through.
    pub(crate) fn events(&self, keys: &[&str]) -> Vec<(&'static Host, &'static Event)> {
        let ["hooks", name, ..] = keys else { return Vec::new() };
        let hosts = self.readers().into_iter().map(|(host, _)| host);
        hosts.filter_map(|host| Some((host, host.hooks.events.get(*name)?))).collect()
    }

    /// The variables that a command of a hook or of a server has, by name.
    pub(crate) fn command_variables(
        &self,
    ) -> Vec<(&'static Host, &'static str, &'static Variable)> {
        let mut found = Vec::new();
        for (host, profile) in self.readers() {
            let of_servers = profile.setup.servers.iter().flat_map(|servers| &servers.variables);
            let of_hooks =
                host.hooks.variables.iter().filter(|_| profile.keys.contains_key("hooks"));
            found.extend(of_hooks.chain(of_servers).map(|(name, it)| (host, name.as_str(), it)));
        }
        found
    }
}
