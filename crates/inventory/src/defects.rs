//! What the errors in a host's settings, hooks and MCP files do to its set-up.

use skillsift_analyzer::check;
use skillsift_hosts::{HostId, Severity};
use skillsift_model::setup::{SetupFile, Start, Trigger};
use skillsift_model::{HostChoice, Item, Tree};
use skillsift_rules::{Category, Finding, Settings};

use super::State;

pub(super) struct Defects {
    host: HostId,
    errors: Vec<Finding>,
}

impl Defects {
    /// Of the project's and the user's own files among `items`.
    pub(super) fn find(tree: &Tree, host: HostId, items: &[Item]) -> Self {
        let hosts = HostChoice::Named([host].into_iter().collect());
        let settings = Settings { hosts, ..Settings::default() };
        let own = items.iter().filter(|item| {
            item.package().is_none() && item.found_in().any(|root| root.host.id == host)
        });
        let mut errors: Vec<_> =
            own.flat_map(|item| check(tree, &settings, item).findings).collect();
        errors
            .retain(|it| it.severity == Severity::Error && it.rule.category != Category::Screening);
        Finding::sort(&mut errors);
        Self { host, errors }
    }

    /// The first error of each file that the host refuses as a whole.
    pub(super) fn refusals(&self) -> impl Iterator<Item = &Finding> {
        let files = self.errors.chunk_by(|a, b| a.location.path == b.location.path);
        files.filter_map(|errors| errors.iter().find(|it| it.skipped_by.contains(self.host)))
    }

    /// How a hook or a server stands and why, if an error is about it or about its whole file.
    pub(super) fn of(&self, file: &SetupFile, start: &Start) -> Option<(State, String)> {
        let is_about_it = |finding: &&Finding| {
            let span = finding.location.span;
            let marked = file.text.get(span.range()).unwrap_or_default().trim_matches('"');
            span.overlaps(start.span)
                || match &start.trigger {
                    Trigger::Hook { event, matcher } => {
                        event == marked || matcher.as_deref() == Some(marked)
                    }
                    Trigger::Server { name_span, .. } => span.overlaps(*name_span),
                    _ => false,
                }
        };
        let in_file = |finding: &&Finding| finding.location.path == file.path;
        let refusal = self.refusals().find(in_file).map(|it| (State::Skipped, it));
        let own = || Some((State::Misread, self.errors.iter().filter(in_file).find(is_about_it)?));
        refusal.or_else(own).map(|(state, finding)| (state, finding.message.clone()))
    }
}
