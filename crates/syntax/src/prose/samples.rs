//! Samples that a parser does not see: text between `<example>` tags, and Markdown that holds fences
//! of its own.
//!
//! To a parser, the first bare fence closes the sample, and the rest of it is prose. Its author and
//! a model pair the fences up, so that it ends at the last.

use crate::Span;

/// From `start` on, in order.
pub(super) fn all(text: &str, start: usize) -> Vec<Span> {
    let mut found = with_inner_fences(text, start);
    let mut end = start;
    for at in memchr::memmem::find_iter(text.as_bytes(), "\n<example>") {
        if at >= end {
            let Some(length) = text[at..].find("</example>") else { break };
            end = at + length;
            found.push(Span::new(at, end));
        }
    }
    found.sort_unstable();
    found.dedup_by(|inner, outer| inner.start < outer.end);
    found
}

/// The fenced blocks that hold a fence with a language, as their author meant them.
fn with_inner_fences(text: &str, start: usize) -> Vec<Span> {
    let (mut found, mut depth) = (Vec::new(), 0_usize);
    let (mut opening, mut length, mut is_nested) = (0, 0, false);
    let mut line_end = start;
    for at in memchr::memmem::find_iter(text.as_bytes(), "```") {
        if at < line_end {
            continue;
        }
        let line = crate::line_at(text, at);
        line_end = line.end;
        let language = text[at..line.end].trim_start_matches('`');
        let ticks = line.end - at - language.len();
        if !text[line.start..at].trim().is_empty() || language.contains('`') {
            continue;
        }
        match (depth, language.trim()) {
            (0, _) => (depth, opening, length, is_nested) = (1, at, ticks, false),
            _ if ticks < length => {}
            (_, "") => {
                depth -= 1;
                // After one such sample, a parser may take each later opening fence for text.
                let is_misread = is_nested || !found.is_empty();
                found.extend((depth == 0 && is_misread).then(|| Span::new(opening, line.end)));
            }
            _ => (depth, is_nested) = (depth + 1, true),
        }
    }
    let shows_markdown = |sample: &Span| {
        let language = text[*sample].trim_start_matches('`').lines().next().unwrap_or_default();
        matches!(language.trim(), "" | "markdown" | "md" | "mdx" | "yaml" | "xml" | "text")
    };
    found.retain(shows_markdown);
    found
}
