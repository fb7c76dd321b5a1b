//! Changes as workspace edits. They are written as JSON, since the protocol crate has no snippet edit.

use serde_json::{Map, Value, json};
use skillsift_editor::{Certainty, Change, Changes, snippet};
use skillsift_report::sanitize;
use tower_lsp_server::jsonrpc::{Error, ErrorCode};
use tower_lsp_server::ls_types::*;

use crate::session::Session;
use crate::text::Text;
use crate::transport;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

/// The id, the label and the description under which the user confirms an edit.
fn annotation(certainty: Certainty) -> Option<[&'static str; 3]> {
    match certainty {
        Certainty::Certain => None,
        Certainty::Likely => Some(["likely", "Mentions in text", "These look like references."]),
        Certainty::Possible => {
            Some(["possible", "The same word", "These may mean something else."])
        }
    }
}

impl Session {
    /// New files come first, then edits, then moves, so an edit names a file by its old path. `None` if any part
    /// cannot be expressed.
    pub fn workspace_edit(&self, changes: Changes) -> Option<Value> {
        let is_plain = changes.moves.is_empty() && changes.new_files.is_empty();
        let (mut operations, mut by_uri, mut annotations) = (Vec::new(), Map::new(), Map::new());
        for file in &changes.new_files {
            let uri = self.folder_uri(file).filter(|_| self.abilities.creates_files)?;
            operations.push(json!({ "kind": "create", "uri": uri }));
        }
        for (file, edits) in changes.edits.iter().filter(|(_, edits)| !edits.is_empty()) {
            for [id, label, description] in edits.iter().filter_map(|it| annotation(it.certainty)) {
                let annotation = json!({ "label": label, "description": description, "needsConfirmation": true });
                annotations.insert(id.into(), annotation);
            }
            let (uri, text) = (self.uri(file)?, self.text(file));
            let edits: Option<Vec<_>> = edits.iter().map(|it| self.text_edit(&text, it)).collect();
            if is_plain && !self.abilities.versioned_edits {
                by_uri.insert(uri.as_str().into(), edits?.into());
                continue;
            }
            let version = self.document(file).map(|document| document.version);
            let document = json!({ "uri": uri, "version": version });
            operations.push(json!({ "textDocument": document, "edits": edits? }));
        }
        for (old, new) in &changes.moves {
            let old = self.folder_uri(old).filter(|_| self.abilities.renames_files)?;
            operations
                .push(json!({ "kind": "rename", "oldUri": old, "newUri": self.folder_uri(new)? }));
        }
        Some(match (operations.is_empty(), annotations.is_empty()) {
            (true, _) => json!({ "changes": by_uri }),
            (false, true) => json!({ "documentChanges": operations }),
            (false, false) => {
                json!({ "documentChanges": operations, "changeAnnotations": annotations })
            }
        })
    }

    fn text_edit(&self, text: &Text, change: &Change) -> Option<Value> {
        let Change { edit, certainty, selection } = change;
        let range = text.reaches(edit.span).then(|| text.range(edit.span))?;
        Some(match (annotation(*certainty), selection.filter(|_| self.abilities.snippet_edits)) {
            (Some([id, ..]), _) => {
                json!({ "range": range, "newText": edit.text, "annotationId": id })
            }
            (None, Some(selection)) => {
                let value = snippet(&edit.text, &[selection]);
                json!({ "range": range, "snippet": { "kind": "snippet", "value": value } })
            }
            (None, None) => json!({ "range": range, "newText": edit.text }),
        })
    }
}

/// An error that the editor shows to the user.
pub fn refusal(reason: impl AsRef<str>) -> Error {
    Error { message: sanitize(reason.as_ref()).into_owned().into(), ..Error::new(REQUEST_FAILED) }
}

pub fn tell(typ: MessageType, message: &str) {
    let message = sanitize(message).into();
    transport::notify::<notification::ShowMessage>(ShowMessageParams { typ, message });
}
