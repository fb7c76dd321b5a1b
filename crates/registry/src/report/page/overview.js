// The top of the page: verdicts, changes, top rules and signals. Each figure is also a filter.

import { button, byId, counted, element, number, toneLabel } from "./dom.js";
import { filter, index, rows, setFilters } from "./model.js";

const TOP_RULES = 7;
const TOP_SIGNALS = 5;
const MORE_SIGNALS = 20;

export function buildOverview() {
  byId("summary").textContent = index.summary;
  byId("version").textContent = `Made by skillsift ${index.toolVersion}.`;
  buildUnread();
  byId("verdicts").append(...index.verdicts.map(verdictCard));
  buildSince();
  buildRanking("screening-rules", true);
  buildRanking("other-rules", false);
  buildSignalKinds();
}

/** Marks the figures whose filter is on. */
export function updateOverview() {
  for (const node of document.querySelectorAll("[data-filter]")) {
    const chosen = filter(node.getAttribute("data-filter") ?? "");
    node.setAttribute("aria-pressed", String(chosen === node.getAttribute("data-value")));
  }
}

/**
 * A button that shows the packages behind its figure, or all of them again.
 * @param {string} name
 * @param {string} value
 * @param {Record<string, string>} attributes
 * @param {...(Node | string)} children
 */
function filterButton(name, value, attributes, ...children) {
  const toggle = () =>
    filter(name) === value
      ? setFilters({ [name]: "" })
      : setFilters({ [name]: value }, { fresh: true });
  return button({ ...attributes, "data-filter": name, "data-value": value }, toggle, ...children);
}

function buildUnread() {
  byId("unread").hidden = index.unread.length === 0;
  byId("unread").append(
    element("strong", {}, "This report is partial: some input could not be read."),
    ...index.unread.map((problem) => element("p", {}, problem)),
  );
}

/** @param {typeof index.verdicts[number]} verdict */
function verdictCard({ id, meaning, count }) {
  const percent = (100 * count) / rows.length;
  const share = count > 0 && percent < 0.1 ? "under 0.1%" : `${percent.toFixed(1)}%`;
  return filterButton(
    "verdict",
    id,
    { class: "card", "data-tone": id },
    toneLabel(id),
    element("span", {}, element("strong", {}, number(count)), " ", element("small", {}, share)),
    element("small", {}, meaning),
  );
}

function buildSince() {
  if (!index.since) return;
  /** @type {(change: string, count: number) => Node} */
  const pill = (change, count) => {
    const figure = element("strong", {}, number(count));
    return filterButton(
      "change",
      change,
      { class: "pill" },
      figure,
      ` ${change.replace("-", " ")}`,
    );
  };
  byId("since").hidden = false;
  byId("since").append(
    element("strong", {}, "Since the earlier scan"),
    pill("newly-flagged", index.since.newly_flagged),
    pill("new", index.since.new),
    pill("changed", index.since.changed),
    element("span", { class: "muted" }, `${number(index.since.removed)} removed`),
  );
}

/**
 * @param {string} id
 * @param {boolean} screening
 */
function buildRanking(id, screening) {
  const top = index.topRules.filter((count) => count.screening === screening).slice(0, TOP_RULES);
  const items = top.map(({ rule, packages, errors }) => {
    const node = filterButton(
      "rule",
      rule,
      {
        "data-tone": errors * 2 >= packages ? "error" : "warning",
        title: `An error in ${number(errors)} of ${counted(packages, "package")}`,
      },
      element("span", { class: "mark clipped" }, rule),
      element("span", {}, number(packages)),
    );
    node.style.setProperty("--share", `${(100 * packages) / (top[0]?.packages ?? 1)}%`);
    return element("li", {}, node);
  });
  byId(id).append(...(items.length > 0 ? items : [remark("No errors or warnings.")]));
}

/** @param {string} text */
function remark(text) {
  return element("li", {}, element("p", { class: "muted" }, text));
}

function buildSignalKinds() {
  const tabs = index.signalKinds.map(({ id, title, meaning }) => {
    const signals = [...index.signals.entries()].filter(([, signal]) => signal.kind === id);
    const show = () => {
      for (const other of byId("signal-kinds").children) {
        other.setAttribute("aria-pressed", String(other === node));
      }
      const caption =
        signals.length > 0 ? `${meaning[0]?.toUpperCase()}${meaning.slice(1)}:` : "None found.";
      byId("signals").replaceChildren(remark(caption));
      appendSignals(signals, TOP_SIGNALS);
    };
    const node = button({}, show, `${title} `, element("small", {}, number(signals.length)));
    return { node, isEmpty: signals.length === 0 };
  });
  byId("signal-kinds").append(...tabs.map((tab) => tab.node));
  (tabs.find((tab) => !tab.isEmpty) ?? tabs[0])?.node.click();
}

/**
 * Lists the first `count` of the signals, and a button for the next ones.
 * @param {[number, import("./data").Signal][]} signals
 * @param {number} count
 */
function appendSignals(signals, count) {
  const buttons = signals.slice(0, count).map(([place, signal]) => {
    const figures = [counted(signal.members.length, "package")];
    if (signal.publishers > 0) figures.push(counted(signal.publishers, "publisher"));
    if (signal.flagged > 0 && !signal.rule) figures.push(`${number(signal.flagged)} flagged`);
    const label = element("code", { class: "clipped" }, signal.label);
    return filterButton(
      "signal",
      String(place),
      {},
      label,
      element("small", {}, figures.join(" · ")),
    );
  });
  byId("signals").append(...buttons.map((node) => element("li", {}, node)));
  const rest = signals.slice(count);
  if (rest.length > 0) {
    const showMore = () => {
      more.remove();
      appendSignals(rest, MORE_SIGNALS)?.focus();
    };
    const more = element(
      "li",
      {},
      button({ class: "muted" }, showMore, `${number(rest.length)} more…`),
    );
    byId("signals").append(more);
  }
  updateOverview();
  return buttons[0];
}
