//! Checking what discovery found, on all cores.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_analyzer::{Checked, check_across, summarize_rival};
use skillsift_hosts::Kind;
use skillsift_model::{Item, Tree};
use skillsift_rules::collision::Rivals;
use skillsift_rules::{Configuration, Finding, Summary};

use crate::cores::{PARALLEL_FROM, each};
use crate::{Config, Counts, Found, NamedBy, Sifted};

#[derive(Debug, Default)]
pub struct Run {
    /// Sorted, and the same at any number of threads.
    pub findings: Vec<Finding>,
    /// Of the items that were checked, sorted by path.
    pub summaries: Vec<Summary>,
    pub counts: Counts,
}

impl Run {
    /// The files that a host reads, and that were only screened.
    pub fn unchecked(&self) -> Vec<&str> {
        self.summaries.iter().filter(|it| it.kind == Kind::Other).map(|it| &*it.path).collect()
    }
}

pub fn run(tree: &Tree, config: &Config, mut found: Found) -> Run {
    let neighbours = std::mem::take(&mut found.neighbours);
    let mut checking = Checking::new(tree, config, found);
    let rivals = Rivals::of(checking.summaries(), checking.items.len() + neighbours.len());
    checking.neighbours = summaries(tree, config, &neighbours, &rivals);
    checking.finish(tree, config)
}

/// Raw results, kept by item so that some can be worked out again.
pub(crate) struct Checking {
    pub(crate) items: Vec<Item>,
    /// One for each item.
    pub(crate) checked: Vec<Checked>,
    neighbours: Vec<Summary>,
    from_discovery: Vec<Finding>,
}

impl Checking {
    pub(crate) fn new(tree: &Tree, config: &Config, found: Found) -> Self {
        Self::reusing(tree, config, found, FxHashMap::default())
    }

    /// Items whose paths are in `known` are not checked again.
    pub(crate) fn reusing(
        tree: &Tree,
        config: &Config,
        mut found: Found,
        mut known: FxHashMap<Arc<str>, Checked>,
    ) -> Self {
        if config.named_by == NamedBy::Change {
            found.as_if_walked();
        }
        let Found { items, neighbours, findings: from_discovery } = found;
        let fresh = each(&items, PARALLEL_FROM / 4, |item| {
            (!known.contains_key(&item.path)).then(|| config.check(tree, item))
        });
        let checked = fresh
            .into_iter()
            .zip(&items)
            .map(|(fresh, item)| fresh.or_else(|| known.remove(&item.path)));
        let checked = checked.map(Option::unwrap_or_default).collect();
        // A fix may give an item any name.
        let neighbours = summaries(tree, config, &neighbours, &Rivals::default());
        Self { items, checked, neighbours, from_discovery }
    }

    pub(crate) fn summaries(&self) -> impl Iterator<Item = &Summary> {
        self.checked.iter().filter_map(|checked| checked.summary.as_ref())
    }

    /// The cross-file findings of the items that were asked for.
    pub(crate) fn across(&self, config: &Config) -> Vec<Finding> {
        let everything = self.summaries().chain(&self.neighbours);
        let everything: Vec<_> =
            everything.filter(|summary| !config.lists_as_excluded(&summary.path)).collect();
        let not_asked_for: FxHashSet<_> = self.neighbours.iter().map(|it| &it.path).collect();
        let mut across = check_across(&everything);
        across.retain(|finding| !not_asked_for.contains(&finding.location.path));
        across
    }

    pub(crate) fn finish(self, tree: &Tree, config: &Config) -> Run {
        let mut findings = self.across(config);
        findings.extend(self.from_discovery);
        let mut summaries = Vec::with_capacity(self.checked.len());
        for one in self.checked {
            findings.extend(one.findings);
            summaries.extend(one.summary);
        }
        let Sifted { mut findings, counts, accepted } = config.sift(tree, findings, &summaries);
        let mut about_config = config.stale_acceptances(tree, &summaries, &accepted);
        about_config.extend_from_slice(config.mistakes());
        if !about_config.is_empty() {
            findings.extend(about_config);
            Finding::sort(&mut findings);
        }
        let count = |kind| summaries.iter().filter(|summary| summary.kind == kind).count();
        let counts = Counts {
            skills: count(Kind::Skill),
            agents: count(Kind::Agent),
            commands: count(Kind::Command),
            manifests: count(Kind::Manifest),
            settings_files: count(Kind::Settings),
            hooks_files: count(Kind::Hooks),
            mcp_files: count(Kind::Mcp),
            instruction_files: [Kind::Instructions, Kind::Rule, Kind::Prompt]
                .map(count)
                .iter()
                .sum(),
            ..counts
        };
        Run { findings, summaries, counts }
    }
}

fn summaries(tree: &Tree, config: &Config, items: &[Item], rivals: &Rivals) -> Vec<Summary> {
    let summary = |item: &Item| summarize_rival(tree, config.settings(&item.path), item, rivals);
    each(items, 2 * PARALLEL_FROM, summary).into_iter().flatten().collect()
}
