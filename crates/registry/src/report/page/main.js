// Starts the page. html.rs joins these modules into one script by dropping their imports, so a
// top-level name may be used in only one of them.

import { chosen } from "./address.js";
import { buildDeciding, updateDeciding } from "./deciding.js";
import { loadDecisions } from "./decisions.js";
import { byId, redraw } from "./dom.js";
import { applyFilters } from "./filters.js";
import { buildOverview, updateOverview } from "./overview.js";
import { prepareSearch } from "./search.js";
import { buildTable, updateTable } from "./table.js";

/**
 * Draws the view of the address, and leaves the keyboard's focus where it was.
 * @param {number} depth How far down the page must be drawn at once.
 */
function update(depth = scrollY + innerHeight) {
  const focused = document.activeElement;
  const key = focused?.getAttribute("data-key");
  const line = focused?.closest(".details")?.previousElementSibling;
  const position = line ? [...document.querySelectorAll(".package")].indexOf(line) : -1;
  applyFilters();
  updateOverview();
  updateTable(depth);
  updateDeciding();
  if (!focused || focused.isConnected) return;
  // A package that was decided leaves the queue, and the next one takes its place.
  const same = key && document.querySelector(`[data-key="${CSS.escape(key)}"]`);
  const heir = same || document.querySelectorAll(".opener")[position] || byId("status");
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: position < 0 });
}

loadDecisions();
buildOverview();
buildTable();
buildDeciding();
// After a reload or Back, the browser returns to where the page was scrolled.
const [arrival] = performance.getEntriesByType("navigation");
update(arrival?.toJSON().type === "navigate" ? innerHeight : Infinity);
prepareSearch(() => chosen("text") && redraw());
addEventListener("popstate", () => update(Infinity));
addEventListener("redraw", () => update());
addEventListener("storage", () => {
  loadDecisions();
  update();
});
