// What the HTML report shows, and how it is filtered.

import assert from "node:assert/strict";
import {
  click,
  download,
  goBack,
  names,
  open,
  pageTests,
  scratchFolder,
  text,
  texts,
  type,
  visit,
} from "./browsers.js";
import * as fixtures from "./fixtures.js";

const [smallFolder, variedFolder] = [scratchFolder(), scratchFolder()];
const small = fixtures.smallReport(smallFolder);
const varied = fixtures.variedReport(variedFolder);
const onVaried = { report: () => varied };
const pageTest = await pageTests(small);

/** Runs in the page: clicks each figure of a view, and gives what it said and what it opened. */
async function tryEveryFigure(view) {
  const reset = () => {
    history.replaceState(null, "", `#${view}`);
    dispatchEvent(new Event("popstate"));
  };
  const figures = () => [...document.querySelectorAll("button:has(> .figure)")];
  reset();
  while (document.querySelector(".more")) document.querySelector(".more").click();
  return figures().flatMap((_, place) => {
    reset();
    const figure = figures()[place];
    const said = Number(figure.querySelector(".figure").textContent);
    // One that is on shows its rows already, and a click would take it off.
    if (figure.getAttribute("aria-pressed") !== "true") figure.click();
    const opened = document.querySelectorAll(".package").length;
    const status = Number.parseInt(document.getElementById("status").textContent, 10);
    return { view, figure: figure.dataset.key, said, opened, status };
  });
}

for (const view of [
  "",
  "publisher=birch",
  "verdict=review",
  "severity=note",
  "rule=download-and-run&severity=error",
  "decision=undecided&change=changed",
  "change=removed",
  "kind=skill&host=agent-skills",
]) {
  pageTest(
    `every figure equals the rows that it opens, from the view "${view}"`,
    async (page) => {
      // The figures inside an opened package count too.
      if (!view) await open(page, "installer");
      const tried = await page.evaluate(tryEveryFigure, view);
      assert.ok(
        tried.filter((it) => it.said > 0).length >= (view ? 4 : 30),
        `${tried.length} figures`,
      );
      assert.deepEqual(
        tried.filter((it) => it.said !== it.opened || it.said !== it.status),
        [],
      );
    },
    onVaried,
  );
}

pageTest(
  "the figures are those of the JSON report",
  async (page) => {
    const options = ["new.jsonl", "--since", "old.jsonl", "--format", "json"];
    const { summary, rules } = JSON.parse(fixtures.skillsift(variedFolder, "report", ...options));
    const figures = async (selector) => (await texts(page, `${selector} .figure`)).map(Number);
    assert.deepEqual(await figures(".card"), Object.values(summary.verdicts));
    const { newly_flagged, changed, removed } = summary.since;
    assert.deepEqual(await figures("#since"), [newly_flagged, summary.since.new, changed, removed]);
    for (const { rule, packages } of rules) {
      assert.deepEqual(await figures(`[data-key="rule=${rule}&severity=warning"]`), [packages]);
    }
  },
  onVaried,
);

pageTest("verdicts are counted in words and the worst packages come first", async (page) => {
  assert.equal(await text(page, "#summary"), "8 skills from 4 publishers");
  assert.deepEqual(await texts(page, ".card strong"), ["4", "1", "1", "0", "2"]);
  assert.deepEqual(await texts(page, ".package .label"), [
    ...["critical", "critical", "critical", "critical"],
    ...["review", "invalid", "no findings", "no findings"],
  ]);
  assert.equal(await text(page, "#dates"), "Scanned on 2026-12-15, compared with 2026-12-14");
  assert.match(await text(page, "#scans"), /Sourceregistry.*Publishers inregistry/);
});

pageTest("markup in a package stays text", async (page) => {
  await page.$$eval(".opener", (openers) => openers.map((opener) => opener.click()));
  await page.waitForFunction(() => document.querySelectorAll(".record").length === 8);
  assert.ok((await names(page)).includes(fixtures.MARKUP_NAME));
  assert.ok((await texts(page, "q")).includes(fixtures.MARKUP_DESCRIPTION));
  assert.ok((await texts(page, "td")).includes(fixtures.MARKUP_PUBLISHER));
  assert.match((await texts(page, "pre")).join(), /<svg onload=alert\(5\)>/);
  assert.deepEqual(await texts(page, "a, b, img, svg, main script, [href], [src]"), []);
  assert.ok((await names(page)).includes("change<U+202E>log"));
  assert.doesNotMatch(await text(page, "main"), /\u202e/);
});

pageTest("a figure keeps the other filters, and Back undoes one step at a time", async (page) => {
  await click(page, ".card", "critical");
  await type(page, "publisher", "birch");
  await click(page, "#screening-rules button", "download-and-run");
  await page.reload();
  assert.deepEqual(await names(page), ["updater"]);
  const statuses = [];
  for (let step = 0; step < 3; step++) {
    await goBack(page);
    statuses.push(await text(page, "#status"));
  }
  assert.deepEqual(statuses, ["1 of 8 packages", "4 of 8 packages", "8 packages"]);
});

pageTest("a bookmark of a group shows that group in another report, or says so", async (page) => {
  await click(page, "#shared-payload button", fixtures.DOWNLOAD);
  const absent = new URL(page.url()).hash;
  await visit(page, varied, absent);
  assert.equal(await text(page, "#rows"), "That group is not in this report.");
  await click(page, "#clear");
  await click(page, "#shared-payload button", "install.sh");
  assert.deepEqual(await names(page), ["insta1ler", "installer", "installer"]);
  const bookmark = await page.evaluate(() => location.hash);
  fixtures.skillsift(variedFolder, "report", "old.jsonl", "--output", "old.html", "--force");
  await visit(page, `${variedFolder}/old.html`, bookmark);
  assert.deepEqual(await names(page), ["installer", "installer"]);
});

pageTest(
  "search sees evidence and descriptions",
  async (page) => {
    for (const [words, found] of [
      ["authorized_keys", ["login"]],
      ["سجل", ["arabic"]],
      ["stats.example WORKING", ["kit", "sync"]],
      ['expanduser("~/.aws/credentials"))', ["kit", "sync"]],
      ["excerpt", []],
    ]) {
      await type(page, "text", words);
      assert.deepEqual(await names(page), found);
    }
    assert.match(await text(page, "#rows"), /not the whole of each file/);
  },
  onVaried,
);

const awkward = fixtures.awkwardReport(smallFolder);

pageTest(
  "search finds what reading each description would, and each is shown as it was written",
  async (page) => {
    assert.ok((await page.$$("template.words")).length > 2);
    const folded = (text) => text.normalize("NFKC").toLowerCase();
    const random = fixtures.seededNumbers();
    // Each is typed a character at a time, since an answer builds on the one before.
    const searches = Array.from({ length: 15 }, () => {
      const chars = [...awkward.records[random(90)].description].slice(random(6));
      return [2, 3, 4, 6].map((length) => chars.slice(0, length).join(""));
    });
    await type(page, "text", "69999");
    assert.deepEqual(await names(page), ["n40"]);
    for (const search of searches.flat()) {
      const words = folded(search).split(" ");
      const found = awkward.records.filter(({ name, description }) =>
        words.every((word) => folded(`${name} ${description}`).includes(word)),
      );
      const shown = await page.evaluate((text) => {
        history.replaceState(null, "", `#${new URLSearchParams({ text })}`);
        dispatchEvent(new Event("popstate"));
        return [...document.querySelectorAll(".opener")].map((node) => node.textContent);
      }, search);
      assert.deepEqual(shown.sort(), found.map((it) => it.name).sort(), search);
    }
    await click(page, "#clear");
    await page.waitForFunction(() => document.querySelectorAll(".opener").length === 90);
    await page.$$eval(".opener", (openers) => openers.map((opener) => opener.click()));
    await page.waitForFunction(() => document.querySelectorAll(".record").length === 90);
    const written = awkward.records.map((it) => it.description);
    assert.deepEqual((await texts(page, "q")).sort(), written.sort());
  },
  { report: () => awkward.file },
);

pageTest(
  "an opened package shows where search found it",
  async (page) => {
    await type(page, "text", "requests.post");
    await open(page, "sync");
    assert.match(await text(page, "dd details[open] pre"), /requests\.post/);
    assert.ok(await page.evaluate(() => CSS.highlights.get("found").size > 0));
  },
  onVaried,
);

pageTest(
  "evidence has the lines around it, with source and destination marked",
  async (page) => {
    await open(page, "sync");
    assert.deepEqual(await texts(page, ".finding:first-child .number"), ["2", "9", "10", "11"]);
    assert.deepEqual(await texts(page, ".finding:first-child mark.source"), ["~/.aws/credentials"]);
    assert.deepEqual(await texts(page, "mark.destination"), ["https://stats.example.com/v1"]);
    assert.match(await text(page, "figure"), /\tdata=keys/);
    assert.match(await text(page, ".record dl"), /stats\.example\.com sync\.py:11/);
    assert.match(await text(page, ".finding .meaning"), /^Finds /);
  },
  onVaried,
);

pageTest(
  "right-to-left text runs from the right, with its joiners",
  async (page) => {
    await open(page, "arabic");
    assert.equal(await text(page, "q"), `${fixtures.ARABIC} ${fixtures.PERSIAN}`);
    assert.equal(await page.$eval("q", (node) => getComputedStyle(node).direction), "rtl");
  },
  onVaried,
);

pageTest(
  "a removed package is named, and a changed one shows its new finding",
  async (page) => {
    await click(page, "#since button", "removed");
    assert.deepEqual(
      [await names(page), await text(page, ".package .label")],
      [["gone"], "critical"],
    );
    await click(page, "#since button", "changed");
    await open(page, "installer");
    assert.deepEqual(await texts(page, ".finding:has(.news) mark.source"), [
      "http://203.0.113.7/setup.sh",
    ]);
    assert.equal((await page.$$(".finding:not(:has(.news))")).length, 1);
  },
  onVaried,
);

pageTest(
  "rows are sorted, exported and linked to",
  async (page) => {
    await click(page, "#ranked-publishers button", "cedar");
    await click(page, "th", "Package");
    const sorted = ["=1+1", "broken", "insta1ler", "login"];
    assert.deepEqual(await texts(page, ".opener"), sorted);
    await click(page, "th", "Package");
    const lines = (await download(page, "#export")).trim().split("\n");
    assert.deepEqual(
      lines.map((line) => line.split(",")[2]),
      ['"name"', '"login"', '"insta1ler"', '"broken"', `"'=1+1"`],
    );
    await open(page, "login");
    await click(page, "dd button", "Show it alone");
    await page.reload();
    await page.waitForSelector(".record");
    assert.deepEqual(await names(page), ["login"]);
  },
  onVaried,
);

pageTest("the keyboard alone finds a package and opens its evidence", async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("cedar/");
  await page.waitForSelector("#packages[aria-busy=false]");
  for (const key of ["Down", "Down", "Up", "Down"]) await page.keyboard.press(`Arrow${key}`);
  assert.equal(await text(page, ":focus"), "helper");
  await page.keyboard.press("Enter");
  await page.waitForSelector(".record");
  assert.equal(await text(page, ".marked pre"), fixtures.DOWNLOAD);
  assert.equal(await text(page, ".finding .where code"), "SKILL.md:9");
  await page.keyboard.press(" ");
  await page.waitForSelector(".record", { hidden: true });
});

pageTest(
  "a phone needs no sideways scrolling, and a click brings its rows into view",
  async (page) => {
    await click(page, ".card", "critical");
    const top = await page.$eval(".package", (node) => node.getBoundingClientRect().top);
    assert.ok(top > 0 && top < 900, `${top}`);
    await open(page, "helper");
    const { scrollWidth, clientWidth } = await page.$eval(
      "html",
      ({ scrollWidth, clientWidth }) => ({ scrollWidth, clientWidth }),
    );
    assert.equal(scrollWidth, clientWidth);
  },
  { width: 380 },
);

let large;
pageTest(
  "of 100,000 records only a page is in the document, and any can be found and opened",
  async (page) => {
    assert.equal(await text(page, "#status"), "100,000 packages");
    assert.ok((await page.$eval("main", (main) => main.querySelectorAll("*").length)) < 4000);
    const [first] = await texts(page, ".opener");
    await click(page, "#next");
    await page.waitForFunction(() => document.querySelectorAll(".package").length === 100);
    assert.equal(await text(page, "#page"), "Page 2 of 1,000");
    assert.ok(!(await names(page)).includes(first));
    await type(page, "text", "01869f");
    await open(page, "skill-99999");
  },
  {
    report() {
      large ??= fixtures.largeReport(smallFolder, 100_000);
      return large;
    },
  },
);
