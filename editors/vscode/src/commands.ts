/** The server's commands, where VS Code has a better way to ask or to show. */

import * as vscode from "vscode";
import type { LanguageClient, Middleware, Position } from "vscode-languageclient/node";
import type { Pages } from "./pages";
import { type AboutDocument, SKILL_ROOTS } from "./server";

export function commands(client: () => LanguageClient | undefined, pages: Pages): Middleware {
  return {
    async executeCommand(command, args: unknown[], next): Promise<unknown> {
      if (command === "skillsift.preview") {
        const named = (args[0] as Partial<AboutDocument> | undefined)?.textDocument;
        const file = named ? vscode.Uri.parse(named.uri) : vscode.window.activeTextEditor?.document.uri;
        return file && pages.showPreview(file);
      }
      if (command === "skillsift.newSkill") {
        const skill = await askForSkill(client());
        return skill && next(command, [skill]);
      }
      return next(command, args);
    },
  };
}

export async function showReferences(uri: string, { line, character }: Position): Promise<void> {
  const [file, position] = [vscode.Uri.parse(uri), new vscode.Position(line, character)];
  const found = await vscode.commands.executeCommand("vscode.executeReferenceProvider", file, position);
  await vscode.commands.executeCommand("editor.action.showReferences", file, position, found);
}

async function askForSkill(client: LanguageClient | undefined): Promise<{ name: string; root?: string } | undefined> {
  const name = await vscode.window.showInputBox({
    title: "New skill",
    prompt: "Its name, which is also its folder's",
    placeHolder: "release-notes",
  });
  if (!name || !client) {
    return undefined;
  }
  const roots = await client.sendRequest(SKILL_ROOTS);
  if (roots.length === 0) {
    return { name };
  }
  const items = roots.map(({ uri, path, hosts }) => ({ label: path, description: hosts, uri }));
  const root = await vscode.window.showQuickPick(items, { title: `Where should ${name} go?`, matchOnDescription: true });
  return root && { name, root: root.uri };
}
