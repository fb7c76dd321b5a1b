//! Reading a file other than the one being checked.

use std::io;

use skillsift_hosts::Format;
use skillsift_syntax::Node;

use crate::{Document, MAX_FILE_BYTES, Tree, decode};

impl Tree {
    /// [`Tree::read`] as text, for a file of the usual size.
    pub fn read_text(&self, path: &str, boundary: &str) -> io::Result<String> {
        Ok(decode(&self.read(path, boundary, MAX_FILE_BYTES)?).text.into_owned())
    }
}

pub fn with_manifest<T>(
    tree: &Tree,
    path: &str,
    folder: &str,
    read: impl FnOnce(&Node<'_>) -> T,
) -> T {
    // A manifest that cannot be read still marks its package; the error is reported on the file.
    let text = tree.read_text(path, folder).unwrap_or_default();
    let format = Document::data_format(path).unwrap_or(Format::Toml);
    read(Document::parse(path, &text, format).data())
}
