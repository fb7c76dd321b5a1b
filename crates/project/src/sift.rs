//! From raw findings to the ones that are shown: comments, selection, severity, accepted screening
//! findings and the baseline, in that order. Each file is sifted by itself, so an editor that
//! passes one item's findings gets what a whole run gets.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use skillsift_analyzer::rules::setup::UNUSED_SUPPRESSION;
use skillsift_analyzer::suppression::{Suppression, is_protected};
use skillsift_analyzer::{Category, Configuration, Finding, Summary, Tree};
use skillsift_hosts::Severity;

use crate::discover::PARALLEL_FROM;
use crate::pin::Pins;
use crate::{Config, Counts};

#[derive(Debug, Default)]
pub struct Sifted {
    /// Sorted.
    pub findings: Vec<Finding>,
    /// Of what was hidden.
    pub counts: Counts,
}

#[derive(Default)]
struct OneFile<'a> {
    findings: Vec<Finding>,
    comments: Vec<&'a Suppression>,
}

impl Config {
    /// `findings` are all those of the items with these `summaries`, cross-file ones included.
    pub fn sift<'a>(
        &self,
        tree: &Tree,
        findings: Vec<Finding>,
        summaries: impl IntoIterator<Item = &'a Summary>,
    ) -> Sifted {
        let mut files = BTreeMap::<_, OneFile<'_>>::new();
        for finding in findings {
            files.entry(finding.location.path.clone()).or_default().findings.push(finding);
        }
        for comment in summaries.into_iter().flat_map(|summary| &summary.suppressions) {
            files.entry(comment.location.path.clone()).or_default().comments.push(comment);
        }
        let files: Vec<_> = files.into_iter().collect();
        let sift =
            |pins: &mut Pins<'_>, (path, file): (Arc<str>, _)| self.sift_file(pins, &path, file);
        let mut pins = Pins::new(tree);
        let sifted: Vec<_> = match files.len() < 4 * PARALLEL_FROM {
            true => files.into_iter().map(|file| sift(&mut pins, file)).collect(),
            false => files.into_par_iter().map_init(|| Pins::new(tree), sift).collect(),
        };
        let mut all = Sifted::default();
        for Sifted { findings, counts } in sifted {
            all.findings.extend(findings);
            all.counts.suppressed += counts.suppressed;
            all.counts.suppressed_screening += counts.suppressed_screening;
            all.counts.baselined += counts.baselined;
            all.counts.overruled += counts.overruled;
        }
        all
    }

    fn sift_file(&self, pins: &mut Pins<'_>, path: &str, file: OneFile<'_>) -> Sifted {
        let OneFile { mut findings, comments } = file;
        let (settings, excluded) = (self.settings(path), self.lists_as_excluded(path, false));
        let unused = comments.iter().filter(|comment| !findings.iter().any(|it| comment.names(it)));
        let unused: Vec<_> = unused.filter_map(|comment| comment.unused(settings)).collect();
        findings.extend(unused);
        Finding::sort(&mut findings);

        let mut counts = Counts::default();
        findings.retain_mut(|finding| {
            let (rule, found) = (finding.rule, finding.severity);
            finding.severity = settings.severity_of(rule, found);
            let enabled = !excluded && settings.enables(rule);
            let kept = if !is_protected(rule) {
                let commented = || comments.iter().any(|comment| comment.names(finding));
                enabled && (rule == UNUSED_SUPPRESSION || !commented())
            } else if self.trusted {
                enabled && !self.pin_and_look_up(pins, finding)
            } else {
                let lowered = finding.severity < found;
                finding.severity = finding.severity.max(found);
                let kept = self.operator().enables(rule);
                let silenced = kept && (self.pin_and_look_up(pins, finding) || lowered || !enabled);
                counts.overruled += usize::from(silenced && found > Severity::Note);
                kept
            };
            counts.keeps(finding, kept)
        });

        let mut old = self.baseline.old_ones(&findings).into_iter();
        findings.retain(|finding| {
            let is_old = old.next() == Some(true);
            let hidden = is_old && (self.baseline.trusted || !is_protected(finding.rule));
            counts.baselined += usize::from(hidden);
            counts.keeps(finding, !hidden)
        });
        Sifted { findings, counts }
    }

    /// Gives a screening warning or error its pin, and returns whether `accept` lists it.
    fn pin_and_look_up(&self, pins: &mut Pins<'_>, finding: &mut Finding) -> bool {
        if finding.rule.category == Category::Screening && finding.severity > Severity::Note {
            finding.pin = pins.of(finding);
        }
        let file = &finding.location.path;
        finding.pin.clone().is_some_and(|pin| self.accepted.contains(&(file.to_string(), pin)))
    }
}

impl Counts {
    /// Counts the finding unless it is `kept`, and returns that.
    pub(crate) fn keeps(&mut self, finding: &Finding, kept: bool) -> bool {
        self.suppressed += usize::from(!kept);
        self.suppressed_screening +=
            usize::from(!kept && finding.rule.category == Category::Screening);
        kept
    }
}
