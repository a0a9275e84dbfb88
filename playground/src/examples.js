// The work that can be opened by name: the first example, the classics, and the lessons.

import { LESSONS } from "./lessons.js";

/** @typedef {import("./work.js").Work} Work */

/**
 * @typedef {object} Classic
 * @property {string} name As `subproblem list` has it.
 * @property {string} title
 * @property {string} summary
 * @property {string} pattern
 * @property {string} source
 * @property {string} call
 */

/** @type {Work} */
export const WELCOME = {
  title: "Edit distance",
  source: `"""Change anything, and the pictures follow.

>>> edits("sun", "snow")
3
>>> edits("", "ab")
2
"""


def edits(a, b, i=0, j=0):
    """The fewest edits from a[i:] to b[j:]."""
    if i == len(a):
        return len(b) - j
    if j == len(b):
        return len(a) - i
    if a[i] == b[j]:
        return edits(a, b, i + 1, j + 1)
    return 1 + min(
        edits(a, b, i + 1, j),  # Delete.
        edits(a, b, i, j + 1),  # Insert.
        edits(a, b, i + 1, j + 1),  # Change.
    )
`,
  call: 'edits("rain", "shine")',
  input: "",
  view: {},
};

/** @type {Work} */
export const BLANK = { title: "", source: "", call: "", input: "", view: {} };

/**
 * @param {string} name
 * @returns {Work | undefined}
 */
export function example(name) {
  if (name === "welcome") return WELCOME;
  if (name === "blank") return BLANK;
  const classic = CLASSICS.find((each) => each.name === name);
  return classic && { ...BLANK, title: classic.title, source: classic.source, call: classic.call };
}

/**
 * A lesson's exercise, as it starts.
 * @param {string} name
 * @returns {Work | undefined}
 */
export function exercise(name) {
  const lesson = LESSONS.find((each) => each.name === name);
  if (!lesson) return undefined;
  const { title, start: source, call, view = {} } = lesson;
  return { title, source, call, input: "", lesson: name, view };
}
