// Joins the page of `--html` to the playground around it: what it shows goes out, and the look comes in.

import { tableView } from "../../../crates/explain/page/script/main.js";
import { data } from "../../../crates/explain/page/script/data.js";
import { byId, html } from "../../../crates/explain/page/script/dom.js";
import { labelOf, states } from "../../../crates/explain/page/script/graph.js";
import {
  addView,
  choose,
  isAtEnd,
  redraw,
  seek,
  session,
  setMode,
} from "../../../crates/explain/page/script/session.js";
import { litLines } from "../../../crates/explain/page/script/source.js";

/** @typedef {import("../work.js").Sight} Sight */
/** @typedef {{isDark: boolean, isReading: boolean}} Look Reading hides the pictures, and shows the text. */

const usualOrder = session.timeline.mode;
const solutionMenu = /** @type {HTMLSelectElement} */ (byId("solution"));

/** @param {Sight} sight */
function restore({ order, step, state, solution, enlarged }) {
  if (solution && solution < solutionMenu.length) {
    solutionMenu.selectedIndex = solution;
    solutionMenu.dispatchEvent(new Event("change"));
  }
  if (order && order !== session.timeline.mode) setMode(order);
  if (step !== undefined) seek(step);
  else if (!isAtEnd()) seek(Infinity);
  const selected = state && states.find((each) => labelOf(each) === state);
  if (selected) choose(selected);
  if (enlarged)
    byId(`${enlarged}-pane`).querySelector(".enlarge")?.dispatchEvent(new Event("click"));
}

function report() {
  const sight = {
    order: session.timeline.mode === usualOrder ? undefined : session.timeline.mode,
    step: isAtEnd() ? undefined : session.time,
    state: labelOf(session.selected),
    solution: solutionMenu.selectedIndex,
    enlarged: document.querySelector(".enlarged")?.id.replace("-pane", ""),
  };
  parent.postMessage({ kind: "sight", sight, lines: litLines() }, "*");
}

/** @param {Look} look */
function wear({ isDark, isReading }) {
  const { classList } = document.documentElement;
  const isChanged = classList.contains("dark") !== isDark;
  classList.toggle("dark", isDark);
  classList.toggle("reading", isReading);
  if (isChanged && states.length > 0) redraw();
}

/** @param {{sight: Sight, look: Look, text: string}} opening */
export function connect({ sight, look, text }) {
  const whole = [html("summary", {}, ["The whole explanation, as text"]), html("pre", {}, [text])];
  byId("summary").append(html("details", { class: "card" }, whole));
  // The warnings are by the editor.
  for (const notice of [...byId("notices").children].slice(0, data.warnings.length))
    notice.remove();
  wear(look);
  addEventListener("message", (event) => event.source === parent && wear((look = event.data.look)));
  // The page follows the system's theme, which the reader may have overruled.
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => wear(look));
  if (states.length > 0) {
    restore(sight);
    addView(report);
    // Enlarging a picture redraws nothing.
    byId("bench").addEventListener("click", report);
    report();
  }
  // With nothing left to draw, the browser's very next frame can show this one.
  tableView?.paint();
  const headline = byId("headline").textContent.replace(" ↓", "");
  parent.postMessage({ kind: "drawn", headline }, "*");
}
