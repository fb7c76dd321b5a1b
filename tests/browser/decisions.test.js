// Deciding on the page, and what the next night's report makes of it.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  click,
  download,
  names,
  open,
  pageTests,
  scratchFolder,
  text,
  texts,
  visit,
} from "./browsers.js";
import * as fixtures from "./fixtures.js";

const folder = scratchFolder();
const pageTest = await pageTests(fixtures.variedReport(folder));
fixtures.scan(folder, "next.jsonl", {
  "cedar/insta1ler/notes.md": "Changed, but not where it was flagged.\n",
  "birch/kit/README.md": "Changed.\n",
});

const figures = async (page) => (await texts(page, "#decisions .figure")).map(Number);

/** What `skillsift report` makes of the page's file, in the order of the page's figures. */
async function report(page, records) {
  writeFileSync(join(folder, "decisions.json"), await download(page, "#save"));
  const run = (...more) =>
    fixtures.skillsift(folder, "report", records, "--decisions", "decisions.json", ...more);
  run("--output", "next.html", "--force");
  return Object.values(JSON.parse(run("--format", "json")).summary.decisions);
}

pageTest("a decision and a half-written note outlast a reload", async (page) => {
  const [open0] = await figures(page);
  await open(page, "login");
  await page.type(".verdict input", "Adds a login key.");
  await page.reload();
  await open(page, "login");
  await click(page, ".verdict button", "Reject");
  await page.reload();
  assert.deepEqual(await figures(page), [open0 - 1, 0, 1]);
  await open(page, "login");
  assert.match(await text(page, ".verdict"), /rejected on .*: Adds a login key\./);
  await click(page, ".verdict button", "Reopen");
  assert.deepEqual(await figures(page), [open0, 0, 0]);
  await click(page, "#undo");
  assert.deepEqual(await report(page, "new.jsonl"), [open0 - 1, 0, 1]);
});

pageTest("the next night brings back only what changed", async (page) => {
  await page.select("[name=rule]", "download-and-run");
  await page.select("[name=severity]", "warning");
  await click(page, "#bulk summary");
  await click(page, "#bulk button", "Accept 4 download-and-run findings");
  await click(page, "#clear");
  await open(page, "kit");
  await click(page, ".verdict button", "Accept plugin");
  const tonight = await figures(page);
  assert.equal(tonight[1], 5);
  assert.deepEqual(await report(page, "new.jsonl"), tonight);

  const tomorrow = await report(page, "next.jsonl");
  await visit(page, join(folder, "next.html"));
  assert.deepEqual(await figures(page), tomorrow);
  assert.deepEqual(await names(page), ["any-shell", "broken", "kit", "login", "sync"]);
  assert.match(await text(page, "#rows"), /accepted before/);
  assert.ok(await page.$eval("#pending", (node) => node.hidden));
});

pageTest("a finding that a skill and its plugin both report is decided once", async (page) => {
  await page.select("[name=rule]", "sends-credentials");
  assert.deepEqual(await names(page), ["kit", "sync"]);
  await click(page, "#bulk summary");
  await click(page, "#bulk button", "Reject 1 sends-credentials finding");
  assert.match(await text(page, "#pending"), /1 decision made here/);
  assert.equal((await figures(page))[2], 2);
});

pageTest("a browser that cannot keep decisions says so", async (page) => {
  await page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new Error("full");
    };
  });
  await click(page, "#decisions button", "to decide");
  await click(page, "#bulk summary");
  await click(page, "#bulk button", "Reject");
  assert.equal(await text(page, "#rows"), "Nothing is left to decide.");
  assert.match(await text(page, "#pending"), /cannot keep them/);
  assert.equal((await report(page, "new.jsonl"))[0], 0);
});
