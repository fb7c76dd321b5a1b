//! The real files that a dead path may mean.

use std::cmp::Reverse;

use skillsift_model::references::{Marker, Mention, NamedBy, Resolver};
use skillsift_model::similar::{SimilarNames, sorted_words};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{PASSED_OVER, path, suggest};
use skillsift_syntax::prose::FolderKind;
use unicode_normalization::UnicodeNormalization;

use super::Page;

/// Among more candidates than this, none is the evident one.
const MAX_CANDIDATES: usize = 32;
/// Many folders have a file of such a name, so the name alone says nothing of which is meant.
const COMMON_STEMS: [&str; 11] = [
    "README",
    "AGENTS",
    "CLAUDE",
    "index",
    "SKILL",
    "LICENSE",
    "CHANGELOG",
    "package",
    "package-lock",
    "__init__",
    "openai",
];

/// How a real path differs from the written one, closest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Difference {
    /// Only in how accents are encoded.
    Encoding,
    Case,
    Folder,
    /// A letter too many, too few or out of turn, or other separators: `port.md` for `ports.md`.
    Slip,
    Ending,
    /// Another letter, or the words in another order: `mysql.md` for `mssql.md`.
    LookAlike,
}

#[derive(Clone, Debug)]
pub(super) struct NearMiss {
    pub path: String,
    pub difference: Difference,
    /// A bundled file to which nothing else leads.
    pub is_unreferenced: bool,
}

impl NearMiss {
    /// Less is likelier.
    pub fn rank(&self) -> (bool, bool, Difference) {
        (self.difference > Difference::Case, !self.is_unreferenced, self.difference)
    }
}

/// The real paths that are close to `wanted`, where the mention would lead; the likeliest first.
pub(super) fn near_misses(
    page: &Page<'_, '_>,
    wanted: &str,
    mention: &Mention<'_>,
) -> Vec<NearMiss> {
    let resolver = page.resolver;
    let mut found = respelt(resolver, wanted);
    if found.is_empty() && !mention.is_bare() {
        found.extend(
            shifted(resolver, wanted, mention).into_iter().map(|it| (it, Difference::Folder)),
        );
    }
    // A path that leaves the skill does not mean a namesake inside it.
    if resolver.is_bundled(wanted) {
        let name = mention.name();
        let is_meant = |path: &&str| {
            let (folder, written) = (path::folder(path), path::folder(wanted));
            let between =
                path::below(folder, written).or(path::below(folder, resolver.folders[0].path));
            let is_material = [FolderKind::Sample, FolderKind::Fixture]
                .iter()
                .any(|it| it.is_in(between.unwrap_or_default()));
            path::name(folder) == path::name(written)
                || !COMMON_STEMS.contains(&path::stem(name))
                    && (!is_material || mention.marker == Marker::Link)
        };
        let namesakes = resolver.named(name).iter().take(MAX_CANDIDATES);
        let namesakes = namesakes.map(|&index| &*resolver.bundle.entries[index].path);
        found.extend(namesakes.filter(is_meant).map(|it| (it.to_owned(), Difference::Folder)));
        if mention.is_bare() {
            let alike = resolver.named_like(name).filter(is_meant);
            let alike =
                alike.filter_map(|it| Some((it.to_owned(), difference(name, path::name(it))?)));
            found.extend(alike.filter(|(_, difference)| *difference <= Difference::Slip));
        }
    }
    found.sort_unstable();
    found.dedup_by(|a, b| a.0 == b.0);
    found.retain(|(path, _)| **path != *page.file.path);
    let near_miss = |(path, difference): (String, _)| {
        let most = if difference == Difference::Folder { NamedBy::Name } else { NamedBy::Nothing };
        let is_unreferenced = resolver.is_bundled(&path)
            && page.unreferenced().named_by(resolver, &path).is_some_and(|way| way <= most);
        NearMiss { path, difference, is_unreferenced }
    };
    let mut found: Vec<_> = found.into_iter().map(near_miss).collect();
    found.sort_by_key(NearMiss::rank);
    found
}

/// The real paths that differ from `wanted` in its first wrong name.
fn respelt(resolver: &Resolver<'_>, wanted: &str) -> Vec<(String, Difference)> {
    let mut above = path::ancestors(wanted).skip(1);
    let Some((folder, listing)) = above.find_map(|it| Some((it, resolver.listing(it)?))) else {
        return Vec::new();
    };
    let rest = path::below(wanted, folder).unwrap_or_default();
    let (name, rest) = rest.split_once('/').unwrap_or((rest, ""));
    let names = SimilarNames::of(&listing);
    let alike = names.find(name).into_iter().filter_map(|index| {
        let real = &listing.entries[index].name;
        let (path, difference) =
            (path::join(&path::join(folder, real), rest), difference(name, real)?);
        if resolver.at(&path, "").is_some() {
            return Some((path, difference));
        }
        let may_go_on =
            difference <= Difference::Case && listing.entries[index].kind == EntryKind::Folder;
        let deeper =
            may_go_on.then(|| respelt(resolver, &path))?.into_iter().min_by_key(|it| it.1)?;
        Some((deeper.0, deeper.1.max(difference)))
    });
    alike.collect()
}

/// The real paths with another count of `../`, or with one folder more or less at the first wrong name.
fn shifted(resolver: &Resolver<'_>, wanted: &str, mention: &Mention<'_>) -> Vec<String> {
    let exists = |path: &String| resolver.at(path, "").is_some();
    let rest = mention.trimmed().trim_start_matches("../");
    let starts = resolver.folders.iter().filter(|_| mention.first_name() == "..");
    let climbed: Vec<_> = starts.map(|it| path::resolve(it.path, rest)).filter(exists).collect();
    let mut above = path::ancestors(wanted).skip(1).filter(|_| climbed.is_empty());
    let Some((folder, listing)) = above.find_map(|it| Some((it, resolver.listing(it)?))) else {
        return climbed;
    };
    let rest = path::below(wanted, folder).unwrap_or_default();
    let is_telling = |rest: &&str| rest.contains('/') || !COMMON_STEMS.contains(&path::stem(rest));
    let inner = listing.entries.iter().take(4 * MAX_CANDIDATES).filter(|entry| {
        entry.kind == EntryKind::Folder
            && folder != resolver.repository
            && !PASSED_OVER.contains(&&*entry.name)
            // A file is made from the template that has its name.
            && (mention.marker == Marker::Link
                || resolver.is_bundled(folder)
                || FolderKind::of(&entry.name) != Some(FolderKind::Sample))
    });
    // Every skill has a `references/`, so the one in another skill is not meant.
    let deeper = inner.filter(|_| is_telling(&rest)).map(|entry| path::join(folder, &entry.name));
    let deeper =
        deeper.filter(|inner| exists(&path::join(inner, rest)) && !resolver.is_skill(inner));
    let higher = rest.split_once('/').map(|(_, rest)| rest).filter(is_telling);
    let higher = higher.map(|rest| path::join(folder, rest)).filter(exists);
    deeper.map(|inner| path::join(&inner, rest)).chain(higher).collect()
}

fn difference(written: &str, real: &str) -> Option<Difference> {
    let ((stem, ending), (real_stem, real_ending)) =
        (path::split_name(written), path::split_name(real));
    // Numbered files are a series, and no slips.
    let letters = |stem: &str| stem.replace(|c: char| c.is_ascii_digit(), "");
    Some(match () {
        () if written == real => return None,
        () if written.nfc().eq(real.nfc()) => Difference::Encoding,
        () if written.to_lowercase().nfc().eq(real.to_lowercase().nfc()) => Difference::Case,
        () if stem == real_stem && ending.is_some() && real_ending.is_some() => Difference::Ending,
        () if ending != real_ending || letters(stem) == letters(real_stem) => return None,
        () if sorted_words(written) == sorted_words(real)
            && suggest::fold(stem) != suggest::fold(real_stem) =>
        {
            Difference::LookAlike
        }
        () => {
            let (a, b) = (suggest::fold(stem), suggest::fold(real_stem));
            let is_swap = || strsim::levenshtein(&a, &b) == 2;
            match strsim::osa_distance(&a, &b) {
                0 => Difference::Slip,
                _ if a.chars().count().max(b.chars().count()) < 4 && !is_swap() => return None,
                1 if is_swap() || a.len() != b.len() && a.chars().next() == b.chars().next() => {
                    Difference::Slip
                }
                1 => Difference::LookAlike,
                _ => return None,
            }
        }
    })
}

/// `guides/tides.md` for `handbook/tides.md`, where there is no `handbook` and one such file.
fn in_renamed_folder(resolver: &Resolver<'_>, wanted: &str) -> Option<String> {
    let (folder, name) = (path::folder(wanted), path::name(wanted));
    let is_telling = path::is_page(name) && !COMMON_STEMS.contains(&path::stem(name));
    let above = resolver.listing(path::folder(folder)).filter(|_| is_telling)?;
    let others = above
        .entries
        .iter()
        .filter(|it| it.kind == EntryKind::Folder && !PASSED_OVER.contains(&&*it.name));
    let others = others.take(MAX_CANDIDATES).map(|it| path::join(path::folder(folder), &it.name));
    let mut found = others.filter(|it| resolver.at(it, name).is_some() && !resolver.is_skill(it));
    let only = above.kind_of(path::name(folder)).is_none().then(|| found.next())??;
    found.next().is_none().then(|| path::join(&only, name))
}

/// The few files beside `wanted` that nothing names and that may once have had its name. One
/// that starts with "# Spring tides" is the best guess for `spring-tides.md`.
pub(super) fn guesses<'p>(page: &'p Page<'_, '_>, wanted: &'p str) -> Vec<String> {
    if !page.resolver.is_bundled(wanted) {
        return in_renamed_folder(page.resolver, wanted).into_iter().collect();
    }
    let beside = page.unreferenced().beside(page.resolver, wanted);
    let words = |name| sorted_words(name).into_iter().filter(|word| word.len() > 2);
    let dead: Vec<_> = words(wanted).collect();
    let is_test = |file| words(file).any(|word| word == "test" || word == "spec");
    let score = |(file, head): (&'p str, &str)| {
        let count = |text: &str| dead.iter().filter(|word| text.contains(*word)).count();
        // A file that describes itself by its present name was not renamed.
        let is_unsettled = !words(file).all(|word| head.contains(&word));
        (
            Reverse(
                3 * count(head)
                    + count(&path::stem(file).to_lowercase())
                    + 2 * usize::from(is_unsettled),
            ),
            file,
        )
    };
    let limit = if beside.len() > MAX_CANDIDATES { 0 } else { MAX_CANDIDATES };
    let candidates = beside.take(limit).filter(|(file, _)| {
        !COMMON_STEMS.contains(&path::stem(file))
            && **file != *page.file.path
            && (is_test(wanted) || !is_test(file))
    });
    let mut scored: Vec<_> = candidates.map(score).filter(|(score, _)| score.0 > 0).collect();
    scored.sort_unstable();
    let best = scored.first().map_or(0, |(score, _)| score.0);
    let close = scored.iter().filter(|(score, _)| score.0 + 1 >= best).count();
    scored
        .into_iter()
        .take(if close > 3 { 0 } else { close })
        .map(|(_, file)| file.to_owned())
        .collect()
}
