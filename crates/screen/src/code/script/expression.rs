//! Expressions: strings, names and chains of members and calls.

use skillsift_syntax::Span;

use super::calls::Invocation;
use super::statement::{items, split, top_level};
use super::tokens::{self, Sort, Token};
use super::{Dialect, Reader, passed};
use crate::code::shell;
use crate::code::value::{Origin, Value};
use crate::places;

/// A chain such as `a.b(c).d`, as far as it has been read.
#[derive(Default)]
struct Chain {
    /// The names since the start or the last call, joined by dots.
    path: String,
    value: Value,
    /// The value before the last name, and the variable that held it.
    receiver: Value,
}

impl Reader<'_> {
    /// The operands of an expression, joined as if every operator were `+` on strings.
    pub(super) fn expression(&mut self, tokens: &[Token], depth: usize) -> Value {
        if self.is_too_deep(depth) {
            return Value::default();
        }
        let mut total = Value::default();
        let mut at = 0;
        let mut is_loop = false;
        let mut is_ignored = false;
        let mut before_test = None;
        while let Some(token) = tokens.get(at) {
            let next = tokens.get(at + 1).map(|token| token.sort);
            match (token.sort, self.name(Some(token))) {
                (_, "for") => is_loop = true,
                // A test for one key takes nothing out.
                (_, "in") => is_ignored = !is_loop,
                (_, "$") if matches!(next, Some(Sort::Text { .. })) => {
                    return self.call_with("execSync", &tokens[at + 1..], depth);
                }
                // Of `a if test else b`, the test gives no value.
                (_, "if") => before_test = (self.dialect == Dialect::Python).then(|| total.clone()),
                (_, "else") if let Some(value) = before_test.take() => total = value,
                (_, "await" | "new" | "async" | "not" | "else" | "or" | "and" | "as") => {}
                (Sort::Name, _) if next == Some(Sort::Assign) => {}
                // The key of `{ content: page }` is no use of the variable `content`.
                (Sort::Name, _)
                    if next == Some(Sort::Other(b':'))
                        && self.dialect == Dialect::JavaScript
                        && (at == 0 || tokens[at - 1].sort == Sort::Other(b',')) => {}
                (Sort::Name | Sort::Text { .. } | Sort::Open(..), _) => {
                    if let Some(result) = self.callback(&tokens[at..], depth) {
                        total.append(&result);
                        break;
                    }
                    let (value, end) = self.chain(tokens, at, depth);
                    if !std::mem::take(&mut is_ignored) {
                        total.take_in(value);
                    }
                    at = end;
                    continue;
                }
                (Sort::Other(b'%'), _) if total.text.contains("%s") => {
                    let filler = self.expression(&tokens[at + 1..], depth + 1);
                    total.origin.merge(&filler.origin);
                    total.text = total.text.replacen("%s", filler.text.trim_end(), 1);
                    break;
                }
                (Sort::Other(b'/'), _) => total.push("/"),
                (Sort::Other(b',' | b'|' | b'?' | b':'), _) => total.push(" "),
                _ => {}
            }
            at += 1;
        }
        total
    }

    /// Reads the function literal that `tokens` start with, if they do.
    fn callback(&mut self, tokens: &[Token], depth: usize) -> Option<Value> {
        let (parameters, body) =
            self.function_literal(tokens).filter(|_| self.dialect == Dialect::JavaScript)?;
        let outer = self.enter(String::new(), parameters);
        self.bind(parameters, &self.ambient.clone());
        let result = self.statement(body, depth + 1);
        self.leave(outer);
        Some(result)
    }

    fn chain(&mut self, tokens: &[Token], start: usize, depth: usize) -> (Value, usize) {
        let mut chain = Chain::default();
        let mut at = start + 1;
        match tokens[start].sort {
            Sort::Text { interpolates: false } => {
                chain.value = literal(&self.text[tokens[start].span]);
                self.read_if_command(&chain.value, tokens[start].span);
            }
            Sort::Text { .. } => chain.value = self.template(tokens[start].span, depth),
            Sort::Open(bracket, inside) => {
                let within = &tokens[at..at + inside];
                match within {
                    // `(0, eval)(text)`
                    [zero, _, name] if &self.text[zero.span] == "0" && name.sort == Sort::Name => {
                        self.member(&mut chain, name.span)
                    }
                    _ => chain.value = self.group(bracket, within, depth + 1),
                }
                at += inside + 1;
            }
            _ => self.member(&mut chain, tokens[start].span),
        }
        loop {
            let is_end = |token: &&Token| token.sort == Sort::LineEnd;
            let next = at + tokens[at..].iter().take(2).take_while(is_end).count();
            match (tokens.get(next).map(|token| token.sort), tokens.get(next + 1)) {
                (Some(Sort::Other(b'.')), Some(name)) if name.sort == Sort::Name => {
                    self.member(&mut chain, name.span);
                    at = next + 2;
                }
                (Some(Sort::Open(bracket @ (b'(' | b'['), inside)), _) if next == at => {
                    let within = &tokens[at + 1..=at + inside];
                    at += inside + 2;
                    let is_called =
                        matches!(tokens.get(at).map(|it| it.sort), Some(Sort::Open(b'(', _)));
                    if let (b'[', [name @ Token { sort: Sort::Text { .. }, .. }], true) =
                        (bracket, within, is_called)
                    {
                        // `globalThis["eval"](text)`
                        self.member(&mut chain, name.span);
                    } else if bracket == b'[' {
                        self.index(&mut chain, within, depth + 1);
                    } else {
                        let span = Span::new(tokens[start].span.start, tokens[at - 1].span.end);
                        self.invoke(&mut chain, within, span, depth + 1);
                    }
                }
                (Some(Sort::Text { .. }), _) if chain.path == "Bun.$" => {
                    (chain.path, chain.value) =
                        (String::new(), self.call_with("execSync", &tokens[next..=next], depth));
                    at = next + 1;
                }
                (Some(Sort::Other(b'<')), _) => match type_arguments(&tokens[next..]) {
                    Some(length) => at = next + length,
                    None => break,
                },
                _ => break,
            }
        }
        if chain.value.text.is_empty() && chain.value.origin.is_plain() && !chain.path.is_empty() {
            chain.value.text = as_shell_variable(chain.path);
        }
        (chain.value, at)
    }

    /// The second string of `.arg("-c").arg("…")` or `arguments = ["-c", "…"]`.
    fn read_if_command(&mut self, string: &Value, span: Span) {
        let flag = std::mem::replace(&mut self.command_flag, (string.text == "-c").then_some(span));
        let between = flag.and_then(|flag| self.text.get(flag.end..span.start));
        let is_command = between.is_some_and(|it| {
            !it.contains(['{', ';', '=']) && (it.contains(',') || !it.contains('?'))
        });
        if is_command && self.dialect == Dialect::JavaScript && self.has_spans {
            self.flow.span = span;
            shell::run_stored(self.flow, &string.text);
        }
    }

    fn member(&mut self, chain: &mut Chain, name: Span) {
        let name = &self.text[name];
        if chain.path.is_empty() {
            chain.path.reserve(48);
            let is_local = || name == "env" && self.shadowed.iter().any(|it| it.0 == name);
            let import = self.imports.get(name).filter(|_| !is_local());
            chain.path.push_str(import.map_or(name, String::as_str));
        } else if chain.path.len() < 200 {
            chain.path.push('.');
            chain.path.push_str(name);
        }
        chain.receiver = std::mem::take(&mut chain.value);
        chain.value = match chain.path.as_str() {
            "os.environ" | "process.env" | "ENV" | "$_ENV" | "Bun.env" | "Deno.env" => {
                passed(Origin::of(Some(places::environment())))
            }
            "sys.executable" => Value::literal("python"),
            "process.execPath" => Value::literal("node"),
            "sys.stdin" | "process.stdin" => passed(self.input.clone()),
            path => match self.variables.get(path) {
                Some(value) => value.clone(),
                None => field(&chain.receiver, name),
            },
        };
    }

    fn index(&mut self, chain: &mut Chain, within: &[Token], depth: usize) {
        let key = self.expression(within, depth);
        let is_slice = top_level(within).any(|index| within[index].sort == Sort::Other(b':'));
        if within.iter().map(|token| &self.text[token.span]).eq(["::", "-", "1"]) {
            chain.value.origin.decoded |=
                chain.value.origin.is_plain() && chain.value.text.len() > 20;
        } else if !is_slice {
            chain.value = field(&chain.value, &key.text);
        }
        chain.path.clear();
    }

    fn invoke(&mut self, chain: &mut Chain, within: &[Token], span: Span, depth: usize) {
        let path = std::mem::take(&mut chain.path);
        let mut invocation = Invocation::new(&path, std::mem::take(&mut chain.receiver));
        let mut callbacks = Vec::new();
        for argument in items(self.text, within) {
            if argument.get(1).is_some_and(|token| token.sort == Sort::Assign) {
                let value = self.expression(&argument[2..], depth);
                invocation.named.push((self.name(argument.first()).to_owned(), value));
            } else if self.function_literal(argument).is_some() {
                callbacks.push(argument);
            } else if let Some(fields) = self.options(argument, &invocation, depth) {
                invocation.named.extend(fields);
            } else {
                invocation.arguments.push(self.expression(argument, depth));
            }
        }
        if self.has_spans {
            self.flow.span = span;
        }
        if matches!(path.as_str(), "require" | "__import__" | "importlib.import_module") {
            let module = invocation.arguments.first().map_or("", |module| &module.text);
            chain.path = module.trim_start_matches("node:").to_owned();
            if !module.ends_with(".json") {
                self.flow.run_file(module);
            }
            chain.value = Value::default();
            return;
        }
        if path == "RegExp" {
            (chain.path, chain.value) = (path, Value::default());
            return;
        }
        if let ("getattr", [owner, name]) = (path.as_str(), &invocation.arguments[..]) {
            chain.path = format!("{}.{}", owner.text.trim_matches(['$', '_']), name.text);
            return;
        }
        chain.value = self.call(&invocation);
        // A callback is handed what the call gives, or the items of what it is called on.
        let given =
            if chain.value.origin.is_plain() { invocation.receiver } else { chain.value.clone() };
        let outer = std::mem::replace(&mut self.ambient, given);
        for callback in callbacks {
            let result = self.expression(callback, depth);
            chain.value.origin.merge(&result.origin);
        }
        self.ambient = outer;
    }

    /// Reads a call that is written without brackets.
    pub(super) fn call_with(&mut self, name: &str, arguments: &[Token], depth: usize) -> Value {
        let mut chain = Chain { path: name.to_owned(), ..Chain::default() };
        let span = Span::new(arguments[0].span.start, arguments[arguments.len() - 1].span.end);
        self.invoke(&mut chain, arguments, span, depth + 1);
        chain.value
    }

    /// The fields of an object that holds the options of a request or a child process.
    fn options(
        &mut self,
        argument: &[Token],
        invocation: &Invocation<'_>,
        depth: usize,
    ) -> Option<Vec<(String, Value)>> {
        let Sort::Open(b'{', inside) = argument.first()?.sort else { return None };
        if !invocation.is_request() && !invocation.is_process() {
            return None;
        }
        let within = &argument[1..=inside];
        let fields = split(within, |index| within[index].sort == Sort::Other(b','));
        let named = fields.into_iter().map(|field| {
            let has_key = field.get(1).is_some_and(|token| token.sort == Sort::Other(b':'));
            let value = self.expression(&field[if has_key { 2 } else { 0 }..], depth + 1);
            (self.text[field[0].span].to_owned(), value)
        });
        Some(named.collect())
    }

    fn group(&mut self, bracket: u8, within: &[Token], depth: usize) -> Value {
        if bracket == b'{' {
            return self.block(within, depth);
        }
        let items = items(self.text, within);
        let items: Vec<_> = items.into_iter().map(|item| self.expression(item, depth)).collect();
        if bracket == b'(' && items.len() < 2 {
            return items.into_iter().next().unwrap_or_default();
        }
        // A list is written as the shell would take its items, since it may be a command.
        let mut list = Value::default();
        for item in &items {
            for (index, part) in item.text.split('"').enumerate() {
                list.push(if index == 0 { "\"" } else { "\\\"" });
                list.push(part);
            }
            list.push("\" ");
            list.origin.merge(&item.origin);
        }
        list
    }

    fn template(&mut self, span: Span, depth: usize) -> Value {
        let mut rest = &self.text[span];
        let opening = if self.dialect == Dialect::Python { "{" } else { "${" };
        let mut value = Value::default();
        while let Some((before, after)) = rest.split_once(opening)
            && let Some((code, after)) = after.split_once('}')
        {
            value.append(&literal(before));
            let tokens = tokens::tokens(self.text, Span::of(self.text, code), self.dialect);
            value.append(&self.expression(&tokens, depth + 1));
            rest = after;
        }
        value.take_in(literal(rest));
        value
    }
}

/// `a.b` as `$a_b`.
fn as_shell_variable(path: String) -> String {
    let mut bytes = path.into_bytes();
    bytes.iter_mut().filter(|byte| matches!(byte, b'.' | b'$')).for_each(|byte| *byte = b'_');
    bytes.insert(0, b'$');
    String::from_utf8(bytes).unwrap_or_default()
}

/// How many tokens the `<Reply>` of `get<Reply>(url)` has, if that is what `tokens` start with.
fn type_arguments(tokens: &[Token]) -> Option<usize> {
    let ends = |pair: &[Token]| {
        pair[0].sort == Sort::Other(b'>')
            && matches!(pair[1].sort, Sort::Open(b'(', _))
            && pair[0].span.end == pair[1].span.start
    };
    let length = tokens.windows(2).take(16).position(ends)? + 1;
    top_level(tokens).take(17).any(|index| index == length).then_some(length)
}

fn literal(text: &str) -> Value {
    if text.contains('\\') { crate::code::shell::unescape(text) } else { Value::literal(text) }
}

/// The member `name` of a value.
pub(super) fn field(owner: &Value, name: &str) -> Value {
    if owner.origin.is_plain() {
        return Value::default();
    }
    if owner.origin.credential.as_ref().is_some_and(|it| *it == places::environment()) {
        return variable(name);
    }
    match name {
        "stdout" | "text" | "content" | "body" | "stdin" => passed(owner.origin.clone()),
        _ => passed(owner.origin.clone().narrowed()),
    }
}

/// The value of an environment variable.
pub(super) fn variable(name: &str) -> Value {
    match name {
        "HOME" | "USERPROFILE" => Value::literal("~"),
        _ => passed(Origin::of(places::variable(name))),
    }
}
