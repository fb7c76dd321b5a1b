//! One cause gives one finding. A rule says which other findings would explain its own, and one
//! pass after all the rules drops those that are explained, so the rules' order does not matter.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use skillsift_hosts::Severity;
use skillsift_syntax::Span;

use super::finding::{Cause, Finding};

/// Drops each finding whose [`Finding::unless`] is met. Of two that explain each other, the one
/// that gives way to named rules alone stays, or else the graver, or else the narrower.
pub(crate) fn drop_repeats(findings: &mut Vec<Finding>) {
    let (mut doubtful, sure): (Vec<_>, Vec<_>) =
        (0..findings.len()).partition(|&index| !findings[index].explained_by.is_empty());
    if doubtful.is_empty() {
        return;
    }
    doubtful.sort_by_key(|&index| {
        let Finding { severity, location, rule, explained_by, .. } = &findings[index];
        let is_general = explained_by.iter().any(|(cause, _)| !matches!(cause, Cause::Rule(_)));
        (is_general, Reverse(*severity), location.span.len(), rule.name)
    });
    let place = |index: usize| {
        let location = &findings[index].location;
        (&*location.path, location.span.start, index)
    };
    let mut kept: BTreeSet<_> = sure.into_iter().map(place).collect();
    let mut is_repeat = vec![false; findings.len()];
    for index in doubtful {
        let finding = &findings[index];
        let path = &*finding.location.path;
        let is_met = |&(cause, span): &(Cause, Span)| {
            let mut there = kept.range((path, span.start, 0)..=(path, span.end, usize::MAX));
            there.any(|&(.., other)| explains(&findings[other], cause, finding))
        };
        is_repeat[index] = finding.explained_by.iter().any(is_met);
        if !is_repeat[index] {
            kept.insert(place(index));
        }
    }
    let mut is_repeat = is_repeat.into_iter();
    findings.retain(|_| is_repeat.next() == Some(false));
}

fn explains(other: &Finding, cause: Cause, finding: &Finding) -> bool {
    let is_of_whole_file = other.location.span == Span::default();
    let is_another = other.rule != finding.rule || other.explained_by != finding.explained_by;
    !is_of_whole_file
        && is_another
        && match cause {
            Cause::Any => true,
            Cause::Error => other.severity == Severity::Error,
            Cause::AsGrave => other.severity >= finding.severity,
            Cause::Rule(rule) => other.rule == rule,
        }
}
