//! Hooks, in both of the shapes that hosts use: handlers in groups, or directly under their event.

use skillsift_syntax::{Entry, Node};

use super::{Action, Reader, Trigger};

/// The keys under which hosts take a hook's command.
pub const COMMAND_KEYS: [&str; 8] =
    ["command", "bash", "exec", "linux", "osx", "powershell", "windows", "commandWindows"];
const WINDOWS_KEYS: [&str; 3] = ["powershell", "windows", "commandWindows"];

/// One thing to do on one event.
#[derive(Clone, Copy)]
pub struct Handler<'a> {
    pub event: &'a Entry<'a>,
    /// What holds its `matcher`: its group, or else the handler itself.
    pub group: &'a Node<'a>,
    pub node: &'a Node<'a>,
}

impl<'a> Handler<'a> {
    /// The value of `type`.
    pub fn kind(&self) -> &'a str {
        self.node.get_string("type").unwrap_or("command")
    }
}

/// The events under the `hooks` of `holder`, which in a manifest may be a list of maps.
pub fn events<'a>(holder: &'a Node<'a>) -> impl Iterator<Item = &'a Entry<'a>> {
    let tables = holder.get("hooks").into_iter().flat_map(maps);
    tables
        .map(|map| map.get("hooks").filter(|inner| inner.is_map()).unwrap_or(map))
        .flat_map(Node::entries)
}

pub fn handlers<'a>(event: &'a Entry<'a>) -> impl Iterator<Item = Handler<'a>> {
    maps(&event.value).flat_map(move |group| {
        let nested = group.get("hooks").into_iter().flat_map(maps);
        let is_flat = group.get("hooks").is_none() || group.get("command").is_some();
        nested.chain(is_flat.then_some(group)).map(move |node| Handler { event, group, node })
    })
}

fn maps<'a>(node: &'a Node<'a>) -> impl Iterator<Item = &'a Node<'a>> {
    node.one_or_many().filter(|node| node.is_map())
}

pub(super) fn read(reader: &mut Reader<'_>) {
    let mut profiles = reader.targets.iter().map(|target| target.profile);
    if !reader.is_for_any_host() && !profiles.any(|profile| profile.keys.contains_key("hooks")) {
        return;
    }
    for Handler { event, group, node } in reader.holders().flat_map(events).flat_map(handlers) {
        let trigger = || Trigger::Hook {
            event: event.key.to_string(),
            matcher: group.get_string("matcher").map(Into::into),
        };
        let is_powershell = node.get_string("shell") == Some("powershell");
        for Entry { key, value, .. } in node.entries() {
            let Some(text) = value.string().map(str::to_owned) else { continue };
            match &**key {
                "url" => reader.add(trigger(), Action::Request(text), value.span),
                "prompt" => reader.add(trigger(), Action::Prompt(text), value.span),
                "tool" => reader.add(trigger(), Action::Tool(text), value.span),
                key if WINDOWS_KEYS.contains(&key) || (key == "command" && is_powershell) => {
                    reader.add_command(trigger(), value, None, node.get("cwd"));
                    // PowerShell's variables are not a shell's, and Windows has no execute bit.
                    if let Some(start) = reader.setup.starts.last_mut() {
                        start.variables.clear();
                        start.scripts.retain(|it| crate::path::extension(&it.below).is_some());
                        start.scripts.iter_mut().for_each(super::Script::run_on_windows);
                    }
                }
                key if COMMAND_KEYS.contains(&key) => {
                    let arguments = node.get("args").map(Node::items);
                    reader.add_command(trigger(), value, arguments, node.get("cwd"));
                }
                _ => {}
            }
        }
    }
}
