/** Starts `skillsift server` and keeps it in step with the settings and the workspace's trust. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";
import { findProgram, type Lookup } from "./binary";

/** The server decides which of these are skills, agents or manifests, and is silent about the rest. */
const DOCUMENTS: LanguageClientOptions["documentSelector"] = [
  ...["markdown", "skill", "chatagent", "prompt"].map((language) => ({ scheme: "file", language })),
  { scheme: "file", pattern: "**/*.{json,jsonc,toml,yaml,yml}" },
  { scheme: "file", pattern: "**/{skills,scripts}/**" },
];

let client: LanguageClient | undefined;
/** Starts and stops run one after another, so that two quick changes cannot leave two servers. */
let pending: Promise<void> = Promise.resolve();

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("skillsift", { log: true });
  const restart = (): Promise<void> => {
    pending = pending
      .then(stop)
      .then(() => start(context, log))
      .catch((error: unknown) => {
        log.error(`The server did not start: ${String(error)}`);
      });
    return pending;
  };
  context.subscriptions.push(
    log,
    vscode.commands.registerCommand("skillsift.restart", restart),
    vscode.commands.registerCommand("skillsift.showLog", () => {
      log.show();
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("skillsift.path")) {
        await restart();
      }
    }),
  );
  await restart();
}

export function deactivate(): Promise<void> {
  return pending.then(stop);
}

async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel): Promise<void> {
  const lookup = locate(context);
  if ("problem" in lookup) {
    log.error(lookup.problem);
    void offerSettings(lookup.problem);
    return;
  }
  log.info(`Starting ${lookup.program}`);
  client = new LanguageClient(
    "skillsift",
    "skillsift",
    { command: lookup.program, args: ["server"] },
    { documentSelector: DOCUMENTS, outputChannel: log },
  );
  await client.start();
}

async function stop(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) {
    await stopping.dispose();
  }
}

function locate(context: vscode.ExtensionContext): Lookup {
  const setting = vscode.workspace.getConfiguration("skillsift").inspect<string>("path");
  return findProgram({
    userSetting: setting?.globalValue,
    workspaceSetting: setting?.workspaceValue,
    workspaceFolder: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath,
    trusted: vscode.workspace.isTrusted,
    extensionFolder: context.extensionPath,
    home: homedir(),
    searchPath: process.env.PATH ?? "",
  });
}

async function offerSettings(problem: string): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "skillsift.path");
  }
}
