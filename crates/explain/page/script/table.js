// The table's pane: its menus, and what the mouse and the keys do there.

import { data, isExcerpt } from "./data.js";
import { addTools, setText } from "./diagram.js";
import { byId, clamp, counted, html, menu, reveal } from "./dom.js";
import { Geometry } from "./geometry.js";
import { labelOf } from "./graph.js";
import { gridsOfFunctions, placeOn } from "./grid.js";
import { Painter } from "./paint.js";
import { choose, isAtEnd, session } from "./session.js";

/** @type {Record<string, [rows: number, columns: number]>} */
const MOVES = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
/** The menu of an axis offers this many slices on each side of the current one. */
const SLICES_OFFERED = 100;
const LARGEST_ZOOMED_CELL = 52;

export class TableView {
  constructor() {
    this.pane = byId("table");
    this.canvas = /** @type {HTMLCanvasElement} */ (byId("cells"));
    this.grids = gridsOfFunctions();
    this.zoom = 1;
    this.geometry = this.measure();
    /** @type {import("./graph.js").State | undefined} */
    this.followed = undefined;
    this.menusKey = "";
    this.frame = 0;
    this.pane.addEventListener("scroll", () => this.paintSoon());
    this.pane.addEventListener("keydown", (event) => this.move(event));
    this.pane.addEventListener("click", (event) => {
      const state = this.stateUnder(event);
      if (state) choose(state);
    });
    this.pane.addEventListener("mousemove", (event) => {
      const state = this.stateUnder(event);
      this.pane.title = state ? labelOf(state) : "";
      this.pane.style.cursor = state ? "pointer" : "";
    });
    new ResizeObserver(() => this.refit()).observe(this.pane);
    addTools(
      "table",
      (factor) => {
        if (
          factor > 1 &&
          Math.min(this.geometry.width, this.geometry.height) >= LARGEST_ZOOMED_CELL
        )
          return;
        this.zoom = clamp(this.zoom * factor || 1, 0.1, 2_000);
        this.refit();
      },
      () => this.geometry.isMap,
    );
  }

  get grid() {
    return this.grids[session.selected.form.function];
  }

  measure() {
    this.grid.turnTo(session.selected);
    const room = { width: this.pane.clientWidth, height: this.pane.clientHeight };
    return new Geometry(this.grid, room, this.zoom);
  }

  refit() {
    this.followed = undefined;
    this.draw();
  }

  draw() {
    const geometry = (this.geometry = this.measure());
    const { width, height } = geometry.extent;
    byId("extent").style.cssText = `width: ${Math.floor(width)}px; height: ${Math.floor(height)}px`;
    if (this.followed !== session.selected) {
      this.followed = session.selected;
      const { x, y } = geometry.cornerOf(session.selected);
      const [left, top] = [geometry.left, geometry.top + geometry.band];
      const box = { width: left + geometry.width, height: top + geometry.height };
      reveal(this.pane, { x: x - left, y: y - top, ...box });
    }
    this.showMenus();
    this.showLegend();
    this.paintSoon();
  }

  /** One change often brings a scroll and a resize with it, and a large table is slow to paint. */
  paintSoon() {
    this.frame ||= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    const { canvas, pane } = this;
    canvas.width = pane.clientWidth * devicePixelRatio;
    canvas.height = pane.clientHeight * devicePixelRatio;
    canvas.style.cssText = `width: ${pane.clientWidth}px; height: ${pane.clientHeight}px`;
    const pen = canvas.getContext("2d");
    if (!pen || pane.clientWidth * pane.clientHeight === 0) return;
    pen.scale(devicePixelRatio, devicePixelRatio);
    new Painter(pen, this.geometry, pane).paint(this.grid.shown);
  }

  showLegend() {
    const { order, state, isTable } = data.functions[this.grid.index];
    const isBottomUp = session.timeline.mode === "loops";
    const kept = isBottomUp && !isAtEnd() ? order?.window : undefined;
    byId("key-waiting").hidden = isBottomUp;
    byId("key-absent").hidden = !isExcerpt;
    byId("key-unused").hidden = !isTable || isExcerpt || this.geometry.isMap;
    byId("key-shades").hidden = !this.geometry.isMap;
    if (this.geometry.isMap)
      setText(byId("key-shades"), "A stronger shade is a larger value. Scroll to zoom.");
    byId("key-dropped").hidden = !kept;
    const unit = state.length > 1 ? "layer" : "value";
    setText(byId("window"), kept ? `The window keeps ${counted(kept, unit)}.` : "");
  }

  /** The menus are rebuilt only when they change, so that an open one stays open. */
  showMenus() {
    const { grid } = this;
    const slice = grid.others.map((axis) => placeOn(axis, session.selected));
    const key = [grid.index, grid.rows?.name, grid.columns?.name, ...slice].join();
    if (key === this.menusKey) return;
    this.menusKey = key;
    const bar = byId("axes");
    const focused = [...bar.querySelectorAll("select")].findIndex((each) => each.matches(":focus"));
    bar.replaceChildren(
      ...(new Set(this.grids).size > 1 ? [this.functionMenu()] : []),
      ...grid.others.map((axis) => this.sliceMenu(axis)),
      ...(slice.length > 0 ? [this.axisMenu("rows"), this.axisMenu("columns")] : []),
    );
    bar.querySelectorAll("select")[focused]?.focus();
  }

  functionMenu() {
    const grids = [...new Set(this.grids)].filter(({ own }) => own.length > 0);
    const names = grids.map(({ members }) =>
      members.map((at) => data.functions[at].name).join(", "),
    );
    return menu("Function", names, grids.indexOf(this.grid), (at) => choose(grids[at].own[0]));
  }

  /** @param {import("./grid.js").Axis} axis */
  sliceMenu(axis) {
    const current = placeOn(axis, session.selected);
    const all = [...new Set(axis.places.values())];
    const at = all.indexOf(current);
    const places = all.slice(Math.max(0, at - SLICES_OFFERED), at + SLICES_OFFERED);
    const labels = places.map((place) => `${axis.name} = ${axis.labels[place]}`);
    return menu(`Slice by ${axis.name}`, labels, places.indexOf(current), (index) =>
      choose(this.grid.nearest(session.selected, axis, places[index])),
    );
  }

  /** @param {"rows" | "columns"} side */
  axisMenu(side) {
    const { grid } = this;
    const names = grid.axes.map(({ name }) => name);
    const list = menu(`The ${side}`, names, names.indexOf(grid[side]?.name ?? ""), (index) => {
      grid.setAxis(side, grid.axes[index]);
      this.refit();
    });
    return html("label", { class: "hint" }, [side, list]);
  }

  /** @param {MouseEvent} event */
  stateUnder({ clientX, clientY }) {
    const { pane, geometry } = this;
    const { left, top } = pane.getBoundingClientRect();
    const [x, y] = [clientX - left, clientY - top];
    if (!geometry.isWrapped && (x < geometry.left || y < geometry.top)) return undefined;
    const { row, column } = geometry.cellAt(x + pane.scrollLeft, y + pane.scrollTop);
    return this.grid.shown.find((state) => {
      const cell = geometry.cellOf(state);
      return cell.row === row && cell.column === column;
    });
  }

  /**
   * Selects the nearest state in the direction of an arrow key, by preference in line.
   * @param {KeyboardEvent} event
   */
  move(event) {
    if (!(event.key in MOVES) || event.altKey || session.question) return;
    event.preventDefault();
    const [down, right] = MOVES[event.key];
    const from = this.geometry.cellOf(session.selected);
    let [best, least] = [session.selected, Infinity];
    for (const state of this.grid.shown) {
      const { row, column } = this.geometry.cellOf(state);
      const ahead = (row - from.row) * down + (column - from.column) * right;
      const aside = Math.abs((row - from.row) * right + (column - from.column) * down);
      const distance = ahead + aside * 1000;
      if (ahead > 0 && distance < least) [best, least] = [state, distance];
    }
    choose(best);
  }
}
