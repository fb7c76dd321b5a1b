//! The Markdown and shell syntax around a mention.

use skillsift_syntax::{BlockKind, Span, line_before};

use super::{Marker, Mention};
use crate::{File, path};

/// How far back on its line the command of a path is looked for.
const REACH: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// A live link, image or definition.
    Link,
    /// A code span of its own.
    Code,
    Prose,
    /// The first word of a command.
    Program,
    /// What an interpreter is told to run.
    Script,
    /// Any other word of a command.
    Argument,
    /// Part of a listing, of sample code or of an HTML comment.
    Sample,
}

pub fn is_shell(language: &str) -> bool {
    const SHELLS: [&str; 11] =
        ["", "bash", "sh", "shell", "zsh", "console", "powershell", "pwsh", "cmd", "text", "!"];
    SHELLS.iter().any(|shell| shell.eq_ignore_ascii_case(language))
}

impl Form {
    pub fn of(file: &File<'_>, mention: &Mention<'_>) -> Self {
        let (text, at) = (file.text, mention.span.start);
        let before = mention.line_before(text);
        if at < file.markdown.start() {
            return Self::in_command(before);
        }
        let markdown = file.markdown.get();
        if let Some(code) = markdown.code_span_at(at) {
            let inside = &before[before.len().saturating_sub(at - code.start)..];
            let has_arguments =
                code.end > mention.span.end + 1 && text[mention.span.end..].starts_with([' ', '"']);
            return match Self::in_command(inside) {
                _ if mention.marker == Marker::Link => Self::Sample,
                Self::Program if text[..code.start].ends_with("!`") => Self::Program,
                Self::Program if !(has_arguments && mention.may_be_script()) => Self::Code,
                form => form,
            };
        }
        let is_comment =
            |span: &Span| span.contains(at) && text[*span].trim_start().starts_with("<!--");
        let inline = markdown.inline_html.partition_point(|span| span.end <= at);
        if markdown.inline_html.get(inline).is_some_and(is_comment) {
            return Self::Sample;
        }
        match markdown.block_at(at).map(|block| (block.kind, block.span)) {
            Some((BlockKind::Code { language, .. }, _)) => {
                Self::in_fence(text, &text[language], mention)
            }
            Some((BlockKind::Html, span)) if is_comment(&span) => Self::Sample,
            _ if mention.marker == Marker::Link => Self::Link,
            _ if before.ends_with('`') => Self::Code,
            _ if Self::in_command(before) == Self::Script => Self::Script,
            _ => Self::Prose,
        }
    }

    fn in_fence(text: &str, language: &str, mention: &Mention<'_>) -> Self {
        if !is_shell(language) || matches!(mention.marker, Marker::Link | Marker::Label) {
            return Self::Sample;
        }
        let form = Self::in_command(mention.line_before(text));
        // A path that starts a line of a plain fence may be part of a listing.
        let looks_run = !matches!(language, "" | "text")
            || mention.written.starts_with(['$', '~'])
            || mention.written.starts_with("./")
            || text[mention.span.end..].starts_with(" -");
        let goes_on = text[..mention.span.start].trim_end_matches('"').trim_end().ends_with('\\');
        if form == Self::Program && (goes_on || !looks_run || !mention.may_be_script()) {
            Self::Argument
        } else {
            form
        }
    }

    /// The part that a path plays in a command, given what precedes it.
    pub fn in_command(before: &str) -> Self {
        let before = before.trim_end_matches(['"', '\'', '\\', '@']);
        let command = before.rsplit(['|', ';', '&', '(', '`']).next().unwrap_or(before);
        let command = command.split_once("command:").map_or(command, |(_, value)| value);
        if command.ends_with('=') {
            return Self::Argument;
        }
        let words = command.split_whitespace().rev().map(|word| word.trim_matches(['"', '\'']));
        let mut flags = 0;
        for word in words {
            match path::name(word).trim_end_matches(".exe") {
                "python" | "python3" | "py" | "node" | "bash" | "sh" | "zsh" | "bun" | "tsx"
                | "ts-node" | "ruby" | "perl" | "php" | "pwsh" | "powershell" | "Rscript"
                | "source" | "osascript" | "swift" => return Self::Script,
                "run"
                    if ["uv ", "deno ", "bun ", "go ", "pipx "]
                        .iter()
                        .any(|tool| command.contains(tool)) =>
                {
                    return Self::Script;
                }
                "" | "$" | "sudo" | "exec" => {}
                _ if word.starts_with('-') => flags += 1,
                _ if word.contains('=') => {}
                _ => return Self::Argument,
            }
        }
        if flags == 0 { Self::Program } else { Self::Argument }
    }

    pub fn runs(self) -> bool {
        matches!(self, Self::Program | Self::Script)
    }
}

impl Mention<'_> {
    pub fn may_be_script(&self) -> bool {
        path::extension(self.name()).is_none_or(|ending| {
            matches!(
                ending,
                "sh" | "bash" | "zsh" | "py" | "js" | "mjs" | "cjs" | "rb" | "pl" | "ps1"
            )
        })
    }

    /// The nearest part of its line before it.
    pub fn line_before<'t>(&self, text: &'t str) -> &'t str {
        line_before(text, self.span.start, REACH)
    }
}
