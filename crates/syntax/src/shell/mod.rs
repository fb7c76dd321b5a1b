//! The one reader of shell: commands, words, redirections and substitutions, each with its span.
//!
//! It reads what people write in documents as well as what a shell accepts. A prompt is skipped,
//! `<name>` is a placeholder, a quote that never closes is an apostrophe, and half of an `if` or a
//! loop gives the commands that are there. So there are no errors, only a tree.

mod commands;
mod programs;
mod words;

use std::borrow::Cow;

pub use programs::{Fence, Interpreter, Source, Wrapper, program_name};

use crate::Span;

/// Reads all of `text`.
pub fn parse(text: &str) -> Script {
    parse_in(text, Span::new(0, text.len()))
}

/// Reads `region`. Spans in the result are ranges of `text`.
pub fn parse_in(text: &str, region: Span) -> Script {
    commands::Parser::new(text, region).script()
}

/// Cuts `region` into the lines that a shell would read at once, without keeping a tree.
pub fn logical_lines(text: &str, region: Span) -> Vec<LogicalLine> {
    commands::Parser::new(text, region).logical_lines()
}

/// A line, with those that continue it and its here-documents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LogicalLine {
    pub span: Span,
    /// Where the first here-document begins, or else the end.
    pub here_document: usize,
    /// The name of the function in whose body all of it lies.
    pub function: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Script {
    pub pipelines: Vec<Pipeline>,
    /// Whether some of it nests past all honest need, and was passed over. Set on the outermost.
    pub is_too_deep: bool,
    /// Whether a quote was taken for text because it never closes. Set on the outermost.
    pub has_unclosed_quote: bool,
}

/// Commands joined by `|`. There is at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pipeline {
    pub commands: Vec<Command>,
    pub separator: Separator,
}

/// What follows a pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Separator {
    /// `;`, a new line, or nothing.
    End,
    And,
    Or,
    Background,
}

/// A simple command, which has words, or a compound one. Both can have redirections.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Command {
    /// Without the body of a here-document.
    pub span: Span,
    /// Those before the program, and those that `export`, `local` or `declare` is given.
    pub assignments: Vec<Assignment>,
    pub words: Vec<Word>,
    pub redirects: Vec<Redirect>,
    pub compound: Option<Box<Compound>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Compound {
    pub kind: CompoundKind,
    /// The name of a function or of a loop's variable.
    pub name: Option<Span>,
    /// What a `for` runs through, or a `case` looks at.
    pub values: Vec<Word>,
    /// Conditions and branches alike, in order.
    pub body: Script,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompoundKind {
    Group,
    Subshell,
    If,
    While,
    For,
    Case,
    Function,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    pub name: Span,
    pub value: Word,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Redirect {
    pub span: Span,
    /// The number before the operator, as in `2>`.
    pub descriptor: Option<u8>,
    pub kind: RedirectKind,
    /// The file, the descriptor, the string or the body of the here-document.
    pub target: Word,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectKind {
    /// `<`
    Read,
    /// `>`, `>|`, `&>`, and `>&` before a file.
    Write,
    /// `>>` and `&>>`
    Append,
    /// `<>`
    ReadWrite,
    /// `<&3`
    CopyInput,
    /// `>&2`
    CopyOutput,
    HereString,
    HereDocument,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Word {
    /// As written, with its quotes.
    pub span: Span,
    /// Empty for a word that is only bare text.
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    /// Without quotes or a backslash.
    pub span: Span,
    pub quoting: Quoting,
    pub kind: PartKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quoting {
    Bare,
    /// One character after a backslash.
    Escaped,
    Single,
    Double,
    /// `$'…'`, whose escapes are left as written.
    AnsiC,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PartKind {
    Text,
    /// `$name`, `$1` or `${name…}`. The modifier is all that follows the name, as in `:-default`.
    Variable {
        name: Span,
        modifier: Option<Word>,
    },
    /// `$(…)` or backticks.
    Substitution(Script),
    /// `$((…))`
    Arithmetic,
    /// `<(…)`
    ProcessOutput(Script),
    /// `>(…)`
    ProcessInput(Script),
    /// The `(a b)` of an assignment.
    Array(Vec<Word>),
    /// `<name>`, which the reader is to fill in.
    Placeholder,
}

impl Script {
    /// Every simple command, however deeply nested. Each comes before those inside its words.
    pub fn commands(&self) -> Vec<&Command> {
        let mut found = Vec::new();
        self.walk(&mut |command| found.extend(command.compound.is_none().then_some(command)));
        found
    }

    /// The innermost simple command that holds `offset`, in a word or in a here-document.
    pub fn command_at(&self, offset: usize) -> Option<&Command> {
        let holds = |it: &&Command| it.span.contains(offset) || it.word_at(offset).is_some();
        self.commands().into_iter().rfind(holds)
    }

    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Command)) {
        for command in self.pipelines.iter().flat_map(|pipeline| &pipeline.commands) {
            visit(command);
            command.all_words().for_each(|word| word.walk(visit));
            if let Some(compound) = &command.compound {
                compound.body.walk(visit);
            }
        }
    }
}

impl Command {
    /// Its words, the values that it assigns and the targets of its redirections.
    pub fn all_words(&self) -> impl Iterator<Item = &Word> {
        (self.assignments.iter().map(|assignment| &assignment.value))
            .chain(&self.words)
            .chain(self.compound.iter().flat_map(|compound| &compound.values))
            .chain(self.redirects.iter().map(|redirect| &redirect.target))
    }

    pub fn word_at(&self, offset: usize) -> Option<&Word> {
        self.all_words().find(|word| word.span.contains(offset))
    }

    /// The words from the program that really runs: `git status` in `timeout -s KILL 5 git status`.
    pub fn unwrapped(&self, text: &str) -> &[Word] {
        self.unwrapped_if(text, |_| true)
    }

    /// The same, but through only those wrappers that `is_passed`.
    pub fn unwrapped_if(&self, text: &str, is_passed: impl Fn(&Wrapper) -> bool) -> &[Word] {
        let values = values(text, &self.words);
        let mut start = 0;
        while let Some(wrapper) =
            values.get(start).and_then(|word| Wrapper::named(&program_name(word)))
            && is_passed(wrapper)
            && let Some(own) = wrapper.command_start(&values[start + 1..])
        {
            start += 1 + own;
        }
        &self.words[start..]
    }

    /// The file that an interpreter is told to run: `x.py` in `uv run --with rich python -u x.py`.
    pub fn script(&self, text: &str) -> Option<&Word> {
        let mut words = self.unwrapped(text);
        let all = values(text, words);
        let (mut values, mut script) = (&all[..], None);
        while let Some(interpreter) =
            values.first().and_then(|it| Interpreter::named(&program_name(it)))
        {
            let Source::File(index) = interpreter.source(&values[1..]) else { return None };
            (words, values) = (&words[1 + index..], &values[1 + index..]);
            script = words.first();
        }
        script
    }
}

fn values<'t>(text: &'t str, words: &[Word]) -> Vec<Cow<'t, str>> {
    words.iter().map(|word| word.value(text)).collect()
}

impl Word {
    /// Without its quoting. Variables and substitutions stay as written.
    pub fn value<'t>(&self, text: &'t str) -> Cow<'t, str> {
        match &self.parts[..] {
            [] => text[self.span].into(),
            [part] => text[part.span].into(),
            parts => parts.iter().map(|part| &text[part.span]).collect(),
        }
    }

    /// Whether the shell expands no variable and runs no command for it.
    pub fn is_literal(&self) -> bool {
        self.parts.iter().all(|part| part.kind == PartKind::Text)
    }

    pub fn quoting_at(&self, offset: usize) -> Quoting {
        let part = self.parts.iter().find(|part| part.span.contains(offset));
        part.map_or(Quoting::Bare, |part| part.quoting)
    }

    fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Command)) {
        for part in &self.parts {
            match &part.kind {
                PartKind::Substitution(script)
                | PartKind::ProcessOutput(script)
                | PartKind::ProcessInput(script) => script.walk(visit),
                PartKind::Variable { modifier: Some(word), .. } => word.walk(visit),
                PartKind::Array(words) => words.iter().for_each(|word| word.walk(visit)),
                _ => {}
            }
        }
    }
}
