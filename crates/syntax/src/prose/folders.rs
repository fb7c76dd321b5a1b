//! What a folder's name says of the files in it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FolderKind {
    /// Material to copy or to look at, written for another place: `templates`, `examples`.
    Sample,
    /// Tests and their inputs, many of them broken on purpose.
    Fixture,
    /// A project's manual and its translations, or a skill's reference pages.
    Manual,
}

impl FolderKind {
    /// Letter case and underscores around the name make no difference: `__Tests__` is `tests`.
    pub fn of(name: &str) -> Option<Self> {
        if name.bytes().any(|byte| byte.is_ascii_uppercase()) {
            return Self::of(&name.to_ascii_lowercase());
        }
        Some(match name.trim_matches('_') {
            "assets" | "template" | "templates" | "example" | "examples" | "sample" | "samples" => {
                Self::Sample
            }
            "test" | "tests" | "fixture" | "fixtures" | "test-fixtures" | "testdata"
            | "test-data" | "test_data" | "evals" => Self::Fixture,
            "references" | "docs" | "doc" | "documentation" | "website" | "content" | "i18n"
            | "locales" | "translations" => Self::Manual,
            _ => return None,
        })
    }

    /// Whether a name in this path, which has `/` between its names, is of this kind.
    pub fn is_in(self, folders: &str) -> bool {
        folders.split('/').any(|name| Self::of(name) == Some(self))
    }
}
