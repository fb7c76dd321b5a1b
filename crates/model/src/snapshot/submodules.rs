//! Git submodules, whose folders are empty in a plain clone.

use super::{MAX_FILE_BYTES, Tree};
use crate::{decode, path};

const LIST: &str = ".gitmodules";

/// The `path` of each entry of a folder's list.
struct Submodules(Vec<String>);

impl Tree {
    /// Whether `file`, or what it links to, lies in a submodule that is not checked out.
    pub fn is_in_empty_submodule(&self, file: &str, boundary: &str) -> bool {
        let target =
            || Some(path::resolve(path::folder(file), &self.source().link_target(file).ok()?));
        let lists_it = |folder: &str| {
            let listing = self.cached(folder).filter(|it| it.kind_of(LIST).is_some())?;
            let target = self.is_link(file).then(target).flatten();
            let modules = listing.cache.get(|| self.submodules(folder));
            let module = modules
                .0
                .iter()
                .find(|it| path::is_within(target.as_deref().unwrap_or(file), it))?;
            self.folder(module).is_none_or(|(_, it)| it.entries.is_empty()).then_some(())
        };
        path::ancestors_within(path::folder(file), boundary)
            .any(|folder| lists_it(folder).is_some())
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
