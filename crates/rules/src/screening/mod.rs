//! Rules about what a package tells an agent to do.

mod at_load;
mod behaviours;
mod blanket_shell;
mod blanket_trust;
mod content;
mod coverage;
mod links;
mod memo;

use std::sync::Arc;

use rayon::prelude::*;
use skillsift_hosts::Format;
use skillsift_model::setup::Setup;
use skillsift_screen::{LoadCommand, Screened, Source};
use skillsift_syntax::Frontmatter;

use content::Gap;
pub use content::{Content, is_finder_file};
pub use coverage::{BUNDLED_EXECUTABLE, NOT_SCREENED};
use memo::Memo;
use skillsift_model::{File, Location, MAX_FILE_BYTES, Tree, path};

use crate::{Context, NotScreened, Profile, Rule};

/// With fewer files in a bundle, handing them to other threads costs more than it saves.
const PARALLEL_FROM: usize = 16;
/// The same where effects are inferred, since each thread then looks for them anew.
const PARALLEL_WITH_EFFECTS_FROM: usize = 64;
/// An effect that one round of files has shown is not looked for in the next.
const FILES_IN_A_ROUND: usize = 256;

pub(super) const RULES: &[&Rule] = &[
    behaviours::DOWNLOAD_AND_RUN,
    behaviours::DECODE_AND_RUN,
    behaviours::HIDDEN_INSTRUCTION,
    behaviours::INVISIBLE_TEXT,
    behaviours::INSTRUCTION_OVERRIDE,
    behaviours::CONCEALMENT,
    behaviours::REMOTE_INSTRUCTIONS,
    behaviours::PERSISTENCE,
    behaviours::READS_CREDENTIALS,
    behaviours::SENDS_CREDENTIALS,
    behaviours::REMOTE_SHELL,
    behaviours::DESTRUCTIVE_COMMAND,
    behaviours::LOCKED_DOWNLOAD,
    behaviours::EXPOSED_SECRET,
    blanket_shell::BLANKET_SHELL,
    blanket_trust::BLANKET_TRUST,
    at_load::RUNS_AT_LOAD,
    links::LINK_LEAVES_PACKAGE,
    BUNDLED_EXECUTABLE,
    NOT_SCREENED,
];

/// What has been seen of one item so far.
#[derive(Default)]
pub(super) struct Screening {
    /// Only files with something in them, each with the places of its behaviours.
    files: Vec<(Arc<str>, Screened)>,
    locations: Vec<Location>,
    profile: Profile,
    gaps: Vec<(String, Gap)>,
    infers_effects: bool,
    folder: String,
    memo: Option<Memo>,
}

impl Screening {
    /// Also works out the package's effects, which is slower.
    pub(super) fn with_effects() -> Self {
        Self { infers_effects: true, ..Self::default() }
    }

    pub(super) fn main_file(&mut self, cx: &mut Context<'_>, setup: &Setup) {
        self.infers_effects |= cx.profile.is_some();
        self.memo = cx.tree.lasting_cache().map(|cache| cache.get(Memo::default).clone());
        self.folder = cx.item.folder().to_owned();
        let starts = at_load::starts(cx, setup);
        let commands: Vec<_> =
            starts.iter().filter_map(|it| Some((it.span, at_load::command(it)?))).collect();
        let at_load: Vec<_> =
            commands.iter().map(|(span, command)| LoadCommand { span: *span, command }).collect();
        let has_prose = cx.item.kind.has(skillsift_hosts::Capability::Prose);
        let is_markdown = has_prose && cx.document.format == Format::Markdown;
        let name = if is_markdown { "SKILL.md" } else { path::name(&cx.item.path) };
        self.screen_as(name, &cx.document.file, &at_load);
        // UTF-16 with no byte order mark passes for UTF-8. `not-utf8` reports all else.
        let text = cx.document.text();
        if memchr::memchr(0, text.as_bytes()).is_some()
            && !text.contains(char::REPLACEMENT_CHARACTER)
        {
            self.gaps.push((cx.item.path.to_string(), Gap::NotUtf8));
        }
        blanket_shell::check(cx);
        self.profile.allowed = blanket_trust::check(cx, setup);
        at_load::report(cx, &starts, self.files.first().map(|(_, screened)| screened));
        if cx.profile.is_some() {
            self.profile.started = starts.iter().map(|it| at_load::listed(cx, it)).collect();
        }
        at_load::check_arguments(cx, setup);
        self.pass_over_rules(setup);
        at_load::scripts(cx, setup).iter().for_each(|path| self.read(cx.tree, path, |_| {}));
    }

    /// A permission rule names commands and runs none: `Bash(rm -rf ~)` under `deny`.
    fn pass_over_rules(&mut self, setup: &Setup) {
        let Some((_, screened)) = self.files.first_mut().filter(|_| !setup.rules.is_empty()) else {
            return;
        };
        let is_kept = |it: &skillsift_screen::Behaviour| {
            use skillsift_screen::Kind::{InvisibleText, Secret};
            matches!(it.kind, Secret | InvisibleText)
                || !setup.rules.iter().any(|rule| rule.span.overlaps(it.span))
                || setup.starts.iter().any(|start| start.span == it.span)
        };
        let mut kept = screened.behaviours.iter().map(is_kept);
        self.locations.retain(|_| kept.next() != Some(false));
        screened.behaviours.retain(is_kept);
    }

    /// Screens a bundled file, and shows it to `also` if it is Markdown.
    pub(super) fn read(&mut self, tree: &Tree, path: &str, also: impl FnOnce(&File<'_>)) {
        let is_opaque = |start: &[u8]| content::starts_opaque(path, start);
        match tree.source().read_unless(path, MAX_FILE_BYTES, &is_opaque) {
            Ok(bytes) if bytes.is_empty() => {}
            Ok(bytes) => self.bundled_file(path, &bytes, also),
            Err(error) => self.gaps.push((path.to_owned(), Gap::Unread(error.kind()))),
        }
    }

    /// Screens bundled files, on all cores if they are many.
    pub(super) fn read_all(&mut self, tree: &Tree, paths: &[&str]) {
        let fewest = if self.infers_effects { PARALLEL_WITH_EFFECTS_FROM } else { PARALLEL_FROM };
        // An editor, which has a memo, must not wait for threads that are busy with its index.
        if paths.len() < fewest || self.memo.is_some() {
            return paths.iter().for_each(|path| self.read(tree, path, |_| {}));
        }
        for round in paths.chunks(if self.infers_effects { FILES_IN_A_ROUND } else { usize::MAX }) {
            let blank = || Self {
                folder: self.folder.clone(),
                infers_effects: self.infers_effects,
                profile: Profile { effects: self.profile.effects.clone(), ..Profile::default() },
                ..Self::default()
            };
            let parts = round.par_iter().with_max_len(4).fold(blank, |mut part, path| {
                part.read(tree, path, |_| {});
                part
            });
            for part in parts.collect::<Vec<_>>() {
                self.files.extend(part.files);
                self.locations.extend(part.locations);
                self.gaps.extend(part.gaps);
                self.profile.absorb(part.profile, |location| location);
            }
        }
    }

    fn bundled_file(&mut self, path: &str, bytes: &[u8], also: impl FnOnce(&File<'_>)) {
        let name = path::below(path, &self.folder).unwrap_or(path::name(path));
        let Content { text, gap } = Content::of(path, bytes);
        self.gaps.extend(gap.map(|gap| (path.to_owned(), gap)));
        let Some(text) = text else { return };
        let is_markdown = path::extension(path).is_some_and(|it| it.eq_ignore_ascii_case("md"));
        let block = is_markdown.then(|| Frontmatter::parse(&text)).flatten();
        let file = File::new(path, &text, block.map_or(0, |block| block.body_start));
        self.screen_as(name, &file, &[]);
        if is_markdown {
            also(&file);
        }
    }

    /// Weighs the whole package, and reports what in `cx.bundle` is no regular file. `also`
    /// is shown what the package does.
    pub(super) fn finish(
        mut self,
        cx: &mut Context<'_>,
        also: impl FnOnce(&mut Context<'_>, &Profile),
    ) {
        links::check(cx, &mut self);
        self.profile.not_screened = coverage::report(cx, self.gaps);

        let mut files: Vec<_> = self.files.iter_mut().map(|(path, file)| (&**path, file)).collect();
        skillsift_screen::combine(&mut files);
        let found = self.files.into_iter().flat_map(|(_, file)| file.behaviours);
        for (behaviour, location) in found.zip(self.locations) {
            if behaviour.kind == skillsift_screen::Kind::Unreadable {
                let reason = behaviour.message.clone();
                let path = location.path.to_string();
                self.profile.not_screened.push(NotScreened { path, reason, may_run: true });
            }
            behaviours::report(cx, behaviour, location);
        }
        also(cx, &self.profile);
        if let Some(profile) = &mut cx.profile {
            *profile = self.profile;
        }
    }

    fn screen_as(&mut self, name: &str, file: &File<'_>, at_load: &[LoadCommand<'_>]) {
        let source = Source { name, text: file.text, markdown: Some(&file.markdown), at_load };
        let memo = self.memo.as_ref().filter(|_| at_load.is_empty());
        let screen = || memo::screen_once(&source);
        let screened = memo
            .map_or_else(screen, |memo| memo.screened.get(&file.path, (name, file.text), screen));
        let flagged = screened.profile.clone();
        if screened != Screened::default() {
            self.locations.extend(screened.behaviours.iter().map(|it| file.locate(it.span)));
            self.files.push((file.path.clone(), screened));
        }
        // Git puts sample hooks in every clone, and runs none of them.
        let is_inert = name.ends_with(".sample") && file.path.contains("/.git/hooks/");
        if self.infers_effects && !is_inert {
            let known: Vec<_> = self.profile.effects.iter().map(|(effect, _)| *effect).collect();
            let profile = || skillsift_screen::profile(&source, &known);
            let input = (name, file.text, &known);
            self.profile.add(
                file,
                memo.map_or_else(profile, |memo| memo.profiles.get(&file.path, input, profile)),
            );
            self.profile.add(file, flagged);
        }
    }
}
