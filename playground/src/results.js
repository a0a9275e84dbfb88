// Runs the work, and shows all that comes of it.
//
// Each edit starts a round, and aborts the one before. A round first explains the call. Then it
// fills the open tab, runs the doctests and checks the exercise. Until it has something to show,
// the last good results stay, dimmed.

import { byId, clipped, html } from "./dom.js";
import { Runner } from "./engine/runner.js";
import {
  showBottomUp,
  showNote,
  showOutput,
  showSolutions,
  showTests,
  withoutFlags,
} from "./panels.js";
import { awaitsInput, marksOf, showProblems } from "./problems.js";
import { Pictures } from "./views/pictures.js";
import { readSight } from "./work.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {import("./work.js").View} View */
/** @typedef {import("./problems.js").Findings} Findings */
/** @typedef {{work: Work, seconds: number, signal: AbortSignal}} Round */

/**
 * @typedef {object} Desk What the results need of the rest of the playground.
 * @property {import("./editor.js").Editor} editor
 * @property {import("./course.js").Course} course
 * @property {() => View} view
 * @property {(changes: View) => void} changeView
 * @property {(source: string) => void} openProgram
 * @property {import("./problems.js").Remedies["goTo"]} goTo
 * @property {import("./problems.js").Remedies["useCall"]} useCall
 */

/** The time limit of a job that starts by itself, and of one that the reader asks for. */
export const [BRIEF_SECONDS, LONG_SECONDS] = [5, 60];
/** A half-typed line is no mistake. An error shows once the typing has paused this many milliseconds. */
const TYPING_PAUSE = 500;
/** A round that takes longer than this many milliseconds offers Stop. */
const NOTICEABLE = 200;
/** The solutions that the pictures can highlight. */
const DRAWN_SOLUTIONS = 5;
/** The tabs whose jobs run only while they are open. */
const ON_DEMAND = /** @type {const} */ (["solutions", "bottom-up"]);
/** The errors that may be the explanation's, where the plain run would finish. */
const EXPLAINING_ERRORS = ["TimeLimit", "MemoryLimit", "TooDeep", "Internal"];

/**
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 */
async function pause(milliseconds, signal) {
  if (milliseconds > 0) await new Promise((resolve) => setTimeout(resolve, milliseconds));
  signal.throwIfAborted();
}

/**
 * @param {(Node | string)[]} answer
 * @param {string} facts
 */
function setHeading(answer, facts = "") {
  byId("answer").replaceChildren(...answer);
  byId("facts").replaceChildren(facts);
}

/** @param {string} text */
function plain(text) {
  return [html("span", { class: "plain" }, [text])];
}

/**
 * @param {Work} work
 * @param {{printed: string, result: {repr: string}}} reply
 */
function answerOf({ call }, { printed, result }) {
  const isPrinting = printed.trim() && result.repr === "None";
  if (call.trim() && !isPrinting)
    return [
      html("span", {}, [clipped(call, 120)]),
      " = ",
      html("b", {}, [clipped(result.repr, 120)]),
    ];
  const [first, ...others] = printed.trim().split("\n");
  if (!first) return plain("Nothing has been called yet.");
  return [
    ...plain("It prints "),
    html("b", {}, [clipped(first, 120)]),
    others.length > 0 ? " …" : "",
  ];
}

export class Results {
  /** @type {string | undefined} The page of `--html`, for the work as it is now. */
  page = undefined;
  #runner = new Runner();
  #desk;
  #controller = new AbortController();
  /** @type {Round | undefined} Set once its call is known to run. */
  #sound;
  /** The jobs of the open tab, which another choice there replaces. */
  #tabController = new AbortController();
  /** @type {Map<string, string>} The settings with which each tab was filled in this round. */
  #filled = new Map();
  #tasks = 0;

  /** @param {Desk} desk */
  constructor(desk) {
    this.#desk = desk;
    this.pictures = new Pictures(byId("frames"), (sight, lines) => {
      if (document.body.matches(".stale")) return;
      desk.changeView(sight);
      desk.editor.light(lines);
    });
  }

  get isBusy() {
    return document.body.matches(".busy");
  }

  /** Forgets the results of other work. */
  clear() {
    this.#withoutExplanation("");
    this.#showFindings({});
    setHeading(plain("Running…"));
    showTests(undefined, this.#desk.goTo);
    showOutput({ printed: "", isPrintedCut: false, result: { repr: "" } }, false);
  }

  /**
   * @param {Work} work
   * @param {{seconds?: number, isTyping?: boolean}} manner
   */
  run(work, { seconds = BRIEF_SECONDS, isTyping = false } = {}) {
    this.#controller.abort();
    this.#controller = new AbortController();
    this.page = this.#sound = undefined;
    this.#filled.clear();
    document.body.classList.add("stale");
    const quietAt = performance.now() + (isTyping ? TYPING_PAUSE : 0);
    this.#attend(this.#round({ work, seconds, signal: this.#controller.signal }, quietAt));
  }

  stop() {
    this.#controller.abort();
    if (document.body.matches(".stale")) setHeading(plain("Stopped."));
    // A tab that is opened later may still run its own job.
    this.#controller = new AbortController();
    this.#sound &&= { ...this.#sound, signal: this.#controller.signal };
  }

  /** Fills the open tab, if it is one that is made only on demand. */
  fillTab() {
    const [round, view] = [this.#sound, this.#desk.view()];
    const { tab } = view;
    if (!round || (tab !== "solutions" && tab !== "bottom-up")) return;
    const settings = JSON.stringify([view.listing, view.seed, view.fullTable]);
    if (this.#filled.get(tab) === settings) return;
    this.#filled.delete(tab);
    this.#tabController.abort();
    this.#tabController = new AbortController();
    const signal = AbortSignal.any([round.signal, this.#tabController.signal]);
    /** @type {import("./panels.js").Ask} */
    const ask = (job, settings) =>
      this.#runner.ask(job, settings, round.work, { ...round, signal });
    const { changeView, openProgram } = this.#desk;
    const panel = byId(`${tab}-panel`);
    const showing =
      tab === "solutions"
        ? showSolutions(ask, view, changeView)
        : showBottomUp(ask, view, changeView, openProgram);
    this.#attend(
      showing.then(() => {
        this.#filled.set(tab, settings);
        panel.classList.remove("outdated");
      }),
    );
  }

  /**
   * Offers Stop for as long as a task goes on.
   * @param {Promise<void>} task
   */
  async #attend(task) {
    const setBusy = (/** @type {boolean} */ isBusy) => {
      document.body.classList.toggle("busy", isBusy);
      byId("run").textContent = isBusy ? "Stop" : "Run";
    };
    this.#tasks += 1;
    byId("panels").ariaBusy = "true";
    const timer = setTimeout(() => setBusy(true), NOTICEABLE);
    try {
      await task;
    } catch (error) {
      if (!(error instanceof DOMException && error.name === "AbortError")) throw error;
    } finally {
      clearTimeout(timer);
      if (--this.#tasks === 0) {
        setBusy(false);
        byId("panels").ariaBusy = "false";
      }
    }
  }

  /**
   * @param {Round} round
   * @param {number} quietAt
   */
  async #round(round, quietAt) {
    const { work, signal } = round;
    const reply = await this.#runner.ask("explain", { solutions: DRAWN_SOLUTIONS }, work, round);
    if (reply.error && performance.now() < quietAt) {
      // Waiting is not running, so it is no part of a task, and offers no Stop.
      return void pause(quietAt - performance.now(), signal).then(
        () => this.#attend(this.#conclude(round, reply)),
        () => {},
      );
    }
    await this.#conclude(round, reply);
  }

  /**
   * @param {Round} round
   * @param {import("./engine/protocol.js").Reply<import("./engine/protocol.js").Explained>} reply
   */
  async #conclude(round, reply) {
    const { work } = round;
    const { course, goTo } = this.#desk;
    showOutput(reply, Boolean(work.call.trim()));
    const findings = reply.error
      ? await this.#showError(round, reply.error)
      : await this.#showExplanation(round, reply);
    // The other jobs would only take as long to fail in the same way.
    const isHopeless = EXPLAINING_ERRORS.includes(findings.fault?.kind ?? "");
    if (!work.source.includes(">>>")) {
      showTests(undefined, goTo);
    } else if (isHopeless) {
      showTests(
        {
          ...reply,
          result: undefined,
          error: { kind: "", message: "the tests wait until the call runs" },
        },
        goTo,
      );
    } else {
      const tested = await this.#runner.ask("test", {}, work, round);
      showTests(tested, goTo);
      this.#desk.editor.mark(marksOf({ ...findings, tests: tested.result }));
    }
    if (isHopeless || findings.fault?.kind === "Syntax") course.forget();
    else await course.check((call) => this.#runner.ask("run", {}, { ...work, call }, round));
  }

  /**
   * @param {Round} round
   * @param {{printed: string, result: import("./engine/protocol.js").Explained}} reply
   * @returns {Promise<Findings>}
   */
  async #showExplanation(round, reply) {
    const { work, signal } = round;
    const { html, text, warnings, isEmpty } = reply.result;
    const isUncalled =
      !work.call.trim() || /^<(function|bound method|functools)/.test(reply.result.repr);
    const isIdle = isEmpty && isUncalled && !reply.printed;
    let facts = "";
    if (isEmpty) {
      this.#withoutExplanation(
        isIdle
          ? "Write a recursive function and call it, or choose one of the examples."
          : "There is no recurrence to draw. No recursive or cached function ran, and no loop filled a list or a dict from its own items.",
      );
    } else {
      const sight = readSight(this.#desk.view());
      facts = await this.pictures.show({ html, text: withoutFlags(text) }, sight, signal);
      byId("no-pictures").replaceChildren();
      for (const tab of ON_DEMAND) byId(`${tab}-panel`).classList.add("outdated");
      [this.page, this.#sound] = [html, round];
    }
    document.body.classList.remove("stale");
    this.pictures.tell();
    setHeading(answerOf(work, reply), facts);
    this.#showFindings({ warnings, isIdle }, round);
    this.fillTab();
    return { warnings };
  }

  /**
   * @param {Round} round
   * @param {import("./engine/protocol.js").Fault} fault
   * @returns {Promise<Findings>}
   */
  async #showError(round, fault) {
    const { work } = round;
    const where = fault.place?.isInCall
      ? " in the call"
      : fault.place
        ? ` on line ${fault.place.line}`
        : "";
    const link = html("button", { type: "button", class: "fault" }, [`There is an error${where}.`]);
    link.addEventListener("click", () =>
      this.#desk.goTo(fault.place?.isInCall ? undefined : fault.place),
    );
    const isLimit = fault.kind.endsWith("Limit");
    if (isLimit) link.textContent = "The run reached a limit.";
    setHeading(
      awaitsInput(fault, work) ? plain("It is waiting for its input.") : [link],
      this.pictures.isEmpty ? "" : "These are the pictures of the last run that worked.",
    );
    if (this.pictures.isEmpty) this.#withoutExplanation("This appears once the program runs.");
    this.#desk.editor.light([]);
    this.#showFindings({ fault }, round);
    if (!EXPLAINING_ERRORS.includes(fault.kind)) return { fault };

    const reply = await this.#runner.ask("run", {}, work, round);
    if (reply.error) return { fault };
    const unexplained = {
      ...fault,
      place: null,
      state: null,
      hint: "the answer is known. For pictures, try a smaller call",
    };
    unexplained.message = `while it was being explained, ${fault.message}`;
    this.#withoutExplanation("This run could not be explained. Try a smaller call.");
    document.body.classList.remove("stale");
    setHeading(answerOf(work, reply));
    showOutput(reply, Boolean(work.call.trim()));
    this.#showFindings({ fault: unexplained, isAnswered: true }, round);
    return {};
  }

  /** @param {string} text */
  #withoutExplanation(text) {
    this.pictures.clear();
    this.#desk.editor.light([]);
    byId("no-pictures").replaceChildren(text);
    for (const tab of ON_DEMAND) {
      showNote(tab, text);
      byId(`${tab}-panel`).classList.remove("outdated");
    }
  }

  /**
   * @param {Findings} findings
   * @param {Round} [round]
   */
  #showFindings(findings, round) {
    const { editor, goTo, useCall } = this.#desk;
    editor.mark(marksOf(findings));
    if (!round) return byId("problems").replaceChildren();
    const runLonger = () => this.run(round.work, { seconds: LONG_SECONDS });
    showProblems(findings, round.work, {
      goTo,
      useCall,
      runLonger: round.seconds < LONG_SECONDS ? runLonger : undefined,
    });
  }
}
