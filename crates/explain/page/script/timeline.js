// The three orders in which the states can be solved. At time t, t steps have been taken.

import { unfold } from "./calls.js";
import { data } from "./data.js";
import { compareArguments, inputsFirst, states, texts } from "./graph.js";

/** @typedef {import("./graph.js").State} State */
/** @typedef {"plain" | "memo" | "loops"} Mode */

/**
 * @typedef {object} Timeline
 * @property {Mode} mode
 * @property {import("./calls.js").CallTree} tree For `loops`, that of `memo`.
 * @property {State[]} steps The state that each step is about.
 * @property {Float64Array} askedAt When each state is first called.
 * @property {Float64Array} solvedAt When its value is first known.
 * @property {Float64Array} droppedAt When the rolling window leaves it behind.
 */

function never() {
  return new Float64Array(states.length).fill(Infinity);
}

/**
 * @param {"plain" | "memo"} mode
 * @returns {Timeline}
 */
function topDown(mode) {
  const tree = unfold(mode === "memo");
  const [askedAt, solvedAt] = [never(), never()];
  tree.firsts.forEach((call, id) => {
    askedAt[id] = call.start;
    solvedAt[id] = call.end;
  });
  const steps = tree.steps.map((call) => call.state);
  return { mode, tree, steps, askedAt, solvedAt, droppedAt: never() };
}

/**
 * Functions that were called later come first, since the earlier ones use them.
 * @param {State} a
 * @param {State} b
 */
function compareByLoops(a, b) {
  if (a.form.function !== b.form.function) return b.form.function - a.form.function;
  for (const [at, rises] of data.functions[a.form.function].loops) {
    const order = compareArguments(a.args[at], b.args[at]);
    if (order !== 0) return rises ? order : -order;
  }
  const at = a.args.findIndex((arg, index) => arg !== b.args[index]);
  return at < 0 ? 0 : compareArguments(a.args[at], b.args[at]);
}

/**
 * When each state falls out of its function's window.
 * @param {State[]} steps
 */
function dropTimes(steps) {
  const droppedAt = never();
  data.functions.forEach(({ order, loops }, index) => {
    if (!order?.window || loops.length === 0) return;
    const [[outer, rises]] = loops;
    const layerOf = (/** @type {State} */ { args }) =>
      Number(texts[args[outer]]) * (rises ? 1 : -1);
    const kept = [];
    let oldest = 0;
    for (const [time, state] of steps.entries()) {
      if (state.form.function !== index) continue;
      kept.push(state);
      while (layerOf(state) - layerOf(kept[oldest]) >= order.window) {
        droppedAt[kept[oldest++].id] = time + 1;
      }
    }
  });
  // Another function, or a jump to a base case, may read a state from outside the window.
  for (const [time, state] of steps.entries()) {
    for (const { id } of state.calls) droppedAt[id] = Math.max(droppedAt[id], time + 2);
  }
  for (const id of data.graph.roots) droppedAt[id] = Infinity;
  return droppedAt;
}

/** @returns {Timeline} */
function bottomUp() {
  const written = data.graph.filling.map((id) => states[id]);
  const steps = inputsFirst(written.length > 0 ? written : states.toSorted(compareByLoops));
  const solvedAt = never();
  steps.forEach((state, time) => (solvedAt[state.id] = time + 1));
  const { tree } = timelineOf("memo");
  return { mode: "loops", tree, steps, askedAt: solvedAt, solvedAt, droppedAt: dropTimes(steps) };
}

/** @type {Partial<Record<Mode, Timeline>>} */
const timelines = {};

/**
 * @param {Mode} mode
 * @returns {Timeline}
 */
export function timelineOf(mode) {
  return (timelines[mode] ??= mode === "loops" ? bottomUp() : topDown(mode));
}
