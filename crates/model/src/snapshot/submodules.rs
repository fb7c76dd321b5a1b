//! Git submodules, whose folders are empty in a plain clone.

use super::{MAX_FILE_BYTES, Tree};
use crate::{decode, path};

const LIST: &str = ".gitmodules";
const MAX_LINKS: usize = 8;

/// The `path` of each entry of a folder's list.
struct Submodules(Vec<String>);

impl Tree {
    /// Whether `file`, or where its links lead, lies in a submodule that is not checked out.
    pub fn is_in_empty_submodule(&self, file: &str, boundary: &str) -> bool {
        let lists_it = |folder: &str| {
            let listing = self.cached(folder).filter(|it| it.kind_of(LIST).is_some())?;
            let modules = listing.cache.get(|| self.submodules(folder));
            let steps =
                std::iter::successors(Some(file.to_owned()), |it| self.through_link(it, boundary));
            let mut steps = steps.take(MAX_LINKS);
            let module =
                steps.find_map(|step| modules.0.iter().find(|it| path::is_within(&step, it)))?;
            self.folder(module).is_none_or(|(_, it)| it.entries.is_empty()).then_some(())
        };
        path::ancestors_within(path::folder(file), boundary)
            .any(|folder| lists_it(folder).is_some())
    }

    /// `file`, with the first link on the way to it replaced by its target.
    fn through_link(&self, file: &str, boundary: &str) -> Option<String> {
        let mut above = Vec::from_iter(path::ancestors_within(file, boundary)).into_iter().rev();
        let link = above.find(|it| self.is_link(it))?;
        let target = path::resolve(path::folder(link), &self.source().link_target(link).ok()?);
        Some(target + &file[link.len()..])
    }

    fn submodules(&self, folder: &str) -> Submodules {
        let bytes =
            self.read(&path::join(folder, LIST), folder, MAX_FILE_BYTES).unwrap_or_default();
        let text = decode(&bytes).text;
        let values = text.lines().filter_map(|line| line.split_once('='));
        let paths = values.filter(|(key, _)| key.trim() == "path");
        Submodules(
            paths.map(|(_, it)| path::resolve(folder, it.trim().trim_matches('"'))).collect(),
        )
    }
}
