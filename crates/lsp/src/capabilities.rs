//! What the client can do, and what the server offers it. Nothing is sent that the client did not declare.

use pulldown_cmark::{Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};
use tower_lsp_server::ls_types::*;

use crate::text::Encoding;

/// Commands that a client runs by itself, if it lists them in `experimental.commands`.
pub const SUGGEST: &str = "editor.action.triggerSuggest";
pub const SHOW_RULE: &str = "skillsift.showRule";
pub const SHOW_REFERENCES: &str = "skillsift.showReferences";

// The commands that the server runs.
pub const APPLY_EDIT: &str = "skillsift.applyEdit";
pub const FIX_WORKSPACE: &str = "skillsift.fixWorkspace";
pub const NEW_SKILL: &str = "skillsift.newSkill";
pub const PREVIEW: &str = "skillsift.preview";
pub const SHOW_PLACE: &str = "skillsift.showPlace";
const COMMANDS: [&str; 5] = [APPLY_EDIT, FIX_WORKSPACE, NEW_SKILL, PREVIEW, SHOW_PLACE];

pub const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.skillsift");

#[derive(Clone, Copy, Default)]
pub struct Abilities {
    pub encoding: Encoding,
    pub pulls_diagnostics: bool,
    pub refreshes_diagnostics: bool,
    pub related_places: bool,
    pub rule_links: bool,
    pub refreshes_lenses: bool,
    pub watches_files: bool,
    pub snippets: bool,
    pub hover: Markup,
    pub completion: Markup,
    pub nested_symbols: bool,
    /// Without this, a code action can only be a command.
    pub action_literals: bool,
    pub preferred_actions: bool,
    pub applies_edits: bool,
    pub versioned_edits: bool,
    pub snippet_edits: bool,
    pub confirms_edits: bool,
    pub creates_files: bool,
    pub renames_files: bool,
    pub shows_documents: bool,
    pub suggests: bool,
    pub shows_rules: bool,
    pub shows_references: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Markup {
    #[default]
    Plain,
    Markdown,
}

/// A client's capabilities. Each lies under several optional levels, which a JSON pointer crosses in one step.
struct Declared<'a>(&'a Value);

impl Declared<'_> {
    fn has(&self, pointer: &str) -> bool {
        self.0.pointer(pointer).is_some_and(|value| !value.is_null() && value != false)
    }

    fn lists(&self, pointer: &str, item: &str) -> bool {
        let list = self.0.pointer(pointer).and_then(Value::as_array);
        list.is_some_and(|list| list.iter().any(|it| it == item))
    }

    fn markup(&self, pointer: &str) -> Markup {
        if self.lists(pointer, "markdown") { Markup::Markdown } else { Markup::Plain }
    }

    fn in_diagnostics(&self, name: &str) -> bool {
        ["publishDiagnostics", "diagnostic"]
            .iter()
            .any(|kind| self.has(&format!("/textDocument/{kind}/{name}")))
    }
}

impl Abilities {
    /// From the parameters of `initialize`.
    pub fn of(params: &Value) -> Self {
        let client = Declared(&params["capabilities"]);
        // Neovim (0.12) never pulls again for a buffer that was not edited, so a collision would outlive its cause.
        let pulls_badly = params["clientInfo"]["name"] == "Neovim";
        let versioned_edits = client.has("/workspace/workspaceEdit/documentChanges");
        Self {
            encoding: match client.lists("/general/positionEncodings", "utf-8") {
                true => Encoding::Utf8,
                false => Encoding::Utf16,
            },
            pulls_diagnostics: client.has("/textDocument/diagnostic") && !pulls_badly,
            refreshes_diagnostics: client.has("/workspace/diagnostics/refreshSupport"),
            related_places: client.in_diagnostics("relatedInformation"),
            rule_links: client.in_diagnostics("codeDescriptionSupport"),
            refreshes_lenses: client.has("/workspace/codeLens/refreshSupport"),
            watches_files: client.has("/workspace/didChangeWatchedFiles/dynamicRegistration"),
            snippets: client.has("/textDocument/completion/completionItem/snippetSupport"),
            hover: client.markup("/textDocument/hover/contentFormat"),
            completion: client
                .markup("/textDocument/completion/completionItem/documentationFormat"),
            nested_symbols: client
                .has("/textDocument/documentSymbol/hierarchicalDocumentSymbolSupport"),
            action_literals: client.has("/textDocument/codeAction/codeActionLiteralSupport"),
            preferred_actions: client.has("/textDocument/codeAction/isPreferredSupport"),
            applies_edits: client.has("/workspace/applyEdit"),
            versioned_edits,
            snippet_edits: versioned_edits
                && client.has("/workspace/workspaceEdit/snippetEditSupport"),
            confirms_edits: versioned_edits
                && client.has("/workspace/workspaceEdit/changeAnnotationSupport"),
            creates_files: client.lists("/workspace/workspaceEdit/resourceOperations", "create"),
            renames_files: client.lists("/workspace/workspaceEdit/resourceOperations", "rename"),
            shows_documents: client.has("/window/showDocument/support"),
            suggests: client.lists("/experimental/commands", SUGGEST),
            shows_rules: client.lists("/experimental/commands", SHOW_RULE),
            shows_references: client.lists("/experimental/commands", SHOW_REFERENCES),
        }
    }
}

impl Markup {
    pub fn content(self, markdown: &str) -> MarkupContent {
        let (kind, text) = match self {
            Self::Markdown => (MarkupKind::Markdown, markdown.to_owned()),
            Self::Plain => (MarkupKind::PlainText, without_markup(markdown)),
        };
        MarkupContent { kind, value: sanitized(&text) }
    }
}

pub fn sanitized(text: &str) -> String {
    text.lines().map(skillsift_report::sanitize).collect::<Vec<_>>().join("\n")
}

fn without_markup(markdown: &str) -> String {
    let mut plain = String::new();
    for event in Parser::new(markdown) {
        plain.push_str(match &event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => text,
            Event::Start(Tag::Item) => "- ",
            Event::End(TagEnd::Paragraph | TagEnd::Heading(_)) => "\n\n",
            Event::End(TagEnd::Item | TagEnd::List(_) | TagEnd::CodeBlock) | Event::SoftBreak => {
                "\n"
            }
            _ => "",
        });
    }
    plain.trim_end().to_owned()
}

/// The server's capabilities, from the parameters of `initialize`.
pub fn offered(params: &Value) -> Value {
    let (client, abilities) = (Declared(&params["capabilities"]), Abilities::of(params));
    let mut offered = json!({
        "positionEncoding": if abilities.encoding == Encoding::Utf8 { "utf-8" } else { "utf-16" },
        "textDocumentSync": {
            "openClose": true,
            "change": TextDocumentSyncKind::INCREMENTAL,
            "save": true,
        },
        "completionProvider": { "triggerCharacters": skillsift_editor::TRIGGERS },
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentLinkProvider": {},
        "workspaceSymbolProvider": true,
        "renameProvider": true,
        "codeActionProvider": true,
        "executeCommandProvider": { "commands": COMMANDS },
        "codeLensProvider": {},
        "documentSymbolProvider": true,
        "foldingRangeProvider": true,
        "selectionRangeProvider": true,
        "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
    });
    if abilities.pulls_diagnostics {
        offered["diagnosticProvider"] = json!({
            "identifier": "skillsift",
            "interFileDependencies": true,
            "workspaceDiagnostics": true,
        });
    }
    if client.has("/textDocument/rename/prepareSupport") {
        offered["renameProvider"] = json!({ "prepareProvider": true });
    }
    if abilities.action_literals {
        let kinds = [CodeActionKind::QUICKFIX, FIX_ALL, CodeActionKind::SOURCE];
        offered["codeActionProvider"] = json!({ "codeActionKinds": kinds });
    }
    for operation in ["willRename", "didRename"] {
        if client.has(&format!("/workspace/fileOperations/{operation}")) {
            let any_file = json!({ "scheme": "file", "pattern": { "glob": "**/*" } });
            offered["workspace"]["fileOperations"][operation] = json!({ "filters": [any_file] });
        }
    }
    offered
}

/// Any file can be bundled with a skill or named by one, so no narrower pattern would do.
pub fn file_watcher() -> Value {
    json!({ "registrations": [{
        "id": "files",
        "method": "workspace/didChangeWatchedFiles",
        "registerOptions": { "watchers": [{ "globPattern": "**/*" }] },
    }]})
}
