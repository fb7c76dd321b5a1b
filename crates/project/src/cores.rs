//! When work is shared among threads.

use rayon::prelude::*;

/// With fewer files than this, starting threads costs more than it saves.
pub(crate) const PARALLEL_FROM: usize = 24;

/// `work` for each item, in order, on all cores if there are at least `parallel_from`.
pub(crate) fn each<I: Sync, T: Send>(
    items: &[I],
    parallel_from: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    match items.len() >= parallel_from {
        true => items.par_iter().with_max_len((items.len() / 64).clamp(1, 8)).map(&work).collect(),
        false => items.iter().map(work).collect(),
    }
}
