// The tabs that are made of text: the solutions, the tests, the bottom-up program and the output.

import { asSentence, button, byId, clipped, html, menu, withCode } from "./dom.js";
import { listing } from "./editor.js";
import { setBadge } from "./tabs.js";

/** @typedef {import("./engine/protocol.js").Jobs} Jobs */
/** @typedef {import("./engine/protocol.js").Fault} Fault */
/** @typedef {import("./work.js").View} View */

/**
 * @template Result
 * @typedef {import("./engine/protocol.js").Reply<Result>} Reply
 */

/**
 * @typedef {<Job extends keyof Jobs>(job: Job, settings: Jobs[Job][0]) => Promise<Reply<Jobs[Job][1]>>} Ask
 */

const MOST_SOLUTIONS = 10;
const LISTINGS = /** @type {const} */ ([
  ["solutions", "Ways to the answer"],
  ["best", "The best, optimal or not"],
  ["sample", "Drawn at random"],
]);
const DOCTEST = `def fib(n):
    """
    >>> fib(10)
    55
    """`;

/**
 * The engine's text, without its advice on the command's flags.
 * @param {string} text
 */
export function withoutFlags(text) {
  return text
    .replaceAll(" --solutions K lists up to K.", "")
    .replaceAll(", which --json lists", "");
}

/** @param {string} text */
function note(text) {
  return html("p", { class: "note" }, withCode(text));
}

/** @param {string} text */
function block(text) {
  return html("pre", { tabindex: 0 }, [text]);
}

/** @param {Fault} fault */
function refusal({ message }) {
  return note(asSentence(withoutFlags(message)));
}

/**
 * Replaces a panel's content. A control with an id keeps the focus.
 * @param {import("./work.js").Tab} tab
 * @param {Node[]} content
 */
function fill(tab, content) {
  const panel = byId(`${tab}-panel`);
  const focused = panel.contains(document.activeElement) && document.activeElement?.id;
  panel.replaceChildren(...content);
  if (focused) byId(focused)?.focus();
}

/**
 * @param {import("./work.js").Tab} tab
 * @param {string} text
 */
export function showNote(tab, text) {
  fill(tab, [note(text)]);
}

/** @param {string} text A heading and its indented steps, or a sentence, between blank lines. */
function solutionBlocks(text) {
  return withoutFlags(text)
    .split("\n\n")
    .flatMap((part) => {
      const [heading, ...steps] = part.split("\n");
      if (!steps[0]?.startsWith("  ")) return [note(part)];
      return [
        html("h3", {}, [heading]),
        block(steps.map((step) => step.replace(/^ {2}/, "")).join("\n")),
      ];
    });
}

/**
 * @param {Ask} ask
 * @param {View} view
 * @param {(changes: View) => void} change
 */
export async function showSolutions(ask, { listing = "solutions", seed = 0 }, change) {
  const { result, error } = await ask(listing, { limit: MOST_SOLUTIONS, seed });
  const chosen = LISTINGS.findIndex(([name]) => name === listing);
  const list = menu(
    "Which solutions",
    LISTINGS.map(([, label]) => label),
    chosen,
    (at) => change({ listing: LISTINGS[at][0] }),
  );
  list.id = "listing";
  const again = button("Draw again", () => change({ seed: seed + 1 }), { id: "draw-again" });
  const [count, caveat] = [html("span", { id: "count" }), note("")];
  caveat.hidden = true;
  fill("solutions", [
    html("div", { class: "row" }, [list, ...(listing === "sample" ? [again] : []), count]),
    caveat,
    ...(error ? [refusal(error)] : solutionBlocks(result.solutions)),
  ]);
  if (error) return;
  const counted = await ask("count", {});
  const [total, remark = ""] = (counted.result?.solutions ?? "").split("\n\n");
  count.append(clipped(total, 200));
  caveat.append(remark);
  caveat.hidden = result.solutions.includes(remark);
}

/**
 * @param {Ask} ask
 * @param {View} view
 * @param {(changes: View) => void} change
 * @param {(source: string) => void} open Opens a program as new work.
 */
export async function showBottomUp(ask, { fullTable = false }, change, open) {
  const { result, error } = await ask("bottomUp", { isFull: fullTable });
  if (error) return fill("bottom-up", [refusal(error)]);
  const choices = ["Keep only the window", "Keep the whole table"];
  const list = menu("What to keep", choices, Number(fullTable), (at) =>
    change({ fullTable: at === 1 }),
  );
  list.id = "keeping";
  fill("bottom-up", [
    html("div", { class: "row" }, [
      list,
      button("Open as a new program", () => open(result), { id: "open-loops" }),
    ]),
    listing(result, "The bottom-up program"),
  ]);
}

/**
 * @param {Reply<Jobs["test"][1]> | undefined} reply Nothing, if the program has no examples.
 * @param {(place: {line: number}) => void} goTo
 */
export function showTests(reply, goTo) {
  const tests = reply?.result ?? [];
  const passed = tests.filter((test) => test.passed).length;
  const verdict = passed === tests.length ? "passed" : "failed";
  setBadge("tests", tests.length > 0 ? `${passed}/${tests.length}` : "", verdict);
  if (reply?.error) return fill("tests", [refusal(reply.error)]);
  if (tests.length === 0) {
    const how =
      "To add a test, write a call after `>>>` in a docstring, with its answer on the next line.";
    return fill("tests", [note(how), block(DOCTEST)]);
  }
  /** @type {(name: string, text: string) => HTMLElement[]} */
  const pair = (name, text) => [
    html("dt", {}, [name]),
    html("dd", {}, [text.trimEnd() || "nothing"]),
  ];
  const rows = tests.map(({ line, source, expected, actual, error, passed }) =>
    html("li", { class: passed ? "passed" : "failed" }, [
      html("span", { class: "tick", role: "img", "aria-label": passed ? "Passed" : "Failed" }),
      html("div", {}, [
        html("code", {}, [source.trimEnd()]),
        html("dl", {}, [
          ...(passed ? [] : pair("Expected", expected)),
          ...(passed && !expected ? [] : pair("Gives", actual + (error?.message ?? ""))),
        ]),
      ]),
      button(`Line ${line}`, () => goTo({ line }), { class: "place" }),
    ]),
  );
  fill("tests", [html("ul", { class: "tests" }, rows)]);
}

/**
 * @param {Reply<{repr: string}>} reply
 * @param {boolean} hasValue Whether it was a call, and not a script.
 */
export function showOutput({ printed, isPrintedCut, result }, hasValue) {
  const lines = printed ? printed.replace(/\n$/, "").split("\n").length : 0;
  setBadge("output", lines > 0 ? `${lines}${isPrintedCut ? "+" : ""}` : "");
  fill("output", [
    ...(hasValue && result
      ? [
          html("h3", {}, ["The value"]),
          html("pre", { class: "value" }, [clipped(result.repr, 200_000)]),
        ]
      : []),
    ...(printed
      ? [html("h3", {}, ["Printed"]), block(printed)]
      : [note("The program printed nothing.")]),
    ...(isPrintedCut ? [note("It printed more, which is not kept.")] : []),
  ]);
}
