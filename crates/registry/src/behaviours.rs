//! What some files do, and what is wrong with them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use skillsift_report::JsonFinding;
use skillsift_screen::Effect;

use crate::passage::Passage;
use crate::record::{Evidence, NotScreened, StartLine, Verdict, is_screening, says_unread};

#[derive(Clone, Default)]
pub struct Behaviours {
    pub effects: BTreeMap<Effect, Evidence>,
    pub contacts: BTreeMap<String, Evidence>,
    pub load_commands: Vec<Evidence>,
    pub starts: Vec<StartLine>,
    /// The files that `starts` run, by their paths in the tree.
    pub scripts: BTreeSet<String>,
    pub permissions: Vec<Evidence>,
    pub not_screened: Vec<NotScreened>,
    pub findings: Vec<JsonFinding>,
    /// The lines around the flagged findings.
    pub passages: Vec<Passage>,
    /// There is a skill or an agent among the files that no host loads.
    pub has_unloaded_item: bool,
    /// How many entries [`Self::keep_worst`] has dropped.
    pub omitted: usize,
}

impl Behaviours {
    pub fn verdict(&self) -> Verdict {
        let unscreened = self.has_unscreened_code().then_some(Verdict::Incomplete);
        let unloaded = self.has_unloaded_item.then_some(Verdict::Invalid);
        let verdicts = self.findings.iter().map(Verdict::of_finding);
        verdicts.chain(unscreened).chain(unloaded).min().unwrap_or(Verdict::NoFindings)
    }

    pub fn has_unscreened_code(&self) -> bool {
        self.not_screened.iter().any(|file| file.may_run)
    }

    /// Lists as not screened whatever a finding says was not read, such as a main file that is
    /// too large or an archive that is cut short.
    pub fn list_unread_files(&mut self) {
        let mut listed: BTreeSet<String> =
            self.not_screened.iter().map(|it| it.path.clone()).collect();
        for finding in self.findings.iter().filter(|finding| says_unread(finding)) {
            if listed.insert(finding.path.clone()) {
                let (path, reason) = (finding.path.clone(), "not read in full".to_owned());
                self.not_screened.push(NotScreened { path, reason, may_run: true });
            }
        }
    }

    pub fn effect_names(&self) -> Vec<String> {
        self.effects.keys().map(|effect| effect.name().to_owned()).collect()
    }

    /// A copy without what only keeps an item from working.
    pub fn risks(&self) -> Self {
        let mut risks = Self { has_unloaded_item: false, ..self.clone() };
        risks.findings.retain(|finding| {
            is_screening(finding) || Verdict::of_finding(finding) == Verdict::Incomplete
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
        self.starts.extend(other.starts);
        self.scripts.extend(other.scripts);
        self.permissions.extend(other.permissions);
        self.not_screened.extend(other.not_screened);
        self.findings.extend(other.findings);
        self.passages.extend(other.passages);
        self.has_unloaded_item |= other.has_unloaded_item;
        self.omitted += other.omitted;
    }

    /// Also drops what is reported twice, as a script is by its skill and by a hook that starts it.
    pub fn put_worst_first(&mut self) {
        fn cause(finding: &JsonFinding) -> impl Ord {
            let is_placed = is_screening(finding) && finding.excerpt.is_some();
            let detail = (!is_placed).then_some((finding.column, &finding.message));
            (&finding.path, finding.line, &finding.rule, detail)
        }
        self.findings.sort_by(|a, b| (cause(a), a.column).cmp(&(cause(b), b.column)));
        self.findings.dedup_by(|later, kept| {
            // A hook's command is marked with its quotes, and the same text in a bundle without.
            let is_same = cause(later) == cause(kept) && later.column <= kept.column + 1;
            if is_same && later.severity > kept.severity {
                std::mem::swap(later, kept);
            }
            is_same
        });
        self.findings.sort_by(|a, b| (&a.path, a.line, a.column).cmp(&(&b.path, b.line, b.column)));
        self.findings.sort_by_key(|it| (Verdict::of_finding(it), Reverse(it.severity)));
        self.not_screened.sort_by(|a, b| (b.may_run, &a.path).cmp(&(a.may_run, &b.path)));
        self.not_screened.dedup();
        for lines in [&mut self.load_commands, &mut self.permissions] {
            lines.sort();
            lines.dedup();
        }
        self.starts.sort();
        self.starts.dedup();
    }

    /// Cuts each list to `most` entries, which leaves the verdict as it is.
    pub fn keep_worst(&mut self, most: usize) {
        fn cut<T>(list: &mut Vec<T>, most: usize) -> usize {
            list.drain(most.min(list.len())..).count()
        }
        self.put_worst_first();
        self.omitted += cut(&mut self.findings, most)
            + cut(&mut self.not_screened, most)
            + cut(&mut self.load_commands, most)
            + cut(&mut self.starts, most)
            + cut(&mut self.permissions, most);
        if let Some(first_dropped) = self.contacts.keys().nth(most).cloned() {
            self.omitted += self.contacts.split_off(&first_dropped).len();
        }
        self.passages = self.passages_of_findings();
    }

    /// One for each finding that has one, in their order.
    pub fn passages_of_findings(&self) -> Vec<Passage> {
        let mut by_place: BTreeMap<_, _> =
            self.passages.iter().map(|it| ((&it.path, it.line, it.column, &it.rule), it)).collect();
        let places = self.findings.iter().map(|it| (&it.path, it.line, it.column, &it.rule));
        places.filter_map(|place| by_place.remove(&place)).cloned().collect()
    }
}
