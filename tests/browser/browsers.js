// Runs a test of a report in each of the system's own browsers.
// BROWSERS chooses among them, and SCREENSHOTS names a folder to keep a picture of each test in.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";

const find = (program) => execFileSync("which", [program]).toString().trim();

export function launch(name) {
  if (name === "firefox") {
    return puppeteer.launch({
      browser: name,
      executablePath: find(process.env.FIREFOX ?? "firefox-esr"),
    });
  }
  // Chromium's sandbox refuses to run as root, which is what a CI container is.
  const args = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({ executablePath: find(process.env.CHROMIUM ?? "chromium"), args });
}

/** A folder that lasts as long as the tests of the file. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "skillsift-report-"));
  after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Starts the browsers, and gives a function that declares a test in each. */
export async function pageTests(usualReport) {
  const names = (process.env.BROWSERS ?? "chromium,firefox").split(",");
  const browsers = await Promise.all(names.map(launch));
  after(() => Promise.all(browsers.map((browser) => browser.close())));

  // The page must raise no error, open no dialog and request nothing from the network.
  return (title, steps, { report = () => usualReport, width = 1280 } = {}) => {
    for (const [place, name] of names.entries()) {
      test(`${name}: ${title}`, async () => {
        const context = await browsers[place].createBrowserContext();
        const page = await context.newPage();
        const surprises = [];
        page.on("pageerror", (error) => surprises.push(error.message));
        page.on("console", (message) => surprises.push(message.text()));
        page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
        page.on("request", (it) => /^(file|blob|data):/.test(it.url()) || surprises.push(it.url()));
        await page.setViewport({ width, height: 900 });
        await visit(page, report());
        await steps(page);
        if (process.env.SCREENSHOTS) {
          const path = join(process.env.SCREENSHOTS, `${name}-${title.replace(/\W+/g, "-")}.png`);
          await page.screenshot({ path, fullPage: true });
        }
        assert.deepEqual(surprises, []);
        await context.close();
      });
    }
  };
}

export async function visit(page, file, hash = "") {
  await page.goto(pathToFileURL(file).href + hash, { timeout: 120_000 });
}

export const texts = (page, selector) =>
  page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
export const text = async (page, selector) => (await texts(page, selector))[0];
export const names = async (page) => (await texts(page, ".opener")).sort();

/** Clicks the first element for `selector` that has `words` in it. */
export async function click(page, selector, words = "") {
  const place = (await texts(page, selector)).findIndex((text) => text.includes(words));
  assert.notEqual(place, -1, `no ${selector} has "${words}"`);
  await (await page.$$(selector))[place].click();
}

/** Opens a package, and waits for its record. */
export async function open(page, name) {
  const before = (await page.$$(".record")).length;
  await click(page, ".opener", name);
  await page.waitForFunction(
    (count) => document.querySelectorAll(".record").length > count,
    {},
    before,
  );
}

/** Types in place of what a filter's field holds, and waits for the whole answer. */
export async function type(page, field, words) {
  await page.$eval(`[name=${field}]`, (node) => node.select());
  await page.type(`[name=${field}]`, words);
  await page.waitForSelector("#packages[aria-busy=false]", { timeout: 120_000 });
}

export function goBack(page) {
  return page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.back();
      }),
  );
}

/** The text of the file that a click on `selector` hands to the browser to save. */
export function download(page, selector) {
  return page.evaluate((selector) => {
    const { createObjectURL } = URL;
    const { click } = HTMLAnchorElement.prototype;
    let saved;
    URL.createObjectURL = (blob) => {
      saved = blob;
      return createObjectURL(blob);
    };
    HTMLAnchorElement.prototype.click = () => {};
    document.querySelector(selector).click();
    HTMLAnchorElement.prototype.click = click;
    return saved.text();
  }, selector);
}
