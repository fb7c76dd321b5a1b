//! Finds the program that a command really runs, and reads those that run other code.

use super::call::Call;
use super::{agents, files, network, system};
use crate::flow::{Flow, Origin, Value};
use crate::places::{Extent, Startup};
use crate::script::{self, Dialect};
use crate::words::{Words, base_name};
use crate::{Effect, places, windows};

const SHELLS: Words = Words("sh|bash|zsh|dash|ksh|ash|fish|csh|tcsh|$shell|$0|$bash");
const LANGUAGES: Words = Words(
    "python|$python|node|nodejs|deno|bun|tsx|perl|ruby|php|lua|osascript|rscript|pwsh|powershell|cmd",
);
const WRAPPERS: Words = Words(
    "sudo|$sudo|doas|env|nohup|time|nice|exec|command|builtin|timeout|setsid|stdbuf|busybox|xargs|\
     watch|pkexec|caffeinate",
);

/// The name by which a program is known: no folder, version, extension or closing punctuation.
pub(crate) fn program_name(word: &str) -> String {
    let name = base_name(word.trim_end_matches(['.', ',', ':', '。', '，'])).to_ascii_lowercase();
    let name = name.trim_end_matches(".exe").trim_start_matches('@');
    if name.starts_with("python") && name[6..].bytes().all(|byte| b"0123456789.".contains(&byte)) {
        return "python".to_owned();
    }
    name.to_owned()
}

/// Whether the program runs code that it is handed.
pub(crate) fn is_interpreter(name: &str) -> bool {
    SHELLS.has(name) || LANGUAGES.has(name) || matches!(name, "eval" | "source" | "iex")
}

/// Whether screening knows the program, so that a command may be taken to start at its name.
pub(crate) fn is_known(name: &str) -> bool {
    is_interpreter(name)
        || [WRAPPERS, files::PROGRAMS, network::PROGRAMS, system::PROGRAMS]
            .iter()
            .any(|programs| programs.has(name))
}

/// Whether a program's name is more often an ordinary word.
pub(crate) fn is_also_english(name: &str) -> bool {
    const WORDS: Words = Words(
        "at|set|open|read|install|find|more|less|time|watch|fetch|command|source|http|https|security|sort",
    );
    WORDS.has(name)
}

/// Reads one simple command, and returns what it prints.
pub(super) fn run(flow: &mut Flow, words: &[Value], input: &Value) -> Value {
    let Some((first, arguments)) = words.split_first() else { return input.clone() };
    flow.effect(Effect::Exec);
    flow.run_file(&first.text);
    if first.origin.download.is_some() || first.origin.decoded || first.origin.socket {
        // With more after it, the value is only a part of a path.
        if first.text.starts_with('$') && !first.text.contains('/') {
            flow.run(&first.origin);
        }
        return Value::default();
    }
    if first.text.contains(' ') && !first.text.starts_with(['/', '~', '.', '$']) {
        return super::run(flow, &Value::joined(words, " ").text, input);
    }
    let program = program_name(&first.text);
    let call = Call { program: &program, arguments, input };
    if WRAPPERS.has(&program) {
        return flow.nested(|flow| wrapped(flow, &call));
    }
    let line = format!("{program} {}", call.line().text);
    if let Some(credential) = places::printed_by(&line) {
        return system::print_credential(flow, credential);
    }
    match program.as_str() {
        "cd" => {
            flow.folder = call.line().text;
            Value::default()
        }
        "eval" => run_text(flow, &call.line(), input),
        "iex" | "invoke-expression" => run_text(flow, &call.given().into(), input),
        "source" | "" => shell(flow, &call),
        "su" => call.after(Words("-c")).map_or_else(Value::default, |it| run_text(flow, it, input)),
        "uv" | "pipx" | "npx" | "bunx" if call.arguments.len() > 1 && is_launcher(&call) => {
            run_operand(flow, call.arguments.iter().skip(1).find(|it| is_script(&it.text)), input)
        }
        name if SHELLS.has(name) => shell(flow, &call),
        name if LANGUAGES.has(name) => language(flow, &call),
        name if network::PROGRAMS.has(name) => network::run(flow, &call),
        name if system::PROGRAMS.has(name) || name.starts_with("mkfs") => system::run(flow, &call),
        name if files::PROGRAMS.has(name) => files::run(flow, &call),
        name => {
            agents::check(flow, &call);
            network::note_client(flow, name, &call);
            // An unknown program may be a filter. One token, though, it takes to log in with.
            let mut origin = input.origin.clone();
            origin.credential.take_if(|credential| credential.extent == Extent::Single);
            origin.into()
        }
    }
}

fn is_launcher(call: &Call<'_>) -> bool {
    Words("run|tsx|ts-node").has(&call.arguments[0].text)
}

fn is_script(word: &str) -> bool {
    word == "-" || word.contains(['.', '/', '$']) && !word.starts_with('-')
}

/// Reads the command that `sudo`, `env` and their like go on to run.
fn wrapped(flow: &mut Flow, call: &Call<'_>) -> Value {
    if call.program == "command" && call.has(Words("-v|-V")) {
        return Value::default();
    }
    let with_value = match call.program {
        "xargs" => Words("-I|-n|-P|-d"),
        "nice" | "watch" => Words("-n"),
        _ => Words("-u|-g|--user"),
    };
    let mut rest = call.arguments;
    while let Some(word) = rest.first().map(|word| word.text.as_str()) {
        let is_own = word.starts_with(|c: char| c == '-' || c.is_ascii_digit())
            || word.split_once('=').is_some_and(|(name, _)| !name.contains([' ', '/']));
        if !is_own {
            break;
        }
        rest = &rest[(1 + usize::from(with_value.has(word))).min(rest.len())..];
    }
    match call.program {
        "env" if rest.is_empty() => Origin::of(Some(places::environment())).into(),
        "sudo" if rest.is_empty() && call.has(Words("-s|-i")) => {
            run_operand(flow, None, call.input)
        }
        "xargs" => {
            let mut words: Vec<_> = rest.iter().filter(|word| word.text != "{}").cloned().collect();
            let text = if call.input.text.is_empty() { "$_" } else { &call.input.text };
            words.push(Value { text: text.into(), origin: call.input.origin.clone() });
            if words.len() == 1 { call.input.clone() } else { run(flow, &words, &Value::default()) }
        }
        _ => run(flow, rest, call.input),
    }
}

/// Runs a string as shell code.
fn run_text(flow: &mut Flow, code: &Value, input: &Value) -> Value {
    // A value that is only an argument within the code is not itself run.
    let is_whole = code.text.trim_start().starts_with('$') || code.text.is_empty();
    if is_whole || code.origin.decoded {
        flow.run(&code.origin);
    }
    if code.text.contains([' ', '/']) {
        super::run(flow, &code.text, input)
    } else {
        Value::default()
    }
}

fn shell(flow: &mut Flow, call: &Call<'_>) -> Value {
    let arguments = call.sorted(Words("-o|-O|--rcfile"));
    if arguments.has(Words("-n|--version")) {
        return Value::default();
    }
    if arguments.has(Words("-c")) {
        let code = arguments.operands.first();
        return code.map_or_else(Value::default, |code| run_text(flow, code, call.input));
    }
    let script = arguments.operands.first().filter(|_| !arguments.has(Words("-s")));
    let script =
        script.filter(|script| is_script(&script.text) || flow.file(&script.text).is_some());
    if script.is_none() && call.input.text.contains(' ') {
        return run_text(flow, call.input, &Value::default());
    }
    let mut output = run_operand(flow, script, call.input);
    output.origin.shell = script.is_none() && call.input.origin.download.is_none();
    output
}

/// Runs the script that an interpreter is given, or else its input.
fn run_operand(flow: &mut Flow, script: Option<&Value>, input: &Value) -> Value {
    match script.filter(|script| !matches!(script.text.as_str(), "-" | "/dev/stdin")) {
        None => flow.run(&input.origin),
        Some(script) if script.text == "$_" => flow.run(&script.origin),
        Some(script) if script.text.contains("://") => {
            let origin = flow.contact(places::url_host(&script.text).as_deref());
            flow.run(&origin);
        }
        Some(script) => flow.run_file(&script.text),
    }
    Value::default()
}

fn language(flow: &mut Flow, call: &Call<'_>) -> Value {
    let dialect = match call.program {
        "pwsh" | "powershell" | "cmd" => return windows::launch(flow, call.arguments, call.input),
        "python" | "$python" | "ruby" | "perl" => Dialect::Python,
        _ => Dialect::JavaScript,
    };
    if call.program == "osascript"
        && Words("make login item|make new login item").occurs_in(&call.line().text)
    {
        flow.persist(Startup::Schedule, "the login items", &Value::default());
    }
    if call.has(Words("-m|--version|-V|-v")) {
        network::note_client(flow, call.after(Words("-m")).map_or("", |it| &it.text), call);
        return call.input.origin.clone().narrowed().into();
    }
    let inline = call.after(Words("-c|-e|-E|-r|-p|-ne|-pe|-le|--eval|eval"));
    let script = call.arguments.iter().find(|argument| is_script(&argument.text));
    let from_input = script.is_none_or(|script| script.text == "-");
    match inline.or(from_input.then_some(call.input)) {
        Some(code) if code.text.starts_with('$') && !code.text.contains('(') => {
            flow.run(&code.origin)
        }
        Some(code) if !code.text.is_empty() => {
            return flow.nested(|flow| script::run_inline(flow, &code.text, dialect, call.input));
        }
        _ => return run_operand(flow, script, call.input),
    }
    Value::default()
}
