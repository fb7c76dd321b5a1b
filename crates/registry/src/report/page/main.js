// Starts the page. html.rs joins these modules into one script by dropping their imports, so a
// top-level name may be used in only one of them.

import { buildOverview, updateOverview } from "./overview.js";
import { buildTable, updateTable } from "./table.js";

function update() {
  updateOverview();
  updateTable();
}

buildOverview();
buildTable();
update();
addEventListener("popstate", update);
