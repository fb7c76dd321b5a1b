//! Bundled files that no Markdown of the skill leads to. A dead path beside one suggests a rename.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use skillsift_syntax::{LazyMarkdown, Span};

use super::{Resolver, mentions};
use crate::snapshot::EntryKind;
use crate::{File, MAX_FILE_BYTES, decode, path};

/// How much of a file holds its title, its `#!` line or its usage text.
const HEAD: usize = 600;

/// The most direct way in which a bundled file is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedBy {
    Nothing,
    /// Its name alone, which stays true when the file is moved.
    Name,
    Path,
}

/// The files that nothing names, by their folder and ending, each with its start once read.
type ByPlace<'a> = FxHashMap<(&'a str, &'a str), Vec<(&'a str, OnceCell<String>)>>;

pub struct Unreferenced<'a> {
    /// For each entry of the bundle.
    named_by: Vec<NamedBy>,
    beside: ByPlace<'a>,
}

impl<'a> Unreferenced<'a> {
    /// Reads all bundled Markdown, so a caller does it once, and only when a path is dead.
    pub fn find(resolver: &Resolver<'a>, main: &File<'_>) -> Self {
        let bundle = resolver.bundle;
        let mut named_by = vec![NamedBy::Nothing; bundle.entries.len()];
        let mut read = |file: &str, markdown: &LazyMarkdown<'_>| {
            let folder = resolver.folder_of(file);
            let all = mentions(markdown, Span::new(0, markdown.text().len()));
            for mention in all.filter(|mention| !resolver.named(mention.name()).is_empty()) {
                let found = resolver.locate(&folder, &mention).filter(|found| found.path != file);
                if let Some(index) = found.and_then(|found| bundle.index_of(&found.path)) {
                    let way = if mention.is_bare() { NamedBy::Name } else { NamedBy::Path };
                    named_by[index] = named_by[index].max(way);
                }
            }
        };
        read(&main.path, &main.markdown);
        for entry in &bundle.entries {
            if entry.kind == EntryKind::File && path::extension(&entry.path) == Some("md") {
                let bytes = resolver.tree.source().borrow(&entry.path, MAX_FILE_BYTES);
                read(&entry.path, &LazyMarkdown::new(&decode(&bytes.unwrap_or_default()).text, 0));
            }
        }
        let mut beside = FxHashMap::<_, Vec<_>>::default();
        for (entry, _) in
            bundle.entries.iter().zip(&named_by).filter(|it| *it.1 == NamedBy::Nothing)
        {
            beside.entry(place(&entry.path)).or_default().push((&*entry.path, OnceCell::new()));
        }
        Self { named_by, beside }
    }

    /// `None` for a file outside the bundle.
    pub fn named_by(&self, resolver: &Resolver<'_>, file: &str) -> Option<NamedBy> {
        resolver.bundle.index_of(file).map(|index| self.named_by[index])
    }

    /// The files that nothing names, in the folder of `file` and with its ending, each with its
    /// first lines in lower case. A file is read when the iterator reaches it, and only once.
    pub fn beside<'s>(
        &'s self,
        resolver: &'s Resolver<'_>,
        file: &'s str,
    ) -> impl ExactSizeIterator<Item = (&'s str, &'s str)> {
        let beside: &ByPlace<'_> = &self.beside;
        let files = beside.get(&place(file)).map_or(&[][..], Vec::as_slice);
        files.iter().map(|(path, head)| {
            (*path, head.get_or_init(|| resolver.head(path).to_lowercase()).as_str())
        })
    }
}

fn place(file: &str) -> (&str, &str) {
    (path::folder(file), path::extension(file).unwrap_or_default())
}

impl Resolver<'_> {
    /// The first lines of a file of the repository.
    pub fn head(&self, file: &str) -> String {
        let bytes = self.tree.read(file, self.repository, MAX_FILE_BYTES).unwrap_or_default();
        decode(&bytes[..bytes.len().min(HEAD)]).text.into_owned()
    }
}
