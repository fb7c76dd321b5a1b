//! Variables that the host does not set for a hook.

use skillsift_hosts::{HookDefect, Layer, VariableMeaning};
use skillsift_model::setup::{self, Anchor, Places, ScriptUse, Setup, Start, Trigger};
use skillsift_model::words::code;
use skillsift_model::{Target, path};

use super::readers::{Readers, on};
use super::variables::{Site, UNSET_VARIABLE, named};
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

/// Names that no host sets, each with the one that was meant.
const WRONG_ROOTS: [(&str, &str); 4] = [
    ("CLAUDE_PROJECT_ROOT", "CLAUDE_PROJECT_DIR"),
    ("CLAUDE_PROJECT_PATH", "CLAUDE_PROJECT_DIR"),
    ("CLAUDE_PLUGIN_DIR", "CLAUDE_PLUGIN_ROOT"),
    ("CLAUDE_PLUGIN_PATH", "CLAUDE_PLUGIN_ROOT"),
];
/// Signs that code reads its standard input, or takes in other code that may.
const READS_INPUT: [&str; 12] = [
    "stdin", "STDIN", "$(cat)", "$(cat ", "`cat`", "$(jq", "$(</", "read -", "Sync(0", "::In",
    "source ", "\n. ",
];

pub(super) fn check(cx: &mut Context<'_>, readers: &Readers, setup: &Setup) {
    let Some(first) = readers.targets.first() else { return };
    let (text, places) = (cx.document.text(), Places::of(cx.tree, cx.item, cx.targets));
    let site = match places.project.is_none() && setup::layer(first) != Layer::User {
        true => Site::Package,
        false => Site::Elsewhere,
    };
    let mut defined = Vec::new();
    cx.document.data().walk(&mut |node| defined.extend(node.get_entries("env").iter()));
    for start in setup.starts.iter().filter(|it| matches!(it.trigger, Trigger::Hook { .. })) {
        let (command, mut reported) = (start.action.text(), Vec::new());
        for variable in &start.variables {
            let name = &*variable.name;
            let field = event_field(name);
            let meant = WRONG_ROOTS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
            let elsewhere =
                skillsift_hosts::all().iter().find_map(|it| it.hooks.variables.get(meant));
            let in_skill = start
                .scripts
                .iter()
                .find(|it| it.anchor == Anchor::Skill && it.span.covers(variable.span));
            if (field.is_none() && elsewhere.is_none() && in_skill.is_none())
                || reported.contains(&name)
                || defined.iter().any(|entry| entry.key == name)
                || ["for NAME ", "-n \"$NAME", "-z \"$NAME", "-n \"${NAME", "-z \"${NAME"]
                    .iter()
                    .any(|it| {
                        (field.is_none() || it.starts_with("for"))
                            && command.contains(&it.replace("NAME", name))
                    })
            {
                continue;
            }
            reported.push(name);
            let is_set = |target: &Target| {
                target.host.hooks.variables.get(name).is_some_and(|it| site.has(it))
            };
            let outcome =
                |target| on(target, HookDefect::UnsetVariable).filter(|_| !is_set(target));
            let what = match first.host.hooks.variables.contains_key(name) && !is_set(first) {
                true => format!("{} is set only in a plugin", code(&text[variable.span])),
                false => format!("{} is not set for a hook", code(&text[variable.span])),
            };
            let suits_none = !readers.targets.iter().any(is_set);
            let finding = readers.report(cx, UNSET_VARIABLE, variable.span, what, outcome);
            let own = |meaning| named(&first.host.hooks.variables, meaning, site);
            let from_root = |meaning, root: &Option<String>| {
                let below = path::below(places.skill.as_deref()?, root.as_deref()?)?;
                Some(path::join(&own(meaning)?, below))
            };
            let right = match in_skill {
                Some(_) => from_root(VariableMeaning::PackageRoot, &places.package)
                    .or_else(|| from_root(VariableMeaning::ProjectRoot, &places.project)),
                None => elsewhere.and_then(|it| own(it.means?)).filter(|_| suits_none),
            };
            match (right, field) {
                (Some(right), _) => {
                    finding.respell(text, variable.span, &text[variable.span], &right)
                }
                (_, Some(field)) => finding.help(read_from_input(field)),
                _ => {
                    let root = own(VariableMeaning::ProjectRoot);
                    let root = root.as_deref().unwrap_or("$(git rev-parse --show-toplevel)");
                    finding.help(format!("start the path at `{root}`"))
                }
            };
        }
        if reported.iter().all(|name| event_field(name).is_none()) {
            check_code(cx, readers, start, |name| defined.iter().any(|entry| entry.key == name));
        }
    }
}

/// The command or a script of it takes the event from a variable, and never from standard input.
fn check_code(
    cx: &mut Context<'_>,
    readers: &Readers,
    start: &Start,
    is_defined: impl Fn(&str) -> bool,
) {
    let scripts = start.scripts.iter().filter(|script| script.used != ScriptUse::Argument);
    let scripts = scripts.filter_map(|it| Some((code(&it.below), it.span, it.text(cx.tree)?)));
    let mut all = vec![("the command".to_owned(), start.span, start.action.text())];
    all.extend(scripts);
    let found = all.iter().find_map(|(subject, span, text)| {
        let is_set = |name: &str| all.iter().any(|it| it.2.contains(&format!("{name}=")));
        let (name, field) = event_variables(text).find(|it| !is_defined(it.0) && !is_set(it.0))?;
        Some((format!("{subject} reads {}, which is not set for a hook", code(name)), *span, field))
    });
    let Some((what, span, field)) = found else { return };
    if !all.iter().any(|(.., text)| READS_INPUT.iter().any(|it| text.contains(it))) {
        readers
            .report(cx, UNSET_VARIABLE, span, what, |it| on(it, HookDefect::UnsetVariable))
            .help(read_from_input(field));
    }
}

/// The likes of `CLAUDE_TOOL_INPUT` outside comments, in any language, each with its field.
fn event_variables(text: &str) -> impl Iterator<Item = (&str, &'static str)> {
    text.match_indices("CLAUDE_").filter_map(|(at, _)| {
        let before = skillsift_syntax::line_before(text, at, 400).trim_start();
        let is_read = ["$", "${", "env.", "\"", "'"].iter().any(|it| before.ends_with(it))
            && !["#", "//", "*"].iter().any(|it| before.starts_with(it));
        let name = text[at..].split(|c: char| !c.is_ascii_alphanumeric() && c != '_').next()?;
        // A script does its work without the session's name.
        Some((name, event_field(name).filter(|field| is_read && *field != "session_id")?))
    })
}

fn event_field(name: &str) -> Option<&'static str> {
    let upper = name.to_ascii_uppercase();
    let bare = upper.strip_prefix("CLAUDE_").unwrap_or(&upper);
    let field = EVENT_FIELDS.iter().find(|(start, _)| bare.starts_with(start));
    field.map(|it| it.1).or((name == "CLAUDE_FILE").then_some("tool_input.file_path"))
}

fn read_from_input(field: &str) -> String {
    format!("read it from standard input, as with `jq -r .{field}`")
}
