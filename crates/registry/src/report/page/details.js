// An opened package: its findings with their evidence, and what else its record says.

import { button, byId, counted, element, number, toneLabel } from "./dom.js";
import { index, setFilters } from "./model.js";

/** @typedef {import("./data").ScanRecord} ScanRecord */

/**
 * @param {ScanRecord} record
 * @param {number} place
 */
export function recordView(record, place) {
  const findings = record.findings.map((finding) => findingView(record, finding));
  const omitted = record.omitted
    ? `${number(record.omitted)} more entries are left out; \`skillsift review\` shows them all.`
    : "";
  return element(
    "div",
    { class: "record" },
    record.description &&
      element("p", { class: "claim" }, "The author says: ", element("q", {}, record.description)),
    element(
      "ul",
      { class: "findings" },
      ...findings,
      findings.length === 0 && element("li", { class: "muted" }, "No findings."),
      omitted && element("li", { class: "muted" }, ...withCode(omitted)),
    ),
    factsView(record, place),
  );
}

/** @param {import("./data").Signal} signal */
export function describeSignal(signal) {
  return `${index.signalKinds.find((kind) => kind.id === signal.kind)?.title}: ${signal.label}`;
}

/**
 * @param {ScanRecord} record
 * @param {import("./data").Finding} finding
 */
function findingView(record, finding) {
  return element(
    "li",
    { class: "finding", "data-tone": finding.severity },
    element(
      "p",
      { class: "where" },
      toneLabel(finding.severity),
      element("strong", {}, finding.rule),
      element("code", { class: "muted" }, `${shortPath(record, finding.path)}:${finding.line}`),
    ),
    element("p", {}, ...withCode(finding.message)),
    finding.excerpt && element("pre", {}, finding.excerpt.trim()),
    finding.help && element("p", { class: "muted" }, ...withCode(finding.help)),
  );
}

/**
 * Sets the parts of a message that stand in backticks as code.
 * @param {string} message
 */
function withCode(message) {
  return message.split(/`([^`]+)`/).map((part, n) => (n % 2 ? element("code", {}, part) : part));
}

/**
 * @param {ScanRecord} record
 * @param {string} path
 */
function shortPath(record, path) {
  if (path === record.path) return path.slice(path.lastIndexOf("/") + 1);
  return path.startsWith(`${record.path}/`) ? path.slice(record.path.length + 1) : path;
}

/**
 * @param {ScanRecord} record
 * @param {number} place
 */
function factsView(record, place) {
  /** @type {(text: string) => Node} */
  const line = (text) => element("p", {}, text);
  const { listing, body } = record.tokens;
  /** @type {[string, (Node | string | null | undefined)[]][]} */
  const facts = [
    ["Path", [element("code", {}, record.path)]],
    ["Loaded by", [record.hosts.join(", ") || "no host"]],
    ["Effects seen", [record.effects.join(", ") || "none"]],
    [
      "Effects declared",
      [record.declared_effects && (record.declared_effects.join(", ") || "none")],
    ],
    ["Contacts", [record.contacts.join(", ")]],
    ["Runs at load", record.load_commands.map(({ excerpt }) => element("pre", {}, excerpt))],
    [
      "Not screened",
      record.not_screened.map(({ path, reason }) => line(`${shortPath(record, path)} (${reason})`)),
    ],
    [
      "Size",
      [
        `${counted(record.files, "file")}; about ${number(listing)} tokens listed, ${number(body)} in use`,
      ],
    ],
    ["Digest", [record.digest && element("code", {}, record.digest)]],
    ["In common", signalButtons(place)],
  ];
  const entries = facts
    .filter(([, values]) => values.some(Boolean))
    .flatMap(([name, values]) => [element("dt", {}, name), element("dd", {}, ...values)]);
  return element("dl", {}, ...entries);
}

/** @param {number} place */
function signalButtons(place) {
  return index.signals.flatMap((signal, id) => {
    if (!signal.members.includes(place)) return [];
    const show = () => {
      setFilters({ signal: String(id) }, { fresh: true });
      byId("status").focus();
    };
    return [button({}, show, `${describeSignal(signal)} (${number(signal.members.length)})`)];
  });
}
