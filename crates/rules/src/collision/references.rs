//! Skills and agents that one file names in another's frontmatter.

use rustc_hash::FxHashMap;
use skillsift_hosts::{Defect, HostId, Key, Kind, Outcome, Role, Severity};
use skillsift_model::words::code;
use skillsift_model::{Edit, path, suggest};
use skillsift_syntax::Node;

use crate::tools::entries;
use crate::{
    Context, Finding, LoadStatus, MAX_FINDINGS, Reference, Summary, consequences, declare_rule,
};

declare_rule! {
    /// Finds a `skills` or `agent` entry that names nothing in the project.
    ///
    /// ## Why it matters
    /// The agent starts without the skill, or the handoff goes nowhere. A near miss of a real name
    /// is a warning. Any other name is a note, since a plugin or the user's home directory may
    /// supply it. Claude Code also cannot preload a skill that has `disable-model-invocation`.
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

pub(super) fn collect(cx: &mut Context<'_>) {
    for (index, target) in cx.targets.iter().enumerate() {
        // A portable file's references are read as Claude Code would read them.
        let lender =
            HostId::ClaudeCode.data().markdown(cx.item.kind).filter(|_| target.profile.portable);
        collect_in(cx, index, cx.document.data(), &lender.unwrap_or(target.profile).keys);
    }
}

fn collect_in(
    cx: &mut Context<'_>,
    target: usize,
    map: &Node<'_>,
    keys: &indexmap::IndexMap<String, Key>,
) {
    for (entry, key) in
        map.entries().iter().filter_map(|entry| Some((entry, keys.get(&*entry.key)?)))
    {
        entry.value.items().iter().for_each(|item| collect_in(cx, target, item, &key.keys));
        let is_inert = key.needs.as_ref().is_some_and(|needed| map.entry(needed).is_none());
        let Some(role @ (Role::Skills | Role::Agents)) = key.role.filter(|_| !is_inert) else {
            continue;
        };
        let names = entries(cx.document.text(), &entry.value, key.split)
            .into_iter()
            .filter(|name| name.text != "*");
        for name in names.take(MAX_FINDINGS) {
            match cx
                .references
                .iter_mut()
                .find(|known| known.location.span == name.span && known.name == name.text)
            {
                Some(known) => known.targets.push(target),
                None => {
                    let location = cx.document.file.locate(name.span);
                    cx.references.push(Reference {
                        role,
                        name: name.text.to_owned(),
                        location,
                        targets: vec![target],
                    });
                }
            }
        }
    }
}

/// The project, package or collection that a file belongs to.
fn home_of<'a>(summary: &'a Summary, status: &'a LoadStatus) -> &'a str {
    let steps = if summary.kind == Kind::Skill { 3 } else { 2 };
    let beside = || path::ancestors(&summary.path).take(steps + 1).last().unwrap_or_default();
    status.target.root_match.as_ref().map_or_else(beside, |root_match| &root_match.search_root.base)
}

/// The skills and agents that can be named.
#[derive(Default)]
struct Names<'a> {
    by_name: FxHashMap<(Kind, &'a str), Vec<(&'a str, &'a Summary)>>,
    by_home: FxHashMap<(Kind, &'a str), Vec<&'a str>>,
}

impl<'a> Names<'a> {
    fn new(summaries: &[&'a Summary]) -> Self {
        let mut names = Self::default();
        for &summary in summaries {
            // A command can be preloaded like a skill.
            let kind = if summary.kind == Kind::Command { Kind::Skill } else { summary.kind };
            for status in &summary.statuses {
                let home = home_of(summary, status);
                for name in [&*status.identity, &*summary.name] {
                    let holders = names.by_name.entry((kind, name)).or_default();
                    if holders
                        .last()
                        .is_none_or(|(at, last)| *at != home || !std::ptr::eq(*last, summary))
                    {
                        holders.push((home, summary));
                        // An agent is named by its `name`, whatever its file is called.
                        if kind == Kind::Skill || name == summary.name {
                            names.by_home.entry((kind, home)).or_default().push(name);
                        }
                    }
                }
            }
        }
        names
    }
}

pub(super) fn check(summaries: &[&Summary]) -> Vec<Finding> {
    if summaries.iter().all(|summary| summary.references.is_empty()) {
        return Vec::new();
    }
    let names = Names::new(summaries);
    let all = summaries
        .iter()
        .flat_map(|summary| summary.references.iter().map(move |reference| (summary, reference)));
    all.filter_map(|(summary, reference)| judge(&names, summary, reference)).collect()
}

fn judge(names: &Names<'_>, summary: &Summary, reference: &Reference) -> Option<Finding> {
    let kind = if reference.role == Role::Skills { Kind::Skill } else { Kind::Agent };
    let statuses: Vec<_> =
        reference.targets.iter().map(|&index| &summary.statuses[index]).collect();
    let home = home_of(summary, statuses[0]);
    let bare = reference.name.rsplit(':').next().unwrap_or(&reference.name);
    let holders = [&*reference.name, bare]
        .into_iter()
        .filter_map(|name| names.by_name.get(&(kind, name)))
        .flatten();
    let holders: Vec<_> = holders.collect();
    // Settings also name the skills and agents of each user, so only a near miss counts there.
    let in_settings = summary.kind == Kind::Settings;
    let nearby = holders.iter().find(|(at, _)| *at == home);
    let report = |what: String, outcomes: Vec<(&skillsift_model::Target, Outcome)>| {
        let (severity, hosts, does) =
            consequences(outcomes.iter().map(|(target, outcome)| (*target, outcome)))?;
        let mut finding = Finding::new(
            UNRESOLVED_REFERENCE,
            severity,
            reference.location.clone(),
            format!("{what}: {does}"),
        );
        finding.hosts(hosts);
        Some(finding)
    };
    if let Some((_, skill)) =
        nearby.filter(|(_, skill)| kind == Kind::Skill && skill.manual_only && !in_settings)
    {
        let targets = statuses
            .iter()
            .map(|status| &status.target)
            .filter(|target| target.id() == HostId::ClaudeCode);
        let outcomes = targets
            .map(|target| (target, Outcome::new(Severity::Warning, "cannot preload it")))
            .collect();
        let mut finding =
            report(format!("{} has `disable-model-invocation`", code(bare)), outcomes)?;
        finding.help("remove that key, or this entry").related(skill.anchor.clone(), "the skill");
        return Some(finding);
    }
    let hosts = skillsift_hosts::profiles().filter(|(host, profile)| {
        profile.kind == kind
            && statuses.iter().any(|s| s.target.id() == host.id || s.target.profile.portable)
    });
    let builtins: Vec<_> = hosts
        .flat_map(|(_, profile)| profile.builtins.iter().chain(&profile.nameable))
        .map(String::as_str)
        .collect();
    if nearby.is_some() || builtins.contains(&bare) {
        return None;
    }
    let local = names.by_home.get(&(kind, home)).into_iter().flatten().copied();
    let meant =
        suggest::nearest(bare, local.chain(builtins.into_iter().filter(|_| kind == Kind::Agent)));
    // A name with a plugin's in front, or one that another package here has, comes from elsewhere.
    if !holders.is_empty() || (meant.is_none() && (in_settings || bare != reference.name)) {
        return None;
    }
    let outcomes = statuses.iter().map(|LoadStatus { target, .. }| {
        let mut outcome = target
            .on(Defect::UnknownReference)
            .cloned()
            .unwrap_or_else(|| Outcome::new(Severity::Warning, "finds nothing by that name"));
        // WAMP's own advice is to warn of any such name.
        if meant.is_none() && target.id() != HostId::Wamp {
            outcome = Outcome::new(Severity::Note, "must find it elsewhere");
        }
        (target, outcome)
    });
    let mut finding = report(
        format!("there is no {} {} here", kind.as_str(), code(&reference.name)),
        outcomes.collect(),
    )?;
    match meant {
        Some(meant) => {
            let span = reference.location.span;
            let is_plain = span.len() == reference.name.len()
                && !meant.contains([',', ':', '#', '"', '\'', '[', ']']);
            let edit = Edit::replace(
                skillsift_syntax::Span::new(span.end.saturating_sub(bare.len()), span.end),
                meant,
            );
            finding.help(format!("did you mean {}?", code(meant))).fix(
                false,
                format!("Write {}", code(meant)),
                is_plain.then_some(edit),
            )
        }
        None => finding.help("add it, or remove the entry"),
    };
    Some(finding)
}
