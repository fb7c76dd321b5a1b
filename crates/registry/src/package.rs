//! What examining a package yields, and how that becomes scan records.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use serde::Serialize;
use skillsift_model::path;
use skillsift_report::JsonFinding;
use skillsift_screen::Effect;

use crate::digest::Contents;
use crate::record::{self, Evidence, Kind, NotScreened, Record, Tokens, Verdict};

/// The longest that a list in a record gets, so that no package can swell the output.
const MOST_IN_A_RECORD: usize = 100;

/// A folder, an archive or a single file from a stranger.
pub struct Package {
    pub(crate) path: String,
    pub(crate) contents: Contents,
    pub(crate) items: Vec<Item>,
    /// What belongs to no one item: the files beside the skills, and the faults of an archive.
    pub(crate) rest: Conduct,
    /// The document, when the package holds exactly one Wire manifest.
    pub(crate) wire_manifest: Option<serde_json::Value>,
    /// It was read whole, and holds no skill, agent or manifest.
    pub is_empty: bool,
}

/// A skill or an agent.
#[derive(Serialize)]
pub struct Item {
    pub kind: Kind,
    pub path: String,
    pub name: Option<String>,
    pub description: Option<String>,
    /// Where its author says that it comes from.
    pub source: Option<String>,
    pub hosts: Vec<String>,
    pub tokens: Tokens,
    pub declared_effects: Option<Vec<String>>,
    pub digest: Option<String>,
    pub files: usize,
    #[serde(skip)]
    pub conduct: Conduct,
}

/// What some files do, and what is wrong with them.
#[derive(Clone, Default)]
pub struct Conduct {
    pub effects: BTreeMap<Effect, Evidence>,
    pub contacts: BTreeMap<String, Evidence>,
    pub load_commands: Vec<Evidence>,
    pub not_screened: Vec<NotScreened>,
    pub findings: Vec<JsonFinding>,
    /// How many entries [`Self::keep_worst`] has dropped.
    pub omitted: usize,
}

impl Package {
    pub(crate) fn new(path: String) -> Self {
        let (items, rest) = Default::default();
        Self {
            path,
            contents: Contents::default(),
            items,
            rest,
            wire_manifest: None,
            is_empty: false,
        }
    }

    /// The conduct of all its files together.
    pub(crate) fn conduct(&self) -> Conduct {
        let mut whole = Conduct::default();
        self.items.iter().for_each(|item| whole.absorb(item.conduct.clone()));
        whole.absorb(self.rest.clone());
        whole.put_worst_first();
        whole
    }

    /// One record for each item, or one for the package if it has none. Installing any item of a
    /// package unpacks the rest as well, so each record answers for that too.
    pub(crate) fn into_records(mut self) -> Vec<Record> {
        if self.items.is_empty() {
            self.items.push(Item::status_for(&self));
        }
        self.answer_for_inner_items();
        // With thousands of items, each can carry only the worst of the rest.
        self.rest.keep_worst(MOST_IN_A_RECORD.div_ceil(self.items.len()));
        let to_record = |mut item: Item| {
            item.conduct.absorb(self.rest.clone());
            item.into_record(&self.path)
        };
        self.items.into_iter().map(to_record).collect()
    }

    /// Whoever installs a skill gets the items inside its folder too.
    fn answer_for_inner_items(&mut self) {
        let items = &mut self.items;
        let places: FxHashMap<String, usize> =
            items.iter().enumerate().map(|(place, item)| (item.path.clone(), place)).collect();
        for inner in (1..items.len()).rev() {
            items[inner].conduct.keep_worst(MOST_IN_A_RECORD);
            let above = path::ancestors(&items[inner].path).skip(1).chain(["."]);
            let outer = above.into_iter().find_map(|folder| places.get(folder));
            if let Some(&outer) = outer {
                let risks = items[inner].conduct.risks();
                items[outer].conduct.absorb(risks);
            }
        }
    }
}

impl Item {
    fn status_for(package: &Package) -> Self {
        Self {
            kind: Kind::Skill,
            path: package.path.clone(),
            name: None,
            description: None,
            source: None,
            hosts: Vec::new(),
            tokens: Tokens::default(),
            declared_effects: None,
            digest: package.contents.digest(),
            files: package.contents.len(),
            conduct: Conduct::default(),
        }
    }

    fn into_record(self, package: &str) -> Record {
        let mut conduct = self.conduct;
        conduct.keep_worst(MOST_IN_A_RECORD);
        Record {
            version: record::VERSION,
            kind: self.kind,
            path: self.path,
            name: self.name,
            digest: self.digest,
            verdict: conduct.verdict(),
            effects: conduct.effect_names(),
            declared_effects: self.declared_effects,
            package: package.to_owned(),
            publisher: None,
            description: self.description,
            hosts: self.hosts,
            contacts: conduct.contacts.into_keys().collect(),
            load_commands: conduct.load_commands,
            tokens: self.tokens,
            files: self.files,
            not_screened: conduct.not_screened,
            findings: conduct.findings,
            omitted: conduct.omitted,
        }
    }
}

impl Conduct {
    pub fn verdict(&self) -> Verdict {
        let unscreened = self.has_unscreened_code().then_some(Verdict::Incomplete);
        let verdicts = self.findings.iter().map(Verdict::of_finding).chain(unscreened);
        verdicts.min().unwrap_or(Verdict::NoFindings)
    }

    pub fn has_unscreened_code(&self) -> bool {
        self.not_screened.iter().any(|file| file.may_run)
    }

    /// Lists as not screened whatever a finding says was not read, such as a main file that is
    /// too large or an archive that is cut short.
    pub fn list_unread_files(&mut self) {
        let mut listed: BTreeSet<String> =
            self.not_screened.iter().map(|it| it.path.clone()).collect();
        for finding in &self.findings {
            if Verdict::of_finding(finding) == Verdict::Incomplete
                && listed.insert(finding.path.clone())
            {
                let (path, reason) = (finding.path.clone(), "not read to its end".to_owned());
                self.not_screened.push(NotScreened { path, reason, may_run: true });
            }
        }
    }

    pub fn effect_names(&self) -> Vec<String> {
        self.effects.keys().map(|effect| effect.name().to_owned()).collect()
    }

    /// A copy without the findings that only keep an item from working.
    fn risks(&self) -> Self {
        let mut risks = self.clone();
        risks.findings.retain(|finding| {
            record::is_screening(finding) || Verdict::of_finding(finding) == Verdict::Incomplete
        });
        risks
    }

    pub fn absorb(&mut self, other: Self) {
        for (effect, evidence) in other.effects {
            self.effects.entry(effect).or_insert(evidence);
        }
        for (host, evidence) in other.contacts {
            self.contacts.entry(host).or_insert(evidence);
        }
        self.load_commands.extend(other.load_commands);
        self.not_screened.extend(other.not_screened);
        self.findings.extend(other.findings);
        self.omitted += other.omitted;
    }

    /// Also drops what two items both report, as a skill and a skill inside it do.
    fn put_worst_first(&mut self) {
        fn place(finding: &JsonFinding) -> impl Ord {
            let rank = (Verdict::of_finding(finding), Reverse(finding.severity));
            (rank, &finding.path, finding.line, finding.column, &finding.rule, &finding.message)
        }
        self.findings.sort_by(|a, b| place(a).cmp(&place(b)));
        self.findings.dedup_by(|a, b| place(a) == place(b));
        self.not_screened.sort_by(|a, b| (b.may_run, &a.path).cmp(&(a.may_run, &b.path)));
        self.not_screened.dedup();
        self.load_commands.sort();
        self.load_commands.dedup();
    }

    /// Cuts each list to `most` entries, which leaves the verdict as it is.
    fn keep_worst(&mut self, most: usize) {
        self.put_worst_first();
        let lengths = [
            self.findings.len(),
            self.not_screened.len(),
            self.load_commands.len(),
            self.contacts.len(),
        ];
        self.findings.truncate(most);
        self.not_screened.truncate(most);
        self.load_commands.truncate(most);
        if let Some(first_dropped) = self.contacts.keys().nth(most).cloned() {
            self.contacts.split_off(&first_dropped);
        }
        self.omitted += lengths.iter().map(|length| length.saturating_sub(most)).sum::<usize>();
    }
}
