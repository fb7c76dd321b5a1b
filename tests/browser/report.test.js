// The HTML report in headless Chromium. Set SCREENSHOTS to a folder to keep a picture of each test.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import * as fixtures from "./fixtures.js";

const folder = mkdtempSync(join(tmpdir(), "skillsift-report-"));
const small = fixtures.smallReport(folder);
const browser = await fixtures.launchChromium();

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Runs `steps` on a report, which must raise no error, open no dialog and request nothing. */
function pageTest(title, steps, { report = () => small, ...options } = {}) {
  test(title, async () => {
    const url = pathToFileURL(report()).href;
    const viewport = { width: 1280, height: 900 };
    const page = await browser.newPage({ viewport, offline: true, ...options });
    const surprises = [];
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("console", (message) => surprises.push(message.text()));
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    page.on("request", (request) => request.url().startsWith(url) || surprises.push(request.url()));
    await page.goto(url);
    page.setDefaultTimeout(15_000);
    await steps(page);
    if (process.env.SCREENSHOTS) {
      const path = join(process.env.SCREENSHOTS, `${title.replace(/\W+/g, "-")}.png`);
      await page.screenshot({ path, fullPage: true });
    }
    assert.deepEqual(surprises, []);
    await page.close();
  });
}

const texts = (page, selector) => page.locator(selector).allTextContents();
const names = async (page) => (await texts(page, ".opener")).sort();
const focusedText = (page) => page.evaluate(() => document.activeElement.textContent);

pageTest("verdicts are counted in words and the worst packages come first", async (page) => {
  assert.equal(await page.textContent("#summary"), "8 skills from 4 publishers");
  assert.deepEqual(await texts(page, ".card strong"), ["4", "1", "1", "0", "2"]);
  assert.deepEqual(await texts(page, ".package .label"), [
    ...["critical", "critical", "critical", "critical"],
    ...["review", "invalid", "no findings", "no findings"],
  ]);
});

pageTest("markup in a package stays text", async (page) => {
  for (const opener of await page.locator(".opener").all()) await opener.click();
  await page.locator(".record").nth(7).waitFor();
  assert.ok((await names(page)).includes(fixtures.MARKUP_NAME));
  assert.ok((await texts(page, "q")).includes(fixtures.MARKUP_DESCRIPTION));
  assert.ok((await texts(page, "td")).includes(fixtures.MARKUP_PUBLISHER));
  assert.match((await texts(page, "pre")).join(), /<svg onload=alert\(5\)>/);
  assert.equal(await page.locator("a, b, img, svg, main script, [href], [src]").count(), 0);
});

pageTest("a bidirectional override in a name is spelt out", async (page) => {
  assert.ok((await names(page)).includes("change<U+202E>log"));
  assert.doesNotMatch(await page.textContent("main"), /\u202e/);
});

pageTest("filters combine, and survive a reload", async (page) => {
  await page.getByLabel("Verdict", { exact: false }).last().selectOption("critical");
  assert.equal(await page.textContent("#status"), "4 of 8 packages");
  await page.getByLabel("Publisher").fill("birch");
  await page.reload();
  assert.deepEqual(await names(page), ["updater"]);
  assert.equal(await page.getByLabel("Publisher").inputValue(), "birch");
  await page.getByLabel("Search").fill("no such thing");
  assert.equal(await page.textContent("#rows"), "No package matches.");
  await page.getByRole("button", { name: "Clear filters" }).click();
  assert.equal((await names(page)).length, 8);
});

pageTest("rules, hosts and contacted hosts choose packages", async (page) => {
  const top = page.locator("#screening-rules button").first();
  const [rule, count] = await top.locator("span").allTextContents();
  await top.click();
  assert.equal(await page.locator("select[name=rule]").inputValue(), rule);
  assert.equal(await page.textContent("#status"), `${count} of 8 packages`);
  await page.goBack();
  await page.getByLabel("Loaded by").selectOption("agent-skills");
  assert.ok((await names(page)).includes("release-notes"));
  assert.ok(!(await names(page)).includes("broken"));
  await page.getByLabel("Search").fill("example.com install");
  assert.deepEqual(await names(page), ["installer"]);
});

pageTest("signals and changes choose packages", async (page) => {
  await page.getByRole("button", { name: fixtures.DOWNLOAD }).click();
  assert.deepEqual(await names(page), ["helper", "updater"]);
  await page.getByRole("button", { name: "Look-alikes" }).click();
  await page.locator("#signals button").first().click();
  assert.deepEqual(await names(page), ["change<U+202E>log", "changelog"]);
  await page.getByRole("button", { name: "2 newly flagged" }).click();
  assert.deepEqual(await names(page), ["change<U+202E>log", "updater"]);
});

pageTest(
  "the keyboard alone finds a package and opens its evidence",
  async (page) => {
    await page.keyboard.press("/");
    await page.keyboard.type("cedar/");
    for (const key of ["Down", "Down", "Up", "Down"]) await page.keyboard.press(`Arrow${key}`);
    assert.equal(await focusedText(page), "helper");
    await page.keyboard.press("Enter");
    assert.equal(await page.locator(".finding pre").first().textContent(), fixtures.DOWNLOAD);
    assert.equal(await page.locator(".finding .where code").first().textContent(), "SKILL.md:9");
    await page.keyboard.press("Space");
    assert.equal(await page.locator(".finding").count(), 0);
  },
  { colorScheme: "dark" },
);

pageTest(
  "a phone needs no sideways scrolling",
  async (page) => {
    await page.locator(".opener").first().click();
    await page.locator(".record").waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 380);
  },
  { viewport: { width: 380, height: 800 } },
);

pageTest(
  "of 100,000 records only a page is in the document, and any can be opened",
  async (page) => {
    assert.equal(await page.textContent("#status"), "100,000 packages, worst first");
    assert.ok((await page.locator("main *").count()) < 3000);
    const [first] = await texts(page, ".opener");
    await page.getByRole("button", { name: "Next", exact: true }).click();
    assert.equal(await page.textContent("#page"), "Page 2 of 1,000");
    assert.ok(!(await names(page)).includes(first));
    await page.getByLabel("Search").fill("skill-99999");
    await page.locator(".opener").click();
    assert.match(await page.locator(".record").textContent(), /sha256:0+1869f/);
  },
  { report: () => fixtures.largeReport(folder, 100_000) },
);
