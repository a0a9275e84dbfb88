// The call tree. A large one is drawn a part at a time, around the selected call.

import { MOST_PLAIN_CALLS } from "./calls.js";
import { isExcerpt } from "./data.js";
import { BOX_HEIGHT, Diagram, boxValue, boxWidthFor } from "./diagram.js";
import { setClasses, setText, stateBox } from "./diagram.js";
import { byId, clamp, counted, grouped, html, svg } from "./dom.js";
import { choose, isSolved, selectedCall, session, shownSolution } from "./session.js";

/** @typedef {import("./calls.js").Call} Call */
/** @typedef {Map<Call, Call[]>} Part The calls to draw, each with those of its children that are. */

const MOST_CALLS_DRAWN = 400;
const CALLS_IN_A_PART = 24;
const MOST_SIBLINGS_DRAWN = 12;
const LEVEL_HEIGHTS = /** @type {const} */ ([54, 90]);
const SIBLING_GAP = 6;

/**
 * @param {import("./calls.js").CallTree} tree
 * @param {Call} focus
 * @returns {{tops: Call[], part: Part}}
 */
function partAround(tree, focus) {
  if (tree.size <= MOST_CALLS_DRAWN) {
    return { tops: tree.tops, part: new Map(tree.steps.map((call) => [call, call.children])) };
  }
  const chain = [focus.parent?.parent, focus.parent, focus].filter((call) => call !== undefined);
  const nearest = (/** @type {Call} */ { children }) => {
    const at = children.findIndex((child) => chain.includes(child));
    const start = Math.max(0, at - MOST_SIBLINGS_DRAWN / 2);
    return children.slice(start, start + MOST_SIBLINGS_DRAWN);
  };
  /** @type {Part} */
  const part = new Map();
  const pending = new Set(chain);
  for (const call of pending) {
    const children = chain.includes(call) || pending.size < CALLS_IN_A_PART ? nearest(call) : [];
    part.set(call, children);
    for (const child of children) pending.add(child);
  }
  return { tops: [chain[0]], part };
}

/**
 * Places sibling subtrees as close together as their outlines allow.
 * @param {Call[]} siblings
 * @param {Part} part
 * @param {Map<Call, number>} offsets Receives each call's distance from its parent, in boxes.
 * @returns {[left: number, right: number][]} The outline at each depth, from the parent.
 */
function packSiblings(siblings, part, offsets) {
  /** @type {[number, number][]} */
  const outline = [];
  const places = siblings.map((call) => {
    const own = [[0, 0], ...packSiblings(part.get(call) ?? [], part, offsets)];
    const needs = own.slice(0, outline.length).map(([left], depth) => outline[depth][1] + 1 - left);
    const x = Math.max(0, ...needs);
    own.forEach(([left, right], depth) => {
      outline[depth] = [outline[depth]?.[0] ?? x + left, x + right];
    });
    return x;
  });
  // Over the middle of a wide row, a parent could be out of sight of every child.
  const span = places.at(-1) ?? 0;
  const middle = span > MOST_SIBLINGS_DRAWN ? places[places.length >> 1] : span / 2;
  siblings.forEach((call, index) => offsets.set(call, places[index] - middle));
  return outline.map(([left, right]) => [left - middle, right - middle]);
}

/**
 * @param {Diagram} diagram
 * @param {{tops: Call[], part: Part}} shown
 */
function drawTree(diagram, { tops, part }) {
  const width = boxWidthFor(
    [...part.keys()].map(({ state }) => state),
    () => 1.5,
  );
  const offsets = new Map();
  const outline = packSiblings(tops, part, offsets);
  // The lines of a wide, shallow tree would otherwise lie almost flat.
  const widest = Math.max(...outline.map(([left, right]) => right - left));
  const levelHeight = clamp((widest * width) / outline.length / 4, ...LEVEL_HEIGHTS);
  /** @type {Map<Call, import("./diagram.js").Point>} */
  const centres = new Map();
  const drawn = [...part].map(([call, children]) => {
    const above = call.parent && centres.get(call.parent);
    const x = (above?.x ?? 0) + offsets.get(call) * (width + SIBLING_GAP);
    const centre = { x, y: above ? above.y + levelHeight : 0 };
    centres.set(call, centre);
    const box = stateBox(call.state, centre, width);
    box.element.addEventListener("click", () => choose(call.state, call));
    if (children.length < call.children.length) box.element.append(svg("text", { y: 29 }, ["⋯"]));
    const from = above ? `${above.x} ${above.y + BOX_HEIGHT / 2}` : `${x} ${-BOX_HEIGHT}`;
    const line = svg("path", {
      d: call.parent ? `M${from}L${x} ${centre.y - BOX_HEIGHT / 2}` : "",
    });
    return { call, line, ...box };
  });
  const leaps = svg("path", { class: "line solved chosen leap" });
  const content = [leaps, ...drawn.map(({ line }) => line), ...drawn.map(({ element }) => element)];
  diagram.show(content, [...centres.values()], width);
  return { drawn, centres, part, leaps };
}

/** @param {Call} call */
function progressOf(call) {
  if (session.timeline.mode === "loops") return isSolved(call.state) ? "solved" : "unseen";
  if (call.end <= session.time) return "solved";
  return call.start <= session.time ? "waiting" : "unseen";
}

/** @param {Call} call */
function isTaken({ state, parent }) {
  const solution = shownSolution();
  return parent ? solution?.get(parent.state)?.has(state) : solution?.has(state);
}

/**
 * Where the solution meets a memo hit, it goes on from the call that solved that state.
 * @param {ReturnType<typeof drawTree>} picture
 */
function drawLeaps({ centres, leaps }) {
  const resumed = new Set();
  const lines = [...centres].flatMap(([call, from]) => {
    const first = session.timeline.tree.firsts[call.state.id];
    const to = centres.get(first);
    if (!call.isHit || !isTaken(call) || !to || isTaken(first) || first.children.length === 0)
      return [];
    resumed.add(first);
    return [`M${from.x} ${from.y}L${to.x} ${to.y}`];
  });
  leaps.setAttribute("d", lines.join(""));
  return resumed;
}

/** @param {ReturnType<typeof drawTree>} picture */
function updateTree(picture) {
  const [{ drawn }, resumed] = [picture, drawLeaps(picture)];
  const focus = selectedCall();
  for (const { call, line, element, word, value } of drawn) {
    const { state, parent, isRepeat } = call;
    const progress = progressOf(call);
    const repeat = call.isHit ? "hit" : "again";
    const chosen = isTaken(call) && "chosen";
    const input = parent && parent === focus && "input";
    const selected = state === session.selected && (call === focus ? "selected" : "twin");
    const kind = isRepeat ? repeat : state.form.combine === "base" && "base";
    setClasses(element, [
      "box",
      progress,
      kind,
      resumed.has(call) ? "chosen" : chosen,
      input,
      selected,
    ]);
    setClasses(line, ["line", progress, chosen]);
    setText(word, isRepeat && progress !== "unseen" ? { hit: "↩ ", again: "↻ " }[repeat] : "");
    setText(value, { solved: boxValue(state), waiting: "…", unseen: "" }[progress]);
  }
}

function describeTree() {
  const { mode, tree } = session.timeline;
  const size = tree.isCut
    ? `the first ${grouped(MOST_PLAIN_CALLS)} calls`
    : counted(tree.size, "call");
  byId("tree-hint").textContent =
    `${mode === "plain" ? "no memo" : "with a memo"}: ${size}${isExcerpt ? " in this excerpt" : ""}`;
  byId("tree-legend").replaceChildren(
    mode === "plain"
      ? html("span", { class: "key again" }, ["↻ solved again"])
      : html("span", { class: "key hit" }, ["↩ memo hit"]),
    mode !== "plain" && tree.steps.some((call) => call.isRepeat && !call.isHit)
      ? html("span", { class: "key again" }, ["↻ not stored, so solved again"])
      : "",
    tree.size > MOST_CALLS_DRAWN ? "Only the calls near the selected one are drawn." : "",
  );
}

export function treeView() {
  const diagram = new Diagram("tree");
  /** @type {ReturnType<typeof drawTree> | undefined} */
  let picture;
  return () => {
    const { tree } = session.timeline;
    /** @type {Call | undefined} */
    const focus = selectedCall() ?? tree.tops[0];
    if (!focus) return;
    const children = picture?.part.get(focus);
    if (!picture || !children || (children.length === 0 && focus.children.length > 0)) {
      picture = drawTree(diagram, partAround(tree, focus));
      describeTree();
    }
    updateTree(picture);
    diagram.follow(picture.centres.get(focus));
  };
}
