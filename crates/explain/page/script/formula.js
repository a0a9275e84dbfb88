// A state's formula with its holes filled in.

import { button, clipped, html } from "./dom.js";
import { labelOf, numberOf } from "./graph.js";
import { choose, isSolved } from "./session.js";

/**
 * @template T
 * @param {import("./graph.js").State} state
 * @param {import("./data.js").Template} template
 * @param {(callee: import("./graph.js").State) => T} showCall
 */
export function fillIn(state, template, showCall) {
  return template.map((piece) => {
    if (typeof piece === "string") return piece;
    return piece < 0 ? numberOf(state, -1 - piece) : showCall(state.calls[piece]);
  });
}

/**
 * A state's value, unless the timeline has yet to reach it.
 * @param {import("./graph.js").State} state
 */
export function knownValue(state) {
  return isSolved(state) ? state.value : "?";
}

/**
 * A state's name, as a button that selects it.
 * @param {import("./graph.js").State} state
 */
export function linkTo(state) {
  return button(clipped(labelOf(state), 48), () => choose(state), { class: "link" });
}

/**
 * @param {import("./graph.js").State} state
 * @param {import("./data.js").Template} template
 */
export function withValues(state, template) {
  return fillIn(state, template, (callee) => html("b", { class: "given" }, [knownValue(callee)]));
}

/**
 * Which option an edge belongs to and what it does to its value, such as `c = 4: + 1`.
 * @param {import("./graph.js").State} state
 * @param {import("./graph.js").State} input
 */
export function operationOn(state, input) {
  const operations = state.calls.flatMap((callee, index) => {
    if (callee !== input) return [];
    const option = state.form.options.findLast(({ formula }) => formula.includes(index));
    const parts = [option?.isNamed ? option.name : [], state.form.operations[index] ?? []];
    const filled = parts.map((part) => fillIn(state, part, knownValue).join(""));
    return [filled.filter(Boolean).join(": ")];
  });
  if (operations.length === 1) return operations[0];
  return operations.some(Boolean)
    ? operations.map((operation) => operation || "as is").join(", ")
    : `${operations.length} times`;
}
