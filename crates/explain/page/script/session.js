// What the reader is looking at. Every view draws itself from this, which is what links them.

import { data, isExcerpt } from "./data.js";
import { clamp } from "./dom.js";
import { roots, solutionOf, states } from "./graph.js";
import { timelineOf } from "./timeline.js";

/**
 * @typedef {object} Question
 * @property {import("./graph.js").State} state
 * @property {"inputs" | "value" | "done"} stage
 * @property {Set<import("./graph.js").State>} picked
 */

function opening() {
  const timeline = timelineOf(data.graph.filling.length > 0 ? "loops" : "memo");
  const solution = solutionOf(0);
  const [selected = roots.at(-1) ?? states[0]] = solution.keys();
  return {
    timeline,
    time: timeline.steps.length,
    selected,
    /** The selected state's inputs or, in a quiz, those that the reader has picked. */
    inputs: new Set(selected?.calls),
    solution,
    /** @type {Question | undefined} */
    question: undefined,
    /** @type {import("./calls.js").Call | undefined} The call that was clicked in the tree. */
    call: undefined,
  };
}

export const session = opening();

/** @type {(() => void)[]} */
const views = [];

/** @param {() => void} draw */
export function addView(draw) {
  views.push(draw);
}

export function redraw() {
  session.inputs = session.question?.picked ?? new Set(session.selected.calls);
  for (const draw of views) draw();
}

/** @param {number} time */
export function seek(time) {
  const { steps } = session.timeline;
  session.question = undefined;
  session.call = undefined;
  session.time = clamp(time, 0, steps.length);
  session.selected = steps[Math.max(session.time - 1, 0)] ?? session.selected;
  redraw();
}

/** @param {import("./timeline.js").Mode} mode */
export function setMode(mode) {
  const [wasAtEnd, wasSolved] = [isAtEnd(), isSolved(session.selected)];
  session.timeline = timelineOf(mode);
  session.call = undefined;
  const { steps, askedAt, solvedAt, tree } = session.timeline;
  if (wasAtEnd && !tree.isCut) {
    session.time = steps.length;
    session.question = undefined;
    redraw();
  } else {
    // A state that is still waiting has no place in the loops, short of the step that solves it.
    const begun = mode === "loops" ? 0 : askedAt[session.selected.id];
    const time = wasSolved ? solvedAt[session.selected.id] : begun;
    seek(session.time > 0 && time < Infinity ? time : 0);
  }
}

/**
 * What a click on a state does in any view: it selects it or, in a quiz, picks it as an input.
 * @param {import("./graph.js").State} state
 * @param {import("./calls.js").Call} [call] Which of its calls.
 */
export function choose(state, call) {
  const { question } = session;
  if (!question) {
    session.selected = state;
    session.call = call;
  } else if (question.stage === "inputs" && isSolved(state) && !question.picked.delete(state)) {
    question.picked.add(state);
  }
  redraw();
}

export function isAtEnd() {
  return session.time === session.timeline.steps.length;
}

/** @param {import("./graph.js").State} state */
export function isSolved(state) {
  // The value of a state that no call leads to, in a graph with parts left out, is known anyway.
  const isApart = isExcerpt && isAtEnd() && !session.timeline.tree.isCut;
  return session.timeline.solvedAt[state.id] <= session.time || isApart;
}

/**
 * @param {import("./graph.js").State} state
 * @returns {"unseen" | "waiting" | "solved" | "dropped"}
 */
export function statusOf(state) {
  const { timeline, time } = session;
  if (!isSolved(state)) return timeline.askedAt[state.id] <= time ? "waiting" : "unseen";
  return timeline.droppedAt[state.id] <= time && !isAtEnd() ? "dropped" : "solved";
}

/** The solution to highlight. It is traced back from the answer, so it appears only at the end. */
export function shownSolution() {
  const isKnown = isAtEnd() && !session.question && !session.timeline.tree.isCut;
  return isKnown ? session.solution : undefined;
}

/** The selected state's call that was clicked, or that the timeline is at, or else its first. */
export function selectedCall() {
  const { timeline, time, selected } = session;
  const call =
    session.call ?? (timeline.mode === "loops" ? undefined : timeline.tree.steps[time - 1]);
  return call?.state === selected ? call : timeline.tree.firsts[selected.id];
}
