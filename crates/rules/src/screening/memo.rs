//! Screens no text twice: not in an editor, which checks the same package again and again, and not
//! in a repository that keeps a copy of each skill for each host.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use skillsift_screen::{Profile, Screened, Source, is_script, screen};

/// With this, typing in a skill does not screen its whole bundle again.
#[derive(Clone, Default)]
pub(super) struct Memo {
    pub(super) screened: Arc<LastResults<Screened>>,
    pub(super) profiles: Arc<LastResults<Profile>>,
}

/// One result for each file, so memory does not grow with the edits.
#[derive(Default)]
pub(super) struct LastResults<T> {
    /// Keyed at random, so that no text can be made to pass for an earlier one.
    hasher: RandomState,
    results: Mutex<FxHashMap<Arc<str>, (u64, T)>>,
}

impl<T: Clone> LastResults<T> {
    /// `input` is all that `work` depends on.
    pub(super) fn get(&self, file: &Arc<str>, input: impl Hash, work: impl FnOnce() -> T) -> T {
        let digest = self.hasher.hash_one(input);
        let results = || self.results.lock().unwrap_or_else(PoisonError::into_inner);
        let known =
            results().get(file).filter(|known| known.0 == digest).map(|known| known.1.clone());
        known.unwrap_or_else(|| {
            let result = work();
            results().insert(file.clone(), (digest, result.clone()));
            result
        })
    }
}

/// A smaller file costs less to screen than to remember.
const SMALLEST_KEPT: usize = 2048;
/// A script of this size costs far more to screen than to hash.
const LARGE_SCRIPT: usize = 16 * 1024;
/// How many files are remembered before starting afresh.
const MAX_KEPT: usize = 16 * 1024;

#[derive(Default)]
struct Copies {
    hasher: RandomState,
    /// By name and length, the digest and the result of the last text that was hashed.
    known: Mutex<FxHashMap<u64, Option<(u64, Screened)>>>,
}

/// Screens `source`, unless a copy of it has been. Most files have no copy, so a text is not hashed
/// until its name and length come up a second time.
pub(super) fn screen_once(source: &Source<'_>) -> Screened {
    static COPIES: LazyLock<Copies> = LazyLock::new(Copies::default);
    let (name, text) = (source.name, source.text);
    if text.len() < SMALLEST_KEPT || !source.at_load.is_empty() {
        return screen(source);
    }
    let known = || COPIES.known.lock().unwrap_or_else(PoisonError::into_inner);
    let key = COPIES.hasher.hash_one((name, text.len()));
    let earlier = known().get(&key).cloned();
    let is_worth_it = earlier.is_some() || text.len() >= LARGE_SCRIPT && is_script(name, text);
    let body = source.markdown.map(|markdown| markdown.start());
    let digest = is_worth_it.then(|| COPIES.hasher.hash_one((name, text, body)));
    if let Some((_, screened)) = earlier.flatten().filter(|earlier| Some(earlier.0) == digest) {
        return screened;
    }
    let (screened, mut known) = (screen(source), known());
    if known.len() == MAX_KEPT {
        known.clear();
    }
    // Few files have many findings, and those would fill the memory.
    let is_small = screened.behaviours.len() < 8;
    known.insert(key, digest.filter(|_| is_small).map(|digest| (digest, screened.clone())));
    screened
}
