//! `@path` imports, as each host finds and follows them.

use std::collections::VecDeque;

use rustc_hash::FxHashSet;
use skillsift_hosts::Imports;
use skillsift_syntax::{BlockKind, Frontmatter, Span};

use crate::snapshot::{EntryKind, Resolved, Unresolved};
use crate::{File, Item, Tree, path};

/// What ends a sentence, a bracket or an emphasis, and is seldom part of a path.
const PUNCTUATION: &str = ".,;:!?)]\"'*_。，";
/// A name with spaces is looked for in this many further words.
const MAX_SPACES: usize = 3;
const MAX_PATH_BYTES: usize = 512;

/// An `@` and the text after it.
#[derive(Clone, Debug)]
pub struct Import {
    /// The path as it was meant, without the `@`.
    pub span: Span,
    pub status: ImportStatus,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ImportStatus {
    /// With the file's real path.
    Loaded(String),
    /// With the path that it leads to.
    Missing(String),
    Outside,
    TooDeep,
    /// The file is there, but what stands before the `@` keeps the host from seeing an import.
    Enclosed,
    /// The file is there, but the host takes the punctuation after it for part of its name.
    RunsOn,
    /// The file is there, but the host ends its name at a space.
    Spaced,
    /// The file is there, but `@import` stands before it, which is no syntax of any host. With its path as written.
    AfterKeyword(String),
}

/// Shows `visit` each import of `main` and of the files that those load, each file once.
pub fn follow_imports(
    tree: &Tree,
    item: &Item,
    main: &File<'_>,
    syntax: &Imports,
    mut visit: impl FnMut(&File<'_>, &Import),
) {
    let reader = Reader { tree, boundary: &item.boundary, syntax };
    let mut seen = FxHashSet::from_iter([main.path.to_string()]);
    let mut waiting = VecDeque::new();
    let mut read = |file: &File<'_>, depth: usize, waiting: &mut VecDeque<_>| {
        for mut import in reader.imports(file) {
            match &import.status {
                ImportStatus::Loaded(real) if seen.contains(real) => continue,
                ImportStatus::Loaded(_) if Some(depth) == syntax.depth => {
                    import.status = ImportStatus::TooDeep
                }
                ImportStatus::Loaded(real) => {
                    seen.insert(real.clone());
                    waiting.push_back((real.clone(), depth + 1));
                }
                _ => {}
            }
            visit(file, &import);
        }
    };
    read(main, 0, &mut waiting);
    while let Some((real, depth)) = waiting.pop_front() {
        // An `@` in code or data is no import that anybody meant.
        let is_prose = path::is_page(&real) || path::extension(&real).is_none();
        if is_prose && let Ok(text) = tree.read_text(&real, &item.boundary) {
            let body = Frontmatter::parse(&text).map_or(0, |block| block.body_start);
            read(&File::new(real, &text, body), depth, &mut waiting);
        }
    }
}

struct Reader<'a> {
    tree: &'a Tree,
    boundary: &'a str,
    syntax: &'a Imports,
}

impl Reader<'_> {
    fn imports(&self, file: &File<'_>) -> Vec<Import> {
        let (text, start) = (file.text, file.markdown.start());
        let signs = memchr::memchr_iter(b'@', &text.as_bytes()[start..]).map(|at| at + start);
        let may_start = |at: &usize| {
            let is_glued = |c: char| c.is_alphanumeric() || "/\\@`.=-".contains(c);
            !text[..*at].ends_with(is_glued)
                && text[at + 1..].starts_with(|c: char| c.is_alphanumeric() || "./~_".contains(c))
        };
        let live = signs.filter(may_start).filter(|&at| !self.is_sheltered(file, at));
        live.filter_map(|at| self.import(file, at)).collect()
    }

    fn is_sheltered(&self, file: &File<'_>, at: usize) -> bool {
        let markdown = file.markdown.get();
        let Some(block) = markdown.block_at(at) else { return false };
        let written = file.text[block.span].trim_start();
        match block.kind {
            BlockKind::Code { .. } => !(self.syntax.in_tilde_fences && written.starts_with('~')),
            BlockKind::Html if written.starts_with("<!--") => !self.syntax.in_comments,
            _ => markdown.code_span_at(at).is_some(),
        }
    }

    fn import(&self, file: &File<'_>, at: usize) -> Option<Import> {
        let (text, syntax) = (file.text, self.syntax);
        let rest = &text[at + 1..text.floor_char_boundary(at + MAX_PATH_BYTES)];
        let rest = rest.split(['\r', '\n']).next().unwrap_or_default();
        let ends_word = |&(index, c): &(usize, char)| {
            c.is_whitespace() && !(syntax.has_escapes && rest[..index].ends_with('\\'))
        };
        let mut ends = rest.char_indices().filter(ends_word).map(|it| it.0).chain([rest.len()]);
        let word = &rest[..ends.next()?];
        let word = if syntax.has_escapes { word.split('#').next()? } else { word };
        let meant = word.trim_end_matches(|c| PUNCTUATION.contains(c));
        let read = word.trim_end_matches(|c| syntax.trims.contains(c));
        let is_seen = text[..at].chars().next_back().is_none_or(|before| {
            before.is_whitespace() || before == '\u{feff}' || syntax.after.contains(before)
        });
        if meant.is_empty() || (syntax.needs_ending && path::extension(meant).is_none()) {
            return None;
        }
        let real = self.tree.resolve(&file.path, self.boundary).ok()?.path;
        let status_of =
            |written: &str| self.status(path::folder(&real), &written.replace("\\ ", " "));
        let import = |written: &str, status| Some(Import { span: Span::of(text, written), status });
        let named = rest.strip_prefix("import ").map(|it| it.trim().trim_matches(['"', '\'', ';']));
        if let Some(named) = named
            && matches!(status_of(named), Some(ImportStatus::Loaded(_)))
        {
            return import(rest.trim_end(), ImportStatus::AfterKeyword(named.to_owned()));
        }
        match status_of(meant)? {
            ImportStatus::Loaded(_) if !is_seen => import(meant, ImportStatus::Enclosed),
            ImportStatus::Loaded(_) if read != meant => import(meant, ImportStatus::RunsOn),
            _ if !is_seen => None,
            ImportStatus::Missing(missing) => {
                let longer = ends.take(MAX_SPACES).map(|end| &rest[..end]);
                let mut longer = longer.map(|it| it.trim_end_matches(|c| PUNCTUATION.contains(c)));
                match longer.find(|it| matches!(status_of(it), Some(ImportStatus::Loaded(_)))) {
                    Some(spaced) => import(spaced, ImportStatus::Spaced),
                    None => import(meant, ImportStatus::Missing(missing)),
                }
            }
            status => import(meant, status),
        }
    }

    /// `None` for a folder, which loads nothing and is only named.
    fn status(&self, folder: &str, written: &str) -> Option<ImportStatus> {
        let target = path::resolve(folder, written);
        if written.starts_with('~') || !path::is_within(&target, self.boundary) {
            return Some(ImportStatus::Outside);
        }
        match self.tree.resolve(&target, self.boundary) {
            Ok(Resolved { path, kind: EntryKind::File }) => Some(ImportStatus::Loaded(path)),
            Ok(_) => None,
            Err(Unresolved::Outside(_)) => Some(ImportStatus::Outside),
            Err(_) => Some(ImportStatus::Missing(target)),
        }
    }
}
