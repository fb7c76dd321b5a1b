//! Rules about the files that a skill points at.
//!
//! Most path-like text is an example, an output or a file of the user's project. So the rules ask
//! where a path starts ([`start`]), what the page does with it ([`usage`]) and which real files are
//! close to it ([`suggestion`]). They serve any Markdown item, with or without a bundle.

mod backslash;
mod correction;
mod doubt;
mod foreign;
mod hardcoded;
mod in_plugin;
mod missing;
mod outside;
mod owner;
mod page;
mod placeholder;
mod resources;
mod scripts;
mod start;
mod suggestion;
mod usage;

use std::cell::{Cell, OnceCell};

use page::Page;
use rustc_hash::FxHashMap;
use skillsift_hosts::Role;
use skillsift_model::references::{
    Base, Folder, Located, Marker, Mention, Resolver, Unreferenced, mentions, mentions_and_urls,
    runs_context_command,
};
use skillsift_model::{File, may_be_item, path};
use skillsift_syntax::{ContextForm, Span, context_commands};

use crate::{Context, Rule};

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
        let mut page = Page::new(self, file, &real, host_commands);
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
        in_plugin::check(cx, &page);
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
