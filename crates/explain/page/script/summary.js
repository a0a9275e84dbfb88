// The heading, the notices, and what is said of each recurrence as a whole.

import { data, isExcerpt } from "./data.js";
import { byId, clipped, counted, grouped, html } from "./dom.js";
import { states } from "./graph.js";

/** @typedef {import("./data.js").Summary} Summary */

const LONG_TITLE = 90;

/**
 * @param {string} title
 * @param {import("./dom.js").Content[]} content
 */
function card(title, content) {
  return html("section", { class: "card" }, [html("h3", {}, [title]), ...content]);
}

/** @param {string} text */
function paragraph(text) {
  return html("p", {}, [text]);
}

/** @param {string[][]} rows The first holds the headings. */
function tableOf(rows) {
  const row = (/** @type {string[]} */ cells, /** @type {number} */ index) => {
    const shown = cells.map((cell) => html(index === 0 ? "th" : "td", {}, [cell]));
    return html("tr", {}, shown);
  };
  return html("table", {}, rows.map(row));
}

/** @param {Summary} summary */
function substructureCard({ pattern, idea, meaning, state, head, cases, isTable, remarks }) {
  const rows = cases.flatMap(([{ target, condition, value, line }, isBase], index) => [
    html("code", {}, [target ? `${target} = ${value}` : value]),
    html("span", {}, [condition ? `if ${condition}` : index > 0 && !target ? "otherwise" : ""]),
    html("span", { class: "hint" }, [`${isBase ? "base case" : "transition"}, line ${line}`]),
  ]);
  return card("1. Optimal substructure", [
    ...(meaning ? [paragraph(meaning)] : []),
    html("p", {}, [
      html("b", {}, [pattern]),
      `: ${idea}. `,
      state.length > 0 ? `The state is (${state.join(", ")}).` : "No argument changes.",
      ...remarks.map((remark) => ` ${remark}`),
    ]),
    html("div", { class: "equation" }, [
      html("code", {}, [isTable ? "" : `${head} =`]),
      html("div", { class: "cases" }, rows),
    ]),
  ]);
}

/** @param {Summary} summary */
function overlapCard({
  states: distinct,
  callsWithMemo,
  callsWithoutMemo,
  mostRepeated,
  recalledStates,
  isTable,
}) {
  const figure = (/** @type {string} */ count, /** @type {string} */ caption) =>
    html("div", {}, [html("b", {}, [count]), html("span", { class: "hint" }, [caption])]);
  const bound = callsWithoutMemo || recalledStates > 0 ? "" : "at least ";
  const content = [
    html("div", { class: "figures" }, [
      figure(callsWithoutMemo ?? "not counted", "calls without a memo"),
      figure(bound + grouped(callsWithMemo), "calls with one"),
      figure(bound + grouped(distinct), isTable ? "cells behind the answer" : "distinct states"),
    ]),
  ];
  const repeats =
    mostRepeated.length > 0
      ? tableOf([["Most repeated", "Times solved without a memo"], ...mostRepeated])
      : paragraph(
          callsWithoutMemo ? "No state is needed twice, so a memo saves nothing here." : "",
        );
  return card("2. Overlapping subproblems", [...content, repeats]);
}

/** @param {Summary} summary */
function costCard({ complexity, isTable }) {
  const title = "3. Time and space";
  if (isTable) {
    const note = complexity.note ? ` Note that ${complexity.note}.` : "";
    return card("3. Time", [
      paragraph(`The loops' time is ${complexity.bottom_up.time ?? "not derived"}.${note}`),
    ]);
  }
  if (!complexity.memoized.space) {
    return card(title, [paragraph(`No formula was derived: ${complexity.note}.`)]);
  }
  const row = (/** @type {string} */ name, /** @type {import("./data.js").Cost} */ cost) => [
    name,
    cost.time ?? "not derived",
    cost.space ?? "not derived",
  ];
  const rows = [
    ["", "Time", "Space"],
    row("Brute force", complexity.brute_force),
    row("Memoised", complexity.memoized),
    row("Bottom-up", complexity.bottom_up),
  ];
  const note = complexity.note ? [paragraph(`Note that ${complexity.note}.`)] : [];
  return card(title, [tableOf(rows), ...note]);
}

/** @param {Summary} summary */
function orderCard({ order, state, strategy, reason, isTable }) {
  if (isTable) return card("4. From the bottom up", [paragraph(`Order: ${order?.description}.`)]);
  const unit = state.length > 1 ? "layer" : "value";
  const kept = order?.window
    ? `Only ${counted(order.window, unit)} need`
    : "The whole table has to";
  const sentences = order
    ? [`Order: ${order.description}.`, `${kept} be kept.`]
    : ["No order of loops was found, so Bottom-up just solves each state after its inputs."];
  if (reason || strategy !== "interpret") sentences.push(`This run's strategy was “${strategy}”.`);
  if (reason) sentences.push(`What prevents a faster one: ${reason}.`);
  return card("4. From the bottom up", sentences.map(paragraph));
}

function notices() {
  const all = data.warnings.map(({ line, message }) => `Warning, line ${line}: ${message}`);
  if (states.length === 0) {
    all.push(data.nothing_ran);
  }
  const { leftOut, rootsLeftOut, roots } = data.graph;
  if (isExcerpt) {
    const sentences = [
      `This run is too large to show in full. The page holds ${counted(states.length, "state")}, ` +
        `from near the first call and along the solution.`,
      rootsLeftOut > 0 &&
        `It shows ${grouped(roots.length)} of the ${grouped(roots.length + rootsLeftOut)} outer calls.`,
      leftOut > 0 &&
        `The inputs of ${grouped(leftOut)} states are left out, with all that lies behind those.`,
      "The summary below is for the whole run.",
    ];
    all.push(sentences.filter(Boolean).join(" "));
  }
  return all.map(paragraph);
}

export function showSummary() {
  document.title = `${clipped(data.call || data.file, 60)} · subproblem`;
  byId("title").append(
    ...(data.call ? [data.call, " = ", html("b", {}, [data.value])] : [data.file]),
  );
  byId("title").classList.toggle("long", data.call.length + data.value.length > LONG_TITLE);
  byId("notices").append(...notices());
  const [first] = data.functions;
  if (first) {
    const plain = first.callsWithoutMemo;
    const size = first.isTable
      ? `${counted(first.states, "cell")} behind the answer`
      : counted(first.states, "state");
    const facts = [first.pattern, `${plain || first.recalledStates > 0 ? "" : "at least "}${size}`];
    if (plain) facts.push(`${plain} call${plain === "1" ? "" : "s"} without a memo`);
    if (data.functions.length > 1) facts.unshift(first.name);
    byId("headline").append(`${facts.join(" · ")} ↓`);
  }
  for (const summary of data.functions) {
    const cards = [substructureCard, overlapCard, costCard, orderCard].map((make) => make(summary));
    byId("summary").append(html("h2", {}, [summary.head]), html("div", { class: "cards" }, cards));
  }
}
