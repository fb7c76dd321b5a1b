//! Each file's last screening, for a caller that checks the same package again and again.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use skillsift_screen::{Profile, Screened};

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
