//! Symbolic links, which an editor cannot point elsewhere.

use skillsift_model::path;
use skillsift_model::snapshot::EntryKind;

use super::moves::{Moves, moved};
use crate::Editor;

impl Editor<'_> {
    /// The error names a link that these moves would break.
    pub fn keep_links(&self, moves: &Moves) -> Result<(), String> {
        let mut links: Vec<_> = self
            .reaches(moves)
            .into_iter()
            .flat_map(|it| self.entries_below(it, EntryKind::Link))
            .collect();
        // A host's root may lie outside the project and lead into it.
        let items = moves
            .iter()
            .flat_map(|(old, _)| self.catalog.owners(old).chain(self.catalog.within(old)));
        let routes = items.flat_map(|member| &member.item.root_matches);
        let routes = routes.flat_map(|route| path::ancestors(&route.path).take(2));
        links
            .extend(routes.filter(|it| self.tree.is_link(it)).filter_map(|it| self.real_entry(it)));
        match links.iter().find(|link| self.breaks(link, moves)) {
            Some(link) => {
                Err(format!("the link {} would be left leading nowhere", self.shown(link)))
            }
            None => Ok(()),
        }
    }

    fn breaks(&self, link: &str, moves: &Moves) -> bool {
        let Ok(written) = self.unwatched.link_target(link) else { return false };
        let target = path::resolve(path::folder(link), &written);
        let afterwards = path::resolve(path::folder(&moved(link, moves)), &written);
        // The way there may itself lead through a link, as with `.claude/skills` for `.agents/skills`.
        let moves_unseen = |step: &str| {
            self.real_entry(step)
                .is_some_and(|real| real != step && moves.iter().any(|it| it.0 == real))
        };
        self.tree.resolve(link, "").is_ok()
            && (afterwards != moved(&target, moves) || path::ancestors(&target).any(moves_unseen))
    }

    /// The path with the links in its folder resolved.
    fn real_entry(&self, entry: &str) -> Option<String> {
        Some(path::join(&self.tree.folder(path::parent(entry)?)?.0, path::name(entry)))
    }

    /// The entries of one kind in the folders that discovery has entered, which leaves out ignored ones.
    pub(super) fn entries_below(&self, top: &str, kind: EntryKind) -> Vec<String> {
        let (mut found, mut folders) = (Vec::new(), vec![top.to_owned()]);
        while let Some(folder) = folders.pop() {
            let Some(listing) = self.tree.cached(&folder) else { continue };
            let of_kind = |kind| {
                let entries = listing.entries.iter().filter(move |entry| entry.kind == kind);
                entries.filter(|it| &*it.name != ".git").map(|it| path::join(&folder, &it.name))
            };
            found.extend(of_kind(kind));
            folders.extend(of_kind(EntryKind::Folder));
        }
        found
    }
}
