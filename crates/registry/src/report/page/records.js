// The report's data: a row for each package at once, and its whole record on demand.

import { at, byId, redraw } from "./dom.js";

/** @typedef {import("./data").Row} Row */
/** @typedef {import("./data").ScanRecord} ScanRecord */

/** @type {import("./data").Index} */
export const index = JSON.parse(byId("index").textContent ?? "");

/** The packages of the scan, worst first, and then those that were removed. @type {Row[]} */
export const rows = [];
addRows(index.current, "");
if (index.removed) addRows(index.removed, "removed");

/** Whether search can see the evidence yet. @type {{ state: "unread" | "reading" | "read" | "failed" }} */
export const evidence = { state: "unread" };

const blocks = [...document.querySelectorAll("script.block")];

/**
 * @param {import("./data").Rows} packed
 * @param {string} usualChange
 */
function addRows(packed, usualChange) {
  for (const row of packed.rows) {
    const [path, name, kind, verdict, publisher, rules, hosts, pin, flags] = row;
    const [hasOnlyFlags, plugin, change] = [row[9], row[10], row[11]];
    rows.push({
      place: rows.length,
      path,
      name,
      title: name || path.slice(path.lastIndexOf("/") + 1),
      kind,
      verdict,
      publisher: publisher === null ? null : at(packed.publishers, publisher),
      rules: rules.map((id) => at(packed.rules, id)),
      hosts: hosts.map((id) => at(packed.hosts, id)),
      pin,
      flags: flags.map(([place, id, pin]) => ({ ...at(packed.rules, id), place, pin })),
      hasOnlyFlags,
      plugin: usualChange ? null : plugin,
      change: change?.[0] ?? usualChange,
      newlyFlagged: change?.[1] ?? false,
      earlierVerdict: change?.[2] ?? null,
      newFindings: change?.[3] ?? [],
      status: "not-needed",
      decision: undefined,
      searchText: "",
    });
  }
}

/** @param {number} number */
async function linesOfBlock(number) {
  const binary = atob(at(blocks, number).textContent ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let place = 0; place < bytes.length; place++) bytes[place] = binary.charCodeAt(place);
  const text = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return (await new Response(text).text()).split("\n").slice(0, -1);
}

/**
 * @param {Row} row
 * @returns {Promise<ScanRecord>}
 */
export async function recordOf(row) {
  const lines = await linesOfBlock(Math.floor(row.place / index.recordsPerBlock));
  return JSON.parse(at(lines, row.place % index.recordsPerBlock));
}

/**
 * Lower case, with no two spellings of one letter.
 * @param {string} text
 */
export function folded(text) {
  return text.normalize("NFKC").toLowerCase();
}

/** @param {Row} row */
export function searchText(row) {
  const rules = row.rules.map((used) => used.rule);
  row.searchText ||= folded([row.name, row.path, row.publisher, ...rules].join("\n"));
  return row.searchText;
}

/** Unpacks every record, once, and adds its text to what search sees. */
export async function readEvidence() {
  if (evidence.state !== "unread") return;
  evidence.state = "reading";
  const waiting = blocks.keys();
  const read = async () => {
    for (const number of waiting) {
      for (const [offset, line] of (await linesOfBlock(number)).entries()) {
        const row = at(rows, number * index.recordsPerBlock + offset);
        row.searchText = `${searchText(row)}\n${folded(textsOf(JSON.parse(line)).join("\n"))}`;
      }
    }
  };
  const results = await Promise.allSettled([read(), read(), read(), read()]);
  evidence.state = results.every((it) => it.status === "fulfilled") ? "read" : "failed";
  redraw();
}

/** @param {ScanRecord} record */
function textsOf(record) {
  const lines = (record.passages ?? []).flatMap((passage) => passage.lines);
  return [
    record.description,
    record.digest,
    ...(record.contacts ?? []),
    ...record.findings.flatMap((it) => [it.path, it.message, it.excerpt, it.payload]),
    ...lines.map((line) => line.parts.map((part) => part.text).join("")),
    ...(record.load_commands ?? []).map((command) => command.excerpt),
    ...(record.starts ?? []).flatMap((start) => [start.name, start.action]),
    ...(record.permissions ?? []).map((permission) => permission.excerpt),
    ...(record.not_screened ?? []).flatMap((file) => [file.path, file.reason]),
  ];
}
