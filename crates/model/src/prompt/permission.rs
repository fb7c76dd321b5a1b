//! Whether a host that checks `!` commands lets one run.
//!
//! It asks three things in turn: can the line be read without running it, does it keep to the
//! project's files, and is each of its commands free or allowed by a rule.

use skillsift_hosts::{Decision, Role, ShellPolicy, Split, VariableMeaning};
use skillsift_syntax::shell::{
    self, Command, CompoundKind, PartKind, Quoting, RedirectKind, Script, Separator, Word,
};
use skillsift_syntax::{Node, Span};

use super::{Slot, SlotKind, slots};
use crate::tools::{ToolEntry, entries};
use crate::words::code;
use crate::words::matches_glob;
use crate::{Document, Target, Tree, setup};

/// A longer command is not judged.
const MAX_LINE: usize = 10_000;

/// Why a command is not run. The invocation is then aborted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A simple command that no rule matches.
    NoRule,
    /// Syntax whose effect shows only when it runs, such as `$(date)`.
    Opaque,
    /// A path outside the project.
    Outside,
    /// A redirection into a file.
    Writes,
    /// `cd` before `git`, which could run another repository's hooks.
    MovesBeforeGit,
}

impl Refusal {
    pub fn describe(&self, text: &str) -> String {
        let quoted = code(&text[self.span]);
        match self.cause {
            Cause::NoRule => format!("no rule allows {quoted}"),
            Cause::Opaque => format!("{quoted} cannot be checked before it runs"),
            Cause::Outside => format!("{quoted} is outside the project"),
            Cause::Writes => format!("{quoted} writes a file"),
            Cause::MovesBeforeGit => format!("{quoted} comes before `git`"),
        }
    }
}

/// What a project's settings add to a file's own rules.
#[derive(Debug, Default)]
pub struct ProjectRules {
    allowed: Vec<String>,
    /// Further folders that count as the project.
    folders: Vec<String>,
}

impl ProjectRules {
    pub fn of(tree: &Tree, target: &Target) -> Self {
        let mut found = Self::default();
        for file in
            target.project().into_iter().flat_map(|base| setup::files(tree, base, target.id()))
        {
            let allowed = file.setup.rules.iter().filter(|rule| rule.decision == Decision::Allow);
            found.allowed.extend(allowed.map(|rule| rule.text.clone()));
            if let Some(folders) =
                file.document().data().at(&["permissions", "additionalDirectories"])
            {
                found
                    .folders
                    .extend(folders.items().iter().filter_map(Node::string).map(Into::into));
            }
        }
        found
    }
}

/// What one file's `!` commands may do.
pub struct Permissions<'a> {
    text: &'a str,
    target: &'a Target,
    policy: &'static ShellPolicy,
    slots: Vec<Slot>,
    /// Each with its tool's name and its specifier.
    rules: Vec<(&'a str, Option<&'a str>)>,
    folders: &'a [String],
}

type Verdict = Result<(), Refusal>;

/// What a part of a word can become: `$(date)` a whole word, and so an option; in
/// `"today is $(date)"`, only text.
#[derive(Clone, Copy, PartialEq)]
enum Becomes {
    Word,
    Text,
}

fn refuse_if(holds: bool, span: Span, cause: Cause) -> Verdict {
    if holds { Err(Refusal { span, cause }) } else { Ok(()) }
}

fn has(list: &[String], name: &str) -> bool {
    list.iter().any(|entry| entry == name)
}

impl<'a> Permissions<'a> {
    pub fn of(target: &'a Target, document: &'a Document<'a>, settings: &'a ProjectRules) -> Self {
        let (text, keys) = (document.text(), target.profile.keys_for(Role::ApproveTools));
        let lists = keys.filter_map(|(name, _)| document.data().get(name));
        let own = lists.flat_map(|list| entries(text, list, Split::CommaOrSpace));
        let others = settings.allowed.iter().map(|text| ToolEntry { text, span: Span::default() });
        let rules = own.chain(others).map(|rule| (rule.name(), rule.specifier().map(str::trim)));
        let (policy, slots) = (&*target.profile.body.shell, slots(target, document));
        Self { text, target, policy, slots, rules: rules.collect(), folders: &settings.folders }
    }

    /// Why the command at `line` is not run. Arguments are taken to be given, and to be plain words.
    pub fn refusal(&self, line: Span) -> Option<Refusal> {
        if line.len() > MAX_LINE
            || self.rules.iter().any(|rule| matches!(rule, ("Bash", None | Some("" | "*"))))
        {
            return None;
        }
        let script = shell::parse_in(self.text, line);
        let commands = script.commands();
        if let Err(refusal) = self.check_syntax(&script, &commands) {
            let is_exact = self.specifiers("Bash").any(|rule| rule == self.text[line].trim());
            return (!is_exact).then_some(refusal);
        }
        let find = |name| commands.iter().find(|it| self.program(&it.words) == name);
        let moved = find("cd").filter(|it| it.words.get(1).is_none_or(|to| self.raw(to) != "."));
        if let Some(moved) = moved.filter(|_| find("git").is_some()) {
            return Some(Refusal { span: moved.span, cause: Cause::MovesBeforeGit });
        }
        let moved = moved.map_or(usize::MAX, |command| command.span.end);
        let check = |command: &&Command| {
            self.check_files(command, moved).and_then(|()| self.check_rules(command))
        };
        commands.iter().try_for_each(check).err()
    }

    /// The first command of the line that no rule allows, whatever else is wrong with the line.
    pub fn missing_rule(&self, line: Span) -> Option<Refusal> {
        let script = shell::parse_in(self.text, line);
        script.commands().into_iter().try_for_each(|command| self.check_rules(command)).err()
    }

    fn specifiers(&self, tool: &str) -> impl Iterator<Item = &'a str> {
        self.rules.iter().filter(move |rule| rule.0 == tool).filter_map(|rule| rule.1)
    }

    fn raw(&self, word: &Word) -> &'a str {
        &self.text[word.span]
    }

    fn program(&self, words: &[Word]) -> &'a str {
        words.first().map_or("", |word| self.raw(word).trim_matches(['"', '\'']))
    }

    /// What the host puts at `offset` before a shell sees it.
    fn slot_at(&self, offset: usize) -> Option<&Slot> {
        let found = self.slots.binary_search_by_key(&offset, |slot| slot.span.start);
        found.ok().map(|index| &self.slots[index]).filter(|it| !matches!(it.kind, SlotKind::Escape))
    }

    fn is_literal(&self, word: &Word) -> bool {
        let mut parts = word.parts.iter();
        parts.all(|part| part.kind == PartKind::Text || self.slot_at(part.span.start).is_some())
    }

    fn check_syntax(&self, script: &Script, all: &[&Command]) -> Verdict {
        for pipeline in &script.pipelines {
            for command in &pipeline.commands {
                let is_opaque = match command.compound.as_ref().map(|compound| compound.kind) {
                    Some(CompoundKind::If | CompoundKind::While | CompoundKind::For) => false,
                    Some(_) => true,
                    None => {
                        let program = self.program(&command.words);
                        let acts = |it: &Word| {
                            ["-exec", "-execdir", "-ok", "-delete"].contains(&self.raw(it))
                        };
                        has(&self.policy.opaque, program)
                            || command.words.first().is_some_and(|word| !self.is_literal(word))
                            || program == "find" && command.words.iter().any(acts)
                    }
                };
                let is_detached = pipeline.separator == Separator::Background;
                refuse_if(is_opaque || is_detached, command.span, Cause::Opaque)?;
                for word in command.all_words() {
                    let is_value = command.assignments.iter().any(|it| it.value.span == word.span);
                    let is_text = |part: &shell::Part| part.kind == PartKind::Text;
                    let is_alone = !is_value && !word.parts.iter().any(is_text);
                    for part in &word.parts {
                        let is_bare = !is_value && part.quoting == Quoting::Bare;
                        let becomes =
                            if is_alone || is_bare { Becomes::Word } else { Becomes::Text };
                        refuse_if(self.is_opaque(part, becomes, all)?, word.span, Cause::Opaque)?;
                    }
                    refuse_if(self.expands_braces(word), word.span, Cause::Opaque)?;
                }
                command.compound.iter().try_for_each(|it| self.check_syntax(&it.body, all))?;
            }
        }
        Ok(())
    }

    fn is_opaque(
        &self,
        part: &shell::Part,
        becomes: Becomes,
        all: &[&Command],
    ) -> Result<bool, Refusal> {
        let is_word = becomes == Becomes::Word;
        Ok(match &part.kind {
            _ if self.slot_at(part.span.start).is_some() => false,
            PartKind::Text => match part.quoting {
                Quoting::Escaped => &self.text[part.span] == " ",
                quoting => quoting == Quoting::AnsiC,
            },
            PartKind::Variable { name, .. } => {
                let name = &self.text[*name];
                let mut assigned = all.iter().flat_map(|command| &command.assignments);
                let is_output =
                    assigned.any(|it| &self.text[it.name] == name && !self.is_literal(&it.value));
                let is_known = is_output || has(&self.policy.known_variables, name);
                self.text[part.span].starts_with("${") || name != "HOME" && (is_word || !is_known)
            }
            PartKind::Substitution(script) => {
                is_word || self.check_syntax(script, all).map(|()| false)?
            }
            PartKind::Arithmetic | PartKind::Placeholder => false,
            PartKind::ProcessOutput(_) | PartKind::ProcessInput(_) | PartKind::Array(_) => true,
        })
    }

    /// `{a,b}` and `@{u}..HEAD` look like brace expansion; `@{u}` and `'{a,b}'` do not.
    fn expands_braces(&self, word: &Word) -> bool {
        let raw = self.raw(word);
        let is_bare = |at: usize| {
            let at = word.span.start + at;
            word.quoting_at(at) == Quoting::Bare && !self.text[..at].ends_with('$')
        };
        let first = raw.match_indices('{').find(|(at, _)| is_bare(*at));
        first.is_some_and(|(at, _)| raw[at..].contains(',') || raw[at..].contains(".."))
    }

    /// After `moved`, the offset of a `cd`, nothing is known of where `..` leads.
    fn check_files(&self, command: &Command, moved: usize) -> Verdict {
        for redirect in &command.redirects {
            let is_file = self.raw(&redirect.target) != "/dev/null";
            match redirect.kind {
                RedirectKind::Write | RedirectKind::Append | RedirectKind::ReadWrite => {
                    let is_allowed = self.specifiers("Edit").next().is_some();
                    refuse_if(is_file && !is_allowed, redirect.span, Cause::Writes)?;
                }
                RedirectKind::Read if is_file => self.check_path(&redirect.target, moved)?,
                _ => {}
            }
        }
        let words = command.unwrapped_if(self.text, |it| has(&self.policy.wrappers, it.name));
        let program = self.program(words);
        if !has(&self.policy.confined, program) {
            return Ok(());
        }
        // The `/` of `cut -d /` and the `5` of `grep -A 5` are values of options.
        let operands = words.windows(2).filter(|pair| {
            let [option, word] = [&pair[0], &pair[1]].map(|word| word.value(self.text));
            let is_value = option.starts_with('-') && (word.len() == 1 && word != "~")
                || option.starts_with('-') && word.bytes().all(|byte| byte.is_ascii_digit())
                || program == "find" && option.starts_with('-');
            !word.starts_with('-') && !is_value
        });
        let mut paths = operands.skip(usize::from(has(&self.policy.scripted, program)));
        paths.try_for_each(|pair| self.check_path(&pair[1], moved))
    }

    fn check_path(&self, word: &Word, moved: usize) -> Verdict {
        let path = word.value(self.text);
        let start = word.parts.first().map_or(word.span.start, |part| part.span.start);
        let (is_outside, from_root) = match self.slot_at(start).map(|slot| slot.kind) {
            Some(SlotKind::Variable(variable)) => {
                let is_outside = match variable.means {
                    Some(VariableMeaning::SkillFolder) => {
                        self.target.root_match.is_some() && self.target.project().is_none()
                    }
                    _ => variable.package_only,
                };
                (is_outside, format!("/{path}"))
            }
            _ if path.starts_with('/') => (true, format!("/{path}")),
            _ => {
                let climbs = path.split('/').any(|name| name == "..") && start < moved;
                let in_home = self.raw(word).starts_with('~') || path.starts_with("$HOME");
                (climbs || in_home, path.replacen("$HOME", "~", 1))
            }
        };
        let covers = |rule: &str| {
            rule == "//**" || matches_glob(rule, &from_root) || rule == format!("{from_root}/**")
        };
        let is_in = |folder: &String| crate::path::is_within(&path, folder.trim_end_matches('/'));
        let mut rules = self.specifiers("Read").filter(|rule| !rule.starts_with(".."));
        let is_allowed = rules.any(covers) || self.folders.iter().any(is_in);
        refuse_if(is_outside && !is_allowed, word.span, Cause::Outside)
    }

    fn check_rules(&self, command: &Command) -> Verdict {
        let Some(last) = command.words.last() else { return Ok(()) };
        let is_harmless = |name: Span| has(&self.policy.harmless_settings, &self.text[name]);
        let settings = command.assignments.iter().map(|it| it.name);
        let setting = settings
            .filter(|it| it.start < command.words[0].span.start)
            .find(|it| !is_harmless(*it));
        let inner = command.unwrapped_if(self.text, |it| has(&self.policy.wrappers, it.name));
        let wrapping = &command.words[..command.words.len() - inner.len()];
        let has_options = |name| {
            let mut own = wrapping.iter().map(|it| self.raw(it)).skip_while(|it| *it != name);
            own.any(|word| word.starts_with('-'))
        };
        let inner = if has_options("xargs") { &command.words[..] } else { inner };
        let start = setting.map_or(inner.first().unwrap_or(last).span.start, |name| name.start);
        let span = Span::new(start, last.span.end);
        let is_permitted = match setting {
            Some(_) => self.specifiers("Bash").any(|rule| permits(rule, &self.text[span])),
            None => {
                let is_plain = |name: &str| ["command", "builtin", "timeout"].contains(&name);
                let plain = command.unwrapped_if(self.text, |it| is_plain(it.name));
                self.is_free(plain) && !has_options("timeout")
                    || self.is_allowed(inner)
                    || self.is_allowed(&command.words)
            }
        };
        refuse_if(!is_permitted, span, Cause::NoRule)
    }

    fn is_free(&self, words: &[Word]) -> bool {
        let (program, arguments) = (self.program(words), words.get(1..).unwrap_or_default());
        let values: Vec<_> = arguments.iter().map(|word| word.value(self.text)).collect();
        self.policy.free.get(program).is_some_and(|pattern| pattern.matches(&values.join(" ")))
            && (program != "git" || arguments.iter().all(|word| self.is_literal(word)))
    }

    /// A rule is compared with the words as they are written, but for quotes around the program.
    fn is_allowed(&self, words: &[Word]) -> bool {
        let mut written: Vec<_> = words.iter().map(|word| self.raw(word)).collect();
        let quoted = written.join(" ");
        written.iter_mut().take(1).for_each(|first| *first = self.program(words));
        let bare = written.join(" ");
        let has_wide_gap = words.windows(2).any(|pair| pair[1].span.start > pair[0].span.end + 1);
        let mut rules = self.specifiers("Bash").filter(|rule| rule.contains('*') || !has_wide_gap);
        rules.any(|rule| permits(rule, &quoted) || permits(rule, &bare))
    }
}

fn permits(rule: &str, command: &str) -> bool {
    if let Some(head) = rule.strip_suffix(":*") {
        return command.strip_prefix(head).is_some_and(|it| it.is_empty() || it.starts_with(' '));
    }
    matches_glob(rule, command) || rule.strip_suffix(" *") == Some(command)
}
