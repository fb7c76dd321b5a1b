//! One folder's ignore files, compiled as far as they are needed.

use std::sync::{Arc, OnceLock};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::{EntryKind, MAX_FILE_BYTES, Tree};
use crate::{decode, path};

/// A longer file is compiled whole, so that a path is not held against each of its lines.
const MOST_LINES_APART: usize = 256;

pub struct IgnoreFiles {
    /// `.gitignore`: what is made on each machine.
    pub git: IgnoreFile,
    /// `.ignore`: what search tools pass over.
    pub search: IgnoreFile,
}

/// Compiling a usual file takes longer than checking a skill, and most of its lines never match.
pub struct IgnoreFile(Vec<Patterns>);

struct Patterns {
    lines: String,
    /// Every path that they match has this in it.
    needed: String,
    compiled: OnceLock<Gitignore>,
}

impl IgnoreFiles {
    pub fn of(tree: &Tree, folder: &str) -> Arc<Self> {
        let file = |name| {
            let bytes = tree.read(&path::join(folder, name), folder, MAX_FILE_BYTES);
            IgnoreFile::new(decode(&bytes.unwrap_or_default()).text.trim_start_matches('\u{feff}'))
        };
        let read = || Arc::new(Self { git: file(".gitignore"), search: file(".ignore") });
        tree.list(folder).cache.get(read).clone()
    }
}

impl IgnoreFile {
    fn new(text: &str) -> Self {
        let patterns = |lines: &str, needed: &str| Patterns {
            lines: lines.to_owned(),
            needed: needed.to_owned(),
            compiled: OnceLock::new(),
        };
        let lines = text.lines().filter(|line| !line.starts_with('#') && !line.trim().is_empty());
        Self(match lines.clone().nth(MOST_LINES_APART) {
            Some(_) => vec![patterns(text, "")],
            None => lines.map(|line| patterns(line, longest_literal(line))).collect(),
        })
    }

    /// Whether the last line that matches the path `below` the folder ignores it, if any matches.
    pub fn ignores(&self, below: &str, kind: EntryKind) -> Option<bool> {
        let mut likely = self.0.iter().rev().filter(|it| below.contains(&it.needed));
        likely.find_map(|patterns| {
            let compiled = patterns.compiled.get_or_init(|| compile(&patterns.lines));
            let matched = compiled.matched(below, kind == EntryKind::Folder);
            (!matched.is_none()).then(|| matched.is_ignore())
        })
    }
}

fn compile(lines: &str) -> Gitignore {
    let mut builder = GitignoreBuilder::new(".");
    for line in lines.lines() {
        // Git passes over a pattern that it cannot read, too.
        _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}

/// `.py` of `*.py[cod]`, and `ebug` of `[Dd]ebug/`.
fn longest_literal(line: &str) -> &str {
    let (open, close) = (line.find(['[', '{']), line.rfind([']', '}']));
    let ends = [&line[..open.unwrap_or(line.len())], close.map_or("", |at| &line[at + 1..])];
    let is_sign = |c: char| c.is_whitespace() || matches!(c, '*' | '?' | '/' | '!' | '\\');
    ends.iter().flat_map(|end| end.split(is_sign)).max_by_key(|it| it.len()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn line_by_line_gives_what_the_whole_file_gives() {
        let pieces =
            ["a", "b.c", "/", "*", "**", "?", "[ab]", "[!a]", "{a,b}", "\\", "!", " ", "]", "#"];
        let names = ["a", "b", "b.c", "ab.c", "a/b", "a/b.c", "b/a/a", "!a", "a ", "#a", "a]", "*"];
        let (mut random, mut matched) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..300 {
            let mut line =
                || String::from_iter((0..random.usize(1..4)).filter_map(|_| random.choice(pieces)));
            let text = [line(), line(), line()].join("\n");
            let (apart, whole) = (IgnoreFile::new(&text), compile(&text));
            for (name, kind) in
                names.iter().flat_map(|it| [(it, EntryKind::File), (it, EntryKind::Folder)])
            {
                let expected = whole.matched(name, kind == EntryKind::Folder);
                let expected = (!expected.is_none()).then(|| expected.is_ignore());
                assert_eq!(apart.ignores(name, kind), expected, "{name} in {text:?}");
                matched += usize::from(expected.is_some());
            }
        }
        assert!(matched > 500, "only {matched} paths matched");
    }
}
