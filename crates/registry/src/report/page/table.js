// The table of packages, a page at a time, with its filters and keys.

import { choose, chosen, show } from "./address.js";
import { recordOf } from "./blocks.js";
import { decisionForm } from "./deciding.js";
import { keyFor, outdatedDecision } from "./decisions.js";
import { groupTitle, meaningView, recordView } from "./details.js";
import {
  button,
  byId,
  counted,
  element,
  fill,
  isolated,
  number,
  pathView,
  refill,
  toneLabel,
} from "./dom.js";
import { csv, saveFile } from "./files.js";
import {
  chosenGroup,
  FILTERS,
  hasSeverity,
  passing,
  publishersLike,
  shownRows,
  sorting,
} from "./filters.js";
import { highlightFound, unfoldFound } from "./found.js";
import { showResults } from "./overview.js";
import { currentCount, index, rows } from "./records.js";
import { evidence } from "./search.js";

/** @typedef {import("./data").Row} Row */

const PAGE_SIZE = 100;
/** In pixels. No row is lower. */
const ROW_HEIGHT = 48;
const REST_AFTER_MILLISECONDS = 500;
const WORDING = new Map([
  ["decision undecided", "to decide"],
  ["severity warning", "warning or error"],
]);
const MOST_CHIPS = 4;
const MOST_SUGGESTIONS = 200;

const controls = [
  ...byId("filters").querySelectorAll("input"),
  ...byId("filters").querySelectorAll("select"),
];
/** The records of the rows that are open, which stay so over a redraw. @type {Map<Row, import("./data").ScanRecord>} */
const opened = new Map();
let currentPage = 1;
let lastPage = 1;
let linkedPackage = "";
/** The rows of this page that lie below the window, and are not drawn yet. @type {Row[]} */
let undrawn = [];
let restTimer = 0;

export function buildTable() {
  const { current, removed } = index;
  /** @type {Record<string, string[]>} */
  const choices = {
    rule: [...current.rules, ...(removed?.rules ?? [])].map((used) => used.rule),
    host: current.hosts,
    kind: index.kinds.filter((kind) => rows.some((row) => row.kind === kind)),
  };
  for (const control of controls) {
    const values = [...new Set(choices[control.name])].sort();
    control.append(...values.map((value) => element("option", { value }, value)));
    const typedIn = control instanceof HTMLInputElement ? control.name : undefined;
    control.addEventListener("input", () => choose({ [control.name]: control.value }, typedIn));
  }
  controls[1]?.addEventListener("focus", suggestPublishers);
  byId("clear").addEventListener("click", () => {
    show(new URLSearchParams({ all: "" }));
    byId("status").focus();
  });
  byId("export").addEventListener("click", () => saveFile("packages.csv", csv(shownRows())));
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));
  byId("more").addEventListener("click", () => turnPage(1));
  for (const heading of document.querySelectorAll("th")) {
    const column = heading.dataset.column ?? "";
    heading.addEventListener("click", () => {
      const now = sorting();
      choose({ sort: now.column === column && !now.isReversed ? `-${column}` : column });
    });
  }
  document.addEventListener("keydown", handleKey);
  addEventListener("scroll", drawRest);
  addEventListener("beforeprint", drawRest);
}

/** @param {number} depth How far down the page must be drawn at once. */
export function updateTable(depth) {
  for (const control of controls) {
    if (control.value !== chosen(control.name)) control.value = chosen(control.name);
  }
  if (document.activeElement === controls[1]) suggestPublishers();

  const matches = shownRows();
  lastPage = Math.max(1, Math.ceil(matches.length / PAGE_SIZE));
  currentPage = Math.min(Math.max(1, Number.parseInt(chosen("page"), 10) || 1), lastPage);
  updateToolbar(matches.length);
  updateContext();
  updateBulk(matches);
  const shown = matches.slice((currentPage - 1) * PAGE_SIZE, currentPage * PAGE_SIZE);
  const nothing = element("tr", {}, element("td", { class: "empty", colspan: "4" }, whyEmpty()));
  const inSight = Math.ceil(depth / ROW_HEIGHT);
  refill(byId("rows"), [
    ...shown.slice(0, inSight).flatMap(rowViews),
    shown.length === 0 && nothing,
  ]);
  highlightFound();
  undrawn = shown.slice(inSight);
  clearTimeout(restTimer);
  restTimer = setTimeout(drawRest, REST_AFTER_MILLISECONDS);
  if (chosen("package") !== linkedPackage) {
    linkedPackage = chosen("package");
    if (linkedPackage) shown.filter((row) => !opened.has(row)).forEach(toggleDetails);
  }
}

/** Left until the page is scrolled or at rest, since the next key would only replace them. */
function drawRest() {
  if (undrawn.length === 0) return;
  byId("rows").append(...undrawn.splice(0).flatMap(rowViews));
  highlightFound();
}

function suggestPublishers() {
  const suggestions = publishersLike(chosen("publisher")).slice(0, MOST_SUGGESTIONS);
  fill(byId("publishers"), ...suggestions.map((value) => element("option", { value })));
}

function isSearching() {
  return Boolean(chosen("text")) && evidence.state === "reading";
}

function whyEmpty() {
  if (isSearching()) return "Searching the evidence…";
  if (chosen("group") && !chosenGroup()) return "That group is not in this report.";
  if (chosen("text")) {
    return "No package matches. Search sees names, paths, descriptions and the evidence in the records, not the whole of each file.";
  }
  const isQueue = activeFilters().join() === "decision" && chosen("decision") === "undecided";
  return isQueue ? "Nothing is left to decide." : "No package matches.";
}

function activeFilters() {
  return FILTERS.filter(chosen);
}

/** @param {number} matches */
function updateToolbar(matches) {
  const isRemoved = chosen("change") === "removed";
  const all = isRemoved ? rows.length - currentCount : currentCount;
  const total = counted(all, isRemoved ? "removed package" : "package");
  const isFiltered = activeFilters().length > 0;
  const isPartial = chosen("text") && evidence.state === "failed";
  fill(
    byId("status"),
    isFiltered ? `${number(matches)} of ${total}` : total,
    isSearching() && " so far",
    isPartial && "; some records could not be searched",
  );
  byId("packages").setAttribute("aria-busy", String(isSearching()));
  const chips = activeFilters().map((name) => {
    const value =
      name === "group" ? "" : `: ${WORDING.get(`${name} ${chosen(name)}`) ?? chosen(name)}`;
    const attributes = { class: "active", title: "Remove this filter" };
    return button(attributes, () => choose({ [name]: "" }), name, isolated(value));
  });
  fill(byId("active"), ...chips);
  byId("clear").hidden = !isFiltered;
  byId("export").hidden = matches === 0;
  byId("pages").hidden = lastPage === 1;
  fill(byId("page"), `Page ${number(currentPage)} of ${number(lastPage)}`);
  // A disabled button would drop the keyboard's focus on reaching the last page.
  byId("previous").setAttribute("aria-disabled", String(currentPage === 1));
  byId("next").setAttribute("aria-disabled", String(currentPage === lastPage));
  byId("more").hidden = currentPage === lastPage;
  const { column, isReversed } = sorting();
  for (const heading of document.querySelectorAll("th")) {
    const order = isReversed ? "descending" : "ascending";
    heading.setAttribute("aria-sort", heading.dataset.column === column ? order : "none");
  }
}

/** The whole text of the chosen group, and what the chosen rule means. */
function updateContext() {
  const group = chosenGroup();
  const publishers = new Set((group ? passing() : []).flatMap((row) => row.publisher ?? []));
  const from = publishers.size > 0 ? `, from ${counted(publishers.size, "publisher")}` : "";
  fill(
    byId("context"),
    group && element("p", {}, element("strong", {}, groupTitle(group)), from),
    group && element("pre", {}, group.label),
    meaningView(chosen("rule") || group?.rule || ""),
  );
}

/** @param {Row[]} matches */
function updateBulk(matches) {
  const [rule, severity] = [chosen("rule"), chosen("severity")];
  const canDecide = matches.length > 0 && chosen("change") !== "removed" && !isSearching();
  byId("bulk").hidden = !canDecide;
  const repeated = (rule ? matches : []).flatMap((row) =>
    row.flags
      .filter(({ used }) => used.rule === rule && hasSeverity(used.severity, severity))
      .map((flag) => ({ row, flag })),
  );
  // A plugin repeats the findings of its skills, and one decision settles both.
  const flags = [...new Map(repeated.map((subject) => [keyFor(subject), subject])).values()];
  const [packages, findings] = [
    counted(matches.length, "package"),
    counted(flags.length, `${rule} finding`),
  ];
  fill(
    byId("bulk-forms"),
    flags.length > 0 &&
      decisionForm(() => flags, { key: "findings", noun: findings, what: findings }),
    decisionForm(() => matches.map((row) => ({ row })), {
      key: "packages",
      noun: packages,
      what: packages,
    }),
  );
}

/** @param {number} step */
function turnPage(step) {
  const page = currentPage + step;
  if (page >= 1 && page <= lastPage) choose({ page: String(page) });
  showResults();
}

/**
 * A package's line, and its details if it is open.
 * @param {Row} row
 */
function rowViews(row) {
  const record = opened.get(row);
  const opener = element(
    "button",
    {
      type: "button",
      class: "opener",
      "aria-expanded": String(Boolean(record)),
      "data-key": `row ${row.place}`,
    },
    isolated(row.title),
  );
  const outdated = outdatedDecision(row);
  const node = element(
    "tr",
    { class: "package", id: `row-${row.place}` },
    element(
      "td",
      {},
      toneLabel(row.verdict),
      row.decision && element("p", {}, toneLabel(row.status)),
    ),
    element(
      "td",
      {},
      element(
        "div",
        { class: "title" },
        opener,
        row.kind !== "skill" && element("small", { class: "tag" }, row.kind),
        row.change !== "unchanged" &&
          row.change &&
          element("small", { class: "tag news" }, row.change),
        row.newlyFlagged && element("small", { class: "tag news" }, "newly flagged"),
        outdated && element("small", { class: "tag" }, `${outdated.decision} before`),
      ),
      pathView(row.path),
    ),
    element("td", { class: "publisher" }, row.publisher && isolated(row.publisher)),
    element("td", {}, chipsView(row)),
  );
  node.addEventListener("click", (event) => {
    const isOpener = event.target instanceof Node && opener.contains(event.target);
    if (isOpener || getSelection()?.isCollapsed !== false) toggleDetails(row);
  });
  return record ? [node, detailsRow(unfoldFound(recordView(row, record)))] : [node];
}

/** @param {Node | string} content */
function detailsRow(content) {
  return element("tr", { class: "details" }, element("td", { colspan: "4" }, content));
}

/** @param {Row} row */
function chipsView(row) {
  const isAskedFor = (/** @type {string} */ rule) =>
    rule === chosen("rule") || chosen("severity") === "note";
  const loud = row.rules.filter((used) => used.severity !== "note" || isAskedFor(used.rule));
  const worst = loud.filter(
    (used, place) => loud.findIndex((it) => it.rule === used.rule) === place,
  );
  const shown = worst.filter(({ rule }, place) => place < MOST_CHIPS || rule === chosen("rule"));
  const chips = shown.map(({ rule, severity }) =>
    element("span", { class: "chip mark", "data-tone": severity, title: severity }, rule),
  );
  const rest = worst.filter((used) => !shown.includes(used)).map((used) => used.rule);
  return element(
    "div",
    { class: "chips" },
    ...chips,
    rest.length > 0 && element("small", { title: rest.join(", ") }, "and others"),
    chips.length === 0 && row.rules.length > 0 && element("small", {}, "notes only"),
  );
}

/** @param {Row} row */
async function toggleDetails(row) {
  let failure;
  try {
    if (!opened.delete(row)) opened.set(row, await recordOf(row));
  } catch (error) {
    failure = detailsRow(`Cannot open this record, so the file may be cut short: ${error}`);
  }
  const node = document.getElementById(`row-${row.place}`);
  if (node?.nextElementSibling?.className === "details") node.nextElementSibling.remove();
  node?.querySelector(".opener")?.setAttribute("aria-expanded", String(opened.has(row)));
  const record = opened.get(row);
  node?.after(record ? detailsRow(unfoldFound(recordView(row, record))) : (failure ?? ""));
  highlightFound();
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const [search] = controls;
  const focused = document.activeElement;
  if (event.key === "/" && !(focused instanceof HTMLInputElement)) {
    event.preventDefault();
    search?.focus();
    return;
  }
  const stops = [search, ...byId("rows").querySelectorAll(".opener")];
  const place = stops.indexOf(focused ?? undefined);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const next = step && place >= 0 && stops[place + step];
  if (next instanceof HTMLElement) {
    event.preventDefault();
    next.focus();
  }
}
