// An opened package: its findings with their evidence, and what else its record says.

import { chosen, show } from "./address.js";
import { decisionView, describeDecision } from "./deciding.js";
import { decisionOn, outdatedDecision } from "./decisions.js";
import {
  at,
  button,
  counted,
  element,
  isolated,
  number,
  pathView,
  toneLabel,
  withCode,
} from "./dom.js";
import { groupName } from "./filters.js";
import { factList, foldedAway, showResults } from "./overview.js";
import { index, rows, signals } from "./records.js";

/** @typedef {import("./data").ScanRecord} ScanRecord */
/** @typedef {import("./data").Row} Row */

/**
 * @param {Row} row
 * @param {ScanRecord} record
 */
export function recordView(row, record) {
  // What gives the verdict, what is new and what the filter asks for come first and unfolded.
  const isMain = (/** @type {number} */ place) => {
    const { rule, severity } = at(record.findings, place);
    const isDecisive = row.rules.some(
      (it) => it.rule === rule && it.severity === severity && it.decisive,
    );
    const isWorst = row.verdict === "no-findings" && severity === "warning";
    return isDecisive || isWorst || row.newFindings.includes(place) || rule === chosen("rule");
  };
  const places = [...record.findings.keys()];
  const urgency = (/** @type {number} */ place) =>
    2 * Number(at(record.findings, place).rule === chosen("rule")) +
    Number(row.newFindings.includes(place));
  const main = places.filter(isMain).sort((a, b) => urgency(b) - urgency(a));
  const lesser = places.filter((place) => !isMain(place));
  const view = (/** @type {number} */ place) => findingView(row, record, place);
  const omitted = `${number(record.omitted ?? 0)} more entries are left out; \`skillsift review\` shows them all.`;
  return element(
    "div",
    { class: "record" },
    record.description &&
      element(
        "p",
        { class: "claim" },
        "The author says: ",
        element("q", { dir: "auto" }, record.description),
      ),
    row.change !== "removed" && packageDecision(row),
    element(
      "div",
      { class: "findings" },
      ...main.map(view),
      foldedAway(counted(lesser.length, "lesser finding"), lesser.map(view)),
      places.length === 0 && element("p", { class: "muted" }, "No findings."),
      Boolean(record.omitted) && element("p", { class: "muted" }, ...withCode(omitted)),
    ),
    factsView(row, record),
  );
}

/** @param {Row} row */
function packageDecision(row) {
  const outdated = outdatedDecision(row);
  const indirect = decisionOn({ row }) ? undefined : row.decision;
  const through = indirect?.on === "finding" ? "Through its findings:" : "With its plugin:";
  /** @type {(lead: string, made: import("./data").Decision) => Node} */
  const remark = (lead, made) =>
    element("div", { class: "decide muted" }, element("span", {}, lead), describeDecision(made));
  return element(
    "div",
    { class: "verdict" },
    row.change === "changed" &&
      row.newFindings.length === 0 &&
      element(
        "p",
        { class: "muted" },
        "Its files changed since the earlier scan. No finding is new.",
      ),
    outdated && remark("Before it or its findings changed:", outdated),
    indirect && remark(through, indirect),
    decisionView({ row }),
  );
}

/** @param {import("./data").Signal} signal */
export function groupTitle(signal) {
  return index.signalKinds.find(([kind]) => kind === signal.kind)?.[1] ?? signal.kind;
}

/**
 * What the rule looks for, and why a reviewer should care.
 * @param {string} rule
 */
export function meaningView(rule) {
  const meaning = Object.hasOwn(index.meanings, rule) ? index.meanings[rule] : undefined;
  return (
    meaning && element("p", { class: "meaning" }, ...withCode(`${meaning.finds} ${meaning.why}`))
  );
}

/**
 * @param {Row} row
 * @param {ScanRecord} record
 * @param {number} place
 */
function findingView(row, record, place) {
  const { path, line, column, rule, severity, message, excerpt } = at(record.findings, place);
  const passage = record.passages?.find(
    (it) => it.path === path && it.line === line && it.column === column && it.rule === rule,
  );
  const flag = row.change !== "removed" && row.flags.find((it) => it.place === place);
  const meaning = meaningView(rule);
  return element(
    "article",
    { class: "finding", "data-tone": severity },
    element(
      "p",
      { class: "where" },
      toneLabel(severity),
      element("strong", {}, rule),
      row.newFindings.includes(place) && element("small", { class: "tag news" }, "new"),
      placeView(record, { path, line }),
    ),
    element("p", {}, ...withCode(message)),
    passage ? passageView(passage) : excerpt && element("pre", { dir: "auto" }, excerpt.trim()),
    meaning && element("details", {}, element("summary", {}, "What this means"), meaning),
    flag && decisionView({ row, flag }),
  );
}

/** @param {import("./data").Passage} passage */
function passageView({ lines }) {
  const views = lines.map(({ number, parts }, place) => {
    const texts = parts.map(({ text, mark }) =>
      mark ? element("mark", { class: mark }, text) : text,
    );
    const isAfterGap = place > 0 && at(lines, place - 1).number + 1 < number;
    const kinds = [parts.some((part) => part.mark) && "marked", isAfterGap && "after-gap"];
    return element(
      "div",
      { class: kinds.filter(Boolean).join(" ") },
      element("span", { class: "number" }, String(number)),
      element("pre", { dir: "auto" }, ...texts),
    );
  });
  const used = ["source", "destination"].filter((mark) =>
    lines.some((line) => line.parts.some((part) => part.mark === mark)),
  );
  const legend = used.map((mark) => element("span", { class: mark }, mark));
  return element("figure", {}, ...views, used.length > 0 && element("figcaption", {}, ...legend));
}

/**
 * A file as seen from its package.
 * @param {ScanRecord} record
 * @param {{ path: string, line?: number }} place
 */
function placeView(record, { path, line }) {
  if (path === record.path) return pathView(path.slice(path.lastIndexOf("/") + 1), line);
  const isInside = path.startsWith(`${record.path}/`);
  return pathView(isInside ? path.slice(record.path.length + 1) : path, line);
}

/**
 * @param {Row} row
 * @param {ScanRecord} record
 */
function factsView(row, record) {
  /** @type {(place: { path: string, line?: number } | undefined, ...what: import("./dom.js").Child[]) => Node} */
  const seen = (place, ...what) =>
    element("p", {}, ...what, " ", place && placeView(record, place));
  const code = (/** @type {string} */ text) => element("code", {}, text);
  const contact = (/** @type {string} */ host) => {
    const place = record.evidence?.contacts[host];
    if (!place) return seen(place, code(host));
    const summary = element("summary", {}, code(host), " ", placeView(record, place));
    return element("details", {}, summary, element("pre", { dir: "auto" }, place.excerpt.trim()));
  };
  const { listing, body } = record.tokens ?? { listing: 0, body: 0 };
  const tokens =
    listing + body > 0 ? `; about ${number(listing)} tokens listed, ${number(body)} in use` : "";
  const plugin = row.plugin === null ? undefined : at(rows, row.plugin);
  const wasOther = row.earlierVerdict && row.earlierVerdict !== row.verdict;
  return factList([
    ["Earlier verdict", [wasOther && toneLabel(row.earlierVerdict ?? "")]],
    ["Part of", [plugin && viewButton({ package: plugin.path }, isolated(plugin.title))]],
    ["Loaded by", [row.hosts.join(", ") || "no host"]],
    ["Effects seen", [record.effects.join(", ") || "none"]],
    ["Declared", [record.declared_effects && (record.declared_effects.join(", ") || "none")]],
    ["Contacts", (record.contacts ?? []).map(contact)],
    [
      "Starts",
      (record.starts ?? []).map((it) =>
        seen(it, `${it.kind} `, isolated(it.name), ": ", code(it.action)),
      ),
    ],
    ["Runs at load", loadCommands(record).map((it) => seen(it, code(it.excerpt)))],
    ["Is allowed", (record.permissions ?? []).map((it) => seen(it, code(it.excerpt)))],
    ["Not screened", (record.not_screened ?? []).map((it) => seen(it, it.reason))],
    ["Size", [`${counted(record.files ?? 0, "file")}${tokens}`]],
    ["Digest", [record.digest && code(record.digest)]],
    ["In common", groupButtons(row)],
    ["Link", [linkButton(row)]],
  ]);
}

/**
 * Those that are not listed as a hook or a server.
 * @param {ScanRecord} record
 */
function loadCommands({ load_commands = [], starts = [] }) {
  return load_commands.filter(
    ({ path, line }) => !starts.some((it) => it.path === path && it.line === line),
  );
}

/**
 * A button that leaves the filters for a view of its own.
 * @param {Record<string, string>} view
 * @param {...import("./dom.js").Child} label
 */
function viewButton(view, ...label) {
  const open = () => {
    show(new URLSearchParams(view));
    showResults();
  };
  return button({ "data-key": `view ${new URLSearchParams(view)}` }, open, ...label);
}

/** @param {Row} row */
function linkButton(row) {
  const view = { package: row.path, ...(row.change === "removed" && { change: "removed" }) };
  const node = viewButton(view, "Show it alone, and copy the address");
  // Where the browser refuses, the address bar has it.
  node.addEventListener("click", () =>
    navigator.clipboard?.writeText(location.href).catch(() => {}),
  );
  return node;
}

/** @param {Row} row */
function groupButtons(row) {
  const groups = signals.filter((signal) => signal.members.includes(row.place));
  return groups.map((signal) =>
    viewButton(
      { group: groupName(signal) },
      element(
        "span",
        { class: "clamped", title: signal.label },
        `${groupTitle(signal)}: `,
        isolated(signal.label),
      ),
      element("strong", { class: "figure" }, number(signal.members.length)),
    ),
  );
}
