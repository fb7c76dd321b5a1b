//! Bundled files that no Markdown of the skill leads to. A dead path beside one suggests a rename.

use rustc_hash::FxHashSet;
use skillsift_model::references::{Resolver, mentions};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{MAX_FILE_BYTES, decode, path};
use skillsift_syntax::Span;

use crate::Context;

pub(super) struct Unclaimed {
    /// For each entry of the bundle, the most direct way in which it is named.
    claims: Vec<Claim>,
    /// The names in the main file that no bundled file has, in lower case.
    dead_names: FxHashSet<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    None,
    /// By its name alone, which stays true when the file is moved.
    Name,
    Path,
}

impl Unclaimed {
    /// Reads the main file and all bundled Markdown, so it is done only once a path is dead.
    pub fn find(cx: &Context<'_>, resolver: &Resolver<'_>) -> Self {
        let mut claims = vec![Claim::None; cx.bundle.entries.len()];
        let mut dead_names = FxHashSet::default();
        let mut read = |file: &str, text: &str| {
            let folder = resolver.folder_of(file);
            for mention in mentions(text, Span::new(0, text.len())) {
                if resolver.named(mention.name()).is_empty() {
                    dead_names
                        .extend((*file == *cx.item.path).then(|| mention.name().to_lowercase()));
                    continue;
                }
                let found = resolver.locate(&folder, &mention).filter(|found| found.path != file);
                if let Some(index) = found.and_then(|found| cx.bundle.index_of(&found.path)) {
                    claims[index] = claims[index].max(if mention.is_bare() {
                        Claim::Name
                    } else {
                        Claim::Path
                    });
                }
            }
        };
        read(&cx.item.path, cx.document.text());
        for entry in &cx.bundle.entries {
            if entry.kind == EntryKind::File && path::extension(&entry.path) == Some("md") {
                let bytes = cx.tree.source().read(&entry.path, MAX_FILE_BYTES).unwrap_or_default();
                read(&entry.path, &decode(&bytes).text);
            }
        }
        Self { claims, dead_names }
    }

    /// The main file names this one in another letter case, so it is spoken for.
    pub fn is_miscased(&self, file: &str) -> bool {
        self.dead_names.contains(&path::name(file).to_lowercase())
    }

    /// Nothing names the bundle's entry at this place.
    pub fn is_unnamed(&self, index: usize) -> bool {
        self.claims[index] == Claim::None
    }

    /// No path with a folder in it leads to the bundle's entry at this place.
    pub fn is_unreached(&self, index: usize) -> bool {
        self.claims[index] != Claim::Path
    }
}
