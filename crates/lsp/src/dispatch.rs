//! The protocol's methods, each handed to the session.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tower_lsp_server::jsonrpc::{Error, Result};
use tower_lsp_server::ls_types::*;

use crate::session::Session;
use crate::transport::parse;
use crate::{capabilities, transport};

/// How a request stands to an index that is being built.
#[derive(Clone, Copy, PartialEq)]
pub enum IndexUse {
    /// It waits however long that takes, because a partial answer would be a wrong one.
    Needs,
    Prefers,
    None,
}

pub fn index_use(method: &str) -> IndexUse {
    match method.strip_prefix("textDocument/") {
        Some("definition" | "prepareRename" | "references" | "rename") => IndexUse::Needs,
        Some("codeAction" | "codeLens" | "completion" | "diagnostic") => IndexUse::Prefers,
        Some("documentLink" | "hover") => IndexUse::Prefers,
        _ if method.starts_with("workspace/") => IndexUse::Needs,
        _ => IndexUse::None,
    }
}

pub fn request(session: &mut Session, method: &str, params: Value) -> Result<Value> {
    match method {
        "initialize" => session.initialize(params),
        "textDocument/diagnostic" => Ok(session.pull_document(&parse(params)?)),
        "workspace/diagnostic" => Ok(session.pull_workspace(parse(params)?)),
        "textDocument/codeAction" => answer(params, |it| session.code_actions(&it)),
        "textDocument/completion" => answer(params, |it| session.completion(&it)),
        "textDocument/hover" => answer(params, |it| session.hover(&it)),
        "textDocument/codeLens" => about(params, |uri| session.lenses(uri)),
        "textDocument/definition" => answer(params, |it| session.definition(&it)),
        "textDocument/references" => answer(params, |it| session.references(&it)),
        "textDocument/documentLink" => about(params, |uri| session.links(uri)),
        "workspace/symbol" => answer(params, |it| session.symbols(&it)),
        "textDocument/prepareRename" => answer(params, |it| session.prepare_rename(&it)),
        "textDocument/rename" => session.rename(&parse(params)?),
        "workspace/willRenameFiles" => answer(params, |it| session.follow_moves(&it)),
        "workspace/executeCommand" => session.execute(parse(params)?),
        "textDocument/documentSymbol" => about(params, |uri| session.outline(uri)),
        "textDocument/foldingRange" => about(params, |uri| session.folds(uri)),
        "textDocument/selectionRange" => answer(params, |it| session.selections(&it)),
        "skillsift/status" => about(params, |uri| session.status(uri)),
        "skillsift/preview" => answer(params, |it| session.preview(&it)),
        "skillsift/rulePage" => Ok(json!(params["rule"].as_str().and_then(crate::pages::of_rule))),
        "skillsift/skillRoots" => Ok(json!(session.skill_roots())),
        _ => Err(Error::method_not_found()),
    }
}

/// The error is only for the log, since a notification gets no answer.
pub fn notification(session: &mut Session, method: &str, params: Value) -> Result<()> {
    match method {
        "initialized" if session.abilities.watches_files => {
            transport::ask::<request::RegisterCapability>(capabilities::file_watcher());
        }
        "textDocument/didOpen" => session.open(parse(params)?),
        "textDocument/didChange" => session.change(&parse(params)?),
        "textDocument/didSave" => session.save(&document(params)?),
        "textDocument/didClose" => session.close(&document(params)?),
        "workspace/didChangeWatchedFiles" => {
            let DidChangeWatchedFilesParams { changes } = parse(params)?;
            session.changed_on_disk(changes.into_iter().map(|change| change.uri));
        }
        "workspace/didRenameFiles" => {
            let RenameFilesParams { files } = parse(params)?;
            let uris = files.into_iter().flat_map(|file| [file.old_uri, file.new_uri]);
            session.changed_on_disk(uris.filter_map(|uri| uri.parse().ok()));
        }
        "workspace/didChangeWorkspaceFolders" => {
            let DidChangeWorkspaceFoldersParams { event } = parse(params)?;
            event.removed.iter().for_each(|folder| session.remove_folder(&folder.uri));
            event.added.iter().for_each(|folder| session.add_folder(&folder.uri));
        }
        _ => {}
    }
    Ok(())
}

fn document(mut params: Value) -> Result<Uri> {
    parse(params.pointer_mut("/textDocument/uri").map(Value::take).unwrap_or_default())
}

fn answer<P: DeserializeOwned, R: Serialize>(
    params: Value,
    handler: impl FnOnce(P) -> R,
) -> Result<Value> {
    Ok(json!(handler(parse(params)?)))
}

/// For a request that names only a document.
fn about<R: Serialize>(params: Value, handler: impl FnOnce(&Uri) -> R) -> Result<Value> {
    Ok(json!(handler(&document(params)?)))
}
