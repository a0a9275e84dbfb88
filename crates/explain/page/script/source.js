// The program, with the lines of the selected state lit.

import { data } from "./data.js";
import { byId, html, reveal } from "./dom.js";
import { outcomeOf } from "./graph.js";
import { isSolved, session } from "./session.js";

/** Colouring a longer program would delay the page. */
const MOST_COLOURED_CHARACTERS = 100_000;
/** The pixels of source that are kept in view above and below a lit line. */
const CONTEXT = 40;
const KEYWORDS =
  "and as assert break class continue def del elif else except finally for from global if import " +
  "in is lambda nonlocal not or pass raise return try while with yield";
const TOKEN = new RegExp(
  [
    /(?<comment>#.*|"""[^]*?"""|'''[^]*?''')/.source,
    /(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\b(?:\d[\w.]*|True|False|None)\b)/.source,
    `(?<keyword>\\b(?:${KEYWORDS.replaceAll(" ", "|")})\\b|@\\w+)`,
  ].join("|"),
  "g",
);

/**
 * Spells out the characters that would make a line read otherwise than it runs.
 * @param {string} text
 */
function withoutReordering(text) {
  const spelt = (/** @type {string} */ mark) => `\\u${mark.charCodeAt(0).toString(16)}`;
  return text.replace(/[\u202a-\u202e\u2066-\u2069]/g, spelt);
}

function sourceLines() {
  const text = withoutReordering(data.source).replace(/\r\n?/g, "\n").trimEnd();
  const lines = [html("div")];
  const add = (/** @type {string} */ piece, kind = "") => {
    piece.split("\n").forEach((part, index) => {
      if (index > 0) lines.push(html("div"));
      lines[lines.length - 1].append(kind ? html("span", { class: kind }, [part]) : part);
    });
  };
  let at = 0;
  for (const match of text.length <= MOST_COLOURED_CHARACTERS ? text.matchAll(TOKEN) : []) {
    add(text.slice(at, match.index));
    add(match[0], Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0]);
    at = match.index + match[0].length;
  }
  add(text.slice(at));
  return lines;
}

/** The line that gives the selected state its value, and those of the options that it takes. */
export function litLines() {
  const state = session.selected;
  const { line, options, function: index } = state.form;
  if (line === 0) return [data.functions[index].line];
  const taken = options.filter((_, option) => isSolved(state) && outcomeOf(state, option).won);
  return [...new Set([line, ...taken.map((option) => option.line)])];
}

export function sourceView() {
  const pane = byId("source");
  const lines = sourceLines();
  pane.append(html("code", {}, lines));
  byId("file").append(data.file);
  /** @type {HTMLElement[]} */
  let lit = [];
  return () => {
    const next = litLines().flatMap((line) => lines[line - 1] ?? []);
    for (const line of lit) line.classList.remove("lit");
    for (const line of next) line.classList.add("lit");
    if (next[0] && next[0] !== lit[0]) {
      const { offsetTop: y, offsetHeight: height } = next[0];
      reveal(pane, { x: pane.scrollLeft, y: y - CONTEXT, width: 0, height: height + 2 * CONTEXT });
    }
    lit = next;
  };
}
