//! Definitions, references, links and symbols.

use std::collections::BTreeSet;

use skillsift_hosts::{Format, Kind};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Document, path};
use skillsift_syntax::{BlockKind, Span, line_at, lines};

use super::page::{is_markdown, touches};
use super::{Editor, Member, Page, Place};

pub struct Link {
    pub span: Span,
    pub target: String,
}

pub struct References {
    pub definition: Place,
    pub uses: Vec<Place>,
}

pub struct Symbol {
    pub name: String,
    /// `None` for a bundled file.
    pub kind: Option<Kind>,
    pub container: String,
    pub place: Place,
    /// Better matches are lower.
    pub rank: u8,
}

/// What the text at the cursor stands for.
pub(super) enum Subject<'a> {
    /// Never empty. There are several where a name is taken twice.
    Items(Vec<&'a Member>),
    File(String, EntryKind),
    /// An MCP server, by its name.
    Server(&'a str),
}

fn definition(member: &Member) -> Place {
    let span = member.summary.as_ref().map_or(Span::default(), |summary| summary.anchor.span);
    Place { path: member.item.path.clone(), span }
}

impl<'a> Page<'a> {
    pub fn definitions(&self, offset: usize) -> Option<Vec<Place>> {
        match self.subject(offset)? {
            (_, Subject::Items(members)) => Some(members.into_iter().map(definition).collect()),
            (_, Subject::Server(name)) => Some(self.server_definitions(name)),
            (span, Subject::File(file, kind)) => {
                let file = self.openable(file, kind)?;
                let fragment = self.text()[span.end..].strip_prefix('#').unwrap_or_default();
                let fragment =
                    fragment.split(|c: char| c.is_whitespace() || ")>`".contains(c)).next()?;
                let fragment = percent_encoding::percent_decode_str(fragment).decode_utf8_lossy();
                let heading =
                    self.anchors(&file).into_iter().find(|(anchor, _)| *anchor == fragment);
                Some(vec![Place {
                    path: file.into(),
                    span: heading.map_or(Span::default(), |it| it.1),
                }])
            }
        }
    }

    /// Where the cursor is on no name and no path, these are the references to the page itself.
    pub fn references(&self, offset: usize) -> Option<References> {
        let own = || match self.is_main() {
            true => Subject::Items(vec![self.member]),
            false => Subject::File(self.path().to_owned(), EntryKind::File),
        };
        let (definition, mut uses) = match self.subject(offset).map_or_else(own, |it| it.1) {
            Subject::Items(members) => {
                let member = *members.first()?;
                let mut uses = self.editor.uses_of_file(member, &member.item.path);
                self.editor.search_for_name(member, |page, lines| {
                    let own = page.name_uses(lines).into_iter();
                    let own = own.filter(|it| it.member.item.path == member.item.path);
                    uses.extend(own.map(|it| page.place(it.span)));
                });
                (definition(member), uses)
            }
            Subject::Server(name) => {
                (self.server_definitions(name).into_iter().next()?, self.server_references(name))
            }
            Subject::File(file, _) => {
                let owner = self.editor.catalog.owners(&file).next().unwrap_or(self.member);
                let uses = self.editor.uses_of_file(owner, &file);
                (Place { path: file.into(), span: Span::default() }, uses)
            }
        };
        uses.sort();
        uses.dedup();
        Some(References { definition, uses })
    }

    pub fn links(&self) -> Vec<Link> {
        let files = self.path_uses().into_iter();
        let files = files.filter_map(|it| {
            Some(Link { span: it.span, target: self.openable(it.target, it.kind)? })
        });
        let names = self
            .name_uses([Span::at(0, self.text().len())])
            .into_iter()
            .map(|it| Link { span: it.span, target: it.member.item.path.to_string() });
        let mut links: Vec<_> =
            files.chain(names).filter(|link| link.target != self.path()).collect();
        links.sort_by_key(|link| link.span);
        links.dedup_by(|later, earlier| later.span.overlaps(earlier.span));
        links
    }

    pub(super) fn subject(&self, offset: usize) -> Option<(Span, Subject<'a>)> {
        if let Some(name) = self.own_name().filter(|&name| touches(name, offset)) {
            return Some((name, Subject::Items(vec![self.member])));
        }
        let uses: Vec<_> = self
            .name_uses([line_at(self.text(), offset)])
            .into_iter()
            .filter(|it| touches(it.span, offset))
            .collect();
        if let Some(first) = uses.first() {
            return Some((first.span, Subject::Items(uses.iter().map(|it| it.member).collect())));
        }
        if let Some(name) = self.server_at(offset) {
            return Some((name, Subject::Server(&self.text()[name])));
        }
        // On a link's label or anchor, the cursor still means the link's file.
        let in_link = self.document.file.markdown.get().destination_at(offset);
        let files = self.path_uses();
        let at = |offset| files.iter().find(|file| touches(file.span, offset));
        let file = at(offset).or_else(|| at(in_link?))?;
        Some((file.span, Subject::File(file.target.clone(), file.kind)))
    }

    /// A file, or the main file of a skill's folder.
    fn openable(&self, target: String, kind: EntryKind) -> Option<String> {
        match kind {
            EntryKind::File => Some(target),
            EntryKind::Folder => {
                Some(path::join(&target, &self.editor.tree.list(&target).skill_file()?.name))
            }
            _ => None,
        }
    }

    /// The headings of a Markdown file, each with the fragment that GitHub gives it.
    pub(super) fn anchors(&self, file: &str) -> Vec<(String, Span)> {
        let text = is_markdown(file)
            .then(|| self.editor.read(self.item(), file))
            .flatten()
            .unwrap_or_default();
        let document = Document::parse(file, &text, Format::Markdown);
        let blocks = document.file.markdown.get().blocks.iter();
        let headings = blocks.filter(|block| matches!(block.kind, BlockKind::Heading(_)));
        let anchor = |heading: Span| {
            let title =
                text.as_str()[heading].lines().next().unwrap_or_default().trim_matches(['#', ' ']);
            let kept =
                title.chars().filter(|&c| c.is_alphanumeric() || matches!(c, ' ' | '-' | '_'));
            (kept.collect::<String>().to_lowercase().replace(' ', "-"), heading)
        };
        headings.map(|block| anchor(block.span.trimmed(&text))).collect()
    }
}

impl Editor<'_> {
    /// Skills, agents and commands whose names hold the query's letters in order, and bundled files whose names hold
    /// it whole.
    pub fn symbols(&self, query: &str) -> Vec<Symbol> {
        let (query, mut symbols) = (query.trim().to_lowercase(), Vec::new());
        for member in self
            .catalog
            .members()
            .filter(|member| member.item.kind.has(skillsift_hosts::Capability::Name))
        {
            let Some(summary) = &member.summary else { continue };
            if let Some(rank) = rank(&summary.name, &query) {
                let container = path::relative(member.item.folder(), self.folder);
                let (name, kind) = (summary.name.clone(), Some(summary.kind));
                symbols.push(Symbol { name, kind, container, place: definition(member), rank });
            }
            for file in if query.is_empty() { Vec::new() } else { self.bundled(&member.item) } {
                let name = path::below(&file, member.item.folder()).unwrap_or(&file).to_owned();
                if name.to_lowercase().contains(&query) {
                    let place = Place { path: file.into(), span: Span::default() };
                    symbols.push(Symbol {
                        name,
                        kind: None,
                        container: summary.name.clone(),
                        place,
                        rank: 3,
                    });
                }
            }
        }
        symbols
    }

    /// Visits each page that holds one of the item's names, with the lines that do.
    pub(super) fn search_for_name(
        &self,
        member: &Member,
        mut visit: impl FnMut(&Page<'_>, Vec<Span>),
    ) {
        let names: BTreeSet<_> =
            member.names().map(|name| name.rsplit(':').next().unwrap_or(name)).collect();
        let has_name = |text: &str| names.iter().any(|name| text.contains(name));
        self.search(
            member.reach(self.tree),
            |_, text| has_name(text),
            |page| {
                let text = page.text();
                let all = lines(text, Span::at(0, text.len())).map(|(line, _)| line);
                visit(page, all.filter(|&line| has_name(&text[line])).collect());
            },
        );
    }

    fn uses_of_file(&self, near: &Member, file: &str) -> Vec<Place> {
        let mut found = Vec::new();
        self.search(
            near.reach(self.tree),
            |_, text| may_mention(text, file),
            |page| {
                let uses = page.path_uses().into_iter().filter(|it| it.target == file);
                found.extend(uses.map(|it| page.place(it.span)));
            },
        );
        found
    }
}

/// A quick test, on the start of the name that no link would have encoded.
pub(super) fn may_mention(text: &str, file: &str) -> bool {
    text.contains(
        path::name(file)
            .split(|c: char| !c.is_ascii_alphanumeric() && !"-.".contains(c))
            .next()
            .unwrap_or(""),
    )
}

fn rank(name: &str, query: &str) -> Option<u8> {
    let name = name.to_lowercase();
    match name.find(query) {
        Some(_) if name == query => Some(0),
        Some(0) => Some(1),
        Some(_) => Some(2),
        None => {
            let mut letters = name.chars();
            query.chars().all(|wanted| letters.any(|letter| letter == wanted)).then_some(4)
        }
    }
}
