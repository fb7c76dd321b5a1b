// Measures `report` and its page for several programs side by side, in Chromium:
//
//   node benchmark.js PROGRAM RECORDS [PROGRAM RECORDS]... [--count 100000] [--runs 5] [--only page]
//
// Each program gets its own scan of one corpus, which is repeated under other names and digests up
// to `count` records. The programs take turns, and each figure is a median. Needs GNU time.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { parseArgs } from "node:util";
import { launch, visit } from "./browsers.js";

const TYPED = ["curl -fs", "authorized_keys", "terraform"];
const PASTED = ["raw.githubusercontent.com", "credentials", "install.sh"];
/** How long a person looks at the page before doing anything. */
const FIRST_LOOK_MS = 3000;
const BETWEEN_ACTIONS_MS = 100;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    count: { type: "string", default: "100000" },
    runs: { type: "string", default: "5" },
    only: { type: "string" },
  },
});

function repeat(records, output) {
  const lines = readFileSync(records, "utf8").trim().split("\n");
  for (let copy = 0, left = Number(options.count); left > 0; copy++, left -= lines.length) {
    const renamed = (key, value) => {
      if (typeof value !== "string" || copy === 0) return value;
      if (["path", "package", "plugin"].includes(key)) return `${copy}/${value}`;
      if (["name", "publisher"].includes(key)) return `${value}-${copy}`;
      if (!["digest", "pin"].includes(key)) return value;
      const hash = createHash("sha256").update(`${copy} ${value}`).digest("hex");
      return value.replace(/[0-9a-f]+$/, (old) => hash.slice(0, old.length));
    };
    const rewrite = (line) => JSON.stringify({ ...JSON.parse(line), scan: undefined }, renamed);
    appendFileSync(output, `${lines.slice(0, left).map(rewrite).join("\n")}\n`);
  }
}

function measureCommand({ program, stem, note }, format) {
  const [output, times] = [`${stem}.${format}`, `${stem}.times`];
  const report = ["report", `${stem}.jsonl`, "--format", format, "--output", output, "--force"];
  execFileSync("/usr/bin/time", ["-f", "%e %U %S %M", "-o", times, program, ...report]);
  const [elapsed, user, system, kibibytes] = readFileSync(times, "utf8").split(" ").map(Number);
  note(`${format}: time, ms`, 1000 * elapsed);
  note(`${format}: CPU, ms`, 1000 * (user + system));
  note(`${format}: memory, MiB`, kibibytes / 1024);
  if (format === "html") note("html: file, MiB", statSync(output).size / 2 ** 20);
}

/** Runs in the page: does one thing, and gives the times at its start and once its result is drawn. */
async function act({ click, search }) {
  const start = performance.now();
  if (click) document.querySelectorAll(click[0])[click[1]].click();
  if (search !== undefined) {
    const field = document.querySelector("[name=text]");
    field.value = search;
    field.dispatchEvent(new Event("input"));
  }
  do await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (document.querySelector("[aria-busy=true]"));
  return { start, end: performance.now() };
}

async function measurePage(browser, { stem, note }) {
  const open = async () => {
    const page = await (await browser.createBrowserContext()).newPage();
    await page.setViewport({ width: 1440, height: 1000 });
    await visit(page, `${stem}.html`);
    return page;
  };
  const hurried = await open();
  const { start, end } = await hurried.evaluate(act, { search: PASTED[0] });
  note("page: a search at once on load, ms", end - start);
  note("page: load and that search, ms", end);
  await hurried.browserContext().close();

  const page = await open();
  note("page: load, ms", (await page.evaluate(act, {})).end);
  await pause(FIRST_LOOK_MS);
  const session = await page.createCDPSession();
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () =>
    (await session.send("Performance.getMetrics")).metrics.find((it) => it.name === "TaskDuration");
  const measure = async (name, actions) => {
    const before = await busy();
    let elapsed = 0;
    for (const action of actions) {
      const { start, end } = await page.evaluate(act, action);
      elapsed += end - start;
      await pause(BETWEEN_ACTIONS_MS);
    }
    note(`page: ${name}, ms`, elapsed / actions.length);
    note(`page: ${name}, CPU, ms`, (1000 * ((await busy()).value - before.value)) / actions.length);
  };
  const clicks = [1, 2, 4, 4, 1, 1].map((card) => ({ click: [".card", card] }));
  await measure("click", clicks);
  await measure("first search", [{ search: PASTED[0] }]);
  const keys = TYPED.flatMap((text) => [...text].map((_, last) => text.slice(0, last + 1)));
  const searches = (texts) => texts.map((search) => ({ search }));
  await measure("search key", searches(keys));
  await measure("pasted search", searches(PASTED.slice(1)));
  await page.browserContext().close();
}

const folder = mkdtempSync(join(tmpdir(), "skillsift-benchmark-"));
/** For each figure and program, what each run gave. */
const figures = {};
const sides = [];
for (let place = 0; place < positionals.length; place += 2) {
  const [program, records] = positionals.slice(place);
  const note = (figure, value) => {
    figures[figure] ??= {};
    const name = `${place / 2 + 1}. ${basename(program)}`;
    figures[figure][name] = [...(figures[figure][name] ?? []), value];
  };
  sides.push({ program, note, stem: join(folder, `${place}`) });
  repeat(records, join(folder, `${place}.jsonl`));
}
const formats = options.only === "page" ? ["html"] : ["text", "json", "csv", "html"];
for (let run = 0; run < Number(options.runs); run++) {
  for (const format of formats) for (const side of sides) measureCommand(side, format);
}
if (options.only !== "command") {
  const browser = await launch("chromium");
  for (let run = 0; run < Number(options.runs); run++) {
    for (const side of sides) await measurePage(browser, side);
  }
  await browser.close();
}
rmSync(folder, { recursive: true });

const median = (values) => Math.round(values.toSorted((a, b) => a - b)[values.length >> 1]);
const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value)]));
console.table(mapValues(figures, (byProgram) => mapValues(byProgram, median)));
