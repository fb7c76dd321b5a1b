//! What the other pages of a plugin or a project say of a file.

use memchr::memmem;
use rustc_hash::FxHashSet;
use skillsift_syntax::prose::{Keyword, Sentence, words};
use skillsift_syntax::{LazyMarkdown, Span, line_before};

use super::{Resolver, mentions};
use crate::{Item, PassedOver, Tree, files_below, path, search_roots};

/// How many pages of one plugin, or of one host's folder, are searched.
const MAX_PAGES: usize = 1000;
/// How many words before a path a verb of writing still speaks of it.
const NEAR: usize = 4;

/// Of a path that the steps name over and over, so many places are read.
const MAX_PLACES: usize = 64;

/// The last two names of each page's path that another page writes: `agents/planner.md`.
struct Written(FxHashSet<String>);

/// The lines that may hold a path, in a project's skills, commands and agents.
struct Steps(String);

/// Whether a skill, a command, an agent or an instruction file that is installed with `item` writes
/// its path. A host need not offer such a file, since the model is sent to it all the same.
pub fn is_read_by_path(tree: &Tree, item: &Item) -> bool {
    item.roots().find(|root| root.in_use).is_some_and(|root| {
        tree.folder(path::folder(&root.path)).is_some_and(|(holder, listing)| {
            let written = || listing.cache.get(|| written_in(tree, &holder, &item.boundary));
            path::is_within(&holder, &item.boundary) && written().0.contains(end(&item.path))
        })
    })
}

impl Resolver<'_> {
    /// Whether a step of one of the project's skills, commands or agents creates `file`.
    pub fn is_made_by_a_step(&self, file: &str) -> bool {
        let Some(written) = path::below(file, self.project) else { return false };
        let listing = self.tree.list(self.project);
        let read = || {
            let roots = search_roots(self.tree, self.project, &listing).iter();
            let roots = roots.filter(|root| root.in_use && root.is_hidden());
            let holders: FxHashSet<_> = roots.map(|root| path::folder(&root.path)).collect();
            let mut steps = String::new();
            for (_, text) in holders.iter().flat_map(|it| pages(self.tree, it, self.repository)) {
                let lines = text.split_inclusive('\n');
                steps.extend(lines.filter(|line| line.contains('/') && line.contains('.')));
            }
            Steps(steps)
        };
        let steps = &listing.cache.get(read).0;
        memmem::find_iter(steps.as_bytes(), written).take(MAX_PLACES).any(|at| {
            let place = Span::at(at, written.len());
            let line = Span::new(at - line_before(steps, at, 240).len(), place.end);
            let before = words(Sentence::around(steps, line, place).before);
            // "Create it from `a.md`" reads the file.
            let verb =
                before.iter().rev().take(NEAR).find(|it| it.is_verb() || it.is(Keyword::Means));
            verb.is_some_and(|verb| verb.is(Keyword::Create))
        })
    }
}

/// The pages that a host loads from `holder`, with their texts. A README lists the files for people.
fn pages<'a>(
    tree: &'a Tree,
    holder: &str,
    boundary: &'a str,
) -> impl Iterator<Item = (String, String)> + use<'a> {
    let folders = ["commands", "skills", "agents"].map(|name| path::join(holder, name));
    let folders = folders.into_iter().filter(|it| tree.exists(it) && !tree.is_link(it));
    let files = folders.flat_map(|folder| files_below(tree, &folder, PassedOver::Skip));
    // A host's own folder may hold its instruction file.
    let beside = tree.folder(holder).filter(|_| path::name(holder).starts_with('.'));
    let beside = beside.iter().flat_map(|(_, listing)| &listing.entries);
    let beside = beside.filter(|it| it.name.ends_with("instructions.md"));
    let beside = Vec::from_iter(beside.map(|it| path::join(holder, &it.name)));
    let files = beside.into_iter().chain(files.map(|it| it.path));
    files.filter(|it| path::is_page(it) && path::stem(it) != "README").take(MAX_PAGES).map(|page| {
        let text = tree.read_text(&page, boundary).unwrap_or_default();
        (page, text)
    })
}

fn written_in(tree: &Tree, holder: &str, boundary: &str) -> Written {
    let mut written = FxHashSet::default();
    for (page, text) in pages(tree, holder, boundary) {
        let markdown = LazyMarkdown::new(&text, 0);
        for mention in mentions(&markdown, Span::at(0, text.len())) {
            let named = end(mention.trimmed());
            if path::is_page(named) && named != end(&page) {
                written.insert(named.to_owned());
            }
        }
    }
    Written(written)
}

fn end(file: &str) -> &str {
    file.rmatch_indices('/').nth(1).map_or(file, |(at, _)| &file[at + 1..])
}
