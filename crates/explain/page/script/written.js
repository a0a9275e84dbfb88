// The highlighted solution, written out step by step.

import { data } from "./data.js";
import { byId, html } from "./dom.js";

/** @param {number} index */
export function showWrittenSolution(index) {
  const rows = (data.written[index] ?? []).map((cells) =>
    html(
      "tr",
      {},
      cells.map((cell) => html("td", {}, [cell])),
    ),
  );
  const title = data.written.length > 1 ? `Solution ${index + 1}` : "A solution";
  byId("written").hidden = rows.length === 0;
  byId("written").replaceChildren(html("h3", {}, [title]), html("table", {}, rows));
}
