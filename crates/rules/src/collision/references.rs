//! Skills and agents that a file names, against those that are there.

use std::borrow::Cow;
use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use skillsift_hosts::{Capability, Defect, Identity, Kind, Outcome, Severity};
use skillsift_model::similar::SimilarNames;
use skillsift_model::words::code;
use skillsift_model::{Edit, Target, path, suggest};

use crate::{Finding, LoadStatus, Reference, Safety, Summary, Written, consequences, declare_rule};

declare_rule! {
    /// Finds a skill or an agent that a file names, and that the project does not have by that name.
    ///
    /// ## Why it matters
    /// The agent starts without the skill, or the handoff goes nowhere. A near miss of a real name
    /// is a warning. Any other name is a note, since a plugin or the user's home directory may
    /// supply it. Claude Code also cannot preload a skill that has `disable-model-invocation`.
    ///
    /// Names are read from the frontmatter, and from `subagent_type` in the body. There Claude Code
    /// wants a plugin's agent as `plugin:agent`, even within that plugin. A handoff in VS Code goes
    /// by the agent's `name`, not by its file's.
    ///
    /// In a plugin's text, `/plugin:name` must be one of its skills or commands. A name in a sentence,
    /// as in "the `reviewer` agent", "the `tide-tables` skill", `/tide-tables` or `@agent-reviewer`,
    /// is reported only as a near miss. And the README beside a marketplace must install its plugins by
    /// that marketplace's `name`, and it must list each plugin that one of them depends on.
    ///
    /// ## Example
    /// ```markdown title=".claude/skills/style-guide/SKILL.md"
    /// ---
    /// description: Gives the house style. Use when writing docs.
    /// ---
    /// ```
    ///
    /// ```markdown title=".claude/agents/writer.md"
    /// ---
    /// skills: [style-guides]
    /// ---
    /// ```
    ///
    /// ## Instead
    /// ```markdown title=".claude/agents/writer.md"
    /// ---
    /// skills: [style-guide]
    /// ---
    /// ```
    UNRESOLVED_REFERENCE, "unresolved-reference", Tools
}

pub(super) fn check(summaries: &[&Summary]) -> Vec<Finding> {
    if summaries.iter().all(|summary| summary.references.is_empty()) {
        return Vec::new();
    }
    let names = Names::new(summaries);
    let mut findings = Vec::new();
    for summary in summaries {
        for reference in &summary.references {
            let statuses = reference.targets.iter().map(|&index| &summary.statuses[index]);
            let lookup = Lookup {
                names: &names,
                reference,
                kind: reference.kind(),
                home: home_of(summary, &summary.statuses[reference.targets[0]]),
                targets: statuses.map(|status| &status.target).collect(),
            };
            findings.extend(lookup.judge());
        }
    }
    findings
}

/// The project or the package within which a file's names are looked up.
fn home_of<'a>(summary: &'a Summary, status: &'a LoadStatus) -> &'a str {
    let steps = if summary.kind == Kind::Skill { 3 } else { 2 };
    let beside = || path::ancestors(&summary.path).take(steps + 1).last().unwrap_or_default();
    status.target.root_match.as_ref().map_or_else(beside, |found| &found.search_root.base)
}

/// A skill or an agent, as one host has it.
#[derive(Clone, Copy)]
struct Holder<'a> {
    home: &'a str,
    summary: &'a Summary,
    status: &'a LoadStatus,
}

impl Holder<'_> {
    /// What a plugin's agent must be called, on a host that puts the plugin's name in front.
    fn full_name(&self) -> Option<String> {
        let target = &self.status.target;
        let package = target.package().filter(|_| target.profile.body.agent_parameter.is_some())?;
        Some(format!("{}:{}", package.name, self.status.identity))
    }
}

#[derive(Default)]
struct Names<'a> {
    by_name: FxHashMap<(Kind, String), Vec<Holder<'a>>>,
    by_home: FxHashMap<(Kind, &'a str), Neighbours<'a>>,
}

/// Among more names than this, only one slip is looked for, through an index.
const MAX_COMPARED: usize = 500;

#[derive(Default)]
struct Neighbours<'a> {
    all: Vec<Holder<'a>>,
    index: OnceCell<SimilarNames>,
}

impl<'a> Neighbours<'a> {
    /// Those of which `name` may be a near miss.
    fn like(&self, name: &str) -> Cow<'_, [Holder<'a>]> {
        if self.all.len() <= MAX_COMPARED {
            return Cow::Borrowed(&self.all);
        }
        let names = || self.all.iter().map(|holder| &*holder.status.identity);
        let index = self.index.get_or_init(|| SimilarNames::new(names()));
        index.find(name).into_iter().map(|at| self.all[at]).collect()
    }
}

impl<'a> Names<'a> {
    fn new(summaries: &[&'a Summary]) -> Self {
        let mut names = Self::default();
        for &summary in summaries {
            // A command can be preloaded like a skill.
            let kind = if summary.kind == Kind::Command { Kind::Skill } else { summary.kind };
            for status in &summary.statuses {
                let holder = Holder { home: home_of(summary, status), summary, status };
                names.by_home.entry((kind, holder.home)).or_default().all.push(holder);
                let other = Some(&summary.name).filter(|name| **name != status.identity);
                for name in other.into_iter().chain([&status.identity]) {
                    names.by_name.entry((kind, suggest::fold(name))).or_default().push(holder);
                }
            }
        }
        names
    }
}

struct Lookup<'a> {
    names: &'a Names<'a>,
    reference: &'a Reference,
    kind: Kind,
    home: &'a str,
    targets: Vec<&'a Target>,
}

impl Lookup<'_> {
    fn judge(&self) -> Option<Finding> {
        let name = &*self.reference.name;
        let (prefix, bare) = name.rsplit_once(':').unwrap_or(("", name));
        let holders = self.holders(name).chain(self.holders(bare).filter(|_| !prefix.is_empty()));
        let holders: Vec<_> = holders.collect();
        let nearby: Vec<_> = holders.iter().filter(|holder| holder.home == self.home).collect();
        let builtins = self.builtins();
        if let Some(holder) = nearby.first().filter(|_| self.kind == Kind::Skill) {
            let preloads = self.reference.written == Written::InFrontmatter;
            return self.check_preloading(holder).filter(|_| preloads);
        }
        // A sentence may call the `Plan` agent "the `plan` agent".
        let is_in_passing = self.reference.written == Written::InPassing;
        let is_builtin =
            |it: &&str| self.is_same(it, bare) || is_in_passing && it.eq_ignore_ascii_case(bare);
        if builtins.iter().any(is_builtin) {
            return None;
        }
        if !nearby.is_empty() {
            return self.check_prefix(&nearby, &holders);
        }
        // Another package here has it, so it comes from there.
        if !holders.is_empty() {
            return None;
        }
        let neighbours = self.names.by_home.get(&(self.kind, self.home));
        let is_own = |holder: &Holder<'_>| {
            holder.status.target.package().is_some_and(|it| it.name == prefix)
        };
        // With another plugin's name in front, it is that plugin's.
        if !prefix.is_empty() && !neighbours.is_some_and(|it| it.all.iter().any(is_own)) {
            return None;
        }
        let local = neighbours.map(|it| it.like(bare)).unwrap_or_default();
        let by_file = local.iter().find(|holder| {
            self.kind == Kind::Agent
                && path::stem(&holder.summary.path).trim_end_matches(".agent") == bare
        });
        // Its own finding comes first, since a host that cannot read its `name` may take the file's.
        if by_file.is_some_and(|holder| holder.status.skipped.is_some()) {
            return None;
        }
        let names = local.iter().map(|holder| match self.kind {
            Kind::Skill => &*holder.status.identity,
            _ => &*holder.summary.name,
        });
        let builtins = builtins.into_iter().filter(|_| self.kind == Kind::Agent);
        let meant = by_file.map(|holder| &*holder.summary.name);
        // `/sea:tides` for a skill that is called `sea-tides`.
        let is_longer = |it: &&str| it.strip_suffix(bare).is_some_and(|it| it.ends_with('-'));
        let mut longer = names.clone().filter(|it| !prefix.is_empty() && is_longer(it));
        let longer = longer.next().filter(|_| longer.next().is_none());
        let meant = meant.or_else(|| suggest::nearest(bare, names.chain(builtins))).or(longer);
        if meant.is_none() && self.reference.written == Written::InPassing {
            return None;
        }
        let what = format!("there is no {} {} here", self.kind.as_str(), code(name));
        let mut finding = self.report(what, |target| {
            let is_sure =
                meant.is_some() || !prefix.is_empty() || target.host.wants_local_references;
            // What the data says is about the frontmatter's keys.
            let own = target.on(Defect::UnknownReference);
            let is_in_keys = self.reference.written == Written::InFrontmatter
                || self.reference.written == Written::InPassing
                    && !target.profile.kind.has(Capability::Prose);
            let own = own.filter(|_| is_sure && is_in_keys);
            let (severity, does) = match is_sure {
                true => (Severity::Warning, "finds nothing by that name"),
                false => (Severity::Note, "must find it elsewhere"),
            };
            let is_specification = target.profile.portable && target.profile.kind == Kind::Skill;
            let lead = if is_specification { "leaves that to the host, which " } else { "" };
            Some(own.cloned().unwrap_or_else(|| Outcome::new(severity, [lead, does].concat())))
        })?;
        match meant {
            Some(meant) => {
                self.suggest(&mut finding, &[&name[..name.len() - bare.len()], meant].concat())
            }
            None => _ = finding.help("add it, or correct or remove the name"),
        }
        Some(finding)
    }

    /// In a call, Claude Code minds neither letter case nor separators.
    fn is_same(&self, known: &str, name: &str) -> bool {
        known == name
            || (self.reference.written == Written::InBody
                && suggest::same_but_for_spelling(known, name))
    }

    fn holders(&self, name: &str) -> impl Iterator<Item = Holder<'_>> {
        let alike = self.names.by_name.get(&(self.kind, suggest::fold(name))).into_iter().flatten();
        alike.copied().filter(move |holder| {
            // An agent that is filed under its file's name is still called by its `name`.
            let is_file_name = self.kind == Kind::Agent
                && holder.status.target.profile.identity == Identity::Place;
            (!is_file_name && self.is_same(&holder.status.identity, name))
                || self.is_same(&holder.summary.name, name)
        })
    }

    fn builtins(&self) -> Vec<&'static str> {
        let is_read = |id| self.targets.iter().any(|it| it.id() == id || it.profile.portable);
        let profiles = skillsift_hosts::profiles();
        let profiles =
            profiles.filter(|(host, profile)| profile.kind == self.kind && is_read(host.id));
        let names =
            profiles.flat_map(|(_, profile)| profile.builtins.iter().chain(&profile.nameable));
        names.map(String::as_str).collect()
    }

    fn check_preloading(&self, skill: &Holder<'_>) -> Option<Finding> {
        let what = format!("{} has `disable-model-invocation`", code(&skill.summary.name));
        let outcome = |target: &Target| {
            target.on(Defect::ManualReference).filter(|_| skill.summary.manual_only).cloned()
        };
        let mut finding = self.report(what, outcome)?;
        finding
            .help("remove that key, or this entry")
            .related(skill.summary.anchor.clone(), "the skill");
        Some(finding)
    }

    fn check_prefix(&self, nearby: &[&Holder<'_>], all: &[Holder<'_>]) -> Option<Finding> {
        let name = &self.reference.name;
        let mut loaded = nearby.iter().filter(|holder| holder.status.skipped.is_none());
        let (holder, right) = loaded.find_map(|holder| Some((holder, holder.full_name()?)))?;
        let id = holder.status.target.id();
        // The project's own agent, or another plugin's, may be the one that is meant.
        let answers = |other: &Holder<'_>| {
            let known = other.full_name().unwrap_or_else(|| other.status.identity.clone());
            other.status.target.id() == id && self.is_same(&known, name)
        };
        if self.reference.written != Written::InBody || all.iter().any(answers) {
            return None;
        }
        let what = format!("the agent goes by {}, with its plugin's name", code(&right));
        let outcome = Outcome::new(Severity::Warning, format!("finds no agent {}", code(name)));
        let mut finding =
            self.report(what, |target| (target.id() == id).then(|| outcome.clone()))?;
        self.suggest(&mut finding, &right);
        Some(finding)
    }

    fn report(
        &self,
        what: String,
        outcome: impl Fn(&Target) -> Option<Outcome>,
    ) -> Option<Finding> {
        let outcomes: Vec<_> =
            self.targets.iter().filter_map(|&it| Some((it, outcome(it)?))).collect();
        let (severity, hosts, does) =
            consequences(outcomes.iter().map(|(it, outcome)| (*it, outcome)))?;
        let location = self.reference.location.clone();
        let mut finding =
            Finding::new(UNRESOLVED_REFERENCE, severity, location, format!("{what}: {does}"));
        finding.hosts(hosts);
        Some(finding)
    }

    fn suggest(&self, finding: &mut Finding, meant: &str) {
        let span = self.reference.location.span;
        let is_plain = span.len() == self.reference.name.len()
            && !meant.contains([',', '#', '"', '\'', '[', ']'])
            && !meant.contains(": ");
        let (edit, meant) = (is_plain.then(|| Edit::replace(span, meant)), code(meant));
        finding.help(format!("did you mean {meant}?")).fix(
            Safety::Unsafe,
            format!("Write {meant}"),
            edit,
        );
    }
}
