//! Changing files so that nothing is lost, and a reader sees all of the old text or all of the new.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use skillsift_model::{Tree, path};
use tempfile::NamedTempFile;

/// Creates `written` below `root`, with its folders. Fails if anything is there, or if a link would
/// lead it out of `root`.
pub fn create_file(tree: &Tree, root: &str, written: &str, bytes: &[u8]) -> io::Result<()> {
    let file = path::join(root, written);
    let nearest = path::ancestors(&file).find(|it| tree.exists(it));
    if nearest.is_some_and(|nearest| tree.resolve(nearest, root).is_err()) {
        return Err(io::Error::other("a link leads to it out of the project"));
    }
    fs::create_dir_all([path::folder(&file), "/"].concat())?;
    fs::File::create_new(file)?.write_all(bytes)
}

/// Creates the file, or replaces it and keeps its mode.
pub(crate) fn replace(file: &str, bytes: &[u8]) -> io::Result<()> {
    replace_if(file, bytes, None, || Ok(()))
}

/// The new text is put together in `staging` if it can be moved from there, so that even a killed
/// process leaves nothing beside the file. `still_wanted` is asked at the last moment.
pub(crate) fn replace_if(
    file: &str,
    bytes: &[u8],
    staging: Option<&str>,
    still_wanted: impl Fn() -> io::Result<()>,
) -> io::Result<()> {
    let old = match fs::symlink_metadata(file) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let beside = [path::folder(file), "/"].concat();
    if !fs::exists(&beside)? {
        return Err(io::Error::other("its folder does not exist"));
    }
    let through = |folder: &str| {
        let new = stage(folder, bytes, old.as_ref())?;
        still_wanted()?;
        new.persist(file)?;
        Ok(())
    };
    match staging.map(through) {
        Some(Ok(())) => Ok(()),
        _ => through(&beside),
    }
}

fn stage(folder: &str, bytes: &[u8], old: Option<&fs::Metadata>) -> io::Result<NamedTempFile> {
    // Made as any file is, under the umask, where a temporary file would be private.
    let create = |path: &Path| fs::File::create_new(path);
    let mut new =
        tempfile::Builder::new().prefix("skillsift-").suffix(".tmp").make_in(folder, create)?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, and root in a container must not keep the user's.
            _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.write_all(bytes)?;
    new.as_file().sync_all()?;
    Ok(new)
}

/// Never over another file. Makes the new folder if need be.
pub(crate) fn rename(old: &str, new: &str) -> io::Result<()> {
    let folder = [path::folder(new), "/"].concat();
    fs::create_dir_all(&folder)?;
    let is_taken = match old.to_lowercase() == new.to_lowercase() {
        // Where letter case is ignored, the file itself answers to the new name.
        true => fs::read_dir(&folder)?.flatten().any(|entry| entry.file_name() == path::name(new)),
        false => fs::symlink_metadata(new).is_ok(),
    };
    if is_taken {
        return Err(io::Error::other("another file has its new name"));
    }
    fs::rename(old, new)
}
