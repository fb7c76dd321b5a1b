//! Rules about what a package tells an agent to do.

mod agentty;
mod at_load;
mod behaviours;
mod blanket_shell;
mod coverage;
mod links;
mod memo;
mod profile;
mod undeclared_effect;

use std::io;
use std::sync::Arc;

use skillsift_hosts::{Format, HostId};
use skillsift_screen::{LoadCommand, Screened, Source};

pub use coverage::{BUNDLED_EXECUTABLE, NOT_SCREENED};
pub use memo::Memo;
pub use profile::{Effect, NotScreened, Profile};

use crate::{Context, File, Location, Rule, path};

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
    at_load::RUNS_AT_LOAD,
    links::LINK_LEAVES_PACKAGE,
    BUNDLED_EXECUTABLE,
    NOT_SCREENED,
    undeclared_effect::UNDECLARED_EFFECT,
    agentty::AGENTTY_VERDICT,
];

/// What has been seen of one item so far.
#[derive(Default)]
pub(super) struct Screening {
    /// Only files with something in them, each with the places of its behaviours.
    files: Vec<(Arc<str>, Screened)>,
    locations: Vec<Location>,
    profile: Profile,
    infers_effects: bool,
    folder: String,
    memo: Option<Arc<Memo>>,
}

impl Screening {
    pub(super) fn main_file(&mut self, cx: &mut Context<'_>) {
        self.infers_effects = cx.profile.is_some() || undeclared_effect::applies(cx);
        self.memo = cx.tree.memo.clone();
        self.folder = cx.item.folder().to_owned();
        let commands = at_load::commands(cx);
        let at_load: Vec<_> =
            commands.iter().map(|it| LoadCommand { span: it.span, command: &it.command }).collect();
        let is_markdown = cx.document.format == Format::Markdown;
        let name = if is_markdown { "SKILL.md" } else { path::name(&cx.item.path) };
        self.screen_as(name, &cx.document.file, &at_load);
        blanket_shell::check(cx);
        at_load::report(cx, &commands, self.files.first().map(|(_, screened)| screened));
    }

    /// Deals with a bundled file that is binary or UTF-16, and says whether it was one.
    pub(super) fn take_unless_utf8(&mut self, path: &str, bytes: &[u8]) -> bool {
        // Windows PowerShell saves scripts as UTF-16, and runs them so.
        if bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF") {
            self.bundled_file(&File::new(path, &encoding_rs::UTF_8.decode(bytes).0, 0));
            return true;
        }
        coverage::opaque(path, bytes).map(|it| self.profile.not_screened.push(it)).is_some()
    }

    pub(super) fn bundled_file(&mut self, file: &File<'_>) {
        let name = path::below(&file.path, &self.folder).unwrap_or(path::name(&file.path));
        self.screen_as(name, file, &[]);
    }

    pub(super) fn unread_file(&mut self, path: &str, error: &io::Error) {
        self.profile.not_screened.push(coverage::unread(path, error.kind()));
    }

    /// Weighs the whole package, and reports what in `cx.bundle` is no regular file.
    pub(super) fn finish(mut self, cx: &mut Context<'_>) {
        links::check(cx, &mut self);
        coverage::report(cx, &mut self.profile.not_screened);

        let mut files: Vec<_> = self.files.iter_mut().map(|(path, file)| (&**path, file)).collect();
        skillsift_screen::combine(&mut files);
        let mut verdicts =
            if cx.hosts().contains(HostId::Agentty) { agentty::verdicts(cx) } else { Vec::new() };
        let found = self.files.into_iter().flat_map(|(_, file)| file.behaviours);
        for (behaviour, location) in found.zip(self.locations) {
            if behaviour.kind == skillsift_screen::Kind::Unreadable {
                let reason = behaviour.message.clone();
                let path = location.path.to_string();
                self.profile.not_screened.push(NotScreened { path, reason, may_run: true });
            }
            let verdict = agentty::take_same(&mut verdicts, &behaviour, &location, cx);
            let finding = behaviours::report(cx, behaviour, location);
            verdict.inspect(|verdict| verdict.add_to(finding));
        }
        verdicts.iter().for_each(|verdict| verdict.report(cx));

        undeclared_effect::check(cx, &self.profile);
        if let Some(profile) = &mut cx.profile {
            *profile = self.profile;
        }
    }

    fn screen_as(&mut self, name: &str, file: &File<'_>, at_load: &[LoadCommand<'_>]) {
        let source = Source { name, text: file.text, markdown: Some(&file.markdown), at_load };
        let memo = self.memo.as_ref().filter(|_| at_load.is_empty());
        let screen = || skillsift_screen::screen(&source);
        let screened = memo
            .map_or_else(screen, |memo| memo.screened.get(&file.path, (name, file.text), screen));
        if screened != Screened::default() {
            self.locations.extend(screened.behaviours.iter().map(|it| file.locate(it.span)));
            self.files.push((file.path.clone(), screened));
        }
        if self.infers_effects {
            let known: Vec<_> = self.profile.effects.iter().map(|(effect, _)| *effect).collect();
            let profile = || skillsift_screen::profile(&source, &known);
            let input = (name, file.text, &known);
            self.profile.add(
                file,
                memo.map_or_else(profile, |memo| memo.profiles.get(&file.path, input, profile)),
            );
        }
    }
}
