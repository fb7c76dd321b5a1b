//! Renaming, and following moved files.

use serde_json::{Value, json};
use skillsift_editor::{Changes, Place};
use skillsift_model::{path, words};
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use super::edits::{refusal, tell};
use crate::session::{Session, entry_path};

/// A message names this many of the files that a rename leaves as they are, and of the lines in each.
const MOST_NAMED: usize = 8;

impl Session {
    pub fn prepare_rename(&self, at: &TextDocumentPositionParams) -> Option<PrepareRenameResponse> {
        self.query(&at.text_document.uri, |page, text| {
            let (span, placeholder) = page.renamable(text.offset(at.position))?;
            let range = text.range(span);
            Some(PrepareRenameResponse::RangeWithPlaceholder { range, placeholder })
        })
    }

    pub fn rename(&self, params: &RenameParams) -> Result<Value> {
        let at = &params.text_document_position;
        let planned = self.query(&at.text_document.uri, |page, text| {
            page.rename(text.offset(at.position), &params.new_name)
        });
        let Some(changes) = planned.transpose().map_err(refusal)? else { return Ok(Value::Null) };
        if !changes.moves.is_empty() && !self.abilities.renames_files {
            return Err(refusal(
                "this editor cannot rename files; rename the file or folder by hand",
            ));
        }
        Ok(json!(self.workspace_edit(self.tell_what_is_left(changes))))
    }

    pub fn follow_moves(&mut self, params: &RenameFilesParams) -> Option<Value> {
        let entry = |uri: &str| entry_path(&uri.parse().ok()?);
        let moves = params.files.iter().filter_map(|it| entry(&it.old_uri).zip(entry(&it.new_uri)));
        let moves: Vec<_> = moves.collect();
        let mut changes = Changes::default();
        for project in self.workspace.projects() {
            let editor = project.editor();
            // The editor has decided to move it, so this cannot be refused.
            if let Err(reason) = editor.keep_links(&moves) {
                tell(MessageType::WARNING, &format!("After this move, {reason}."));
            }
            let Changes { edits, left, .. } = editor.follow_moves(&moves);
            changes.edits.extend(edits);
            changes.left.extend(left);
        }
        let changes = self.tell_what_is_left(changes);
        (!changes.edits.is_empty()).then(|| self.workspace_edit(changes))?
    }

    /// An editor that cannot ask for confirmation gets only the certain edits.
    fn tell_what_is_left(&self, mut changes: Changes) -> Changes {
        if !self.abilities.confirms_edits {
            changes.leave_uncertain();
        }
        let left = &mut changes.left;
        left.sort();
        left.dedup();
        let mut files = left.chunk_by(|a, b| a.path == b.path);
        let mut named: Vec<_> = files.by_ref().take(MOST_NAMED).map(|it| self.lines(it)).collect();
        named.extend(Some(files.count()).filter(|&n| n > 0).map(|n| words::count(n, "other file")));
        if !left.is_empty() {
            let (count, named) = (words::count(left.len(), "place"), words::list(named, "and"));
            tell(MessageType::INFO, &format!("The old name is left in {count}: {named}."));
        }
        changes
    }

    /// `README.md:3,14`, for places in one file.
    fn lines(&self, places: &[Place]) -> String {
        let (file, text) = (&places[0].path, self.text(&places[0].path));
        let mut lines: Vec<_> =
            places.iter().map(|it| (text.position(it.span.start).line + 1).to_string()).collect();
        lines.dedup();
        if lines.len() > MOST_NAMED {
            lines.splice(MOST_NAMED.., ["…".to_owned()]);
        }
        let folder = self.workspace.project(file).map_or("", |project| project.editor().folder);
        format!("{}:{}", path::relative(file, folder), lines.join(","))
    }
}
