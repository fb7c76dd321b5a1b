//! Outline, folding and selection ranges: the body from tree-sitter-md, the frontmatter from its own tree.
//!
//! tree-sitter-md is far slower than the analyzer's parser, so it runs on request and never for diagnostics.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use skillsift_secrets::Secrets;
use skillsift_syntax::{Entry, Frontmatter, Node, Span, line_at};
use tower_lsp_server::ls_types::{
    DocumentSymbol, FoldingRange, Position, SelectionRange, SymbolKind,
};
use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

use crate::text::Text;

/// A parse that takes longer is given up, because edits wait behind it.
const PATIENCE: Duration = Duration::from_secs(2);
/// Blocks nested deeper are neither folded nor selected, which also bounds the depth of the reply.
const DEEPEST: usize = 32;

pub struct Structure<'a> {
    source: &'a str,
    text: &'a Text,
    frontmatter: Option<Frontmatter<'a>>,
    /// Every block of the body, outer ones first.
    blocks: Vec<(Role, Span)>,
    sections: Vec<Section<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Folds,
    /// Holds text for the inline grammar.
    Inline,
    Other,
}

impl Role {
    fn of(kind: &str) -> Self {
        match kind {
            "fenced_code_block" | "indented_code_block" | "html_block" => Self::Folds,
            "list_item" | "block_quote" | "pipe_table" => Self::Folds,
            "inline" | "pipe_table_cell" => Self::Inline,
            _ => Self::Other,
        }
    }
}

struct Section<'a> {
    level: u8,
    title: &'a str,
    heading: Span,
    span: Span,
}

impl<'a> Structure<'a> {
    pub fn new(source: &'a str, text: &'a Text) -> Self {
        let frontmatter = Frontmatter::parse(source);
        let start = frontmatter.as_ref().map_or(0, |frontmatter| frontmatter.body_start);
        let mut structure = Self { source, text, frontmatter, blocks: vec![], sections: vec![] };
        if let Some(tree) = parse(tree_sitter_md::LANGUAGE.into(), &source[start..]) {
            structure.read(tree.root_node(), start, 0);
        }
        structure.close_sections();
        structure
    }

    pub fn outline(&self) -> Vec<DocumentSymbol> {
        let mut symbols = self
            .frontmatter
            .as_ref()
            .map_or(vec![], |it| self.keys(&it.data.root, &Secrets::of(self.source)));
        symbols.extend(self.headings(&self.sections));
        symbols
    }

    pub fn folds(&self) -> Vec<FoldingRange> {
        let mut spans = Vec::new();
        if let Some(frontmatter) = &self.frontmatter {
            spans.push(extent(frontmatter));
            frontmatter
                .data
                .root
                .walk(&mut |node| spans.extend(node.entries().iter().map(Entry::span)));
        }
        spans.extend(self.sections.iter().map(|section| section.span));
        spans.extend(self.blocks.iter().filter(|it| it.0 == Role::Folds).map(|it| it.1));
        let lines = spans.into_iter().map(|span| self.text.range(span.trimmed(self.source)));
        let mut folds: Vec<_> = lines
            .filter(|range| range.start.line < range.end.line)
            .map(|range| FoldingRange {
                start_line: range.start.line,
                end_line: range.end.line,
                ..FoldingRange::default()
            })
            .collect();
        folds.sort_by_key(|fold| fold.start_line);
        folds.dedup_by_key(|fold| fold.start_line);
        folds
    }

    pub fn selection(&self, position: Position) -> SelectionRange {
        let offset = self.text.offset(position);
        let holds = |span: &Span| span.start <= offset && offset <= span.end;
        let mut spans = Vec::new();
        if let Some(frontmatter) = &self.frontmatter {
            spans.push(extent(frontmatter));
            frontmatter.data.root.walk(&mut |node| {
                spans.extend([node.span, node.inner_span()]);
                spans.extend(node.entries().iter().flat_map(|it| [it.span(), it.key_span]));
            });
        }
        spans.extend(self.sections.iter().map(|section| section.span));
        for &(role, span) in self.blocks.iter().filter(|(_, span)| holds(span)) {
            spans.push(span);
            if role == Role::Inline {
                spans.extend(self.inlines_at(span, offset));
            }
        }
        spans.retain(holds);
        spans.sort_by_key(|span| std::cmp::Reverse(span.len()));
        spans.truncate(2 * DEEPEST);

        let mut outer = Span::of(self.source, self.source);
        let mut selection = SelectionRange { range: self.text.range(outer), parent: None };
        for span in spans.into_iter().map(|span| span.trimmed(self.source)).filter(holds) {
            if outer.covers(span) && outer != span {
                let parent = Some(Box::new(selection));
                (selection, outer) =
                    (SelectionRange { range: self.text.range(span), parent }, span);
            }
        }
        selection
    }

    fn read(&mut self, parent: tree_sitter::Node<'_>, start: usize, depth: usize) {
        for node in parent.named_children(&mut parent.walk()) {
            let span = self.span_of(node, start);
            let title =
                node.child_by_field_name("heading_content").map(|it| self.span_of(it, start));
            let is_top = matches!(parent.kind(), "section" | "document");
            if let Some(title) = title.filter(|_| is_top && node.kind().ends_with("_heading")) {
                let heading = span.trimmed(self.source);
                let title = self.source[title].trim();
                self.sections.push(Section {
                    level: level(&self.source[heading]),
                    title,
                    heading,
                    span,
                });
            }
            // The grammar's sections miss underlined headings, so `close_sections` makes its own.
            if node.kind() != "section" {
                self.blocks.push((Role::of(node.kind()), span));
            }
            if depth < DEEPEST {
                self.read(node, start, depth + 1);
            }
        }
    }

    fn span_of(&self, node: tree_sitter::Node<'_>, start: usize) -> Span {
        let boundary = |offset| self.source.floor_char_boundary(start + offset);
        Span::new(boundary(node.start_byte()), boundary(node.end_byte()))
    }

    /// Extends each section to the next heading of its own level or a higher one.
    fn close_sections(&mut self) {
        let mut ends = [self.source.len(); 7];
        for section in self.sections.iter_mut().rev() {
            let level = usize::from(section.level);
            section.span = Span::new(section.heading.start, ends[level]).trimmed(self.source);
            ends[level..].fill(section.heading.start);
        }
    }

    fn inlines_at(&self, block: Span, offset: usize) -> Vec<Span> {
        let Some(tree) = parse(tree_sitter_md::INLINE_LANGUAGE.into(), &self.source[block]) else {
            return Vec::new();
        };
        let mut cursor = tree.walk();
        let mut spans = vec![line_at(self.source, offset)];
        while spans.len() < DEEPEST
            && cursor.goto_first_child_for_byte(offset - block.start).is_some()
        {
            spans
                .extend(cursor.node().is_named().then(|| self.span_of(cursor.node(), block.start)));
        }
        spans
    }

    fn keys(&self, map: &Node<'_>, secrets: &Secrets) -> Vec<DocumentSymbol> {
        let symbol = |entry: &Entry<'_>| DocumentSymbol {
            detail: entry.value.text().map(|value| {
                secrets.mask(value).chars().take_while(|&c| c != '\n').take(60).collect()
            }),
            children: Some(self.keys(&entry.value, secrets)),
            ..self.symbol(&entry.key, SymbolKind::PROPERTY, entry.span(), entry.key_span)
        };
        map.entries().iter().filter(|entry| !entry.key.trim().is_empty()).map(symbol).collect()
    }

    fn headings(&self, mut sections: &[Section<'_>]) -> Vec<DocumentSymbol> {
        let mut symbols = Vec::new();
        while let Some((section, rest)) = sections.split_first() {
            let inside;
            (inside, sections) =
                rest.split_at(rest.iter().take_while(|it| it.level > section.level).count());
            // VS Code rejects the whole outline if one name is empty.
            let name = if section.title.is_empty() { "#" } else { section.title };
            symbols.push(DocumentSymbol {
                children: Some(self.headings(inside)),
                ..self.symbol(name, SymbolKind::STRING, section.span, section.heading)
            });
        }
        symbols
    }

    #[expect(deprecated, reason = "the field has no default")]
    fn symbol(&self, name: &str, kind: SymbolKind, whole: Span, label: Span) -> DocumentSymbol {
        DocumentSymbol {
            name: name.to_owned(),
            kind,
            range: self.text.range(whole),
            selection_range: self.text.range(label),
            detail: None,
            tags: None,
            deprecated: None,
            children: None,
        }
    }
}

fn extent(frontmatter: &Frontmatter<'_>) -> Span {
    Span::new(frontmatter.open.start, frontmatter.body_start)
}

fn level(heading: &str) -> u8 {
    match heading.bytes().take_while(|&byte| byte == b'#').count() {
        0 if heading.ends_with('=') => 1,
        0 => 2,
        hashes => hashes.min(6) as u8,
    }
}

fn parse(language: Language, source: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser.set_language(&language).ok()?;
    let started = Instant::now();
    let mut watch = |_: &ParseState| {
        if started.elapsed() < PATIENCE {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    // The grammar needs a final line break to close its last block.
    let mut input = |offset: usize, _| match source.as_bytes().get(offset..) {
        Some([]) => b"\n",
        rest => rest.unwrap_or_default(),
    };
    parser.parse_with_options(
        &mut input,
        None,
        Some(ParseOptions::new().progress_callback(&mut watch)),
    )
}
