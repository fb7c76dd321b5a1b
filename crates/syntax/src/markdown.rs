//! The facts about a Markdown text that rules ask for, as flat lists in source order.

use std::borrow::Cow;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use crate::{Span, line_at, without_lone_returns};

#[derive(Clone, Debug, Default)]
pub struct Markdown {
    /// Leaf blocks, which never overlap.
    pub blocks: Vec<Block>,
    /// Inline code, without its backticks.
    pub code_spans: Vec<Span>,
    /// Inline links, images and definitions.
    pub links: Vec<Link>,
    /// Tags and comments inside a paragraph. A comment that stands alone is a block.
    pub inline_html: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Link {
    /// As written, without angle brackets or a title.
    pub destination: Span,
    pub span: Span,
}

impl Link {
    /// `url` is the destination as the parser read it, which has no escapes.
    fn new(text: &str, span: Span, url: &str) -> Self {
        let whole = &text[span];
        let inline = whole.rfind("](").filter(|_| whole.ends_with(')'));
        let rest = &whole[inline.or_else(|| whole.find("]:")).map_or(whole.len(), |at| at + 2)..];
        let rest = rest.trim_start();
        let destination = match rest.strip_prefix('<') {
            Some(inside) => inside.split('>').next().unwrap_or(inside),
            None if rest.starts_with(url) => &rest[..url.len()],
            None => rest.strip_suffix(')').unwrap_or(rest).split(' ').next().unwrap_or(rest),
        };
        Self { destination: Span::of(text, destination), span }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    pub span: Span,
    pub kind: BlockKind,
    /// Inside a block quote.
    pub quoted: bool,
    /// How many lists enclose it.
    pub list_depth: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BlockKind {
    /// Also the text of a list item.
    Paragraph,
    Heading(u8),
    TableHead,
    TableRow,
    /// `language` is the first word after the fence, and may be empty.
    Code {
        fenced: bool,
        language: Span,
        content: Span,
    },
    Html,
}

impl Markdown {
    pub fn parse(text: &str, start: usize) -> Self {
        let start = if start == 0 && text.starts_with('\u{feff}') { 3 } else { start };
        let text = &*as_the_parser_needs(text);
        let events = Parser::new_ext(&text[start..], Options::ENABLE_TABLES).into_offset_iter();
        let blocks = Vec::with_capacity((text.len() / 64).min(1024));
        let facts = Self { blocks, ..Self::default() };
        let mut reader = Reader { text, facts, open: false, quotes: 0, lists: 0 };
        let definitions = events.reference_definitions().iter();
        let definitions = definitions
            .map(|(_, it)| Link::new(text, Span::from(it.span.clone()).shifted(start), &it.dest));
        reader.facts.links.extend(definitions);
        for (event, range) in events {
            reader.take(event, Span::from(range).shifted(start));
        }
        reader.facts.links.sort_unstable();
        reader.facts
    }

    /// The place in `blocks` of the block that holds `offset`.
    pub fn block_index(&self, offset: usize) -> Option<usize> {
        let index = self.blocks.partition_point(|block| block.span.end <= offset);
        self.blocks.get(index).filter(|block| block.span.contains(offset)).map(|_| index)
    }

    pub fn block_at(&self, offset: usize) -> Option<&Block> {
        self.block_index(offset).map(|index| &self.blocks[index])
    }

    /// Where the destination starts, of the link that holds `offset`.
    pub fn destination_at(&self, offset: usize) -> Option<usize> {
        self.link_at(offset).map(|link| link.destination.start)
    }

    /// The innermost link that holds `offset` in its text or its destination.
    pub fn link_at(&self, offset: usize) -> Option<&Link> {
        let index = self.links.partition_point(|link| link.span.end <= offset);
        self.links.get(index).filter(|link| link.span.contains(offset))
    }

    pub fn code_span_at(&self, offset: usize) -> Option<Span> {
        let index = self.code_spans.partition_point(|span| span.end <= offset);
        self.code_spans.get(index).copied().filter(|span| span.contains(offset))
    }
}

/// pulldown-cmark misses the end of a fenced block at a lone CR and at a tab after the fence, though
/// CommonMark allows both. And to a model, what follows a line such as `<steps>` is still Markdown,
/// so that line must not open a block of HTML. Every offset stays the same.
fn as_the_parser_needs(text: &str) -> Cow<'_, str> {
    let mut changed = without_lone_returns(text);
    let starts_line = |at: &usize| {
        matches!(text[..*at].trim_end_matches(' ').bytes().last(), None | Some(b'\n' | b'\r'))
    };
    for tag in memchr::memchr_iter(b'<', text.as_bytes()).filter(starts_line) {
        let name = text[tag + 1..]
            .trim_start_matches('/')
            .split(|c: char| !c.is_ascii_alphabetic())
            .next();
        if !matches!(name, Some("" | "pre" | "script" | "style" | "textarea")) {
            changed.to_mut().replace_range(tag..=tag, "(");
        }
    }
    for tab in memchr::memchr_iter(b'\t', text.as_bytes()) {
        let before = text[..tab].trim_end_matches(' ');
        if before.ends_with("```") || before.ends_with("~~~") {
            let blanks = text[tab..].len() - text[tab..].trim_start_matches([' ', '\t']).len();
            changed.to_mut().replace_range(tab..tab + blanks, &" ".repeat(blanks));
        }
    }
    changed
}

struct Reader<'a> {
    text: &'a str,
    facts: Markdown,
    /// Whether inline content extends the last block. A tight list item has no paragraph events.
    open: bool,
    quotes: u32,
    lists: u32,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, span: Span) {
        match event {
            Event::Start(tag) => self.start(tag, span),
            Event::End(TagEnd::TableCell | TagEnd::Emphasis | TagEnd::Strong) => {}
            Event::End(TagEnd::Link | TagEnd::Image) | Event::Html(_) => {}
            Event::End(end) => {
                self.open = false;
                self.quotes -= u32::from(matches!(end, TagEnd::BlockQuote(_)));
                self.lists -= u32::from(matches!(end, TagEnd::List(_)));
            }
            Event::Rule => self.open = false,
            Event::Code(_) => {
                self.inline(span);
                let ticks = self.text[span].bytes().take_while(|&byte| byte == b'`').count();
                self.facts.code_spans.push(Span::new(span.start + ticks, span.end - ticks));
            }
            Event::InlineHtml(_) => {
                self.inline(span);
                self.facts.inline_html.push(span);
            }
            _ => self.inline(span),
        }
    }

    fn start(&mut self, tag: Tag<'_>, span: Span) {
        match tag {
            Tag::Paragraph => self.block(span, BlockKind::Paragraph),
            Tag::Heading { level, .. } => self.block(span, BlockKind::Heading(level as u8)),
            Tag::TableHead => self.block(span, BlockKind::TableHead),
            Tag::TableRow => self.block(span, BlockKind::TableRow),
            Tag::HtmlBlock => self.block(span, BlockKind::Html),
            Tag::CodeBlock(kind) => self.block(span, self.code(&kind, span)),
            Tag::Link { link_type: LinkType::Inline, dest_url, .. }
            | Tag::Image { link_type: LinkType::Inline, dest_url, .. } => {
                self.inline(span);
                self.facts.links.push(Link::new(self.text, span, &dest_url));
            }
            Tag::Link { .. } | Tag::Image { .. } | Tag::Emphasis | Tag::Strong => self.inline(span),
            Tag::TableCell => {}
            container => {
                self.open = false;
                self.quotes += u32::from(matches!(container, Tag::BlockQuote(_)));
                self.lists += u32::from(matches!(container, Tag::List(_)));
            }
        }
    }

    fn block(&mut self, span: Span, kind: BlockKind) {
        self.open = true;
        self.facts.blocks.push(Block {
            span,
            kind,
            quoted: self.quotes > 0,
            list_depth: self.lists,
        });
    }

    fn inline(&mut self, span: Span) {
        match self.facts.blocks.last_mut().filter(|_| self.open) {
            Some(block) => block.span.end = block.span.end.max(span.end),
            None => self.block(span, BlockKind::Paragraph),
        }
    }

    fn code(&self, kind: &CodeBlockKind<'_>, span: Span) -> BlockKind {
        let text = self.text;
        if kind.is_indented() {
            return BlockKind::Code {
                fenced: false,
                language: Span::empty(span.start),
                content: span,
            };
        }
        let (first, rest) =
            text[span].split_at(text[span].find('\n').map_or(span.len(), |at| at + 1));
        let info = first.trim_start_matches(['`', '~', ' ']);
        let language = info.split([' ', '\t', ',', '{', ':', '\r', '\n']).next().unwrap_or(info);
        let mut content = Span::of(text, rest);
        if rest.trim_end().ends_with("```") || rest.trim_end().ends_with("~~~") {
            content.end =
                line_at(text, content.start + rest.trim_end().len()).start.max(content.start);
        }
        BlockKind::Code { fenced: true, language: Span::of(text, language), content }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "skipped\n# T\n\n- see [a](a.md) **now**\n  - `b`\n\n> ```sh x\n> ls\n> ```\n\n\
                        |h|\n|-|\n|c|\n\n[d]: <e f.md>\n";

    #[test]
    fn lists_leaf_blocks_with_their_setting() {
        let markdown = Markdown::parse(TEXT, 8);
        let found: Vec<_> =
            markdown.blocks.iter().map(|b| (TEXT[b.span].trim(), b.list_depth, b.quoted)).collect();
        let expected = [
            ("# T", 0, false),
            ("see [a](a.md) **now**", 1, false),
            ("`b`", 2, false),
            ("```sh x\n> ls\n> ```", 0, true),
            ("|h|", 0, false),
            ("|c|", 0, false),
        ];
        assert_eq!(found, expected);
        let BlockKind::Code { language, content, .. } = markdown.blocks[3].kind else { panic!() };
        assert_eq!((&TEXT[language], &TEXT[content]), ("sh", "> ls\n"));
    }

    #[test]
    fn links_point_at_their_destination() {
        let markdown = Markdown::parse(TEXT, 8);
        for (label, destination) in [("[a]", "a.md"), ("[d]", "e f.md")] {
            let found = markdown.destination_at(TEXT.find(label).unwrap());
            assert_eq!(found, TEXT.find(destination));
        }
        assert_eq!(&TEXT[markdown.code_spans[0]], "b");
    }
}
