//! Replacing a file so that a reader sees all of the old one or all of the new.

use std::fs;
use std::io::{self, ErrorKind, Write};

use skillsift_model::path;

/// Creates the file, or replaces it and keeps its mode.
pub(crate) fn replace(file: &str, bytes: &[u8]) -> io::Result<()> {
    replace_if(file, bytes, || Ok(()))
}

/// `still_wanted` is asked at the last moment.
pub(crate) fn replace_if(
    file: &str,
    bytes: &[u8],
    still_wanted: impl FnOnce() -> io::Result<()>,
) -> io::Result<()> {
    let old = match fs::symlink_metadata(file) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a regular file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        Ok(old) => Some(old),
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    // Made as any file is, under the umask, where a temporary file would be private.
    let create = |path: &std::path::Path| fs::File::create_new(path);
    let folder = [path::folder(file), "/"].concat();
    if !fs::exists(&folder)? {
        return Err(io::Error::other("its folder does not exist"));
    }
    let mut new = tempfile::Builder::new().prefix(".skillsift-").make_in(folder, create)?;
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
    still_wanted()?;
    new.persist(file)?;
    Ok(())
}
