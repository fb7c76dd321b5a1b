//! Reading a data file other than the one being checked.

use skillsift_hosts::Format;
use skillsift_syntax::Node;

use crate::{Document, MAX_FILE_BYTES, Tree, decode};

pub fn with_manifest<T>(
    tree: &Tree,
    path: &str,
    folder: &str,
    read: impl FnOnce(&Node<'_>) -> T,
) -> T {
    // A manifest that cannot be read still marks its package; the error is reported on the file.
    let bytes = tree.read(path, folder, MAX_FILE_BYTES).unwrap_or_default();
    let format = Document::format_by_name(path).filter(|it| *it != Format::Markdown);
    let format = format.unwrap_or(Format::Toml);
    read(Document::parse(path, &decode(&bytes).text, format).data())
}
