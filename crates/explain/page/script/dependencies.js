// The dependency graph. An arrow from A to B means that A is solved before B.

import { data } from "./data.js";
import { BOX_HEIGHT, Diagram, LEAST_FITTED_SCALE, boxValue, boxWidthFor } from "./diagram.js";
import { LETTER_WIDTH, setClasses, setText, stateBox } from "./diagram.js";
import { byId, clamp, clipped, grouped, svg } from "./dom.js";
import { fillIn, operationOn } from "./formula.js";
import { callersOf, inputsOf, states } from "./graph.js";
import { widthOf } from "./labels.js";
import { choose, isSolved, session, shownSolution, statusOf } from "./session.js";

/**
 * @typedef {object} Plan
 * @property {Map<import("./graph.js").State, [x: number, layer: number]>} places
 * @property {import("./data.js").Layout["edges"]} edges
 */

/**
 * @typedef {object} Frame The lengths of a drawing whose arrows run upwards, or else to the right.
 * @property {boolean} isSideways
 * @property {number} breadth A box's size across the arrows.
 * @property {number} depth Its size along them.
 * @property {number} pitch From one layer to the next.
 */
/** @typedef {[across: number, along: number]} Spot A place in a frame. */

const UPWARD_GAP = 48;
const SIDEWAYS_GAP = 104;
const MOST_LABEL_LETTERS = 16;
const LABEL_HEIGHT = 13;
/** Shares of a stretch of an edge. Between two layers, they leave room for three rows of labels. */
const LABEL_STOPS = [0.5, 0.22, 0.78];
const MOST_COMBINATION_LETTERS = 8;
const MOST_NEIGHBOURS = 12;
/** With more edges than this, only those of the selected state and the solution keep a label. */
const MOST_LABELLED_EDGES = 80;

/**
 * A state between its callers and its inputs, for a graph that is too large to draw whole.
 * @param {import("./graph.js").State} state
 * @returns {Plan}
 */
function neighbourhood(state) {
  const callers = callersOf(state).slice(0, MOST_NEIGHBOURS);
  const inputs = inputsOf(state).slice(0, MOST_NEIGHBOURS);
  /** @type {Plan} */
  const plan = { places: new Map(), edges: [] };
  [callers, [state], inputs].forEach((row, layer) => {
    row.forEach((member, at) =>
      plan.places.set(member, [(at - (row.length - 1) / 2) * 115, layer]),
    );
  });
  for (const caller of callers) plan.edges.push([caller.id, state.id, []]);
  for (const input of inputs) plan.edges.push([state.id, input.id, []]);
  return plan;
}

/**
 * The direction in which the drawing best fits its pane.
 * @param {Plan} plan
 * @param {number} width Of a box.
 * @param {HTMLElement} pane
 * @returns {Frame}
 */
function frameFor(plan, width, { clientWidth, clientHeight }) {
  const places = [...plan.places.values()];
  const xs = places.map(([x]) => x / 100);
  const boxesAcross = Math.max(...xs) - Math.min(...xs) + 1;
  const layers = Math.max(...places.map(([, layer]) => layer)) + 1;
  const upward = {
    isSideways: false,
    breadth: width,
    depth: BOX_HEIGHT,
    pitch: BOX_HEIGHT + UPWARD_GAP,
  };
  const sideways = {
    isSideways: true,
    breadth: BOX_HEIGHT,
    depth: width,
    pitch: width + SIDEWAYS_GAP,
  };
  const fit = (/** @type {Frame} */ frame, /** @type {number[]} */ [across, along]) =>
    Math.min(
      across / (boxesAcross * frame.breadth),
      along / (layers * frame.pitch),
      LEAST_FITTED_SCALE,
    );
  const isWide =
    fit(sideways, [clientHeight, clientWidth]) > fit(upward, [clientWidth, clientHeight]);
  return isWide ? sideways : upward;
}

/**
 * @param {Frame} frame
 * @param {Spot} spot
 */
function pointAt({ isSideways }, [across, along]) {
  return isSideways ? { x: -along, y: across } : { x: across, y: along };
}

/**
 * A smooth line through the spots, with an arrowhead at the last.
 * @param {Frame} frame
 * @param {Spot[]} spots
 */
function arrowThrough(frame, spots) {
  const at = (/** @type {number} */ across, /** @type {number} */ along) =>
    Object.values(pointAt(frame, [across, along])).join();
  const [tipAcross, tip] = spots[spots.length - 1];
  const curves = spots.slice(1).map(([across, along], index) => {
    const [fromAcross, from] = spots[index];
    const [middle, end] = [(from + along) / 2, along === tip ? tip + 6 : along];
    return `C${at(fromAcross, middle)} ${at(across, middle)} ${at(across, end)}`;
  });
  const head = [at(tipAcross, tip), at(tipAcross - 4, tip + 8), at(tipAcross + 4, tip + 8)];
  return svg("g", {}, [
    svg("path", { d: `M${at(...spots[0])}${curves.join("")}` }),
    svg("polygon", { points: head.join(" ") }),
  ]);
}

/**
 * The course of an edge, which runs straight past the boxes of each layer that it crosses.
 * @param {Frame} frame
 * @param {Spot} from
 * @param {number[]} bends From the caller's side.
 * @param {Spot} to
 * @returns {Spot[]}
 */
function route({ breadth, depth, pitch }, from, bends, to) {
  const port = (/** @type {number} */ across, /** @type {number} */ towards) =>
    across + clamp((towards - across) / 6, -breadth * 0.36, breadth * 0.36);
  const between = bends.flatMap((across, index) => {
    const along = to[1] + (index + 1) * pitch;
    return [-depth / 2, depth / 2].map((end) => /** @type {Spot} */ ([across, along + end]));
  });
  return [
    [port(from[0], bends.at(-1) ?? to[0]), from[1] - depth / 2],
    ...between.reverse(),
    [port(to[0], bends[0] ?? from[0]), to[1] + depth / 2],
  ];
}

/**
 * The places along an edge for its label, the nearest to the caller's layer first.
 * @param {Frame} frame
 * @param {Spot[]} spots
 */
function labelPlaces(frame, spots) {
  const stretches = spots.slice(1).map((to, index) => [spots[index], to]);
  return stretches.reverse().flatMap(([from, to]) =>
    LABEL_STOPS.map((along) => {
      const across = along * along * (3 - 2 * along);
      return pointAt(frame, [
        from[0] + (to[0] - from[0]) * across,
        from[1] + (to[1] - from[1]) * along,
      ]);
    }),
  );
}

/**
 * An edge's text, and half its width with a margin. Its spaces are narrow.
 * @param {import("./graph.js").State} caller
 * @param {import("./graph.js").State} input
 */
function edgeLabel(caller, input) {
  const text = clipped(operationOn(caller, input), MOST_LABEL_LETTERS);
  return { text, reach: ((widthOf(text) - text.split(" ").length / 2 + 1) * LETTER_WIDTH) / 2 };
}

/**
 * Puts each label at the first of its places that is free. One that has none is left out.
 * @param {ReturnType<typeof drawGraph>["edges"]} edges The most important first.
 */
function placeLabels(edges) {
  /** @type {{x: number, y: number, reach: number}[]} */
  const taken = [];
  for (const { caller, input, label, places } of edges) {
    const { text, reach } = edgeLabel(caller, input);
    const place = places.find(({ x, y }) =>
      taken.every(
        (other) =>
          Math.abs(other.x - x) > other.reach + reach || Math.abs(other.y - y) > LABEL_HEIGHT,
      ),
    );
    setText(label, place ? text : "");
    if (!place || !text) continue;
    taken.push({ ...place, reach });
    label.setAttribute("x", String(place.x));
    label.setAttribute("y", String(place.y + 4));
  }
}

/**
 * What a state does with its inputs, such as `max` or `1+min`.
 * @param {import("./graph.js").State} state
 */
function combinationOf(state) {
  const { combine, around } = state.form;
  if (["only", "base", "recalled", "left out"].includes(combine)) return "";
  const whole = fillIn(state, [...around[0], combine, ...around[1]], () => "…").join("");
  const brief = whole.replaceAll(" ", "").replace(`(${combine})`, combine);
  return `${brief.length <= MOST_COMBINATION_LETTERS ? brief : `${combine}…`} `;
}

/**
 * @param {Diagram} diagram
 * @param {Plan} plan
 */
function drawGraph(diagram, plan) {
  const width = boxWidthFor([...plan.places.keys()], (state) => combinationOf(state).length);
  const frame = frameFor(plan, width, diagram.pane);
  const unit = frame.breadth / 100;
  /** @type {Spot[]} */
  const spots = [];
  const boxes = [...plan.places].map(([state, [x, layer]]) => {
    spots[state.id] = [x * unit, layer * frame.pitch];
    const centre = pointAt(frame, spots[state.id]);
    const box = stateBox(state, centre, width);
    box.element.addEventListener("click", () => choose(state));
    return { state, centre, ...box };
  });
  const edges = plan.edges.map(([caller, input, bends]) => {
    const course = route(
      frame,
      spots[input],
      bends.map((x) => x * unit),
      spots[caller],
    );
    const [label, places] = [svg("text"), labelPlaces(frame, course)];
    const element = arrowThrough(frame, course);
    return { caller: states[caller], input: states[input], course, element, label, places };
  });
  const bends = edges.flatMap(({ course }) => course.slice(1, -1));
  diagram.show(
    [...[...edges, ...boxes].map(({ element }) => element), ...edges.map(({ label }) => label)],
    [...boxes.map(({ centre }) => centre), ...bends.map((spot) => pointAt(frame, spot))],
    Math.max(width, ...edges.map(({ caller, input }) => 2 * edgeLabel(caller, input).reach)),
  );
  return { boxes, edges };
}

/** @param {ReturnType<typeof drawGraph>} picture */
function updateGraph({ boxes, edges }) {
  const solution = shownSolution();
  for (const { state, element, word, value } of boxes) {
    const { combine } = state.form;
    setClasses(element, [
      "box",
      statusOf(state),
      combine === "base" && "base",
      solution?.has(state) && "chosen",
      session.inputs.has(state) && "input",
      state === session.selected && "selected",
    ]);
    setText(word, combinationOf(state));
    setText(value, isSolved(state) ? boxValue(state) : "");
  }
  /** @type {(typeof edges)[]} Those of the selected state, of the solution, and the rest. */
  const ranks = [[], [], []];
  for (const edge of edges) {
    const { caller, input, element, label } = edge;
    const chosen = solution?.get(caller)?.has(input) && "chosen";
    const incoming = caller === session.selected && "input";
    const marks = [isSolved(caller) ? "solved" : "unseen", chosen, incoming];
    const isLabelled = edges.length <= MOST_LABELLED_EDGES || chosen || incoming;
    setClasses(element, ["line", ...marks]);
    setClasses(label, ["operation", ...marks]);
    if (isLabelled) ranks[incoming ? 0 : chosen ? 1 : 2].push(edge);
    else setText(label, "");
  }
  placeLabels(ranks.flat());
}

/** @param {import("./graph.js").State} state */
function describeNeighbourhood(state) {
  const rows = [callersOf(state), inputsOf(state)];
  const hidden = rows.reduce((sum, row) => sum + Math.max(0, row.length - MOST_NEIGHBOURS), 0);
  const rest = hidden > 0 ? `, less ${grouped(hidden)}` : "";
  return `Only the selected state's neighbours are drawn${rest}.`;
}

export function graphView() {
  const diagram = new Diagram("graph");
  const whole =
    data.layout &&
    drawGraph(diagram, {
      places: new Map(data.layout.states.map((place, id) => [states[id], place])),
      edges: data.layout.edges,
    });
  return () => {
    const state = session.selected;
    const picture = whole ?? drawGraph(diagram, neighbourhood(state));
    const note = whole ? "" : describeNeighbourhood(state);
    setText(byId("graph-legend"), `A → B: A is solved before B. ${note}`);
    updateGraph(picture);
    diagram.follow(picture.boxes.find((box) => box.state === state)?.centre);
  };
}
