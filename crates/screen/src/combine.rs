//! Behaviours that are worse together than alone.

use crate::{Behaviour, Kind, Level};

/// Raises the behaviours of one package, from all of its files, that are joined to another.
pub fn combine<'a>(behaviours: impl IntoIterator<Item = &'a mut Behaviour>) {
    let mut behaviours: Vec<_> =
        behaviours.into_iter().filter(|behaviour| behaviour.level > Level::Note).collect();
    if behaviours.iter().any(|behaviour| behaviour.kind == Kind::LockedDownload) {
        for behaviour in behaviours.iter_mut().filter(|it| it.kind == Kind::DownloadAndRun) {
            behaviour.level = Level::Error;
        }
    }
}
