//! The disk as hosts see it once a variable such as `AGENTTY_HOME` has moved their folder.

use std::{env, io};

use skillsift_model::path;
use skillsift_model::snapshot::{Entry, EntryKind, Metadata, Source};

use crate::{Disk, snapshot_path};

/// Shows each moved folder of the home directory as a link to where it is.
pub struct WithMovedHomes {
    /// The usual path and the real one.
    links: Vec<(String, String)>,
}

impl WithMovedHomes {
    pub fn new(home: Option<&str>) -> Self {
        let movable = skillsift_hosts::all().iter().filter_map(|host| host.movable_home.as_ref());
        let links = movable.filter_map(|movable| {
            let usual = path::join(home?, &movable.folder);
            let moved = std::path::absolute(env::var_os(&movable.variable)?).ok()?;
            let real = snapshot_path(&dunce::canonicalize(&moved).unwrap_or(moved));
            (!path::is_within(&real, &usual)).then_some((usual, real))
        });
        Self { links: links.collect() }
    }
}

impl Source for WithMovedHomes {
    fn list(&self, folder: &str) -> io::Result<Vec<Entry>> {
        let mut entries = Disk.list(folder)?;
        for (usual, _) in self.links.iter().filter(|(usual, _)| path::folder(usual) == folder) {
            entries.retain(|entry| *entry.name != *path::name(usual));
            entries.push(Entry { name: path::name(usual).into(), kind: EntryKind::Link });
        }
        Ok(entries)
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        Disk.read(path, limit)
    }

    fn link_target(&self, path: &str) -> io::Result<String> {
        match self.links.iter().find(|(usual, _)| usual == path) {
            Some((_, real)) => Ok(real.clone()),
            None => Disk.link_target(path),
        }
    }

    fn metadata(&self, path: &str) -> io::Result<Metadata> {
        Disk.metadata(path)
    }
}
