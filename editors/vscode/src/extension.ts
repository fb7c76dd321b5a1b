/** Starts `skillsift server` and keeps it in step with the settings and the workspace's trust. */

import { homedir } from "node:os";
import * as vscode from "vscode";
import { LanguageClient, type LanguageClientOptions, type Middleware } from "vscode-languageclient/node";
import { findProgram, type Lookup, type Problem } from "./binary";
import { commands, showReferences } from "./commands";
import { MARKDOWN_LANGUAGES, withoutRepeats } from "./markdown";
import { Pages } from "./pages";
import { renaming } from "./rename";
import { CLIENT_COMMANDS } from "./server";
import { StatusItem } from "./status";

/** The server decides which of these a host reads, and is silent about the rest. */
const DOCUMENTS: LanguageClientOptions["documentSelector"] = [
  ...["agent-markdown", ...MARKDOWN_LANGUAGES].map((language) => ({ scheme: "file", language })),
  { scheme: "file", pattern: "**/*.{json,jsonc,toml,yaml,yml,mdc}" },
  { scheme: "file", pattern: "**/{skills,scripts,hooks}/**" },
  { scheme: "file", pattern: "**/.*rules" },
];

let client: LanguageClient | undefined;
/** Starts and stops run one after another, so that two quick changes cannot leave two servers. */
let pending: Promise<void> = Promise.resolve();
const running = (): LanguageClient | undefined => client;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = vscode.window.createOutputChannel("skillsift", { log: true });
  const [pages, status] = [new Pages(running), new StatusItem(running)];
  const middleware = { ...withoutRepeats, ...renaming(running), ...commands(running, pages) };
  const restart = (): Promise<void> => {
    pending = pending
      .then(stop)
      .then(() => start(context, log, middleware))
      .then(() => status.update())
      .catch((error: unknown) => {
        log.error(`The server did not start: ${String(error)}`);
      });
    return pending;
  };
  context.subscriptions.push(
    log,
    ...pages.register(),
    ...status.register(),
    vscode.commands.registerCommand("skillsift.showReferences", showReferences),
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

async function start(context: vscode.ExtensionContext, log: vscode.LogOutputChannel, middleware: Middleware): Promise<void> {
  const lookup = locate(context);
  if ("problem" in lookup) {
    log.error(lookup.problem);
    void offerSettings(lookup);
    return;
  }
  log.info(`Starting ${lookup.program}`);
  client = new LanguageClient(
    "skillsift",
    "skillsift",
    { command: lookup.program, args: ["server"] },
    { documentSelector: DOCUMENTS, outputChannel: log, middleware },
  );
  client.registerFeature({
    fillClientCapabilities: (capabilities) => {
      capabilities.experimental = { commands: CLIENT_COMMANDS };
    },
    getState: () => ({ kind: "static" }),
    initialize: () => undefined,
    clear: () => undefined,
  });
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

/** Opens the page that holds the setting. In a remote window, the user's own page has no setting of a machine. */
async function offerSettings({ problem, setIn }: Problem): Promise<void> {
  if (await vscode.window.showErrorMessage(problem, "Open settings")) {
    const ownPage = vscode.env.remoteName ? "openRemoteSettings" : "openGlobalSettings";
    const page = setIn === "workspace" ? "openWorkspaceSettings" : ownPage;
    await vscode.commands.executeCommand(`workbench.action.${page}`, { query: "skillsift.path" });
  }
}
