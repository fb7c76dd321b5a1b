// The table of packages, a page at a time, with its filters and keys.

import { describeSignal, recordView } from "./details.js";
import { byId, counted, element, number, toneLabel, visible } from "./dom.js";
import {
  chosenSignal,
  filter,
  index,
  matchingRows,
  publishersLike,
  recordOf,
  rows,
  setFilters,
} from "./model.js";

/** @typedef {import("./model.js").Row} Row */

const PAGE_SIZE = 100;
const MOST_CHIPS = 5;
const MOST_SUGGESTIONS = 200;

const controls = [
  ...byId("filters").querySelectorAll("input"),
  ...byId("filters").querySelectorAll("select"),
];
let currentPage = 1;
let lastPage = 1;

export function buildTable() {
  /** @type {Record<string, string[]>} */
  const choices = {
    verdict: index.verdicts.map((verdict) => verdict.id),
    rule: [...new Set(index.rules.map((used) => used.rule))].sort(),
    host: [...index.hosts].sort(),
  };
  for (const control of controls) {
    const typing = control instanceof HTMLInputElement;
    if (!typing) {
      control.append(
        option("", "All"),
        ...(choices[control.name] ?? []).map((id) => option(id, id)),
      );
    }
    control.addEventListener("input", () =>
      setFilters({ [control.name]: control.value }, { typing }),
    );
  }
  byId("clear").addEventListener("click", () => {
    setFilters({}, { fresh: true });
    controls[0]?.focus();
  });
  byId("previous").addEventListener("click", () => turnPage(-1));
  byId("next").addEventListener("click", () => turnPage(1));
  byId("more").addEventListener("click", () => {
    turnPage(1);
    byId("status").focus();
  });
  document.addEventListener("keydown", handleKey);
}

export function updateTable() {
  for (const control of controls) {
    if (control.value !== filter(control.name)) control.value = filter(control.name);
  }
  const suggestions = publishersLike(filter("publisher")).sort().slice(0, MOST_SUGGESTIONS);
  byId("publishers").replaceChildren(...suggestions.map((name) => option(name, name)));

  const matches = matchingRows();
  lastPage = Math.max(1, Math.ceil(matches.length / PAGE_SIZE));
  currentPage = Math.min(Math.max(1, Number.parseInt(filter("page"), 10) || 1), lastPage);
  updateToolbar(matches.length);
  const shown = matches.slice((currentPage - 1) * PAGE_SIZE, currentPage * PAGE_SIZE);
  const nothing = element("td", { class: "empty", colspan: "4" }, "No package matches.");
  byId("rows").replaceChildren(
    ...(shown.length > 0 ? shown.map(rowView) : [element("tr", {}, nothing)]),
  );
}

/** @param {number} matches */
function updateToolbar(matches) {
  const total = counted(rows.length, "package");
  const isFiltered = [...new URLSearchParams(location.hash.slice(1)).keys()].some(
    (name) => name !== "page",
  );
  byId("status").textContent = isFiltered
    ? `${number(matches)} of ${total}`
    : `${total}, worst first`;
  byId("clear").hidden = !isFiltered;
  const signal = chosenSignal();
  byId("group").hidden = !signal;
  byId("group").textContent = signal ? visible(describeSignal(signal)) : "";
  byId("page").textContent = `Page ${number(currentPage)} of ${number(lastPage)}`;
  // A disabled button would drop the keyboard's focus on reaching the last page.
  byId("previous").setAttribute("aria-disabled", String(currentPage === 1));
  byId("next").setAttribute("aria-disabled", String(currentPage === lastPage));
  byId("more").hidden = currentPage === lastPage;
}

/**
 * @param {string} value
 * @param {string} text
 */
function option(value, text) {
  return element("option", { value }, text);
}

/** @param {number} step */
function turnPage(step) {
  const page = currentPage + step;
  if (page >= 1 && page <= lastPage) setFilters({ page: String(page) });
}

/** @param {Row} row */
function rowView(row) {
  const opener = element(
    "button",
    { type: "button", class: "opener clipped", "aria-expanded": "false" },
    row.name || row.path.slice(row.path.lastIndexOf("/") + 1),
  );
  const tags = [
    row.kind === "agent" && "agent",
    row.content !== "unchanged" && row.content,
    row.newlyFlagged && "newly flagged",
  ].map((tag) => tag && element("small", { class: "tag" }, tag));
  const node = element(
    "tr",
    { class: "package" },
    element("td", {}, toneLabel(row.verdict)),
    element(
      "td",
      {},
      element("div", { class: "title" }, opener, ...tags),
      element("code", { class: "path clipped" }, row.path),
    ),
    element("td", { class: "publisher" }, row.publisher),
    element("td", {}, chipsView(row)),
  );
  node.addEventListener("click", (event) => {
    const isSelectingText = event.target !== opener && getSelection()?.isCollapsed === false;
    if (!isSelectingText) toggleDetails(row, node, opener);
  });
  return node;
}

/** @param {Row} row */
function chipsView(row) {
  const loud = row.rules.filter((used) => used.severity !== "note");
  const chips = loud
    .slice(0, MOST_CHIPS)
    .map(({ rule, severity }) =>
      element("span", { class: "chip mark clipped", "data-tone": severity, title: severity }, rule),
    );
  const rest = row.rules.length - chips.length;
  const remark = chips.length > 0 ? `+${rest}` : "notes only";
  return element("div", { class: "chips" }, ...chips, rest > 0 && element("small", {}, remark));
}

/**
 * @param {Row} row
 * @param {HTMLElement} node
 * @param {HTMLElement} opener
 */
async function toggleDetails(row, node, opener) {
  const wasOpen = opener.getAttribute("aria-expanded") === "true";
  opener.setAttribute("aria-expanded", String(!wasOpen));
  if (wasOpen) {
    node.nextElementSibling?.remove();
    return;
  }
  const cell = element("td", { colspan: "4" });
  node.after(element("tr", { class: "details" }, cell));
  try {
    cell.append(recordView(await recordOf(row), row.place));
  } catch (error) {
    cell.append(`Cannot open this record, so the file may be cut short: ${error}`);
  }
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
