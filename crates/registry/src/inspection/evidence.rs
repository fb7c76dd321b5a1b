//! From what the analyzer says of an item to what a record or a review shows of it.

use rustc_hash::FxHashMap;
use skillsift_analyzer::Checked;
use skillsift_hosts::Severity;
use skillsift_model::setup::Trigger;
use skillsift_model::{Location, path};
use skillsift_report::JsonFinding;
use skillsift_rules::{Category, Finding, Profile, Started};

use super::Inspection;
use crate::behaviours::Behaviours;
use crate::passage::MaskedFile;
use crate::record::{Evidence, NotScreened, StartLine, is_flag, payload, quoted};

/// What each hook, server or setting does, by the place where its value starts. A finding on a
/// server marks only its `command`, such as `"sh"`, which says little without the arguments.
struct Actions<'a>(FxHashMap<(&'a str, usize), &'a str>);

impl<'a> Actions<'a> {
    fn of(started: &'a [Started]) -> Self {
        let set_up = started.iter().filter(|it| it.trigger != Trigger::Load);
        Self(set_up.map(|it| ((&*it.location.path, it.location.span.start), &*it.action)).collect())
    }

    fn at(&self, location: &Location) -> Option<&'a str> {
        self.0.get(&(&*location.path, location.span.start)).copied()
    }
}

impl Inspection<'_> {
    pub(super) fn behaviours(&self, checked: Checked) -> Behaviours {
        let (mount, profile) = (self.mount, checked.profile.unwrap_or_default());
        let Profile { effects, hosts, started, allowed, not_screened } = profile;
        let actions = Actions::of(&started);
        let evidence = |location: &Location, text: Option<&str>| {
            let excerpt =
                quoted(text.or(actions.at(location)).or(marked(location)).unwrap_or_default());
            Evidence { path: mount.show(&location.path), line: location.start.line + 1, excerpt }
        };
        let start = |started: &Started| {
            let name = match &started.trigger {
                Trigger::Hook { event, matcher: Some(matcher) } if !matcher.is_empty() => {
                    format!("{event}({matcher})")
                }
                trigger => trigger.name()?.to_owned(),
            };
            let Evidence { path, line, excerpt } =
                evidence(&started.location, Some(&started.action));
            let kind = started.trigger.kind().to_owned();
            Some(StartLine { path, line, kind, name: quoted(&name), action: excerpt })
        };
        let mut behaviours = Behaviours {
            effects: effects.iter().map(|(effect, at)| (*effect, evidence(at, None))).collect(),
            contacts: hosts.iter().map(|(host, at)| (quoted(host), evidence(at, None))).collect(),
            load_commands: started
                .iter()
                .map(|it| evidence(&it.location, Some(&it.action)))
                .collect(),
            starts: started.iter().filter_map(start).collect(),
            scripts: started.iter().flat_map(|it| it.scripts.clone()).collect(),
            permissions: allowed.iter().map(|(rule, at)| evidence(at, Some(rule))).collect(),
            not_screened: not_screened
                .into_iter()
                .map(|it| NotScreened {
                    path: mount.show(&it.path),
                    reason: it.reason,
                    may_run: it.may_run,
                })
                .collect(),
            ..Behaviours::default()
        };
        let findings = self.sifted(checked.findings);
        for of_file in findings.chunk_by(|a, b| a.location.path == b.location.path) {
            self.add_findings(of_file, &actions, &mut behaviours);
        }
        behaviours.list_unread_files();
        behaviours
    }

    /// What the operator's configuration leaves of the findings, those of screening with pins.
    fn sifted(&self, mut findings: Vec<Finding>) -> Vec<Finding> {
        let Self { config, config_file, mount, .. } = self;
        // Nobody fixes a stranger's files in place.
        findings.iter_mut().for_each(|finding| finding.fix = None);
        let needs_sifting = |finding: &Finding| {
            config_file.is_some()
                || finding.rule.category == Category::Screening && finding.severity > Severity::Note
        };
        if !findings.iter().any(needs_sifting) {
            return findings;
        }
        let mut findings = config.sift(&mount.confined(), findings, []).findings;
        // The operator knows a file of an archive by the path that is shown for it.
        findings.retain(|finding| {
            let below = path::below(&finding.location.path, &mount.root).unwrap_or_default();
            let accepts = |pin: &String| config.accepts(&path::join(&mount.place, below), pin);
            !finding.pin.as_ref().is_some_and(accepts)
        });
        findings
    }

    /// Adds the findings of one file, and the evidence for each flag.
    fn add_findings(
        &self,
        findings: &[Finding],
        actions: &Actions<'_>,
        behaviours: &mut Behaviours,
    ) {
        let (mount, mut file) = (self.mount, None);
        // Masking may miss a secret's other half on the next line, so no more of the file is shown.
        let holds_secret = findings.iter().any(|finding| finding.rule.name == "exposed-secret");
        for finding in findings {
            let location = &finding.location;
            let mut shown = JsonFinding::new(finding, &mount.root);
            shown.path = mount.show(&location.path);
            for (shown, related) in shown.related.iter_mut().zip(&finding.related) {
                shown.path = mount.show(&related.location.path);
            }
            if let Some(marked) = marked(location).filter(|_| is_flag(&shown)) {
                let action = actions.at(location);
                shown.payload = Some(payload(action.unwrap_or(marked)));
                if let Some(action) = action.filter(|action| !marked.contains(action)) {
                    shown.excerpt = Some(quoted(action));
                }
                let read = || MaskedFile::read(&self.tree, &location.path);
                if let Some(file) = file.get_or_insert_with(read) {
                    let mut span = file.span(location);
                    if let Some(action) = action {
                        span = file.through_arguments(span, action);
                    } else if span.len() > marked.len() {
                        shown.payload = Some(payload(file.text(span)));
                    }
                    let mut ends = file.ends(&shown, span);
                    if let Some((host, line)) = ends.host.take() {
                        let seen =
                            Evidence { path: shown.path.clone(), line, excerpt: quoted(marked) };
                        behaviours.contacts.entry(quoted(&host)).or_insert(seen);
                    }
                    let passage = (!holds_secret).then(|| file.passage(&shown, span, ends));
                    behaviours.passages.extend(passage);
                }
            }
            behaviours.findings.push(shown);
        }
    }
}

/// The text of a location, as far as its excerpt goes.
fn marked(location: &Location) -> Option<&str> {
    let excerpt = location.excerpt.as_ref()?;
    excerpt.text.get(excerpt.mark.start..excerpt.mark.end).filter(|text| !text.is_empty())
}
