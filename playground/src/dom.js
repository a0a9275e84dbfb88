// Making elements, as the page of `--html` does: text only ever enters as text nodes.

import { html } from "../../crates/explain/page/script/dom.js";

export {
  button,
  byId,
  clamp,
  clipped,
  counted,
  html,
  menu,
} from "../../crates/explain/page/script/dom.js";

/**
 * A sentence in which `backticks` mark code.
 * @param {string} text
 */
export function withCode(text) {
  return text.split(/`([^`]+)`/).map((part, at) => (at % 2 ? html("code", {}, [part]) : part));
}

/**
 * The engine's messages are clauses, as a terminal has them.
 * @param {string} clause
 */
export function asSentence(clause) {
  const capital = clause.replace(/^[a-z](?=[a-z]*[ :,])/, (letter) => letter.toUpperCase());
  return /[.?!]$/.test(capital) ? capital : `${capital}.`;
}

/** The control characters that would make a line read otherwise than it runs. */
export const REORDERING = /[\u202a-\u202e\u2066-\u2069]/g;

/**
 * @param {string} name
 * @param {string} type
 * @param {string} text
 */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
