//! Rules about the files that a skill points at.
//!
//! Most path-like text is an example, an output or a file of the user's project. So the rules ask
//! where a path starts ([`start`]), what the page does with it ([`usage`]) and which real files are
//! close to it ([`suggestion`]). They serve any Markdown item, with or without a bundle.

mod backslash;
mod correction;
mod foreign;
mod hardcoded;
mod missing;
mod outside;
mod owner;
mod resources;
mod scripts;
mod start;
mod suggestion;
mod usage;

use std::cell::{Cell, OnceCell};

use rustc_hash::{FxHashMap, FxHashSet};
use skillsift_hosts::{Role, Severity};
use skillsift_model::references::{
    Base, Folder, Located, Marker, Mention, PathSyntax, Resolver, Unreferenced, mentions,
    mentions_and_urls, runs_context_command,
};
use skillsift_model::{File, may_be_item, path};
use skillsift_syntax::prose::FolderKind;
use skillsift_syntax::{ContextForm, Span, context_commands};
use usage::Usage;

use crate::{Context, Finding, Rule};

pub(crate) use scripts::SCRIPT_NOT_EXECUTABLE;

pub(super) const RULES: &[&Rule] = &[
    missing::MISSING_FILE,
    missing::PATH_CASE,
    outside::PATH_OUTSIDE_PACKAGE,
    hardcoded::HARDCODED_PATH,
    foreign::FOREIGN_PATH,
    backslash::BACKSLASH_PATH,
    scripts::SCRIPT_NOT_EXECUTABLE,
    scripts::PATH_FROM_WRONG_FOLDER,
    resources::UNSCANNED_RESOURCE,
    resources::LINKED_RESOURCE,
    resources::UNSERVED_FILE,
];

/// How many further mentions of one path a finding lists.
const MAX_RELATED: usize = 5;

/// What is known of one item while its files are checked.
pub(super) struct Paths<'a> {
    resolver: Resolver<'a>,
    main: &'a File<'a>,
    unreferenced: OnceCell<Unreferenced<'a>>,
    /// Skills of one family point at each other everywhere, and once is enough to say so.
    has_named_a_sibling: Cell<bool>,
}

/// One Markdown file of the item.
struct Page<'p, 'a> {
    item: &'p Paths<'a>,
    resolver: &'p Resolver<'a>,
    file: &'p File<'p>,
    folder: Folder<'p>,
    is_main: bool,
    mentions: &'p [Mention<'p>],
    /// The first names of the paths that it writes or changes.
    work_folders: OnceCell<FxHashSet<&'p str>>,
    /// Hook commands and `!` commands, which the host runs in the project's folder. In order.
    host_commands: Vec<Span>,
    /// Where the text first sends the model into another folder.
    first_cd: OnceCell<Option<usize>>,
    words: OnceCell<FxHashSet<&'p str>>,
    /// What follows each folder of each path: `b/c.md` and `c.md` for `a/b/c.md`.
    tails: OnceCell<FxHashSet<&'p str>>,
    /// It is about the `SKILL.md` of any skill.
    shows_skills: OnceCell<bool>,
    /// The folders of the other skills that it calls by name.
    named_skills: OnceCell<Vec<String>>,
}

/// The mentions of one path in one file. There is at least one.
type Mentions<'m> = [Mention<'m>];

impl<'a> Paths<'a> {
    pub fn new(cx: &Context<'a>) -> Self {
        Self {
            resolver: Resolver::new(cx.tree, cx.item, cx.bundle),
            main: &cx.document.file,
            unreferenced: OnceCell::new(),
            has_named_a_sibling: Cell::new(false),
        }
    }

    pub fn main_file(&self, cx: &mut Context<'_>) {
        let document = cx.document;
        let mut spans = hook_commands(cx);
        let mut host_commands = spans.clone();
        let commands = context_commands(document.text(), document.body().start).into_iter();
        host_commands.extend(commands.filter_map(|command| {
            let mut verdicts =
                cx.targets.iter().map(|target| runs_context_command(target, &command));
            (command.form != ContextForm::Glued && verdicts.any(|runs| runs == Some(true)))
                .then_some(command.command)
        }));
        spans.push(document.body());
        self.check(cx, &document.file, &spans, host_commands);
        resources::check_bundle(cx);
    }

    /// For bundled Markdown that the skill leads to.
    pub fn linked_file(&self, cx: &mut Context<'_>, file: &File<'_>) {
        self.check(cx, file, &[Span::new(file.markdown.start(), file.text.len())], Vec::new());
    }

    fn check(
        &self,
        cx: &mut Context<'_>,
        file: &File<'_>,
        spans: &[Span],
        host_commands: Vec<Span>,
    ) {
        // The paths in a file that is a link were written for the place of the real file.
        let real = self
            .resolver
            .at(&file.path, "")
            .map_or_else(|| file.path.to_string(), |real| real.path);
        if *real != *file.path && may_be_item(&real) {
            return;
        }
        let mut page = Page {
            file,
            mentions: &[],
            work_folders: OnceCell::new(),
            folder: self.resolver.folder_of(&real),
            is_main: file.path == cx.item.path,
            resolver: &self.resolver,
            item: self,
            first_cd: OnceCell::new(),
            words: OnceCell::new(),
            tails: OnceCell::new(),
            shows_skills: OnceCell::new(),
            named_skills: OnceCell::new(),
            host_commands,
        };
        let is_confined = foreign::host(cx).is_some();
        let mut all = Vec::new();
        for &span in spans {
            match is_confined {
                true => all.extend(mentions_and_urls(&file.markdown, span)),
                false => {
                    all.extend(mentions(&file.markdown, span).filter(|it| may_matter(&page, it)))
                }
            }
        }
        // Where a host expands `@path`, the rule about imports judges it.
        if cx.targets.iter().any(|target| target.profile.instructions.imports.is_some()) {
            all.retain(|mention| mention.marker != Marker::At);
        }
        gather(&mut all);
        page.mentions = &all;
        let (mut hardcoded, mut dead) = (Vec::new(), Vec::new());
        for same in all.chunk_by(|a, b| identity(a) == identity(b)) {
            // A link's text may be a bare name, which is found in any folder; the link is not.
            let first = same.iter().find(|it| it.marker == Marker::Link).unwrap_or(&same[0]);
            let found = self.resolver.locate(&page.folder, first);
            if resources::check_served(cx, &page, same, found.as_ref())
                || foreign::check(cx, &page, same, found.as_ref())
            {
                continue;
            }
            match found {
                Some(found) => {
                    dead.extend(missing::find_misplaced(&page, same, &found));
                    check_found(cx, &page, same, &found);
                }
                None if matches!(first.base, Base::Home | Base::Absolute)
                    || hardcoded::is_install_path(&page, first) =>
                {
                    missing::check_installed(cx, &page, same);
                    hardcoded.extend(same)
                }
                None if outside::is_beyond(&page, first) => outside::check_beyond(cx, &page, same),
                None => dead.extend(missing::find(&page, same)),
            }
        }
        correction::report_all(cx, &page, dead);
        hardcoded::check(cx, &page, hardcoded);
    }
}

/// A cheap test that drops the likes of `and/or`: with no ending, a path needs a real start.
fn may_matter(page: &Page<'_, '_>, mention: &Mention<'_>) -> bool {
    let first = mention.first_name();
    let starts_here = |folder: &Folder<'_>| folder.listing.kind_of(first).is_some();
    mention.path.contains('.')
        || mention.base != Base::Relative
        || mention.marker == Marker::Link
        || starts_here(&page.folder)
        || page.resolver.folders.iter().any(starts_here)
}

/// Mentions with the same identity lead to the same place. A bare name does so only outside links.
fn identity<'m>(mention: &'m Mention<'_>) -> (Base, &'m str, bool) {
    (mention.base, mention.trimmed(), mention.is_bare() && mention.marker == Marker::Link)
}

/// Puts the mentions of each path side by side, still in the order of the text.
fn gather(all: &mut Vec<Mention<'_>>) {
    let mut groups = FxHashMap::with_capacity_and_hasher(all.len(), Default::default());
    let ranks: Vec<usize> = all
        .iter()
        .enumerate()
        .map(|(index, mention)| *groups.entry(identity(mention)).or_insert(index))
        .collect();
    if groups.len() < all.len() {
        let mut ranked: Vec<_> = ranks.into_iter().zip(std::mem::take(all)).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        all.extend(ranked.into_iter().map(|(_, mention)| mention));
    }
}

fn check_found(
    cx: &mut Context<'_>,
    page: &Page<'_, '_>,
    same: &Mentions<'_>,
    found: &Located<'_>,
) {
    // A repository that is one skill holds its makers' documents too, which lead on to each other.
    let leads_on = page.is_main
        || page.resolver.skill != Some(page.resolver.repository)
        || found.path.contains("/references/");
    let is_record =
        matches!(path::stem(&found.path), "CHANGELOG" | "TODO" | "TODOS" | "CONTRIBUTING");
    if path::extension(&found.path) == Some("md")
        && page.resolver.is_bundled(&found.path)
        && leads_on
        && !is_record
    {
        cx.linked.push(found.path.clone());
    }
    backslash::check(cx, page, same);
    resources::check_scanned(cx, page, same, found);
    if !scripts::check_start(cx, page, same, found) {
        outside::check(cx, page, same, found);
    }
    scripts::check_executable(cx, page, same, found);
}

fn hook_commands(cx: &Context<'_>) -> Vec<Span> {
    let mut keys = cx.targets.iter().flat_map(|target| target.profile.keys_for(Role::Hooks));
    let mut spans = Vec::new();
    if let Some(hooks) = keys
        .find_map(|(name, _)| cx.document.data().get(name))
        .filter(|_| cx.document.frontmatter.is_some())
    {
        hooks.walk(&mut |node| {
            spans.extend(node.get("command").map(|command| command.inner_span()))
        });
    }
    spans
}

impl<'a> Page<'_, 'a> {
    fn syntax(&self, mention: &Mention<'_>) -> PathSyntax {
        PathSyntax::of(self.file, mention)
    }

    /// Whether the text sends the model to this path, rather than showing or naming it.
    fn points_at(&self, mention: &Mention<'_>) -> bool {
        Usage::of(self, mention).is_followed()
    }

    /// The mentions that a fix may change: none in an example, a prohibition or sample code.
    fn editable<'m>(&self, same: &'m Mentions<'m>) -> impl Iterator<Item = &'m Mention<'m>> {
        same.iter().filter(|mention| match mention.marker {
            Marker::Label => self.syntax(mention) != PathSyntax::Sample,
            _ => Usage::of(self, mention) != Usage::Shown,
        })
    }

    fn unreferenced(&self) -> &Unreferenced<'a> {
        self.item.unreferenced.get_or_init(|| Unreferenced::find(self.resolver, self.item.main))
    }

    /// Whether a `cd` or a `git clone` comes before the mention, so that nobody can tell where it starts.
    fn has_left_folder(&self, mention: &Mention<'_>) -> bool {
        let first = self.first_cd.get_or_init(|| {
            let text = self.file.text;
            let starts_command = |at: &usize| {
                text[..*at].trim_end_matches(' ').ends_with(['\n', '`', '&', ';', '(', '$'])
            };
            ["cd ", "git clone "]
                .iter()
                .filter_map(|sign| {
                    memchr::memmem::find_iter(text.as_bytes(), sign).find(starts_command)
                })
                .min()
        });
        first.is_some_and(|first| first < mention.span.start) && !self.is_run_by_host(mention)
    }

    fn is_run_by_host(&self, mention: &Mention<'_>) -> bool {
        let index = self.host_commands.partition_point(|span| span.end <= mention.span.start);
        self.host_commands.get(index).is_some_and(|span| span.contains(mention.span.start))
    }

    /// Whether the text has this word or name. A folder's name is asked for with its `/`.
    fn has_word(&self, word: &str) -> bool {
        let all = self.words.get_or_init(|| {
            let paths = self.file.text.split(|c: char| !c.is_alphanumeric() && !"/._-".contains(c));
            paths.flat_map(|path| path.trim_end_matches('.').split_inclusive('/')).collect()
        });
        all.contains(word)
    }

    /// Whether it or its skill teaches how to write skills, and so names imagined files.
    fn teaches(&self) -> bool {
        self.item.main.markdown.teaches_authoring()
            || *self.shows_skills.get_or_init(|| {
                let text = &self.file.text[self.file.markdown.start()..];
                let is_bare = |at: &usize| !text[..*at].ends_with(['/', '[', '(']);
                let names = memchr::memmem::find_iter(text.as_bytes(), "SKILL.md");
                names.filter(is_bare).nth(3).is_some() && text.contains("frontmatter")
            })
    }

    /// Whether the folder in which the path starts is there, from the page's or from the skill's.
    fn has_folder_of(&self, mention: &Mention<'_>) -> bool {
        let starts =
            [self.folder.path, self.resolver.project].into_iter().chain(self.resolver.skill);
        starts.into_iter().any(|from| self.resolver.at(from, mention.first_name()).is_some())
    }

    fn has_folder_at(&self, file: &str) -> bool {
        self.resolver.listing(path::folder(file)).is_some()
    }

    /// Whether the page writes or changes files in the folder where this path starts, which makes
    /// that a folder of the user's project.
    fn works_in_folder_of(&self, mention: &Mention<'_>) -> bool {
        let all = self.work_folders.get_or_init(|| {
            let relative =
                self.mentions.iter().filter(|it| it.base == Base::Relative && !it.is_bare());
            relative.filter(|it| usage::is_changed(self, it)).map(|it| it.first_name()).collect()
        });
        mention.base == Base::Relative
            && mention.first_name() != ".."
            && all.contains(mention.first_name())
    }

    fn words_before(&self, mention: &Mention<'_>) -> usize {
        self.file.markdown.sentence(mention.span).before.split_whitespace().count()
    }

    /// Whether the page also writes the path with a folder before it: `state/a.json` for `a.json`.
    fn spells_out(&self, mention: &Mention<'_>) -> bool {
        let text = self.file.text;
        let follows_folder =
            |at: &usize| text[..*at].ends_with(|c: char| c.is_alphanumeric() || c == '>');
        let tail = |at: usize| {
            let rest = &text[at + 1..text.floor_char_boundary(at + 128)];
            let tail = rest
                .split(|c: char| !c.is_alphanumeric() && !matches!(c, '/' | '.' | '-' | '_'))
                .next();
            tail.unwrap_or_default().trim_end_matches(['.', '/'])
        };
        let tails = || {
            memchr::memchr_iter(b'/', text.as_bytes()).filter(follows_folder).map(tail).collect()
        };
        self.tails.get_or_init(tails).contains(mention.trimmed())
    }

    /// The file is material to copy into the user's project, so its paths are meant for there.
    fn is_sample(&self) -> bool {
        let below = self.resolver.skill.and_then(|skill| path::below(&self.file.path, skill));
        let below = below.unwrap_or_default();
        FolderKind::Sample.is_in(below)
            || FolderKind::Fixture.is_in(below)
            || path::stem(below)
                .split(['-', '_', '.'])
                .any(|word| matches!(word, "template" | "tpl" | "tmpl"))
    }

    /// One finding for a path, at `mention`, that also lists where else it is written.
    fn report<'c>(
        &self,
        cx: &'c mut Context<'_>,
        rule: &'static Rule,
        severity: Severity,
        (mention, same): (&Mention<'_>, &Mentions<'_>),
        message: String,
    ) -> &'c mut Finding {
        let finding = cx.report_in(self.file, rule, severity, mention.span, message);
        let others =
            same.iter().filter(|other| other.span != mention.span && other.marker != Marker::Label);
        for other in others.take(MAX_RELATED) {
            finding.related(self.file.locate(other.span), "also here");
        }
        finding
    }
}
