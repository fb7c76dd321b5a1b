//! A review: what somebody else's package would do, for a person about to install it.

mod changes;
mod terminal;
mod wire;

use std::collections::BTreeMap;
use std::io::{self, Write};

use indexmap::IndexSet;
use serde::Serialize;
use skillsift_report::JsonFinding;

use self::changes::Changes;
pub use self::wire::parse_app;
use crate::behaviours::Behaviours;
use crate::package::{CheckedPackage, Member};
use crate::passage::Passage;
use crate::record::{Evidence, NotScreened, RecordKind, StartLine, Verdict};

const VERSION: u32 = 1;

pub struct Review {
    package: CheckedPackage,
    behaviours: Behaviours,
    changes: Option<Changes>,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    path: &'a str,
    /// That of the member that holds all the others.
    name: Option<&'a str>,
    digest: Option<String>,
    verdict: Verdict,
    files: usize,
    items: &'a [Member],
    effects: Vec<String>,
    declared_effects: Option<Vec<String>>,
    contacts: Vec<&'a String>,
    /// The first line that shows each effect and each contacted host.
    evidence: FirstLines<'a>,
    load_commands: &'a [Evidence],
    starts: &'a [StartLine],
    permissions: &'a [Evidence],
    not_screened: &'a [NotScreened],
    findings: &'a [JsonFinding],
    passages: Vec<Passage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'a Changes>,
}

#[derive(Serialize)]
struct FirstLines<'a> {
    effects: BTreeMap<&'static str, &'a Evidence>,
    contacts: &'a BTreeMap<String, Evidence>,
}

impl Review {
    /// Reviews `package`, as an update of `earlier` if there is one.
    pub fn new(package: CheckedPackage, earlier: Option<CheckedPackage>) -> Self {
        let mut review = Self { behaviours: package.behaviours(), package, changes: None };
        review.changes = earlier.map(|old| Changes::between(&Self::new(old, None), &review));
        review
    }

    /// Whether a script that installs or publishes the package should stop.
    pub fn blocks(&self) -> bool {
        self.behaviours.verdict() == Verdict::Critical
            || self.behaviours.has_unscreened_code()
            || self.is_refused_by_wire()
    }

    fn is_refused_by_wire(&self) -> bool {
        let wire = self.changes.as_ref().and_then(|changes| changes.wire.as_ref());
        wire.is_some_and(|update| update.is_refused())
    }

    pub fn is_flagged(&self) -> bool {
        self.behaviours.verdict().is_flagged()
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        terminal::write(self, out)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { package, behaviours, changes } = self;
        let document = Document {
            version: VERSION,
            path: &package.path,
            name: self.main_member().and_then(|main| main.name.as_deref()),
            digest: package.contents.digest(),
            verdict: behaviours.verdict(),
            files: package.contents.len(),
            items: &package.members,
            effects: behaviours.effect_names(),
            declared_effects: self.declared_effects(),
            contacts: behaviours.contacts.keys().collect(),
            evidence: FirstLines {
                effects: behaviours
                    .effects
                    .iter()
                    .map(|(effect, seen)| (effect.name(), seen))
                    .collect(),
                contacts: &behaviours.contacts,
            },
            load_commands: &behaviours.load_commands,
            starts: &behaviours.starts,
            permissions: &behaviours.permissions,
            not_screened: &behaviours.not_screened,
            findings: &behaviours.findings,
            passages: behaviours.passages_of_findings(),
            changes: changes.as_ref(),
        };
        serde_json::to_writer_pretty(&mut *out, &document)?;
        writeln!(out)
    }

    /// The only member, or the plugin that holds all the others.
    fn main_member(&self) -> Option<&Member> {
        let (first, others) = self.package.members.split_first()?;
        let holds = |other| first.kind == RecordKind::Plugin && first.holds(other);
        others.iter().all(holds).then_some(first)
    }

    /// What any item declares, or none if no item has the key.
    fn declared_effects(&self) -> Option<Vec<String>> {
        let lists = self.package.members.iter().filter_map(|item| item.declared_effects.as_ref());
        let mut lists = lists.peekable();
        lists.peek()?;
        Some(IndexSet::<_>::from_iter(lists.flatten()).into_iter().cloned().collect())
    }
}
