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
    let named = pairs(corpus, |it| it.name.as_deref().filter(|_| it.noun != Noun::SetupFile));
    let names = Vec::from_iter(named.chunk_by(|a, b| a.0 == b.0));
    signals.extend(look_alike_names(corpus, &names));
    signals.extend(shared_names(corpus, &names));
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
    group(corpus, 2, |entry| corpus.list(entry.payloads)).into_iter().map(|(id, members)| {
        let payload = corpus.tables.payloads.get(id);
        let signal = Signal::new(corpus, SignalKind::SharedPayload, &payload.text, members);
        let keys = vec![short_hash([&payload.rule, &payload.text])];
        Signal { rule: Some(payload.rule.clone()), keys, ..signal }
    })
}

fn shared_hosts(corpus: &Corpus) -> impl Iterator<Item = Signal> {
    let groups = group(corpus, FEWEST_SHARING_A_HOST, |entry| corpus.list(entry.contacts));
    groups.into_iter().map(|(id, members)| {
        Signal::new(corpus, SignalKind::SharedHost, corpus.tables.contacts.get(id), members)
    })
}

fn identical(corpus: &Corpus) -> impl Iterator<Item = Signal> {
    group(corpus, 2, |entry| entry.digest.as_deref()).into_iter().map(|(digest, members)| {
        let first = &corpus.entries[members[0]];
        let (label, keys) = (first.name.as_deref().unwrap_or(&first.path), vec![digest.into()]);
        Signal { keys, ..Signal::new(corpus, SignalKind::Identical, label, members) }
    })
}

fn shared_names(corpus: &Corpus, names: &[&[(&str, usize)]]) -> impl Iterator<Item = Signal> {
    let shared = names.iter().filter(|run| publishers(corpus, &places(run)).len() > 1);
    shared.map(|run| Signal::new(corpus, SignalKind::SharedName, run[0].0, places(run)))
}

fn look_alike_names(corpus: &Corpus, names: &[&[(&str, usize)]]) -> Vec<Signal> {
    let sole_publisher = |run| <[Id; 1]>::try_from(publishers(corpus, &places(run))).ok();
    let owners: Vec<_> = names.iter().copied().map(sole_publisher).collect();
    let spellings: Vec<&str> = names.iter().map(|run| run[0].0).collect();
    let same_owner = |a: usize, b: usize| owners[a].is_some() && owners[a] == owners[b];
    let to_signal = |group: Vec<usize>| {
        let mut label: Vec<&str> = group.iter().map(|&name| spellings[name]).collect();
        let keys = label.iter().map(|&name| name.to_owned()).collect();
        if label.len() > MOST_NAMES_IN_A_LABEL {
            label.splice(MOST_NAMES_IN_A_LABEL.., ["…"]);
        }
        let mut members = Vec::from_iter(group.iter().flat_map(|&name| places(names[name])));
        members.sort_unstable();
        let signal = Signal::new(corpus, SignalKind::LookAlikeNames, &label.join(" ≈ "), members);
        Signal { keys, ..signal }
    };
    lookalike::groups(&spellings, same_owner).into_iter().map(to_signal).collect()
}

/// The entries that have each key, in the order of the keys, if they are at least `fewest`. A plugin
/// repeats what its skills do, so it does not count beside one of them.
fn group<'a, Key: Ord + Copy, Keys: IntoIterator<Item = Key>>(
    corpus: &'a Corpus,
    fewest: usize,
    keys: impl Fn(&'a RecordEntry) -> Keys,
) -> Vec<(Key, Vec<usize>)> {
    let are_enough = |members: &[usize]| {
        let around = members.iter().filter_map(|&member| corpus.plugin_of(&corpus.entries[member]));
        let repeats: FxHashSet<_> = around.filter(|it| members.binary_search(it).is_ok()).collect();
        members.len() - repeats.len() >= fewest
    };
    let pairs = pairs(corpus, keys);
    let groups = pairs.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, places(run)));
    groups.filter(|(_, members)| are_enough(members)).collect()
}

/// Each key with the place of an entry that has it, sorted.
fn pairs<'a, Key: Ord, Keys: IntoIterator<Item = Key>>(
    corpus: &'a Corpus,
    keys: impl Fn(&'a RecordEntry) -> Keys,
) -> Vec<(Key, usize)> {
    let of_entry = |(entry, place)| keys(entry).into_iter().map(move |key| (key, place));
    let mut pairs = Vec::from_iter(corpus.entries.iter().zip(0..).flat_map(of_entry));
    pairs.sort_unstable();
    pairs
}

fn places<Key>(pairs: &[(Key, usize)]) -> Vec<usize> {
    pairs.iter().map(|&(_, place)| place).collect()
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
