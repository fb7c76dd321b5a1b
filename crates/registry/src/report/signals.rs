//! What only a whole corpus shows: packages that share a name, a digest, a payload or a host.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;
use serde::Serialize;

use super::corpus::Corpus;
use super::entry::{Id, RecordEntry};
use super::lookalike;
use crate::digest::short_hash;
use crate::tally::Noun;

/// Two packages that call one service are a coincidence.
const FEWEST_SHARING_A_HOST: usize = 3;
const MOST_NAMES_IN_A_LABEL: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SignalKind {
    SharedPayload,
    SharedHost,
    LookAlikeNames,
    SharedName,
    Identical,
}

/// A group of packages that have something in common.
#[derive(Serialize)]
pub struct Signal {
    pub kind: SignalKind,
    /// The payload, the host, or the name or names.
    pub label: String,
    /// The rule that flagged a payload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    pub flagged: usize,
    pub publishers: usize,
    /// What tells it from others of its kind in any report. Look-alikes go by each of their names.
    #[serde(skip)]
    pub keys: Vec<String>,
    /// Places in the corpus's entries, so worst first.
    #[serde(skip)]
    pub members: Vec<usize>,
}

/// Every signal, by kind, and within a kind the most suspect first.
pub fn find(corpus: &Corpus) -> Vec<Signal> {
    let mut signals: Vec<Signal> = shared_payloads(corpus).chain(shared_hosts(corpus)).collect();
    signals.extend(identical(corpus));
    let names =
        group(corpus, |entry| entry.name.as_deref().filter(|_| entry.noun != Noun::SetupFile));
    signals.extend(look_alike_names(corpus, &names));
    signals.extend(shared_names(corpus, names));
    signals.sort_by_cached_key(|signal| {
        // A host that a thousand packages use, ten of them flagged, says less than one that
        // only ten flagged packages use.
        let suspicion = signal.flagged * signal.flagged * 1000 / signal.members.len();
        let spread = (signal.publishers, signal.members.len());
        let tie_break = (signal.members[0], signal.label.clone(), signal.rule.clone());
        (signal.kind, Reverse((suspicion, spread)), tie_break)
    });
    signals
}

fn shared_payloads(corpus: &Corpus) -> impl Iterator<Item = Signal> {
    let groups = group(corpus, |entry| entry.payloads.iter().copied());
    groups.into_iter().filter(|(_, members)| are_at_least(2, corpus, members)).map(
        |(id, members)| {
            let payload = corpus.tables.payloads.get(id);
            let signal = Signal::new(corpus, SignalKind::SharedPayload, &payload.text, members);
            let keys = vec![short_hash([&payload.rule, &payload.text])];
            Signal { rule: Some(payload.rule.clone()), keys, ..signal }
        },
    )
}

fn shared_hosts(corpus: &Corpus) -> impl Iterator<Item = Signal> {
    let groups = group(corpus, |entry| entry.contacts.iter().copied());
    let shared = groups
        .into_iter()
        .filter(|(_, members)| are_at_least(FEWEST_SHARING_A_HOST, corpus, members));
    shared.map(|(id, members)| {
        Signal::new(corpus, SignalKind::SharedHost, corpus.tables.contacts.get(id), members)
    })
}

fn identical(corpus: &Corpus) -> impl Iterator<Item = Signal> {
    let groups = group(corpus, |entry| entry.digest.as_deref());
    groups.into_iter().filter(|(_, members)| are_at_least(2, corpus, members)).map(
        |(digest, members)| {
            let first = &corpus.entries[members[0]];
            let label = first.name.as_deref().unwrap_or(&first.path);
            let keys = vec![digest.to_owned()];
            Signal { keys, ..Signal::new(corpus, SignalKind::Identical, label, members) }
        },
    )
}

fn shared_names(corpus: &Corpus, names: Vec<(&str, Vec<usize>)>) -> impl Iterator<Item = Signal> {
    let shared = names.into_iter().filter(|(_, members)| publishers(corpus, members).len() > 1);
    shared.map(|(name, members)| Signal::new(corpus, SignalKind::SharedName, name, members))
}

fn look_alike_names(corpus: &Corpus, names: &[(&str, Vec<usize>)]) -> Vec<Signal> {
    let sole_publisher = |members| match publishers(corpus, members)[..] {
        [only] => Some(only),
        _ => None,
    };
    let owners: Vec<_> = names.iter().map(|(_, members)| sole_publisher(members)).collect();
    let spellings: Vec<&str> = names.iter().map(|&(name, _)| name).collect();
    let same_owner = |a: usize, b: usize| owners[a].is_some() && owners[a] == owners[b];
    let to_signal = |group: Vec<usize>| {
        let mut label: Vec<&str> = group.iter().map(|&name| spellings[name]).collect();
        let keys = label.iter().map(|&name| name.to_owned()).collect();
        if label.len() > MOST_NAMES_IN_A_LABEL {
            label.splice(MOST_NAMES_IN_A_LABEL.., ["…"]);
        }
        let mut members: Vec<usize> =
            group.iter().flat_map(|&name| &names[name].1).copied().collect();
        members.sort_unstable();
        Signal {
            keys,
            ..Signal::new(corpus, SignalKind::LookAlikeNames, &label.join(" ≈ "), members)
        }
    };
    lookalike::groups(&spellings, same_owner).into_iter().map(to_signal).collect()
}

/// A plugin repeats what its skills do, so it does not count beside one of them.
fn are_at_least(fewest: usize, corpus: &Corpus, members: &[usize]) -> bool {
    let around = members.iter().filter_map(|&member| corpus.plugin_of(&corpus.entries[member]));
    let repeats: FxHashSet<_> = around.filter(|it| members.binary_search(it).is_ok()).collect();
    members.len() - repeats.len() >= fewest
}

/// The entries that have each key, in the order of the keys.
fn group<'a, Key: Ord + Copy, Keys: IntoIterator<Item = Key>>(
    corpus: &'a Corpus,
    keys: impl Fn(&'a RecordEntry) -> Keys,
) -> Vec<(Key, Vec<usize>)> {
    let mut pairs = Vec::new();
    for (index, entry) in corpus.entries.iter().enumerate() {
        pairs.extend(keys(entry).into_iter().map(|key| (key, index)));
    }
    pairs.sort_unstable();
    let runs = pairs.chunk_by(|a, b| a.0 == b.0);
    runs.map(|run| (run[0].0, run.iter().map(|&(_, index)| index).collect())).collect()
}

fn publishers(corpus: &Corpus, members: &[usize]) -> Vec<Id> {
    let mut ids: Vec<Id> =
        members.iter().filter_map(|&member| corpus.entries[member].publisher).collect();
    ids.sort_unstable();
    ids.dedup();
    ids
}

impl Signal {
    fn new(corpus: &Corpus, kind: SignalKind, label: &str, members: Vec<usize>) -> Self {
        let is_flagged = |&&member: &&usize| corpus.entries[member].verdict.is_flagged();
        Self {
            kind,
            label: label.to_owned(),
            rule: None,
            keys: vec![label.to_owned()],
            flagged: members.iter().filter(is_flagged).count(),
            publishers: publishers(corpus, &members).len(),
            members,
        }
    }
}

impl SignalKind {
    pub const ALL: [Self; 5] = [
        Self::SharedPayload,
        Self::SharedHost,
        Self::LookAlikeNames,
        Self::SharedName,
        Self::Identical,
    ];

    pub fn title(self) -> &'static str {
        match self {
            Self::SharedPayload => "Shared payloads",
            Self::SharedHost => "Shared hosts",
            Self::LookAlikeNames => "Look-alikes",
            Self::SharedName => "Shared names",
            Self::Identical => "Identical",
        }
    }

    pub fn meaning(self) -> &'static str {
        match self {
            Self::SharedPayload => "the same flagged text in several packages",
            Self::SharedHost => "one network host that several packages contact",
            Self::LookAlikeNames => "names that a reader could take for one another",
            Self::SharedName => "one name from several publishers",
            Self::Identical => "packages with the same digest",
        }
    }
}
