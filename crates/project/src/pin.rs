//! The digest of the content that a screening finding rests on.
//!
//! It covers the rule, the passage around the finding and around each related place, and every
//! script that those passages name, directly or through other scripts. A passage is a Markdown
//! block, a frontmatter key, or the whole of any other file. Users store pins, so a change here
//! brings back every finding that they have accepted.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_analyzer::model::{Bundle, decode};
use skillsift_analyzer::snapshot::EntryKind;
use skillsift_analyzer::{Document, Finding, Location, Tree, path};
use skillsift_hosts::Format;
use skillsift_syntax::{Span, line_at};

use crate::identity::digest;

/// A finding that rests on a larger file gets no pin.
const MAX_BYTES: usize = 256 << 20;
const MAX_NAME: usize = 256;
/// Outside the skill, a bare name stands for a file only if it ends like a script.
const SCRIPT_ENDINGS: [&str; 14] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1", "bat", "cmd"];

/// Pins the findings of one file, reading each other file once.
pub(crate) struct Pins<'a> {
    tree: &'a Tree,
    /// The skill, or else the folder, that holds the file.
    home: &'a str,
    boundary: &'a str,
    /// The skill's files, by name and by name without its ending.
    bundled: FxHashMap<String, Vec<String>>,
    contents: FxHashMap<String, Option<Rc<Content>>>,
    /// The text of a Markdown file and its passages, in order.
    passages: FxHashMap<Arc<str>, Option<Rc<(String, Vec<Span>)>>>,
    passage_contents: FxHashMap<(Arc<str>, Span), Rc<Content>>,
}

struct Content {
    digest: String,
    /// The files that it names.
    names: Vec<String>,
}

impl<'a> Pins<'a> {
    pub(crate) fn for_file(tree: &'a Tree, file: &'a str) -> Self {
        let folder = path::folder(file);
        let repository = crate::repository(tree, folder);
        let within = |above: &&str| repository.is_none_or(|top| path::is_within(above, top));
        let mut above = path::ancestors(folder).take_while(within);
        let skill = above.find(|above| tree.list(above).skill_file().is_some());
        let mut bundled = FxHashMap::<_, Vec<_>>::default();
        for entry in
            skill.map(|skill| Bundle::list(tree, skill, "", false)).unwrap_or_default().entries
        {
            for name in [path::name(&entry.path), path::stem(&entry.path)] {
                bundled.entry(name.to_owned()).or_default().push(entry.path.clone());
            }
        }
        let home = skill.unwrap_or(folder);
        Self {
            tree,
            home,
            // Without a repository, a project's own root is at most this far up: `.claude/skills/a`.
            boundary: repository.or(path::ancestors(home).take(4).last()).unwrap_or(home),
            bundled,
            contents: FxHashMap::default(),
            passages: FxHashMap::default(),
            passage_contents: FxHashMap::default(),
        }
    }

    /// `None` if some of the content cannot be read.
    pub(crate) fn of(&mut self, finding: &Finding) -> Option<String> {
        let marked = finding.location.excerpt.as_ref().map_or("", |it| &it.text.as_str()[it.mark]);
        let mut parts = vec![finding.rule.name.to_owned(), marked.trim().to_owned()];
        let mut waiting = Vec::new();
        for location in finding.related.iter().map(|it| &it.location).chain([&finding.location]) {
            let content = self.around(location)?;
            parts.push(content.digest.clone());
            waiting.extend_from_slice(&content.names);
        }
        let mut named = BTreeMap::new();
        while let Some(file) = waiting.pop() {
            if !named.contains_key(&file) {
                let content = self.whole(&file)?;
                waiting.extend_from_slice(&content.names);
                named.insert(file, content.digest.clone());
            }
        }
        parts.extend(
            named.into_iter().flat_map(|(file, it)| [path::relative(&file, self.home), it]),
        );
        Some(digest(parts))
    }

    fn around(&mut self, location: &Location) -> Option<Rc<Content>> {
        let file = &location.path;
        if location.excerpt.is_none() || Document::format_by_name(file) != Some(Format::Markdown) {
            return self.whole(file);
        }
        let read = || {
            let text = decode(&self.tree.read(file, "", MAX_BYTES).ok()?).text.into_owned();
            let passages = passages(&Document::parse(file.clone(), &text, Format::Markdown));
            Some(Rc::new((text, passages)))
        };
        let (text, passages) = &*self.passages.entry(file.clone()).or_insert_with(read).clone()?;
        text.get(location.span.range())?;
        let first = passages.partition_point(|passage| passage.end <= location.span.start);
        let touched = passages[first..].iter().take_while(|it| it.start < location.span.end);
        let span = touched.fold(location.span, |all, one| {
            Span::new(all.start.min(one.start), all.end.max(one.end))
        });
        let last = text[..span.end].trim_end().len().max(span.start);
        let span = Span::new(line_at(text, span.start).start, line_at(text, last).end);
        if !self.passage_contents.contains_key(&(file.clone(), span)) {
            let content = self.content(file, text[span.range()].as_bytes());
            self.passage_contents.insert((file.clone(), span), Rc::new(content));
        }
        self.passage_contents.get(&(file.clone(), span)).cloned()
    }

    fn whole(&mut self, file: &str) -> Option<Rc<Content>> {
        if !self.contents.contains_key(file) {
            // A link that leaves the project is known by what it says, and a folder by its name.
            let link = || Some(self.tree.source().link_target(file).ok()?.into_bytes());
            let is_folder =
                || self.tree.resolve(file, "").is_ok_and(|it| it.kind == EntryKind::Folder);
            let bytes = self.tree.read(file, self.boundary, MAX_BYTES).ok().or_else(link);
            let bytes = bytes.or_else(|| is_folder().then(Vec::new));
            let content = bytes.map(|bytes| Rc::new(self.content(file, &bytes)));
            self.contents.insert(file.to_owned(), content);
        }
        self.contents[file].clone()
    }

    fn content(&self, file: &str, bytes: &[u8]) -> Content {
        let Ok(text) = str::from_utf8(bytes) else {
            return Content { digest: digest([bytes]), names: Vec::new() };
        };
        let is_in_path = |c: char| c.is_alphanumeric() || "._-/\\+@".contains(c);
        let words = text.split(|c| !is_in_path(c)).map(|word| word.trim_end_matches('.'));
        let words: FxHashSet<_> =
            words.filter(|word| (1..MAX_NAME).contains(&word.len())).collect();
        let mut names: Vec<_> = words
            .iter()
            .flat_map(|word| self.files_named(file, &word.replace('\\', "/")))
            .collect();
        // Markdown runs nothing by being named, and is screened for itself.
        names.retain(|name| Document::format_by_name(name) != Some(Format::Markdown));
        // Git may check the same commit out with either line ending.
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Content { digest: digest([text]), names }
    }

    /// Errs towards more: a bundled file counts by its bare name, as `import helper` names one.
    fn files_named(&self, from: &str, word: &str) -> Vec<String> {
        let name = path::name(word);
        let spellings = name.split('.').chain([name]);
        let mut files: Vec<_> =
            spellings.filter_map(|it| self.bundled.get(it)).flatten().cloned().collect();
        if !word.contains('/')
            && !path::extension(name).is_some_and(|it| SCRIPT_ENDINGS.contains(&it))
        {
            return files;
        }
        // The first name may be a variable, such as the plugin's root.
        let tails = [Some(word), word.split_once('/').map(|(_, tail)| tail)];
        let folders = path::ancestors(path::folder(from));
        for folder in folders.take_while(|above| path::is_within(above, self.boundary)) {
            for candidate in tails.iter().flatten().map(|tail| path::resolve(folder, tail)) {
                let found = || self.tree.resolve(&candidate, self.boundary).ok();
                let found = path::is_within(&candidate, self.boundary).then(found).flatten();
                files.extend(found.filter(|it| it.kind == EntryKind::File).map(|it| it.path));
            }
        }
        // Git's own files differ from one clone to the next.
        files.retain(|file| !file.contains("/.git/"));
        files
    }
}

fn passages(document: &Document<'_>) -> Vec<Span> {
    let keys = document.data().entries().iter().map(|entry| entry.span());
    keys.chain(document.file.markdown.get().blocks.iter().map(|block| block.span)).collect()
}
