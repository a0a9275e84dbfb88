// The selected state: its recurrence with the numbers filled in, and how each option fared.

import { byId, counted, grouped, html } from "./dom.js";
import { fillIn, knownValue, linkTo, withValues } from "./formula.js";
import { callersOf, labelOf, outcomeOf, repeatsOf } from "./graph.js";
import { isSolved, session } from "./session.js";

/** A formula with more options than this is left to the list of them. */
const MOST_OPTIONS_BY_CALLS = 4;
const MOST_OPTIONS_BY_VALUES = 24;
const MOST_OPTIONS_LISTED = 100;
const MOST_CALLERS_LISTED = 8;
const MOST_PIECES_SHOWN = 200;

/** For each way of combining options: what it does, and the words for a winner and a loser. */
const VERDICTS = {
  base: ["a base case", "", ""],
  max: ["takes the greatest option", "best", "loses"],
  min: ["takes the least option", "best", "loses"],
  sum: ["adds its options", "adds", "adds nothing"],
  any: ["needs one true option", "works", "fails"],
  all: ["needs every option", "holds", "fails"],
  only: ["has one way on", "used", ""],
  recalled: ["the memo held this from another call", "", ""],
  "left out": ["its inputs are left out", "", ""],
};

/** @param {import("./data.js").Template} template */
function abridged(template) {
  if (template.length <= MOST_PIECES_SHOWN) return template;
  return [...template.slice(0, MOST_PIECES_SHOWN), " …"];
}

/**
 * The formula by its calls, by their values, and worked out.
 * @param {import("./graph.js").State} state
 */
export function working(state) {
  const { formula, around, combine } = state.form;
  const options = state.form.options.filter(({ isUsed }) => isUsed);
  const counting = [...around[0], `${combine} of ${options.length} options`, ...around[1]];
  const byCalls = options.length <= MOST_OPTIONS_BY_CALLS ? formula : counting;
  const byValues = options.length <= MOST_OPTIONS_BY_VALUES ? formula : counting;
  const lines = [
    byCalls === counting && byValues === formula ? [] : fillIn(state, abridged(byCalls), linkTo),
    withValues(state, abridged(byValues)),
    [html("b", { class: "result" }, [knownValue(state)])],
  ].map((content) => html("div", {}, content));
  const isNews = (/** @type {HTMLElement} */ line, /** @type {number} */ index) =>
    line.textContent !== "" && line.textContent !== lines[index + 1]?.textContent;
  return html("div", { class: "working" }, [
    html("h3", {}, [labelOf(state)]),
    ...lines.filter(isNews),
  ]);
}

/**
 * @param {import("./graph.js").State} state
 * @param {number} index
 */
function optionRow(state, index) {
  const { line, formula: whole, name, isUsed } = state.form.options[index];
  const template = abridged(whole);
  const { value, won } = outcomeOf(state, index);
  const [, winner, loser] = VERDICTS[state.form.combine];
  const isKnown = fillIn(state, whole, isSolved).every((piece) => piece !== false);
  const verdict = isSolved(state) ? (won ? `✓ ${winner}` : `✗ ${isUsed ? loser : "not used"}`) : "";
  const kind = isSolved(state) ? (won ? "won" : "lost") : "";
  return html("tr", { class: kind, title: `Line ${line}` }, [
    html("th", {}, fillIn(state, name, knownValue)),
    html("td", {}, fillIn(state, template, linkTo)),
    html("td", {}, [`= ${isKnown ? value : "?"}`]),
    html("td", {}, [verdict]),
  ]);
}

/** @param {import("./graph.js").State} state */
function optionTable(state) {
  const { options } = state.form;
  if (options.length < 2 && !options[0]?.isNamed) return [];
  const all = [...options.keys()];
  const firstWinner = all.find((index) => outcomeOf(state, index).won);
  const shown = all.filter((index) => index < MOST_OPTIONS_LISTED || index === firstWinner);
  const rows = shown.map((index) => optionRow(state, index));
  const rest = options.length - shown.length;
  const more = rest > 0 ? [html("p", { class: "hint" }, [`and ${grouped(rest)} more`])] : [];
  return [html("table", { class: "options" }, rows), ...more];
}

/** @param {import("./graph.js").State} state */
function uses(state) {
  const callers = callersOf(state);
  const links = callers
    .slice(0, MOST_CALLERS_LISTED)
    .flatMap((caller, index) => [index > 0 ? ", " : " ", linkTo(caller)]);
  const rest = callers.length - MOST_CALLERS_LISTED;
  const repeats = repeatsOf(state) ?? 0;
  const lines = [
    callers.length > 0 ? ["Needed by", ...links, rest > 0 ? ` and ${grouped(rest)} more` : ""] : [],
    repeats > 1 ? [`Without a memo it is solved ${counted(repeats, "time")}.`] : [],
  ];
  return html(
    "div",
    { class: "hint" },
    lines.map((line) => html("p", {}, line)),
  );
}

export function inspectorView() {
  const pane = byId("inspector");
  return () => {
    const state = session.selected;
    const hadFocus = pane.contains(document.activeElement);
    byId("state-hint").textContent = VERDICTS[state.form.combine][0];
    pane.replaceChildren(working(state), ...optionTable(state), uses(state));
    if (hadFocus) pane.querySelector("button")?.focus({ preventScroll: true });
  };
}
