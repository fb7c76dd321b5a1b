// Starts code-server with the packaged extension and drives it through Chromium. Needs both, and skillsift, on PATH.

import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

/** Only a failing test waits this long. */
const PATIENCE = Number(process.env.PATIENCE ?? 90) * 1000;

/** None of these changes how a file is edited or checked. */
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "telemetry.telemetryLevel": "off",
  // The default on the desktop. In a browser, every edit would be saved after a second.
  "files.autoSave": "off",
};

/** The Problems panel holds only the rows that fit. */
export const VIEWPORT = { width: 1200, height: 1100 };

const scratch = mkdtempSync(path.join(tmpdir(), "skillsift-"));
export const project = path.join(scratch, "project");
export const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
export let page;
let server, browser;

export async function start() {
  mkdirSync(project);
  execFileSync("../test/project.sh", [project]);
  write("../data/User/settings.json", JSON.stringify(SETTINGS));
  // An empty gallery keeps code-server from asking any marketplace. Without VSCODE_CLI, a login shell would reset PATH.
  const env = { ...process.env, XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch, EXTENSIONS_GALLERY: "{}", VSCODE_CLI: "1" };
  // code-server needs the Node that was installed beside it, which may be newer than this one.
  env.PATH = [path.dirname(which("code-server")), process.env.PATH].join(path.delimiter);
  const data = ["--user-data-dir", path.join(scratch, "data")];
  execFileSync("code-server", [...data, "--install-extension", path.resolve("skillsift.vsix")], { env });

  const off = ["telemetry", "update-check", "workspace-trust", "proxy"].map((feature) => `--disable-${feature}`);
  const local = ["--bind-addr", "127.0.0.1:0", "--auth", "none"];
  server = spawn("code-server", [...data, ...off, ...local], { env, detached: true });
  const address = await new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server stopped")));
    server.stdout.on("data", (line) => {
      const found = /listening on (http:\S+)/.exec(line);
      if (found) resolve(found[1]);
    });
  });
  const args = ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];
  browser = await chromium.launch({ executablePath: which("chromium"), args });
  page = await browser.newPage({ viewport: VIEWPORT, reducedMotion: "reduce" });
  page.setDefaultTimeout(3 * PATIENCE);
  await page.goto(`${address}?folder=${project}`);
  await page.getByRole("treeitem").first().waitFor();
  await until(all(".markers-panel"), () => press("Control+Shift+M"));
  // VS Code gives up its search for skills after seven seconds, but an open one always starts the extension.
  await go(".claude/agents/reviewer.md", 1);
  await problem("unresolved-tool").waitFor();
  await tidy();
  page.setDefaultTimeout(PATIENCE);
}

export async function stop() {
  await screenshot("last");
  await browser?.close();
  if (server) process.kill(-server.pid);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
}

export function write(file, text) {
  mkdirSync(path.dirname(path.join(project, file)), { recursive: true });
  writeFileSync(path.join(project, file), text);
}

export function read(file) {
  try {
    return readFileSync(path.join(project, file), "utf8");
  } catch {
    return "";
  }
}

export const screenshot = (name) => page?.screenshot({ path: `screenshots/${name}.png` });
export const all = (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true });
export const shown = (selector, hasText) => all(selector, hasText).first().waitFor();
export const gone = (selector, hasText) => all(selector, hasText).first().waitFor({ state: "detached" });
export const problem = (text) => all(".markers-panel .monaco-list-row", text).first();
export const type = (text) => page.keyboard.type(text, { delay: 120 });
/** The editor draws a blank as another character. */
export const line = (text) => shown(".view-line", new RegExp(text.replace(/[^\w ]/g, "\\$&").replaceAll(" ", "\\s")));

export async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

export async function eventually(what, condition) {
  for (const end = Date.now() + PATIENCE; !(await condition()); await sleep(200)) {
    if (Date.now() > end) throw new Error(`timed out waiting until ${what}`);
  }
}

/** Does `action` until `locator` shows. A menu lists what is known when it opens, and closes when the editor changes. */
export function until(locator, action) {
  let timeout = 2000;
  return eventually(`${locator} shows`, async () => {
    await action();
    // Trying again cancels a slow answer, so each try gets longer.
    timeout *= 2;
    return locator.first().waitFor({ timeout }).then(() => true, () => false);
  });
}

/** Picks a row of the quick input that `keys` open. */
export async function pick(keys, typed, row) {
  await until(all(".quick-input-list .monaco-list-row.focused", row), async () => {
    if (!(await all(".quick-input-box input").count())) await press(keys);
    await page.locator(".quick-input-box input").fill(typed, { timeout: 5000 }).catch(() => undefined);
  });
  await press("Enter");
}

export const run = (command) => pick("F1", `>${command}`, command);

/** Opens a file by its whole path, which needs no search of the workspace. */
export async function go(file, row, column = 1) {
  const [name, folder] = [path.basename(file), path.dirname(file).replace(/^\.$/, "")];
  await pick("Control+P", `${path.join(project, file)}:${row}:${column}`, new RegExp(`${name}.*${folder}(?!/)`));
  await shown(".tab.active", path.basename(file));
  await shown(".statusbar-item", `Ln ${row},`);
}

/** Types, and waits for the list to choose `label`. If a slow answer closed it, it is asked for. */
export async function suggest(text, label) {
  let keys = () => type(text);
  await until(all(".suggest-widget .monaco-list-row.focused", label), async () => {
    await keys();
    keys = () => press("Control+Space");
  });
}

export async function quickFix(title) {
  const row = all(".action-widget .monaco-list-row", title);
  await until(row, async () => {
    if (await all(".action-widget").count()) await press("Escape");
    await press("Control+Period");
  });
  await eventually(`${title} is chosen`, async () => {
    if (await all(".action-widget .monaco-list-row.focused", title).count()) return true;
    await press("ArrowDown");
  });
  await press("Enter");
}

/** Saves, and waits for the file to hold `text`. */
export function saved(file, text) {
  return eventually(`${file} holds ${JSON.stringify(text)}`, async () => {
    await press("Control+S");
    return read(file).includes(text);
  });
}

/** Closes every editor without saving. */
export async function tidy() {
  await press("Escape", "Escape");
  await run("Notifications: Clear All Notifications");
  // A file that was edited in the background gets its tab a moment later, so the count may rise too.
  await eventually("every tab is closed", async () => {
    if ((await all(".tab").count()) === 0) return true;
    await run("View: Revert and Close Editor");
    return false;
  });
}
