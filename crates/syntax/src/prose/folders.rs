//! What a folder's name says of the files in it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderKind {
    /// Material to copy or to look at, written for another place: `templates`, `examples`.
    Sample,
    /// Tests and their inputs, many of them broken on purpose.
    Fixture,
    /// A project's manual and its translations, or a skill's reference pages.
    Manual,
    /// What is only kept: an archive, a cache, a worktree, or what a trial wrote in `iteration-2` or `20260811T0537`.
    Record,
}

/// The endings of a folder that was renamed to keep it out of the way.
const SET_ASIDE: [&str; 6] = ["bak", "bk", "backup", "old", "orig", "disabled"];

impl FolderKind {
    /// Letter case, and dots and underscores around the name, make no difference: `__Tests__` is `tests`.
    pub fn of(name: &str) -> Option<Self> {
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return Self::of(&name.to_ascii_lowercase());
        }
        let is_set_aside = name.starts_with(['_', '.']);
        Some(match name.trim_matches(['_', '.']) {
            "legacy" | "old" | "backup" | "backups" | "unused" | "drafts" if is_set_aside => {
                Self::Record
            }
            name if is_set_aside && name.ends_with("cache") => Self::Record,
            "assets" | "template" | "templates" | "example" | "examples" | "sample" | "samples" => {
                Self::Sample
            }
            "test" | "tests" | "testdata" | "test-data" | "test_data" | "evals" => Self::Fixture,
            "archive" | "archived" | "deprecated" | "disabled" | "with_skill" | "without_skill"
            | "worktrees" => Self::Record,
            "references" | "docs" | "doc" | "documentation" | "website" | "content" | "i18n"
            | "locales" | "translations" => Self::Manual,
            "fixture" => Self::Fixture,
            name if name.starts_with("fixtures") || name.ends_with("fixtures") => Self::Fixture,
            name if name.strip_prefix("iteration-").is_some_and(|it| it.parse::<u8>().is_ok()) => {
                Self::Record
            }
            name if name.rsplit_once('.').is_some_and(|it| SET_ASIDE.contains(&it.1)) => {
                Self::Record
            }
            name if is_timestamp(name.as_bytes()) => Self::Record,
            _ => return None,
        })
    }

    /// Whether a name in this path, which has `/` between its names, is of this kind.
    pub fn is_in(self, folders: &str) -> bool {
        folders.split('/').any(|name| Self::of(name) == Some(self))
    }
}

fn is_timestamp(name: &[u8]) -> bool {
    matches!(name, [b'2', b'0', _, _, _, _, _, _, b't' | b'_' | b'-', b'0'..=b'2', ..])
        && name[..8].iter().all(u8::is_ascii_digit)
}
