// The packaged extension on default settings, used as a person would. Each case stands alone.

import assert from "node:assert/strict";
import { existsSync, rmSync, symlinkSync } from "node:fs";
import * as path from "node:path";
import { after, before, test } from "node:test";
import { all, eventually, go, gone, line, page, pick, press, problem, project, quickFix, read, run } from "./workbench";
import { saved, screenshot, shown, start, stop, suggest, tidy, type, until, VIEWPORT, which, write } from "./workbench";

before(start);
after(stop);

const AGENT = ".claude/agents/reviewer.md";
const SKILL = ".claude/skills/draft-notes/SKILL.md";
const SUGGESTION = ".suggest-widget .monaco-list-row";
const exists = (file) => existsSync(path.join(project, file));
const remove = (file) => rmSync(path.join(project, file), { recursive: true, force: true });
const cleared = (text) => problem(text).waitFor({ state: "detached" });
const written = [];

function put(file, text) {
  write(file, text);
  written.push(file);
  return file;
}

/** Writes a skill whose further keys start on line 4. */
function skill(name, keys, body) {
  const head = `---\nname: ${name}\ndescription: Prices freight. Use when drafting a quote.\n`;
  written.push(`.claude/skills/${name}`);
  return put(`.claude/skills/${name}/SKILL.md`, `${head}${keys}---\n\n${body}\n`);
}

/** A key can reach the workbench while a widget opens or closes, so a case that fails is tried once more, with a word of it. */
function scenario(name, steps) {
  async function attempt() {
    try {
      await steps();
    } finally {
      await screenshot(name.replace(/\W+/g, "-"));
      await tidy();
      written.splice(0).forEach(remove);
    }
  }
  test(name, (context) =>
    attempt().catch((error) => {
      context.diagnostic(`the first try failed: ${error.message}`);
      return attempt();
    }),
  );
}

async function rename(name) {
  // The box shows before it has the focus, and closes again if the editor changes meanwhile.
  const box = all("input.rename-input:focus");
  await eventually("the new name is entered", async () => {
    await until(box, () => press("F2"));
    const entering = box.fill(name, { timeout: 3000 }).then(() => box.press("Enter", { timeout: 3000 }));
    return entering.then(() => true, () => false);
  });
}

scenario("a skill shows its hosts, lenses, problems and a hover", async () => {
  await go(SKILL, 10, 22);
  await shown(".statusbar-item", "Claude Code");
  await shown(".codelens-decoration", "tokens");
  await until(all(".monaco-hover", "Claude Code runs"), () => press("Control+K", "Control+I"));
  await page.setViewportSize({ width: 1500, height: 860 });
  await press("Control+B");
  await run("skillsift: Preview what the model receives");
  await line("⟦output");
  await go(SKILL, 5, 37);
  await suggest(", Web", "WebFetch");
  await problem("`Web`").waitFor();
  await screenshot("editor");
  await press("Enter", "Control+B");
  await page.setViewportSize(VIEWPORT);
  await line("Read, WebFetch");
});

scenario("a quick fix applies", async () => {
  await go(AGENT, 4, 15);
  await quickFix("Grep");
  await line("tools: Read, Grep");
  await cleared("Grpe");
});

scenario("a valid skill has no warning of VS Code's own", async () => {
  await go(skill("valid", "allowed-tools: Read\nmodel: opus\n", "Price it."), 8);
  await type("[it](late.md) ");
  await problem("late.md").waitFor();
  await shown(".statusbar-item", "Agent Markdown");
  assert.equal(await all(".markers-panel .monaco-list-row", /not supported|not found/).count(), 0);
});

scenario("typing ordinary text inserts nothing else", async () => {
  const file = skill("typing", "allowed-tools: Read\n", "");
  put(".claude/skills/typing/references/rates.md", "Rates.\n");
  await go(file, 4, 20);
  await shown(".codelens-decoration", "tokens");
  // Long enough for a list to open, which Enter would then accept.
  const pause = () => page.waitForTimeout(2000);
  await type(", Grep ");
  await pause();
  await press("Enter", "Control+End");
  for (const text of ["It costs $1", "```", "references/", "```"]) {
    await type(text);
    await pause();
    await press("Enter");
  }
  await suggest("${CLAUDE_SK", "CLAUDE_SKILL_DIR");
  await press("Enter");
  await saved(file, "SKILL_DIR");
  assert.match(read(file), /Read, Grep \n\n---\n+It costs \$1\n```\nreferences\/\n```\n\$\{CLAUDE_SKILL_DIR\}$/);
});

scenario("values are offered as soon as a key is accepted", async () => {
  await go(skill("values", "\n", "Price it."), 4);
  await suggest("effor", "effort");
  await press("Enter");
  await shown(`${SUGGESTION}.focused`, "low");
  await press("Enter");
  await line("effort: low");
});

scenario("problems go when a file is closed without saving", async () => {
  await go(skill("unsaved", "", "Price it."), 6);
  await type("[it](unsaved.md) ");
  await problem("unsaved.md").waitFor();
  await press("Control+W");
  await page.getByRole("button", { name: "Don't Save" }).click();
  await cleared("unsaved.md");
});

scenario("a deleted file is gone although a tab holds it", async () => {
  const file = skill("deleted", "", "Read [the rates](references/rates.md).");
  const rates = put(".claude/skills/deleted/references/rates.md", "See [zones](zones.md).\n");
  await go(rates, 1);
  await problem("zones.md").waitFor();
  await go(file, 6);
  remove(rates);
  await problem("references/rates.md").waitFor();
  await cleared("zones.md");
  remove(path.dirname(file));
  await cleared("references/rates.md");
});

scenario("a rename asks about text, says what it left, and can be undone", async () => {
  const [old, moved] = [skill("health", "", "Read [it](stale.md)."), ".claude/skills/status/SKILL.md"];
  written.push(path.dirname(moved));
  const caller = skill("caller", "", "Call GET /health first.\n\n```\nthen run /health\n```");
  const settings = put(".claude/settings.json", '{ "permissions": { "allow": ["Skill(health)"] } }\n');
  const memory = put("CLAUDE.md", "Run /health before a release.\n");
  put("README.md", "Try `/health`.\n");
  await problem("stale.md").waitFor();
  await go(old, 2, 9);
  await rename("status");
  await shown(".quick-input-list .monaco-list-row", "GET /health");
  await screenshot("rename");
  await press("Enter");
  await eventually("all is saved", () =>
    [[moved, "name: status"], [caller, "run /status"], [settings, "Skill(status)"], [memory, "/status"]].every(
      ([file, text]) => read(file).includes(text),
    ),
  );
  assert.ok(read(caller).includes("GET /health") && !exists(old));
  await gone(".markers-panel .monaco-list-row", "skills/health");
  await run("Notifications: Show Notifications");
  await shown(".notifications-center", "README.md:1");
  await press("Escape");

  await go(moved, 2);
  await press("Control+Z");
  await line("name: health");
  await eventually("the folder is back", () => exists(old) && !exists(moved));
  await eventually("every file is as it was", async () => {
    await run("File: Save All Files");
    return read(old).includes("name: health") && [caller, settings, memory].every((file) => !read(file).includes("status"));
  });
});

scenario("renaming the folder renames the skill", async () => {
  await go(skill("before", "", "Price it."), 2);
  written.push(".claude/skills/after");
  await shown(".codelens-decoration", "tokens");
  await all(".explorer-folders-view .label-name", /^before$/).click();
  await until(all(".explorer-folders-view input"), () => press("F2"));
  await type("after");
  await press("Enter");
  await page.getByRole("button", { name: "OK", exact: true }).click();
  await line("name: after");
});

scenario("allowing a finding leaves no other, and the reason can be typed", async () => {
  await go(skill("allowed", "", "Read [it](built.md)."), 6, 13);
  await problem("built.md").waitFor();
  await quickFix("on this line");
  await line("this is intended");
  await cleared("built.md");
  assert.equal(await all(".markers-panel .monaco-list-row", "suppression").count(), 0);
  await type("the build writes it");
  await line("allow[missing-file] the build writes it -->");
});

scenario("headings are listed once", async () => {
  const main = skill("headings", "", "# Zones\n\nSee [rates](rates.md).\n");
  const bundled = put(".claude/skills/headings/rates.md", "# Zones\n\n\n");
  for (const [file, row] of [[main, 9], [bundled, 3]]) {
    await go(file, row);
    await shown(".codelens-decoration", "tokens");
    await type("[up](#");
    await shown(SUGGESTION, "zones");
    assert.equal(await all(SUGGESTION, "zones").count(), 1);
    await press("Escape", "Control+Shift+O");
    await shown(".quick-input-list .monaco-list-row", "Zones");
    assert.equal(await all(".quick-input-list .monaco-list-row", "Zones").count(), 1);
    await press("Escape");
  }
});

scenario("a rule's page is rendered", async () => {
  await page.locator(".markers-panel a", { hasText: "unresolved-tool" }).click();
  await shown(".tab.active", "unresolved-tool");
  await page.frameLocator("iframe.webview").frameLocator("iframe").locator("h2", { hasText: "Why it matters" }).waitFor();
});

scenario("half a surrogate pair loses no edit", async () => {
  await go(skill("half", "", "Price it."), 6);
  await page.evaluate(() => {
    const clipboardData = new DataTransfer();
    const text = `${String.fromCharCode(0xd83d)} [it](half.md) `;
    clipboardData.setData("text/plain", text);
    document.activeElement.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
  });
  await problem("half.md").waitFor();
});

scenario("actions create a file and add a key to the configuration", async () => {
  const file = skill("actions", "cost-centre: 41\n", "Read [it](references/new.md).");
  written.push("skillsift.toml");
  await go(file, 7, 14);
  await quickFix("Create");
  await shown(".tab.active", "new.md");
  await go(file, 4, 3);
  await quickFix("skillsift.toml");
  await eventually("the key is saved", () => read("skillsift.toml") === 'keys = ["cost-centre"]\n');
  await cleared("cost-centre");
});

scenario("the configuration is completed and explained", async () => {
  await go(put("skillsift.toml", "\n"), 1);
  await suggest("hos", "hosts");
  await press("Enter");
  await shown(SUGGESTION, "claude-code");
  await suggest("claude-co", "claude-code");
  await press("Enter", "Home");
  await line('hosts = ["claude-code"]');
  await until(all(".monaco-hover", "these hosts"), () => press("Control+K", "Control+I"));
});

scenario("a settings file is checked and completed", async () => {
  const file = put(".claude/settings.json", '{\n  "hooks": {\n    "PreToolUze": [],\n\n  }\n}\n');
  await go(file, 4);
  await problem("PreToolUze").waitFor();
  await suggest('"SessionSt', "SessionStart");
  await press("Enter");
  await line('"SessionStart":');
});

scenario("the workspace is fixed", async () => {
  const file = put(".gemini/agents/colon.md", "---\nname: colon\ndescription: Prices it. Use when: asked\n---\nGo.\n");
  await problem("colon.md").waitFor();
  await run("skillsift: Apply all safe fixes in the workspace");
  await eventually("the fix is saved", () => read(file).includes('"Prices it. Use when: asked"'));
});

scenario("lenses lead to references and to the preview", async () => {
  await go(SKILL, 1);
  await all(".codelens-decoration a", "1 reference").click();
  await shown(".peekview-widget", "reviewer.md");
  await press("Escape");
  await all(".codelens-decoration a", "Body:").click();
  await line("⟦output");
  await run("skillsift: Preview with arguments");
  await shown(".quick-input-message", "after the name");
  await type("spring");
  await press("Enter");
  await line("spring.");
});

scenario("a new skill is unfilled until it is written", async () => {
  written.push(".claude/skills/charts");
  await run("skillsift: New skill");
  await shown(".quick-input-message", "Its name");
  await type("charts");
  await press("Enter");
  await pick("F1", ".claude/skills", ".claude/skills");
  await problem("the description is a placeholder").waitFor();
  await shown(".statusbar-item", "selected");
  await type("Draws charts. Use when asked to plot.");
  await line("description: Draws charts. Use when asked to plot.");
  await cleared("the description is a placeholder");
});

scenario("the program is found by a variable or a name, and a wrong one leads to its setting", async () => {
  symlinkSync(which("skillsift"), path.join(project, "linked"));
  written.push("linked");
  for (const program of ["${workspaceFolder}/linked", "skillsift"]) {
    put(".vscode/settings.json", JSON.stringify({ "skillsift.path": "./absent" }));
    await cleared("unresolved-tool");
    put(".vscode/settings.json", JSON.stringify({ "skillsift.path": program }));
    await problem("unresolved-tool").waitFor();
  }
  await run("Notifications: Clear All Notifications");
  remove(".vscode");
  put("../data/Machine/settings.json", JSON.stringify({ "skillsift.path": "/absent" }));
  await all(".notification-toast", "names /absent").getByRole("button", { name: "Open settings" }).click();
  await shown(".setting-item-contents", "program to run");
});
