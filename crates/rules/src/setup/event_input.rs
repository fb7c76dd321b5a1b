//! Hooks whose code looks for the event where the host does not put it.

use skillsift_hosts::{HookDefect, Severity, Subject};
use skillsift_model::Target;
use skillsift_model::setup::{Start, Trigger};
use skillsift_model::words::code;
use skillsift_syntax::line_before;

use super::events::event;
use super::hook_code::{HookCode, Piece};
use super::readers::{Readers, on};
use super::variables::UNSET_VARIABLE;
use crate::Context;

/// The starts of names under which authors expect a part of the event, each with its field.
const EVENT_FIELDS: [(&str, &str); 12] = [
    ("TOOL_INPUT_FILE", "tool_input.file_path"),
    ("TOOL_INPUT_PATH", "tool_input.file_path"),
    ("TOOL_INPUT_COMMAND", "tool_input.command"),
    ("TOOL_INPUT", "tool_input"),
    ("TOOL_ARG", "tool_input"),
    ("TOOL_NAME", "tool_name"),
    ("TOOL_OUTPUT", "tool_response"),
    ("TOOL_RES", "tool_response"),
    ("FILE_PATH", "tool_input.file_path"),
    ("EDITED_FILE", "tool_input.file_path"),
    ("SESSION_ID", "session_id"),
    ("USER_PROMPT", "prompt"),
];

const READS_INPUT: [&str; 10] =
    ["stdin", "STDIN", "$(cat)", "$(cat ", "`cat`", "$(jq", "$(</", "read -", "Sync(0", "::In"];

/// The command or a script of it takes the event from a variable, and never from standard input.
pub(super) fn check(
    cx: &mut Context<'_>,
    readers: &Readers,
    start: &Start,
    all: &HookCode<'_>,
    is_defined: impl Fn(&str) -> bool,
) {
    check_field(cx, readers, start, all);
    check_field_names(cx, readers, all);
    check_arguments(cx, readers, start, all);
    let found = all.0.iter().find_map(|Piece { subject, span, text }| {
        let is_set = |name: &str| all.has_any(&[&format!("{name}="), &format!("read {name}")]);
        let (name, field) = event_variables(text).find(|it| !is_defined(it.0) && !is_set(it.0))?;
        Some((format!("{subject} reads {}, which is not set for a hook", code(name)), *span, field))
    });
    let Some((what, span, field)) = found else { return };
    if !all.has_any(&READS_INPUT) && !all.sources_more() {
        readers
            .report(cx, UNSET_VARIABLE, span, what, |it| on(it, HookDefect::UnsetVariable))
            .help(read_from_input(field));
    }
}

/// `FILE="$1"` at the top of a script that is given no argument, or `dirname "$0"` outside any.
fn check_arguments(cx: &mut Context<'_>, readers: &Readers, start: &Start, code: &HookCode<'_>) {
    let command = start.action.text();
    let outcome = |target| on(target, HookDefect::UnsetVariable);
    if ["dirname \"$0\"", "dirname $0"].iter().any(|it| command.contains(it))
        && !command.contains(" -c ")
    {
        let what = "`$0` is the shell here, and no file of the project";
        readers
            .report_all(
                cx,
                UNSET_VARIABLE,
                start.span,
                what,
                (Severity::Warning, "looks in the shell's folder"),
            )
            .help("start the path at the variable for the project's or the plugin's root");
    }
    let [_, script] = &code.0[..] else { return };
    let takes_first = |line: &str| {
        let value = line.split_once('=').filter(|(name, _)| !name.contains([' ', '\t', '#']));
        value.is_some_and(|(_, it)| matches!(it.trim_end().trim_matches('"'), "$1" | "${1:-}"))
    };
    let end = command.trim_end_matches(['"', '\'', ' ']);
    let is_last = start.programs().any(|it| end.ends_with(&*it.below));
    if is_last
        && script.text.lines().any(takes_first)
        && !code.has_any(&READS_INPUT)
        && !code.sources_more()
    {
        let what = format!("{} reads `$1`, and is given no argument", script.subject);
        readers
            .report(cx, UNSET_VARIABLE, script.span, what, outcome)
            .help(read_from_input("tool_input"));
    }
}

/// `jq -r .command`, where the event has it as `.tool_input.command`.
fn check_field(cx: &mut Context<'_>, readers: &Readers, start: &Start, code: &HookCode<'_>) {
    let Trigger::Hook { event: name, .. } = &start.trigger else { return };
    let found = code.0.iter().find_map(|Piece { subject, span, text }| {
        let filters = text.match_indices("jq ").filter_map(|(at, _)| {
            let is_comment = line_before(text, at, 400).trim_start().starts_with('#');
            let mut words = text[at + 3..text.floor_char_boundary(at + 400)]
                .lines()
                .next()?
                .split(' ')
                .filter(|word| !word.starts_with('-'));
            let filter = words.next()?;
            let reads_a_file = words.next().is_some_and(|it| it.contains(".json"));
            (!is_comment && !reads_a_file).then(|| filter.trim_matches(['\'', '"', ')']))
        });
        Some((subject, *span, { filters }.find(|it| [".command", ".file_path"].contains(it))?))
    });
    let Some((subject, span, field)) = found else { return };
    if !code.has_any(&["tool_input", "TOOL_INPUT", "toolArgs"]) {
        let is_of_tool = |target| event(target, name).is_some_and(|it| it.matches == Subject::Tool);
        let outcome = |target| on(target, HookDefect::UnsetVariable).filter(|_| is_of_tool(target));
        let what = format!("{subject} reads `{field}` at the top of the event");
        readers
            .report(cx, UNSET_VARIABLE, span, what, outcome)
            .help(format!("read `.tool_input{field}`"));
    }
}

/// `event["tool_output"]`, where the event has `tool_response` and the code never looks there.
fn check_field_names(cx: &mut Context<'_>, readers: &Readers, code: &HookCode<'_>) {
    let fields = readers.targets.iter().flat_map(|target| &target.host.hooks.wrong_fields);
    let found = { fields }.find_map(|(wrong, right)| {
        let piece = code.0.iter().find(|piece| reads_field(&piece.text, wrong))?;
        let has_right = ['"', '\'', '.'].iter().any(|it| code.has_any(&[&format!("{it}{right}")]));
        (!has_right).then_some((piece, wrong, right))
    });
    let Some((piece, wrong, right)) = found else { return };
    let what = format!("{} reads `{wrong}`, which the event does not have", piece.subject);
    let outcome = |target: &Target| {
        let lacks_it = target.host.hooks.wrong_fields.contains_key(wrong);
        on(target, HookDefect::UnsetVariable).filter(|_| lacks_it).cloned()
    };
    readers.report(cx, UNSET_VARIABLE, piece.span, what, outcome).help(format!("read `{right}`"));
}

/// Whether `text` takes `field` from the top of the event, with `jq` or from a variable that is
/// named for the event.
fn reads_field(text: &str, field: &str) -> bool {
    const EVENT_NAMES: [&str; 5] = ["input", "data", "event", "payload", "stdin)"];
    text.match_indices(field).any(|(at, _)| {
        let before = line_before(text, at, 400).trim_start().to_ascii_lowercase();
        let access = [".get(\"", ".get('", "[\"", "['", "?.", "."];
        let owner = access.iter().find_map(|it| before.strip_suffix(it));
        let is_event = |owner: &str| {
            EVENT_NAMES.iter().any(|it| owner.ends_with(it))
                || owner.contains("jq ") && owner.ends_with([' ', '\'', '"', '('])
        };
        owner.is_some_and(is_event)
            && !["#", "//", "*"].iter().any(|it| before.starts_with(it))
            && !text[at + field.len()..].starts_with(|c: char| c.is_alphanumeric() || c == '_')
    })
}

/// The likes of `CLAUDE_TOOL_INPUT` outside comments, in any language, each with its field.
fn event_variables(text: &str) -> impl Iterator<Item = (&str, &'static str)> {
    let is_in_shell = |(at, _): &(usize, &str)| text[..*at].trim_end_matches('{').ends_with('$');
    let bare = text.match_indices("TOOL_INPUT").filter(is_in_shell);
    text.match_indices("CLAUDE_").chain(bare).filter_map(|(at, _)| {
        let before = line_before(text, at, 400).trim_start();
        let is_read = ["$", "${", "env.", "\"", "'"].iter().any(|it| before.ends_with(it))
            && !["#", "//", "*"].iter().any(|it| before.starts_with(it));
        let name = text[at..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        // A script does its work without the session's name.
        Some((name, event_field(name).filter(|field| is_read && *field != "session_id")?))
    })
}

pub(super) fn event_field(name: &str) -> Option<&'static str> {
    let upper = name.to_ascii_uppercase();
    let bare = upper.strip_prefix("CLAUDE_").unwrap_or(&upper);
    let field = EVENT_FIELDS.iter().find(|(start, _)| bare.starts_with(start));
    field.map(|it| it.1).or((name == "CLAUDE_FILE").then_some("tool_input.file_path"))
}

pub(super) fn read_from_input(field: &str) -> String {
    format!("read it from standard input, as with `jq -r .{field}`")
}
