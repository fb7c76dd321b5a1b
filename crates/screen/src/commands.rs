//! Cuts out the commands at given places in a file, and reads them in order.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use memchr::memmem;
use skillsift_syntax::Span;
use skillsift_syntax::shell::{LogicalLine, logical_lines};

use crate::code::flow::Flow;
use crate::code::value::Value;
use crate::code::{embedded, script, shell, windows};
use crate::document::{Dialect, Document, Language, Region};
use crate::places;
use crate::prefilter::variables;
use crate::words::{Words, around, clip, is_name_byte, line_near};

/// How many searches for a name may run through the whole file. Later ones stay close by.
const WIDE_SEARCHES: usize = 64;
const NARROW_REACH: usize = 2048;
/// How much of a long line the cheap tests see, to either side of a hit.
pub(crate) const LINE_REACH: usize = 1024;

pub(crate) struct Commands<'a> {
    pub document: &'a Document<'a>,
    pub flow: Flow,
    /// Places whose command is still to be read.
    pending: BTreeSet<usize>,
    /// The starts of the commands and scripts that have been read.
    done: BTreeSet<usize>,
    scripts: BTreeSet<usize>,
    /// The commands of each region that has been cut up, by the region's start.
    splits: BTreeMap<usize, Vec<LogicalLine>>,
    searches: usize,
}

impl<'a> Commands<'a> {
    pub fn new(document: &'a Document<'a>) -> Self {
        Self {
            document,
            flow: Flow::default(),
            pending: BTreeSet::new(),
            done: BTreeSet::new(),
            scripts: BTreeSet::new(),
            splits: BTreeMap::new(),
            searches: 0,
        }
    }

    /// The line at `offset` with the lines that it continues and that continue it.
    pub fn logical_line(&self, offset: usize) -> Span {
        let text = self.document.text;
        let mut span = line_near(text, offset, LINE_REACH);
        let continues =
            |line: &str| line.trim_end().ends_with(['\\', '|']) && !line.starts_with('|');
        for _ in 0..12 {
            let end =
                text[..span.start].strip_suffix('\n').map(|it| it.trim_end_matches('\r').len());
            match end.map(|end| line_near(text, end, 300)).filter(|line| continues(&text[*line])) {
                Some(line) => span.start = line.start,
                None => break,
            }
        }
        for _ in 0..12 {
            let next = span.end + if text[span.end..].starts_with("\r\n") { 2 } else { 1 };
            if !continues(&text[span]) || !text.is_char_boundary(next) {
                break;
            }
            span.end = line_near(text, next, 300).end;
        }
        span
    }

    fn reach(&mut self) -> usize {
        self.searches += 1;
        if self.searches <= WIDE_SEARCHES { self.document.text.len() } else { NARROW_REACH }
    }

    /// The first few places after `from` that have `name` as a word of their own.
    pub fn uses(&mut self, name: &str, from: usize) -> Vec<usize> {
        let reach = self.reach();
        let bytes = &self.document.text.as_bytes()[..self.document.text.len().min(from + reach)];
        let is_word = |at: &usize| {
            let neighbours = [bytes.get(at.wrapping_sub(1)), bytes.get(at + name.len())];
            name.ends_with(['&', '/'])
                || !neighbours.iter().flatten().any(|byte| is_name_byte(**byte))
        };
        let found = memmem::find_iter(&bytes[from..], name).map(|at| from + at);
        found.take(200).filter(is_word).take(8).collect()
    }

    pub fn queue(&mut self, offset: usize) {
        self.pending.insert(offset);
    }

    pub fn has_read_script(&self, region: Region) -> bool {
        self.scripts.contains(&region.span.start)
    }

    /// Reads the script in `region`, once.
    pub fn read_script(&mut self, region: Region) {
        let text = self.document.text;
        let dialect = match region.language {
            Language::Script(dialect) => dialect,
            _ if Words("const |let |=> |require(").occurs_in(&text[region.span]) => {
                Dialect::JavaScript
            }
            _ => Dialect::Python,
        };
        if self.scripts.insert(region.span.start) {
            script::run(&mut self.flow, text, region.span, dialect);
            self.flow.to_follow.clear();
        }
    }

    /// Reads the queued commands, and those that later use what they leave behind.
    pub fn read_queued(&mut self) {
        while let Some(offset) = self.pending.pop_first().filter(|_| !shell::is_spent(&self.flow)) {
            let Some(end) = self.read_at(offset, 0) else { continue };
            for name in std::mem::take(&mut self.flow.to_follow).iter().take(8) {
                // A function may be called from one that stands above it.
                let uses =
                    self.uses(name, if self.flow.printed_by(name).is_some() { 0 } else { end });
                // A download that is saved as `file` is not what a sentence means by that word.
                let is_word = name.bytes().all(|byte| byte.is_ascii_lowercase());
                let is_use =
                    |at: &usize| !is_word || self.document.region(*at).language != Language::Prose;
                self.pending.extend(uses.into_iter().filter(is_use));
            }
        }
    }

    /// Reads the command at `offset`, and returns where it ends.
    pub fn read_at(&mut self, offset: usize, depth: usize) -> Option<usize> {
        let region = self.document.region(offset);
        if matches!(region.language, Language::Script(_)) {
            self.read_script(region);
            return None;
        }
        let (span, command) = self.command_at(region, offset)?;
        let word = command.trim();
        let acts = word == "printenv"
            || self.flow.printed_by(word).is_some()
            || region.language == Language::Windows && self.flow.file(word).is_some();
        if !word.contains([' ', '/', '\\', '=', '$']) && !acts || !self.done.insert(span.start) {
            return None;
        }
        if depth < 2 {
            self.read_assignments(&command, span.start, depth);
        }
        self.flow.span = span;
        // Only PowerShell assigns with `$name = …`, whatever the fence says.
        let is_assignment = command.starts_with('$') && command.split(' ').nth(1) == Some("=");
        if region.language == Language::Windows || is_assignment {
            shell::run_windows(&mut self.flow, &command);
        } else if let Some(function) = self.function_at(region, offset) {
            let output = shell::run(&mut self.flow, &command, &Value::default());
            self.flow.print_in(function, &output.origin);
        } else {
            shell::run_shown(&mut self.flow, &command);
        }
        Some(span.end)
    }

    /// Reads the last assignment before `end` to each variable that `command` uses.
    fn read_assignments(&mut self, command: &str, end: usize, depth: usize) {
        let text = self.document.text;
        for name in variables(clip(command, 1024)).take(6) {
            // A plain value may have been replaced since, on a line that nothing else leads to.
            let is_followed = self.flow.variables.get(name).is_some_and(|it| !it.origin.is_plain());
            if is_followed || places::variable(name).is_some() {
                continue;
            }
            let before = around(text, Span::empty(end), self.reach(), 0);
            let is_assignment = |at: &usize| {
                text[at + name.len()..].trim_start_matches(' ').starts_with('=')
                    && matches!(
                        text[line_near(text, *at, 40).start..*at].trim(),
                        "" | "export" | "local" | "readonly" | "$"
                    )
            };
            let mut found = memmem::rfind_iter(text[before].as_bytes(), name)
                .map(|at| before.start + at)
                .take(50);
            if let Some(at) = found.find(is_assignment) {
                self.read_at(at, depth + 1);
            }
        }
    }

    /// The command that `offset` is in, with its place.
    fn command_at(&mut self, region: Region, offset: usize) -> Option<(Span, Cow<'a, str>)> {
        let text = self.document.text;
        let span = match region.language {
            Language::Inline => {
                let code = &text[region.span];
                return Some((region.span, code.replace("\\|", "|").replace('\n', " ").into()));
            }
            Language::Shell | Language::Unlabelled => self.split_command(region, offset)?,
            Language::Windows => windows_line(text, offset),
            _ => self.logical_line(offset),
        };
        let span = Span::new(span.start.max(region.span.start), span.end.min(region.span.end))
            .trimmed(text);
        let line = &text[span];
        let is_whole = match region.language {
            Language::Windows => true,
            Language::Shell => !is_labelled(line) || line.starts_with('#'),
            Language::Unlabelled => !is_labelled(line) || windows::is_windows(line),
            _ => false,
        };
        if region.language == Language::Unlabelled
            && Words("import |os.|require(").occurs_in(&text[region.span])
        {
            self.read_script(region);
        }
        if is_whole {
            return Some((span, line.into()));
        }
        if region.language == Language::Prose && line.starts_with('|') {
            let cell = line
                .split(" | ")
                .map(|cell| Span::of(text, cell))
                .find(|cell| cell.end > offset)?;
            let (inner, command) =
                embedded::command(&text[cell], offset.saturating_sub(cell.start));
            let command = command.trim_end_matches('|').replace("\\|", "|");
            return (!ends_clause(&command)).then(|| (inner.shifted(cell.start), command.into()));
        }
        let (inner, command) = embedded::command(line, offset.saturating_sub(span.start));
        let lead = &line[..inner.start];
        let is_command = match region.language {
            Language::Data => is_command_key(lead),
            // Words that happen to follow a program's name make no command.
            Language::Prose => {
                (command.contains(" -") || command.contains(['|', '>', '/']))
                    && !ends_clause(&command)
            }
            _ => true,
        };
        is_command.then_some((inner.shifted(span.start), command))
    }

    /// The logical command at `offset`. A here-document that is only printed counts as none.
    fn split_command(&mut self, region: Region, offset: usize) -> Option<Span> {
        let text = self.document.text;
        let command = self.line_from(region, offset)?;
        let head = clip(&text[command.span.start..command.here_document], 400);
        let is_script_file = head.contains('>') && Words(".sh|/bin/").occurs_in(head);
        if offset >= command.here_document
            && is_script_file
            && places::startup(head.trim()).is_none()
        {
            return Some(self.logical_line(offset));
        }
        // The pattern of a `case` is in no line.
        (command.span.start <= offset).then_some(command.span)
    }

    /// The name of the shell function that `offset` is in.
    pub fn function_at(&mut self, region: Region, offset: usize) -> Option<&'a str> {
        let line =
            (region.language == Language::Shell).then(|| self.line_from(region, offset))??;
        Some(&self.document.text[line.function?])
    }

    /// The first logical line that ends after `offset`.
    fn line_from(&mut self, region: Region, offset: usize) -> Option<LogicalLine> {
        let split = || logical_lines(self.document.text, region.span);
        let lines = self.splits.entry(region.span.start).or_insert_with(split);
        lines.get(lines.partition_point(|it| it.span.end <= offset)).copied()
    }
}

/// Whether a program's name is only the last word of a clause, as in "no env; jobs start bare"
/// and "from the env (see below)".
fn ends_clause(command: &str) -> bool {
    let (first, rest) = command.split_once(' ').unwrap_or((command, ""));
    first.ends_with(';') || rest.starts_with('(')
}

/// Whether a line in a code block begins with something else than its command, as `Run: …` does.
fn is_labelled(line: &str) -> bool {
    let first = line.split(' ').next().unwrap_or_default();
    let is_mark =
        first.starts_with(|c: char| c.is_ascii_digit() || "-*#".contains(c) || !c.is_ascii());
    first.ends_with(':')
        || first.len() > 1 && first.ends_with(['$', '#'])
        || is_mark
        || first.starts_with(char::is_uppercase) && !first.contains('=')
}

/// Whether a value in a configuration file is a command, going by what stands before it.
fn is_command_key(lead: &str) -> bool {
    const KEYS: Words = Words(
        "run|command|cmd|script|args|install|prepare|entrypoint|exec|shell|setup|start|build|hook|<string>",
    );
    let lead = lead.to_ascii_lowercase();
    KEYS.occurs_in(&lead) && !lead.ends_with('(')
        || lead.trim_matches([' ', '\t', '-', '@', '&']).is_empty()
}

/// A line of PowerShell with those that continue it.
fn windows_line(text: &str, offset: usize) -> Span {
    let mut span = line_near(text, offset, 4096);
    while text[span].trim_end().ends_with(['`', '|']) && span.len() < 4096 {
        let Some(next) = text[span.end..].find('\n').filter(|at| *at < 2) else { break };
        span.end = line_near(text, span.end + next + 1, 1024).end;
    }
    span
}
