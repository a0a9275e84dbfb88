// Starts the page.

import { controlsView } from "./controls.js";
import { graphView } from "./dependencies.js";
import { byId } from "./dom.js";
import { states } from "./graph.js";
import { inspectorView } from "./inspector.js";
import { quizView } from "./quiz.js";
import { addView, redraw } from "./session.js";
import { sourceView } from "./source.js";
import { showSummary } from "./summary.js";
import { TableView } from "./table.js";
import { treeView } from "./tree.js";

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.classList.toggle("dark", isDark);
  if (states.length > 0) redraw();
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
byId("theme").addEventListener("click", () => setTheme(!document.documentElement.matches(".dark")));

showSummary();
const drawSource = sourceView();
document.body.classList.toggle("empty", states.length === 0);
export const tableView = states.length > 0 ? new TableView() : undefined;
if (tableView) {
  const others = [quizView(), controlsView(), inspectorView(), drawSource, treeView(), graphView()];
  for (const draw of [...others, () => tableView.draw()]) addView(draw);
}
setTheme(prefersDark.matches);
