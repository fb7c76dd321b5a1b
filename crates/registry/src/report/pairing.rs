//! Tells which records of two scans are about one package, wherever each scan was started.

use std::borrow::Cow;
use std::io;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_model::path;

use super::corpus::Corpus;
use super::entry::RecordEntry;
use crate::tally::Noun;

/// How many earlier records are tried under each way to spell their paths.
const SAMPLE: usize = 2000;

/// A way to spell the paths of one scan.
#[derive(Clone, Copy)]
enum Spelling {
    Absolute,
    /// As written, without this many leading folders.
    Without(usize),
}

/// A folder can be both a plugin and a skill.
type Key<'a> = (Cow<'a, str>, bool);

/// What `visit` makes of each entry of `corpus`, with the places of the entries of `earlier` at its path.
pub fn map<T>(
    corpus: &Corpus,
    earlier: &Corpus,
    mut visit: impl FnMut(&RecordEntry, &[usize]) -> io::Result<T>,
) -> io::Result<Vec<T>> {
    let (new, old) = spellings(corpus, earlier);
    let mut places = FxHashMap::<_, Vec<usize>>::default();
    for (place, entry) in earlier.entries.iter().enumerate() {
        places.entry(old.key(earlier, entry)).or_default().push(place);
    }
    let versions = |entry| places.get(&new.key(corpus, entry)).map_or(&[][..], Vec::as_slice);
    corpus.entries.iter().map(|entry| visit(entry, versions(entry))).collect()
}

/// Places on disk if any agree, else paths as written. Failing both, the scans are of two copies
/// or do not say where they ran: `/mon/registry/a/x` and `registry/a/x` meet without `/mon`.
fn spellings(corpus: &Corpus, earlier: &Corpus) -> (Spelling, Spelling) {
    let keys = |spelling: Spelling| -> FxHashSet<Key<'_>> {
        corpus.entries.iter().map(|entry| spelling.key(corpus, entry)).collect()
    };
    let matches = |keys: &FxHashSet<Key<'_>>, old: Spelling, step| {
        let sample = earlier.entries.iter().step_by(step);
        sample.filter(|entry| keys.contains(&old.key(earlier, entry))).count()
    };
    let says_where = |corpus: &Corpus| corpus.scans.iter().all(|scan| scan.info.is_some());
    let absolute = (says_where(corpus) && says_where(earlier)).then_some(Spelling::Absolute);
    let mut plain = absolute.into_iter().chain([Spelling::Without(0)]);
    if let Some(both) = plain.find(|&both| matches(&keys(both), both, 1) > 0) {
        return (both, both);
    }
    let (step, old_depth) = (earlier.entries.len() / SAMPLE + 1, shared_depth(earlier));
    let mut best = (0, (Spelling::Without(0), Spelling::Without(0)));
    for new in (0..=shared_depth(corpus)).map(Spelling::Without) {
        let keys = keys(new);
        for old in (0..=old_depth).map(Spelling::Without) {
            let count = matches(&keys, old, step);
            if count > best.0 {
                best = (count, (new, old));
            }
        }
    }
    best.1
}

/// How many leading folders all the paths have in common.
fn shared_depth(corpus: &Corpus) -> usize {
    let Some(first) = corpus.entries.first() else { return 0 };
    let holds_all =
        |folder: &&str| corpus.entries.iter().all(|it| path::is_within(&it.path, folder));
    path::ancestors(&first.path).find(holds_all).map_or(0, |folder| folder.split('/').count())
}

impl Spelling {
    fn key<'a>(self, corpus: &Corpus, entry: &'a RecordEntry) -> Key<'a> {
        let path = match self {
            Self::Absolute => {
                path::resolve(corpus.directory(entry).unwrap_or_default(), &entry.path).into()
            }
            Self::Without(folders) => {
                entry.path.splitn(folders + 1, '/').nth(folders).unwrap_or(".").into()
            }
        };
        (path, entry.noun == Noun::Plugin)
    }
}
