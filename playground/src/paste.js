// A whole program, as it comes from a chat, a prompt or the middle of another file.

/** Two short programs may well share half their lines, such as imports and base cases. */
const LEAST_SHARE_KEPT = 0.75;

/**
 * Of Markdown, the blocks that are marked as Python, or else the first.
 * @param {string[]} lines
 */
function withoutFence(lines) {
  const text = lines.join("\n");
  const blocks = [...text.matchAll(/^[ \t]*```(\w*)[ \t]*\n([^]*?)\n[ \t]*```[ \t]*$/gm)];
  // A program may have a fence in a string.
  if (blocks.length === 0 || /"""|'''/.test(text.slice(0, blocks[0].index))) return lines;
  const marked = blocks.filter(([, language]) => /^py/i.test(language));
  const code = (marked.length > 0 ? marked : [blocks[0]]).map(([, , block]) => block);
  return code.join("\n\n").split("\n");
}

/** @param {string[]} lines */
function withoutPrompts(lines) {
  if (!lines[0]?.startsWith(">>> ")) return lines;
  return lines.filter((line) => /^(>>>|\.\.\.)( |$)/.test(line)).map((line) => line.slice(4));
}

/**
 * Methods get their class back. Other code that is all indented moves to the margin.
 * @param {string[]} lines
 */
function atTopLevel(lines) {
  const [indent] = lines[0]?.match(/^[ \t]+/) ?? [];
  if (!indent || !lines.every((line) => line.startsWith(indent) || !line.trim())) return lines;
  const isMethod = new RegExp(`^${indent}def \\w+\\(\\s*self\\b`);
  if (lines.some((line) => isMethod.test(line))) return ["class Solution:", ...lines];
  return lines.map((line) => line.slice(indent.length));
}

/**
 * Takes away what can't be meant as Python. A text that could be a program is left as it is.
 * @param {string} text
 */
export function asProgram(text) {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split(/\r?\n/);
  const program = atTopLevel(withoutPrompts(withoutFence(lines)));
  return program === lines ? text : `${program.join("\n")}\n`;
}

/**
 * Whether a program keeps most of the lines of the one that it replaces.
 * @param {string} before
 * @param {string} after
 */
export function isRevision(before, after) {
  const linesOf = (/** @type {string} */ text) => new Set(text.match(/\S.*/g));
  const [old, kept] = [[...linesOf(before)], linesOf(after)];
  return old.filter((line) => kept.has(line)).length >= old.length * LEAST_SHARE_KEPT;
}
