//! Infers the effects of a file and the servers that it contacts.
//!
//! Only the first evidence of each effect is kept, so text is read closely only while a cheap sign
//! says that it may show something new.

use std::collections::BTreeMap;

use memchr::memmem;
use skillsift_syntax::shell::{Fence, logical_lines};
use skillsift_syntax::{BlockKind, Markdown, Span};

use crate::code::flow::Flow;
use crate::code::{script, shell};
use crate::commands::Commands;
use crate::document::{Dialect, Document, Language, Region};
use crate::topic::Topic;
use crate::triggers::{Capability, Check, Hit};
use crate::words::{Words, around, clip, line_near, rough_words};
use crate::{Behaviour, Effect, Level, LoadCommand, Profile, places, prose};

/// How often one sign is looked into before the rest of its occurrences are taken to be alike.
const MAX_TRIES: usize = 12;
/// How many servers the profile of one file lists.
const MAX_LISTED: usize = 1000;

struct Inference<'a> {
    document: &'a Document<'a>,
    commands: Commands<'a>,
}

/// The effects and the servers of a file, each with its first evidence.
pub(crate) struct Inferred {
    effects: BTreeMap<Effect, Span>,
    contacts: BTreeMap<String, Span>,
}

/// `screened` is what screening has read of the file, from these `hits`.
pub(crate) fn infer(
    screened: &Commands<'_>,
    hits: &[Hit],
    at_load: &[LoadCommand<'_>],
    known: &[Effect],
) -> Inferred {
    let document = screened.document;
    let mut inference = Inference { document, commands: Commands::new(document) };
    let flow = &mut inference.commands.flow;
    known.iter().for_each(|effect| flow.effect(*effect));
    for load in at_load {
        flow.span = load.span;
        flow.effect(Effect::Exec);
        shell::run_shown(flow, load.command);
    }
    // Servers need values to be followed through a script. For effects, single lines will do.
    match document.language {
        Language::Prose => inference.read_page(),
        Language::Script(dialect) if !hits.iter().any(uses_network) => {
            inference.read_script_lines(dialect)
        }
        Language::Script(_) if screened.has_read_script(document.region(0)) => {
            flow.effects.extend(&screened.flow.effects);
            flow.contacts.extend(screened.flow.contacts.clone());
        }
        Language::Script(_) => inference.commands.read_script(document.region(0)),
        _ => inference.read_shell(document.region(0)),
    }
    let Flow { mut effects, contacts, .. } = inference.commands.flow;
    effects.retain(|effect, _| !known.contains(effect));
    Inferred { effects, contacts: contacts.into_iter().take(MAX_LISTED).collect() }
}

fn uses_network(hit: &Hit) -> bool {
    matches!(
        hit.trigger().check,
        Check::Script(Capability::Network | Capability::Socket)
            | Check::Source(Capability::Network)
    )
}

impl Inferred {
    /// Adds what the `behaviours` of a `flow` do, so that a profile never says less than the findings.
    pub fn with(self, behaviours: &[Behaviour], flow: &Flow) -> Profile {
        let Self { mut effects, mut contacts } = self;
        let mut reached: Vec<_> =
            flow.contacts.iter().map(|(server, span)| (span.start, server)).collect();
        reached.sort_unstable();
        for behaviour in behaviours.iter().filter(|it| it.level > Level::Note) {
            let span = behaviour.span;
            for effect in behaviour.kind.effects() {
                effects.entry(*effect).or_insert(span);
            }
            let inside = reached[reached.partition_point(|it| it.0 < span.start)..]
                .iter()
                .take_while(|it| it.0 < span.end);
            for server in inside
                .map(|it| it.1.clone())
                .chain(behaviour.address.as_deref().and_then(places::server_of))
            {
                contacts.entry(server).or_insert(span);
            }
        }
        Profile { effects: effects.into_iter().collect(), contacts: contacts.into_iter().collect() }
    }
}

impl Inference<'_> {
    fn lacks(&self, effect: Effect) -> bool {
        !self.commands.flow.effects.contains_key(&effect)
    }

    /// A reference page counts with its shell blocks only: the rest of it mostly explains.
    fn read_page(&mut self) {
        let document = self.document;
        if document.is_reference() && !self.is_worth_parsing() {
            return;
        }
        let Some(markdown) = document.markdown_at(document.body_start()) else { return };
        for block in &markdown.blocks {
            if let BlockKind::Code { content, .. } = block.kind
                && !content.is_empty()
            {
                self.read_shell(document.region(content.start));
            }
        }
        if !document.is_reference() {
            self.read_code_spans(markdown);
            Effect::ALL.into_iter().for_each(|effect| self.read_orders(effect));
        }
    }

    /// Whether the page has a shell block, and a block that may show something new.
    fn is_worth_parsing(&self) -> bool {
        let text = self.document.text;
        let fences: Vec<_> = memmem::find_iter(text.as_bytes(), "```").collect();
        let ends = fences.iter().copied().skip(1).chain([text.len()]);
        let blocks = fences.iter().zip(ends).map(|(at, end)| &text[at + 3..end]);
        let is_shell = |block: &str| {
            let label = clip(block, 16).split(char::is_whitespace).next();
            label.and_then(Fence::of).is_some_and(|fence| fence != Fence::Plain)
        };
        let mut read =
            blocks.clone().filter(|it| is_shell(it) || it.lines().take(4).any(starts_with_program));
        blocks.clone().any(is_shell) && read.any(|block| self.may_show_more(block))
    }

    /// A cheap test of any number of commands.
    fn may_show_more(&self, commands: &str) -> bool {
        self.lacks(Effect::Exec) || self.is_promising(commands, rough_words(commands), || true)
    }

    fn is_promising<'t>(
        &self,
        commands: &str,
        mut words: impl Iterator<Item = &'t str>,
        is_new_server: impl Fn() -> bool,
    ) -> bool {
        let may_show = |word: &str| match word {
            "curl" | "wget" | "ssh" | "scp" | "nc" | "clone" | "irm" | "iwr"
            | "Invoke-RestMethod" | "Invoke-WebRequest" => {
                self.lacks(Effect::Net) || is_new_server()
            }
            _ => effects_of(word).iter().any(|effect| self.lacks(*effect)),
        };
        let redirects = || [" > ", " >> "].iter().any(|sign| commands.contains(sign));
        words.any(may_show) || self.lacks(Effect::WriteFs) && redirects()
    }

    fn read_code_spans(&mut self, markdown: &Markdown) {
        let text = self.document.text;
        for &span in &markdown.code_spans {
            let code = &text[span];
            let lead = text[around(text, Span::empty(span.start), 16, 0)]
                .trim_end_matches(['`', ' ', ':', '*']);
            let verb = lead.rsplit([' ', '\n', '*']).next().unwrap_or(lead);
            let effect = match verb {
                "run" | "Run" | "execute" | "Execute" | "running" => Effect::Exec,
                _ if Words("运行|执行").ends(verb)
                    || code.contains(' ') && starts_with_program(code) =>
                {
                    Effect::Exec
                }
                "read" | "Read" | "open" | "Open" => Effect::ReadFs,
                "create" | "Create" | "write" | "Write" | "edit" | "Edit" | "update" | "Update" => {
                    Effect::WriteFs
                }
                "to" if Words("ave |rite ").occurs_in(&text[around(text, span, 40, 0)]) => {
                    Effect::WriteFs
                }
                _ => continue,
            };
            // Reading the skill's own pages is part of loading it.
            let is_file = code.contains('.')
                && !code.contains([' ', '(', ':', '{'])
                && !Words("references/|reference/|assets/|./|../").starts(code);
            // A slash command or another skill's name is run by the host, not by a shell.
            let is_command = !code.starts_with('/')
                && (code.contains([' ', '/', '.']) || starts_with_program(code));
            if effect == Effect::Exec {
                if is_command {
                    self.read_command(span);
                }
            } else if is_file && self.lacks(effect) {
                self.note_order(effect, span);
            }
        }
    }

    /// Looks for an order in words near each noun that follows one of the effect's verbs.
    fn read_orders(&mut self, effect: Effect) {
        let (nouns, verbs) = match effect {
            Effect::ReadFs => {
                ("file|folder|directory|codebase", "ead |pen |oad |can |nspect |arse |earch ")
            }
            Effect::WriteFs => (
                "file|folder|directory|disk",
                "rite |ave |reate |dit |odify |pdate |elete |enerate |ppend ",
            ),
            Effect::Net => (
                " http|the web|online",
                "etch|ownload|all |uery |crape |end |ost |pload |earch |POST",
            ),
            Effect::Exec => ("script|command|tests", "un |xecute "),
        };
        let text = self.document.text;
        let places = Words(nouns).iter().flat_map(|noun| memmem::find_iter(text.as_bytes(), noun));
        let has_verb =
            |at: &usize| Words(verbs).occurs_in(&text[around(text, Span::empty(*at), 36, 1)]);
        let mut places = places.filter(has_verb).take(MAX_TRIES);
        while (effect == Effect::Net || self.lacks(effect))
            && let Some(at) = places.next()
        {
            let line = line_near(text, at, 120);
            if self.document.region(at).language == Language::Prose
                && at >= self.document.body_start()
                && let Some(span) = prose::find(text, line, Topic::of_effect(effect))
            {
                self.note_order(effect, span);
            }
        }
    }

    /// Notes an effect that the text asks for in words.
    fn note_order(&mut self, effect: Effect, span: Span) {
        let (text, flow) = (self.document.text, &mut self.commands.flow);
        if !self.document.is_forbidden(span) {
            flow.span = span;
            flow.effect(effect);
            if effect == Effect::Net {
                flow.contact(places::url_server(&text[span]).as_deref());
            }
        }
    }

    fn read_script_lines(&mut self, dialect: Dialect) {
        let text = self.document.text;
        let signs = [
            (Effect::ReadFs, "open(|.read_|readFile|readdir|listdir|glob("),
            (Effect::WriteFs, "open(|.write_|writeFile|mkdir|makedirs|.save(|shutil.|.to_csv"),
            (Effect::Exec, "subprocess.|os.system|execSync|spawn|execFile|exec("),
        ];
        for (effect, signs) in signs {
            let found = Words(signs)
                .iter()
                .flat_map(|sign| memmem::find_iter(text.as_bytes(), sign).take(MAX_TRIES));
            for line in found.map(|at| line_near(text, at, 200)) {
                if !self.lacks(effect) {
                    break;
                }
                script::run(&mut self.commands.flow, text, line, dialect);
            }
        }
    }

    /// Code in other languages is mostly shown for the agent to write, not to run.
    fn read_shell(&mut self, region: Region) {
        if matches!(region.language, Language::Data | Language::Script(_)) {
            return;
        }
        let text = self.document.text;
        let is_unlabelled = region.language == Language::Unlabelled;
        let block = &text[region.span];
        if is_unlabelled && !block.lines().take(3).any(starts_with_program)
            || !self.may_show_more(block)
        {
            return;
        }
        for command in logical_lines(text, region.span) {
            let span = command.span.trimmed(text);
            if !text[span].starts_with('#') && (!is_unlabelled || starts_with_program(&text[span]))
            {
                self.read_command(span);
            }
        }
    }

    /// Reads a command if it could show something new, and keeps that unless it is only mentioned.
    fn read_command(&mut self, span: Span) {
        let command = &self.document.text[span];
        let flow = &self.commands.flow;
        let is_new_server = || {
            places::url_server(command).is_none_or(|server| {
                !flow.contacts.contains_key(&server) && !places::is_local(&server)
            })
        };
        let is_promising = self.is_promising(command, rough_words(command).take(40), is_new_server);
        if !is_promising && !self.lacks(Effect::Exec) {
            return;
        }
        let known = (flow.effects.clone(), flow.contacts.len());
        self.commands.flow.span = span;
        self.commands.flow.effect(Effect::Exec);
        if is_promising {
            self.commands.read_at(span.start, 0);
        }
        let flow = &mut self.commands.flow;
        let is_news = (flow.effects.len(), flow.contacts.len()) != (known.0.len(), known.1);
        if is_news && self.document.is_forbidden(span) {
            flow.effects = known.0;
            flow.contacts.retain(|_, evidence| !evidence.overlaps(span));
        }
    }
}

/// The effects that a command with this word in it may have, besides running.
fn effects_of(word: &str) -> &'static [Effect] {
    match word {
        "git" | "cp" | "mv" | "sed" | "tar" | "zip" => &[Effect::ReadFs, Effect::WriteFs],
        "cat" | "ls" | "grep" | "rg" | "find" | "diff" | "wc" | "jq" | "Get-Content" => {
            &[Effect::ReadFs]
        }
        "mkdir" | "rm" | "tee" | "touch" | "unzip" | "chmod" | "Set-Content" | "Out-File" => {
            &[Effect::WriteFs]
        }
        "install" | "add" | "ci" | "sync" | "pull" => &[Effect::Net, Effect::WriteFs],
        "gh" | "npx" | "uvx" | "bunx" | "push" | "fetch" | "publish" | "gcloud" | "az" | "aws"
        | "bq" | "kubectl" | "helm" | "terraform" | "firebase" | "vercel" | "rsync" => {
            &[Effect::Net]
        }
        _ => &[],
    }
}

fn starts_with_program(command: &str) -> bool {
    const TOOLS: Words = Words(
        "npm|npx|pnpm|yarn|pip|pip3|uv|uvx|cargo|make|docker|kubectl|brew|pytest|dotnet|python3",
    );
    let first = command.trim_start().trim_start_matches("$ ").split(' ').next().unwrap_or_default();
    first.starts_with("./") && Words(".sh|.py").ends(first)
        || TOOLS.has(first)
        || first.starts_with(|c: char| c.is_ascii_lowercase())
            && shell::is_known(first)
            && !shell::is_also_english(first)
}
