// Runs the packaged extension in code-server, driven through Chromium. Needs both, and skillsift, on PATH.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { chromium } from "playwright-core";

const scratch = mkdtempSync(path.join(tmpdir(), "skillsift-"));
const project = path.join(scratch, "project");
const which = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();
const settingsFile = path.join(scratch, "data/User/settings.json");
const settings = {
  // As a "skill", the file would get VS Code's own warnings too. The agent keeps VS Code's language for it.
  "files.associations": { "SKILL.md": "markdown" },
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "git.enabled": false,
  "json.schemaDownload.enable": false,
  "telemetry.telemetryLevel": "off",
};
let server, browser, page;

function useProgram(program) {
  writeFileSync(path.join(project, ".vscode/settings.json"), JSON.stringify({ "skillsift.path": program }));
}

before(async () => {
  mkdirSync(path.join(project, ".vscode"), { recursive: true });
  // VS Code takes PATH from a login shell, not from this process.
  useProgram(which("skillsift"));
  execFileSync("../test/project.sh", [project]);
  mkdirSync(path.dirname(settingsFile), { recursive: true });
  writeFileSync(settingsFile, JSON.stringify(settings));
  // An empty gallery keeps code-server from asking any marketplace.
  const env = { ...process.env, XDG_CONFIG_HOME: scratch, XDG_DATA_HOME: scratch, EXTENSIONS_GALLERY: "{}" };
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
  page = await browser.newPage({ viewport: { width: 1200, height: 680 } });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address}?folder=${project}`);
  await page.getByRole("treeitem").first().waitFor();
});

after(async () => {
  await screenshot("last");
  await browser?.close();
  if (server) process.kill(-server.pid);
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

const screenshot = (name) => page?.screenshot({ path: `screenshots/${name}.png` });
const shown = (selector, hasText) => page.locator(selector, { hasText }).filter({ visible: true }).first().waitFor();

const AGENT = ".claude/agents/reviewer.md";
const SKILL = ".claude/skills/draft-notes/SKILL.md";

/** Opens a file by its whole path, which needs no search of the workspace. */
async function go(file, line, column) {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(`${path.join(project, file)}:${line}:${column}`);
  await shown(".quick-input-list .monaco-list-row.focused", path.basename(file));
  await page.keyboard.press("Enter");
  await shown(".tab.active", path.basename(file));
  await shown(".statusbar-item", `Ln ${line},`);
}

test("a diagnostic is shown, and its quick fix applies", async () => {
  await go(AGENT, 4, 15);
  // A squiggle alone may be VS Code's own, shown before the server has started.
  await page.keyboard.press("Control+Shift+M");
  await shown(".markers-panel .monaco-list-row", "unresolved-tool");
  await page.keyboard.press("Control+Shift+M");
  await go(AGENT, 4, 15);
  // The menu lists what is known when it opens, and closes when the editor's state changes.
  const fix = page.locator(".action-widget .monaco-list-row", { hasText: "Grep" });
  for (let tries = 0; !(await fix.isVisible()); tries++) {
    assert.ok(tries < 20, "no quick fix is offered");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+Period");
    await page.waitForTimeout(2000);
  }
  await screenshot("fix");
  await page.keyboard.press("Enter");
  await shown(".view-line", /tools:\sRead,\sGrep/);
  await page.locator(".squiggly-warning").waitFor({ state: "detached" });
});

test("a tool is completed", async () => {
  await page.keyboard.press("End");
  await page.keyboard.type(", WebF", { delay: 100 });
  await shown(".suggest-widget .monaco-list-row.focused", "WebFetch");
  await screenshot("completion");
  await page.keyboard.press("Enter");
  await shown(".view-line", /Grep,\sWebFetch/);
});

test("a skill shows its lens, its problems and a hover", async () => {
  await go(SKILL, 4, 5);
  await shown(".codelens-decoration", "tokens");
  await page.keyboard.press("Control+Shift+M");
  await shown(".markers-panel .monaco-list-row", "template.md");
  await go(SKILL, 5, 37);
  await page.keyboard.type(", Web", { delay: 100 });
  await shown(".suggest-widget .monaco-list-row", "WebSearch");
  await shown(".markers-panel .monaco-list-row", "`Web`");
  await screenshot("editor");
  await page.keyboard.press("Control+Space");
  await shown(".suggest-details", "Claude Code");
  await page.keyboard.press("Enter");
  await go(SKILL, 10, 22);
  await page.keyboard.press("Control+K");
  await page.keyboard.press("Control+I");
  await shown(".monaco-hover", "Claude Code");
  await screenshot("hover");
  await page.keyboard.press("Escape");
});

test("a rule's page opens without a network", async () => {
  await page.locator(".markers-panel a", { hasText: "unknown-key" }).click();
  await shown(".tab.active", "unknown-key.md");
  await screenshot("rule");
});

test("renaming a skill moves its folder and edits the agent that uses it", async () => {
  await go(SKILL, 2, 9);
  await page.keyboard.press("F2");
  await page.locator("input.rename-input").fill("changelog");
  await page.keyboard.press("Enter");
  await shown(".view-line", /name:\schangelog/);
  await shown(".monaco-breadcrumbs", "changelog");
  await screenshot("rename");
  await go(AGENT, 6, 1);
  await shown(".view-line", /-\schangelog/);
  assert.ok(existsSync(path.join(project, ".claude/skills/changelog/references/style.md")));
  assert.ok(!existsSync(path.join(project, ".claude/skills/draft-notes")));
});

test("a missing program is reported", async () => {
  useProgram("./absent");
  await shown(".notification-toast", "which is not a program");
});
