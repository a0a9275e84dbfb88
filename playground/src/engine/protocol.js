// What the engine is asked, and what it replies. `crates/playground/src/jobs.rs` is the other side.

/** @typedef {{source: string, call: string, input: string}} Subject An empty call runs a script. */

/**
 * @typedef {object} Fault
 * @property {string} kind One of the library's `ErrorKind`, or `TooDeep`.
 * @property {string} message
 * @property {string | null} [state] The state that was being solved.
 * @property {string | null} [hint]
 * @property {{isInCall: boolean, line: number, column: number, text: string} | null} [place]
 */

/** @typedef {{repr: string, recurrences: string[], solutions: string}} Ran */
/** @typedef {{kind: string, line: number, message: string}} Warning */
/** @typedef {Ran & {isEmpty: boolean, text: string, html: string, warnings: Warning[]}} Explained */

/**
 * @typedef {object} Tested
 * @property {number} line
 * @property {string} source
 * @property {string} expected
 * @property {string} actual
 * @property {Fault | null} error
 * @property {boolean} passed
 */

/**
 * @typedef {object} Jobs The settings and the result of each job.
 * @property {[{}, Ran]} run
 * @property {[{solutions: number}, Explained]} explain
 * @property {[{limit: number}, Ran]} solutions
 * @property {[{limit: number}, Ran]} best
 * @property {[{limit: number, seed: number}, Ran]} sample
 * @property {[{}, Ran]} count
 * @property {[{isFull: boolean}, string]} bottomUp
 * @property {[{}, Tested[]]} test
 */

/** @typedef {Subject & {job: object, seconds: number, megabytes: number}} Request */

/**
 * @template Result
 * @typedef {{printed: string, isPrintedCut: boolean}
 *   & ({result: Result, error?: undefined} | {result?: undefined, error: Fault})} Reply
 */

/**
 * The reply for a run that could not make one itself.
 * @param {string} kind
 * @param {string} message
 * @returns {Reply<never>}
 */
export function failure(kind, message) {
  return { error: { kind, message }, printed: "", isPrintedCut: false };
}
