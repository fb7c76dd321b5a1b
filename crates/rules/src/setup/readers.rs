//! The hosts that run a file's hooks or start its servers, and reporting what each does.

use std::borrow::Borrow;

use skillsift_hosts::{Capability, HookDefect, Kind, Outcome, Profile, Role, Severity};
use skillsift_model::Target;
use skillsift_syntax::{Entry, Span};

use crate::{Context, Finding, Rule, consequences};

/// Each target's profile is one that describes hooks, or servers. For a manifest that is the
/// profile of the package's own file for them.
#[derive(Default)]
pub(crate) struct Readers {
    pub targets: Vec<Target>,
}

impl Readers {
    /// Those of them that pass `test`.
    pub fn only(&self, test: impl Fn(&Target) -> bool) -> Self {
        Self { targets: self.targets.iter().filter(|target| test(target)).cloned().collect() }
    }

    pub fn of_hooks(cx: &Context<'_>) -> Self {
        if cx.item.kind != Kind::Hooks
            && cx.item.kind != Kind::Settings
            && cx.document.entry("hooks").is_none()
        {
            return Self::default();
        }
        let runs_them = |target: &Target| {
            let key = target.profile.keys_for(Role::Hooks).next();
            key.is_some_and(|(_, key)| {
                target.package().and(key.present_in_package.as_ref()).is_none()
            })
        };
        if cx.is_portable() {
            // The first host that has hooks in such a file speaks for the others.
            let all = skillsift_hosts::all().iter().filter_map(|host| cx.item.target(host.id));
            return Self { targets: all.filter(runs_them).take(1).collect() };
        }
        Self::with(cx, runs_them, |profile| profile.kind == Kind::Hooks)
    }

    pub fn of_servers(cx: &Context<'_>) -> Self {
        if cx.item.kind.has(Capability::Prose) {
            return Self::default();
        }
        let has_servers = |profile: &Profile| profile.setup.servers.is_some();
        Self::with(cx, |target| has_servers(target.profile), has_servers)
    }

    fn with(
        cx: &Context<'_>,
        reads: impl Fn(&Target) -> bool,
        describes: impl Fn(&Profile) -> bool,
    ) -> Self {
        let own = |target: &Target| match cx.item.kind {
            Kind::Manifest => {
                let alike = target.host.files.values().filter(|profile| describes(profile));
                let profile = alike.min_by_key(|profile| profile.packaged.is_none())?;
                Some(Target { profile, ..target.clone() })
            }
            _ => reads(target).then(|| target.clone()),
        };
        let mut targets: Vec<_> = cx.targets.iter().filter_map(own).collect();
        // A host that only visits another's folder does not set the standard for what is in it.
        if !cx.hosts_are_named() && !cx.targets.iter().all(Target::is_guest) {
            targets.retain(|target| cx.item.kind == Kind::Manifest || !target.is_guest());
        }
        Self { targets }
    }

    /// Reports `what`, with what each reader does about it, unless none minds.
    pub fn report<'c, 't, O: Borrow<Outcome>>(
        &'t self,
        cx: &'c mut Context<'_>,
        rule: &'static Rule,
        span: Span,
        what: impl AsRef<str>,
        outcome: impl Fn(&'t Target) -> Option<O>,
    ) -> &'c mut Finding {
        let found: Vec<_> = self.targets.iter().filter_map(|it| Some((it, outcome(it)?))).collect();
        let outcomes = found.iter().map(|(target, outcome)| (*target, outcome.borrow()));
        let Some((mut severity, hosts, does)) = consequences(outcomes) else {
            return cx.discard(rule);
        };
        // In a file that several hosts read, what suits one of them is there for that one.
        if found.len() < self.targets.len() && !cx.hosts_are_named() {
            severity = Severity::Note;
        }
        cx.report(rule, severity, span, format!("{}: {does}", what.as_ref())).hosts(hosts)
    }

    /// For a defect that is the same on every host.
    pub fn report_all<'c>(
        &self,
        cx: &'c mut Context<'_>,
        rule: &'static Rule,
        span: Span,
        what: impl AsRef<str>,
        (severity, does): (Severity, &str),
    ) -> &'c mut Finding {
        self.report(cx, rule, span, what, |_| Some(Outcome::new(severity, does)))
    }
}

pub(super) fn on(target: &Target, defect: HookDefect) -> Option<&'static Outcome> {
    target.host.hooks.on.get(&defect)
}

/// JSON has no comments, so authors write `"_comment": "..."`, which hosts pass over.
pub(super) fn is_comment(entry: &Entry<'_>) -> bool {
    let is_named_so = matches!(&*entry.key, "comment" | "description" | "note");
    entry.value.string().is_some() && (is_named_so || entry.key.starts_with(['_', '$', '/', '#']))
}
