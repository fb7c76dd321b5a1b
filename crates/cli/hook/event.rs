//! What a host says after its agent has edited a file, and how it wants to be answered.
//!
//! The hosts are told apart by the shape of the event, since Copilot and Cursor also run the hooks
//! that a project has set up for Claude Code.

use serde_json::{Value, json};

use super::patch;

pub(super) struct Event(Value);

pub(super) struct FileEdit {
    /// As the host wrote it.
    pub(super) path: String,
    pub(super) before: Before,
}

/// What the event tells of a file as it was before the edit.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Before {
    Absent,
    Text(String),
    /// Each old piece of text, with the one that took its place.
    Replaced(Vec<(String, String)>),
    /// It was there, and is gone.
    Removed,
    Unknown,
}

impl Event {
    pub(super) fn parse(bytes: &[u8]) -> serde_json::Result<Self> {
        // PowerShell may put a byte order mark in front.
        serde_json::from_slice(bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)).map(Self)
    }

    pub(super) fn working_directory(&self) -> Option<&str> {
        text(&self.0, &["cwd"])
            .filter(|it| !it.is_empty())
            .or(self.0["workspace_roots"][0].as_str())
    }

    pub(super) fn edits(&self) -> Vec<FileEdit> {
        let given = first(&self.0, &["tool_input", "toolArgs"]);
        let parsed = given.as_str().and_then(|text| serde_json::from_str::<Value>(text).ok());
        let input = parsed.as_ref().unwrap_or(given);
        let patch = input.as_str().or(text(input, &["command", "input", "patch"]));
        if let Some(patch) = patch.filter(|text| text.contains(patch::START)) {
            return patch::edits(patch);
        }
        let parts = first(input, &["edits", "replacements"]).as_array();
        let parts = parts.map_or(std::slice::from_ref(input), Vec::as_slice);
        let path = |part| text(part, &["file_path", "filePath", "path"]);
        let mut paths: Vec<_> = [input].into_iter().chain(parts).filter_map(path).collect();
        paths.dedup();
        let edit = |file: &str| {
            let own = parts.iter().filter(|part| path(part).is_none_or(|it| it == file));
            Some(FileEdit { path: file.to_owned(), before: self.before(input, own)? })
        };
        paths.into_iter().filter_map(edit).collect()
    }

    /// `None` if the tool changes no file, as VS Code calls the hook after reading one too.
    fn before<'v>(&self, input: &Value, parts: impl Iterator<Item = &'v Value>) -> Option<Before> {
        let replaced = |part| {
            let old = text(part, &["old_string", "old_str", "oldString"])?;
            let new = text(part, &["new_string", "new_str", "newString"]).unwrap_or_default();
            Some((old.to_owned(), new.to_owned()))
        };
        let replaced: Vec<_> = parts.filter_map(replaced).collect();
        if replaced.is_empty() && text(input, &["content", "contents", "file_text"]).is_none() {
            return None;
        }
        let response = &self.0["tool_response"];
        let shown = &response["returnDisplay"];
        // Copilot's `create`, whose argument is `file_text`, refuses to replace a file.
        if response["type"] == "create"
            || shown["isNewFile"] == true
            || input["file_text"].is_string()
        {
            return Some(Before::Absent);
        }
        Some(match response["originalFile"].as_str().or(shown["originalContent"].as_str()) {
            Some(text) => Before::Text(text.to_owned()),
            None if replaced.is_empty() => Before::Unknown,
            None => Before::Replaced(replaced),
        })
    }

    /// Adds `message` to what the model sees of the tool's result. None of these forms blocks.
    pub(super) fn answer(&self, message: &str) -> Value {
        let has = |key| self.0.get(key).is_some();
        if has("cursor_version") {
            json!({ "additional_context": message })
        } else if has("toolName") || has("tool_result") {
            json!({ "additionalContext": message })
        } else {
            let event =
                text(&self.0, &["hook_event_name", "hookEventName"]).unwrap_or("PostToolUse");
            json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": message } })
        }
    }
}

/// The value of the first of `keys` that `object` has.
fn first<'v>(object: &'v Value, keys: &[&str]) -> &'v Value {
    keys.iter().find_map(|key| object.get(key)).unwrap_or(&Value::Null)
}

fn text<'v>(object: &'v Value, keys: &[&str]) -> Option<&'v str> {
    first(object, keys).as_str()
}
