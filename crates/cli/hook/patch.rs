//! The patches that Codex's `apply_patch` tool takes, which Copilot has too.

use super::event::{Before, FileEdit};

pub(super) const START: &str = "*** Begin Patch";

pub(super) fn edits(patch: &str) -> Vec<FileEdit> {
    let mut edits = Vec::<FileEdit>::new();
    for line in patch.lines() {
        let header = line.strip_prefix("*** ").and_then(|header| header.split_once(": "));
        let edit = |path: &str, before| FileEdit { path: path.trim().to_owned(), before };
        match (header, edits.last_mut()) {
            (Some(("Add File", path)), _) => edits.push(edit(path, Before::Absent)),
            (Some(("Delete File", path)), _) => edits.push(edit(path, Before::Removed)),
            (Some(("Update File", path)), _) => {
                edits.push(edit(path, Before::Replaced(vec![Default::default()])))
            }
            (Some(("Move to", path)), Some(moved)) => {
                moved.before = Before::Removed;
                edits.push(edit(path, Before::Absent));
            }
            (None, Some(FileEdit { before: Before::Replaced(hunks), .. })) => add_line(hunks, line),
            _ => {}
        }
    }
    edits
}

fn add_line(hunks: &mut Vec<(String, String)>, line: &str) {
    let Some((old, new)) = hunks.last_mut() else { return };
    match line.split_at_checked(1).unwrap_or((" ", "")) {
        ("-", text) => old.extend([text, "\n"]),
        ("+", text) => new.extend([text, "\n"]),
        (" ", text) => [old, new].into_iter().for_each(|side| side.extend([text, "\n"])),
        ("@", _) => hunks.push(Default::default()),
        _ => {}
    }
}
