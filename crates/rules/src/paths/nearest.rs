//! The real file that a dead path most likely means.

use std::cmp::Reverse;

use skillsift_model::references::{Marker, Mention};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{PASSED_OVER, path, suggest};
use unicode_normalization::UnicodeNormalization;

use super::Page;
use super::renamed::{self, Guess, MAX_OPENED};
use super::unclaimed::Unclaimed;
use crate::Context;

/// In a larger folder nothing is compared but the exact name.
pub(super) const MAX_COMPARED: usize = 2000;
/// Files that bundles hold without any need to name them.
pub(super) const SELF_EXPLAINING: [&str; 10] = [
    "package",
    "package-lock",
    "README",
    "SECURITY",
    "LICENSE",
    "CHANGELOG",
    "NOTICE",
    "__init__",
    "openai",
    "SKILL",
];

/// How a real path differs from the written one, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    /// Only in how accents are encoded.
    Encoding,
    Case,
    Folder,
    Spelling,
    Ending,
    /// Altogether, but it is a file of the same kind in the same folder, and nothing names it.
    Name,
}

#[derive(Clone, Debug)]
pub(super) struct Lead {
    pub path: String,
    pub difference: Difference,
    /// A bundled file to which nothing else leads.
    pub is_unclaimed: bool,
    /// Its name is another, but its content plainly answers to the dead one.
    pub is_borne_out: bool,
    /// A file that differs in the same way, and is as likely.
    pub rival: Option<String>,
}

impl Lead {
    pub fn new(path: String, difference: Difference, is_unclaimed: bool) -> Self {
        Self { path, difference, is_unclaimed, is_borne_out: false, rival: None }
    }
}

/// `from` is the folder where the written path is taken to start.
pub(super) fn find(
    cx: &Context<'_>,
    page: &Page<'_>,
    from: &str,
    mention: &Mention<'_>,
) -> Option<Lead> {
    let wanted = path::resolve(from, &mention.path);
    let unclaimed = || page.unclaimed.get_or_init(|| Unclaimed::find(cx, page.resolver));
    let lead = |path: String, difference| {
        let is_unclaimed = cx.bundle.index_of(&path).is_some_and(|index| match difference {
            Difference::Folder => unclaimed().is_unreached(index),
            _ => unclaimed().is_unnamed(index),
        });
        Lead::new(path, difference, is_unclaimed)
    };
    let mut leads: Vec<_> = mend(cx, page, &wanted)
        .into_iter()
        .map(|(path, difference)| lead(path, difference))
        .collect();
    if leads.is_empty() && mention.trimmed().contains('/') {
        leads.extend(shifted(page, &wanted, mention).map(|path| lead(path, Difference::Folder)));
    }
    let entries = &cx.bundle.entries;
    let shared_end =
        |path: &str| path.rsplit('/').zip(wanted.rsplit('/')).take_while(|(a, b)| a == b).count();
    let namesakes = page
        .resolver
        .named(mention.name())
        .iter()
        .take(MAX_OPENED)
        .map(|&index| &entries[index].path);
    let is_common = SELF_EXPLAINING.contains(&path::stem(&wanted));
    leads.extend(
        namesakes
            .filter(|path| ***path != *page.file.path && (!is_common || shared_end(path) > 1))
            .map(|path| lead(path.clone(), Difference::Folder)),
    );
    if mention.is_bare() && entries.len() <= MAX_COMPARED {
        let alike = entries.iter().filter_map(|entry| {
            Some((entry, difference(mention.name(), path::name(&entry.path))?))
        });
        leads.extend(alike.map(|(entry, difference)| lead(entry.path.clone(), difference)));
    }
    leads.sort_by_cached_key(|lead| {
        let is_exact = lead.difference <= Difference::Case;
        (
            !is_exact,
            !lead.is_unclaimed,
            lead.difference,
            Reverse(shared_end(&lead.path)),
            strsim::osa_distance(path::name(&lead.path), mention.name()),
        )
    });
    let is_twin = |lead: &Lead| lead.is_unclaimed && lead.difference == Difference::Ending;
    let mut leads = leads.into_iter();
    let best = leads.next().map(|best| {
        let rival = leads.find(|other| is_twin(&best) && is_twin(other) && other.path != best.path);
        Lead { rival: rival.map(|rival| rival.path), ..best }
    });
    let is_firm =
        |lead: &Lead| lead.difference <= Difference::Case || lead.is_unclaimed && !is_twin(lead);
    if best.as_ref().is_some_and(is_firm) || !page.resolver.is_bundled(&wanted) {
        return best;
    }
    let Some(Guess { path, fit, rival, is_alone }) = renamed::find(cx, page, &wanted, unclaimed)
    else {
        return best;
    };
    let is_likelier = match &best {
        // Scripts often come in two languages, so a namesake with another ending may be the twin.
        Some(twin) if is_twin(twin) => {
            fit.is_borne_out
                && path::extension(&wanted) != Some("md")
                && (fit.is_titled || !renamed::fit(cx, &wanted, &twin.path).names_itself)
        }
        // A namesake that the skill reaches by its right path has a job of its own.
        Some(namesake) if namesake.difference == Difference::Folder => {
            let is_usual_name = page.resolver.named(mention.name()).len() > 1;
            (fit.shares_a_word || is_usual_name) && page.resolver.is_bundled(&namesake.path)
        }
        // A plain name alone may be any file of the user's, so the content has to bear the guess out.
        _ if mention.is_bare() && mention.marker != Marker::Link => {
            let is_page = path::extension(&wanted) == Some("md");
            fit.shares_a_word || is_alone && is_page && path::stem(&wanted).contains('-')
        }
        _ => true,
    };
    let renamed = || Lead {
        is_borne_out: fit.is_borne_out,
        rival: rival.map(str::to_owned),
        ..lead(path.into(), Difference::Name)
    };
    is_likelier.then(renamed).or(best)
}

/// A cheap test of whether [`find`] could tie a loose name to some bundled file.
pub(super) fn may_have_lead(cx: &Context<'_>, page: &Page<'_>, mention: &Mention<'_>) -> bool {
    let (name, ending) = (mention.name(), path::extension(mention.name()));
    let is_beside = !mention.trimmed().contains('/');
    cx.bundle.entries.iter().take(MAX_COMPARED).any(|entry| {
        let real = path::name(&entry.path);
        real == name
            || is_beside
                && (difference(name, real).is_some()
                    || page.is_main
                        && path::folder(&entry.path) == page.folder.path
                        && path::extension(real) == ending
                        && !real.starts_with('.')
                        && !SELF_EXPLAINING.contains(&path::stem(real)))
    })
}

/// The real paths that differ from `wanted` by a slip in its first wrong name.
fn mend(cx: &Context<'_>, page: &Page<'_>, wanted: &str) -> Vec<(String, Difference)> {
    let resolver = page.resolver;
    let above = path::ancestors(wanted)
        .skip(1)
        .take_while(|above| path::is_within(above, resolver.repository));
    let Some((written, real)) = { above }.find_map(|above| Some((above, resolver.at(above, "")?)))
    else {
        return Vec::new();
    };
    if real.kind != EntryKind::Folder {
        return Vec::new();
    }
    let rest = path::below(wanted, written).unwrap_or_default();
    let (name, rest) = rest.split_once('/').unwrap_or((rest, ""));
    let listing = cx.tree.list(&real.path);
    let mended = listing.entries.iter().take(MAX_COMPARED).filter_map(|entry| {
        let difference = difference(name, &entry.name)?;
        let mut path = path::join(&path::join(written, &entry.name), rest);
        if difference <= Difference::Case && resolver.at(&path, "").is_none() && !rest.is_empty() {
            let (deeper, further) =
                mend(cx, page, &path).into_iter().min_by_key(|(_, further)| *further)?;
            path = deeper;
            return Some((path, further.max(difference)));
        }
        resolver.at(&path, "").is_some().then_some((path, difference))
    });
    mended.filter(|(path, _)| **path != *page.file.path).collect()
}

/// The real path that has another count of `../`, or a folder more or less at the first wrong name.
fn shifted(page: &Page<'_>, wanted: &str, mention: &Mention<'_>) -> Option<String> {
    let resolver = page.resolver;
    let is_there = |path: &String| **path != *page.file.path && resolver.at(path, "").is_some();
    let rest = mention.trimmed().trim_start_matches("../");
    let climbs = resolver.folders.iter().filter(|_| mention.first_name() == "..");
    climbs.map(|folder| path::resolve(folder.path, rest)).find(is_there).or_else(|| {
        let (above, listing) = path::ancestors(wanted)
            .skip(1)
            .find_map(|above| Some((above, resolver.listing(above)?)))?;
        let rest = path::below(wanted, above)?;
        let is_telling = rest.contains('/') || !SELF_EXPLAINING.contains(&path::stem(rest));
        let folders = listing.entries.iter().filter(|entry| {
            entry.kind == EntryKind::Folder && !PASSED_OVER.contains(&&*entry.name)
        });
        let mut found = folders
            .take(MAX_OPENED)
            .map(|entry| [above, &entry.name, rest].join("/"))
            .filter(is_there);
        let deeper = found
            .next()
            .filter(|_| is_telling && above != resolver.repository && found.next().is_none());
        let higher = || {
            Some(path::join(above, rest.split_once('/')?.1))
                .filter(|path| !SELF_EXPLAINING.contains(&path::stem(path)) && is_there(path))
        };
        deeper.or_else(higher)
    })
}

fn difference(written: &str, real: &str) -> Option<Difference> {
    if written == real || written.len().abs_diff(real.len()) > 8 {
        return None;
    }
    if written.eq_ignore_ascii_case(real) {
        return Some(Difference::Case);
    }
    if !(written.is_ascii() && real.is_ascii()) {
        if written.nfc().eq(real.nfc()) {
            return Some(Difference::Encoding);
        }
        if written.to_lowercase().nfc().eq(real.to_lowercase().nfc()) {
            return Some(Difference::Case);
        }
    }
    let ((stem, ending), (real_stem, real_ending)) =
        (path::split_name(written), path::split_name(real));
    if stem == real_stem {
        return (ending.is_some() && real_ending.is_some()).then_some(Difference::Ending);
    }
    // A slip leaves one end of a name as it was, and numbered files are a series, not slips.
    let folded = |byte: Option<u8>| byte.map(|byte| byte.to_ascii_lowercase());
    let shares_an_end = folded(stem.bytes().next()) == folded(real_stem.bytes().next())
        || folded(stem.bytes().last()) == folded(real_stem.bytes().last());
    let letters =
        |stem: &'_ str| stem.trim_end_matches('N').replace(|c: char| c.is_ascii_digit(), "");
    let is_slip = ending == real_ending
        && shares_an_end
        && (stem.len().abs_diff(real_stem.len()) <= 3
            || suggest::same_but_for_spelling(stem, real_stem))
        && unshared_letters(stem, real_stem) <= 4
        && suggest::nearest(stem, [real_stem]).is_some()
        && letters(stem) != letters(real_stem);
    is_slip.then_some(Difference::Spelling)
}

/// How many letters only one of the names has, which rules out most pairs without an edit distance.
fn unshared_letters(a: &str, b: &str) -> u32 {
    let set = |name: &str| {
        name.bytes().filter(u8::is_ascii_alphabetic).fold(0_u32, |set, byte| set | 1 << (byte & 31))
    };
    (set(a) ^ set(b)).count_ones()
}
