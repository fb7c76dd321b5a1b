//! The little that a report keeps in memory of each record.

use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::Arc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use serde::Serialize;
use skillsift_hosts::Severity;
use skillsift_report::JsonFinding;

use crate::digest::short_hash;
use crate::record::{Record, Verdict, flagged_text, is_flag, is_screening};
use crate::tally::Noun;

/// A place in one of the [`Tables`].
pub type Id = u32;

/// Values that many records share, each held once.
pub struct Table<T>(IndexSet<T, FxBuildHasher>);

#[derive(Default)]
pub struct Tables {
    pub publishers: Table<String>,
    pub hosts: Table<String>,
    pub contacts: Table<String>,
    pub rules: Table<RuleUse>,
    pub payloads: Table<Payload>,
    /// The paths of the plugins that records are part of.
    pub plugins: Table<String>,
    /// Lists of places in the other tables. Most records have one of a few.
    pub lists: Table<Box<[Id]>>,
}

/// A rule at one of the severities that it can have.
#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct RuleUse {
    pub rule: String,
    pub severity: Severity,
    pub screening: bool,
    /// It is enough for a verdict other than `no-findings`.
    pub decisive: bool,
}

/// The text that a screening rule flagged, wherever it stands.
#[derive(PartialEq, Eq, Hash)]
pub struct Payload {
    pub rule: String,
    pub text: String,
}

/// What sorting, filtering, comparing and deciding need to know of a record.
pub struct RecordEntry {
    pub path: Box<str>,
    pub name: Option<Box<str>>,
    pub digest: Option<Arc<str>>,
    /// What a decision on it is pinned to. Most often the same string as the digest.
    pub pin: Arc<str>,
    /// The record gave that pin. For one of release 0.1.0 it is worked out here.
    pub has_own_pin: bool,
    pub noun: Noun,
    pub verdict: Verdict,
    pub publisher: Option<Id>,
    pub plugin: Option<Id>,
    /// A place in the corpus's scans.
    pub scan: usize,
    /// This and the next three are places in `Tables::lists`.
    pub hosts: Id,
    pub contacts: Id,
    /// In the order of the findings, so worst first.
    pub rules: Id,
    pub payloads: Id,
    pub flags: Box<[Flag]>,
    /// Its flags are all that is wrong with it, so accepting each accepts the package.
    pub has_only_flags: bool,
    /// Equal for two records with the same rules on the same lines.
    pub findings_hash: u64,
    /// How many rules gave screening errors, screening warnings, other errors and other warnings.
    pub weight: [u8; 4],
    /// Where the record is in the corpus's temporary file.
    pub bytes: Range<u64>,
}

/// A finding that a moderator can decide on: its place in the record, its rule and its pin.
#[derive(Serialize)]
pub struct Flag(pub usize, pub Id, pub Box<str>);

impl RecordEntry {
    pub fn new(record: Record, tables: &mut Tables, scan: usize, bytes: Range<u64>) -> Self {
        let findings = &record.findings;
        let places = findings.iter().map(|it| (&it.rule, it.severity, it.line));
        let findings_hash = FxBuildHasher.hash_one((record.files, places.collect::<Vec<_>>()));
        let pin = record.pin.as_deref().or(record.digest.as_deref()).map(Arc::<str>::from);
        let pin = pin.unwrap_or_else(|| short_hash(findings.iter().map(flagged_text)).into());
        let uses: Vec<Id> = findings.iter().map(|it| tables.rules.add(RuleUse::of(it))).collect();
        let flagged = || findings.iter().enumerate().filter(|(_, finding)| is_flag(finding));
        let flags =
            flagged().map(|(at, it)| Flag(at, uses[at], flag_pin(it, &pin).into())).collect();
        let payloads =
            flagged().map(|(_, it)| Payload { rule: it.rule.clone(), text: flagged_text(it) });
        let is_minor = |it: &JsonFinding| Verdict::of_finding(it) == Verdict::NoFindings;
        let has_only_flags = findings.iter().all(|it| is_flag(it) || is_minor(it))
            && !record.not_screened.iter().any(|file| file.may_run)
            && (record.omitted == 0 || findings.last().is_some_and(is_minor));
        let rules = distinct(uses.iter().copied());
        let payloads = tables.lists.add(tables.payloads.add_all(payloads));
        Self {
            noun: Noun::of(&record),
            has_own_pin: record.pin.is_some(),
            path: record.path.into(),
            name: record.name.map(Into::into),
            digest: record.digest.map(|it| if *it == *pin { pin.clone() } else { it.into() }),
            pin,
            verdict: record.verdict,
            publisher: record.publisher.map(|publisher| tables.publishers.add(publisher)),
            plugin: record.plugin.map(|plugin| tables.plugins.add(plugin)),
            scan,
            hosts: tables.lists.add(tables.hosts.add_all(record.hosts)),
            contacts: tables.lists.add(tables.contacts.add_all(record.contacts)),
            weight: weigh(rules.iter().map(|&id| tables.rules.get(id))),
            rules: tables.lists.add(rules),
            payloads,
            flags,
            has_only_flags,
            findings_hash,
            bytes,
        }
    }
}

/// Rests on the finding's passage and the scripts that it names where the scan worked that out,
/// and else on the whole package. The file's name and folder keep one skill's line from another's.
fn flag_pin(finding: &JsonFinding, package_pin: &str) -> String {
    let content = finding.pin.as_deref().filter(|_| finding.excerpt.is_some());
    let names = finding.path.rsplit('/').take(2);
    let about = [finding.rule.as_str(), finding.severity.as_str(), content.unwrap_or(package_pin)];
    let text = flagged_text(finding);
    short_hash(about.into_iter().chain(names).chain([text.as_str()]))
}

fn weigh<'a>(rules: impl Iterator<Item = &'a RuleUse>) -> [u8; 4] {
    let mut weight = [0_u8; 4];
    for used in rules.filter(|used| used.severity != Severity::Note) {
        let place =
            usize::from(used.severity == Severity::Warning) + 2 * usize::from(!used.screening);
        weight[place] = weight[place].saturating_add(1);
    }
    weight
}

/// In order of first appearance.
fn distinct(ids: impl Iterator<Item = Id>) -> Box<[Id]> {
    let mut kept = Vec::new();
    ids.for_each(|id| kept.extend(Some(id).filter(|id| !kept.contains(id))));
    kept.into()
}

impl RuleUse {
    fn of(finding: &JsonFinding) -> Self {
        Self {
            rule: finding.rule.clone(),
            severity: finding.severity,
            screening: is_screening(finding),
            decisive: Verdict::of_finding(finding) != Verdict::NoFindings,
        }
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(IndexSet::default())
    }
}

impl<T: Hash + Eq> Table<T> {
    pub fn get(&self, id: Id) -> &T {
        &self.0[id as usize]
    }

    /// In the order of their ids.
    pub fn values(&self) -> &IndexSet<T, FxBuildHasher> {
        &self.0
    }

    fn add(&mut self, value: T) -> Id {
        self.0.insert_full(value).0 as Id
    }

    fn add_all(&mut self, values: impl IntoIterator<Item = T>) -> Box<[Id]> {
        distinct(values.into_iter().map(|value| self.add(value)))
    }
}
