// Files that the page hands to the browser to save.

import { element, visible } from "./dom.js";

/** @typedef {import("./data").Row} Row */

/** @type {Record<string, (row: Row) => string | null | undefined>} */
const COLUMNS = {
  verdict: (row) => row.verdict,
  kind: (row) => row.kind,
  name: (row) => row.name,
  publisher: (row) => row.publisher,
  path: (row) => row.path,
  rules: (row) =>
    [...new Set(row.rules.filter((it) => it.severity !== "note").map((it) => it.rule))].join(" "),
  hosts: (row) => row.hosts.join(" "),
  change: (row) => row.change,
  decision: (row) => row.status,
  note: (row) => row.decision?.note,
  pin: (row) => row.pin,
};

/**
 * @param {string} name
 * @param {string} text
 */
export function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Row[]} rows */
export function csv(rows) {
  const cells = (/** @type {Row} */ row) => Object.values(COLUMNS).map((it) => it(row) ?? "");
  const lines = [Object.keys(COLUMNS), ...rows.map(cells)];
  return lines.map((line) => `${line.map(csvCell).join(",")}\n`).join("");
}

/**
 * Puts an apostrophe wherever a spreadsheet could begin a formula, as `csv.rs` does.
 * @param {string} text
 */
function csvCell(text) {
  const guarded = visible(text).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return `"${guarded.replaceAll('"', '""')}"`;
}
