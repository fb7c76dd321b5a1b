// The controls that make decisions, and the bar that says where they are kept.

import { decide, decisionOn, decisionsFile, storage } from "./decisions.js";
import { button, byId, counted, element, fill, isolated } from "./dom.js";
import { saveFile } from "./files.js";

/** @typedef {import("./decisions.js").Subject} Subject */
/** @typedef {import("./data").Decision} Decision */

/** What was last done, for as long as it can be undone. @type {{ text: string, undo: () => void } | undefined} */
let lastAction;
let savedFile = "";

export function buildDeciding() {
  addEventListener("beforeunload", (event) => {
    const isAtRisk = storage.failed && storage.unfiled.length > 0;
    if (isAtRisk && savedFile !== decisionsFile()) event.preventDefault();
  });
}

export function updateDeciding() {
  const count = storage.unfiled.length;
  const save = () => {
    savedFile = decisionsFile();
    saveFile("decisions.json", savedFile);
  };
  const undo = () => {
    const action = lastAction;
    lastAction = undefined;
    action?.undo();
  };
  const place = storage.failed
    ? "This browser cannot keep them, so save them before you leave."
    : "Save the file, and give it to the next report.";
  byId("pending").hidden = count === 0 && !lastAction;
  byId("pending").classList.toggle("urgent", storage.failed);
  fill(
    byId("pending"),
    lastAction && element("span", {}, lastAction.text),
    lastAction && button({ id: "undo" }, undo, "Undo"),
    count > 0 &&
      element(
        "span",
        {},
        element("strong", {}, `${counted(count, "decision")} made here. `),
        place,
      ),
    count > 0 && button({ id: "save", class: "primary" }, save, "Save decisions.json"),
  );
}

/**
 * @param {Subject[]} subjects
 * @param {Decision["decision"]} decision
 * @param {string} note
 * @param {string} what
 */
function act(subjects, decision, note, what) {
  const verb = { accepted: "Accepted", rejected: "Rejected", undecided: "Reopened" }[decision];
  lastAction = { text: `${verb} ${what}.`, undo: decide(subjects, decision, note) };
  updateDeciding();
}

/**
 * Keeps a note that is being written over a redraw and a reload.
 * @param {string} key
 * @param {string} [text] Without it, the note is only read.
 */
function draft(key, text) {
  try {
    if (text !== undefined) sessionStorage.setItem(`skillsift-note ${key}`, text);
    return sessionStorage.getItem(`skillsift-note ${key}`) ?? "";
  } catch {
    return "";
  }
}

/**
 * A note and two buttons.
 * @param {() => Subject[]} subjects
 * @param {{ key: string, noun: string, what: string }} about `noun` ends the buttons' labels.
 */
export function decisionForm(subjects, { key, noun, what }) {
  const label = `Note on ${noun}`;
  const note = element("input", { placeholder: "Note", "aria-label": label, dir: "auto" });
  note.dataset.key = `note ${key}`;
  note.value = draft(key);
  note.addEventListener("input", () => draft(key, note.value));
  /** @type {(decision: "accepted" | "rejected", verb: string) => Node} */
  const choice = (decision, verb) => {
    const make = () => {
      draft(key, "");
      act(subjects(), decision, note.value.trim(), what);
    };
    const attributes = { "data-tone": decision, "data-key": `decide ${key}` };
    return button(attributes, make, `${verb} ${noun}`);
  };
  const choices = [choice("accepted", "Accept"), choice("rejected", "Reject")];
  return element("div", { class: "decide" }, note, ...choices);
}

/**
 * The decision on one package or finding, or the form to make it.
 * @param {Subject} subject
 */
export function decisionView(subject) {
  const { row, flag } = subject;
  const [made, key] = [decisionOn(subject), `${flag?.pin ?? row.pin} ${row.path}`];
  const what = flag ? `${flag.used.rule} in ${row.title}` : row.title;
  if (!made) return decisionForm(() => [subject], { key, what, noun: flag ? "finding" : row.kind });
  const reopen = () => act([subject], "undecided", "", what);
  const undo = button({ "data-key": `decide ${key}` }, reopen, "Reopen");
  return element("div", { class: "decide" }, describeDecision(made), undo);
}

/** @param {Decision} made */
export function describeDecision(made) {
  return element(
    "p",
    {},
    element("span", { class: "label mark", "data-tone": made.decision }, made.decision),
    made.date && ` on ${made.date.slice(0, 10)}`,
    made.note && ": ",
    made.note && isolated(made.note),
  );
}
