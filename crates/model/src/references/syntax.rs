//! The Markdown and shell syntax around a mention.

use skillsift_syntax::shell::{self, Fence, Quoting, Redirect, RedirectKind};
use skillsift_syntax::{BlockKind, Span, line_at};

use super::{Marker, Mention};
use crate::{File, path};

/// How far from a path its command is read.
const REACH: usize = 600;
/// A listing up to this size is read whole, for its here-documents.
const MAX_LISTING: usize = 8 << 10;
/// Options after which a program names the file that it writes.
const OUTPUT_OPTIONS: [&str; 4] = ["-o", "--out", "--output", "--output-file"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PathSyntax {
    /// A live link, image or definition.
    Link,
    /// Prose, or a code span of its own.
    Text,
    /// The first word of a command.
    Program,
    /// What an interpreter is told to run.
    Script,
    /// What `cat` prints, `cd` enters or `<` reads.
    Input,
    /// What a command writes, by `>`, `-o` or as the last word of `cp`.
    Output,
    /// Any other word of a command.
    Argument,
    /// Part of sample code or of a comment.
    Sample,
}

impl PathSyntax {
    pub fn of(file: &File<'_>, mention: &Mention<'_>) -> Self {
        let (text, at) = (file.text, mention.span.start);
        if at < file.markdown.start() {
            let line = command_line(text, Span::new(0, file.markdown.start()), at);
            let value = text[line].split_once("command:").map_or(&text[line], |(_, value)| value);
            let value = value.trim_start().trim_start_matches(['"', '\'']);
            return Self::in_command(text, Span::of(text, value), mention);
        }
        let markdown = file.markdown.get();
        if let Some(code) = markdown.code_span_at(at) {
            let is_alone = text[code].trim().trim_matches('"').len() <= mention.span.len() + 1;
            return match Self::in_command(text, command_line(text, code, at), mention) {
                _ if mention.marker == Marker::Link => Self::Sample,
                Self::Program if text[..code.start].ends_with("!`") => Self::Program,
                Self::Program if is_alone || !mention.may_be_script() => Self::Text,
                Self::Program if !text[mention.span.end..].starts_with([' ', '"']) => Self::Text,
                syntax => syntax,
            };
        }
        match markdown.block_at(at).map(|block| (block.kind, block.span)) {
            _ if file.markdown.is_in_comment(at) => Self::Sample,
            // A model reads the Markdown inside HTML, though a browser would not.
            Some((BlockKind::Html, _)) if mention.marker == Marker::Link => Self::Link,
            // To a parser, the fence that ends a sample with inner fences opens another block.
            Some((BlockKind::Code { .. }, span))
                if file.markdown.is_in_sample(span.start) && !file.markdown.is_in_sample(at) =>
            {
                if mention.marker == Marker::Link {
                    Self::Link
                } else {
                    Self::Text
                }
            }
            Some((BlockKind::Code { language, content, .. }, _)) => {
                match Fence::of(&text[language]) {
                    _ if matches!(here_document_reader(file, at), Some("cat" | "tee")) => {
                        Self::Sample
                    }
                    Some(fence) if !matches!(mention.marker, Marker::Link | Marker::Label) => {
                        Self::in_fence(text, (fence, content), mention)
                    }
                    _ => Self::Sample,
                }
            }
            _ if markdown.link_at(at).is_some_and(|link| link.destination.contains(at)) => {
                Self::Link
            }
            _ => Self::Text,
        }
    }

    /// A line of a plain fence that starts with `scripts/a.py` may be part of a listing, and one
    /// that starts with `./a.py` or goes on with an option is a command.
    fn in_fence(text: &str, (fence, code): (Fence, Span), mention: &Mention<'_>) -> Self {
        // A shell cannot start a module of source code, so such a line only names it.
        let is_module = matches!(path::extension(mention.name()), Some("ts" | "js"));
        let looks_run = fence != Fence::Plain && !is_module
            || mention.written.starts_with(['$', '~'])
            || mention.written.starts_with("./")
            || text[mention.span.end..].starts_with(" -");
        match Self::in_command(text, command_line(text, code, mention.span.start), mention) {
            Self::Program if !(looks_run && mention.may_be_script()) => Self::Argument,
            syntax => syntax,
        }
    }

    fn in_command(text: &str, line: Span, mention: &Mention<'_>) -> Self {
        // The first byte may be the `$` or the quote of a variable.
        let at = mention.span.end - 1;
        let script = shell::parse_in(text, line);
        let is_code = !text[line].starts_with(['<', '├', '│', '└'])
            && !["//", "import "].iter().any(|it| text[line].starts_with(it));
        let Some(command) =
            script.command_at(at).filter(|_| is_code || line.start == mention.span.start)
        else {
            return Self::Sample;
        };
        let holds = |word: &shell::Word| word.span.contains(at);
        if let Some(redirect) = command.redirects.iter().find(|it| holds(&it.target)) {
            return if redirect.kind == RedirectKind::Read { Self::Input } else { Self::Output };
        }
        // To a shell, `run("a.py")` opens a subshell.
        let before = text[line.start.min(mention.span.start)..mention.span.start]
            .trim_end_matches(['"', '\'']);
        let is_call =
            before.strip_suffix('(').is_some_and(|name| name.ends_with(char::is_alphanumeric));
        let words = command.unwrapped(text);
        let Some(index) = words.iter().position(holds) else { return Self::Argument };
        match &*shell::program_name(&text[words[0].span]) {
            _ if index == 0 && is_call => Self::Argument,
            _ if index == 0 => Self::Program,
            _ if command.script(text).is_some_and(holds) => Self::Script,
            _ if OUTPUT_OPTIONS.contains(&&text[words[index - 1].span]) => Self::Output,
            // With `2>/dev/null`, the author expects that it may be absent.
            "cat" | "cd" if command.redirects.iter().all(|it| it.descriptor != Some(2)) => {
                Self::Input
            }
            "pip" | "pip3" | "uv" if &text[words[index - 1].span] == "-r" => Self::Input,
            "mkdir" | "touch" | "tee" | "rm" => Self::Output,
            "cp" | "mv" | "ln" if index + 1 == words.len() => Self::Output,
            _ => Self::Argument,
        }
    }

    pub fn runs(self) -> bool {
        matches!(self, Self::Program | Self::Script)
    }
}

/// The program that is given the quoted here-document of a listing in which `at` lies.
pub fn here_document_reader<'t>(file: &File<'t>, at: usize) -> Option<&'t str> {
    let (text, block) = (file.text, file.markdown.get().block_at(at)?);
    let BlockKind::Code { content, .. } = block.kind else { return None };
    let may_be = content.len() <= MAX_LISTING && text.get(content.start..at)?.contains("<<");
    let script = may_be.then(|| shell::parse_in(text, content))?;
    let holds = |it: &Redirect| {
        it.kind == RedirectKind::HereDocument && it.target.quoting_at(at) == Quoting::Single
    };
    let command = script.command_at(at).filter(|command| command.redirects.iter().any(holds))?;
    command.unwrapped(text).first().map(|word| &text[word.span])
}

/// `line` without the `\`, or PowerShell's backtick, that joins the next to it.
fn without_joining_sign(line: &str) -> Option<&str> {
    line.strip_suffix('\\').or_else(|| line.strip_suffix(" `"))
}

/// The line of `code` that holds `at`, with the lines that are joined to it from above.
fn command_line(text: &str, code: Span, at: usize) -> Span {
    let from = text.floor_char_boundary(at.saturating_sub(REACH)).max(code.start).min(at);
    let near = &text[from..text.floor_char_boundary(at + REACH).min(code.end).max(at)];
    let mut line = line_at(near, at - from);
    while let Some(above) = without_joining_sign(near[..line.start].trim_end()) {
        line.start = line_at(near, above.len()).start;
    }
    // The marks of a block quote are no redirection.
    Span::of(text, near[line].trim_start_matches(['>', ' ']))
}

impl Mention<'_> {
    pub fn may_be_script(&self) -> bool {
        const ENDINGS: [&str; 11] =
            ["sh", "bash", "zsh", "py", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1"];
        path::extension(self.name()).is_none_or(|ending| ENDINGS.contains(&ending))
    }
}
