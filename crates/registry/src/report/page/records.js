// The report's data as far as it is read at load: a row for each package, and the groups.

import { at, dataElements } from "./dom.js";

/** @typedef {import("./data").Row} Row */

/** @type {import("./data").Index} */
export const index = at(dataOf("index"), 0);

/** @type {import("./data").Decision[]} */
export const filedDecisions = dataOf("decisions").flat();

/** @type {import("./data").Signal[]} */
export const signals = dataOf("signals")
  .flat()
  .map(([kind, label, rule, keys, members]) => ({ kind, label, rule, keys, members }));

/** The packages of the scan, worst first, and then those that were removed. @type {Row[]} */
export const rows = [];
/** The place of each block's first row, and last the number of rows. */
export const blockStarts = [0];

/** @type {never[]} */
const NONE = [];
/** @type {import("./data").Rarities} */
const USUAL = [true, NONE, null, null];

addRows("current", index.current, index.removed ? "unchanged" : "");
export const currentCount = rows.length;
if (index.removed) addRows("removed", index.removed, "removed");

/** @param {string} name */
function dataOf(name) {
  return Array.from(dataElements(name), (node) => JSON.parse(node.content.textContent ?? ""));
}

/**
 * Rows with the same rules or hosts share one array, so that figures can be counted by array.
 * @param {string} name
 * @param {import("./data").Tables} tables
 * @param {string} usualChange
 */
function addRows(name, tables, usualChange) {
  /** @type {<T>(values: T[], made?: T[][]) => (list: number) => T[]} */
  const listsOf = (values, made = Array(tables.lists.length)) => {
    return (list) => (made[list] ??= at(tables.lists, list).map((id) => at(values, id)));
  };
  const [rulesOf, hostsOf] = [listsOf(tables.rules), listsOf(tables.hosts)];
  /** @type {(flag: import("./data").Rarities[1][0]) => import("./data").Flag} */
  const flagOf = ([place, id, pin]) => ({ used: at(tables.rules, id), place, pin });
  /** @param {import("./data").PackedRow} packed */
  const add = ({ 0: path, 1: name, 2: pin, 3: places, 4: rarities }) => {
    const { 0: kind, 1: verdict, 2: publisher, 3: rules, 4: hosts } = places;
    const { 0: hasOnlyFlags, 1: flags, 2: plugin, 3: change } = rarities ?? USUAL;
    rows.push({
      place: rows.length,
      path,
      name,
      title: name || path.slice(path.lastIndexOf("/") + 1),
      kind: at(index.kinds, kind),
      verdict: at(index.verdicts, verdict)[0],
      publisher: publisher === null ? null : at(tables.publishers, publisher),
      rules: rulesOf(rules),
      hosts: hostsOf(hosts),
      pin,
      flags: flags.length > 0 ? flags.map(flagOf) : NONE,
      hasOnlyFlags,
      plugin: usualChange === "removed" ? null : plugin,
      change: change?.change ?? usualChange,
      newlyFlagged: change?.newly_flagged ?? false,
      earlierVerdict: change?.earlier_verdict ?? null,
      newFindings: change?.new_findings ?? NONE,
      status: "not-needed",
      decision: undefined,
    });
  };
  for (const block of dataOf(name)) {
    block.forEach(add);
    blockStarts.push(rows.length);
  }
}
