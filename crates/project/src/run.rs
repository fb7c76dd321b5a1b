//! Checking what discovery found, on all cores.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use skillsift_analyzer::{
    Category, Configuration, Finding, Item, Summary, Tree, check, check_across, summarize,
};
use skillsift_hosts::Kind;

use crate::Found;
use crate::discover::PARALLEL_FROM;

#[derive(Debug, Default)]
pub struct Run {
    /// Sorted, and the same at any number of threads.
    pub findings: Vec<Finding>,
    /// Of the items that were checked, sorted by path.
    pub summaries: Vec<Summary>,
    pub counts: Counts,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Counts {
    pub skills: usize,
    pub agents: usize,
    pub commands: usize,
    pub manifests: usize,
    /// Findings that were suppressed or switched off, and how many of those are about screening.
    pub suppressed: usize,
    pub suppressed_screening: usize,
    /// How many of the suppressed ones are in the baseline.
    pub baselined: usize,
    /// Screening findings that a skill tried to silence from inside.
    pub overruled: usize,
    pub fixed: usize,
}

pub fn run(tree: &Tree, configuration: &dyn Configuration, found: Found) -> Run {
    let Found { items, neighbours, mut findings } = found;
    let checked =
        each(&items, PARALLEL_FROM, |item| check(tree, configuration.settings(&item.path), item));
    let neighbours = each(&neighbours, 4 * PARALLEL_FROM, |item| {
        summarize(tree, configuration.settings(&item.path), item)
    });
    let mut summaries = Vec::with_capacity(checked.len());
    for one in checked {
        findings.extend(one.findings);
        summaries.extend(one.summary);
    }

    let everything: Vec<_> = summaries.iter().chain(neighbours.iter().flatten()).collect();
    let not_asked_for: FxHashSet<_> =
        neighbours.iter().flatten().map(|summary| &summary.path).collect();
    let across = check_across(&everything).into_iter();
    findings.extend(across.filter(|finding| !not_asked_for.contains(&finding.location.path)));
    Finding::sort(&mut findings);

    let count = |kind| summaries.iter().filter(|summary| summary.kind == kind).count();
    let mut counts = Counts {
        skills: count(Kind::Skill),
        agents: count(Kind::Agent),
        commands: count(Kind::Command),
        manifests: count(Kind::Manifest),
        ..Counts::default()
    };
    findings.retain_mut(|finding| {
        let settings = configuration.settings(&finding.location.path);
        finding.severity = settings.severity_of(finding.rule, finding.severity);
        let enabled = settings.enables(finding.rule);
        counts.suppressed += usize::from(!enabled);
        counts.suppressed_screening +=
            usize::from(!enabled && finding.rule.category == Category::Screening);
        enabled
    });
    Run { findings, summaries, counts }
}

/// `work` for each item, in order, on all cores if there are at least `parallel_from`.
fn each<T: Send>(items: &[Item], parallel_from: usize, work: impl Fn(&Item) -> T + Sync) -> Vec<T> {
    match items.len() < parallel_from {
        true => items.iter().map(work).collect(),
        false => items.par_iter().with_max_len(8).map(&work).collect(),
    }
}
