//! A review: what somebody else's package would do, for a person about to install it.

mod changes;
mod terminal;
mod wire;

use std::collections::BTreeMap;
use std::io::{self, Write};

use serde::Serialize;
use skillsift_report::JsonFinding;

use self::changes::Changes;
use crate::package::{Conduct, Item, Package};
use crate::record::{Evidence, NotScreened, Verdict};

const VERSION: u32 = 1;

pub struct Review {
    package: Package,
    conduct: Conduct,
    changes: Option<Changes>,
}

#[derive(Serialize)]
struct Document<'a> {
    version: u32,
    path: &'a str,
    /// That of the only item.
    name: Option<&'a str>,
    digest: Option<String>,
    verdict: Verdict,
    files: usize,
    items: &'a [Item],
    effects: Vec<String>,
    declared_effects: Option<Vec<String>>,
    contacts: Vec<&'a String>,
    /// The first line that shows each effect and each contacted host.
    evidence: FoundFiles<'a>,
    load_commands: &'a [Evidence],
    not_screened: &'a [NotScreened],
    findings: &'a [JsonFinding],
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'a Changes>,
}

#[derive(Serialize)]
struct FoundFiles<'a> {
    effects: BTreeMap<&'static str, &'a Evidence>,
    contacts: &'a BTreeMap<String, Evidence>,
}

impl Review {
    /// Reviews `package`, as an update of `earlier` if there is one.
    pub fn new(package: Package, earlier: Option<Package>) -> Self {
        let mut review = Self { conduct: package.conduct(), package, changes: None };
        review.changes = earlier.map(|old| Changes::between(&Self::new(old, None), &review));
        review
    }

    /// Whether a script that installs or publishes the package should stop.
    pub fn blocks(&self) -> bool {
        self.conduct.verdict() == Verdict::Critical
            || self.conduct.has_unscreened_code()
            || self.is_refused_by_wire()
    }

    fn is_refused_by_wire(&self) -> bool {
        let wire = self.changes.as_ref().and_then(|changes| changes.wire.as_ref());
        wire.is_some_and(|update| update.is_refused())
    }

    pub fn is_flagged(&self) -> bool {
        self.conduct.verdict().is_flagged()
    }

    pub fn write_text(&self, out: &mut dyn Write) -> io::Result<()> {
        terminal::write(self, out)
    }

    pub fn write_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { package, conduct, changes } = self;
        let document = Document {
            version: VERSION,
            path: &package.path,
            name: self.only_item().and_then(|item| item.name.as_deref()),
            digest: package.contents.digest(),
            verdict: conduct.verdict(),
            files: package.contents.len(),
            items: &package.items,
            effects: conduct.effect_names(),
            declared_effects: self.declared_effects(),
            contacts: conduct.contacts.keys().collect(),
            evidence: FoundFiles {
                effects: conduct
                    .effects
                    .iter()
                    .map(|(effect, seen)| (effect.name(), seen))
                    .collect(),
                contacts: &conduct.contacts,
            },
            load_commands: &conduct.load_commands,
            not_screened: &conduct.not_screened,
            findings: &conduct.findings,
            changes: changes.as_ref(),
        };
        serde_json::to_writer_pretty(&mut *out, &document)?;
        writeln!(out)
    }

    fn only_item(&self) -> Option<&Item> {
        self.package.items.first().filter(|_| self.package.items.len() == 1)
    }

    /// What any item declares, or none if no item has the key.
    fn declared_effects(&self) -> Option<Vec<String>> {
        let lists = self.package.items.iter().filter_map(|item| item.declared_effects.clone());
        lists.reduce(|mut all, list| {
            for effect in list {
                if !all.contains(&effect) {
                    all.push(effect);
                }
            }
            all
        })
    }
}
