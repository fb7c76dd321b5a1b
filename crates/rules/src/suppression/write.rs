//! The edit that adds a suppression comment.

use skillsift_hosts::Format;
use skillsift_model::{Document, Edit};
use skillsift_syntax::{Span, line_at};

use super::comment::{data_span, is_margin, unbreakable_block};
use super::is_protected;
use super::read::Reading;
use crate::{Finding, configuration};

/// What a new comment gives as its reason, until the author writes a better one.
pub const REASON: &str = "this is intended";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    Line,
    File,
}

/// The insertion into `text`, the finding's file, that suppresses it; `None` where no comment can.
pub fn edit(text: &str, finding: &Finding, reach: Reach) -> Option<Edit> {
    if is_protected(finding.rule) || configuration::RULES.contains(&finding.rule) {
        return None;
    }
    let path = &*finding.location.path;
    let document = Document::parse(path, text, Document::format_by_name(path)?);
    let (rule, offset) = (finding.rule.name, finding.location.span.start);
    let edit = match reach {
        Reach::File => for_file(&document, &format!("skillsift: allow-file[{rule}] {REASON}")),
        Reach::Line if finding.location.excerpt.is_none() || offset > text.len() => return None,
        Reach::Line => for_line(&document, offset, &format!("skillsift: allow[{rule}] {REASON}")),
    };

    // Some places take no comment, such as a string or a fence that is never closed.
    let edited = [&text[..edit.span.start], &edit.text, &text[edit.span.end..]].concat();
    let mut moved = finding.clone();
    if edit.span.start <= offset {
        moved.location.span = moved.location.span.shifted(edit.text.len());
    }
    let reading = Reading::of(&Document::parse(path, &edited, document.format));
    reading.suppressions.iter().any(|suppression| suppression.names(&moved)).then_some(edit)
}

fn for_file(document: &Document<'_>, words: &str) -> Edit {
    let (text, newline, data) = (document.text(), document.file.newline(), data_span(document));
    if !data.is_empty() {
        return above(document, data.start, &format!("# {words}"));
    }
    // At the top, it would take the place of frontmatter or of the first line that a host shows.
    let gap = newline.repeat(if text.ends_with('\n') { 1 } else { 2 });
    Edit::insert(text.len(), format!("{gap}<!-- {words} -->{newline}"))
}

fn for_line(document: &Document<'_>, offset: usize, words: &str) -> Edit {
    let text = document.text();
    if offset < document.body().start || document.format != Format::Markdown {
        // Above the outermost key, since a line inside its value may be part of a string.
        let mut entries = document.data().entries().iter().map(|entry| entry.span());
        let entry = entries.find(|entry| (entry.start..=entry.end).contains(&offset));
        return above(document, entry.map_or(offset, |entry| entry.start), &format!("# {words}"));
    }
    let comment = format!("<!-- {words} -->");
    if let Some(block) = unbreakable_block(document, offset) {
        return above(document, block.start, &comment);
    }
    let line = line_at(text, offset);
    let block = document.file.markdown.get().block_at(offset);
    // A line of its own would split a paragraph or a list, but a `!` command may need its line whole.
    let splits = block.is_some_and(|block| block.span.start < line.start || block.list_depth > 0);
    match splits && !text[line].trim_start().starts_with('!') {
        true => Edit::insert(line.trimmed(text).end, format!(" {comment}")),
        false => above(document, offset, &comment),
    }
}

/// A new line before the one that holds `offset`, indented like it.
fn above(document: &Document<'_>, offset: usize, comment: &str) -> Edit {
    let text = document.text();
    let line = Span::of(text, text[line_at(text, offset)].trim_start_matches('\u{feff}'));
    let indent = text[line].split(|character| !is_margin(character)).next().unwrap_or_default();
    Edit::insert(line.start, [indent, comment, document.file.newline()].concat())
}
