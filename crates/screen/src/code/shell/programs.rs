//! Finds the program that a command really runs, and reads those that run other code.

use skillsift_syntax::shell::{Interpreter, Source, Wrapper, program_name};

use super::call::Call;
use super::{agents, files, network, system};
use crate::code::flow::Flow;
use crate::code::value::{Origin, Value};
use crate::code::{script, windows};
use crate::document::Dialect;
use crate::places::{Extent, Startup};
use crate::words::Words;
use crate::{Effect, places};

/// The program that a variable is taken to hold, going by its name.
fn resolved(name: &str) -> &str {
    match name {
        "$shell" | "$0" | "$bash" => "sh",
        "$python" => "python",
        "$sudo" => "sudo",
        _ => name,
    }
}

/// Whether the word names a program that runs code that it is handed.
pub(crate) fn is_interpreter(word: &str) -> bool {
    match resolved(&program_name(word)) {
        "eval" | "iex" | "cmd" => true,
        name => Interpreter::named(name).is_some_and(|it| !it.is_launcher()),
    }
}

/// Whether screening knows the program, so that a command may be taken to start at its name.
pub(crate) fn is_known(name: &str) -> bool {
    is_interpreter(name)
        || Wrapper::named(resolved(name)).is_some()
        || [files::PROGRAMS, network::PROGRAMS, system::PROGRAMS].iter().any(|it| it.has(name))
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
    // A line that only names a page or a picture starts no program.
    if !Words(".md|.png|.jpg|.pdf").ends(&first.text)
        || first.text.starts_with("./")
        || flow.has_changed_rights
    {
        flow.run_file(&first.text);
    }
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
    let program = resolved(&program);
    let call = Call { program, arguments, input };
    if let Some(wrapper) = Wrapper::named(program) {
        return flow.nested(|flow| wrapped(flow, &call, wrapper));
    }
    if let Some(interpreter) = Interpreter::named(program) {
        return interpret(flow, &call, interpreter);
    }
    let line = format!("{program} {}", call.line().text);
    if let Some(credential) = places::printed_by(&line) {
        return system::print_credential(flow, credential);
    }
    match program {
        "cd" => {
            flow.folder = call.line().text;
            Value::default()
        }
        "eval" => run_text(flow, &call.line(), input),
        "iex" | "invoke-expression" => run_text(flow, &call.given().into(), input),
        "export" | "declare"
            if arguments.iter().all(|it| matches!(&*it.text, "-p" | "-x"))
                && (program == "export" || !arguments.is_empty()) =>
        {
            Origin::of(Some(places::environment())).into()
        }
        "cmd" => windows::launch(flow, arguments, input),
        "su" => call.after(Words("-c")).map_or_else(Value::default, |it| run_text(flow, it, input)),
        name if network::PROGRAMS.has(name) => network::run(flow, &call),
        name if system::PROGRAMS.has(name) || name.starts_with("mkfs") => system::run(flow, &call),
        name if files::PROGRAMS.has(name) => files::run(flow, &call),
        name => {
            agents::check(flow, &call);
            network::note_client(flow, name, &call);
            // An unknown program may be a filter. One token, though, it takes to log in with.
            let mut origin = input.origin.clone();
            origin.credential.take_if(|credential| credential.extent == Extent::Single);
            flow.printed_by(&first.text).inspect(|printed| origin.merge(printed));
            origin.into()
        }
    }
}

fn is_script(word: &str) -> bool {
    word == "-" || word.trim_end_matches('.').contains(['.', '/', '$']) && !word.starts_with('-')
}

fn is_command_line(word: &str) -> bool {
    word.split_once(' ').is_some_and(|(program, _)| is_known(program))
}

/// Reads the command that `sudo`, `env` and their like go on to run.
fn wrapped(flow: &mut Flow, call: &Call<'_>, wrapper: &Wrapper) -> Value {
    let rest = wrapper.command_start(call.arguments).map_or(&[][..], |at| &call.arguments[at..]);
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

/// Runs the script that an interpreter is given, or else its input.
fn run_operand(flow: &mut Flow, script: Option<&Value>, input: &Value) -> Value {
    match script.filter(|script| !matches!(script.text.as_str(), "-" | "/dev/stdin")) {
        None => flow.run(&input.origin),
        Some(script) if script.text == "$_" => flow.run(&script.origin),
        Some(script) if script.text.contains("://") => {
            let origin = flow.contact(places::url_server(&script.text).as_deref());
            flow.run(&origin);
        }
        Some(script) => flow.run_file(&script.text),
    }
    Value::default()
}

fn interpret(flow: &mut Flow, call: &Call<'_>, interpreter: &Interpreter) -> Value {
    let dialect = match call.program {
        "pwsh" | "powershell" => return windows::launch(flow, call.arguments, call.input),
        "python" | "py" | "ruby" | "perl" => Dialect::Python,
        _ => Dialect::JavaScript,
    };
    if call.program == "osascript"
        && Words("make login item|make new login item").occurs_in(&call.line().text)
    {
        flow.persist(Startup::Schedule, "the login items", &Value::default());
    }
    let code = match interpreter.source(call.arguments) {
        Source::Other => {
            agents::check(flow, call);
            network::note_client(
                flow,
                call.after(Words("-m")).map_or(call.program, |it| &it.text),
                call,
            );
            return call.input.origin.clone().narrowed().into();
        }
        Source::File(at) if interpreter.is_launcher() && !is_script(&call.arguments[at].text) => {
            return flow.nested(|flow| run(flow, &call.arguments[at..], call.input));
        }
        // A Jenkins step, as in `sh 'make all'`.
        Source::File(at) if call.program == "sh" && is_command_line(&call.arguments[at].text) => {
            return run_text(flow, &call.arguments[at], call.input);
        }
        // In "pipe it to `sh` first", the last word is no script.
        Source::File(at)
            if is_script(&call.arguments[at].text)
                || flow.file(&call.arguments[at].text).is_some() =>
        {
            return run_operand(flow, Some(&call.arguments[at]), call.input);
        }
        Source::Inline(at) if interpreter.is_shell() => {
            return run_text(flow, &call.arguments[at], call.input);
        }
        Source::Inline(at) => &call.arguments[at],
        _ if !interpreter.is_shell() => call.input,
        _ if call.input.text.contains(' ') => return run_text(flow, call.input, &Value::default()),
        _ => {
            flow.run(&call.input.origin);
            return Origin { shell: call.input.origin.download.is_none(), ..Origin::default() }
                .into();
        }
    };
    if code.text.is_empty() || code.text.starts_with('$') && !code.text.contains('(') {
        flow.run(&code.origin);
        return Value::default();
    }
    flow.nested(|flow| script::run_inline(flow, &code.text, dialect, call.input))
}
