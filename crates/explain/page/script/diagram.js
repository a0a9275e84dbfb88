// What the pictures share: the buttons to zoom and enlarge, and drawings of boxes and lines.

import { button, byId, clamp, html, reveal, svg } from "./dom.js";
import { labelOf, shortLabelOf, valueIn } from "./graph.js";
import { widthOf } from "./labels.js";

export const BOX_HEIGHT = 36;
export const LETTER_WIDTH = 7;
const MOST_VALUE_LETTERS = 7;
/** A drawing scrolls rather than shrink its text below this. */
export const LEAST_FITTED_SCALE = 0.72;
const ZOOM_STEP = 1.4;
const WHEEL_NOTCH = 100;

/** @typedef {{x: number, y: number}} Point */

/**
 * Zooms by the wheel and by two fingers. A trackpad's pinch arrives as the wheel with Ctrl.
 * @param {HTMLElement} pane
 * @param {(factor: number) => void} zoom
 * @param {() => boolean} isMap
 */
function addGestures(pane, zoom, isMap) {
  const turn = (/** @type {WheelEvent} */ event) => {
    if (event.deltaY === 0 || event.shiftKey || !(event.ctrlKey || isMap())) return;
    event.preventDefault();
    zoom(ZOOM_STEP ** clamp(-event.deltaY / WHEEL_NOTCH, -1, 1));
  };
  let spread = 0;
  const pinch = (/** @type {TouchEvent} */ event) => {
    const [[a, b], before] = [event.touches, spread];
    spread = b ? Math.hypot(a.clientX - b.clientX, a.clientY - b.clientY) : 0;
    if (!before || !spread) return;
    event.preventDefault();
    zoom(spread / before);
  };
  pane.addEventListener("wheel", turn, { passive: false });
  pane.addEventListener("touchmove", pinch, { passive: false });
  pane.addEventListener("touchend", () => (spread = 0));
}

/**
 * @param {string} name Which picture.
 * @param {(factor: number) => void} zoom Zooms by a factor, where 0 goes back to the start.
 * @param {() => boolean} isMap Whether the wheel zooms without Ctrl.
 */
export function addTools(name, zoom, isMap = () => false) {
  addGestures(byId(name), zoom, isMap);
  const pane = byId(`${name}-pane`);
  const tool = (/** @type {string} */ text) => ({ "aria-label": text, title: text });
  const toggle = () => {
    enlarge.ariaPressed = String(pane.classList.toggle("enlarged"));
  };
  const enlarge = button("⤢", toggle, { ...tool(`Enlarge the ${name}`), class: "enlarge" });
  const tools = html("span", { class: "tools" }, [
    button("−", () => zoom(1 / ZOOM_STEP), tool(`Zoom out of the ${name}`)),
    button("+", () => zoom(ZOOM_STEP), tool(`Zoom into the ${name}`)),
    button("⟲", () => zoom(0), tool(`Reset the zoom of the ${name}`)),
    enlarge,
  ]);
  pane.querySelector(".bar")?.append(tools);
}

/**
 * A width in which every one of these states fits.
 * @param {import("./graph.js").State[]} shown
 * @param {(state: import("./graph.js").State) => number} extraLetters What stands beside the value.
 */
export function boxWidthFor(shown, extraLetters) {
  const letters = shown.map((state) =>
    Math.max(widthOf(shortLabelOf(state)), widthOf(boxValue(state)) * 1.1 + extraLetters(state)),
  );
  return Math.max(4, ...letters) * LETTER_WIDTH + 10;
}

/** @param {import("./graph.js").State} state */
export function boxValue(state) {
  return valueIn(state, Math.max(MOST_VALUE_LETTERS, shortLabelOf(state).length - 4));
}

/**
 * A state's box, centred on a point. Its second line is a word and then a value.
 * @param {import("./graph.js").State} state
 * @param {Point} centre
 * @param {number} width
 */
export function stateBox(state, { x, y }, width) {
  const [word, value] = [svg("tspan", { class: "word" }), svg("tspan", { class: "value" })];
  const rx = state.form.combine === "base" ? 0 : 9;
  const element = svg("g", { transform: `translate(${x} ${y})` }, [
    svg("title", {}, [labelOf(state)]),
    svg("rect", { x: -width / 2, y: -BOX_HEIGHT / 2, width, height: BOX_HEIGHT, rx }),
    svg("text", { y: -4, class: "name" }, [shortLabelOf(state)]),
    svg("text", { y: 12 }, [word, value]),
  ]);

  return { element, word, value };
}

/**
 * Even a write of the same value would have the element laid out again.
 * @param {Element} element
 * @param {string} name
 * @param {string} value
 */
function setAttribute(element, name, value) {
  if (element.getAttribute(name) !== value) element.setAttribute(name, value);
}

/**
 * @param {Element} element
 * @param {(string | false | undefined)[]} names
 */
export function setClasses(element, names) {
  setAttribute(element, "class", names.filter(Boolean).join(" "));
}

/**
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** A drawing in a pane that scrolls. */
export class Diagram {
  /** @param {string} name */
  constructor(name) {
    this.pane = byId(name);
    this.drawing = svg("svg", { role: "img", "aria-label": `The ${name} of states` });
    this.bounds = { x: 0, y: 0, width: 1, height: 1 };
    this.zoom = 1;
    this.scale = 1;
    /** @type {Point | undefined} */
    this.focus = undefined;
    this.pane.append(this.drawing);
    // A finger already drags the pane, and a mouse should too.
    this.pane.addEventListener("mousemove", ({ buttons, movementX, movementY, target }) => {
      if (buttons === 1 && target !== this.pane) this.pane.scrollBy(-movementX, -movementY);
    });
    new ResizeObserver(() => this.fit()).observe(this.pane);
    addTools(name, (factor) => {
      this.zoom = clamp(this.zoom * factor || 1, 0.05, 4);
      this.fit();
    });
  }

  /**
   * @param {Element[]} content
   * @param {Point[]} points The centres of the boxes, and the bends of the lines.
   * @param {number} boxWidth
   */
  show(content, points, boxWidth) {
    const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const [x, y] = [Math.min(...xs) - boxWidth / 2 - 14, Math.min(...ys) - BOX_HEIGHT / 2 - 12];
    const width = Math.max(...xs) + boxWidth / 2 + 14 - x;
    const height = Math.max(...ys) + BOX_HEIGHT / 2 + 16 - y;
    this.bounds = { x, y, width, height };
    this.drawing.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    this.focus = undefined;
    // Text is laid out anew at each scale, so the scale comes first.
    this.fit();
    this.drawing.replaceChildren(...content);
  }

  fit() {
    const { width, height } = this.bounds;
    const fitted = Math.min(this.pane.offsetWidth / width, this.pane.offsetHeight / height) * 0.99;
    this.scale = clamp(fitted, LEAST_FITTED_SCALE, 1.25) * this.zoom;
    setAttribute(this.drawing, "width", String(width * this.scale));
    setAttribute(this.drawing, "height", String(height * this.scale));
    this.scrollToFocus();
  }

  /** @param {Point | undefined} point */
  follow(point) {
    if (point === this.focus) return;
    this.focus = point;
    this.scrollToFocus();
  }

  scrollToFocus() {
    if (!this.focus) return;
    const [width, height] = [this.pane.clientWidth / 2, this.pane.clientHeight / 2];
    const x = (this.focus.x - this.bounds.x) * this.scale - width / 2;
    const y = (this.focus.y - this.bounds.y) * this.scale - height / 2;
    reveal(this.pane, { x, y, width, height });
  }
}
