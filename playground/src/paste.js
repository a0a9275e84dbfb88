// A whole program, as it comes from a chat, a prompt or the middle of another file.

/** @param {string[]} lines */
function withoutFence(lines) {
  const isFenced =
    lines.length > 1 && /^\s*```\w*\s*$/.test(lines[0]) && lines.at(-1)?.trim() === "```";
  return isFenced ? lines.slice(1, -1) : lines;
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
