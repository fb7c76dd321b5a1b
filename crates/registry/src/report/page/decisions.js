// The moderator's decisions: those of the file that the report was made with, and those made here,
// which the browser keeps until a later report brings them back. `decisions.rs` has the same logic.

import { at, redraw } from "./dom.js";
import { filedDecisions, index, rows } from "./records.js";

/** @typedef {import("./data").Decision} Decision */
/** @typedef {import("./data").Row} Row */
/** @typedef {{ row: Row, flag?: import("./data").Flag }} Subject A package, or one finding of it. */

const STORE = "skillsift-decisions-1";
const VERDICTS = index.verdicts.map(([verdict]) => verdict);

const filed = byKey(filedDecisions);
/** One that says "undecided" takes back a decision of the file. @type {Map<string, Decision>} */
let local = new Map();
/** @type {Map<string, Decision>} */
let standing = new Map();
/** Those of `filed` and `local`. Most rows have none of them, and need no key. @type {Set<string>} */
let pins = new Set();
/** The last decision on each package, whatever its content was. @type {Map<string, Decision>} */
let latest = new Map();

export const storage = {
  /** The browser refused to keep the decisions. */
  failed: false,
  /** The decisions made here on this report's packages that its file lacks. @type {Decision[]} */
  unfiled: [],
};

/** @param {Decision[]} decisions */
function byKey(decisions) {
  return new Map(decisions.map((decision) => [keyOf(decision), decision]));
}

/** @param {Pick<Decision, "on" | "publisher" | "name" | "pin">} decision */
function keyOf({ on, publisher, name, pin }) {
  return [publisher, on === "package" ? name : null, pin].join("\n");
}

/** @param {Subject} subject */
export function keyFor({ row, flag }) {
  const { publisher, name } = row;
  return keyOf({ on: flag ? "finding" : "package", publisher, name, pin: flag?.pin ?? row.pin });
}

/** Takes in what this browser has kept, which another tab may have added to. */
export function loadDecisions() {
  try {
    if (!storage.failed) local = byKey(JSON.parse(localStorage.getItem(STORE) ?? "[]"));
  } catch {
    storage.failed = true;
  }
  for (const [key, decision] of local) {
    const known = filed.get(key);
    const isSame = known?.decision === decision.decision && known.note === decision.note;
    if (known && (isSame || known.date > decision.date)) local.delete(key);
  }
  settle();
}

function store() {
  try {
    localStorage.setItem(STORE, JSON.stringify([...local.values()]));
    storage.failed = false;
  } catch {
    storage.failed = true;
  }
  settle();
  redraw();
}

/** Works out each row's status again. */
function settle() {
  standing = new Map([...filed, ...local].filter(([, it]) => it.decision !== "undecided"));
  const packages = [...standing.values()].filter((it) => it.on === "package");
  packages.sort((a, b) => a.date.localeCompare(b.date));
  latest = new Map(packages.map((it) => [`${it.publisher}\n${it.name}`, it]));
  pins = new Set([...filed.values(), ...local.values()].map((it) => it.pin));
  const here = new Set(filed.keys());
  for (const row of rows) {
    const isKnown = pins.size > 0 && (pins.has(row.pin) || row.flags.some(hasKnownPin));
    row.decision = (isKnown ? settling(row) : undefined) ?? decisionOnPlugin(row);
    const isQuiet = row.verdict === "no-findings" || row.change === "removed";
    row.status = row.decision?.decision ?? (isQuiet ? "not-needed" : "undecided");
    if (!isKnown || local.size === 0) continue;
    for (const flag of [undefined, ...row.flags]) here.add(keyFor({ row, flag }));
  }
  const differs = (/** @type {[string, Decision]} */ [key, it]) =>
    it.decision === "undecided" ? filed.has(key) : here.has(key);
  storage.unfiled = [...local].filter(differs).map(([, decision]) => decision);
}

/** @param {{ pin: string }} subject */
function hasKnownPin({ pin }) {
  return pins.has(pin);
}

/** @param {Row} row */
function decisionOnPlugin({ plugin }) {
  const row = plugin === null ? undefined : at(rows, plugin);
  return row && hasKnownPin(row) ? decisionOn({ row }) : undefined;
}

/**
 * The decision on the package, unless a finding was rejected since; else those on its findings.
 * @param {Row} row
 */
function settling(row) {
  const made = row.flags.flatMap((flag) => decisionOn({ row, flag }) ?? []);
  const isComplete = row.hasOnlyFlags && made.length === row.flags.length;
  const whole = decisionOn({ row });
  const since = whole?.decision === "accepted" ? whole.date : "";
  const rejection = made.find((it) => it.decision === "rejected" && it.date >= since);
  if (whole?.decision === "rejected") return whole;
  return rejection ?? whole ?? (isComplete ? made[0] : undefined);
}

/**
 * Accepting a package covers no worse verdict and no further rule.
 * @param {Subject} subject
 */
export function decisionOn(subject) {
  const made = standing.get(keyFor(subject));
  if (!made || subject.flag || made.decision === "rejected") return made;
  const isNoWorse = VERDICTS.indexOf(subject.row.verdict) >= VERDICTS.indexOf(made.verdict ?? "");
  const isKnown = decisiveRules(subject.row).every((rule) => made.rules?.includes(rule));
  return isNoWorse && isKnown ? made : undefined;
}

/**
 * What was decided on an undecided package before it changed.
 * @param {Row} row
 */
export function outdatedDecision(row) {
  const made = row.decision ? undefined : latest.get(`${row.publisher}\n${row.name}`);
  const isOwn = (/** @type {string} */ path) => path.endsWith(row.path) || row.path.endsWith(path);
  return made && isOwn(made.path) ? made : undefined;
}

/** @param {Row} row */
function decisiveRules(row) {
  return [...new Set(row.rules.filter((used) => used.decisive).map((used) => used.rule))].sort();
}

/**
 * @param {Subject[]} subjects
 * @param {Decision["decision"]} decision
 * @param {string} note
 * @returns {() => void} Takes it back.
 */
export function decide(subjects, decision, note) {
  loadDecisions();
  const date = `${new Date().toISOString().slice(0, 19)}Z`;
  const before = new Map(subjects.map(keyFor).map((key) => [key, local.get(key)]));
  for (const { row, flag } of subjects) {
    const { path, name, publisher, verdict } = row;
    /** @type {Pick<Decision, "on" | "rule" | "verdict" | "rules" | "pin">} */
    const about = flag
      ? { on: "finding", rule: flag.used.rule, pin: flag.pin }
      : { on: "package", verdict, rules: decisiveRules(row), pin: row.pin };
    local.set(keyFor({ row, flag }), { decision, path, name, publisher, ...about, note, date });
  }
  store();
  return () => {
    for (const [key, earlier] of before) {
      if (earlier) local.set(key, earlier);
      else local.delete(key);
    }
    store();
  };
}

/** The file that `skillsift report --decisions` reads: the report's own, brought up to date. */
export function decisionsFile() {
  const all = [...byKey([...filed.values(), ...storage.unfiled]).values()];
  const lines = all.filter((it) => it.decision !== "undecided").map((it) => JSON.stringify(it));
  return `{"version":1,"decisions":[\n${lines.join(",\n")}\n]}\n`;
}
