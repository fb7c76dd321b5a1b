//! The digest of the content that a screening finding rests on.
//!
//! It covers the rule, the passage around the finding and around each related place, and every
//! script that those passages name, directly or through other scripts. A passage is a Markdown
//! block, a frontmatter key, or the whole of any other file. Users store pins, so a change here
//! brings back every finding that they have accepted.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::Format;
use skillsift_model::snapshot::EntryKind;
use skillsift_model::{
    Bundle, Document, Excerpt, Location, PassedOver, RootFor, Tree, decode, path, project_root,
};
use skillsift_rules::Finding;
use skillsift_syntax::{Span, line_at};

use crate::cores::each;
use crate::enclosing::skill_around;
use crate::identity::digest;

/// A finding that rests on a larger file gets no pin.
const MAX_BYTES: usize = 256 << 20;
/// Nor does one that rests on more files than this.
const MAX_FILES: usize = 500;
const MAX_NAME: usize = 256;
const SCRIPT_ENDINGS: [&str; 14] =
    ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "php", "ps1", "bat", "cmd"];

/// Works out pins. For files taken in order, each skill is listed and each script read once.
pub(crate) struct Pins<'a> {
    tree: &'a Tree,
    latest: Option<Package<'a>>,
}

/// A skill, or else the folder of a file outside any.
struct Package<'a> {
    tree: &'a Tree,
    home: String,
    /// The folder of the latest file, which is known to belong here.
    folder: String,
    boundary: String,
    /// The skill's files by name, and its scripts also by name without the ending.
    bundled: FxHashMap<String, Vec<Arc<str>>>,
    contents: FxHashMap<Arc<str>, Option<Arc<Content>>>,
    markdown: FxHashMap<Arc<str>, Option<Arc<Passages>>>,
    passages: FxHashMap<(Arc<str>, Span), Arc<Content>>,
}

struct Passages {
    text: String,
    /// In order.
    spans: Vec<Span>,
}

impl Passages {
    /// The whole lines of those that `span` touches.
    fn around(&self, span: Span) -> Option<Span> {
        let text = self.text.as_str();
        text.get(span.range())?;
        let first = self.spans.partition_point(|passage| passage.end <= span.start);
        let touched = self.spans[first..].iter().take_while(|it| it.start < span.end);
        let span = touched
            .fold(span, |all, one| Span::new(all.start.min(one.start), all.end.max(one.end)));
        let last = text[..span.end].trim_end().len().max(span.start);
        Some(Span::new(line_at(text, span.start).start, line_at(text, last).end))
    }
}

struct Content {
    digest: String,
    /// The files that it names.
    names: Vec<Arc<str>>,
}

impl<'a> Pins<'a> {
    pub(crate) fn new(tree: &'a Tree) -> Self {
        Self { tree, latest: None }
    }

    /// `None` if some of the content cannot be read, or there is too much of it. Version 1 left out
    /// a server that another passage names, so a pin without it stands if it `is_stored`.
    pub(crate) fn of(
        &mut self,
        finding: &Finding,
        is_stored: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let (tree, folder) = (self.tree, path::folder(&finding.location.path));
        if self.latest.as_ref().is_none_or(|latest| latest.folder != folder) {
            let home = skill_around(tree, folder).unwrap_or(folder);
            let same = self.latest.take().filter(|latest| latest.home == home);
            let package = same.unwrap_or_else(|| Package::holding(tree, folder));
            self.latest = Some(Package { folder: folder.to_owned(), ..package });
        }
        let package = self.latest.as_mut()?;
        let pin = package.pin(finding)?;
        let addresses = package.addresses_elsewhere(finding).filter(|_| !is_stored(&pin));
        addresses.map(|addresses| digest([&pin, &addresses])).or(Some(pin))
    }
}

impl<'a> Package<'a> {
    fn holding(tree: &'a Tree, folder: &str) -> Self {
        let skill = skill_around(tree, folder);
        let home = skill.unwrap_or(folder);
        let bundle =
            skill.map(|skill| Bundle::list(tree, skill, "", PassedOver::Skip)).unwrap_or_default();
        let mut bundled = FxHashMap::<_, Vec<_>>::default();
        for file in bundle.entries.into_iter().map(|entry| Arc::<str>::from(entry.path)) {
            let stem = is_script(&file).then(|| path::stem(&file));
            for name in stem.into_iter().chain([path::name(&file)]) {
                bundled.entry(name.to_owned()).or_default().push(file.clone());
            }
        }
        let boundary = project_root(tree, home, RootFor::Pin).to_owned();
        let (folder, contents, markdown, passages) = Default::default();
        Self {
            tree,
            home: home.to_owned(),
            folder,
            boundary,
            bundled,
            contents,
            markdown,
            passages,
        }
    }

    fn pin(&mut self, finding: &Finding) -> Option<String> {
        let marked = finding.location.excerpt.as_ref().map_or("", Excerpt::stored_mark);
        let mut parts = vec![finding.rule.name.to_owned(), marked.to_owned()];
        let mut waiting = Vec::new();
        for location in finding.related.iter().map(|it| &it.location).chain([&finding.location]) {
            let content = self.around(location)?;
            parts.push(content.digest.clone());
            waiting.push(content);
        }
        if !finding.repeats.is_empty() {
            // They may be anywhere in the file.
            let content = self.whole(&finding.location.path)?;
            parts.push(content.digest.clone());
            waiting.push(content);
        }
        let mut named = BTreeMap::new();
        while let Some(content) = waiting.pop() {
            self.read_all(&content.names[..content.names.len().min(MAX_FILES)]);
            for file in &content.names {
                if let Entry::Vacant(vacant) = named.entry(file.clone()) {
                    waiting.push(Arc::clone(vacant.insert(self.whole(file)?)));
                }
                if named.len() > MAX_FILES {
                    return None;
                }
            }
        }
        for (file, content) in named {
            parts.extend([path::relative(&file, &self.home), content.digest.clone()]);
        }
        Some(digest(parts))
    }

    /// The addresses of the server that a finding in Markdown is about, where only other passages have any.
    fn addresses_elsewhere(&self, finding: &Finding) -> Option<String> {
        const MAX_ADDRESSES: usize = 64;
        let (server, location) = (finding.about.as_deref()?, &finding.location);
        let markdown = self.markdown.get(&location.path)?.as_ref()?;
        let text = markdown.text.as_str();
        let has_own = text[markdown.around(location.span)?].contains(&format!("//{server}"));
        let address =
            |(at, _)| text[at..text.floor_char_boundary(at + 2048)].split_whitespace().next();
        let addresses = || text.match_indices(server).take(MAX_ADDRESSES).filter_map(address);
        (!has_own).then(|| digest([server].into_iter().chain(addresses())))
    }

    fn around(&mut self, location: &Location) -> Option<Arc<Content>> {
        let file = &location.path;
        if location.excerpt.is_none() || Document::format_by_name(file) != Some(Format::Markdown) {
            return self.whole(file);
        }
        let read = || {
            let bytes = self.tree.read(file, &self.boundary, MAX_BYTES).ok()?;
            let text = decode(&bytes).text.into_owned();
            let spans = passages(&Document::parse(file.clone(), &text, Format::Markdown));
            Some(Arc::new(Passages { text, spans }))
        };
        let markdown = self.markdown.entry(file.clone()).or_insert_with(read).clone()?;
        let (text, span) = (markdown.text.as_str(), markdown.around(location.span)?);
        if !self.passages.contains_key(&(file.clone(), span)) {
            let content = self.content(file, text[span].as_bytes());
            self.passages.insert((file.clone(), span), Arc::new(content));
        }
        self.passages.get(&(file.clone(), span)).cloned()
    }

    fn whole(&mut self, file: &Arc<str>) -> Option<Arc<Content>> {
        self.read_all(std::slice::from_ref(file));
        self.contents[file].clone()
    }

    fn read_all(&mut self, files: &[Arc<str>]) {
        let unread = Vec::from_iter(files.iter().filter(|it| !self.contents.contains_key(*it)));
        let contents = each(&unread, 4, |file| self.read(file).map(Arc::new));
        self.contents.extend(unread.into_iter().cloned().zip(contents));
    }

    fn read(&self, file: &str) -> Option<Content> {
        // A link that leaves the project is known by what it says, and a folder by its name.
        let link = || Some(self.tree.source().link_target(file).ok()?.into_bytes());
        let is_folder = || self.tree.resolve(file, "").is_ok_and(|it| it.kind == EntryKind::Folder);
        let bytes = self.tree.read(file, &self.boundary, MAX_BYTES).ok().or_else(link);
        Some(self.content(file, &bytes.or_else(|| is_folder().then(Vec::new))?))
    }

    fn content(&self, file: &str, bytes: &[u8]) -> Content {
        let Ok(text) = str::from_utf8(bytes) else {
            return Content { digest: digest([bytes]), names: Vec::new() };
        };
        let mut words = FxHashSet::default();
        let mut add = |word| {
            let word = str::trim_end_matches(word, '.');
            let may_name = || self.bundled.contains_key(word) || word.contains(['.', '/', '\\']);
            if (1..MAX_NAME).contains(&word.len()) && may_name() {
                words.insert(word);
            }
        };
        // Only a bundled file can be named by a plain word.
        match self.bundled.is_empty() {
            true => path_words(text).for_each(&mut add),
            false => text.split(|c| !is_in_path(c)).for_each(&mut add),
        }
        let mut names: Vec<_> = words
            .iter()
            .flat_map(|word| match word.contains('\\') {
                true => self.files_named(file, &word.replace('\\', "/")),
                false => self.files_named(file, word),
            })
            .collect();
        names.sort_unstable();
        names.dedup();
        // Markdown runs nothing by being named, and is screened for itself.
        names.retain(|name| Document::format_by_name(name) != Some(Format::Markdown));
        // Git may check the same commit out with either line ending.
        let text = text.trim_start_matches('\u{feff}');
        let plain = text.contains('\r').then(|| text.replace("\r\n", "\n"));
        Content { digest: digest([plain.as_deref().unwrap_or(text)]), names }
    }

    /// Errs towards more: a bundled script counts by its bare name, as `import helper` names one.
    fn files_named(&self, from: &str, word: &str) -> Vec<Arc<str>> {
        let name = path::name(word);
        let bundled = name.split('.').chain([name]).filter_map(|it| self.bundled.get(it));
        let mut files: Vec<_> = bundled.flatten().cloned().collect();
        let may_be_program = word.contains('/') && !name.contains('.') && !word.starts_with("//");
        if !may_be_program && !is_script(name) {
            return files;
        }
        // The first name may be a variable, such as the plugin's root.
        let tails = [Some(word), word.split_once('/').map(|(_, tail)| tail)];
        let is_inside = |path: &str| path::is_within(path, &self.boundary);
        for folder in path::ancestors_within(path::folder(from), &self.boundary) {
            let candidates = tails.iter().flatten().map(|tail| path::resolve(folder, tail));
            // Git's own files differ from one clone to the next.
            for candidate in candidates.filter(|it| is_inside(it) && !it.contains("/.git/")) {
                let found = self.tree.resolve(&candidate, &self.boundary).ok();
                files
                    .extend(found.filter(|it| it.kind == EntryKind::File).map(|it| it.path.into()));
            }
        }
        files
    }
}

fn is_in_path(character: char) -> bool {
    match character {
        // The library's table is slow for ideographs, which fill whole pages.
        '_' | '-' | '+' | '@' | '.' | '/' | '\\' | '\u{4e00}'..='\u{9fff}' => true,
        _ => character.is_alphanumeric(),
    }
}

/// The words that have a slash, or may have a script's ending.
fn path_words(text: &str) -> impl Iterator<Item = &str> {
    let mut end = 0;
    memchr::memchr3_iter(b'.', b'/', b'\\', text.as_bytes()).filter_map(move |at| {
        let (mark, after) = text[at..].split_at(1);
        if at < end || mark == "." && !SCRIPT_ENDINGS.iter().any(|it| after.starts_with(it)) {
            return None;
        }
        end = text.len() - after.trim_start_matches(is_in_path).len();
        Some(&text[text[..at].trim_end_matches(is_in_path).len()..end])
    })
}

fn is_script(file: &str) -> bool {
    path::extension(file).is_some_and(|ending| SCRIPT_ENDINGS.contains(&ending))
}

fn passages(document: &Document<'_>) -> Vec<Span> {
    let keys = document.data().entries().iter().map(|entry| entry.span());
    keys.chain(document.file.markdown.get().blocks.iter().map(|block| block.span)).collect()
}
