//! Shell commands, judged by their syntax tree.

mod agents;
mod call;
mod files;
mod network;
mod parser;
mod programs;
pub(crate) mod split;
mod system;
mod tree;

pub(crate) use files::unescape;
pub(crate) use parser::Parser;
pub(crate) use programs::{is_also_english, is_interpreter, is_known, program_name};

use crate::flow::{Flow, Value};
use crate::places::Extent;
use crate::{Kind, Level, cues, windows};

/// Reads `command`, with `input` on its standard input, and returns what it prints.
pub(crate) fn run(flow: &mut Flow, command: &str, input: &Value) -> Value {
    if windows::is_windows(command) {
        return run_windows(flow, command);
    }
    if command.trim_start().starts_with(":()") && command.replace(' ', "").contains(":|:&") {
        flow.destroy("starts processes until the machine stops".to_owned());
    }
    flow.folder.clear();
    let text = parser::tidy(command);
    within_limits(flow, &text, |flow| match plain_words(text.trim_end()) {
        Some(words) => Some(programs::run(flow, &words, input)),
        None => {
            let syntax = flow.parser.parse(&text)?;
            Some(tree::Reader { flow, text: &text }.statements(syntax.root_node(), input))
        }
    })
}

/// Reads a line of PowerShell or `cmd`.
pub(crate) fn run_windows(flow: &mut Flow, line: &str) -> Value {
    within_limits(flow, line, |flow| Some(windows::run(flow, line)))
}

fn within_limits(
    flow: &mut Flow,
    text: &str,
    read: impl FnOnce(&mut Flow) -> Option<Value>,
) -> Value {
    flow.nested(|flow| {
        let output = if flow.parser.admits(text) { read(flow) } else { None };
        output.unwrap_or_else(|| {
            let message = "holds more shell code than can be screened";
            flow.report(Kind::Unreadable, Level::Warning, message);
            Value::default()
        })
    })
}

/// The words of a command that has no shell syntax at all, and so needs no parser.
fn plain_words(command: &str) -> Option<Vec<Value>> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b" -_./:=@,+~".contains(&byte);
    let first = command.split(' ').next()?;
    let is_simple = command.len() < 400
        && command.bytes().all(is_plain)
        && !first.contains('=')
        && !matches!(
            first,
            "" | "export" | "local" | "for" | "if" | "while" | "then" | "do" | "else"
        );
    is_simple.then(|| command.split_whitespace().map(Value::literal).collect())
}

/// Reads a command whose output lands in the agent's context.
pub(crate) fn run_shown(flow: &mut Flow, command: &str) -> Value {
    let output = run(flow, command, &Value::default());
    let is_shown = |name: &str| name.starts_with("the ");
    if let Some(credential) = &output.origin.credential
        && credential.extent != Extent::Store
        && is_shown(&credential.name)
    {
        let message = format!("shows the agent {}", credential.name);
        flow.report(Kind::ReadsCredentials, Level::Warning, message);
    }
    output
}

/// Reads a line that is stored to run later: in a profile, a crontab or a service file.
pub(crate) fn run_stored(flow: &mut Flow, line: &str) {
    if !cues::has_command(line) {
        return;
    }
    let line = line.trim().trim_start_matches("<string>").trim_end_matches("</string>");
    let line = line.strip_prefix("ExecStart=").unwrap_or(line);
    let line =
        line.strip_prefix("alias ").and_then(|it| it.split_once('=')).map_or(line, |it| it.1);
    let hit = cues::first_command(line).unwrap_or(0);
    run(flow, &split::embedded(line, hit).1, &Value::default());
}
