//! Caps on how many skills or agents a host takes.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use skillsift_hosts::{Counted, Loses};

use super::{CATALOG_OVERFLOW, Excess};
use crate::model::{Scope, Seat, Standing};
use crate::{Finding, Summary, words};

/// More files than a cap allows.
pub(crate) struct Crowd<'a> {
    pub(crate) excess: Excess,
    /// In the order in which the host comes to them.
    pub(crate) members: Vec<Member<'a>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Member<'a> {
    pub(crate) summary: &'a Summary,
    standing: &'a Standing,
    seat: &'a Seat,
}

impl Crowd<'_> {
    /// The files are a package's, for users to pick from, and only happen to lie in this root.
    fn is_distributed(&self) -> bool {
        self.members.iter().all(|Member { summary, standing, .. }| {
            let mut packages = summary.standings.iter().map(|other| other.target.package());
            standing.target.package().is_none() && packages.any(|package| package.is_some())
        })
    }
}

pub(crate) fn check_across(summaries: &[&Summary]) -> Vec<Finding> {
    let findings = crowds(summaries).into_iter().filter(|crowd| !crowd.is_distributed()).map(
        |Crowd { excess, members }| {
            let Member { summary, standing, .. } = members[excess.cap.max];
            let (target, over) = (&standing.target, &excess.cap.over);
            let mut message = format!(
                "there are {}: {} {}",
                excess.what(summary.kind),
                target.subject(),
                over.does
            );
            if excess.cap.loses == Loses::Rest {
                message += &format!(", starting with {}", words::code(&standing.identity));
            }
            let mut finding =
                Finding::new(CATALOG_OVERFLOW, over.severity, summary.anchor.clone(), message);
            finding.hosts([target.id()].into_iter().collect()).help(excess.help());
            finding
        },
    );
    findings.collect()
}

pub(crate) fn crowds<'a>(summaries: &[&'a Summary]) -> Vec<Crowd<'a>> {
    // By host and kind, then by project; the home directory's files belong to every project.
    let mut pools: BTreeMap<_, BTreeMap<Option<&str>, Vec<Member<'a>>>> = BTreeMap::new();
    for &summary in summaries {
        for standing in summary.standings.iter().filter(|standing| standing.skipped.is_none()) {
            let target = &standing.target;
            let Some(seat) = target.seat.as_ref().filter(|_| !target.profile.caps.is_empty())
            else {
                continue;
            };
            let project = (!matches!(seat.claim.scope, Scope::User)).then_some(&*seat.claim.base);
            let pool = pools.entry((target.id(), summary.kind)).or_default();
            pool.entry(project).or_default().push(Member { summary, standing, seat });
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
            members.sort_by_key(|Member { seat, .. }| {
                (seat.claim.rank, &seat.claim.root, seat.below.matches('/').count(), &seat.below)
            });
            found.extend(crowds_among(&members));
        }
    }
    found
}

fn crowds_among<'a>(members: &[Member<'a>]) -> Vec<Crowd<'a>> {
    let profile = members[0].standing.target.profile;
    let hides = profile.keys.contains_key("disable-model-invocation");
    let mut found = Vec::new();
    for (&counted, cap) in &profile.caps {
        let groups: Vec<_> = match counted {
            Counted::Loaded | Counted::Listed => vec![members],
            Counted::RootItems => {
                members.chunk_by(|a, b| a.seat.claim.root == b.seat.claim.root).collect()
            }
            _ => continue,
        };
        for group in groups.into_iter().filter(|group| group.len() > cap.max) {
            let (mut members, mut names) = (group.to_vec(), FxHashSet::default());
            members.retain(|member| {
                names.insert(&member.standing.identity)
                    && !(counted == Counted::Listed && hides && member.summary.manual_only)
            });
            let excess = Excess::of(counted, cap, members.len());
            found.extend(excess.map(|excess| Crowd { excess, members }));
        }
    }
    found
}
