//! Screens no text twice: not in an editor, which checks the same package again and again, and not
//! in a repository that keeps a copy of each skill for each host.

use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;
use skillsift_screen::{Effects, Screened, Source, is_script, screen};

/// A smaller file costs less to screen than to remember.
const SMALLEST_KEPT: usize = 2048;
/// A script of this size costs far more to screen than to hash.
const LARGE_SCRIPT: usize = 16 * 1024;
/// How many files are remembered before starting afresh.
const MAX_KEPT: usize = 16 * 1024;
/// Few files have more findings or servers than this, and those would fill the memory.
const MOST_ENTRIES_KEPT: usize = 7;

/// Keyed at random, so that no text can be made to pass for an earlier one.
static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::new);

/// A result, with the digest of all that it depends on.
type Known = (u64, Screened);

/// The last results for each file, so that typing in a skill does not screen its whole bundle
/// again. Diagnostics ask for no effects and a preview does, so each has its own.
#[derive(Clone, Default)]
pub(super) struct Memo(Arc<Mutex<FxHashMap<Arc<str>, Readings>>>);

type Readings = [Option<Known>; 2];

impl Memo {
    pub(super) fn screen(&self, file: &Arc<str>, source: &Source<'_>) -> Screened {
        let digest = HASHER.hash_one((source.name, source.text, source.effects));
        let slot = usize::from(matches!(source.effects, Effects::Skipped));
        let known = lock(&self.0).get(file).and_then(|slots| slots[slot].clone());
        if let Some((_, result)) = known.filter(|known| known.0 == digest) {
            return result;
        }
        let result = screen_once(source);
        lock(&self.0).entry(file.clone()).or_default()[slot] = Some((digest, result.clone()));
        result
    }
}

/// Most files have no copy, so a text is not hashed until its name and length come up again.
pub(super) fn screen_once(source: &Source<'_>) -> Screened {
    static COPIES: LazyLock<Mutex<FxHashMap<u64, Option<Known>>>> = LazyLock::new(Mutex::default);
    let (name, text) = (source.name, source.text);
    if text.len() < SMALLEST_KEPT || !source.at_load.is_empty() {
        return screen(source);
    }
    let key = HASHER.hash_one((name, text.len(), source.effects));
    let earlier = lock(&COPIES).get(&key).cloned();
    let is_worth_it = earlier.is_some() || text.len() >= LARGE_SCRIPT && is_script(name, text);
    let body = source.markdown.map(|markdown| markdown.start());
    let digest = is_worth_it.then(|| HASHER.hash_one((key, text, body)));
    if let Some((_, result)) = earlier.flatten().filter(|earlier| Some(earlier.0) == digest) {
        return result;
    }
    let (result, mut copies) = (screen(source), lock(&COPIES));
    if copies.len() == MAX_KEPT {
        copies.clear();
    }
    let entries = result.behaviours.len().max(result.profile.contacts.len());
    let digest = digest.filter(|_| entries <= MOST_ENTRIES_KEPT);
    copies.insert(key, digest.map(|digest| (digest, result.clone())));
    result
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use skillsift_screen::Effect;

    use super::*;

    #[test]
    fn only_a_true_copy_gets_the_remembered_result() {
        let script =
            |server| format!("curl https://{server}.example/a\n{}", "# idle\n".repeat(400));
        let (memo, file) = (Memo::default(), Arc::from("fetch.sh"));
        for (server, known) in [("one", &[][..]), ("two", &[]), ("two", &[Effect::Net])] {
            let text = script(server);
            for effects in [Effects::Inferred { known }, Effects::Skipped].repeat(3) {
                let source = Source { effects, ..Source::new(&file, &text) };
                assert_eq!(screen_once(&source), screen(&source));
                assert_eq!(memo.screen(&file, &source), screen(&source));
            }
        }
    }
}
