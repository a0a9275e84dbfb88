// What is wrong with the program or the call: in words under the editor, and as marks within it.

import { isAbout, isScript, readsInput, suggestedCalls } from "./calls.js";
import { asSentence, button, byId, clipped, html, withCode } from "./dom.js";
import { setBadge } from "./tabs.js";

/** @typedef {import("./engine/protocol.js").Fault} Fault */
/** @typedef {import("./editor.js").Mark} Mark */
/** @typedef {import("./work.js").Work} Work */

/**
 * @typedef {object} Findings
 * @property {Fault} [fault]
 * @property {boolean} [isAnswered] Whether the fault stopped only the explanation.
 * @property {boolean} [isIdle] Whether nothing was called, and the program did nothing by itself.
 * @property {import("./engine/protocol.js").Warning[]} [warnings]
 * @property {import("./engine/protocol.js").Tested[]} [tests]
 */

/**
 * @typedef {object} Remedies
 * @property {(place?: {line: number, column?: number} | null) => void} goTo With no place, to the call.
 * @property {(suggestion: import("./calls.js").Suggestion) => void} useCall
 * @property {() => void} [runLonger]
 */

const LONGEST_MESSAGE = 1_000;

/**
 * Whether all that is wrong is that the program has yet to be given its input.
 * @param {Fault} fault
 * @param {Work} work
 */
export function awaitsInput({ message }, { input }) {
  return message.startsWith("EOFError") && !input;
}

/**
 * Advice that only the playground can give, or else the engine's.
 * @param {Fault} fault
 * @param {Work} work
 */
function advice({ kind, message, hint, place }, { source, call }) {
  if (place?.isInCall && message.startsWith("NameError")) {
    const isBlank = suggestedCalls(source).some(({ blanks }) => blanks.includes(place.text));
    if (isBlank) return `In the call, put a value in place of \`${place.text}\`.`;
  }
  if (message.startsWith("EOFError") && readsInput(source)) {
    return "The program reads more than Standard input holds.";
  }
  if (kind === "Syntax" && place?.isInCall && !isAbout(call, source)) {
    return "A call is one expression: a function's name, and its arguments in brackets.";
  }
  if (hint) return asSentence(hint);
  if (kind === "TimeLimit")
    return "Check that every loop and recursion ends, or try a smaller call.";
  if (kind === "Cycle") return "Each call must move towards a base case.";
  return undefined;
}

/**
 * @param {Work} work
 * @param {Remedies} remedies
 */
function callsToTry({ source, call }, { useCall }) {
  const offered = suggestedCalls(source).map((suggestion) =>
    button(clipped(suggestion.call, 60), () => useCall(suggestion), { class: "code" }),
  );
  if (call && isScript(source)) {
    offered.push(button("Run it as a script", () => useCall({ call: "", blanks: [] })));
  }
  return offered;
}

/**
 * @param {string} kind
 * @param {(Node | string)[]} heading
 * @param {string[]} paragraphs
 * @param {HTMLElement[]} actions
 */
function notice(kind, heading, paragraphs = [], actions = []) {
  return html("div", { class: `notice ${kind}` }, [
    html("p", {}, heading),
    ...paragraphs.map((text) => html("p", {}, withCode(text))),
    ...(actions.length > 0 ? [html("div", { class: "row" }, actions)] : []),
  ]);
}

/**
 * @param {{line: number, column?: number}} place
 * @param {Remedies} remedies
 */
function lineLink(place, { goTo }) {
  return button(`Line ${place.line}`, () => goTo(place), { class: "place" });
}

/**
 * @param {Fault} fault
 * @param {Work} work
 * @param {Remedies} remedies
 * @param {string} look
 */
function faultNotice(fault, work, remedies, look) {
  const { kind, message, state, place } = fault;
  const inCall = html("span", { class: "place" }, ["In the call"]);
  const where = !place ? [] : [place.isInCall ? inCall : lineLink(place, remedies), " "];
  const heading = html(
    "b",
    {},
    withCode(clipped(asSentence(message).replace(/\.$/, ""), LONGEST_MESSAGE)),
  );
  const paragraphs = [state && `It was solving \`${state}\`.`, advice(fault, work)];
  const actions =
    place?.isInCall && !isAbout(work.call, work.source) ? callsToTry(work, remedies) : [];
  if (kind === "TimeLimit" && remedies.runLonger) {
    actions.push(button("Run for up to a minute", remedies.runLonger));
  }
  return notice(
    look,
    [...where, heading],
    paragraphs.flatMap((text) => text || []),
    actions,
  );
}

/**
 * @param {Findings} findings
 * @returns {Mark[]}
 */
export function marksOf({ fault, warnings = [], tests = [] }) {
  /** @type {Mark[]} */
  const marks = warnings.map(({ line, message }) => ({ severity: "warning", line, message }));
  if (fault?.place && !fault.place.isInCall) {
    marks.push({ severity: "error", message: fault.message, ...fault.place });
  }
  for (const { line, actual, error } of tests.filter(({ passed }) => !passed)) {
    const message = `This example gives ${error?.message ?? (actual.trim() || "nothing")}`;
    marks.push({ severity: "warning", line, message: clipped(message, LONGEST_MESSAGE) });
  }
  return marks;
}

/**
 * @param {Findings} findings
 * @param {Work} work
 * @param {Remedies} remedies
 */
export function showProblems({ fault, isAnswered, isIdle, warnings = [] }, work, remedies) {
  const notices = warnings.map((warning) =>
    notice("warning", [lineLink(warning, remedies), " ", ...withCode(asSentence(warning.message))]),
  );
  if (fault && awaitsInput(fault, work)) {
    const how = "Type it in Standard input, with a line for each `input()`.";
    notices.unshift(
      notice("advice", [html("b", {}, ["Now give it its input. "]), ...withCode(how)]),
    );
  } else if (fault) {
    notices.unshift(faultNotice(fault, work, remedies, isAnswered ? "advice" : "error"));
  }
  const calls = isIdle ? callsToTry(work, remedies) : [];
  if (calls.length > 0) {
    const heading = [
      html("b", {}, ["Now call it. "]),
      "Choose a function, and give its arguments.",
    ];
    notices.push(notice("advice", heading, [], calls));
  }
  setBadge("code", notices.length > 0 ? String(notices.length) : "", "failed");
  byId("problems").replaceChildren(...notices);
  byId("call").ariaInvalid = String(fault?.place?.isInCall ?? false);
}
