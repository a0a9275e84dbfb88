// A piece of work: what a link carries, and what is saved. docs/playground.md gives the format.
//
// Both come from outside, so everything is read through `readWork`. A field may be added to
// version 1 if a reader can do without it. Any other change needs a new version, and a reader for each.

export const VERSION = 1;

export const TABS = /** @type {const} */ ([
  "pictures",
  "explanation",
  "solutions",
  "tests",
  "bottom-up",
  "output",
]);
const ORDERS = /** @type {const} */ (["plain", "memo", "loops"]);
const PICTURES = /** @type {const} */ (["table", "tree", "graph"]);
const LISTINGS = /** @type {const} */ (["solutions", "best", "sample"]);
const LONGEST_TITLE = 80;

/** @typedef {(typeof TABS)[number]} Tab */

/**
 * @typedef {object} Sight What the pictures show. Whatever is missing is as the page opens.
 * @property {(typeof ORDERS)[number]} [order]
 * @property {number} [step] Missing at the end of the timeline.
 * @property {string} [state] The selected state, as a call.
 * @property {number} [solution] The highlighted one, from 0.
 * @property {(typeof PICTURES)[number]} [enlarged]
 */

/**
 * @typedef {Sight & {tab?: Tab, listing?: (typeof LISTINGS)[number], seed?: number,
 *   fullTable?: boolean}} View
 */

/**
 * @typedef {object} Work
 * @property {string} title
 * @property {string} source
 * @property {string} call
 * @property {string} input
 * @property {string} [lesson] The lesson whose exercise it answers.
 * @property {View} view
 */

/** @param {unknown} value */
export function fieldsOf(value) {
  return /** @type {Record<string, unknown>} */ (typeof value === "object" && value ? value : {});
}

/** @param {unknown} value */
function text(value) {
  return typeof value === "string" ? value : undefined;
}

/** @param {unknown} value */
function natural(value) {
  return Number.isSafeInteger(value) && Number(value) >= 0 ? Number(value) : undefined;
}

/**
 * @template Choice
 * @param {readonly Choice[]} choices
 * @param {unknown} value
 */
function oneOf(choices, value) {
  return choices.find((choice) => choice === value);
}

/**
 * @param {unknown} value
 * @returns {Sight}
 */
export function readSight(value) {
  const fields = fieldsOf(value);
  return {
    order: oneOf(ORDERS, fields.order),
    step: natural(fields.step),
    state: text(fields.state),
    solution: natural(fields.solution),
    enlarged: oneOf(PICTURES, fields.enlarged),
  };
}

/**
 * Gives nothing unless the value holds a program.
 * @param {unknown} value
 * @returns {Work | undefined}
 */
export function readWork(value) {
  const fields = fieldsOf(value);
  if (typeof fields.source !== "string") return undefined;
  const view = fieldsOf(fields.view);
  return {
    title: text(fields.title)?.slice(0, LONGEST_TITLE) ?? "",
    source: fields.source.replace(/\r\n?/g, "\n"),
    call: text(fields.call)?.replace(/[\r\n]+/g, " ") ?? "",
    input: text(fields.input)?.replace(/\r\n?/g, "\n") ?? "",
    lesson: text(fields.lesson),
    view: {
      ...readSight(view),
      tab: oneOf(TABS, view.tab),
      listing: oneOf(LISTINGS, view.listing),
      seed: natural(view.seed),
      fullTable: view.fullTable === true || undefined,
    },
  };
}

/**
 * Its title, or else the name of its first function.
 * @param {Work} work
 */
export function nameOf({ title, source }) {
  return title || (source.match(/^[ \t]*def +([^\s(]{1,80})/m)?.[1] ?? "Untitled");
}
