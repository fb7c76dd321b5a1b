/** Renaming: the user confirms the matches in text, and the result is one step that Undo takes back. */

import * as vscode from "vscode";
import {
  AnnotatedTextEdit,
  type LanguageClient,
  type Middleware,
  RenameFile,
  RenameRequest,
  TextDocumentEdit,
} from "vscode-languageclient/node";

interface Match extends vscode.QuickPickItem {
  edit?: AnnotatedTextEdit;
}

export function renaming(client: () => LanguageClient | undefined): Middleware {
  /** The moves of the last rename, whose edits are part of it already. */
  let planned: RenameFile[] = [];
  return {
    async provideRenameEdits(document, position, newName, token) {
      const running = client();
      const at = running?.code2ProtocolConverter.asTextDocumentPositionParams(document, position);
      const answer = at && (await running?.sendRequest(RenameRequest.type, { ...at, newName }, token));
      const files = answer?.documentChanges?.filter((change) => TextDocumentEdit.is(change)) ?? [];
      const moves = answer?.documentChanges?.filter((change) => RenameFile.is(change)) ?? [];
      const confirmed = await confirm(files, newName, token);
      if (!running || !confirmed) {
        return new vscode.WorkspaceEdit();
      }
      // A file that is edited and then moved stays unsaved and loses its undo history, so it is moved first.
      const edited = files.map(({ textDocument, edits }) => ({
        textDocument: { uri: moved(textDocument.uri, moves), version: null },
        edits: edits.flatMap((edit) => {
          if (!AnnotatedTextEdit.is(edit)) return [edit];
          return confirmed.has(edit) ? [{ range: edit.range, newText: edit.newText }] : [];
        }),
      }));
      planned = moves;
      const documentChanges = [...moves, ...edited.filter(({ edits }) => edits.length > 0)];
      return running.protocol2CodeConverter.asWorkspaceEdit({ documentChanges }, token);
    },
    workspace: {
      willRenameFiles(event, next) {
        const own = planned;
        planned = [];
        const isOwn = event.files.every(({ newUri }) => own.some((move) => spelled(move.newUri) === newUri.toString()));
        return isOwn ? Promise.resolve(null) : next(event);
      },
    },
  };
}

/** The matches in text that the user keeps, or nothing if the rename is called off. */
async function confirm(
  files: TextDocumentEdit[],
  name: string,
  token: vscode.CancellationToken,
): Promise<Set<unknown> | undefined> {
  const matches: Match[] = [];
  for (const { textDocument, edits } of files) {
    for (const edit of edits.filter((edit) => AnnotatedTextEdit.is(edit))) {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(textDocument.uri));
      const { line, character } = edit.range.start;
      const from = Math.max(0, character - 30);
      matches.push({
        label: (from > 0 ? "…" : "") + document.lineAt(line).text.slice(from, character + 50).trim(),
        detail: `${vscode.workspace.asRelativePath(document.uri)}:${String(line + 1)}`,
        picked: edit.annotationId === "likely",
        edit,
      });
    }
  }
  if (matches.length === 0) {
    return new Set();
  }
  const group = (label: string, picked: boolean): Match[] => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...matches.filter((match) => match.picked === picked),
  ];
  const chosen = await vscode.window.showQuickPick(
    [...group("looks like a reference", true), ...group("may mean something else", false)],
    { title: `Which of these should become "${name}"?`, canPickMany: true, matchOnDetail: true, ignoreFocusOut: true },
    token,
  );
  return chosen && new Set(chosen.map(({ edit }) => edit));
}

function moved(uri: string, moves: RenameFile[]): string {
  const file = spelled(uri);
  const move = moves.find(({ oldUri }) => `${file}/`.startsWith(`${spelled(oldUri)}/`));
  return move ? spelled(move.newUri) + file.slice(spelled(move.oldUri).length) : file;
}

/** As VS Code writes it. */
function spelled(uri: string): string {
  return vscode.Uri.parse(uri).toString();
}
