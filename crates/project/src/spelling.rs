//! Paths as a [`Tree`] wants them, from the spellings that macOS and Windows also accept.

use skillsift_model::{Tree, path};
use unicode_normalization::UnicodeNormalization;

/// `named` with each name as its folder lists it, where the system takes both for the same. Git on
/// macOS reports `é` composed though the disk may list it as two characters, and a user may type
/// `skills` for `Skills`.
pub fn as_listed(tree: &Tree, named: String) -> String {
    let is_listed =
        |at: &&str| path::parent(at).is_none_or(|folder| tree.has(folder, path::name(at)));
    let mut listed = path::ancestors(&named).find(is_listed).unwrap_or_default().to_owned();
    let folded = |name: &str| name.to_lowercase().nfc().collect::<String>();
    for name in named[listed.len()..].split('/').skip(1) {
        let written = path::join(&listed, name);
        let is_other_spelling =
            !tree.has(&listed, name) && tree.source().metadata(&written).is_ok();
        let entry = tree.folder(&listed).filter(|_| is_other_spelling).and_then(|(_, listing)| {
            let same = listing.entries.iter().find(|entry| folded(&entry.name) == folded(name));
            same.map(|entry| path::join(&listed, &entry.name))
        });
        listed = entry.unwrap_or(written);
    }
    listed
}

/// A Windows path with `/` between its names and its root as one name: `C:`, or `\\server\share`,
/// since a server alone cannot be listed.
pub(crate) fn from_windows(written: &str) -> String {
    let slashed = written.replace('\\', "/");
    let share = slashed.strip_prefix("//?/UNC/");
    let plain = slashed.strip_prefix("//?/").unwrap_or(&slashed);
    match (share.or(plain.strip_prefix("//")), plain.as_bytes()) {
        (Some(share), _) => format!("\\\\{}", share.replacen('/', "\\", 1)),
        (None, [drive, b':', ..]) => {
            format!("{}{}", drive.to_ascii_uppercase() as char, &plain[1..])
        }
        _ => plain.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_windows_root_gives_one() {
        for (written, expected) in [
            (r"c:\work\a", "C:/work/a"),
            (r"\\?\C:\work", "C:/work"),
            (r"\\server\share\a\b", r"\\server\share/a/b"),
            (r"\\?\UNC\server\share\a", r"\\server\share/a"),
            ("//server/share", r"\\server\share"),
            (r"..\skills\a", "../skills/a"),
        ] {
            assert_eq!(from_windows(written), expected);
        }
    }
}
