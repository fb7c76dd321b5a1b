// The figures around the table. Each counts the rows that pass the other filters, and opens them.

import { choose, chosen } from "./address.js";
import {
  at,
  button,
  byId,
  counted,
  element,
  fill,
  isolated,
  number,
  pathView,
  redraw,
  refill,
  toneLabel,
} from "./dom.js";
import { changeTest, chosenGroup, groupName, hasSeverity, passes, passing } from "./filters.js";
import { index, signals } from "./records.js";

/** @typedef {import("./data").Row} Row */
/** @typedef {import("./dom.js").Child} Child */

const FIRST_IN_A_LIST = 5;
const MORE_IN_A_LIST = 25;
const MOST_IN_A_FACT = 6;

/** How far each list has been unfolded. @type {Map<string, number>} */
const lengths = new Map();

export function buildOverview() {
  fill(byId("summary"), index.summary);
  fill(byId("version"), `Made by skillsift ${index.toolVersion}.`);
  byId("unread").hidden = index.unread.length === 0;
  byId("unread").append(...index.unread.map((problem) => element("p", {}, problem)));
  buildScans();
  for (const [kind, title, meaning] of index.signalKinds) {
    const heading = element("summary", { title: meaning }, title, element("small", {}, "packages"));
    const list = element("ol", { id: kind, class: "ranking" });
    byId("facets").append(element("details", { class: "panel", open: "" }, heading, list));
  }
  byId("facets").append(byId("other-rules").closest("details") ?? "");
}

export function updateOverview() {
  updateVerdicts();
  updatePills();
  updateRules();
  updatePublishers();
  updateGroups();
}

function buildScans() {
  const dates = (/** @type {import("./data").Tables} */ { scans }) =>
    [...new Set(scans.map((scan) => scan.info?.date ?? "an unknown day"))].sort().join(", ");
  const since = index.removed ? `, compared with ${dates(index.removed)}` : "";
  fill(byId("dates"), `Scanned on ${dates(index.current)}${since}`);
  const scans = [
    ...index.current.scans.map((scan) => scanView("Records", scan)),
    ...(index.removed?.scans ?? []).map((scan) => scanView("Earlier records", scan)),
  ];
  fill(byId("scans"), ...scans);
}

/**
 * @param {string} title
 * @param {import("./data").ScanFile} scan
 */
function scanView(title, { file, info }) {
  const paths = (/** @type {(string | null)[]} */ ...all) =>
    all.flatMap((path) => (path === null ? [] : element("p", {}, pathView(path))));
  /** @type {[string, Child[]][]} */
  const facts = info
    ? [
        ["Date", [`${info.date} (UTC), by skillsift ${info.tool}`]],
        ["Source", paths(...info.sources)],
        ["From", paths(info.directory)],
        ["Publishers in", info.publisher_root ? paths(info.publisher_root) : ["not given"]],
        ["Hosts", [info.hosts.join(", ") || "those that each file is for"]],
        ["Configuration", info.config ? paths(info.config) : ["none"]],
      ]
    : [["Settings", ["not recorded in this file"]]];
  return factList([[title, paths(file)], ...facts]);
}

/** @param {[string, Child[]][]} facts Those with nothing to say are left out. */
export function factList(facts) {
  const entries = facts
    .filter(([, values]) => values.some(Boolean))
    .flatMap(([name, values]) => {
      const rest = values.slice(MOST_IN_A_FACT);
      const more = foldedAway(`${number(rest.length)} more`, rest);
      return [element("dt", {}, name), element("dd", {}, ...values.slice(0, MOST_IN_A_FACT), more)];
    });
  return element("dl", {}, ...entries);
}

/**
 * @param {string} label
 * @param {Child[]} content
 */
export function foldedAway(label, content) {
  return content.length > 0 && element("details", {}, element("summary", {}, label), ...content);
}

/**
 * A button that adds its filters to the view, or takes them off again.
 * @param {number} count The rows that it opens.
 * @param {Record<string, string>} filters
 * @param {Record<string, string>} attributes
 * @param {...Child} label
 */
export function figure(count, filters, attributes, ...label) {
  const isOn = Object.entries(filters).every(([name, value]) => chosen(name) === value);
  const toggle = () => {
    choose(isOn ? Object.fromEntries(Object.keys(filters).map((name) => [name, ""])) : filters);
    showResults();
  };
  const own = { "aria-pressed": String(isOn), "data-key": `${new URLSearchParams(filters)}` };
  const value = element("strong", { class: "figure" }, number(count));
  return button({ ...own, ...attributes }, toggle, ...label, value);
}

/** Brings the head of the table into view, if it is not there with some rows below it. */
export function showResults() {
  const { top } = byId("status").getBoundingClientRect();
  if (top < 0 || top > innerHeight - 160) byId("packages").scrollIntoView();
}

/**
 * How many of the rows have each value. Neighbours mostly agree, so they are counted in runs.
 * @template T
 * @param {Row[]} list
 * @param {(row: Row) => T} value
 */
function tally(list, value) {
  /** @type {Map<T, number>} */
  const counts = new Map();
  for (let start = 0, end = 1; start < list.length; start = end++) {
    const key = value(at(list, start));
    while (end < list.length && value(at(list, end)) === key) end++;
    counts.set(key, (counts.get(key) ?? 0) + end - start);
  }
  return counts;
}

function updateVerdicts() {
  const counts = tally(passing("verdict"), (row) => row.verdict);
  const cards = index.verdicts.map(([verdict, meaning]) => {
    const count = counts.get(verdict) ?? 0;
    const label = [toneLabel(verdict), element("small", {}, meaning)];
    return figure(count, { verdict }, { class: "card", "data-tone": verdict }, ...label);
  });
  refill(byId("verdicts"), cards);
}

function updatePills() {
  const statuses = { undecided: "to decide", accepted: "accepted", rejected: "rejected" };
  const counts = tally(passing("decision"), (row) => /** @type {string} */ (row.status));
  const decisions = Object.entries(statuses).map(([decision, label]) => {
    const count = counts.get(decision) ?? 0;
    return figure(count, { decision }, { class: "pill" }, label);
  });
  fill(byId("decisions"), element("h2", {}, "Decisions"), ...decisions);
  byId("since").hidden = !index.removed;
  if (!index.removed) return;
  const changes = ["newly-flagged", "new", "changed"].map((change) => {
    const count = passing("change").filter(changeTest(change)).length;
    return figure(count, { change }, { class: "pill" }, change.replace("-", " "));
  });
  // What is gone needs no decision, and should not vanish from a queue of what does.
  const gone = passing("change", "decision").filter(changeTest("removed")).length;
  const removed = figure(gone, { change: "removed", decision: "" }, { class: "pill" }, "removed");
  fill(byId("since"), element("h2", {}, "Since the earlier scan"), ...changes, removed);
}

/**
 * Fills a list with its first items, and hides it while it has none.
 * @template T
 * @param {string} id
 * @param {T[]} items
 * @param {(item: T) => Child[]} view
 */
function rank(id, items, view) {
  const length = lengths.get(id) ?? FIRST_IN_A_LIST;
  const unfold = () => {
    lengths.set(id, (lengths.get(id) ?? FIRST_IN_A_LIST) + MORE_IN_A_LIST);
    redraw();
  };
  const more = button({ class: "more", "data-key": `more ${id}` }, unfold, "Show more");
  const shown = items.slice(0, length).map((item) => element("li", {}, ...view(item)));
  refill(byId(id), [...shown, items.length > length && element("li", {}, more)]);
  byId(id)
    .closest("details")
    ?.toggleAttribute("hidden", items.length === 0);
}

function updateRules() {
  const severity = chosen("severity") || "warning";
  /** @type {Map<string, { rule: string, screening: boolean, count: number, tone: string, last?: object }>} */
  const counts = new Map();
  for (const [rules, packages] of tally(passing("rule", "severity"), (row) => row.rules)) {
    for (const { rule, screening, severity: tone } of rules) {
      if (!hasSeverity(tone, severity)) continue;
      const entry = counts.get(rule) ?? { rule, screening, count: 0, tone };
      if (entry.last !== rules) entry.count += packages;
      if (tone === "error") entry.tone = tone;
      entry.last = rules;
      counts.set(rule, entry);
    }
  }
  const all = [...counts.values()].sort((a, b) => b.count - a.count);
  const lists = {
    "screening-rules": all.filter((it) => it.screening),
    "other-rules": all.filter((it) => !it.screening),
  };
  for (const [id, list] of Object.entries(lists)) {
    rank(id, list, ({ rule, count, tone }) => {
      const attributes = { "data-tone": tone, title: index.meanings[rule]?.finds ?? "" };
      const label = element("span", { class: "mark" }, rule);
      const node = figure(count, { rule, severity }, attributes, label);
      node.style.setProperty("--share", `${(100 * count) / at(list, 0).count}%`);
      return [node];
    });
  }
}

/** By critical packages, then by those to review, then by the share that those make. */
function updatePublishers() {
  /** @type {Map<string, { publisher: string, critical: number, review: number, all: number }>} */
  const counts = new Map();
  for (const { publisher, verdict } of passing("publisher", "verdict")) {
    if (publisher === null) continue;
    let entry = counts.get(publisher);
    if (!entry) {
      entry = { publisher, critical: 0, review: 0, all: 0 };
      counts.set(publisher, entry);
    }
    if (verdict === "critical" || verdict === "review") entry[verdict]++;
    entry.all++;
  }
  const ranked = [...counts.values()].sort(
    (a, b) => b.critical - a.critical || b.review - a.review || a.all - b.all,
  );
  rank("ranked-publishers", ranked, (entry) => {
    const { publisher } = entry;
    const flagged = /** @type {const} */ (["critical", "review"]).map((verdict) => {
      const title = `${publisher}: ${counted(entry[verdict], "package")} with the verdict ${verdict}`;
      const attributes = { class: "badge mark", "data-tone": verdict, title };
      return entry[verdict] > 0 && figure(entry[verdict], { publisher, verdict }, attributes);
    });
    const all = figure(entry.all, { publisher, verdict: "" }, {}, isolated(publisher));
    return [all, ...flagged.map((badge) => badge || element("span", { class: "badge" }))];
  });
}

function updateGroups() {
  const [test, current] = [passes("group"), chosenGroup()];
  for (const [kind] of index.signalKinds) {
    // One more than is shown tells that there are more.
    const wanted = (lengths.get(kind) ?? FIRST_IN_A_LIST) + 1;
    const first = [];
    for (const signal of signals) {
      if (signal.kind !== kind || !signal.members.some(test)) continue;
      if (first.push(signal) === wanted) break;
    }
    rank(kind, first, (signal) => {
      const members = signal.members.filter(test);
      const text = kind === "shared-payload" ? "code" : "bdi";
      const label = element(text, { class: "clamped" }, signal.label);
      const attributes = { title: signal.label };
      const group = signal === current ? chosen("group") : groupName(signal);
      return [figure(members.length, { group }, attributes, label)];
    });
  }
}
