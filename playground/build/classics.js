// Reads the classics from the files that `subproblem show` prints.

import { readFileSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";

const folder = join(import.meta.dirname, "../../crates/subproblem/recurrences");

/** The calls to open with, where the first example has several or draws little. */
const CALLS = {
  "count-vowels-permutation": "solve(4)",
  "grid-traveler": "solve(4, 5)",
  "knight-dialer": "solve(3)",
  "soup-servings": "solve(150)",
  "ways-to-stay": "solve(4, 3)",
};

/**
 * The playground has no tuned solvers, and its editor wraps each paragraph of the docstring itself.
 * @param {string} source
 */
function forEditor(source) {
  const prose = source.slice(0, source.indexOf("\n>>> "));
  const kept = prose.split("\n\n").filter((paragraph) => !paragraph.startsWith("Tuned solver"));
  const unwrapped = kept.map((paragraph) => paragraph.trimEnd().replaceAll("\n", " "));
  return `${unwrapped.join("\n\n")}\n${source.slice(prose.length)}`;
}

/** @returns {import("../src/examples.js").Classic[]} */
export function readClassics() {
  const files = readdirSync(folder).filter((file) => file.endsWith(".py"));
  return files.sort().map((file) => {
    const source = forEditor(readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n"));
    const name = basename(file, ".py").replaceAll("_", "-");
    const [, title, summary] = source.match(/^"""(.+?): (.+)/);
    const [, pattern] = source.match(/^Pattern: (\w+)/m);
    const call = CALLS[name] ?? source.match(/^>>> (.+)/m)[1];
    return { name, title, summary, pattern, source, call };
  });
}
