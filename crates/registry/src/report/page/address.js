// The view lives in the address, by names that hold in any report. So it survives a reload, a
// bookmark means the same tomorrow, and Back undoes one step.

import { redraw } from "./dom.js";
import { index } from "./records.js";

if (index.hasDecisions && !location.hash) history.replaceState(null, "", "#decision=undecided");

/** Reading the address is slow, and each row asks for it. */
let current = parameters();
addEventListener("popstate", () => {
  current = parameters();
});

function parameters() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {string} name */
export function chosen(name) {
  return current.get(name) ?? "";
}

/**
 * Changes the view, and returns to its first page unless `changes` names another.
 * @param {Record<string, string>} changes An empty value removes its parameter.
 * @param {string} [typedIn] A field's name. All that is typed in it in one go is one step.
 */
export function choose(changes, typedIn) {
  const view = parameters();
  for (const [name, value] of Object.entries({ page: "", ...changes })) {
    if (value) view.set(name, value);
    else view.delete(name);
  }
  show(view, typedIn);
}

/**
 * @param {URLSearchParams} view
 * @param {string} [typedIn]
 */
export function show(view, typedIn) {
  if (`${view}` === `${parameters()}`) return;
  const goesOn = typedIn && history.state === typedIn;
  history[goesOn ? "replaceState" : "pushState"](typedIn, "", `#${view}`);
  current = view;
  redraw();
}
