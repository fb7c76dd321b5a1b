//! Reading an item's other files for the rules. Each is read once, and dropped before the next.

use std::io;

use rayon::prelude::*;
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{MAX_FILE_BYTES, Tree};
use skillsift_rules::screening::{Screening, starts_opaque};
use skillsift_rules::{ContentRules, Context};

/// With fewer files in a bundle, handing them to other threads costs more than it saves.
const PARALLEL_FROM: usize = 16;
/// The same where effects are inferred, since each thread then looks for them anew.
const PARALLEL_WITH_EFFECTS_FROM: usize = 64;
/// An effect that one round of files has shown is not looked for in the next.
const FILES_IN_A_ROUND: usize = 256;

/// Judges the body, then the pages that it leads to, and screens all the rest.
pub(crate) fn check(cx: &mut Context<'_>) {
    let (tree, bundle) = (cx.tree, cx.bundle);
    let mut rules = ContentRules::start(cx);
    for path in std::mem::take(&mut rules.outside) {
        rules.screening.file(&path, read(tree, &path), |_| {});
    }
    for path in std::mem::take(&mut rules.imported) {
        rules.imported_file(cx, &path, read(tree, &path));
    }
    let files = bundle.entries.iter();
    let mut unread: Vec<_> =
        files.map(|entry| (entry.kind == EntryKind::File).then_some(&*entry.path)).collect();
    while let Some(linked) = cx.linked.pop() {
        if let Some(path) = bundle.index_of(&linked).and_then(|index| unread[index].take()) {
            rules.linked_file(cx, path, read(tree, path));
        }
    }
    screen_all(&mut rules.screening, tree, &unread.into_iter().flatten().collect::<Vec<_>>());
    rules.finish(cx);
}

/// Of a binary file, only the start.
fn read(tree: &Tree, path: &str) -> io::Result<Vec<u8>> {
    tree.source().read_unless(path, MAX_FILE_BYTES, &|start| starts_opaque(path, start))
}

/// On all cores, if the files are many.
fn screen_all(screening: &mut Screening, tree: &Tree, paths: &[&str]) {
    let (fewest, round) = match screening.infers_effects() {
        true => (PARALLEL_WITH_EFFECTS_FROM, FILES_IN_A_ROUND),
        false => (PARALLEL_FROM, usize::MAX),
    };
    let screen = |screening: &mut Screening, path| screening.file(path, read(tree, path), |_| {});
    // An editor, which has a cache, must not wait for threads that are busy with its index.
    if paths.len() < fewest || tree.lasting_cache().is_some() {
        return paths.iter().for_each(|path| screen(screening, path));
    }
    for round in paths.chunks(round) {
        let parts = round.par_iter().with_max_len(4).fold(
            || screening.part(),
            |mut part, path| {
                screen(&mut part, path);
                part
            },
        );
        parts.collect::<Vec<_>>().into_iter().for_each(|part| screening.join(part));
    }
}
