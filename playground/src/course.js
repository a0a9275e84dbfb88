// The lesson above the editor, and the checks of its exercise.

import { button, byId, clipped, html, withCode } from "./dom.js";
import { listing } from "./editor.js";
import { LESSONS, objection } from "./lessons.js";

/** @typedef {import("./lessons.js").Lesson} Lesson */
/** @typedef {import("./engine/protocol.js").Reply<import("./engine/protocol.js").Ran>} Reply */

/** @param {string} text With `code` and **terms**. */
function marked(text) {
  return text
    .split("**")
    .flatMap((part, at) => (at % 2 ? [html("b", {}, [part])] : withCode(part)));
}

export class Course {
  /** @type {Lesson | undefined} */
  lesson = undefined;
  #card = /** @type {HTMLDetailsElement} */ (byId("lesson"));
  #onSolved;

  /** @param {(name: string) => void} onSolved */
  constructor(onSolved) {
    this.#onSolved = onSolved;
  }

  /** @param {string | undefined} name */
  open(name) {
    const at = LESSONS.findIndex((each) => each.name === name);
    const lesson = (this.lesson = LESSONS[at]);
    this.#card.hidden = byId("checks").hidden = !lesson;
    if (!lesson) return;
    const help = html("div", { id: "help" });
    /** @type {(label: string, content: () => Node) => HTMLElement} */
    const revealing = (label, content) =>
      button(label, () => {
        help.replaceChildren(content());
        help.scrollIntoView({ block: "nearest" });
      });
    this.#card.open = true;
    byId("lesson-title").replaceChildren(
      html("span", { class: "hint" }, [`Lesson ${at + 1} of ${LESSONS.length}`]),
      lesson.title,
    );
    byId("lesson-body").replaceChildren(
      ...lesson.text.map((paragraph) => html("p", {}, marked(paragraph))),
      html("p", { class: "task" }, marked(lesson.task)),
      html("div", { class: "row" }, [
        revealing("Hint", () => html("p", {}, marked(lesson.hint))),
        revealing("An answer", () => listing(lesson.answer, "An answer")),
        html("a", { class: "button", href: `#lesson=${lesson.name}&afresh` }, ["Start again"]),
      ]),
      help,
    );
    this.#show([]);
  }

  /**
   * Runs the checks in order, as far as the first that fails.
   * @param {(call: string) => Promise<Reply>} run
   */
  async check(run) {
    const { lesson } = this;
    if (!lesson) return;
    const objections = [];
    for (const check of lesson.checks) {
      objections.push(objection(check, await run(check.call)));
      if (objections.at(-1)) break;
    }
    if (this.#show(objections)) this.#onSolved(lesson.name);
  }

  /** Shows the checks as not yet run. */
  forget() {
    this.#show([]);
  }

  /**
   * Gives whether the exercise is solved.
   * @param {(string | undefined)[]} objections One for each check that has run.
   */
  #show(objections) {
    const { lesson } = this;
    if (!lesson) return false;
    const isSolved = objections.length === lesson.checks.length && !objections.some(Boolean);
    const rows = lesson.checks.map(({ call, gives, says }, at) => {
      const status = at >= objections.length ? "unknown" : objections[at] ? "failed" : "passed";
      const fault = objections[at]
        ? [html("span", { class: "why" }, [clipped(objections[at], 120)])]
        : [];
      const name = { unknown: "Not checked", failed: "Failed", passed: "Passed" }[status];
      return html("li", { class: status }, [
        html("span", { class: "tick", role: "img", "aria-label": name }),
        html("span", {}, [
          ...withCode(`${says ?? `\`${call}\` should be \`${gives}\``}.`),
          " ",
          ...fault,
        ]),
      ]);
    });
    const next = LESSONS[LESSONS.indexOf(lesson) + 1];
    const onward =
      next && html("a", { class: "button primary", href: `#lesson=${next.name}` }, ["Next lesson"]);
    const praise = html("p", {}, [html("b", {}, ["Solved. "]), ...marked(lesson.after)]);
    byId("checks").classList.toggle("solved", isSolved);
    byId("checks").replaceChildren(...(isSolved ? [praise, onward ?? ""] : [html("ul", {}, rows)]));
    return isSolved;
  }
}
