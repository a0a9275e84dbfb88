// Paints the part of a table that is in view. A canvas copes with a hundred thousand cells.

import { isExcerpt } from "./data.js";
import { clamp, clipped } from "./dom.js";
import { valueIn } from "./graph.js";
import { widthOf } from "./labels.js";
import { isSolved, session, shownSolution, statusOf } from "./session.js";
import { shadedMap } from "./shading.js";

const INKS = /** @type {const} */ ([
  "pane",
  "text",
  "faint",
  "rule",
  "solved",
  "base",
  "waiting",
  "waiting-line",
  "input",
  "input-line",
  "chosen",
  "chosen-line",
  "accent",
  "mono",
]);
/** Cells smaller than this have no text and no outline. */
const SMALLEST_DETAILED_CELL = 15;
const MOST_ARROWS = 12;
const MOST_ARROWS_ACROSS_SLICES = 4;

export class Painter {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {import("./geometry.js").Geometry} geometry
   * @param {HTMLElement} pane
   */
  constructor(pen, geometry, pane) {
    const style = getComputedStyle(pane);
    const inks = INKS.map((name) => [name, style.getPropertyValue(`--${name}`)]);
    this.ink = /** @type {Record<typeof INKS[number], string>} */ (Object.fromEntries(inks));
    this.pen = pen;
    this.geometry = geometry;
    this.view = new DOMRect(pane.scrollLeft, pane.scrollTop, pane.clientWidth, pane.clientHeight);
    this.isDetailed = Math.min(geometry.width, geometry.height) >= SMALLEST_DETAILED_CELL;
    this.fontSize = clamp(geometry.height * 0.45, 9, geometry.width > 40 ? 14 : 12);
    const [first, last] = [
      geometry.cellAt(this.view.left, this.view.top),
      geometry.cellAt(this.view.right, this.view.bottom),
    ];
    this.rows = indexesBetween(first.row, last.row, geometry.rows);
    this.columns = indexesBetween(first.column, last.column, geometry.columns);
  }

  /** @param {import("./graph.js").State[]} shown */
  paint(shown) {
    const { pen, view, geometry } = this;
    pen.translate(-view.x, -view.y);
    pen.textAlign = "center";
    pen.textBaseline = "middle";
    if (this.isDetailed) {
      const visible = shown.filter((state) => this.isInView(state));
      this.emptyCells();
      for (const state of visible) this.cell(state);
      this.links();
      for (const state of visible) this.value(state);
    } else {
      this.map(shown);
      this.links();
    }
    this.cursor();
    if (geometry.isWrapped) this.wrappedLabels();
    else this.headers();
  }

  /** @param {import("./graph.js").State} state */
  isInView(state) {
    const { geometry, view } = this;
    const { x, y } = geometry.cornerOf(state);
    const isAcross = x + geometry.width > view.left && x < view.right;
    return isAcross && y + geometry.height > view.top && y < view.bottom;
  }

  /** A dot for each cell, which stays where the recursion never comes. An excerpt can't tell. */
  emptyCells() {
    const { pen, geometry } = this;
    const count = geometry.grid.columns?.labels.length ?? 1;
    pen.fillStyle = this.ink.rule;
    for (const row of this.rows) {
      for (const column of this.columns) {
        if (geometry.isWrapped && row * geometry.columns + column >= count) return;
        if (column % geometry.period === count) continue;
        const { x, y } = geometry.corner(row, column);
        if (isExcerpt) this.label("?", x + geometry.width / 2, y + geometry.height / 2);
        else pen.fillRect(x + geometry.width / 2 - 1.5, y + geometry.height / 2 - 1.5, 3, 3);
      }
    }
  }

  /**
   * @param {import("./graph.js").State} state
   * @returns {{fill: string, line?: string, weight?: number, dash?: number[]}}
   */
  lookOf(state) {
    const { ink } = this;
    const status = statusOf(state);
    const isBase = state.form.combine === "base";
    const fill = status === "solved" ? (isBase ? ink.base : ink.solved) : ink.pane;
    if (shownSolution()?.has(state))
      return { fill: ink.chosen, line: ink["chosen-line"], weight: 2 };
    if (session.inputs.has(state)) {
      return { fill: isSolved(state) ? ink.input : fill, line: ink["input-line"], weight: 2 };
    }
    if (status === "waiting") return { fill: ink.waiting, line: ink["waiting-line"], dash: [4, 3] };
    if (status === "solved") return { fill, line: isBase ? ink.faint : undefined };
    return { fill, line: ink.rule, dash: status === "dropped" ? [2, 3] : [] };
  }

  /** @param {import("./graph.js").State} state */
  cell(state) {
    const { pen, geometry } = this;
    const { x, y } = geometry.cornerOf(state);
    const { fill, line, weight = 1, dash = [] } = this.lookOf(state);
    const radius = state.form.combine === "base" ? 0 : 6;
    pen.beginPath();
    pen.roundRect(x + 1.5, y + 1.5, geometry.width - 3, geometry.height - 3, radius);
    pen.fillStyle = fill;
    pen.fill();
    if (line) this.stroke(line, weight, dash);
  }

  /** @param {import("./graph.js").State[]} shown */
  map(shown) {
    const { ink, view } = this;
    const colours = {
      solved: ink.accent,
      waiting: ink["waiting-line"],
      unseen: ink.rule,
      dropped: ink.faint,
    };
    this.pen.drawImage(shadedMap(shown, this.geometry, view, colours), view.x, view.y);
  }

  /** @param {import("./graph.js").State} state */
  value(state) {
    const { pen, geometry } = this;
    const isAsked = session.question?.state === state;
    if (!isSolved(state) && !isAsked) return;
    const { x, y } = this.centreOf(state);
    const isBold = state === session.selected || shownSolution()?.has(state);
    const room = geometry.width - 6;
    const text = isSolved(state) ? valueIn(state, Math.floor(room / 6.2)) : "?";
    const size = clamp(room / (widthOf(text) * 0.61), Math.min(this.fontSize, 10), this.fontSize);
    pen.font = `${isBold ? 700 : 400} ${size}px ${this.ink.mono}`;
    pen.fillStyle = this.ink.text;
    pen.globalAlpha = statusOf(state) === "dropped" ? 0.4 : 1;
    // A margin in the cell's own colour keeps the arrows out of the digits.
    Object.assign(pen, { strokeStyle: this.lookOf(state).fill, lineWidth: 6, lineJoin: "round" });
    pen.setLineDash([]);
    pen.strokeText(text, x, y + 1);
    pen.fillText(text, x, y + 1);
    pen.globalAlpha = 1;
  }

  /** The solution's path, and arrows from the selected state's inputs. */
  links() {
    const { grid } = this.geometry;
    const { selected, inputs } = session;
    const isShown = (/** @type {import("./graph.js").State} */ state) => grid.panelOf(state) >= 0;
    const solution = shownSolution();
    for (const [state, taken] of solution ?? []) {
      for (const input of isShown(state) ? [...taken].filter(isShown) : []) {
        this.arrow(input, state, this.ink["chosen-line"]);
      }
    }
    for (const input of inputs.size <=
    (grid.panels.length > 1 ? MOST_ARROWS_ACROSS_SLICES : MOST_ARROWS)
      ? [...inputs].filter(isShown)
      : []) {
      if (!solution?.get(selected)?.has(input)) this.arrow(input, selected, this.ink["input-line"]);
    }
  }

  /**
   * @param {import("./graph.js").State} source
   * @param {import("./graph.js").State} target
   * @param {string} colour
   */
  arrow(source, target, colour) {
    const { pen, geometry } = this;
    const [from, to] = [this.centreOf(source), this.centreOf(target)];
    const [dx, dy] = [to.x - from.x, to.y - from.y];
    pen.beginPath();
    if (!this.isDetailed) {
      pen.moveTo(from.x, from.y);
      pen.lineTo(to.x, to.y);
      this.stroke(colour, 2.5);
      return;
    }
    // An arrow starts and ends clear of the numbers, and bows under any that lie between.
    const clear = Math.min(
      (geometry.width / 2 - 7) / Math.abs(dx),
      (geometry.height / 2 - 5) / Math.abs(dy),
    );
    const bows = dy === 0 && (geometry.isWrapped || Math.abs(dx) > geometry.width * 1.5);
    const [inX, inY, drop] = bows
      ? [
          Math.sign(dx) * Math.max(0, 14 - (3 * Math.abs(dx)) / geometry.width),
          0,
          geometry.height / 2,
        ]
      : [dx * clear, dy * clear, 0];
    const tip = { x: to.x - inX, y: to.y - inY + drop };
    const bend = {
      x: from.x + dx / 2,
      y: from.y + dy / 2 + (bows ? drop + Math.min(14 + Math.abs(dx) / 4, 110) : 0),
    };
    pen.moveTo(from.x + inX, from.y + inY + drop);
    pen.quadraticCurveTo(bend.x, bend.y, tip.x, tip.y);
    const angle = Math.atan2(tip.y - bend.y, tip.x - bend.x);
    for (const barb of [angle - 0.5, angle + 0.5]) {
      pen.moveTo(tip.x, tip.y);
      pen.lineTo(tip.x - 6 * Math.cos(barb), tip.y - 6 * Math.sin(barb));
    }
    this.stroke(colour, 1.8);
  }

  cursor() {
    const { pen, geometry } = this;
    const { x, y } = this.centreOf(session.selected);
    const [width, height] = [Math.max(geometry.width - 1, 9), Math.max(geometry.height - 1, 9)];
    const radius = session.selected.form.combine === "base" ? 0 : 7;
    pen.beginPath();
    pen.roundRect(x - width / 2, y - height / 2, width, height, radius);
    this.stroke(this.ink.text, 3);
  }

  wrappedLabels() {
    const { geometry } = this;
    const axis = geometry.grid.columns;
    if (!axis || geometry.band === 0) return;
    const origin = geometry.corner(0, 0);
    this.label(`${axis.title} →`, origin.x + 4 + axis.title.length * 3.5 + 7, origin.y - 30, true);
    for (const row of this.rows) {
      for (const column of this.columns) {
        const { x, y } = geometry.corner(row, column);
        const text = axis.captions[row * geometry.columns + column] ?? "";
        this.label(clipped(text, Math.floor(geometry.width / 6.6)), x + geometry.width / 2, y - 7);
      }
    }
  }

  /** The labels of the rows and columns, which stay in view as the table scrolls. */
  headers() {
    const { pen, view, geometry } = this;
    const { grid, shift, height } = geometry;
    if (!grid.rows || !grid.columns) return;
    const [left, top] = [view.x + shift.x + geometry.left, view.y + shift.y + geometry.top];
    const current = geometry.cellOf(session.selected);
    pen.fillStyle = this.ink.pane;
    pen.fillRect(view.x, view.y, view.width, top - view.y - 2);
    pen.fillRect(view.x, view.y, left - view.x - 2, view.height);
    this.columnHeaders(grid.columns, left, top);
    const down = labelStride(14 / height);
    for (const row of this.rows.filter((index) => index % down === 0)) {
      const y = geometry.corner(row, 0).y + height / 2;
      const text = grid.rows.captions[row];
      if (y >= top) this.label(text, left - 8 - widthOf(text) * 3.3, y + 1, row === current.row);
    }
    const middleY = (top + Math.min(view.bottom, top + geometry.rows * height)) / 2;

    pen.translate(left - geometry.left + 14, middleY);
    if (grid.rows.title.length > 2) pen.rotate(-Math.PI / 2);
    this.label(grid.rows.title, 0, 0, true);
  }

  /**
   * @param {import("./grid.js").Axis} axis
   * @param {number} left Where the cells begin.
   * @param {number} top
   */
  columnHeaders(axis, left, top) {
    const { geometry, view } = this;
    const { grid, period, width } = geometry;
    const current = geometry.cellOf(session.selected).column;
    const stride = labelStride(this.isDetailed ? 1 : 50 / width);
    for (const column of this.columns.filter((index) => (index % period) % stride === 0)) {
      const x = geometry.corner(0, column).x + width / 2;
      const text = clipped(
        axis.captions[column % period] ?? "",
        Math.floor((width * stride) / 6.6),
      );
      if (x >= left) this.label(text, x, top - 10, column === current);
    }
    grid.panels.forEach((slice, index) => {
      const start = Math.max(left, geometry.corner(0, index * period).x);
      const end = Math.min(view.right, geometry.corner(0, (index + 1) * period - 1).x);
      const title = slice ? `${axis.title}, where ${grid.titleOf(slice)}` : axis.title;
      const room = Math.floor((end - start + width) / 6.6);
      if (end > start) this.label(clipped(title, room), (start + end) / 2, top - 27, true);
    });
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   */
  label(text, x, y, isBold = false) {
    this.pen.font = `${isBold ? 700 : 400} 11px ${this.ink.mono}`;
    this.pen.fillStyle = isBold ? this.ink.text : this.ink.faint;
    this.pen.fillText(text, x, y);
  }

  /**
   * @param {string} colour
   * @param {number} weight
   * @param {number[]} dash
   */
  stroke(colour, weight, dash = []) {
    Object.assign(this.pen, { strokeStyle: colour, lineWidth: weight, lineCap: "round" });
    this.pen.setLineDash(dash);
    this.pen.stroke();
  }

  /** @param {import("./graph.js").State} state */
  centreOf(state) {
    const { x, y } = this.geometry.cornerOf(state);
    return { x: x + this.geometry.width / 2, y: y + this.geometry.height / 2 };
  }
}

/**
 * The indexes from `first` to `last` that are below `count`.
 * @param {number} first
 * @param {number} last
 * @param {number} count
 */
function indexesBetween(first, last, count) {
  const start = Math.max(0, first);
  return Array.from({ length: Math.min(last + 1, count) - start }, (_, index) => start + index);
}

/**
 * A round number of cells from one label to the next.
 * @param {number} least
 */
function labelStride(least) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(least)));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}
