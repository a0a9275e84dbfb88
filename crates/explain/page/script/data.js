// The data of one explanation, as `src/page` writes it.

import { byId } from "./dom.js";

/** @typedef {(string | number)[]} Template Text and holes: call n is n, and number n is -1 - n. */

/**
 * @typedef {object} Alternative
 * @property {number} line
 * @property {Template} formula
 * @property {Template} name What the program calls it, or else its source.
 * @property {boolean} isNamed Whether that is more than its source.
 * @property {boolean} isUsed Whether it is part of the formula, and not tested and dropped.
 */

/**
 * @typedef {{kind: "number"} | {kind: "mask"}
 *   | {kind: "place", source: string, first: number, items: string[]}} Meaning
 */

/**
 * @typedef {object} Form What many states have in common.
 * @property {number} function
 * @property {number} calls
 * @property {number} numbers
 * @property {number} line
 * @property {"base" | "max" | "min" | "sum" | "any" | "all" | "only" | "recalled" | "left out"} combine
 * @property {Template} formula
 * @property {[Template, Template]} around What stands before and after the options.
 * @property {boolean} isStored Whether the memo keeps such a state.
 * @property {Alternative[]} options
 * @property {Template[]} operations What is done to the value of each call.
 */

/**
 * @typedef {object} Packed
 * @property {[name: string, isFixed: boolean, meaning: Meaning][][]} signatures
 * @property {string[]} texts
 * @property {Form[]} forms
 * @property {number[]} states
 * @property {number[]} roots
 * @property {[state: number, parentStep: number | null][][]} solutions
 * @property {number} leftOut
 * @property {number} rootsLeftOut
 * @property {number[]} filling The cells of a loop program, in its own order.
 */

/** @typedef {{target?: string, condition: string | null, value: string, line: number}} Case */
/** @typedef {{time: string | null, space: string | null}} Cost */

/**
 * @typedef {object} Summary
 * @property {string} name
 * @property {boolean} isTable
 * @property {string[]} remarks
 * @property {number} recalledStates
 * @property {number} line
 * @property {string | null} meaning
 * @property {string} pattern
 * @property {string} idea
 * @property {string[]} state
 * @property {string} head
 * @property {[Case, isBase: boolean][]} cases
 * @property {number} states
 * @property {number} callsWithMemo
 * @property {string | null} callsWithoutMemo
 * @property {[label: string, times: string][]} mostRepeated
 * @property {{brute_force: Cost, memoized: Cost, bottom_up: Cost, note: string | null}} complexity
 * @property {{description: string, window: number | null} | null} order
 * @property {[parameter: number, rises: boolean][]} loops
 * @property {string} strategy
 * @property {string | null} reason
 */

/**
 * @typedef {object} Layout
 * @property {[x: number, layer: number][]} states A state is 100 wide.
 * @property {[caller: number, callee: number, bends: number[]][]} edges
 */

/**
 * @typedef {object} Data
 * @property {string} file
 * @property {string} source
 * @property {string} call
 * @property {string} value
 * @property {{line: number, message: string}[]} warnings
 * @property {Summary[]} functions
 * @property {Packed} graph
 * @property {Layout | null} layout
 * @property {string[][][]} written The rows of each solution.
 * @property {string} nothing_ran
 */

/** @type {Data} */
export const data = JSON.parse(byId("data").textContent);

/** Whether the page holds only a part of the run. */
export const isExcerpt = data.graph.leftOut + data.graph.rootsLeftOut > 0;
