//! Statements: what gives a name its value.

use super::folding::Watch;
use super::tokens::{Sort, Token};
use super::{Dialect, Learned, Reader};
use crate::code::value::Value;
use crate::{places, triggers};

/// Brackets nested deeper than this are not entered.
const MAX_DEPTH: usize = 96;

/// With fewer commas, a statement may give several names their values at once, as in Go.
const LONG_SEQUENCE: usize = 6;

/// The places of the tokens that are not inside a bracket.
pub(super) fn top_level(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let next = |&index: &usize| match tokens.get(index)?.sort {
        Sort::Open(_, inside) => Some(index + inside + 2),
        _ => Some(index + 1),
    };
    std::iter::successors(Some(0), next).take_while(|index| *index < tokens.len())
}

/// The parts of `tokens` between the top-level ones for which `ends` holds, without line ends.
pub(super) fn split(tokens: &[Token], ends: impl Fn(usize) -> bool) -> Vec<&[Token]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for end in top_level(tokens).filter(|index| ends(*index)).chain([tokens.len()]) {
        let part = &tokens[start..end];
        let blank = part.iter().take_while(|token| token.sort == Sort::LineEnd).count();
        parts.extend(Some(&part[blank..]).filter(|part| !part.is_empty()));
        start = end + 1;
    }
    parts
}

/// The items of a list or of a call's arguments. A comprehension is one item, commas and all.
pub(super) fn items<'t>(text: &str, tokens: &'t [Token]) -> Vec<&'t [Token]> {
    let is_for =
        |index: &usize| tokens[*index].sort == Sort::Name && &text[tokens[*index].span] == "for";
    let end = top_level(tokens).find(is_for).unwrap_or(tokens.len());
    split(tokens, |index| index < end && tokens[index].sort == Sort::Other(b','))
}

fn is_notable(value: &Value) -> bool {
    !value.origin.is_plain()
        || value.text.len() > 3
            && value.text.bytes().any(|byte| matches!(byte, b'/' | b' '))
            && (value.text.contains("://") || triggers::has_command(&value.text))
}

impl Reader<'_> {
    pub(super) fn name(&self, token: Option<&Token>) -> &str {
        token.filter(|token| token.sort == Sort::Name).map_or("", |token| &self.text[token.span])
    }

    /// Reads statements, and returns their values merged, as for the fields of an object.
    pub(super) fn block(&mut self, tokens: &[Token], depth: usize) -> Value {
        if let [Token { sort: Sort::Folded(_), span }] = *tokens {
            return self.unfold(span, depth);
        }
        let sort = |index: usize| tokens.get(index).map(|token| token.sort);
        let goes_on = |index: usize| {
            let is_open =
                |sort| matches!(sort, Some(Sort::Assign | Sort::Arrow | Sort::Other(b'+')));
            let skipped = usize::from(sort(index + 1) == Some(Sort::LineEnd));
            is_open(sort(index.wrapping_sub(1)))
                || sort(index + 1 + skipped) == Some(Sort::Other(b'.'))
        };
        let ends = |index: usize| match tokens[index].sort {
            Sort::LineEnd => !goes_on(index),
            sort => sort == Sort::Other(b';'),
        };
        let mut merged = Value::default();
        for statement in split(tokens, ends) {
            merged.origin.merge(&self.statement(statement, depth).origin);
        }
        super::passed(merged.origin)
    }

    pub(super) fn is_too_deep(&mut self, depth: usize) -> bool {
        if depth > MAX_DEPTH {
            self.flow.too_deep();
        }
        depth > MAX_DEPTH
    }

    pub(super) fn statement(&mut self, mut tokens: &[Token], depth: usize) -> Value {
        if self.is_too_deep(depth) {
            return Value::default();
        }
        if let Some(declarations) = self.declarations(tokens) {
            for declaration in declarations {
                self.declare(self.name(declaration.first()).to_owned());
                self.statement(declaration, depth + 1);
            }
            return Value::default();
        }
        if let Some(parts) = self.sequence(tokens) {
            let mut merged = Value::default();
            for part in parts {
                merged.origin.merge(&self.statement(part, depth + 1).origin);
            }
            return super::passed(merged.origin);
        }
        while matches!(
            self.name(tokens.first()),
            "const" | "let" | "var" | "export" | "async" | "default" | "static" | "my" | "local"
        ) && tokens.len() > 1
        {
            if matches!(self.name(tokens.first()), "const" | "let" | "var") {
                self.declare(self.name(tokens.get(1)).to_owned());
            }
            tokens = &tokens[1..];
        }
        if let Some(module) = self.imported_module(tokens) {
            self.call_with("import", module, depth);
        }
        match self.name(tokens.first()) {
            "import" if matches!(tokens.get(1).map(|it| it.sort), Some(Sort::Open(b'{', _))) => {
                self.rename_imports(tokens);
            }
            "import" | "from" if !self.name(tokens.get(1)).is_empty() => self.import(tokens),
            "def" | "function" | "func" | "fn" => self.define(&tokens[1..], depth),
            "return" | "yield" => return self.give_back(&tokens[1..], depth),
            "for" => self.each(&tokens[1..], depth),
            // Perl and Ruby need no brackets.
            "eval" | "exec" | "system"
                if matches!(
                    tokens.get(1).map(|it| it.sort),
                    Some(Sort::Name | Sort::Text { .. })
                ) =>
            {
                return self.call_with(&self.text[tokens[0].span], &tokens[1..], depth);
            }
            "with" => self.with(&tokens[1..], depth),
            _ => match top_level(tokens).find(|index| tokens[*index].sort == Sort::Assign) {
                Some(at) => return self.assign(&tokens[..at], &tokens[at + 1..], depth),
                None if self.is_method(tokens) => self.define(tokens, depth),
                None => return self.expression(tokens, depth),
            },
        }
        Value::default()
    }

    /// The string of `import "a"`, `import b from "a"` or `export * from "a"`.
    fn imported_module<'t>(&self, tokens: &'t [Token]) -> Option<&'t [Token]> {
        let [.., keyword, Token { sort: Sort::Text { .. }, .. }] = tokens else { return None };
        let is_import = matches!(self.name(Some(keyword)), "import" | "from");
        (is_import && self.dialect == Dialect::JavaScript).then(|| &tokens[tokens.len() - 1..])
    }

    /// The parts of `var a = 1, b`, if it has several.
    fn declarations<'t>(&self, tokens: &'t [Token]) -> Option<Vec<&'t [Token]>> {
        let (keyword, rest) = tokens.split_first()?;
        let is_between = |index: usize| {
            let mut after = rest[index + 1..].iter().filter(|it| it.sort != Sort::LineEnd);
            rest[index].sort == Sort::Other(b',')
                && after.nth(1).is_none_or(|it| matches!(it.sort, Sort::Assign | Sort::Other(b',')))
        };
        (matches!(self.name(Some(keyword)), "const" | "let" | "var")
            && top_level(rest).any(is_between))
        .then(|| split(rest, is_between))
    }

    /// The parts of `a = 1, b = 2, …` or of a large object. Read as one, each would be inside the
    /// one before it.
    fn sequence<'t>(&self, tokens: &'t [Token]) -> Option<Vec<&'t [Token]>> {
        let is_comma = |index: usize| tokens[index].sort == Sort::Other(b',');
        let is_long = || top_level(tokens).filter(|it| is_comma(*it)).nth(LONG_SEQUENCE).is_some();
        let may_be_one = self.dialect == Dialect::JavaScript
            && !matches!(self.name(tokens.first()), "return" | "const" | "let" | "var");
        (may_be_one && is_long()).then(|| split(tokens, is_comma))
    }

    fn is_method(&self, tokens: &[Token]) -> bool {
        let Some(Sort::Open(b'(', inside)) = tokens.get(1).map(|token| token.sort) else {
            return false;
        };
        matches!(tokens.get(inside + 3).map(|token| token.sort), Some(Sort::Open(b'{', _)))
            && !matches!(self.name(tokens.first()), "" | "if" | "while" | "switch" | "catch")
    }

    /// `import a as b` and `from a import b as c`.
    fn import(&mut self, tokens: &[Token]) {
        let text = self.text;
        let names: Vec<_> =
            tokens.iter().filter(|it| it.sort == Sort::Name).map(|it| &text[it.span]).collect();
        let listed = names.iter().position(|name| *name == "import").map_or(1, |at| at + 1);
        let module = names.get(1..listed.saturating_sub(1)).unwrap_or_default().join(".");
        for (index, name) in names.iter().enumerate().skip(listed) {
            let is_renamed = names.get(index + 1) == Some(&"as");
            let local = if is_renamed { names.get(index + 2).unwrap_or(name) } else { name };
            let full =
                if module.is_empty() { name.to_string() } else { format!("{module}.{name}") };
            if names[index - 1] != "as" && self.dialect == Dialect::Python && full != *local {
                self.alias(local, full);
            }
        }
    }

    /// `import { a as b } from "c"`.
    fn rename_imports(&mut self, tokens: &[Token]) {
        for three in tokens.windows(3).filter(|three| &self.text[three[1].span] == "as") {
            self.alias(&self.text[three[2].span], self.text[three[0].span].into());
        }
        self.take_environment(tokens, tokens.last());
    }

    /// `{ env }`, taken from `process`.
    fn take_environment(&mut self, names: &[Token], source: Option<&Token>) {
        let text = self.text;
        if source.is_some_and(|it| matches!(&text[it.span], "process" | "node:process"))
            && names.iter().any(|it| &text[it.span] == "env")
        {
            self.alias("env", "process.env".to_owned());
        }
    }

    fn alias(&mut self, local: &str, full: String) {
        self.watch(local, Watch::Always);
        self.imports.insert(local.to_owned(), full);
    }

    /// A definition, from the function's name on.
    fn define(&mut self, tokens: &[Token], depth: usize) {
        let Some(open) =
            top_level(tokens).find(|it| matches!(tokens[*it].sort, Sort::Open(b'(', _)))
        else {
            return;
        };
        let Sort::Open(_, inside) = tokens[open].sort else { return };
        let name = self.name(tokens.first()).to_owned();
        let outer = self.enter(name, &tokens[open + 1..=open + inside]);
        self.statement(&tokens[open + inside + 2..], depth + 1);
        self.leave(outer);
    }

    /// A JavaScript function's `text` is not the `text` of the next. Python's bodies are not delimited here.
    fn declare(&mut self, name: String) {
        if self.dialect == Dialect::JavaScript && !name.is_empty() {
            let outer = self.variables.remove(&name);
            self.shadowed.push((name, outer));
        }
    }

    /// Forgets what was declared since [`Self::enter`] returned `outer`.
    pub(super) fn leave(&mut self, (outer, function): (usize, String)) {
        if self.dialect == Dialect::JavaScript {
            self.current = function;
        }
        for (name, value) in self.shadowed.split_off(outer).into_iter().rev() {
            self.set(name, value.unwrap_or_default());
        }
    }

    /// Gives a function's parameters what its callers passed.
    pub(super) fn enter(&mut self, name: String, parameters: &[Token]) -> (usize, String) {
        let outer = self.shadowed.len();
        let function = self.functions.entry(name.clone()).or_default();
        function.was_read = true;
        let mut given = function.arguments.clone().into_iter();
        for parameter in split(parameters, |index| parameters[index].sort == Sort::Other(b',')) {
            let parameter = self.name(parameter.first()).to_owned();
            if !matches!(parameter.as_str(), "self" | "cls") {
                self.declare(parameter.clone());
                self.set(parameter, given.next().unwrap_or_default());
            }
        }
        (outer, std::mem::replace(&mut self.current, name))
    }

    /// Notes a call to one of the file's own functions, and returns what that is known to give.
    pub(super) fn call_own(&mut self, name: &str, arguments: &[Value]) -> Option<Value> {
        if self.is_bundle {
            return None;
        }
        // The definition may come later in the file.
        let function = match self.functions.get_mut(name) {
            Some(function) => function,
            None => self.functions.entry(name.to_owned()).or_default(),
        };
        function.was_called = true;
        function.arguments.resize(arguments.len().max(function.arguments.len()), Value::default());
        for (known, argument) in function.arguments.iter_mut().zip(arguments) {
            if learn(known, argument) {
                let when = if function.was_read { Learned::TooLate } else { Learned::InTime };
                self.learned = self.learned.max(when);
            }
        }
        (!function.result.text.is_empty()).then(|| function.result.clone())
    }

    fn give_back(&mut self, tokens: &[Token], depth: usize) -> Value {
        let value = self.expression(tokens, depth);
        if let Some(function) = self
            .functions
            .get_mut(&self.current)
            .filter(|_| !self.current.is_empty() && !self.is_bundle)
            && learn(&mut function.result, &value)
        {
            let when = if function.was_called { Learned::TooLate } else { Learned::InTime };
            self.learned = self.learned.max(when);
            // A caller further up may have been passed over.
            if self.watched.is_some() {
                self.learned = Learned::TooLate;
                self.watch(&self.current.clone(), Watch::Always);
            }
        }
        value
    }

    fn each(&mut self, tokens: &[Token], depth: usize) {
        let (head, body) = match tokens.first().map(|token| token.sort) {
            Some(Sort::Open(_, inside)) if self.dialect == Dialect::JavaScript => {
                (&tokens[1..=inside], &tokens[inside + 2..])
            }
            _ => match top_level(tokens).find(|it| tokens[*it].sort == Sort::Other(b':')) {
                Some(colon) => (&tokens[..colon], &tokens[colon + 1..]),
                None => (tokens, &[][..]),
            },
        };
        if let Some(at) = top_level(head).find(|it| matches!(self.name(head.get(*it)), "in" | "of"))
        {
            let items = self.expression(&head[at + 1..], depth + 1);
            self.bind(&head[..at], &items);
        }
        self.statement(body, depth + 1);
    }

    fn with(&mut self, tokens: &[Token], depth: usize) {
        for item in split(tokens, |index| matches!(tokens[index].sort, Sort::Other(b',' | b':'))) {
            match top_level(item).find(|index| self.name(item.get(*index)) == "as") {
                Some(at) => drop(self.assign(&item[at + 1..], &item[..at], depth + 1)),
                None => drop(self.statement(item, depth + 1)),
            }
        }
    }

    /// Gives each name in `names` the item of `items` that matters most.
    pub(super) fn bind(&mut self, names: &[Token], items: &Value) {
        let mut item = items.clone();
        if items.text.starts_with('"') {
            let matters =
                |text: &&str| places::credential(text).is_some() || places::startup(text).is_some();
            item.text = items.text.split('"').find(matters).unwrap_or_default().to_owned();
        }
        for token in names.iter().filter(|token| token.sort == Sort::Name) {
            self.set(self.text[token.span].to_owned(), item.clone());
        }
    }

    pub(super) fn set(&mut self, name: String, value: Value) {
        if value.text.is_empty() && value.origin.is_plain() {
            self.variables.remove(&name);
        } else {
            self.watch_variable(&name, &value);
            self.variables.insert(name, value);
        }
    }

    fn assign(&mut self, mut target: &[Token], source: &[Token], depth: usize) -> Value {
        // `if done: x = 1` and `x: int = 1` both have a colon.
        if let Some(colon) = top_level(target).find(|it| target[*it].sort == Sort::Other(b':')) {
            let is_clause = matches!(self.name(target.first()), "if" | "elif" | "else" | "try");
            self.expression(&target[..if is_clause { colon } else { 0 }], depth + 1);
            target = if is_clause { &target[colon + 1..] } else { &target[..colon] };
        }
        let is_part = |token: &&Token| matches!(token.sort, Sort::Name | Sort::Other(b'.'));
        let path_length = target.iter().take_while(is_part).count();
        let name: String = target[..path_length].iter().map(|it| &self.text[it.span]).collect();
        if let Some((parameters, body)) = self.function_literal(source) {
            let outer = self.enter(name, parameters);
            let result = self.give_back(body, depth + 1);
            self.leave(outer);
            return result;
        }
        let start = source.iter().take(8).map(|token| &self.text[token.span]);
        let may_alias =
            start.clone().any(|it| matches!(it, "promisify" | "eval" | "exec" | "system"));
        let written: String = start.filter(|_| may_alias).collect();
        if written.contains("promisify(exec") {
            self.alias(&name, "execSync".to_owned());
        } else if matches!(written.as_str(), "eval" | "exec" | "os.system") {
            self.alias(&name, written);
        }
        let mut value = self.statement(source, depth + 1);
        match target.get(path_length).map(|token| token.sort) {
            None => self.set(name, value.clone()),
            Some(Sort::Open(b'{', _)) if path_length == 0 => {
                self.bind(target, &super::passed(value.origin.clone().narrowed()));
                self.take_environment(target, source.last());
            }
            Some(Sort::Other(b',')) => self.bind(target, &value),
            Some(Sort::Open(b'[', _)) if path_length == 0 => self.bind(target, &value),
            Some(Sort::Open(b'(' | b'{', _)) => drop(self.expression(target, depth + 1)),
            Some(_) => {
                let mut whole = self.variables.get(&name).cloned().unwrap_or_default();
                whole.append(&value);
                value = whole.clone();
                self.set(name, whole);
            }
        }
        value
    }

    /// The parameters and the body of `(a) => …` or `function (a) {…}`.
    pub(super) fn function_literal<'t>(
        &self,
        tokens: &'t [Token],
    ) -> Option<(&'t [Token], &'t [Token])> {
        let keywords = tokens.iter().take(2);
        let count =
            keywords.take_while(|it| matches!(self.name(Some(it)), "async" | "function")).count();
        let is_function = count > 0 && self.name(tokens.get(count - 1)) == "function";
        let rest = &tokens[count..];
        let (parameters, after) = match rest.first()?.sort {
            Sort::Open(b'(', inside) => (&rest[1..=inside], &rest[inside + 2..]),
            _ => rest.split_at(1),
        };
        match after.first()?.sort {
            Sort::Arrow => Some((parameters, &after[1..])),
            _ => is_function.then_some((parameters, after)),
        }
    }
}

/// Keeps whichever of two values matters more, and says whether that is news.
fn learn(known: &mut Value, other: &Value) -> bool {
    let mut origin = known.origin.clone();
    origin.merge(&other.origin);
    let is_news = origin != known.origin
        || known.text.is_empty() && !other.text.is_empty() && is_notable(other);
    if is_news {
        *known = Value { text: other.text.clone(), origin };
    }
    is_news
}
