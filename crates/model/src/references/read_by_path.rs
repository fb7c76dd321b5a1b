//! Files that a host does not offer, and that other files send the model to all the same.

use rustc_hash::FxHashSet;
use skillsift_syntax::{LazyMarkdown, Span};

use super::mentions;
use crate::{Item, PassedOver, Tree, files_below, path};

/// How many pages of one plugin, or of one host's folder, are searched.
const MAX_PAGES: usize = 1000;

/// The last two names of each page's path that another page writes: `agents/planner.md`.
struct Written(FxHashSet<String>);

/// Whether a skill, a command or an agent that is installed with `item` writes its path.
pub fn is_read_by_path(tree: &Tree, item: &Item) -> bool {
    item.roots().find(|root| root.in_use).is_some_and(|root| {
        tree.folder(path::folder(&root.path)).is_some_and(|(holder, listing)| {
            let written = || listing.cache.get(|| written_in(tree, &holder, &item.boundary));
            path::is_within(&holder, &item.boundary) && written().0.contains(end(&item.path))
        })
    })
}

fn written_in(tree: &Tree, holder: &str, boundary: &str) -> Written {
    let folders = ["commands", "skills", "agents"].map(|name| path::join(holder, name));
    let folders = folders.iter().filter(|it| tree.exists(it) && !tree.is_link(it));
    let files = folders.flat_map(|folder| files_below(tree, folder, PassedOver::Skip));
    // A README lists the files for people.
    let pages = files.filter(|it| path::is_page(&it.path) && path::stem(&it.path) != "README");
    let mut written = FxHashSet::default();
    for page in pages.take(MAX_PAGES) {
        let text = tree.read_text(&page.path, boundary).unwrap_or_default();
        let markdown = LazyMarkdown::new(&text, 0);
        for mention in mentions(&markdown, Span::at(0, text.len())) {
            let named = end(mention.trimmed());
            if path::is_page(named) && named != end(&page.path) {
                written.insert(named.to_owned());
            }
        }
    }
    Written(written)
}

fn end(file: &str) -> &str {
    file.rmatch_indices('/').nth(1).map_or(file, |(at, _)| &file[at + 1..])
}
