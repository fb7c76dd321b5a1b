//! The grammar above words: lists, pipelines, compound commands and redirections.

use memchr::{memchr, memmem, memrchr};

use super::words::{Within, arithmetic, is_name_byte, placeholder};
use super::{
    Assignment, Command, Compound, CompoundKind, LogicalLine, Part, PartKind, Pipeline, Quoting,
    Redirect, RedirectKind, Script, Separator, Word,
};
use crate::Span;

const MAX_DEPTH: usize = 48;
/// A search for a closing word that fails has cost the rest of the text, so only a few are made.
const MAX_MISSES: usize = 64;

pub(super) struct Parser<'t> {
    /// Up to the end of what is being read.
    pub text: &'t str,
    pub at: usize,
    depth: usize,
    is_too_deep: bool,
    pub has_unclosed_quote: bool,
    misses: usize,
    /// How many substitutions and subshells are open, each waiting for its `)`.
    open_parentheses: usize,
    /// Within a substitution, a new line does not end the logical line.
    open_substitutions: usize,
    /// The end of the bodies that follow the current line.
    here_documents: Option<usize>,
    /// Whether the line began with a prompt or a quotation mark, which the next may repeat.
    pub is_prompted: bool,
    line_start: usize,
    /// The name of the function whose body is being read.
    function: Option<Span>,
    /// Collected in place of a tree.
    lines: Option<Vec<LogicalLine>>,
}

impl<'t> Parser<'t> {
    pub fn new(text: &'t str, region: Span) -> Self {
        Self {
            text: &text[..region.end],
            at: region.start,
            depth: 0,
            is_too_deep: false,
            has_unclosed_quote: false,
            misses: 0,
            open_parentheses: 0,
            open_substitutions: 0,
            here_documents: None,
            is_prompted: false,
            line_start: region.start,
            function: None,
            lines: None,
        }
    }

    pub fn script(mut self) -> Script {
        let script = self.list("");
        Script {
            is_too_deep: self.is_too_deep,
            has_unclosed_quote: self.has_unclosed_quote,
            ..script
        }
    }

    pub fn logical_lines(mut self) -> Vec<LogicalLine> {
        self.lines = Some(Vec::new());
        self.list("");
        self.end_line(self.at);
        self.lines.unwrap_or_default()
    }

    pub fn rest(&self) -> &'t str {
        &self.text[self.at..]
    }

    pub fn peek(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    pub fn eat(&mut self, token: &str) -> bool {
        self.advance(self.rest().starts_with(token).then_some(token.len()))
    }

    pub fn advance(&mut self, length: Option<usize>) -> bool {
        self.at += length.unwrap_or(0);
        length.is_some()
    }

    /// Runs `read` one level deeper, unless that is too deep.
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> Option<T> {
        if self.depth == MAX_DEPTH {
            self.is_too_deep = true;
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        Some(result)
    }

    /// Runs `read` on `region` alone, and comes back.
    pub fn inside<T>(&mut self, region: Span, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.text, self.at, self.here_documents.take());
        (self.text, self.at) = (&self.text[..region.end], region.start);
        let result = read(self);
        (self.text, self.at, self.here_documents) = outer;
        result
    }

    /// The commands of a substitution, up to its `)` or the end.
    pub fn substitution(&mut self) -> Script {
        self.open_substitutions += 1;
        let script = self.nested(Self::parenthesised);
        self.open_substitutions -= 1;
        script.unwrap_or_default()
    }

    fn parenthesised(&mut self) -> Script {
        self.open_parentheses += 1;
        let script = self.list(")");
        self.open_parentheses -= 1;
        script
    }

    /// Passes over spaces, escaped line breaks and a comment.
    pub fn skip_spaces(&mut self) {
        loop {
            match self.peek() {
                Some(b' ' | b'\t' | b'\r') => self.at += 1,
                Some(b'#') => self.at = self.line_end(self.at),
                Some(b'\\') if self.eat_continuation() => {}
                Some(0xc2) if self.eat("\u{a0}") => {}
                _ => return,
            }
        }
    }

    pub fn eat_continuation(&mut self) -> bool {
        let continues = self.eat("\\\n") || self.eat("\\\r\n");
        if continues && self.is_prompted {
            self.eat("> ");
        }
        continues
    }

    pub fn line_end(&self, from: usize) -> usize {
        memchr(b'\n', &self.text.as_bytes()[from..]).map_or(self.text.len(), |at| from + at)
    }

    /// Passes over a line break and the here-documents after it. Returns where they begin.
    fn eat_line_break(&mut self) -> Option<usize> {
        self.eat("\n").then_some(())?;
        let start = self.at;
        self.at = self.here_documents.take().map_or(start, |end| end.max(start));
        Some(start)
    }

    pub fn skip_lines(&mut self) {
        self.skip_spaces();
        while self.eat_line_break().is_some() {
            self.skip_spaces();
        }
    }

    fn end_line(&mut self, here_document: usize) {
        if self.open_substitutions > 0 {
            return;
        }
        let span = Span::new(self.line_start, self.at);
        (self.line_start, self.is_prompted) = (self.at, false);
        if let Some(lines) = &mut self.lines
            && !self.text[span].trim_start().is_empty()
        {
            let function = self.function.filter(|name| name.end <= span.start);
            lines.push(LogicalLine { span, here_document, function });
        }
    }

    /// The next word, if it is short and bare enough to be reserved.
    fn keyword(&self) -> &'t str {
        let rest = self.rest();
        let ends = |byte: u8| byte.is_ascii_whitespace() || b";&|()<>".contains(&byte);
        match rest.bytes().take(10).position(ends) {
            Some(length) => &rest[..length],
            None if rest.len() < 10 => rest,
            None => "",
        }
    }

    /// Reads pipelines up to `closer`, which it takes too.
    fn list(&mut self, closer: &str) -> Script {
        let mut script = Script::default();
        let mut expects_pattern = closer == "esac";
        loop {
            self.skip_spaces();
            let Some(byte) = self.peek() else { return script };
            let keyword = self.keyword();
            if let Some(here_document) = self.eat_line_break() {
                self.end_line(here_document);
            } else if !closer.is_empty() && keyword == closer {
                self.at += closer.len();
                return script;
            } else if std::mem::take(&mut expects_pattern) {
                self.skip_pattern();
            } else if byte == b')' && self.open_parentheses > 0 {
                self.at += usize::from(closer == ")");
                return script;
            } else if self.eat(";;") || self.eat(";&") {
                self.eat("&");
                expects_pattern = closer == "esac";
            } else if matches!(byte, b';' | b'&' | b'|' | b')') {
                self.at += 1;
            } else if matches!(
                keyword,
                "then" | "elif" | "else" | "do" | "!" | "fi" | "done" | "esac" | "}"
            ) {
                self.at += keyword.len();
            } else if !self.eat_prompt() && !self.advance(arithmetic(self.rest())) {
                let start = self.at;
                let pipeline = self.pipeline();
                self.at = self.text.ceil_char_boundary(self.at.max(start + 1));
                script.pipelines.extend(pipeline.filter(|_| self.lines.is_none()));
            }
        }
    }

    /// `> npm test` has a prompt, but `> log` empties a file.
    fn eat_prompt(&mut self) -> bool {
        let is_prompt = self.rest().strip_prefix("> ").is_some_and(|rest| {
            let line = rest.bytes().take(200).take_while(|byte| *byte != b'\n');
            line.skip_while(|byte| *byte == b' ').any(|byte| byte == b' ')
        });
        let is_prompt =
            is_prompt && self.eat("> ") || ["$ ", "% ", "❯ "].iter().any(|it| self.eat(it));
        self.is_prompted |= is_prompt;
        is_prompt
    }

    /// Passes over the `a|b)` of a `case`. If it runs nothing, the logical line starts after it.
    fn skip_pattern(&mut self) {
        let start = self.at;
        self.eat("(");
        let mut is_plain = self.open_substitutions == 0;
        while self.word().is_some() || self.eat("|") {
            let is_word = !self.text[..self.at].ends_with('|');
            self.skip_spaces();
            is_plain &= !is_word || matches!(self.peek(), Some(b'|' | b')'));
        }
        let pattern = &self.text[start..self.at];
        if self.eat(")")
            && is_plain
            && !["`", "$(", "<(", ">("].iter().any(|runs| pattern.contains(runs))
            && self.text.get(self.line_start..start).is_some_and(|it| it.trim_end().is_empty())
        {
            self.line_start = self.at;
        }
    }

    fn pipeline(&mut self) -> Option<Pipeline> {
        let mut commands = Vec::new();
        let separator = loop {
            commands.extend(self.command());
            self.skip_spaces();
            if self.eat("&&") {
                break Separator::And;
            } else if self.eat("||") {
                break Separator::Or;
            } else if self.eat("&") {
                break Separator::Background;
            } else if !(self.eat("|&") || self.eat("|")) {
                break Separator::End;
            }
            self.skip_lines();
            // The next row of a table.
            if self.peek() == Some(b'|') {
                self.end_line(self.at);
                break Separator::End;
            }
        };
        if matches!(separator, Separator::And | Separator::Or) {
            self.skip_lines();
        }
        (!commands.is_empty()).then_some(Pipeline { commands, separator })
    }

    fn command(&mut self) -> Option<Command> {
        let start = self.at;
        let compound = self.compound().map(Box::new);
        let start = if compound.is_some() { start } else { self.at };
        let mut command =
            Command { span: Span::new(start, self.at), compound, ..Command::default() };
        loop {
            self.skip_spaces();
            let program = command.words.first().map(|word| &self.text[word.span]);
            let declares = matches!(
                program,
                None | Some("export" | "local" | "declare" | "readonly" | "typeset")
            );
            if program == Some("[[") && self.eat_test_operator(&command.words) {
                continue;
            } else if let Some(redirect) = self.redirect() {
                command.redirects.push(redirect);
            } else if command.compound.is_some() {
                break;
            } else if declares && let Some(assignment) = self.assignment() {
                command.assignments.push(assignment);
            } else if let Some(word) = self.word() {
                command.words.push(word);
            } else if command.words.len() == 1 && self.eat("()") {
                command.compound = self.function(command.words.pop()).map(Box::new);
            } else {
                break;
            }
            command.span.end = self.at;
        }
        (!command.span.is_empty()).then_some(command)
    }

    /// Within `[[ … ]]`, these characters compare and group.
    fn eat_test_operator(&mut self, words: &[Word]) -> bool {
        // The class `[[:space:];&|]]` of a pattern does not close it, as a word by itself does.
        let closes = |word: &Word| {
            &self.text[word.span] == "]]"
                && self.text[..word.span.start].ends_with(char::is_whitespace)
        };
        let is_closed = words.last().is_some_and(closes);
        let is_in_class = self.peek() == Some(b';') && self.text[..self.at].ends_with(":]");
        let is_operator = !is_closed
            && (is_in_class || self.peek().is_some_and(|byte| b"<>&|()".contains(&byte)));
        self.at += usize::from(is_operator);
        is_operator
    }

    fn compound(&mut self) -> Option<Compound> {
        let keyword = self.keyword();
        let (kind, closer) = match keyword {
            "" if self.peek() == Some(b'(') => {
                self.at += 1;
                let body = self.nested(Self::parenthesised)?;
                return Some(Compound {
                    kind: CompoundKind::Subshell,
                    name: None,
                    values: Vec::new(),
                    body,
                });
            }
            "{" => (CompoundKind::Group, "}"),
            "if" => (CompoundKind::If, "fi"),
            "while" | "until" => (CompoundKind::While, "done"),
            "for" | "select" => (CompoundKind::For, "done"),
            "case" => (CompoundKind::Case, "esac"),
            "function" => (CompoundKind::Function, ""),
            _ => return None,
        };
        self.at += keyword.len();
        self.skip_spaces();
        let (mut name, mut values) = (None, Vec::new());
        match kind {
            CompoundKind::Function => {
                let name = self.word();
                self.skip_spaces();
                self.eat("()");
                return self.function(name);
            }
            CompoundKind::For => name = self.word().map(|word| word.span),
            CompoundKind::Case => values.extend(self.word()),
            _ => {}
        }
        self.skip_spaces();
        if self.keyword() == "in" && self.eat("in") && kind == CompoundKind::For {
            values.extend(std::iter::from_fn(|| {
                self.skip_spaces();
                self.word()
            }));
        }
        // Many an `if` in a document never closes. Past half the depth, the body is read in line.
        let body = if self.depth < MAX_DEPTH / 2 {
            self.nested(|it| it.list(closer))?
        } else {
            Script::default()
        };
        Some(Compound { kind, name, values, body })
    }

    fn function(&mut self, name: Option<Word>) -> Option<Compound> {
        self.skip_lines();
        let name = name.map(|word| word.span);
        let outer = std::mem::replace(&mut self.function, name);
        let body = self.nested(Self::compound);
        self.function = outer;
        let body = body?.map(|compound| compound.body).unwrap_or_default();
        Some(Compound { kind: CompoundKind::Function, name, values: Vec::new(), body })
    }

    fn assignment(&mut self) -> Option<Assignment> {
        let rest = self.rest();
        let length = rest.bytes().take_while(|byte| is_name_byte(*byte)).count();
        let index = rest[length..]
            .strip_prefix('[')
            .and_then(|it| it.bytes().take(80).position(|byte| byte == b']'));
        let after = &rest[length + index.map_or(0, |at| at + 2)..];
        let value = after.strip_prefix('=').or_else(|| after.strip_prefix("+="))?;
        if length == 0 || rest.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let name = Span::at(self.at, length);
        self.at = self.text.len() - value.len();
        let value = self.array().or_else(|| self.word());
        Some(Assignment { name, value: value.unwrap_or_else(|| self.empty_word()) })
    }

    fn empty_word(&self) -> Word {
        Word { span: Span::empty(self.at), parts: Vec::new() }
    }

    fn redirect(&mut self) -> Option<Redirect> {
        use RedirectKind::*;
        const OPERATORS: [(&str, RedirectKind); 12] = [
            ("<<<", HereString),
            ("<<-", HereDocument),
            ("<<", HereDocument),
            ("<>", ReadWrite),
            ("<&", CopyInput),
            ("<", Read),
            (">>", Append),
            (">&", CopyOutput),
            (">|", Write),
            (">", Write),
            ("&>>", Append),
            ("&>", Write),
        ];
        let (start, rest) = (self.at, self.rest());
        let (number, rest) =
            rest.split_at(rest.bytes().take(3).take_while(u8::is_ascii_digit).count());
        if !rest.starts_with(['<', '>', '&'])
            || rest[1..].starts_with('(')
            || placeholder(rest).is_some()
        {
            return None;
        }
        let &(operator, mut kind) = OPERATORS.iter().find(|it| rest.starts_with(it.0))?;
        self.at += number.len() + operator.len();
        self.skip_spaces();
        let mut target = self.word().unwrap_or_else(|| self.empty_word());
        let span = Span::new(start, self.at);
        if kind == HereDocument {
            target = self.here_document(&target).unwrap_or_else(|| self.empty_word());
        } else if kind == CopyOutput && self.text[target.span].contains(['/', '.']) {
            kind = Write;
        }
        Some(Redirect { span, descriptor: number.parse().ok(), kind, target })
    }

    /// The body that `delimiter` closes. If nothing does, the next lines are read as commands.
    fn here_document(&mut self, delimiter: &Word) -> Option<Word> {
        let closer = delimiter.value(self.text);
        if closer.is_empty() || self.misses == MAX_MISSES {
            return None;
        }
        let start = self.here_documents.unwrap_or_else(|| {
            let mut end = self.line_end(self.at);
            while end < self.text.len() && self.text[..end].trim_end_matches('\r').ends_with('\\') {
                end = self.line_end(end + 1);
            }
            self.text.len().min(end + 1)
        });
        let (bytes, mut from) = (self.text.as_bytes(), start);
        let finder = memmem::Finder::new(closer.as_bytes());
        let last = loop {
            let Some(found) = finder.find(&bytes[from..]).map(|at| from + at) else {
                self.misses += 1;
                return None;
            };
            let line_start = memrchr(b'\n', &bytes[from..found]).map_or(from, |at| from + at + 1);
            let line = Span::new(line_start, self.line_end(found));
            from = self.text.len().min(line.end + 1);
            if self.text[line].trim() == closer {
                break line;
            }
        };
        let body = Span::new(start, last.start);
        let parts = match delimiter.parts.is_empty() {
            true => self.inside(body, |it| it.parts(Within::HereDocument)),
            false => vec![Part { span: body, quoting: Quoting::Single, kind: PartKind::Text }],
        };
        self.here_documents = Some(from);
        Some(Word { span: body, parts })
    }
}
