//! From raw findings to the ones that are shown: comments, selection, severity, accepted screening
//! findings and the baseline, in that order. Each file is sifted by itself, so an editor that
//! passes one item's findings gets what a whole run gets.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use skillsift_hosts::Severity;
use skillsift_model::snapshot::Unresolved;
use skillsift_model::{Tree, path, words};
use skillsift_rules as rules;
use skillsift_rules::configuration::UNUSED_SUPPRESSION;
use skillsift_rules::load::UNREADABLE_FILE;
use skillsift_rules::screening::NOT_SCREENED;
use skillsift_rules::suppression::{Suppression, is_protected};
use skillsift_rules::{Category, Configuration, Finding, Summary};

use crate::baseline::{Age, needs_pin};
use crate::cores::{PARALLEL_FROM, are_worth_sharing};
use crate::enclosing::skill_around;
use crate::pin::Pins;
use crate::{Config, Counts};

#[derive(Debug, Default)]
pub struct Sifted {
    /// Sorted.
    pub findings: Vec<Finding>,
    /// Of what was hidden.
    pub counts: Counts,
    /// The paths and pins of the findings that `[[accept]]` hid.
    pub accepted: Vec<(String, String)>,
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
        // A pin reads files, and so costs as much as sifting many.
        let pinned =
            files.iter().filter(|(_, it)| it.findings.iter().any(|it| is_protected(it.rule)));
        let sifted: Vec<_> =
            match are_worth_sharing(files.len() + 16 * pinned.count(), 4 * PARALLEL_FROM) {
                true => files.into_par_iter().map_init(|| Pins::new(tree), sift).collect(),
                false => files.into_iter().map(|file| sift(&mut pins, file)).collect(),
            };
        let mut all = Sifted::default();
        for Sifted { findings, counts, accepted } in sifted {
            all.accepted.extend(accepted);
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
        let (settings, excluded) = (self.settings(path), self.lists_as_excluded(path));
        let unused = comments.iter().filter(|comment| !findings.iter().any(|it| comment.names(it)));
        let unused: Vec<_> = unused.filter_map(|comment| comment.unused(settings)).collect();
        findings.extend(unused);
        Finding::sort(&mut findings);

        let (mut counts, mut accepted) = (Counts::default(), Vec::new());
        findings.retain_mut(|finding| {
            let (rule, found) = (finding.rule, finding.severity);
            finding.severity = settings.severity_of(rule, found);
            let enabled = !excluded && settings.enables(rule);
            let kept = if !is_protected(rule) {
                let commented = || comments.iter().any(|comment| comment.names(finding));
                enabled && (rule == UNUSED_SUPPRESSION || !commented())
            } else if self.trusted {
                let is_accepted = enabled && self.pin_and_look_up(pins, finding);
                let pin = finding.pin.clone().filter(|_| is_accepted);
                accepted.extend(pin.map(|pin| (path.to_owned(), pin)));
                enabled && !is_accepted
            } else {
                let lowered = finding.severity < found;
                finding.severity = finding.severity.max(found);
                let kept = self.operator().enables(rule);
                let silenced = kept && (self.pin_and_look_up(pins, finding) || lowered || !enabled);
                counts.overruled += usize::from(silenced && found > Severity::Note);
                kept
            };
            if !kept {
                counts.add_hidden(finding);
            }
            kept
        });

        // What cannot be read was not screened either, which needs no finding of its own.
        if findings.iter().any(|it| it.rule == UNREADABLE_FILE && it.severity > Severity::Note) {
            findings.retain(|finding| finding.rule != NOT_SCREENED);
        }

        let mut ages = self.baseline.ages(&findings).into_iter();
        findings.retain_mut(|finding| {
            let age = ages.next().filter(|_| self.baseline.trusted || !is_protected(finding.rule));
            if let Some(Age::Grown(repeat)) = age {
                let name = &finding.repeats[repeat];
                let name = if name.is_empty() { "one".into() } else { words::code(name) };
                finding.message += &format!("; {name} is new since the baseline");
            }
            let hidden = age == Some(Age::Old);
            if hidden {
                counts.add_baselined(finding);
            }
            !hidden
        });
        Sifted { findings, counts, accepted }
    }

    /// A note for each `[[accept]]` entry that is not `used`, though its file was screened with
    /// every rule or is gone. `checked` is sorted by path.
    pub(crate) fn stale_acceptances(
        &self,
        tree: &Tree,
        checked: &[Summary],
        used: &[(String, String)],
    ) -> Vec<Finding> {
        let is_checked = |file: &str| checked.binary_search_by(|it| (*it.path).cmp(file)).is_ok();
        let is_screened = |file: &str| {
            let skill = skill_around(tree, path::folder(file));
            let main = skill.and_then(|it| Some(path::join(it, &tree.list(it).skill_file()?.name)));
            let mut screening = rules::all().filter(|rule| rule.category == Category::Screening);
            (is_checked(file) || main.is_some_and(|main| is_checked(&main)))
                && !self.lists_as_excluded(file)
                && screening.all(|rule| self.settings(file).enables(rule))
        };
        let used: FxHashSet<_> = used.iter().collect();
        let unused = self.accepted.iter().filter(|(key, _)| self.trusted && !used.contains(key));
        let stale = unused.filter_map(|((file, _), location)| {
            let cause = match tree.resolve(file, "") {
                Err(Unresolved::Missing) => "is gone",
                _ if is_screened(file) => "has no finding with this pin",
                _ => return None,
            };
            let name = words::code(&path::relative(file, path::folder(&location.path)));
            let message = format!("{name} {cause}, so this accepts nothing");
            let mut finding =
                Finding::new(UNUSED_SUPPRESSION, Severity::Note, location.clone(), message);
            finding.help("remove the entry; if the finding is back, read it and write its new pin");
            Some(finding)
        });
        let mut stale: Vec<_> = stale.collect();
        stale.retain_mut(|finding| {
            let settings = self.settings(&finding.location.path);
            finding.severity = settings.severity_of(finding.rule, finding.severity);
            settings.enables(finding.rule)
        });
        stale
    }

    /// Gives the finding a pin if it needs one, and returns whether `accept` lists it.
    fn pin_and_look_up(&self, pins: &mut Pins<'_>, finding: &mut Finding) -> bool {
        let file = finding.location.path.clone();
        let is_accepted =
            |pin: &str| self.accepted.contains_key(&(file.to_string(), pin.to_owned()));
        if needs_pin(finding) {
            finding.pin = pins.of(finding, |pin| is_accepted(pin) || self.baseline.has(&file, pin));
        }
        finding.pin.as_deref().is_some_and(is_accepted)
    }
}

#[cfg(test)]
mod tests {
    use std::io::ErrorKind;

    use skillsift_model::Location;
    use skillsift_model::snapshot::Memory;
    use skillsift_rules::Selector;
    use skillsift_rules::Settings;
    use skillsift_rules::load::unreadable;

    use super::*;

    #[test]
    fn an_unreadable_folder_gets_one_finding_under_any_selection() {
        let (tree, folder) = (Tree::new(Arc::new(Memory::default()), None), "/skills/a/scripts");
        let screening = vec![Selector::Category(Category::Screening)];
        for (select, expected) in [(Vec::new(), UNREADABLE_FILE), (screening, NOT_SCREENED)] {
            let both = vec![
                unreadable(folder, Severity::Error, &ErrorKind::PermissionDenied.into()),
                Finding::new(NOT_SCREENED, Severity::Warning, Location::whole_file(folder), ""),
            ];
            let config = Config::from(Settings { select, ..Settings::default() });
            let kept = config.sift(&tree, both, []).findings;
            assert_eq!(kept.iter().map(|it| it.rule.name).collect::<Vec<_>>(), [expected.name]);
        }
    }
}
