//! Renaming, following moved files, and the workspace edits that they and the code actions make.

use skillsift_editor::Changes;
use tower_lsp_server::jsonrpc::{Error, ErrorCode, Result};
use tower_lsp_server::ls_types::*;

use crate::session::Session;

const REQUEST_FAILED: ErrorCode = ErrorCode::ServerError(-32803);

impl Session {
    pub fn prepare_rename(&self, at: &TextDocumentPositionParams) -> Option<PrepareRenameResponse> {
        self.query(&at.text_document.uri, |page, text| {
            let (span, placeholder) = page.renamable(text.offset(at.position))?;
            Some(PrepareRenameResponse::RangeWithPlaceholder {
                range: text.range(span),
                placeholder,
            })
        })
    }

    pub fn rename(
        &self,
        at: &TextDocumentPositionParams,
        name: &str,
    ) -> Result<Option<WorkspaceEdit>> {
        let refusal = |reason: String| Error {
            code: REQUEST_FAILED,
            message: skillsift_report::sanitize(&reason).into_owned().into(),
            data: None,
        };
        let planned = self
            .query(&at.text_document.uri, |page, text| page.rename(text.offset(at.position), name));
        let Some(changes) = planned.transpose().map_err(refusal)? else { return Ok(None) };
        if !changes.moves.is_empty() && !self.abilities.renames_files {
            return Err(refusal(
                "this editor cannot rename files; rename the file or folder by hand".into(),
            ));
        }
        Ok(self.workspace_edit(changes))
    }

    pub fn follow_moves(&mut self, files: &[FileRename]) -> Option<WorkspaceEdit> {
        let entry = |uri: &str| crate::session::entry_path(&uri.parse().ok()?);
        let moves: Vec<_> =
            files.iter().filter_map(|it| entry(&it.old_uri).zip(entry(&it.new_uri))).collect();
        let mut changes = Changes::default();
        for project in self.workspace.projects() {
            changes.edits.extend(project.editor().follow_moves(&moves).edits);
        }
        (!changes.edits.is_empty()).then(|| self.workspace_edit(changes))?
    }

    /// Edits come before moves, so they name each file by its old path. `None` if any part cannot be expressed.
    pub fn workspace_edit(&self, changes: Changes) -> Option<WorkspaceEdit> {
        let mut files = Vec::new();
        for (file, edits) in changes.edits {
            let text = self.text(&file);
            let edits = edits.into_iter().map(|it| {
                text.reaches(it.span).then(|| TextEdit::new(text.range(it.span), it.text))
            });
            let version = self.document(&file).map(|document| document.version);
            files.push((self.uri(&file)?, version, edits.collect::<Option<Vec<_>>>()?));
        }
        if !self.abilities.versioned_edits && changes.moves.is_empty() {
            return Some(WorkspaceEdit::new(
                files.into_iter().map(|(uri, _, edits)| (uri, edits)).collect(),
            ));
        }
        let mut operations = Vec::new();
        for (uri, version, edits) in files {
            let text_document = OptionalVersionedTextDocumentIdentifier { uri, version };
            let edits = edits.into_iter().map(OneOf::Left).collect();
            operations
                .push(DocumentChangeOperation::Edit(TextDocumentEdit { text_document, edits }));
        }
        for (old, new) in changes.moves {
            let (old_uri, new_uri) = (self.folder_uri(&old)?, self.folder_uri(&new)?);
            let rename = RenameFile { old_uri, new_uri, options: None, annotation_id: None };
            operations.push(DocumentChangeOperation::Op(ResourceOp::Rename(rename)));
        }
        Some(WorkspaceEdit {
            document_changes: Some(DocumentChanges::Operations(operations)),
            ..Default::default()
        })
    }
}
