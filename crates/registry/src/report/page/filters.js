// Which rows the view shows. Every figure on the page is counted from `passing`, with the same
// tests that choose the rows, so a figure cannot differ from the rows that it opens.

import { chosen } from "./address.js";
import { at } from "./dom.js";
import { index, rows, signals } from "./records.js";
import { searchTest } from "./search.js";

/** @typedef {import("./data").Row} Row */
/** @typedef {(row: Row) => boolean} Test */

/** A test for each filter's value. @type {Record<string, (value: string) => Test>} */
const TESTS = {
  verdict: (verdict) => (row) => row.verdict === verdict,
  decision: (status) => (row) => row.status === status,
  change: changeTest,
  rule: findingTest,
  severity: findingTest,
  publisher: publisherTest,
  host: (host) => (row) => row.hosts.includes(host),
  kind: (kind) => (row) => row.kind === kind,
  group: groupTest,
  package: packageTest,
  text: searchTest,
};
export const FILTERS = Object.keys(TESTS);

/** What each column sorts by. @type {Record<string, (row: Row) => string | number>} */
const SORT_KEYS = {
  verdict: (row) => row.place,
  name: (row) => row.title.toLowerCase(),
  publisher: (row) => row.publisher?.toLowerCase() ?? "",
  findings: (row) => -row.rules.filter((used) => used.severity !== "note").length,
};

const allPublishers = [
  ...new Set([...index.current.publishers, ...(index.removed?.publishers ?? [])]),
].sort();

/** For each row, a bit for each filter that it fails. */
const failures = new Uint16Array(rows.length);
let failedByAny = 0;
/** @type {Map<number, Row[]>} */
const lists = new Map();
/** @type {Map<string, Row[]>} */
const orders = new Map([["verdict", rows]]);

export function applyFilters() {
  failures.fill(0);
  lists.clear();
  failedByAny = 0;
  for (const [place, [name, makeTest]] of Object.entries(TESTS).entries()) {
    // Removed packages are shown only when they are asked for.
    if (!chosen(name) && !(name === "change" && index.removed)) continue;
    const test = makeTest(chosen(name));
    for (const row of rows) {
      if (test(row)) continue;
      failures[row.place] = (failures[row.place] ?? 0) | (1 << place);
      failedByAny |= 1 << place;
    }
  }
}

/**
 * A test of whether a row, by its place, passes every filter but the `ignored` ones.
 * @param {...string} ignored
 */
export function passes(...ignored) {
  const mask = maskWithout(ignored);
  return (/** @type {number} */ place) => ((failures[place] ?? 0) & mask) === 0;
}

/** @param {string[]} ignored */
function maskWithout(ignored) {
  return ignored.reduce((mask, name) => mask & ~(1 << FILTERS.indexOf(name)), failedByAny);
}

/** @param {...string} ignored */
export function passing(...ignored) {
  const [mask, test] = [maskWithout(ignored), passes(...ignored)];
  if (mask === 0) return rows;
  const list = lists.get(mask) ?? rows.filter((row) => test(row.place));
  lists.set(mask, list);
  return list;
}

/** The column to sort by, and whether its usual order is reversed. */
export function sorting() {
  const column = chosen("sort").replace(/^-/, "");
  const isReversed = chosen("sort").startsWith("-");
  return { column: Object.hasOwn(SORT_KEYS, column) ? column : "verdict", isReversed };
}

/** The rows of the view, in its order. */
export function shownRows() {
  const { column, isReversed } = sorting();
  if (!orders.has(column)) {
    const keys = rows.map((row) => SORT_KEYS[column]?.(row) ?? 0);
    const order = (/** @type {Row} */ a, /** @type {Row} */ b) => {
      const [left, right] = [at(keys, a.place), at(keys, b.place)];
      return Number(left > right) - Number(left < right);
    };
    orders.set(column, rows.toSorted(order));
  }
  const test = passes();
  const sorted = orders.get(column) ?? rows;
  const shown = sorted === rows ? passing() : sorted.filter((row) => test(row.place));
  return isReversed ? shown.toReversed() : shown;
}

/**
 * @param {string} change
 * @returns {Test}
 */
export function changeTest(change) {
  if (!change) return (row) => row.change !== "removed";
  return (row) => (change === "newly-flagged" ? row.newlyFlagged : row.change === change);
}

/**
 * "warning" takes in errors too.
 * @param {string} found
 * @param {string} wanted
 */
export function hasSeverity(found, wanted) {
  return !wanted || found === wanted || (wanted === "warning" && found === "error");
}

/** The rule and the severity must be those of one finding. @returns {Test} */
function findingTest() {
  const [rule, severity] = [chosen("rule"), chosen("severity")];
  return (row) =>
    row.rules.some((used) => (!rule || used.rule === rule) && hasSeverity(used.severity, severity));
}

/**
 * A whole name picks that publisher alone; anything else is matched as part of a name.
 * @param {string} typed
 * @returns {Test}
 */
function publisherTest(typed) {
  const names = publishersLike(typed);
  const picked = new Set(names.includes(typed) ? [typed] : names);
  return (row) => picked.has(row.publisher ?? "");
}

/** @param {string} typed */
export function publishersLike(typed) {
  const part = typed.toLowerCase();
  return allPublishers.filter((name) => name.toLowerCase().includes(part));
}

/** @param {import("./data").Signal} signal */
export function groupName(signal) {
  return `${signal.kind}:${signal.keys[0]}`;
}

export function chosenGroup() {
  if (!chosen("group")) return undefined;
  const [, kind, key = ""] = /^([^:]*):(.*)$/s.exec(chosen("group")) ?? [];
  return signals.find((signal) => signal.kind === kind && signal.keys.includes(key));
}

/** @returns {Test} */
function groupTest() {
  const members = new Set(chosenGroup()?.members);
  return (row) => members.has(row.place);
}

/**
 * A link to a package also holds in a report whose paths start from another folder.
 * @param {string} path
 * @returns {Test}
 */
function packageTest(path) {
  if (rows.some((row) => row.path === path)) return (row) => row.path === path;
  return (row) => row.path.endsWith(`/${path}`) || path.endsWith(`/${row.path}`);
}
