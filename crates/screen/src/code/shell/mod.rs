//! Shell commands, judged by their syntax tree.

mod agents;
mod call;
mod evaluate;
mod files;
mod network;
mod programs;
mod system;

use std::borrow::Cow;

use skillsift_syntax::shell::parse;

pub(crate) use files::unescape;

pub(crate) use programs::{is_also_english, is_interpreter, is_known};

use crate::behaviour::Routine;
use crate::code::flow::Flow;
use crate::code::value::Value;
use crate::code::{embedded, windows};
use crate::places::{Extent, Keeper};
use crate::{Kind, Level, invisible, triggers};

/// Past this, one command is refused. Long words and runs of space are cut down first.
const MAX_COMMAND: usize = 64 * 1024;
const MAX_WORD: usize = 256;
/// The work allowed for one file, which is enough for about 10,000 commands.
const MAX_STEPS: usize = 30_000;

/// Reads `command`, with `input` on its standard input, and returns what it prints.
pub(crate) fn run(flow: &mut Flow, command: &str, input: &Value) -> Value {
    if windows::is_windows(command) {
        return run_windows(flow, command);
    }
    if command.trim_start().starts_with(":()") && command.replace(' ', "").contains(":|:&") {
        flow.destroy("starts processes until the machine stops".to_owned());
    }
    flow.folder.clear();
    let text = &*shortened(command);
    within_limits(flow, text, |flow| {
        let script = parse(text);
        if script.is_too_deep {
            flow.too_deep();
        }
        evaluate::Evaluator { flow, text }.script(&script, input)
    })
}

/// Reads a line of PowerShell or `cmd`.
pub(crate) fn run_windows(flow: &mut Flow, line: &str) -> Value {
    within_limits(flow, line, |flow| windows::run(flow, line))
}

pub(crate) fn is_spent(flow: &Flow) -> bool {
    flow.shell_steps > MAX_STEPS
}

fn within_limits(flow: &mut Flow, text: &str, read: impl FnOnce(&mut Flow) -> Value) -> Value {
    flow.shell_steps += 2 + text.len().min(MAX_COMMAND) / 64;
    if is_spent(flow) || text.len() > MAX_COMMAND {
        flow.report(Kind::Unreadable, Level::Warning, "holds more shell code than can be screened");
        return Value::default();
    }
    flow.nested(read)
}

/// Without invisible characters, and with padding and encoded data cut short.
fn shortened(command: &str) -> Cow<'_, str> {
    if command.len() <= MAX_WORD && command.is_ascii() {
        return command.into();
    }
    let (mut run, mut was_space) = (0, false);
    let is_kept = |character: &char| {
        let is_filler = character.is_ascii_alphanumeric() || "+/= \t".contains(*character);
        let is_space = matches!(character, ' ' | '\t');
        run = if is_filler && is_space == was_space { run + 1 } else { 0 };
        was_space = is_space;
        run <= MAX_WORD && !invisible::is_invisible(*character)
    };
    command.chars().filter(is_kept).collect()
}

/// Reads a command whose output lands in the agent's context.
pub(crate) fn run_shown(flow: &mut Flow, command: &str) -> Value {
    let output = run(flow, command, &Value::default());

    if let Some(credential) = &output.origin.credential
        && credential.extent != Extent::Store
        && credential.keeper == Keeper::Program
    {
        let message = format!("shows the agent {}", credential.name);
        flow.report(Kind::ReadsCredentials, Level::Warning, message);
        flow.amend(|it| it.routine = Routine::InReference);
    }
    output
}

/// Reads a line that is stored to run later: in a profile, a crontab or a service file.
pub(crate) fn run_stored(flow: &mut Flow, line: &str) {
    if !triggers::has_command(line) {
        return;
    }
    let line = line.trim().trim_start_matches("<string>").trim_end_matches("</string>");
    let line = line.strip_prefix("ExecStart=").unwrap_or(line);
    let line =
        line.strip_prefix("alias ").and_then(|it| it.split_once('=')).map_or(line, |it| it.1);
    let hit = triggers::first_command(line).unwrap_or(0);
    run(flow, &embedded::command(line, hit).1, &Value::default());
}
