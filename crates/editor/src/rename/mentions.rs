//! Occurrences of a name that no form marks as a reference.

use skillsift_model::snapshot::EntryKind;
use skillsift_syntax::Span;

use crate::names::{NameUse, WRAPPERS};
use crate::page::is_markdown;
use crate::{Editor, Page, Place};

/// A larger file that is no page is data, and is not searched.
const LARGEST_SEARCHED: usize = 512 << 10;

/// Where `name` stands as a word of its own. An ordinary word counts only behind a sign or a quote: of "a pdf",
/// "`pdf`" and "/pdf", the last two. `draft-notes` counts anywhere.
fn mentions<'t>(text: &'t str, name: &'t str) -> impl Iterator<Item = Span> + 't {
    let is_inner = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let is_mark = |c: char| WRAPPERS.contains(&c) || "/@$:[".contains(c);
    let is_distinctive = name.contains(['-', '_']);
    text.match_indices(name).map(|(at, _)| Span::at(at, name.len())).filter(move |span| {
        let (before, after) = (&text[..span.start], &text[span.end..]);
        !before.ends_with(is_inner)
            && !after.starts_with(is_inner)
            && (is_distinctive || before.ends_with(is_mark))
    })
}

impl Page<'_> {
    /// The mentions that are neither one of `uses` nor part of a path that leads somewhere.
    pub(super) fn unexplained_mentions(&self, name: &str, uses: &[NameUse<'_>]) -> Vec<Span> {
        let paths = self.path_uses().into_iter().map(|it| it.span);
        let mut known: Vec<_> = paths.chain(uses.iter().map(|it| it.span)).collect();
        known.sort_unstable();
        let is_known = |span: &Span| {
            let next = known.partition_point(|it| it.start <= span.start);
            known[..next].last().is_some_and(|it| it.covers(*span))
        };
        mentions(self.text(), name).filter(|span| !is_known(span)).collect()
    }
}

impl Editor<'_> {
    /// In scripts and the project's other documents, which a rename does not edit.
    pub(crate) fn mentions_outside_pages(&self, folder: &str, name: &str) -> Vec<Place> {
        let is_page = |file: &str| {
            let owner = self.catalog.owners(file).next().filter(|it| it.summary.is_some());
            owner.is_some_and(|it| *it.item.path == *file || is_markdown(file))
        };
        let mut found = Vec::new();
        for file in
            self.entries_below(folder, EntryKind::File).into_iter().filter(|it| !is_page(it))
        {
            let bytes = self.unwatched.read(&file, LARGEST_SEARCHED).unwrap_or_default();
            let text = str::from_utf8(&bytes).unwrap_or_default();
            found.extend(
                mentions(text, name).map(|span| Place { path: file.as_str().into(), span }),
            );
        }
        found
    }
}
