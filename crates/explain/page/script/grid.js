// The states of a function as a table: two arguments are its axes, and the rest pick a slice.
// Functions with the same parameters share a table, in which the function is one more axis.

import { data } from "./data.js";
import { compareArguments, pictured, signatures, states, texts } from "./graph.js";
import { distinctlyCut, widthOf } from "./labels.js";

/**
 * @typedef {object} Axis
 * @property {string} name
 * @property {string} title The name, with what it is an index of.
 * @property {number} parameter
 * @property {string[]} labels
 * @property {string[]} captions The labels for a header, with the items that they index.
 * @property {number} size How many of the labels some state has.
 * @property {Map<number, number>} places From an argument to its index in `labels`.
 */

/** Integers that no state has still get a row or column, if the axis then stays this short. */
const LONGEST_PADDED_AXIS = 40;

/** The parameter of the axis that tells functions apart. */
const FUNCTION_AXIS = -1;
const CAPTION_LETTERS = 14;
const PAIR = /^\((-?\d+), (-?\d+)\)$/;

/**
 * @param {[arg: number, text: string][]} values In order. Several arguments may share a text.
 * @param {string} name
 * @param {number} parameter
 * @param {import("./data.js").Meaning} meaning
 * @returns {Axis}
 */
function axisOf(values, name, parameter, meaning = { kind: "number" }) {
  const used = [...new Set(values.map(([, text]) => text))];
  const numbers = used.map((text) => (/^-?\d{1,15}$/.test(text) ? Number(text) : NaN));
  const length = numbers[numbers.length - 1] - numbers[0] + 1;
  const isPadded =
    !numbers.includes(NaN) && length <= Math.max(LONGEST_PADDED_AXIS, 1.5 * used.length);
  const all = isPadded ? Array.from({ length }, (_, index) => String(numbers[0] + index)) : used;
  const placeOf = new Map(all.map((text, place) => [text, place]));
  const labels = all.map((text) => pictured(text, meaning));
  const caption = (/** @type {string} */ label) => {
    const item =
      meaning.kind === "place" ? meaning.items[Number(label) - meaning.first] : undefined;
    return item === undefined ? label : `${label}:${item}`;
  };
  return {
    name,
    title: meaning.kind === "place" ? `${name}:${meaning.source}` : name,
    parameter,
    labels,
    captions: distinctlyCut(labels.map(caption), CAPTION_LETTERS),
    size: used.length,
    places: new Map(values.map(([arg, text]) => [arg, placeOf.get(text) ?? 0])),
  };
}

/**
 * The axis of a parameter, or two if its values are pairs of numbers.
 * @param {import("./graph.js").State[]} own
 * @param {import("./data.js").Packed["signatures"][0][0]} signature
 * @param {number} parameter
 */
function axesOf(own, [name, isFixed, meaning], parameter) {
  if (isFixed) return [];
  const args = [...new Set(own.map((state) => state.args[parameter]))].sort(compareArguments);
  const along = (/** @type {(text: string) => string} */ part) =>
    args.map((arg) => /** @type {[number, string]} */ ([arg, part(texts[arg])]));
  if (!args.every((arg) => PAIR.test(texts[arg]))) {
    return [axisOf(along(String), name, parameter, meaning)];
  }
  return [0, 1].map((at) => {
    const values = along((text) => PAIR.exec(text)?.[at + 1] ?? "");
    values.sort((a, b) => Number(a[1]) - Number(b[1]));
    return axisOf(values, `${name}[${at}]`, parameter);
  });
}

/** For each function, its table. */
export function gridsOfFunctions() {
  const groups = Map.groupBy(signatures.keys(), (index) =>
    signatures[index].map(([name, isFixed]) => [name, isFixed]).join(),
  );
  const grids = [...groups.values()].map((members) => new Grid(members));
  return signatures.flatMap((_, index) => grids.filter(({ members }) => members.includes(index)));
}

/**
 * The two longest axes or, where two others make a fair table, those and not the outermost loop's.
 * @param {Axis[]} axes
 * @param {number | undefined} outermost
 */
function naturalAxes(axes, outermost) {
  const longest = axes.toSorted((a, b) => b.size - a.size);
  const inner = longest.filter((axis) => axis.parameter !== outermost && axis.size >= 3);
  const pair = (inner.length >= 2 ? inner : longest).slice(0, 2);
  const [rows, columns] = pair.sort((a, b) => a.parameter - b.parameter);
  const isTall = columns && rows.labels.length > Math.max(8, 1.5 * columns.labels.length);
  return isTall ? [columns, rows] : pair;
}

/**
 * @param {Axis | undefined} axis
 * @param {import("./graph.js").State} state
 */
export function placeOn(axis, state) {
  const arg =
    axis?.parameter === FUNCTION_AXIS ? state.form.function : state.args[axis?.parameter ?? 0];
  return axis?.places.get(arg) ?? 0;
}

export class Grid {
  /** @param {number[]} members Which functions. */
  constructor(members) {
    const [index] = members;
    this.index = index;
    this.members = members;
    this.own = states.filter((state) => members.includes(state.form.function));
    /** @type {[number, string][]} */
    const names = members.map((member) => [member, data.functions[member].name]);
    this.axes = [
      axisOf(names, data.functions[index].isTable ? "table" : "function", FUNCTION_AXIS),
      ...signatures[index].flatMap((signature, at) => axesOf(this.own, signature, at)),
    ].filter((axis) => axis.size > 1);
    const shown = naturalAxes(this.axes, data.functions[index].loops[0]?.[0]);
    /** @type {Axis | undefined} */
    this.columns = shown.pop();
    /** @type {Axis | undefined} */
    this.rows = shown.pop();
    this.longestValue = this.own.reduce((most, { value }) => Math.max(most, widthOf(value)), 1);
    /** @type {Map<string, import("./graph.js").State[]> | undefined} */
    this.slices = undefined;
    /** @type {string[]} The slices on show, from left to right. */
    this.panels = [];
  }

  /** The axes that pick a slice. */
  get others() {
    return this.axes.filter((axis) => axis !== this.rows && axis !== this.columns);
  }

  /**
   * @param {"rows" | "columns"} side
   * @param {Axis} axis
   */
  setAxis(side, axis) {
    const opposite = side === "rows" ? "columns" : "rows";
    if (this[opposite] === axis) this[opposite] = this[side];
    this[side] = axis;
    this.panels = [];
    this.slices = undefined;
  }

  /**
   * A name for a state's slice, which no other slice has.
   * @param {import("./graph.js").State} state
   */
  sliceOf(state) {
    return this.others.map((axis) => placeOn(axis, state)).join();
  }

  /** @param {string} slice */
  titleOf(slice) {
    const places = slice.split(",").map(Number);
    return this.others.map(({ name, labels }, at) => `${name} = ${labels[places[at]]}`).join(", ");
  }

  /**
   * Shows a state's slice, after the one that it draws on.
   * @param {import("./graph.js").State} state
   */
  turnTo(state) {
    const own = this.sliceOf(state);
    const inputs = state.calls.filter(({ form }) => this.members.includes(form.function));
    const source = inputs.map((input) => this.sliceOf(input)).find((slice) => slice !== own);
    if (source !== undefined) this.panels = [source, own];
    else if (!this.panels.includes(own)) this.panels = [own];
  }

  /**
   * Which of the slices on show holds a state, or -1.
   * @param {import("./graph.js").State} state
   */
  panelOf(state) {
    if (!this.members.includes(state.form.function)) return -1;
    return this.axes.length > 2 ? this.panels.indexOf(this.sliceOf(state)) : 0;
  }

  /** The states of the slices on show. */
  get shown() {
    if (this.axes.length <= 2) return this.own;
    const slices = (this.slices ??= Map.groupBy(this.own, (state) => this.sliceOf(state)));
    return this.panels.flatMap((slice) => slices.get(slice) ?? []);
  }

  /**
   * The state at a place on one axis that is most like `state` on the others.
   * @param {import("./graph.js").State} state
   * @param {Axis} axis
   * @param {number} place
   */
  nearest(state, axis, place) {
    let [best, least] = [state, Infinity];
    for (const other of this.own.filter((candidate) => placeOn(axis, candidate) === place)) {
      const gaps = this.axes.map((each) => Math.abs(placeOn(each, other) - placeOn(each, state)));
      const distance = gaps.reduce((sum, gap) => sum + gap, 0);
      if (distance < least) [best, least] = [other, distance];
    }
    return best;
  }
}
