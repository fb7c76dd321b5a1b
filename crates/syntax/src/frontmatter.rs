//! Finding the frontmatter that the author meant, also where a host would miss it.

use crate::yaml::{self, key_of};
use crate::{Parsed, ProblemKind, Span, lines};

/// A block further down than this is part of the body.
const MAX_LEADING_LINES: usize = 40;

#[derive(Clone, Debug)]
pub struct Frontmatter<'a> {
    pub opening: Opening,
    /// The opening line; empty where it is missing.
    pub open: Span,
    /// The closing line, with whatever follows the dashes.
    pub close: Option<Span>,
    /// The text between the two.
    pub yaml: Span,
    pub body_start: usize,
    pub data: Parsed<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    /// Line 1 is `---`, perhaps after a BOM or before blanks.
    FirstLine,
    /// Blank lines or other text come first.
    After(Span),
    /// Line 1 only looks like `---`, as `----` and a long dash do.
    Malformed,
    /// The keys start on line 1.
    Missing,
}

impl<'a> Frontmatter<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let whole = Span::of(text, text.strip_prefix('\u{feff}').unwrap_or(text));
        let (opening, open, start) = find_opening(text, whole)?;
        let rest = Span::new(start, text.len());
        let closed = lines(text, rest).find(|&(line, _)| text[line].starts_with("---"));
        let build = |close, end, body_start| {
            let yaml = Span::new(start, end);
            Self { opening, open, close, yaml, body_start, data: yaml::parse(text, yaml) }
        };
        let unclosed = || {
            let end = end_of_keys(text, rest);
            let mut after = lines(text, Span::new(end, text.len()));
            match after.next().filter(|&(line, _)| text[line].trim() == "---") {
                Some((indented, body_start)) => build(Some(indented), end, body_start),
                None => build(None, end, end),
            }
        };
        let Some((close, body_start)) = closed else { return Some(unclosed()) };
        let frontmatter = build(Some(close), close.start, body_start);
        Some(if frontmatter.runs_into_body(text) { unclosed() } else { frontmatter })
    }

    /// Whether the closing line is really a rule in the body, below a heading and its prose or
    /// below an indented `---` that was meant to close the block.
    fn runs_into_body(&self, text: &str) -> bool {
        self.data.problems.iter().any(|problem| problem.kind == ProblemKind::UnindentedLine) && {
            let after_keys = &text[end_of_keys(text, self.yaml)..self.yaml.end];
            let mut lines = after_keys.lines();
            let is_closed = lines.next().is_some_and(|line| line.trim() == "---")
                && lines.next().is_none_or(|line| !line.starts_with([' ', '\t']));
            is_closed
                || (after_keys.starts_with(['\r', '\n'])
                    && after_keys.trim_start().starts_with('#'))
        }
    }
}

/// How the block opens, its opening line, and where its first key starts.
fn find_opening(text: &str, whole: Span) -> Option<(Opening, Span, usize)> {
    let (first, second) = lines(text, whole).next()?;
    if text[first].trim_end() == "---" {
        return Some((Opening::FirstLine, first, second));
    }
    let keys_at = |start| starts_with_keys(text, Span::new(start, text.len()));
    let opens_for_some = matches!(text[first].trim(), "---" | "---yaml");
    if opens_for_some || (resembles_fence(&text[first]) && keys_at(second)) {
        return Some((Opening::Malformed, first, second));
    }
    let mut nearby = lines(text, whole).take(MAX_LEADING_LINES);
    let (fence, next) = nearby.find(|&(line, _)| text[line].trim_end() == "---")?;
    let before = Span::new(whole.start, fence.start);
    if keys_at(whole.start) && text[end_of_keys(text, before)..fence.start].trim().is_empty() {
        return Some((Opening::Missing, Span::empty(whole.start), whole.start));
    }
    let leading = text[before].trim();
    let is_comment = leading.starts_with("<!--") && leading.ends_with("-->");
    let is_short =
        leading.lines().count() <= 3 && !leading.lines().skip(1).any(|l| l.starts_with("```"));
    ((is_comment || is_short) && keys_at(next)).then_some((Opening::After(before), fence, next))
}

fn resembles_fence(line: &str) -> bool {
    let line = line.trim();
    line.starts_with("---") || (!line.is_empty() && line.chars().all(|c| "-–—".contains(c)))
}

/// Whether `within` starts with keys, one of them a name, a description or a rule's patterns.
fn starts_with_keys(text: &str, within: Span) -> bool {
    let keys = Span::new(within.start, end_of_keys(text, within));
    let mut keys = lines(text, keys).filter_map(|(line, _)| key_of(&text[line]));
    keys.any(|key| matches!(key, "name" | "description" | "applyTo" | "globs" | "paths"))
}

/// The end of the lines at the start of `within` that can belong to a YAML map.
fn end_of_keys(text: &str, within: Span) -> usize {
    let (mut end, mut after_blank) = (within.start, false);
    for (line, next) in lines(text, within) {
        let line = &text[line];
        if line.trim().is_empty() {
            after_blank = true;
            continue;
        }
        let is_key =
            key_of(line).is_some_and(|key| !after_blank || !key.starts_with(char::is_uppercase));
        let continues = line.starts_with([' ', '\t']) && line.trim() != "---";
        if !(is_key
            || continues
            || (!after_blank && (line.starts_with("- ") || line.starts_with('#'))))
        {
            break;
        }
        (end, after_blank) = (next, false);
    }
    end
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<(Opening, bool, &str)> {
        let found = Frontmatter::parse(text)?;
        assert_eq!(found.data.root.get("name").and_then(|name| name.string()), Some("a"));
        Some((found.opening, found.close.is_some(), &text[found.body_start..]))
    }

    #[test]
    fn finds_the_block_that_was_meant() {
        let after = |length| Opening::After(Span::at(0, length));
        for (text, expected) in [
            ("---\nname: a\n---\nBody", (Opening::FirstLine, true, "Body")),
            ("\u{feff}--- \r\nname: a\r\n---\r\nBody", (Opening::FirstLine, true, "Body")),
            ("\n---\nname: a\n---\n", (after(1), true, "")),
            ("<!-- x -->\n---\nname: a\n---\n", (after(11), true, "")),
            ("----\nname: a\n---\nBody", (Opening::Malformed, true, "Body")),
            ("---\nname: a\n  ---\nBody", (Opening::FirstLine, true, "Body")),
            ("name: a\n---\nBody", (Opening::Missing, true, "Body")),
            ("---\nname: a\n\nBody", (Opening::FirstLine, false, "\nBody")),
            (
                "---\nname: a\n\n# T\nSome text\n---\n",
                (Opening::FirstLine, false, "\n# T\nSome text\n---\n"),
            ),
        ] {
            assert_eq!(read(text), Some(expected), "{text}");
        }
    }

    #[test]
    fn rules_and_examples_in_a_body_are_no_frontmatter() {
        assert_eq!(read("# Title\n\n---\n\nText\n---\n"), None);
        assert_eq!(read("Write this:\n```\n---\nname: a\n---\n```\n"), None);
    }
}
