// Where the cells of a table lie. A table with one axis wraps, as text does.

import { clamp } from "./dom.js";
import { placeOn } from "./grid.js";
import { widthOf } from "./labels.js";

/** A table of more cells than this opens as a map, too small for its numbers. */
const MOST_CELLS_SHOWN_LEGIBLY = 2_500;
const LEAST_LEGIBLE_HEIGHT = 24;
const GREATEST_HEIGHT = 50;
const MOST_CELL_LETTERS = 10;
/** Two slices side by side leave room for no more. */
const MOST_SLICE_LETTERS = 5;
const SMALLEST_CELL = 0.02;
const MARGIN = 10;

/** @param {import("./grid.js").Axis | undefined} axis */
function longestLabel(axis) {
  return (axis?.captions ?? []).reduce((most, label) => Math.max(most, widthOf(label)), 1);
}

export class Geometry {
  /**
   * @param {import("./grid.js").Grid} grid
   * @param {{width: number, height: number}} room
   * @param {number} zoom
   */
  constructor(grid, room, zoom) {
    this.grid = grid;
    this.isWrapped = !grid.rows;
    const rows = grid.rows?.labels.length ?? 1;
    /** The columns from one slice to the next, which an empty one keeps apart. */
    this.period = (grid.columns?.labels.length ?? 1) + 1;
    const columns = this.period * grid.panels.length - 1;
    const letters = Math.max(
      Math.min(grid.longestValue, grid.panels.length > 1 ? MOST_SLICE_LETTERS : MOST_CELL_LETTERS),
      longestLabel(grid.columns),
    );
    /** The size of the headers. */
    this.left = this.isWrapped ? MARGIN : 34 + 7 * longestLabel(grid.rows);
    this.top = this.isWrapped ? 24 : 40;
    const [across, down] = [room.width - this.left - MARGIN, room.height - this.top - MARGIN];
    const isMap = rows * columns > MOST_CELLS_SHOWN_LEGIBLY;
    this.isMap = isMap && !this.isWrapped;
    const legibleWidth = Math.max(LEAST_LEGIBLE_HEIGHT + 2, letters * 6.8 + 7);
    if (this.isWrapped) {
      this.width = clamp(across / columns, legibleWidth, Math.max(60, legibleWidth * 1.25)) * zoom;
      this.height = 44 * zoom;
    } else if (isMap) {
      this.width = clamp((across / columns) * zoom, SMALLEST_CELL, legibleWidth * 2);
      this.height = clamp(
        (down / rows) * zoom,
        SMALLEST_CELL,
        Math.max(GREATEST_HEIGHT * 0.7, this.width),
      );
    } else {
      const height = clamp(down / rows, LEAST_LEGIBLE_HEIGHT, GREATEST_HEIGHT);
      const widest = Math.max(
        legibleWidth * 1.3,
        height * 1.5,
        grid.longestValue > letters ? 64 : 0,
      );
      this.width = clamp(across / columns, legibleWidth, widest) * zoom;
      this.height = Math.min(height * zoom, this.width * 1.1);
    }
    /** The band above each line of a wrapped table, which holds its labels. */
    this.band = this.isWrapped && this.height >= LEAST_LEGIBLE_HEIGHT ? 22 : 0;
    this.columns = this.isWrapped
      ? clamp(Math.floor((across + 1) / this.width), 1, columns)
      : columns;
    this.rows = this.isWrapped ? Math.ceil(columns / this.columns) : rows;
    const [width, height] = [this.columns * this.width, this.rows * (this.height + this.band)];
    /** How far a small table is moved to centre it. */
    this.shift = { x: Math.max(0, (across - width) / 2), y: Math.max(0, (down - height) / 2) };
    this.extent = { width: this.left + width + MARGIN, height: this.top + height + MARGIN };
  }

  /**
   * The top left corner of a cell.
   * @param {number} row
   * @param {number} column
   */
  corner(row, column) {
    return {
      x: this.shift.x + this.left + column * this.width,
      y: this.shift.y + this.top + row * (this.height + this.band) + this.band,
    };
  }

  /** @param {import("./graph.js").State} state */
  cellOf(state) {
    const place = placeOn(this.grid.columns, state);
    return this.isWrapped
      ? { row: Math.floor(place / this.columns), column: place % this.columns }
      : {
          row: placeOn(this.grid.rows, state),
          column: place + this.period * this.grid.panelOf(state),
        };
  }

  /** @param {import("./graph.js").State} state */
  cornerOf(state) {
    const { row, column } = this.cellOf(state);
    return this.corner(row, column);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  cellAt(x, y) {
    return {
      row: Math.floor((y - this.shift.y - this.top) / (this.height + this.band)),
      column: Math.floor((x - this.shift.x - this.left) / this.width),
    };
  }
}
