//! When a rule file applies, and which files its patterns match.

use skillsift_hosts::RuleScope;
use skillsift_syntax::{Entry, Span, Style, line_at};

use crate::snapshot::EntryKind;
use crate::{Document, PASSED_OVER, Target, Tree, path};

/// Past this many entries, a pattern is taken to match one of the rest.
const MAX_ENTRIES: usize = 200_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Applies {
    Always,
    ByPath,
    /// When the model asks for it, going by its description.
    OnRequest,
    /// Only when the user names it.
    Never,
}

#[derive(Clone, Debug)]
pub struct Patterns<'a> {
    pub entry: &'a Entry<'a>,
    pub all: Vec<Pattern<'a>>,
    /// They are one line of plain text, with no quotes or brackets.
    pub is_bare: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    pub text: &'a str,
    pub span: Span,
}

/// The patterns under `key`. They are cut from the text, since `**/*.ts` is no valid YAML and
/// hosts take it all the same.
pub fn patterns<'a>(document: &'a Document<'a>, key: &str) -> Option<Patterns<'a>> {
    let (text, entry) = (document.text(), document.entry(key)?);
    let end = line_at(text, entry.span().trimmed(text).end).end.max(entry.key_span.end);
    let written = match entry.value.is_list() && entry.value.style == Style::Flow {
        true => &text[entry.value.span],
        false => text[entry.key_span.end..end].trim_start().trim_start_matches(':'),
    };
    let is_bare = !written.trim_end().contains(['\n', '"', '\'']) && !entry.value.is_list();
    let is_flow = written.trim_start().starts_with('[') && entry.value.is_list();
    let written = if is_flow { written.trim().trim_matches(['[', ']']) } else { written };
    let mut all = Vec::new();
    for line in written.lines() {
        let line = line.split(" #").next().unwrap_or_default().trim();
        let mut depth = 0;
        let separates = |c| {
            depth += i32::from(c == '{') - i32::from(c == '}');
            c == ',' && depth == 0
        };
        let parts = line.strip_prefix("- ").unwrap_or(line).split(separates);
        let parts = parts.map(|part| part.trim().trim_matches(['"', '\'']).trim());
        let is_pattern = |part: &&str| {
            !["", "|", ">", "|-", ">-", "null", "~"].contains(part) && !part.starts_with('#')
        };
        all.extend(
            parts.filter(is_pattern).map(|part| Pattern { text: part, span: Span::of(text, part) }),
        );
    }
    (!all.is_empty()).then_some(Patterns { entry, all, is_bare })
}

pub fn applies(document: &Document<'_>, target: &Target, scope: &RuleScope) -> Applies {
    let is_on =
        |key: &String| document.value(key).is_some_and(|it| it.eq_ignore_ascii_case("true"));
    match patterns(document, &scope.key) {
        _ if scope.always_by_default && loses_keys(document, target) => Applies::Always,
        _ if scope.always_key.as_ref().is_some_and(is_on) => Applies::Always,
        Some(patterns)
            if scope.always_by_default && patterns.all.iter().any(|it| it.text == "**") =>
        {
            Applies::Always
        }
        Some(_) => Applies::ByPath,
        None if scope.always_by_default => Applies::Always,
        None if document.value("description").is_some() => Applies::OnRequest,
        None => Applies::Never,
    }
}

fn loses_keys(document: &Document<'_>, target: &Target) -> bool {
    document.reading(target.profile).is_some_and(|reading| !reading.status.has_keys())
}

/// Whether `pattern` matches a file below `base`, or a folder, which stands for what is in it.
pub fn matches_any_file(tree: &Tree, base: &str, pattern: &str) -> bool {
    let pattern = pattern.trim_end_matches('/');
    let fixed = pattern.find(['*', '?', '[', '{', '\\']).map(|wild| &pattern[..wild]);
    let Some(fixed) = fixed else { return tree.has(base, pattern) };
    let start = fixed.rsplit_once('/').map_or(base.to_owned(), |(it, _)| path::join(base, it));
    let depth = (!pattern.contains("**")).then(|| pattern.matches('/').count());
    let (mut waiting, mut seen) = (std::collections::VecDeque::from([start]), 0);
    while let Some(folder) = waiting.pop_front() {
        let Some((_, listing)) = tree.folder(&folder) else { continue };
        seen += listing.entries.len();
        let mut below = path::below(&folder, base).unwrap_or_default().to_owned();
        below += if below.is_empty() { "" } else { "/" };
        let (length, goes_on) =
            (below.len(), depth.is_none_or(|it| below.matches('/').count() < it));
        for entry in &listing.entries {
            below.replace_range(length.., &entry.name);
            if seen > MAX_ENTRIES || fast_glob::glob_match(pattern, &below) {
                return true;
            }
            if goes_on && entry.kind == EntryKind::Folder && !PASSED_OVER.contains(&&*entry.name) {
                waiting.push_back(path::join(&folder, &entry.name));
            }
        }
    }
    false
}
