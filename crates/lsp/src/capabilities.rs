//! What the client can do, and what the server offers it.

use serde_json::json;
use tower_lsp_server::ls_types::*;

use crate::text::Encoding;

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.skillsift");

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub pulls_diagnostics: bool,
    /// It must not be offered pulling, which it would do beside taking the pushes.
    pulls_badly: bool,
    pub refreshes_diagnostics: bool,
    pub refreshes_lenses: bool,
    pub watches_files: bool,
    pub snippets: bool,
    pub markdown: bool,
    pub nested_symbols: bool,
    pub versioned_edits: bool,
    pub renames_files: bool,
}

impl Abilities {
    pub fn of(params: &InitializeParams) -> Self {
        // Neovim (0.12) never pulls again for a buffer that was not edited, so a collision would outlive its cause.
        let pulls_badly = params.client_info.as_ref().is_some_and(|client| client.name == "Neovim");
        // Each ability lies under several optional levels, which a JSON pointer crosses in one step.
        let client = json!(params.capabilities);
        let at = |pointer: &str| client.pointer(pointer).filter(|value| !value.is_null());
        let on = |pointer| at(pointer).is_some_and(|value| value == true);
        let lists = |pointer, item: &str| {
            at(pointer)
                .and_then(|list| list.as_array())
                .is_some_and(|list| list.iter().any(|it| it == item))
        };
        Self {
            encoding: if lists("/general/positionEncodings", "utf-8") {
                Encoding::Utf8
            } else {
                Encoding::Utf16
            },
            pulls_diagnostics: at("/textDocument/diagnostic").is_some() && !pulls_badly,
            pulls_badly,
            refreshes_diagnostics: on("/workspace/diagnostics/refreshSupport"),
            refreshes_lenses: on("/workspace/codeLens/refreshSupport"),
            watches_files: on("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            snippets: on("/textDocument/completion/completionItem/snippetSupport"),
            markdown: lists("/textDocument/hover/contentFormat", "markdown"),
            nested_symbols: on("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            versioned_edits: on("/workspace/workspaceEdit/documentChanges"),
            renames_files: lists("/workspace/workspaceEdit/resourceOperations", "rename"),
        }
    }

    pub fn markup(self, markdown: String) -> MarkupContent {
        let value = markdown.lines().map(skillsift_report::sanitize).collect::<Vec<_>>().join("\n");
        MarkupContent {
            kind: if self.markdown { MarkupKind::Markdown } else { MarkupKind::PlainText },
            value,
        }
    }
}

pub fn offered(client: Abilities) -> ServerCapabilities {
    let any_file = FileOperationRegistrationOptions {
        filters: vec![FileOperationFilter {
            scheme: Some("file".into()),
            pattern: FileOperationPattern { glob: "**/*".into(), ..Default::default() },
        }],
    };
    ServerCapabilities {
        position_encoding: Some(match client.encoding {
            Encoding::Utf8 => PositionEncodingKind::UTF8,
            Encoding::Utf16 => PositionEncodingKind::UTF16,
        }),
        text_document_sync: Some(TextDocumentSyncCapability::Options(TextDocumentSyncOptions {
            open_close: Some(true),
            change: Some(TextDocumentSyncKind::INCREMENTAL),
            save: Some(TextDocumentSyncSaveOptions::Supported(true)),
            ..Default::default()
        })),
        diagnostic_provider: (!client.pulls_badly).then_some(
            DiagnosticServerCapabilities::Options(DiagnosticOptions {
                identifier: Some("skillsift".into()),
                inter_file_dependencies: true,
                workspace_diagnostics: true,
                ..Default::default()
            }),
        ),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(" [(/$`#@".chars().map(String::from).collect()),
            ..Default::default()
        }),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        document_link_provider: Some(DocumentLinkOptions {
            resolve_provider: None,
            work_done_progress_options: Default::default(),
        }),
        workspace_symbol_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Right(RenameOptions {
            prepare_provider: Some(true),
            work_done_progress_options: Default::default(),
        })),
        code_action_provider: Some(CodeActionProviderCapability::Options(CodeActionOptions {
            code_action_kinds: Some(vec![CodeActionKind::QUICKFIX, FIX_ALL]),
            ..Default::default()
        })),
        code_lens_provider: Some(CodeLensOptions { resolve_provider: None }),
        document_symbol_provider: Some(OneOf::Left(true)),
        folding_range_provider: Some(true.into()),
        selection_range_provider: Some(true.into()),
        workspace: Some(WorkspaceServerCapabilities {
            workspace_folders: Some(WorkspaceFoldersServerCapabilities {
                supported: Some(true),
                change_notifications: Some(OneOf::Left(true)),
            }),
            file_operations: Some(WorkspaceFileOperationsServerCapabilities {
                will_rename: Some(any_file.clone()),
                did_rename: Some(any_file),
                ..Default::default()
            }),
        }),
        ..Default::default()
    }
}

/// Any file can be bundled with a skill or named by one, so no narrower pattern would do.
pub fn file_watcher() -> RegistrationParams {
    let registration = Registration {
        id: "files".into(),
        method: "workspace/didChangeWatchedFiles".into(),
        register_options: Some(json!({ "watchers": [{ "globPattern": "**/*" }] })),
    };
    RegistrationParams { registrations: vec![registration] }
}
