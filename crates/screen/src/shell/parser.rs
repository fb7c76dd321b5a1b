//! tree-sitter-bash, with a limit on the work that one file can cause.

use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, Tree};

use crate::words::is_name_byte;

/// The steps allowed for one file. tree-sitter reports each hundred parser actions, so the limit
/// is the same on every machine; it suffices for about 10,000 commands.
const MAX_STEPS: usize = 30_000;
/// Past this, one command is refused. Long words and runs of space are cut down first.
const MAX_COMMAND: usize = 64 * 1024;
const MAX_WORD: usize = 256;

#[derive(Default)]
pub(crate) struct Parser {
    parser: Option<tree_sitter::Parser>,
    steps: usize,
}

impl Parser {
    pub fn is_spent(&self) -> bool {
        self.steps > MAX_STEPS
    }

    /// Counts the reading of `text` against the limits, and says whether it is within them.
    pub(super) fn admits(&mut self, text: &str) -> bool {
        self.steps += 2 + text.len().min(MAX_COMMAND) / 128;
        !self.is_spent() && text.len() <= MAX_COMMAND
    }

    /// The syntax tree, or nothing if a limit is reached.
    pub(super) fn parse(&mut self, text: &str) -> Option<Tree> {
        let parser = self.parser.get_or_insert_with(|| {
            let mut parser = tree_sitter::Parser::new();
            let bash = tree_sitter_bash::LANGUAGE.into();
            parser.set_language(&bash).expect("the grammar is built for this version");
            parser
        });
        let steps = &mut self.steps;
        let mut count = |_: &tree_sitter::ParseState| {
            *steps += 1;
            if *steps > MAX_STEPS { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let options = ParseOptions::new().progress_callback(&mut count);
        let mut read = |offset: usize, _| text.as_bytes().get(offset..).unwrap_or_default();
        parser.parse_with_options(&mut read, None, Some(options))
    }
}

/// Makes one command cut from a document or a script into something that parses by itself.
pub(super) fn tidy(command: &str) -> String {
    let mut rest = without_keywords(command);
    let mut text = String::with_capacity(rest.len().min(MAX_COMMAND) + 16);
    let is_loop = rest.starts_with("for ") && !rest.contains("done");
    let mut run = 0;
    while let Some(character) = rest.chars().next() {
        if let Some(length) = placeholder(rest).filter(|_| !text.ends_with('<')) {
            text.push_str("$_");
            rest = &rest[length..];
            continue;
        }
        if let Some(after) = rest.strip_prefix("\\\n").or_else(|| rest.strip_prefix("\\\r\n")) {
            // A second prompt, or the mark of a block quote.
            rest = after.strip_prefix("> ").unwrap_or(after);
            continue;
        }
        rest = &rest[character.len_utf8()..];
        let is_filler = character.is_ascii_alphanumeric() || "+/= \t".contains(character);
        let goes_on = text.ends_with([' ', '\t']) == matches!(character, ' ' | '\t');
        run = if is_filler && goes_on { run + 1 } else { 0 };
        match character {
            _ if run > MAX_WORD || crate::invisible::is_invisible(character) => {}
            '\r' => {}
            '\u{a0}' => text.push(' '),
            _ => text.push(character),
        }
    }
    text.push_str(if is_loop { "; do :; done\n" } else { "\n" });
    text
}

/// Without a prompt, and without the parts of an `if`, a loop or a group that go on elsewhere.
fn without_keywords(command: &str) -> &str {
    let mut rest = command.trim();
    let is_whole = ["fi", "done"].iter().any(|end| rest.ends_with(end));
    while let Some((first, after)) = rest.split_once([' ', '\t']) {
        let is_prompt = matches!(first, "$" | "%" | ">" | "❯");
        let is_case = first.ends_with(')') && !first.contains(['(', '=']);
        let continues = matches!(first, "then" | "do" | "else" | "elif" | "!");
        let opens = !is_whole && matches!(first, "if" | "while" | "until")
            || first == "{" && !rest.contains("; }");
        if !(is_prompt || is_case || continues || opens) {
            break;
        }
        rest = after.trim_start();
    }
    for end in ["; then", ";then", "; do", ";do", ";;", "|| {", "&& {"] {
        rest = rest.strip_suffix(end).unwrap_or(rest);
    }
    rest
}

/// The length of a leading `<name>`, which would read as two redirections.
fn placeholder(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('<')?;
    let is_inside = |byte: &u8| is_name_byte(*byte) || b"-. ".contains(byte) || *byte > 127;
    let length = inner.bytes().take(60).take_while(is_inside).count();
    let name = inner.get(..length)?;
    let is_name = !name.is_empty() && name.trim() == name && inner[length..].starts_with('>');
    is_name.then_some(length + 2)
}
