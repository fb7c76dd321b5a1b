//! Walks a shell syntax tree, and works out what each command is given and what it prints.

use tree_sitter::Node;

use super::programs;
use crate::flow::{Flow, Origin, Value};
use crate::places;

pub(super) struct Reader<'a> {
    pub flow: &'a mut Flow,
    pub text: &'a str,
}

/// Where a command's input comes from and its output goes.
#[derive(Default)]
struct Redirects<'tree> {
    input: Option<Value>,
    outputs: Vec<Output<'tree>>,
    /// The rest of a pipeline, which the grammar files under a here-document.
    rest: Vec<Node<'tree>>,
}

enum Output<'tree> {
    File(String),
    Process(Node<'tree>),
}

fn children(node: Node<'_>) -> Vec<Node<'_>> {
    node.named_children(&mut node.walk()).collect()
}

impl Reader<'_> {
    fn source(&self, node: Node<'_>) -> &str {
        self.text.get(node.byte_range()).unwrap_or_default()
    }

    fn nested(&mut self, read: impl FnOnce(&mut Reader<'_>) -> Value) -> Value {
        let text = self.text;
        self.flow.nested(|flow| read(&mut Reader { flow, text }))
    }

    /// Reads every statement under `node`, through groups, conditions and syntax errors.
    pub fn statements(&mut self, node: Node<'_>, input: &Value) -> Value {
        let mut output = Value::default();
        let mut pending = vec![node];
        while let Some(node) = pending.pop() {
            let printed = match node.kind() {
                "command" => self.nested(|reader| reader.command(node, input)),
                "pipeline" => self.nested(|reader| reader.pipeline(node, input)),
                "redirected_statement" => self.nested(|reader| reader.redirected(node, input)),
                "variable_assignment" => {
                    self.assignment(node);
                    continue;
                }
                "for_statement" => {
                    self.loop_variable(node);
                    pending.extend(node.child_by_field_name("body"));
                    continue;
                }
                "declaration_command"
                    if matches!(
                        self.source(node),
                        "export" | "export -p" | "declare -x" | "declare -p"
                    ) =>
                {
                    Origin::of(Some(places::environment())).into()
                }
                _ => {
                    pending.extend(children(node).into_iter().rev());
                    continue;
                }
            };
            output.push(if output.text.is_empty() { "" } else { "\n" });
            output.append(&printed);
        }
        output
    }

    fn pipeline(&mut self, node: Node<'_>, input: &Value) -> Value {
        let mut carried = input.clone();
        let mut has_shell = false;
        for stage in children(node).into_iter().filter(|stage| stage.kind() != "comment") {
            carried = self.statements(stage, &carried);
            has_shell |= carried.origin.shell;
        }
        // A named pipe closes the circle, so the order of the stages does not matter.
        if has_shell && carried.origin.socket {
            self.flow.remote_shell();
        }
        carried
    }

    fn assignment(&mut self, node: Node<'_>) {
        let Some(name) = node.child_by_field_name("name") else { return };
        let value = node.child_by_field_name("value").map(|value| self.word(value));
        let name = self.source(name).to_owned();
        self.flow.assign(&name, value.unwrap_or_default());
    }

    fn loop_variable(&mut self, node: Node<'_>) {
        let Some(name) = node.child_by_field_name("variable") else { return };
        let words: Vec<_> = node.children_by_field_name("value", &mut node.walk()).collect();
        let values: Vec<_> = words.into_iter().map(|word| self.word(word)).collect();
        let is_notable = |value: &&Value| {
            places::credential(&value.text).is_some() || places::startup(&value.text).is_some()
        };
        let value = values.iter().find(is_notable).cloned().unwrap_or_default();
        let name = self.source(name).to_owned();
        self.flow.assign(&name, value);
    }

    fn command(&mut self, node: Node<'_>, input: &Value) -> Value {
        let mut words = Vec::new();
        let mut redirects = Redirects::default();
        for child in children(node) {
            match child.kind() {
                "variable_assignment" => self.assignment(child),
                "file_redirect" | "herestring_redirect" => self.redirect(child, &mut redirects),
                "subshell" => words.push(self.statements(child, input)),
                _ => words.push(self.word(child)),
            }
        }
        let output = programs::run(self.flow, &words, redirects.input.as_ref().unwrap_or(input));
        self.deliver(output, redirects)
    }

    fn redirected(&mut self, node: Node<'_>, input: &Value) -> Value {
        let body = node.child_by_field_name("body");
        let mut redirects = Redirects::default();
        for child in children(node).into_iter().filter(|child| Some(*child) != body) {
            self.redirect(child, &mut redirects);
        }
        let input = redirects.input.as_ref().unwrap_or(input);
        let output = body.map_or_else(|| input.clone(), |body| self.statements(body, input));
        self.deliver(output, redirects)
    }

    fn redirect<'tree>(&mut self, node: Node<'tree>, redirects: &mut Redirects<'tree>) {
        match node.kind() {
            "file_redirect" => self.file_redirect(node, redirects),
            "herestring_redirect" => redirects.input = Some(self.parts(node)),
            "heredoc_redirect" => {
                for child in children(node) {
                    match child.kind() {
                        "heredoc_body" => redirects.input = Some(self.here_document(child)),
                        "file_redirect" => self.file_redirect(child, redirects),
                        "heredoc_start" | "heredoc_end" => {}
                        _ => redirects.rest.push(child),
                    }
                }
            }
            _ => {}
        }
    }

    fn file_redirect<'tree>(&mut self, node: Node<'tree>, redirects: &mut Redirects<'tree>) {
        let Some(target) = node.child_by_field_name("destination") else { return };
        let operator = self.text.get(node.start_byte()..target.start_byte()).unwrap_or_default();
        if target.kind() == "process_substitution" && self.source(target).starts_with('>') {
            return redirects.outputs.push(Output::Process(target));
        }
        let path = self.word(target);
        if let Some(address) = socket_address(&path.text) {
            self.flow.contact(places::host(address).as_deref());
            let socket = Value::from(Origin { socket: true, ..Origin::default() });
            if operator.contains("<>") || operator.ends_with("> ") && operator.contains('<') {
                self.flow.assign("_socket", socket);
                self.flow.to_follow.extend([">&".to_owned(), "<&".to_owned()]);
            } else if operator.contains('<') {
                redirects.input = Some(socket);
            } else {
                redirects.outputs.push(Output::File(path.text));
            }
        } else if operator.contains("<&") {
            redirects.input = self.flow.variables.get("_socket").cloned();
        } else if operator.contains('<') {
            let is_file = target.kind() != "process_substitution";
            redirects.input = Some(if is_file { self.flow.read(&path.text) } else { path });
        } else if !operator.starts_with('2') && target.kind() != "number" {
            redirects.outputs.push(Output::File(path.text));
        }
    }

    fn deliver(&mut self, mut output: Value, redirects: Redirects<'_>) -> Value {
        for target in &redirects.outputs {
            match target {
                Output::Process(process) => drop(self.statements(*process, &output)),
                Output::File(path) => match socket_address(path) {
                    Some(address) => {
                        let host = places::host(address);
                        self.flow.send(host.as_deref(), &output.origin, &Origin::default());
                    }
                    None => self.flow.write(path, &output),
                },
            }
        }
        if !redirects.outputs.is_empty() {
            output = Value::default();
        }
        redirects.rest.iter().fold(output, |output, next| self.statements(*next, &output))
    }

    /// The body as written, with the origins of what it expands.
    fn here_document(&mut self, node: Node<'_>) -> Value {
        let mut body = Value::literal(self.source(node));
        body.origin = self.parts(node).origin;
        body
    }

    fn parts(&mut self, node: Node<'_>) -> Value {
        self.nested(|reader| {
            let parts: Vec<_> = children(node).into_iter().map(|part| reader.word(part)).collect();
            Value::joined(&parts, if node.kind() == "array" { " " } else { "" })
        })
    }

    /// The value of one word, with its quoting gone and its variables filled in.
    fn word(&mut self, node: Node<'_>) -> Value {
        let source = self.text.get(node.byte_range()).unwrap_or_default();
        match node.kind() {
            "raw_string" => Value::literal(source.trim_matches('\'')),
            "ansi_c_string" => super::files::unescape(source[1..].trim_matches('\'')),
            "string" => self.string(node),
            "simple_expansion" | "expansion" => self.expansion(node),
            "command_substitution" | "process_substitution" => {
                let mut output = self.nested(|reader| reader.substitution(node));
                output.push(if output.text.is_empty() { "$_" } else { "" });
                output
            }
            _ if node.named_child_count() > 0 => self.parts(node),
            // A backslash before a letter is either quoting or part of a Windows path.
            _ if source.contains(":\\") => Value::literal(source),
            _ => Value::literal(&source.replace('\\', "")),
        }
    }

    fn substitution(&mut self, node: Node<'_>) -> Value {
        // `$(< file)` is the file's content.
        let mut redirects = Redirects::default();
        if let Some(redirect) = node.child_by_field_name("redirect") {
            self.redirect(redirect, &mut redirects);
        }
        redirects.input.unwrap_or_else(|| self.statements(node, &Value::default()))
    }

    fn string(&mut self, node: Node<'_>) -> Value {
        let mut value = Value::default();
        let mut at = node.start_byte() + 1;
        let literal = |text: &str, start: usize, end: usize| {
            let text = text.get(start..end).unwrap_or_default();
            text.replace("\\\"", "\"").replace("\\$", "$").replace("\\`", "`")
        };
        for part in children(node).into_iter().filter(|part| part.kind() != "string_content") {
            value.push(&literal(self.text, at, part.start_byte()));
            // The grammar counts the space before a `$` as part of the expansion.
            value.push(if self.source(part).starts_with(' ') { " " } else { "" });
            value.append(&self.word(part));
            at = part.end_byte();
        }
        value.push(&literal(self.text, at, node.end_byte().saturating_sub(1)));
        value
    }

    fn expansion(&mut self, node: Node<'_>) -> Value {
        let parts = children(node);
        let Some(first) = parts.first() else { return Value::literal("$_") };
        let name = self.source(*first).split('[').next().unwrap_or_default().to_owned();
        let source = self.source(node);
        if source.contains(":+") || source.contains("{#") {
            return Value::literal("$_");
        }
        let has_default = source.contains(":-") || source.contains(":=");
        let mut value = match (self.flow.variables.get(&name), parts.get(1)) {
            (Some(value), _) => value.clone(),
            _ if name == "IFS" => Value::literal(" "),
            _ if name == "HOME" => Value::literal("~"),
            (None, Some(default)) if has_default => self.nested(|reader| reader.word(*default)),
            _ => Value::literal(&format!("${name}")),
        };
        value.origin.merge(&Origin::of(places::variable(&name)));
        value
    }
}

fn socket_address(path: &str) -> Option<&str> {
    path.strip_prefix("/dev/tcp/").or_else(|| path.strip_prefix("/dev/udp/"))
}
