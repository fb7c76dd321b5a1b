// The report's data, and the filters that choose rows from it. The filters live in the address,
// so that a view survives a reload and the back button undoes a click.

import { at, byId } from "./dom.js";

/** @type {import("./data").Index} */
export const index = JSON.parse(byId("index").textContent ?? "");

export const rows = index.rows.map(
  ([path, name, kind, verdict, publisher, rules, hosts, contacts, change], place) => ({
    place,
    path,
    name,
    kind,
    verdict,
    publisher: publisher === null ? "" : at(index.publishers, publisher),
    rules: rules.map((id) => at(index.rules, id)),
    hosts,
    contacts,
    content: change?.[0],
    newlyFlagged: change?.[1] ?? false,
    searchText: "",
  }),
);

/** @typedef {typeof rows[number]} Row */

/** @param {string} name */
export function filter(name) {
  return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

/**
 * Sets filters, and returns to the first page unless `changes` names another.
 * @param {Record<string, string>} changes An empty value removes its filter.
 * @param {{ fresh?: boolean, typing?: boolean }} options `fresh` drops the other filters;
 *   `typing` leaves no step for the back button.
 */
export function setFilters(changes, { fresh = false, typing = false } = {}) {
  const filters = new URLSearchParams(fresh ? "" : location.hash.slice(1));
  for (const [name, value] of Object.entries({ page: "", ...changes })) {
    if (value) filters.set(name, value);
    else filters.delete(name);
  }
  history[typing ? "replaceState" : "pushState"](null, "", `#${filters}`);
  dispatchEvent(new Event("popstate"));
}

export function chosenSignal() {
  return filter("signal") ? index.signals[Number(filter("signal"))] : undefined;
}

/** The rows that pass every filter, worst first. */
export function matchingRows() {
  /** @type {Record<string, (value: string) => (row: Row) => boolean>} */
  const tests = {
    verdict: (verdict) => (row) => row.verdict === verdict,
    rule: (rule) => (row) => row.rules.some((used) => used.rule === rule),
    host: (host) => (row) => row.hosts.some((id) => index.hosts[id] === host),
    change: (change) => (row) =>
      change === "newly-flagged" ? row.newlyFlagged : row.content === change,
    publisher: publisherTest,
    text: searchTest,
  };
  const active = Object.entries(tests)
    .filter(([name]) => filter(name))
    .map(([name, test]) => test(filter(name)));
  const candidates = chosenSignal()?.members.map((place) => at(rows, place)) ?? rows;
  return candidates.filter((row) => active.every((test) => test(row)));
}

/**
 * A whole name picks that publisher alone; anything else is matched as part of a name.
 * @param {string} typed
 * @returns {(row: Row) => boolean}
 */
function publisherTest(typed) {
  const names = new Set(index.publishers.includes(typed) ? [typed] : publishersLike(typed));
  return (row) => names.has(row.publisher);
}

/** @param {string} typed */
export function publishersLike(typed) {
  const part = typed.toLowerCase();
  return index.publishers.filter((name) => name.toLowerCase().includes(part));
}

/**
 * @param {string} typed
 * @returns {(row: Row) => boolean}
 */
function searchTest(typed) {
  const words = typed.toLowerCase().split(/\s+/);
  return (row) => {
    row.searchText ||= [
      row.name,
      row.path,
      ...row.rules.map((used) => used.rule),
      ...row.contacts.map((id) => index.contacts[id]),
    ]
      .join(" ")
      .toLowerCase();
    return words.every((word) => row.searchText.includes(word));
  };
}

/**
 * Unpacks the whole record behind a row.
 * @param {Row} row
 */
export async function recordOf(row) {
  const block = byId(`block-${Math.floor(row.place / index.recordsPerBlock)}`);
  const bytes = Uint8Array.from(atob(block.textContent ?? ""), (char) => char.charCodeAt(0));
  const json = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  /** @type {import("./data").ScanRecord[]} */
  const records = await new Response(json).json();
  return at(records, row.place % index.recordsPerBlock);
}
