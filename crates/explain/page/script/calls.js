// The tree of calls that the recursion makes, with a memo or without.

import { roots, states } from "./graph.js";

/** Plain recursion can make more calls than there are atoms, so only its start is unfolded. */
export const MOST_PLAIN_CALLS = 20_000;

/**
 * @typedef {object} Call
 * @property {import("./graph.js").State} state
 * @property {Call | undefined} parent
 * @property {Call[]} children
 * @property {boolean} isRepeat Whether the state was solved before.
 * @property {boolean} isHit Whether the memo answers it.
 * @property {number} start The step at which it is made, from 1.
 * @property {number} end The step at which it returns. That is `start` if it makes no call.
 */

/**
 * @typedef {object} CallTree
 * @property {Call[]} tops
 * @property {Call[]} steps The call that is made, or returns, at each step.
 * @property {Call[]} firsts The first call of each state.
 * @property {number} size
 * @property {boolean} isCut Whether the recursion goes on after the last step.
 */

/**
 * @param {boolean} hasMemo
 * @returns {CallTree}
 */
export function unfold(hasMemo) {
  /** @type {CallTree} */
  const tree = { tops: [], steps: [], firsts: new Array(states.length), size: 0, isCut: false };
  /** @type {Call | undefined} */
  let parent;
  let solvedAgain = 0;
  for (;;) {
    const siblings = parent?.children ?? tree.tops;
    /** @type {import("./graph.js").State | undefined} */
    const state = (parent?.state.calls ?? roots)[siblings.length];
    if (!state) {
      if (!parent) return tree;
      parent.end = tree.steps.push(parent);
      parent = parent.parent;
      continue;
    }
    if ((hasMemo ? solvedAgain : tree.size) === MOST_PLAIN_CALLS) return { ...tree, isCut: true };
    const [isRepeat, start] = [state.id in tree.firsts, tree.steps.length + 1];
    const isHit = hasMemo && isRepeat && state.form.isStored;
    const isLeaf = state.calls.length === 0 || isHit;
    solvedAgain += Number(isRepeat && !isHit && !isLeaf);
    /** @type {Call} */
    const call = {
      state,
      parent,
      children: [],
      isRepeat,
      isHit,
      start,
      end: isLeaf ? start : Infinity,
    };
    tree.firsts[state.id] ??= call;
    tree.size += 1;
    tree.steps.push(call);
    siblings.push(call);
    if (!isLeaf) parent = call;
  }
}
