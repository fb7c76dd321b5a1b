/** The status bar's item, which names the hosts that the active file is judged for. */

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { STATUS, type Status } from "./server";

const MENU = [
  { label: "Preview what the model receives", command: "skillsift.preview" },
  { label: "Preview with arguments", command: "skillsift.previewArguments" },
  { label: "Apply all safe fixes in the workspace", command: "skillsift.fixWorkspace" },
  { label: "New skill", command: "skillsift.newSkill" },
  { label: "Show log", command: "skillsift.showLog" },
];

export class StatusItem {
  private readonly item = vscode.window.createStatusBarItem("skillsift.hosts", vscode.StatusBarAlignment.Right, 99);

  constructor(private readonly client: () => LanguageClient | undefined) {
    this.item.name = "skillsift";
    this.item.command = "skillsift.menu";
  }

  register(): { dispose(): unknown }[] {
    return [
      this.item,
      vscode.window.onDidChangeActiveTextEditor(() => this.update()),
      // The server answers each edit, and each change of the configuration, with diagnostics.
      vscode.languages.onDidChangeDiagnostics(() => this.update()),
      vscode.workspace.onDidSaveTextDocument(() => this.update()),
      vscode.commands.registerCommand("skillsift.menu", async () => {
        const chosen = await vscode.window.showQuickPick(MENU);
        if (chosen) {
          await vscode.commands.executeCommand(chosen.command);
        }
      }),
    ];
  }

  async update(): Promise<void> {
    const [client, document] = [this.client(), vscode.window.activeTextEditor?.document];
    const status =
      client?.isRunning() && document?.uri.scheme === "file"
        ? await client.sendRequest(STATUS, { textDocument: { uri: document.uri.toString() } }).catch(() => null)
        : null;
    if (document === vscode.window.activeTextEditor?.document) {
      this.show(status);
    }
  }

  private show(status: Status | null): void {
    if (!status) {
      this.item.hide();
      return;
    }
    const { kind, hosts } = status;
    const names = hosts.map(({ name }) => name);
    const shown = names.length > 3 ? `${names.slice(0, 2).join(", ")} +${String(names.length - 2)}` : names.join(", ");
    this.item.text = `$(${hosts.some(({ skipped }) => skipped) ? "warning" : "check"}) ${shown}`;
    const lines = hosts.map(({ name, skipped }) => (skipped ? `${name}: not loaded: ${skipped}` : name));
    this.item.tooltip = [`skillsift judges this ${kind} for:`, ...lines].join("\n");
    this.item.show();
  }
}
