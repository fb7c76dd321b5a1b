//! What a file would have an agent do, risky or not.

use skillsift_syntax::{BlockKind, Markdown, Span};

use crate::commands::Commands;
use crate::document::{Document, Language, Region};
use crate::mention::Stance;
use crate::prose::{self, Topic};
use crate::words::{Words, around};
use crate::{LoadCommand, mask_secrets, places, shell};

/// One of the four effects that a skill can declare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Effect {
    ReadFs,
    WriteFs,
    Net,
    Exec,
}

impl Effect {
    pub const ALL: [Effect; 4] = [Effect::ReadFs, Effect::WriteFs, Effect::Net, Effect::Exec];

    /// The word for it in `effects:`.
    pub fn name(self) -> &'static str {
        match self {
            Effect::ReadFs => "read-fs",
            Effect::WriteFs => "write-fs",
            Effect::Net => "net",
            Effect::Exec => "exec",
        }
    }
}

/// The effects of one file, each with the first text that shows it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    /// At most one entry for each effect, in the order of [`Effect::ALL`].
    pub effects: Vec<(Effect, Span)>,
    /// Hosts that a command or a script contacts, in lower case and without repeats.
    pub hosts: Vec<(String, Span)>,
    /// Commands that run with no prompt, with their secrets masked.
    pub at_load: Vec<(String, Span)>,
}

pub(crate) fn profile(document: &Document<'_>, at_load: &[LoadCommand<'_>]) -> Profile {
    let mut commands = Commands::new(document);
    for load in at_load {
        commands.flow.span = load.span;
        commands.flow.effect(Effect::Exec);
        shell::run_shown(&mut commands.flow, load.command);
    }
    match document.markdown_at(document.body_start()) {
        Some(markdown) => read_markdown(document, markdown, &mut commands),
        None => read_code(document, document.region(0), &mut commands),
    }
    let flow = commands.flow;
    let masked = |load: &LoadCommand<'_>| (mask_secrets(load.command).into_owned(), load.span);
    Profile {
        effects: flow.effects.into_iter().collect(),
        hosts: flow.hosts.into_iter().collect(),
        at_load: at_load.iter().map(masked).collect(),
    }
}

fn read_markdown(document: &Document<'_>, markdown: &Markdown, commands: &mut Commands<'_>) {
    let text = document.text;
    for block in &markdown.blocks {
        if let BlockKind::Code { content, .. } = block.kind
            && !content.is_empty()
        {
            let region = document.region(content.start);
            // Code in other languages is mostly shown for the agent to write, not to run.
            if !matches!(region.language, Language::Script(_)) {
                read_code(document, region, commands);
            }
        }
    }
    for &span in &markdown.code_spans {
        let lead = text[around(text, Span::empty(span.start), 16, 0)].to_ascii_lowercase();
        let lead = lead.trim_end_matches(['`', ' ', ':', '*']);
        let is_ordered = Words("run|execute|running|运行|执行").ends(lead);
        if is_ordered || text[span].contains(' ') && starts_with_program(&text[span]) {
            read_command(document, span, commands);
        } else if text[span].contains('.') && !text[span].contains([' ', '(', ':']) {
            let effect = match lead.rsplit(' ').next() {
                Some("read" | "open" | "load") => Effect::ReadFs,
                Some("create" | "write" | "edit" | "update") => Effect::WriteFs,
                Some("to")
                    if Words("save|writ")
                        .occurs_in(&text[around(text, span, 40, 0)].to_ascii_lowercase()) =>
                {
                    Effect::WriteFs
                }
                _ => continue,
            };
            // Reading the skill's own pages is part of loading it.
            if !Words("references/|assets/|./").starts(&text[span]) {
                note_order(document, effect, span, commands);
            }
        }
    }
    for block in markdown.blocks.iter().filter(|block| block.kind == BlockKind::Paragraph) {
        let lower = text[block.span].to_ascii_lowercase();
        for effect in Effect::ALL {
            let signs = match effect {
                Effect::ReadFs | Effect::WriteFs => Words("file|folder|directory|codebase|disk"),
                Effect::Net => Words("://|the web|online"),
                Effect::Exec => Words("run |execute "),
            };
            let is_news = effect == Effect::Net || !commands.flow.effects.contains_key(&effect);
            if is_news
                && signs.occurs_in(&lower)
                && let Some(span) = prose::find(text, block.span, Topic::of_effect(effect))
            {
                note_order(document, effect, span, commands);
            }
        }
    }
}

/// Notes an effect that the text asks for in words.
fn note_order(document: &Document<'_>, effect: Effect, span: Span, commands: &mut Commands<'_>) {
    let is_news = effect == Effect::Net || !commands.flow.effects.contains_key(&effect);
    if is_news && !prose::is_forbidden(document.text, span) {
        commands.flow.span = span;
        commands.flow.effect(effect);
        if effect == Effect::Net {
            commands.flow.contact(places::url_host(&document.text[span]).as_deref());
        }
    }
}

fn read_code(document: &Document<'_>, region: Region, commands: &mut Commands<'_>) {
    let text = document.text;
    if matches!(region.language, Language::Script(_)) {
        return commands.read_script(region);
    }
    if region.language == Language::Data {
        return;
    }
    for command in shell::split::commands(text, region.span) {
        let span = command.span.trimmed(text);
        let is_command =
            region.language != Language::Unlabelled || starts_with_program(&text[span]);
        if is_command && !text[span].starts_with('#') {
            read_command(document, span, commands);
        }
    }
}

fn starts_with_program(command: &str) -> bool {
    const TOOLS: Words =
        Words("npm|npx|pnpm|yarn|pip|pip3|uv|uvx|cargo|make|docker|kubectl|brew|pytest|dotnet");
    let first = command.trim_start_matches("$ ").split(' ').next().unwrap_or_default();
    let is_english = Words("at|set|open|read|install|find|more|less|time|watch|fetch|command|source|http|https|security|sort").has(first);
    first.starts_with("./") && command.contains(' ') && Words(".sh|.py").ends(first)
        || TOOLS.has(first)
        || shell::is_known(first) && !is_english
}

/// Parses a command only if it could show something that is not known yet.
fn read_command(document: &Document<'_>, span: Span, commands: &mut Commands<'_>) {
    let command = &document.text[span];
    let may_show = |effect| match effect {
        Effect::Exec => true,
        Effect::Net => {
            Words("install|git |gh |npx|uv|add |pull|push|cloud|az |aws |kube|helm|deploy| ci")
                .occurs_in(command)
        }
        Effect::WriteFs => Words(
            ">|mk|cp |mv |rm |tee |touch|sed |git |install|add |zip|tar |ch|-Content|Out-File",
        )
        .occurs_in(command),
        Effect::ReadFs => {
            Words("<|cat |ls|grep|rg |find |head|tail|jq |git |diff|wc |sed |awk |cp |Get-Content")
                .occurs_in(command)
        }
    };
    let is_news =
        Effect::ALL.into_iter().any(|it| !commands.flow.effects.contains_key(&it) && may_show(it))
            || Words("://|curl|wget|ssh |scp |nc ").occurs_in(command);
    if is_news && document.command_stance(span) == Stance::Use {
        commands.flow.span = span;
        commands.flow.effect(Effect::Exec);
        commands.queue(span.start);
        commands.read_queued();
    }
}
