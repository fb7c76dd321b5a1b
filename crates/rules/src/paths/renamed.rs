//! Telling by its content which bundled file once had a dead name.

use std::cmp::Reverse;

use skillsift_model::{decode, path};

use super::Page;
use super::nearest::{MAX_COMPARED, SELF_EXPLAINING};
use super::unclaimed::Unclaimed;
use crate::Context;

/// At most this many files are opened to see which one a dead name describes.
pub(super) const MAX_OPENED: usize = 32;
const MAX_OPENED_BYTES: usize = 1 << 20;
/// How much of a file holds its title or its opening comment.
const HEAD: usize = 400;
/// How much of it is searched for the words of a name.
const START: usize = 8 << 10;
const SEPARATORS: [char; 4] = ['-', '_', '.', ' '];

/// How well a file answers to a dead name. The greater is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Fit {
    /// It answers plainly to the dead name, by its title or its usage text, and not to its own.
    pub is_borne_out: bool,
    score: usize,
    /// How many of the name's words come up later, which only settles a tie.
    echoes: usize,
    /// It is a script that has the dead name in it, as a usage text does.
    pub names_itself: bool,
    /// Its first lines have all of a name that is too long to be there by chance.
    pub is_titled: bool,
    pub shares_a_word: bool,
}

pub(super) struct Guess<'c> {
    pub path: &'c str,
    pub fit: Fit,
    /// The one other file that has words of the name too, and fits about as well.
    pub rival: Option<&'c str>,
    /// No other file could be it.
    pub is_alone: bool,
}

/// The unnamed file of the same kind and folder that fits the dead name best, unless many do.
pub(super) fn find<'c, 'u>(
    cx: &Context<'c>,
    page: &Page<'_>,
    wanted: &str,
    unclaimed: impl Fn() -> &'u Unclaimed,
) -> Option<Guess<'c>> {
    let ending = path::extension(wanted)?;
    let entries =
        cx.bundle.entries.iter().enumerate().take(MAX_COMPARED).filter(|(index, entry)| {
            path::extension(&entry.path) == Some(ending)
                && path::folder(&entry.path) == path::folder(wanted)
                && !SELF_EXPLAINING.contains(&path::stem(&entry.path))
                // A script's tests have its name all over them.
                && (!is_test(&entry.path) || is_test(wanted))
                && *entry.path != *page.file.path
                && !path::name(&entry.path).starts_with('.')
                && unclaimed().is_unnamed(*index)
                && !unclaimed().is_miscased(&entry.path)
        });
    let candidates: Vec<&str> = entries.map(|(_, entry)| entry.path.as_str()).collect();
    let judge = |path| match candidates.len() <= MAX_OPENED {
        true => fit(cx, wanted, path),
        false => Fit::of(wanted, path, ""),
    };
    let mut judged: Vec<_> = candidates.iter().map(|&path| (judge(path), path)).collect();
    judged.sort_by_key(|&(fit, _)| Reverse(fit));
    let &(fit, path) = judged.first()?;
    let is_close =
        |other: Fit| other.is_borne_out == fit.is_borne_out && other.score + 1 >= fit.score;
    let second = judged.get(1).filter(|(second, _)| fit.shares_a_word && is_close(*second));
    let rival = second.map(|&(_, path)| path);
    let stands_out =
        judged.get(1 + usize::from(rival.is_some())).is_none_or(|&(next, _)| fit > next);
    (stands_out && fit.score > 0).then_some(Guess { path, fit, rival, is_alone: judged.len() == 1 })
}

pub(super) fn fit(cx: &Context<'_>, wanted: &str, candidate: &str) -> Fit {
    let bytes = cx.tree.read(candidate, &cx.item.boundary, MAX_OPENED_BYTES).unwrap_or_default();
    Fit::of(wanted, candidate, &decode(&bytes).text)
}

impl Fit {
    fn of(wanted: &str, candidate: &str, text: &str) -> Self {
        let start = text[..text.floor_char_boundary(START)].to_lowercase();
        let head = &start[..start.floor_char_boundary(HEAD)];
        let (own, dead) = (path::stem(candidate).to_lowercase(), path::stem(wanted).to_lowercase());
        let count = |text: &str| words(&dead).filter(|word| text.contains(word)).count();
        let (in_head, in_name) = (count(head), count(&own));
        // A page that has another page's name in it only refers to that one.
        let names_itself =
            path::extension(candidate) != Some("md") && text.contains(path::name(wanted));
        // A file that describes itself by its present name was not renamed.
        let is_settled = words(&own).all(|word| head.contains(word));
        let is_titled = in_head > 1 && in_head == words(&dead).count()
            || (dead.len() > 8 || dead.contains(SEPARATORS)) && head.contains(&dead);
        Self {
            is_borne_out: (names_itself || is_titled) && !is_settled,
            score: 3 * in_head
                + in_name
                + 2 * usize::from(!is_settled)
                + 4 * usize::from(names_itself),
            names_itself,
            is_titled,
            echoes: count(&start),
            shares_a_word: names_itself || in_head + in_name > 0,
        }
    }
}

fn is_test(file: &str) -> bool {
    words(path::stem(file)).any(|word| matches!(word, "test" | "spec"))
        && path::extension(file) != Some("md")
}

fn words(stem: &str) -> impl Iterator<Item = &str> {
    stem.split(SEPARATORS).filter(|word| word.len() > 2)
}
