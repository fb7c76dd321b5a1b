//! Finding the comments that address skillsift, and the lines that each is about.

use skillsift_hosts::Format;
use skillsift_model::Document;
use skillsift_syntax::{BlockKind, Entry, Span, line_at, lines};

pub(super) const MARK: &str = "skillsift";
/// Later comments in one file are not read, which bounds the work on a crafted file.
const MAX_COMMENTS: usize = 1000;
/// How far past its first line the end of an HTML comment is looked for.
const MAX_WRAPPED: usize = 1000;

pub(super) struct Comment {
    /// With its `#`, or its `<!--` and `-->`.
    pub(super) span: Span,
    /// What follows the mark.
    pub(super) words: Span,
    /// All of the lines that it stands on.
    line: Span,
    in_data: bool,
}

/// The part of a file in which `#` starts a comment.
pub(super) fn data_span(document: &Document<'_>) -> Span {
    match document.format {
        Format::Markdown => {
            document.frontmatter.as_ref().map(|block| block.yaml).unwrap_or_default()
        }
        Format::Json => Span::default(),
        _ => Span::new(0, document.text().len()),
    }
}

pub(super) fn comments(document: &Document<'_>) -> impl Iterator<Item = Comment> {
    let (text, data) = (document.text(), data_span(document));
    let opened = memchr::memmem::find_iter(text.as_bytes(), MARK).filter_map(move |at| {
        let opener = if data.contains(at) { "#" } else { "<!--" };
        Some((text[..at].trim_end_matches([' ', '\t']).strip_suffix(opener)?.len(), at))
    });
    opened.take(MAX_COMMENTS).filter_map(move |(start, at)| {
        let (line, in_data) = (line_at(text, at), data.contains(at));
        let rest = Span::new(at + MARK.len(), line.end);
        if in_data {
            let span = Span::new(start, line.end);
            return (!is_in_value(document, at)).then_some(Comment {
                span,
                words: rest,
                line,
                in_data,
            });
        }
        if !document.body().contains(at) || is_in_code(document, at) {
            return None;
        }
        let ahead = &text[rest.start..text.floor_char_boundary(rest.end + MAX_WRAPPED)];
        let is_own = |&end: &usize| {
            !ahead[..end].contains("<!--") && !ahead[..end].lines().skip(1).any(str::is_empty)
        };
        let words = Span::at(rest.start, ahead.find("-->").filter(is_own).unwrap_or(rest.len()));
        let line = Span::new(line.start, line_at(text, words.end).end);
        let span = Span::new(start, (words.end + "-->".len()).min(line.end));
        Some(Comment { span, words, line, in_data })
    })
}

fn is_in_value(document: &Document<'_>, offset: usize) -> bool {
    let mut inside = false;
    document.data().walk(&mut |node| inside |= node.text().is_some() && node.span.contains(offset));
    inside
}

fn is_in_code(document: &Document<'_>, offset: usize) -> bool {
    let markdown = document.file.markdown.get();
    markdown.code_span_at(offset).is_some()
        || markdown.block_at(offset).is_some_and(|one| matches!(one.kind, BlockKind::Code { .. }))
}

impl Comment {
    fn stands_alone(&self, text: &str) -> bool {
        let (before, after) = (self.line.start..self.span.start, self.span.end..self.line.end);
        is_blank(&text[before]) && is_blank(&text[after])
    }

    /// Its own line if it shares one. Otherwise the next, with all of the key, the code block or
    /// the table that starts there.
    pub(super) fn subject(&self, document: &Document<'_>) -> Span {
        let text = document.text();
        if !self.stands_alone(text) {
            return self.line;
        }
        let is_comment = |line: &str| match self.in_data {
            true => line.trim_start().starts_with('#'),
            false => line.split_once("<!--").is_some_and(|(before, inside)| {
                is_blank(before) && inside.trim_start().starts_with(MARK)
            }),
        };
        let mut below = lines(text, Span::new(self.line.end, text.len())).map(|(line, _)| line);
        let Some(line) = below.find(|&line| !is_blank(&text[line]) && !is_comment(&text[line]))
        else {
            return self.line;
        };
        let whole = match self.in_data {
            true => entry_on(document, line).map(Entry::span),
            false => unbreakable_block(document, line.end - 1),
        };
        Span::new(line.start, whole.map_or(line.end, |whole| whole.end.max(line.end)))
    }

    /// The comment with the blanks before it, or all of its line.
    pub(super) fn removal(&self, text: &str) -> Span {
        match self.stands_alone(text) {
            true => {
                let next = lines(text, Span::new(self.line.end, text.len())).next();
                Span::new(self.line.start, next.map_or(self.line.end, |(_, next)| next))
            }
            false if self.span.end < self.line.end => self.span,
            false => Span::new(text[..self.span.start].trim_end().len(), self.span.end),
        }
    }
}

/// Indentation, or the mark of a block quote.
pub(super) fn is_margin(character: char) -> bool {
    character.is_whitespace() || character == '>'
}

fn is_blank(text: &str) -> bool {
    text.chars().all(is_margin)
}

/// The outermost entry whose key is on `line`.
fn entry_on<'d>(document: &'d Document<'_>, line: Span) -> Option<&'d Entry<'d>> {
    let mut found = None;
    document.data().walk(&mut |node| {
        found = found.or_else(|| node.entries().iter().find(|entry| line.covers(entry.key_span)));
    });
    found
}

/// The code block or the table around `offset`, which a comment cannot be put into.
pub(super) fn unbreakable_block(document: &Document<'_>, offset: usize) -> Option<Span> {
    let markdown = document.file.markdown.get();
    let (blocks, index) = (&markdown.blocks, markdown.block_index(offset)?);
    match blocks[index].kind {
        BlockKind::Code { .. } => Some(blocks[index].span),
        BlockKind::TableHead | BlockKind::TableRow => {
            let head = blocks[..=index].iter().rfind(|block| block.kind == BlockKind::TableHead)?;
            let rows = blocks[index + 1..].iter().take_while(|row| row.kind == BlockKind::TableRow);
            Some(Span::new(head.span.start, rows.last().unwrap_or(&blocks[index]).span.end))
        }
        _ => None,
    }
}
