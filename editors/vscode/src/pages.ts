/** Rule pages and the preview: read-only documents whose text comes from the server. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { PREVIEW, RULE_PAGE } from "./server";

const RULE = "skillsift-rule";
export const PREVIEW_SCHEME = "skillsift-preview";

export class Pages implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  /** By the previewed file. */
  private readonly typedArguments = new Map<string, string>();
  private readonly mark = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
  });

  constructor(private readonly client: () => LanguageClient | undefined) {}

  register(): { dispose(): unknown }[] {
    return [
      this.mark,
      vscode.workspace.registerTextDocumentContentProvider(RULE, {
        provideTextDocumentContent: (uri) => this.client()?.sendRequest(RULE_PAGE, { rule: path.posix.parse(uri.path).name }),
      }),
      vscode.workspace.registerTextDocumentContentProvider(PREVIEW_SCHEME, this),
      vscode.commands.registerCommand("skillsift.showRule", (rule: string) =>
        vscode.commands.executeCommand("markdown.showPreview", vscode.Uri.from({ scheme: RULE, path: `/${rule}.md` })),
      ),
      vscode.commands.registerCommand("skillsift.previewArguments", () => this.askForArguments()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        if (this.typedArguments.has(document.uri.toString())) {
          this.changed.fire(previewOf(document.uri));
        } else if (document.uri.scheme === PREVIEW_SCHEME) {
          this.decorate();
        }
      }),
      vscode.window.onDidChangeVisibleTextEditors(() => {
        this.decorate();
      }),
    ];
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const typed = this.typedArguments.get(uri.query) ?? "";
    this.typedArguments.set(uri.query, typed);
    const preview = await this.client()?.sendRequest(PREVIEW, { textDocument: { uri: uri.query }, arguments: typed });
    return preview ?? "This is no skill, agent or command.";
  }

  async showPreview(file: vscode.Uri): Promise<void> {
    this.changed.fire(previewOf(file));
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    await vscode.window.showTextDocument(previewOf(file), options);
  }

  private async askForArguments(): Promise<void> {
    const active = vscode.window.activeTextEditor?.document.uri;
    if (!active) {
      return;
    }
    const file = active.scheme === PREVIEW_SCHEME ? vscode.Uri.parse(active.query) : active;
    const value = this.typedArguments.get(file.toString());
    const typed = await vscode.window.showInputBox({ prompt: "What the user types after the name", value });
    if (typed !== undefined) {
      this.typedArguments.set(file.toString(), typed);
      this.changed.fire(previewOf(file));
      if (file === active) {
        await this.showPreview(file);
      }
    }
  }

  private decorate(): void {
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.scheme === PREVIEW_SCHEME) {
        const marks = [...document.getText().matchAll(/⟦[^⟦⟧]*⟧/g)].map(
          (mark) => new vscode.Range(document.positionAt(mark.index), document.positionAt(mark.index + mark[0].length)),
        );
        editor.setDecorations(this.mark, marks);
      }
    }
  }
}

function previewOf(file: vscode.Uri): vscode.Uri {
  const { dir, name } = path.posix.parse(file.path);
  const title = `Preview of ${name === "SKILL" ? path.posix.basename(dir) : name}.md`;
  return vscode.Uri.from({ scheme: PREVIEW_SCHEME, path: `/${title}`, query: file.toString() });
}
