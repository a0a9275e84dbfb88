// The graph of states, unpacked from the form that `src/page/packing.rs` describes.

import { data, isExcerpt } from "./data.js";
import { clipped } from "./dom.js";
import { distinctlyCut, isolated, rounded } from "./labels.js";

/**
 * @typedef {object} State
 * @property {number} id
 * @property {import("./data.js").Form} form
 * @property {number[]} args For each parameter, an index into the texts, or -1 if it is fixed.
 * @property {string} value
 * @property {State[]} calls In the order of evaluation, with repeats.
 * @property {number} valueIndex
 * @property {number} detailsAt Where its numbers and outcomes lie in the packed states.
 */

const SHORT_LABEL_LETTERS = 18;
const MOST_STATES_TOLD_APART = 5_000;

export const { signatures } = data.graph;
export const texts = data.graph.texts.map(isolated);

function unpack() {
  const { states: codes, forms } = data.graph;
  /** @type {State[]} */
  const all = [];
  for (let at = 0, valueIndex = 0; at < codes.length;) {
    const form = forms[codes[at++]];
    const args = signatures[form.function].map(([, isFixed]) => (isFixed ? -1 : codes[at++]));
    valueIndex += codes[at++];
    const [value, detailsAt] = [texts[valueIndex], at + form.calls];
    all.push({ id: all.length, form, args, value, calls: [], valueIndex, detailsAt });
    at = detailsAt + form.numbers + form.options.length;
  }
  for (const state of all) {
    const offsets = codes.slice(state.detailsAt - state.form.calls, state.detailsAt);
    state.calls = offsets.map((offset) => all[state.id + offset]);
  }
  return all;
}

export const states = unpack();
export const roots = data.graph.roots.map((id) => states[id]);

/**
 * @param {State} state
 * @param {number} index
 */
export function numberOf(state, index) {
  return texts[data.graph.states[state.detailsAt + index]];
}

/**
 * @param {State} state
 * @param {number} option
 */
export function outcomeOf(state, option) {
  const code = data.graph.states[state.detailsAt + state.form.numbers + option];
  return { value: texts[state.valueIndex + (code >> 1)], won: (code & 1) === 1 };
}

/**
 * A state as a call, such as `best(2, 5)`.
 * @param {State} state
 */
export function labelOf({ form, args }) {
  const shown = signatures[form.function].map(([name], at) => texts[args[at]] ?? name);
  const { name, isTable } = data.functions[form.function];
  return isTable ? `${name}[${shown.join("][")}]` : `${name}(${shown.join(", ")})`;
}

/**
 * An argument as a picture shows it: a mask is in binary.
 * @param {string} text
 * @param {import("./data.js").Meaning} meaning
 */
export function pictured(text, { kind }) {
  return kind === "mask" && /^\d+$/.test(text) ? `0b${BigInt(text).toString(2)}` : text;
}

/**
 * A label with the function's name only if that is short or needed.
 * @param {State} state
 */
function briefLabelOf({ form, args }) {
  const { name, isTable } = data.functions[form.function];
  const shown = signatures[form.function].flatMap(([, isFixed, meaning], at) =>
    isFixed ? [] : [pictured(texts[args[at]], meaning)],
  );
  const isNamed = data.functions.length > 1 || (shown.length < 2 && name.length <= 6);
  return `${isNamed ? name : ""}${isTable ? `[${shown.join("][")}]` : `(${shown.join(",")})`}`;
}

/** @type {string[] | undefined} */
let shortLabels;

/**
 * A label for a small box.
 * @param {State} state
 */
export function shortLabelOf(state) {
  if (states.length > MOST_STATES_TOLD_APART) return briefLabelOf(state);
  return (shortLabels ??= distinctlyCut(states.map(briefLabelOf), SHORT_LABEL_LETTERS))[state.id];
}

/**
 * A state's value for a small box. A number that is too long is rounded.
 * @param {State} state
 * @param {number} letters
 */
export function valueIn({ value }, letters) {
  if (value.length <= letters) return value;
  if (value === "True" || value === "False") return value[0];
  return rounded(value, letters) ?? clipped(value, letters);
}

/** @param {State} state */
export function inputsOf(state) {
  return [...new Set(state.calls)];
}

/** @type {State[][] | undefined} */
let callerLists;

/** @param {State} state */
export function callersOf(state) {
  if (!callerLists) {
    callerLists = states.map(() => []);
    for (const caller of states) {
      for (const { id } of caller.calls) {
        if (callerLists[id].at(-1) !== caller) callerLists[id].push(caller);
      }
    }
  }
  return callerLists[state.id];
}

/**
 * The states in the given order, except that each is put off until its inputs have come.
 * @param {State[]} preferred
 */
export function inputsFirst(preferred) {
  const order = [];
  const begun = new Uint8Array(states.length);
  const callsMade = new Uint32Array(states.length);
  for (const first of preferred) {
    const stack = begun[first.id] ? [] : [first];
    for (let state; (state = stack.at(-1));) {
      begun[state.id] = 1;
      const callee = state.calls[callsMade[state.id]++];
      if (!callee) {
        order.push(state);
        stack.pop();
      } else if (!begun[callee.id]) {
        stack.push(callee);
      }
    }
  }
  return order;
}

/** @type {Float64Array | undefined} */
let pathCounts;

/**
 * How often plain recursion solves a state, if that is known exactly.
 * @param {State} state
 */
export function repeatsOf(state) {
  if (isExcerpt || data.functions.some((each) => each.recalledStates > 0)) return undefined;
  if (!pathCounts) {
    pathCounts = new Float64Array(states.length);
    for (const root of roots) pathCounts[root.id] += 1;
    for (const caller of inputsFirst(roots).reverse()) {
      for (const { id } of caller.calls) pathCounts[id] += pathCounts[caller.id];
    }
  }
  return Number.isSafeInteger(pathCounts[state.id]) ? pathCounts[state.id] : undefined;
}

/**
 * Orders two arguments: numbers by value, and anything else by length and then as text.
 * @param {number} a
 * @param {number} b
 */
export function compareArguments(a, b) {
  if (a === b) return 0;
  const [left, right] = [texts[a], texts[b]];
  const difference = Number(left) - Number(right);
  if (!Number.isNaN(difference)) return difference;
  return left.length - right.length || (left < right ? -1 : 1);
}

/**
 * One way to the answer: each of its states, with the inputs that it takes.
 * @param {number} index
 */
export function solutionOf(index) {
  const steps = data.graph.solutions[index] ?? [];
  /** @type {Map<State, Set<State>>} */
  const taken = new Map(steps.map(([id]) => [states[id], new Set()]));
  for (const [id, parent] of steps) {
    if (parent !== null) taken.get(states[steps[parent][0]])?.add(states[id]);
  }
  return taken;
}
