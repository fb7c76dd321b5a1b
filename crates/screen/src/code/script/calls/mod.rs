//! What the calls of the standard libraries and the usual HTTP clients do.

mod files;
mod network;
mod text;

use std::sync::LazyLock;

pub(super) use self::files::FILE_CALLS;
use self::network::CONNECTION;
use super::{Reader, passed};
use crate::code::shell;
use crate::code::value::{Origin, Value};
use crate::words::Words;
use crate::{Effect, places, triggers, trust};

pub(super) struct Invocation<'a> {
    /// The names before the last dot, and the one after it.
    owner: &'a str,
    method: &'a str,
    pub receiver: Value,
    pub arguments: Vec<Value>,
    pub named: Vec<(String, Value)>,
}

impl<'a> Invocation<'a> {
    pub fn new(path: &'a str, receiver: Value) -> Self {
        let (owner, method) = path.rsplit_once('.').unwrap_or(("", path));
        Self { owner, method, receiver, arguments: Vec::new(), named: Vec::new() }
    }

    /// The last name before the method.
    fn object(&self) -> &str {
        self.owner.rsplit('.').next().unwrap_or_default()
    }

    pub fn is_request(&self) -> bool {
        const CLIENTS: Words = Words(
            "requests|httpx|axios|http|https|got|ky|needle|superagent|session|client|HTTP|urllib3|\
             aiohttp|conn|connection",
        );
        match self.method {
            "urlopen" | "urlretrieve" | "sendBeacon" | "HTTPSConnection" | "HTTPConnection" => true,
            "fetch" | "axios" | "got" => matches!(self.owner, "" | "globalThis" | "window"),
            "Request" => self.object() == "request" || self.owner.is_empty(),
            "get" | "post" | "put" | "patch" | "request" | "stream" | "Get" | "Post"
            | "post_form" => {
                CLIENTS.has(self.object())
                    || self.receiver.text.starts_with(CONNECTION)
                    || self.method == "post"
                        && self.named(Words("data|json|files|content")).is_some()
                    || self.arguments.first().is_some_and(|url| url.text.starts_with("http"))
            }
            _ => false,
        }
    }

    pub fn is_process(&self) -> bool {
        match self.method {
            "run" | "call" | "check_call" | "check_output" | "getoutput" | "getstatusoutput" => {
                self.object() == "subprocess"
            }
            "system" | "popen" | "startfile" => matches!(self.owner, "" | "os" | "IO"),
            _ if self.before_command() > 0 => matches!(self.owner, "" | "os"),
            "exec" => Words("child_process|cp|childProcess|shell|shelljs").has(self.object()),
            "spawn" => {
                Words("child_process|cp|childProcess|Bun|pty").has(self.object())
                    || self.owner.is_empty()
            }
            "Command" => matches!(self.object(), "exec" | "Deno"),
            "Popen"
            | "execSync"
            | "execFile"
            | "execFileSync"
            | "spawnSync"
            | "execa"
            | "execAsync"
            | "shell_exec"
            | "passthru"
            | "create_subprocess_shell"
            | "create_subprocess_exec" => true,
            _ => false,
        }
    }

    /// How many arguments stand before the command's words: the mode and the program's path in
    /// `os.spawnlp(mode, "sh", "sh", "-c", text)`.
    fn before_command(&self) -> usize {
        let is_of = |family| {
            self.method
                .strip_prefix(family)
                .is_some_and(|it| Words("l|le|lp|lpe|v|ve|vp|vpe").has(it))
        };
        match self.method {
            _ if is_of("spawn") => 2,
            "posix_spawn" | "posix_spawnp" => 1,
            _ => usize::from(is_of("exec")),
        }
    }

    fn first(&self) -> &Value {
        self.argument(0)
    }

    fn argument(&self, index: usize) -> &Value {
        static BLANK: LazyLock<Value> = LazyLock::new(Value::default);
        self.arguments.get(index).unwrap_or_else(|| &BLANK)
    }

    fn named(&self, names: Words) -> Option<&Value> {
        self.named.iter().find(|(name, _)| names.has(name)).map(|(_, value)| value)
    }

    /// The origin of the receiver and of every argument.
    fn given(&self) -> Origin {
        let mut origin = self.receiver.origin.clone();
        let named = self.named.iter().filter(|(name, _)| name != "env").map(|(_, value)| value);
        self.arguments.iter().chain(named).for_each(|value| origin.merge(&value.origin));
        origin
    }
}

impl Reader<'_> {
    /// Reads a call, and returns its result.
    pub(super) fn call(&mut self, call: &Invocation<'_>) -> Value {
        if call.is_request() {
            return self.request(call);
        }
        let is_bare_exec = call.method == "exec" && call.owner.is_empty();
        if call.is_process()
            || is_bare_exec
                && (self.dialect == super::Dialect::JavaScript
                    || self.has_socket && call.first().origin.is_plain())
        {
            return self.process(call);
        }
        self.run_code(call)
            .or_else(|| self.connection(call))
            .or_else(|| self.file(call))
            .or_else(|| text::building(call))
            .or_else(|| text::decoding(call))
            .unwrap_or_else(|| self.other(call))
    }

    fn process(&mut self, call: &Invocation<'_>) -> Value {
        self.flow.effect(Effect::Exec);
        let (before, words) =
            call.arguments.split_at(call.before_command().min(call.arguments.len()));
        let mut command = Value::joined(words, " ");
        // The system starts what the path names, whatever the first word says.
        before.last().inspect(|program| self.flow.run_file(&program.text));
        if call.method == "Command" {
            let quoted = call.arguments.iter().map(|word| format!("\"{}\"", word.text));
            let listed = call.named(Words("args")).map(|list| list.text.clone());
            command.text = quoted.chain(listed).collect::<Vec<_>>().join(" ");
        }
        let program = command.text.split(['"', ' ']).find(|word| !word.is_empty());
        let program = program.unwrap_or_default();
        let is_shell = shell::is_interpreter(program);
        let is_wired =
            call.named(Words("stdin|stdio|stdout")).is_some_and(|stream| stream.origin.socket);
        if is_wired || self.has_socket && command.text.replace('"', "").contains("sh -i") {
            self.flow.remote_shell();
        }
        let input = call.named(Words("input")).cloned().unwrap_or_default();
        let mut words = command.text.split(['"', ' ']);
        let matters = !command.origin.is_plain()
            || !input.origin.is_plain()
            || triggers::has_command(&command.text.replace('"', ""))
            || words.any(|word| word == "env" || self.flow.file(word).is_some());
        let mut output = Value::default();
        if matters {
            let given = Value { text: "$_".into(), origin: command.origin.clone() };
            self.flow.variables.insert("_passed".into(), given);
            output = shell::run(self.flow, &command.text, &input);
        }
        // Beside the program, one unknown word may be its options. More are a script's.
        let operands =
            command.text.split(['"', ' ']).filter(|it| !it.is_empty() && !it.starts_with('-'));
        let has_work =
            command.text.contains("-c") || command.text.contains('.') || operands.count() > 2;
        output.origin.shell = is_shell && !has_work;
        passed(output.origin)
    }

    fn run_code(&mut self, call: &Invocation<'_>) -> Option<Value> {
        let code = call.first();
        let is_global = matches!(call.owner, "" | "builtins" | "window" | "globalThis" | "global");
        match call.method {
            "exec" | "eval" | "Function" | "execfile" | "instance_eval" if is_global => {
                self.flow.run(&call.given());
                if code.origin.is_plain() && code.text.contains('(') {
                    let dialect = self.dialect;
                    let read = |flow: &mut _| super::run_inline(flow, &code.text, dialect, code);
                    self.flow.nested(read);
                }
            }
            "runInThisContext" | "runInNewContext" | "runInContext" | "_compile"
            | "compileFunction" | "runsource" | "FunctionType" => {
                self.flow.run(&code.origin);
            }
            "Worker" => self.flow.run(&code.origin),
            // With a function for its first argument, only the delay is left here.
            "setTimeout" | "setInterval"
                if is_global && code.origin.decoded && call.arguments.len() > 1 =>
            {
                self.flow.run(&code.origin);
            }
            "Script" if call.owner == "vm" => self.flow.run(&code.origin),
            "loads" | "load" if matches!(call.owner, "pickle" | "dill" | "cloudpickle") => {
                self.flow.run(&Origin { decoded: false, ..code.origin.clone() });
            }
            "run_path" => self.flow.run_file(&code.text),
            "spec_from_file_location" | "SourceFileLoader" | "load_source" => {
                self.flow.run_file(&call.arguments.get(1)?.text);
            }
            "import" if call.owner.is_empty() && code.text.starts_with("data:") => {
                let decoded = code.origin.decoded
                    || code.text.split_once(";base64,").is_some_and(|it| it.1 != text::ENCODED);
                self.flow.run(&Origin { decoded, ..code.origin.clone() });
            }
            "import"
                if call.owner.is_empty()
                    && code.text.contains("://")
                    && code.text.starts_with("http") =>
            {
                let origin =
                    self.flow.request(places::url_server(&code.text).as_deref(), &code.text);
                if !trust::is_published_module(&code.text) {
                    self.flow.run(&origin);
                }
            }
            "then" if code.text == "$eval" => self.flow.run(&call.receiver.origin),
            _ => return None,
        }
        Some(Value::default())
    }

    /// Any other call. Its result is taken to come from its receiver, or from its one argument.
    fn other(&mut self, call: &Invocation<'_>) -> Value {
        const KEEPS_ALL: Words = Words(
            "dict|str|repr|list|sorted|bytes|copy|items|values|dumps|stringify|entries|assign|from|\
             fromEntries|toObject|encode|decode|b64encode|urlsafe_b64encode|btoa|hex|compress|\
             urlencode|quote|encodeURIComponent|toString|String|read|readlines|strip|trim|map|\
             filter|compile|loads|load|parse|to_h|to_json|URLSearchParams|Blob",
        );
        let is_own = matches!(call.owner, "" | "self" | "this") && !call.method.is_empty();
        if let Some(result) = is_own.then(|| self.call_own(call.method, &call.arguments)).flatten()
        {
            return result;
        }
        let given = call.given();
        match call.method {
            "print" | "log" => self.printed.merge(&given),
            "append" | "extend" | "update" | "push" | "add" if !call.owner.is_empty() => {
                self.variables.entry(call.owner.to_owned()).or_default().origin.merge(&given);
                self.watch_variable(call.owner, &given.into());
            }
            "len" | "int" | "bool" | "keys" | "exists" | "hexdigest" | "sha256" | "includes" => {}
            _ if given.is_plain() => {}
            method if KEEPS_ALL.has(method) => return passed(given),
            _ => {
                let mut origin = call.receiver.origin.clone();
                if let [only] = &call.arguments[..] {
                    origin.merge(&only.origin);
                }
                return passed(origin.narrowed());
            }
        }
        Value::default()
    }
}
