//! When work is shared among threads.

use rayon::prelude::*;

/// With fewer files than this, starting threads costs more than it saves.
pub(crate) const PARALLEL_FROM: usize = 24;

/// Starts the threads ahead of a job that will need them. One of them unpacks the hosts' data while
/// the caller finds the project.
pub fn start_threads() {
    if rayon::ThreadPoolBuilder::new().use_current_thread().build_global().is_ok() {
        rayon::spawn(|| _ = skillsift_hosts::all());
    }
}

/// Whether to share out `count` tasks. `parallel_from` of them are worth starting threads for.
pub(crate) fn are_worth_sharing(count: usize, parallel_from: usize) -> bool {
    let are_running = rayon::current_thread_index().is_some();
    count >= if are_running { (parallel_from / 4).max(2) } else { parallel_from }
}

/// `work` for each item, in order, on all cores where that pays.
pub(crate) fn each<I: Sync, T: Send>(
    items: &[I],
    parallel_from: usize,
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    match are_worth_sharing(items.len(), parallel_from) {
        true => items.par_iter().with_max_len((items.len() / 64).clamp(1, 8)).map(&work).collect(),
        false => items.iter().map(work).collect(),
    }
}
