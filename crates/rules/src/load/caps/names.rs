//! Caps on how many skills or agents a host takes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use skillsift_hosts::{Cap, Counted, Loses};
use skillsift_model::{RootMatch, words};

use super::{CATALOG_OVERFLOW, Excess};
use crate::{Finding, LoadStatus, Summary};

/// More files than a cap allows.
pub struct Overflow<'a> {
    pub excess: Excess,
    /// In the order in which the host comes to them.
    pub members: Vec<Member<'a>>,
}

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub summary: &'a Summary,
    status: &'a LoadStatus,
    root_match: &'a RootMatch,
}

impl Overflow<'_> {
    /// The files are a package's, for users to pick from, and only happen to lie in this root.
    fn is_distributed(&self) -> bool {
        self.members.iter().all(|Member { summary, status, .. }| {
            let mut packages = summary.statuses.iter().map(|other| other.target.package());
            status.target.package().is_none() && packages.any(|package| package.is_some())
        })
    }
}

pub fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let findings = overflows(summaries, &|cap| cap.max)
        .into_iter()
        .filter(|overflow| !overflow.is_distributed())
        .map(|Overflow { excess, members }| {
            let Member { summary, status, .. } = members[excess.max];
            let (target, over) = (&status.target, &excess.cap.over);
            let mut message = format!(
                "there are {}: {} {}",
                excess.what(summary.kind),
                target.subject(),
                over.does
            );
            if excess.cap.loses == Loses::Rest {
                message += &format!(", starting with {}", words::code(&status.identity));
            }
            let mut finding =
                Finding::new(CATALOG_OVERFLOW, over.severity, summary.anchor.clone(), message);
            finding.host(target.id()).help(excess.help());
            finding
        });
    findings.collect()
}

/// `max` gives each cap's figure.
pub fn overflows<'a>(summaries: &[&'a Summary], max: &dyn Fn(&Cap) -> usize) -> Vec<Overflow<'a>> {
    // By host and kind, then by project; the home directory's files belong to every project.
    let mut pools: BTreeMap<_, BTreeMap<Option<&str>, Vec<Member<'a>>>> = BTreeMap::new();
    for &summary in summaries {
        for status in summary.statuses.iter().filter(|status| status.skipped.is_none()) {
            let target = &status.target;
            let Some(root_match) =
                target.root_match.as_ref().filter(|_| !target.profile.caps.is_empty())
            else {
                continue;
            };
            let project =
                (!root_match.search_root.is_personal()).then_some(&*root_match.search_root.base);
            let pool = pools.entry((target.id(), summary.kind)).or_default();
            pool.entry(project).or_default().push(Member { summary, status, root_match });
        }
    }
    let mut found = Vec::new();
    for mut projects in pools.into_values() {
        let personal = projects.remove(&None).unwrap_or_default();
        if projects.is_empty() {
            projects.insert(None, Vec::new());
        }
        for mut members in projects.into_values() {
            members.extend(&personal);
            members.sort_by_key(|member| {
                let RootMatch { search_root, below, .. } = member.root_match;
                (search_root.rank, &search_root.path, below.matches('/').count(), below)
            });
            found.extend(overflows_among(&members, max));
        }
    }
    found
}

fn overflows_among<'a>(members: &[Member<'a>], max: &dyn Fn(&Cap) -> usize) -> Vec<Overflow<'a>> {
    let profile = members[0].status.target.profile;
    let mut found = Vec::new();
    for (&counted, cap) in &profile.caps {
        let groups: Vec<_> = match counted {
            Counted::Loaded | Counted::Listed => vec![members],
            Counted::RootItems => members
                .chunk_by(|a, b| a.root_match.search_root.path == b.root_match.search_root.path)
                .collect(),
            _ => continue,
        };
        let max = max(cap);
        for group in groups.into_iter().filter(|group| group.len() > max) {
            let (mut members, mut names) = (group.to_vec(), FxHashSet::default());
            members.retain(|member| {
                names.insert(&member.status.identity)
                    && !(counted == Counted::Listed && member.status.manual_only)
            });
            if members.len() > max {
                let excess = Excess { counted, cap, count: members.len(), max };
                found.push(Overflow { excess, members });
            }
        }
    }
    found
}
