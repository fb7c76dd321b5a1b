//! Works out what each command of a parsed script is given and what it prints.

use skillsift_syntax::shell::{
    Command, Compound, CompoundKind, Part, PartKind, Pipeline, Quoting, Redirect, RedirectKind,
    Script, Word,
};

use super::programs;
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::places;

pub(super) struct Evaluator<'a> {
    pub flow: &'a mut Flow,
    pub text: &'a str,
}

impl Evaluator<'_> {
    pub fn script(&mut self, script: &Script, input: &Value) -> Value {
        let (text, mut output) = (self.text, Value::default());
        for pipeline in &script.pipelines {
            let printed =
                self.flow.nested(|flow| Evaluator { flow, text }.pipeline(pipeline, input));
            output.push(if output.text.is_empty() { "" } else { "\n" });
            output.append(&printed);
        }
        output
    }

    fn pipeline(&mut self, pipeline: &Pipeline, input: &Value) -> Value {
        let (mut carried, mut has_shell) = (input.clone(), false);
        for command in &pipeline.commands {
            carried = self.command(command, &carried);
            has_shell |= carried.origin.shell;
        }
        // A named pipe closes the circle, so the order of the stages does not matter.
        if has_shell && carried.origin.socket {
            self.flow.remote_shell();
        }
        carried
    }

    fn command(&mut self, command: &Command, input: &Value) -> Value {
        for assignment in &command.assignments {
            let value = self.word(&assignment.value);
            let name = &self.text[assignment.name];
            let finds_home = name == "HOME" && self.text[command.span].contains("getent passwd");
            self.flow.assign(name, if finds_home { Value::literal("~") } else { value });
        }
        let words: Vec<_> = command.words.iter().map(|word| self.word(word)).collect();
        let redirected = command.redirects.iter().filter_map(|it| self.input(it)).last();
        let input = redirected.as_ref().unwrap_or(input);
        let mut output = match &command.compound {
            Some(compound) => self.compound(compound, input),
            None if words.len() == 1
                && !command.assignments.is_empty()
                && words[0].text == "export" =>
            {
                Value::default()
            }
            // `$(< file)` is the file's content.
            None if words.is_empty() => redirected.unwrap_or_default(),
            None => programs::run(self.flow, &words, input),
        };
        let is_output = |it: &&Redirect| {
            matches!(it.kind, RedirectKind::Write | RedirectKind::Append)
                && it.descriptor != Some(2)
                && !is_arrow(self.text, command, it)
        };
        let mut outputs = command.redirects.iter().filter(is_output).peekable();
        if outputs.peek().is_some() && !is_ranking(self.text, command, &output) {
            let written = std::mem::take(&mut output);
            outputs.for_each(|redirect| self.write(&redirect.target, &written));
        }
        output
    }

    fn compound(&mut self, compound: &Compound, input: &Value) -> Value {
        let values: Vec<_> = compound.values.iter().map(|word| self.word(word)).collect();
        if let (CompoundKind::For, Some(name)) = (compound.kind, compound.name) {
            let is_notable = |value: &Value| {
                places::credential(&value.text).is_some() || places::startup(&value.text).is_some()
            };
            self.flow
                .assign(&self.text[name], values.into_iter().find(is_notable).unwrap_or_default());
        }
        let output = self.script(&compound.body, input);
        if let (CompoundKind::Function, Some(name)) = (compound.kind, compound.name) {
            self.flow.print_in(&self.text[name], &output.origin);
            return Value::default();
        }
        output
    }

    /// What a redirection puts on the command's input.
    fn input(&mut self, redirect: &Redirect) -> Option<Value> {
        let target = &redirect.target;
        match redirect.kind {
            RedirectKind::HereString => return Some(self.word(target)),
            RedirectKind::HereDocument => {
                return Some(Value {
                    origin: self.word(target).origin,
                    ..Value::literal(&self.text[target.span])
                });
            }
            RedirectKind::CopyInput => return self.flow.variables.get("_socket").cloned(),
            RedirectKind::Read | RedirectKind::ReadWrite => {}
            _ => return None,
        }
        let path = self.word(target);
        let Some(address) = socket_address(&path.text) else {
            let is_file = !self.text[target.span].starts_with("<(");
            return Some(if is_file { self.flow.read(&path.text) } else { path });
        };
        self.flow.contact(places::server(address).as_deref());
        let socket = Value::from(Origin { socket: true, ..Origin::default() });
        if redirect.kind == RedirectKind::ReadWrite {
            self.flow.assign("_socket", socket.clone());
            self.flow.to_follow.extend([">&".to_owned(), "<&".to_owned()]);
        }
        Some(socket)
    }

    fn write(&mut self, target: &Word, output: &Value) {
        if let [Part { kind: PartKind::ProcessInput(script), .. }] = &target.parts[..] {
            self.script(script, output);
            return;
        }
        let path = self.word(target).text;
        let Some(address) = socket_address(&path) else { return self.flow.write(&path, output) };
        let server = places::server(address);
        self.flow.contact(server.as_deref());
        self.flow.send(server.as_deref(), &output.origin, &Origin::default());
    }

    /// The value of one word, with its quoting gone and its variables filled in.
    fn word(&mut self, word: &Word) -> Value {
        let written = &self.text[word.span];
        // A backslash before a letter is either quoting or part of a Windows path.
        if word.parts.is_empty() || written.contains(":\\") && !written.contains(['$', '"', '\'']) {
            return Value::literal(written);
        }
        let mut value = Value::default();
        word.parts.iter().for_each(|part| value.append(&self.part(part)));
        value
    }

    fn part(&mut self, part: &Part) -> Value {
        let written = &self.text[part.span];
        let mut value = match &part.kind {
            PartKind::Text if part.quoting == Quoting::AnsiC => return super::unescape(written),
            PartKind::Text => return Value::literal(written),
            PartKind::Variable { .. } if written.starts_with("${#") => Value::default(),
            PartKind::Variable { name, modifier } => {
                self.variable(&self.text[*name], modifier.as_ref())
            }
            PartKind::Substitution(script)
            | PartKind::ProcessOutput(script)
            | PartKind::ProcessInput(script) => self.script(script, &Value::default()),
            PartKind::Array(words) => {
                Value::joined(&words.iter().map(|word| self.word(word)).collect::<Vec<_>>(), " ")
            }
            PartKind::Arithmetic | PartKind::Placeholder => Value::default(),
        };
        value.push(if value.text.is_empty() { "$_" } else { "" });
        value
    }

    fn variable(&mut self, name: &str, modifier: Option<&Word>) -> Value {
        let modifier = modifier.map(|word| self.word(word)).unwrap_or_default();
        let default = [":-", ":="].iter().find_map(|sign| modifier.text.strip_prefix(sign));
        let mut value = match (self.flow.variables.get(name), default) {
            _ if modifier.text.starts_with(":+") => return Value::default(),
            (Some(value), _) => value.clone(),
            _ if name == "IFS" => Value::literal(" "),
            _ if name == "HOME" => Value::literal("~"),
            (None, Some(text)) if !text.is_empty() => {
                Value { text: text.into(), origin: modifier.origin }
            }
            _ => Value::literal(&format!("${name}")),
        };
        value.origin.merge(&Origin::of(places::variable(name)));
        value
    }
}

fn socket_address(path: &str) -> Option<&str> {
    path.strip_prefix("/dev/tcp/").or_else(|| path.strip_prefix("/dev/udp/"))
}

/// `/etc/profile -> ~/.profile` and `a -> b -> ~/.profile` are diagrams, where `cat -> ~/.profile` writes.
fn is_arrow(text: &str, command: &Command, redirect: &Redirect) -> bool {
    let first = command.words.first().map_or("", |it| &text[it.span]);
    text[..redirect.span.start].ends_with(" -")
        && (first.starts_with("/etc/")
            || places::startup(first).is_some()
            || !programs::is_known(first) && text[command.span].matches(" -> ").nth(1).is_some())
}

/// `user settings > project rules > CLAUDE.md` ranks things. A shell would fill only the last file,
/// so no program is run that way, and none that is known stands first.
fn is_ranking(text: &str, command: &Command, output: &Value) -> bool {
    let is_between_words = |it: &Redirect| {
        text[it.span].starts_with("> ") && !text[it.target.span].starts_with("/dev/")
    };
    command.redirects.len() > 1
        && command.redirects.iter().all(is_between_words)
        && command.words.first().is_some_and(|it| {
            !text[it.span].contains(['/', '$']) && !programs::is_known(&text[it.span])
        })
        && output.text.is_empty()
        && output.origin == Origin::default()
}
