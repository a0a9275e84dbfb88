// Shows an explanation in a sandboxed frame, which can reach neither saved work nor the network.
//
// The page of `--html` draws one explanation in its life. So a spare frame waits beneath the one
// that is shown, and takes its place once it has drawn the next.

import { html } from "../dom.js";
import { readSight } from "../work.js";

/** @typedef {import("../work.js").Sight} Sight */
/** @typedef {import("./bridge.js").Look} Look */

const DATA_TAG = '<script type="application/json" id="data">';

/**
 * The data of a page, in which `<` is always escaped.
 * @param {string} page
 */
function dataOf(page) {
  const start = page.indexOf(DATA_TAG) + DATA_TAG.length;
  return page.slice(start, page.indexOf("<", start));
}

class Frame {
  /** @type {PromiseWithResolvers<void>} */
  waiting = Promise.withResolvers();
  /** @type {PromiseWithResolvers<string>} Gives the headline. */
  drawn = Promise.withResolvers();
  /** @type {{sight: Sight, lines: number[]} | undefined} */
  report = undefined;
  /** Whether it has been given its explanation. */
  isTaken = false;
  element = html("iframe", {
    sandbox: "allow-scripts allow-forms",
    title: "The pictures",
    inert: "",
  });

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.element.srcdoc = VIEWS_MARKUP;
    holder.prepend(this.element);
  }

  /** @param {object} message */
  send(message) {
    this.element.contentWindow?.postMessage(message, "*");
  }
}

export class Pictures {
  /** @type {Frame | undefined} */
  #shown;
  /** @type {Frame[]} */
  #frames = [];
  #spare;
  /** @type {Look} */
  #look = { isDark: false, isReading: false };
  #holder;
  #onSight;

  /**
   * @param {HTMLElement} holder
   * @param {(sight: Sight, lines: number[]) => void} onSight Told what is shown, and its lines.
   */
  constructor(holder, onSight) {
    this.#holder = holder;
    this.#onSight = onSight;
    addEventListener("message", (event) => this.#receive(event));
    this.#spare = this.#add();
  }

  #add() {
    const frame = new Frame(this.#holder);
    this.#frames.push(frame);
    return frame;
  }

  /** @param {Frame | undefined} frame */
  #remove(frame) {
    frame?.element.remove();
    this.#frames = this.#frames.filter((other) => other !== frame);
  }

  /** @param {MessageEvent} event */
  #receive({ source, data }) {
    const frame = this.#frames.find(({ element }) => element.contentWindow === source);
    if (!frame) return;
    if (data.kind === "waiting") frame.waiting.resolve();
    if (data.kind === "drawn") frame.drawn.resolve(String(data.headline));
    if (data.kind === "sight") {
      frame.report = { sight: readSight(data.sight), lines: data.lines };
      if (frame === this.#shown) this.tell();
    }
  }

  /** @param {Partial<Look>} changes */
  setLook(changes) {
    this.#look = { ...this.#look, ...changes };
    this.#shown?.send({ look: this.#look });
  }

  get isEmpty() {
    return !this.#shown;
  }

  /** Says what is shown. */
  tell() {
    const report = this.#shown?.report;
    if (report) this.#onSight(report.sight, report.lines);
  }

  clear() {
    this.#remove(this.#shown);
    this.#shown = undefined;
  }

  /**
   * Gives the explanation's headline, once it is shown.
   * @param {{html: string, text: string}} explained
   * @param {Sight} sight
   * @param {AbortSignal} signal
   */
  async show({ html, text }, sight, signal) {
    const frame = this.#spare.isTaken ? (this.#spare = this.#add()) : this.#spare;
    await frame.waiting.promise;
    signal.throwIfAborted();
    frame.isTaken = true;
    frame.send({ json: dataOf(html), text, sight, look: this.#look });
    const headline = await frame.drawn.promise;
    const unwanted = signal.aborted ? frame : this.#shown;
    if (unwanted) unwanted.element.inert = true;
    if (!signal.aborted) {
      this.#shown = frame;
      frame.element.inert = false;
      this.setLook({});
    }
    // Removing and making a frame take some milliseconds, which the picture should not wait for.
    const tidy = () => {
      this.#remove(unwanted);
      if (this.#spare.isTaken) this.#spare = this.#add();
    };
    requestAnimationFrame(() => setTimeout(tidy));
    signal.throwIfAborted();
    return headline;
  }
}
