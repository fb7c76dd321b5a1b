//! The protocol's methods, each handed to the session.

use std::sync::{Mutex, MutexGuard, PoisonError};

use tower_lsp_server::LanguageServer;
use tower_lsp_server::jsonrpc::Result;
use tower_lsp_server::ls_types::*;

use crate::session::Session;
use crate::{capabilities, transport};

/// Only the scheduler's thread takes the lock; it is there because handlers get `&self`.
pub struct Server(Mutex<Session>);

impl Server {
    pub fn new(session: Session) -> Self {
        Self(Mutex::new(session))
    }

    /// A panic costs one request, so it does not poison the session.
    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl LanguageServer for Server {
    async fn initialize(&self, params: InitializeParams) -> Result<InitializeResult> {
        let mut session = self.session();
        session.initialize(params);
        let version = Some(env!("CARGO_PKG_VERSION").into());
        Ok(InitializeResult {
            capabilities: capabilities::offered(session.abilities),
            server_info: Some(ServerInfo { name: "skillsift".into(), version }),
            ..Default::default()
        })
    }

    async fn initialized(&self, _: InitializedParams) {
        if self.session().abilities.watches_files {
            transport::ask::<request::RegisterCapability>(capabilities::file_watcher());
        }
    }

    async fn shutdown(&self) -> Result<()> {
        Ok(())
    }

    async fn did_open(&self, params: DidOpenTextDocumentParams) {
        self.session().open(params.text_document);
    }

    async fn did_change(&self, params: DidChangeTextDocumentParams) {
        self.session().change(&params.text_document, &params.content_changes);
    }

    async fn did_save(&self, params: DidSaveTextDocumentParams) {
        self.session().changed_on_disk([params.text_document.uri]);
    }

    async fn did_close(&self, params: DidCloseTextDocumentParams) {
        self.session().close(&params.text_document.uri);
    }

    async fn did_change_watched_files(&self, params: DidChangeWatchedFilesParams) {
        self.session().changed_on_disk(params.changes.into_iter().map(|change| change.uri));
    }

    async fn did_rename_files(&self, params: RenameFilesParams) {
        let uris = params.files.into_iter().flat_map(|file| [file.old_uri, file.new_uri]);
        self.session().changed_on_disk(uris.filter_map(|uri| uri.parse().ok()));
    }

    async fn did_change_workspace_folders(&self, params: DidChangeWorkspaceFoldersParams) {
        let mut session = self.session();
        params.event.removed.iter().for_each(|folder| session.remove_folder(&folder.uri));
        params.event.added.iter().for_each(|folder| session.add_folder(&folder.uri));
    }

    async fn diagnostic(
        &self,
        params: DocumentDiagnosticParams,
    ) -> Result<DocumentDiagnosticReportResult> {
        Ok(self.session().pull_document(&params).into())
    }

    async fn workspace_diagnostic(
        &self,
        params: WorkspaceDiagnosticParams,
    ) -> Result<WorkspaceDiagnosticReportResult> {
        Ok(self.session().pull_workspace(params.previous_result_ids).into())
    }

    async fn code_action(&self, params: CodeActionParams) -> Result<Option<CodeActionResponse>> {
        Ok(self.session().code_actions(&params))
    }

    async fn completion(&self, params: CompletionParams) -> Result<Option<CompletionResponse>> {
        Ok(self.session().completion(&params.text_document_position))
    }

    async fn hover(&self, params: HoverParams) -> Result<Option<Hover>> {
        Ok(self.session().hover(&params.text_document_position_params))
    }

    async fn code_lens(&self, params: CodeLensParams) -> Result<Option<Vec<CodeLens>>> {
        Ok(self.session().lenses(&params.text_document.uri))
    }

    async fn goto_definition(
        &self,
        params: GotoDefinitionParams,
    ) -> Result<Option<GotoDefinitionResponse>> {
        Ok(self.session().definition(&params.text_document_position_params))
    }

    async fn references(&self, params: ReferenceParams) -> Result<Option<Vec<Location>>> {
        Ok(self
            .session()
            .references(&params.text_document_position, params.context.include_declaration))
    }

    async fn document_link(&self, params: DocumentLinkParams) -> Result<Option<Vec<DocumentLink>>> {
        Ok(self.session().links(&params.text_document.uri))
    }

    async fn symbol(
        &self,
        params: WorkspaceSymbolParams,
    ) -> Result<Option<WorkspaceSymbolResponse>> {
        Ok(Some(self.session().symbols(&params.query).into()))
    }

    async fn prepare_rename(
        &self,
        params: TextDocumentPositionParams,
    ) -> Result<Option<PrepareRenameResponse>> {
        Ok(self.session().prepare_rename(&params))
    }

    async fn rename(&self, params: RenameParams) -> Result<Option<WorkspaceEdit>> {
        self.session().rename(&params.text_document_position, &params.new_name)
    }

    async fn will_rename_files(&self, params: RenameFilesParams) -> Result<Option<WorkspaceEdit>> {
        Ok(self.session().follow_moves(&params.files))
    }

    async fn document_symbol(
        &self,
        params: DocumentSymbolParams,
    ) -> Result<Option<DocumentSymbolResponse>> {
        Ok(self.session().outline(&params.text_document.uri))
    }

    async fn folding_range(&self, params: FoldingRangeParams) -> Result<Option<Vec<FoldingRange>>> {
        Ok(self.session().with_structure(&params.text_document.uri, |structure| structure.folds()))
    }

    async fn selection_range(
        &self,
        params: SelectionRangeParams,
    ) -> Result<Option<Vec<SelectionRange>>> {
        Ok(self.session().with_structure(&params.text_document.uri, |structure| {
            params.positions.iter().map(|&position| structure.selection(position)).collect()
        }))
    }
}
