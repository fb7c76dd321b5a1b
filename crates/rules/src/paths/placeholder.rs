//! Paths that are blanks to fill in.

use skillsift_model::path;

/// Whether a path is spelt as a blank to fill in: `path/to/a.md`, `my-skill/a.md`, `ADR-NNN.md`.
pub(super) fn is_placeholder(path: &str) -> bool {
    const WORDS: [&str; 14] = [
        "foo", "bar", "baz", "xx", "xxx", "xxxx", "xyz", "your", "yyyy", "yyyymmdd", "nn", "nnn",
        "nnnn", "filename",
    ];
    let is_blank = |word: &str| word == "N" || WORDS.iter().any(|it| it.eq_ignore_ascii_case(word));
    path.contains("path/to")
        || path.contains('…')
        || path.split(['/', '-', '_', '.']).any(is_blank)
        || matches!(
            path::stem(path),
            "file"
                | "a"
                | "b"
                | "x"
                | "y"
                | "X"
                | "Y"
                | "FILE"
                | "NAME"
                | "SCRIPT"
                | "my-script"
                | "my_script"
                | "my-file"
                | "my_file"
        )
        || path::stem(path).strip_suffix('N').is_some_and(|rest| rest.ends_with(char::is_lowercase))
        || !["check", "get", "set", "fix", "validate", "generate"]
            .iter()
            .any(|it| path::name(path).starts_with(it))
            && ["_name", "-name", "Name"]
                .iter()
                .any(|it| path::name(path).split('.').next().is_some_and(|stem| stem.ends_with(it)))
        || path.split('/').rev().skip(1).any(|name| {
            name.starts_with("my-")
                || name.starts_with("some-")
                || name.ends_with("-name")
                || name == "new-skill"
        })
}
