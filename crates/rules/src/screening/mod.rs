//! Rules about what a package tells an agent to do.

mod at_load;
mod behaviours;
mod blanket_shell;
mod blanket_trust;
mod content;
mod coverage;
mod links;
mod memo;

use std::io;
use std::sync::Arc;

use skillsift_hosts::Format;
use skillsift_model::setup::Setup;
use skillsift_screen::{Behaviour, Effects, LoadCommand, Screened, Source};
use skillsift_syntax::Frontmatter;

use content::Gap;
pub use content::{Content, is_finder_file, starts_opaque};
pub use coverage::{BUNDLED_EXECUTABLE, NOT_SCREENED};
pub(super) use links::check as check_links;
use memo::Memo;
use skillsift_model::{File, Location, path};

use crate::{Context, NotScreened, Profile, Rule};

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
pub struct Screening {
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

    /// Returns the scripts outside the bundle that the file starts, which are screened with it.
    pub(super) fn main_file(&mut self, cx: &mut Context<'_>, setup: &Setup) -> Vec<String> {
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
            let gap = Content::of(name, text.as_bytes()).gap.filter(|it| *it == Gap::ZeroBytes);
            self.gaps.push((cx.item.path.to_string(), gap.unwrap_or(Gap::NotUtf8)));
        }
        blanket_shell::check(cx);
        self.profile.allowed = blanket_trust::check(cx, setup);
        at_load::report(cx, &starts, self.files.first().map(|(_, screened)| screened));
        if cx.profile.is_some() {
            self.profile.started = starts.iter().map(|it| at_load::listed(cx, it)).collect();
        }
        at_load::check_arguments(cx, setup);
        self.pass_over_rules(setup);
        at_load::scripts(cx, setup).into_iter().map(str::to_owned).collect()
    }

    /// A permission rule names commands and runs none: `Bash(rm -rf ~)` under `deny`.
    fn pass_over_rules(&mut self, setup: &Setup) {
        let Some((_, screened)) = self.files.first_mut().filter(|_| !setup.rules.is_empty()) else {
            return;
        };
        let is_kept = |it: &Behaviour| {
            use skillsift_screen::Kind::{InvisibleText, Secret};
            matches!(it.kind, Secret | InvisibleText)
                || !setup.rules.iter().any(|rule| rule.span.overlaps(it.span))
                || setup.starts.iter().any(|start| start.span == it.span)
        };
        let mut kept = screened.behaviours.iter().map(is_kept);
        self.locations.retain(|_| kept.next() != Some(false));
        screened.behaviours.retain(is_kept);
    }

    pub fn infers_effects(&self) -> bool {
        self.infers_effects
    }

    /// A blank screening of the same item, for another thread.
    pub fn part(&self) -> Self {
        Self {
            folder: self.folder.clone(),
            infers_effects: self.infers_effects,
            profile: Profile { effects: self.profile.effects.clone(), ..Profile::default() },
            ..Self::default()
        }
    }

    pub fn join(&mut self, part: Self) {
        self.files.extend(part.files);
        self.locations.extend(part.locations);
        self.gaps.extend(part.gaps);
        self.profile.absorb(part.profile, |location| location);
    }

    /// Screens a file other than the main one, and shows it to `also` if it is Markdown.
    pub fn file(&mut self, path: &str, read: io::Result<Vec<u8>>, also: impl FnOnce(&File<'_>)) {
        let bytes = match &read {
            Ok(bytes) if bytes.is_empty() => return,
            Ok(bytes) => bytes,
            Err(error) => return self.gaps.push((path.to_owned(), Gap::Unread(error.kind()))),
        };
        let name = path::below(path, &self.folder).unwrap_or(path::name(path));
        let Content { text, gap } = Content::of(path, bytes);
        let is_as_written = gap != Some(Gap::NotUtf8) || !bytes.contains(&0);
        self.gaps.extend(gap.map(|gap| (path.to_owned(), gap)));
        let Some(text) = text else { return };
        let is_markdown = path::extension(path).is_some_and(|it| it.eq_ignore_ascii_case("md"));
        let block = is_markdown.then(|| Frontmatter::parse(&text)).flatten();
        let file = File::new(path, &text, block.map_or(0, |block| block.body_start));
        self.screen_as(name, &file, &[]);
        if is_markdown && is_as_written {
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
        self.profile.not_screened = coverage::report(cx, self.gaps);

        let mut files: Vec<_> = self.files.iter_mut().map(|(path, file)| (&**path, file)).collect();
        skillsift_screen::combine(&mut files);
        let found = self.files.into_iter().flat_map(|(_, file)| file.behaviours);
        for (mut behaviour, location) in found.zip(self.locations) {
            if behaviour.kind == skillsift_screen::Kind::Unreadable {
                if cx.item.is_untrusted() {
                    behaviour.level = skillsift_screen::Level::Warning;
                }
                let reason = behaviour.message.clone();
                let path = location.path.to_string();
                self.profile.not_screened.push(NotScreened { path, reason, may_run: true });
            }
            if is_for_visitors(cx, &behaviour, &location.path) {
                behaviour.level = skillsift_screen::Level::Note;
                behaviour.message += ", on a page that is written for people";
            }
            behaviours::report(cx, behaviour, location);
        }
        also(cx, &self.profile);
        if let Some(profile) = &mut cx.profile {
            *profile = self.profile;
        }
    }

    fn screen_as(&mut self, name: &str, file: &File<'_>, at_load: &[LoadCommand<'_>]) {
        // Git puts sample hooks in every clone, and runs none of them.
        let is_inert = name.ends_with(".sample") && file.path.contains("/.git/hooks/");
        let known: Vec<_> = self.profile.effects.iter().map(|(effect, _)| *effect).collect();
        let effects = match self.infers_effects && !is_inert {
            true => Effects::Inferred { known: &known },
            false => Effects::Skipped,
        };
        let markdown = Some(&file.markdown);
        let source = Source { name, text: file.text, markdown, at_load, effects };
        let mut screened = match self.memo.as_ref().filter(|_| at_load.is_empty()) {
            Some(memo) => memo.screen(&file.path, &source),
            None => memo::screen_once(&source),
        };
        self.profile.add(file, std::mem::take(&mut screened.profile));
        if screened != Screened::default() {
            self.locations.extend(screened.behaviours.iter().map(|it| file.locate(it.span)));
            self.files.push((file.path.clone(), screened));
        }
    }
}

/// A skill's README and a program's release notes tell people how to install it. The agent is not
/// sent there, and its own author needs no warning of it.
fn is_for_visitors(cx: &Context<'_>, behaviour: &Behaviour, file: &str) -> bool {
    use skillsift_screen::{Kind, Level};
    let name = path::name(file);
    matches!(behaviour.kind, Kind::DownloadAndRun | Kind::Persistence)
        && behaviour.level == Level::Warning
        && !cx.item.is_untrusted()
        && path::is_page(file)
        && file != &*cx.item.path
        && (name.starts_with("release-notes")
            || name.starts_with("README") && path::folder(file) == cx.item.folder())
        && !cx.document.text().contains(path::stem(file))
}
