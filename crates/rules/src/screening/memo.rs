//! Screens no text twice: not in an editor, which checks the same package again and again, and not
//! in a repository that keeps a copy of each skill for each host.

use std::hash::{BuildHasher, Hash, RandomState};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;
use skillsift_screen::{Effect, Profile, Screened, Source, is_script, profile, screen};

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
/// Few files have more findings or servers than this, and those would fill the memory.
const MOST_ENTRIES_KEPT: usize = 7;

#[derive(Default)]
struct Copies<T> {
    hasher: RandomState,
    /// By name and length, the digest and the result of the last text that was hashed.
    known: Mutex<FxHashMap<u64, Option<(u64, T)>>>,
}

impl<T: Clone> Copies<T> {
    /// What `work` gives for `source` and `more`, which it is asked only if no copy has been seen.
    /// Most files have no copy, so a text is not hashed until its name and length come up again.
    fn get(
        &self,
        source: &Source<'_>,
        more: impl Hash,
        work: impl FnOnce() -> T,
        size: fn(&T) -> usize,
    ) -> T {
        let (name, text) = (source.name, source.text);
        if text.len() < SMALLEST_KEPT || !source.at_load.is_empty() {
            return work();
        }
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        let key = self.hasher.hash_one((name, text.len(), more));
        let earlier = known().get(&key).cloned();
        let is_worth_it = earlier.is_some() || text.len() >= LARGE_SCRIPT && is_script(name, text);
        let body = source.markdown.map(|markdown| markdown.start());
        let digest = is_worth_it.then(|| self.hasher.hash_one((key, text, body)));
        if let Some((_, result)) = earlier.flatten().filter(|earlier| Some(earlier.0) == digest) {
            return result;
        }
        let (result, mut known) = (work(), known());
        if known.len() == MAX_KEPT {
            known.clear();
        }
        let digest = digest.filter(|_| size(&result) <= MOST_ENTRIES_KEPT);
        known.insert(key, digest.map(|digest| (digest, result.clone())));
        result
    }
}

pub(super) fn screen_once(source: &Source<'_>) -> Screened {
    static COPIES: LazyLock<Copies<Screened>> = LazyLock::new(Copies::default);
    COPIES.get(source, (), || screen(source), |it| it.behaviours.len())
}

pub(super) fn profile_once(source: &Source<'_>, known: &[Effect]) -> Profile {
    static COPIES: LazyLock<Copies<Profile>> = LazyLock::new(Copies::default);
    COPIES.get(source, known, || profile(source, known), |it| it.contacts.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_true_copy_gets_the_remembered_profile() {
        let script =
            |server| format!("curl https://{server}.example/a\n{}", "# idle\n".repeat(400));
        for (server, known) in [("one", &[][..]), ("two", &[]), ("two", &[Effect::Net])] {
            let text = script(server);
            let source = Source { name: "fetch.sh", text: &text, markdown: None, at_load: &[] };
            for _ in 0..3 {
                assert_eq!(profile_once(&source, known), profile(&source, known));
            }
        }
    }
}
