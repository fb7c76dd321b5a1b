//! Behaviours that are worse together than alone, even when they are in different files.

use std::collections::BTreeSet;

use crate::words::{base_name, rough_words};
use crate::{Kind, Level, Screened};

/// Raises the behaviours of a package that are joined to another. Takes each file with its name.
pub fn combine(files: &mut [(&str, &mut Screened)]) {
    let unattended = files.iter().flat_map(|(_, file)| &file.unattended);
    let named: BTreeSet<_> =
        unattended.flat_map(|it| rough_words(it)).map(|it| base_name(it).to_owned()).collect();
    let has_locked_download = files
        .iter()
        .flat_map(|(_, file)| &file.behaviours)
        .any(|it| it.kind == Kind::LockedDownload && it.level > Level::Note);
    for (name, file) in files {
        let is_unattended = !name.ends_with(".md") && named.contains(base_name(name));
        for behaviour in file.behaviours.iter_mut().filter(|it| it.level == Level::Warning) {
            if is_unattended && behaviour.kind.is_payload() {
                behaviour.raise("in a script that is set to run with no one asked");
            } else if has_locked_download && behaviour.kind == Kind::DownloadAndRun {
                behaviour.raise("in a package that also unpacks an archive with a password");
            }
        }
    }
}
