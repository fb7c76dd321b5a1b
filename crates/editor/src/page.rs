//! One file, parsed for a query, with the item that it belongs to.

use skillsift_hosts::Format;
use skillsift_model::references::{FileReference, file_references};
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{Bundle, Document, Item, MAX_FILE_BYTES, Target, may_be_item, path};
use skillsift_rules::Settings;
use skillsift_syntax::Span;

use super::{Editor, Member, Place};

/// An item's main file, or a Markdown file that a skill bundles.
pub struct Page<'a> {
    pub(super) editor: Editor<'a>,
    pub(super) member: &'a Member,
    pub(super) document: &'a Document<'a>,
    /// The item's hosts.
    pub(super) targets: Vec<Target>,
}

pub(super) fn is_markdown(file: &str) -> bool {
    path::extension(file).is_some_and(|ending| ending.eq_ignore_ascii_case("md"))
}

impl Editor<'_> {
    /// `None` for a file that is no page.
    pub fn with_page<T>(&self, file: &str, query: impl FnOnce(&Page<'_>) -> T) -> Option<T> {
        let member = self.catalog.owners(file).next()?;
        let is_page = *member.item.path == *file || is_markdown(file);
        let text = is_page.then(|| self.read(&member.item, file))??;
        self.parse(member, file, &text, query)
    }

    /// Visits the pages below `folder` for whose path and text `wanted` holds.
    pub(super) fn search(
        &self,
        folder: &str,
        wanted: impl Fn(&str, &str) -> bool,
        mut visit: impl FnMut(&Page<'_>),
    ) {
        for member in self.catalog.within(folder).filter(|member| !self.is_mirror(member)) {
            let bundled = self.bundled(&member.item).into_iter();
            let bundled =
                bundled.filter(|file| is_markdown(file) && self.catalog.get(file).is_none());
            for file in [member.item.path.to_string()].into_iter().chain(bundled) {
                // Offsets in a file with damaged bytes are not the file's own.
                let Ok(bytes) = self.tree.read(&file, &member.item.boundary, MAX_FILE_BYTES) else {
                    continue;
                };
                if let Some(text) = str::from_utf8(&bytes).ok().filter(|text| wanted(&file, text)) {
                    self.parse(member, &file, text, &mut visit);
                }
            }
        }
    }

    /// A link to another item, as `CLAUDE.md` often is to `AGENTS.md`. Their one text must be edited once.
    fn is_mirror(&self, member: &Member) -> bool {
        let target = self.tree.resolve(&member.item.path, "");
        target.is_ok_and(|it| it.path != *member.item.path && self.catalog.get(&it.path).is_some())
    }

    pub(super) fn read(&self, item: &Item, file: &str) -> Option<String> {
        self.tree.read_text(file, &item.boundary).ok()
    }

    /// The regular files that a skill bundles.
    pub(super) fn bundled(&self, item: &Item) -> Vec<String> {
        let files = Bundle::of(self.tree, item).entries.into_iter();
        files.filter(|entry| entry.kind == EntryKind::File).map(|entry| entry.path).collect()
    }

    fn parse<T>(
        &self,
        member: &Member,
        file: &str,
        text: &str,
        query: impl FnOnce(&Page<'_>) -> T,
    ) -> Option<T> {
        let item = &member.item;
        let format = if *item.path == *file { item.format } else { Format::Markdown };
        let document = Document::parse(file, text, format);
        let targets = match &member.summary {
            Some(summary) => summary.statuses.iter().map(|status| status.target.clone()).collect(),
            None if is_being_started(item, &document) => {
                let hosts = self.configuration.settings(file).hosts;
                Item { recognition: skillsift_model::Recognition::Certain, ..item.clone() }
                    .targets(hosts, &document)
            }
            None => Vec::new(),
        };
        (!targets.is_empty())
            .then(|| query(&Page { editor: *self, member, document: &document, targets }))
    }
}

/// In a folder of agents, a file that is too short to tell may be on its way to becoming one.
fn is_being_started(item: &Item, document: &Document<'_>) -> bool {
    let entries = document.data().entries();
    let only_first_keys = entries.iter().all(|entry| matches!(&*entry.key, "name" | "description"));
    let is_bare = document.text()[document.body()].trim().lines().count() <= 1;
    let in_place = may_be_item(&item.path) || !item.root_matches.is_empty();
    item.format == Format::Markdown && in_place && only_first_keys && is_bare
}

impl<'a> Page<'a> {
    pub fn document(&self) -> &Document<'a> {
        self.document
    }

    /// What the file is, as in "skill".
    pub fn noun(&self) -> &'static str {
        if self.is_main() { self.item().kind.noun() } else { "bundled file" }
    }

    /// The name of each host that it is judged for, with the reason if that host does not load it.
    pub fn hosts(&self) -> Vec<(&'static str, Option<&'a str>)> {
        let host = |target: &Target| {
            let status = self.member.status(target.id());
            let name = if target.profile.portable { "Any host" } else { &target.host.name };
            (name, status.and_then(|status| status.skipped.as_deref()))
        };
        let mut hosts: Vec<_> = self.targets.iter().map(host).collect();
        hosts.dedup();
        hosts
    }

    pub(super) fn item(&self) -> &'a Item {
        &self.member.item
    }

    pub(super) fn text(&self) -> &'a str {
        self.document.text()
    }

    pub(super) fn path(&self) -> &'a str {
        &self.document.file.path
    }

    pub(super) fn is_main(&self) -> bool {
        *self.item().path == *self.path()
    }

    pub(super) fn is_in_package(&self) -> bool {
        self.targets.iter().any(|target| target.package().is_some())
    }

    /// The folder whose items might mention this one.
    pub(super) fn reach(&self) -> &'a str {
        self.member.reach(self.editor.tree)
    }

    pub(super) fn settings(&self) -> &'a Settings {
        self.editor.configuration.settings(&self.item().path)
    }

    pub(super) fn place(&self, span: Span) -> Place {
        Place { path: self.document.file.path.clone(), span }
    }

    pub(super) fn file_references(&self) -> Vec<FileReference<'a>> {
        file_references(self.editor.tree, self.item(), &self.document.file)
    }
}

/// A cursor at the end of a word is still on it.
pub(super) fn touches(span: Span, offset: usize) -> bool {
    span.start <= offset && offset <= span.end
}

/// Whether a link's destination follows this text.
pub(super) fn starts_destination(before: &str) -> bool {
    ["](", "](<", "]: "].iter().any(|opening| before.ends_with(opening))
}
