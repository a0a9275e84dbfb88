// What is made of a program that has been pasted.

import assert from "node:assert/strict";
import { test } from "node:test";
import { isAbout, suggestedCalls } from "../src/calls.js";
import { asProgram, isRevision } from "../src/paste.js";

const PLAIN = "def f(n):\n    return n\n";

test("fences, prompts and a margin are taken away", () => {
  assert.equal(asProgram(`\`\`\`python\n${PLAIN}\`\`\`\n`), PLAIN);
  assert.equal(asProgram(">>> def f(n):\n...     return n\n>>> f(1)\n1\n"), `${PLAIN}f(1)\n`);
  assert.equal(asProgram("\n  def f(n):\r\n      return n"), PLAIN);
});

test("the code is taken out of an answer in prose", () => {
  const fenced = (language, code) => `\`\`\`${language}\n${code}\`\`\`\n`;
  const answer = `Here's one:\n${fenced("python", PLAIN)}Run:\n${fenced("py", "f(1)\n")}${fenced("", "1\n")}`;
  assert.equal(asProgram(answer), `${PLAIN}\nf(1)\n`);
  assert.equal(asProgram(`Sure!\n${fenced("", PLAIN)}Done.`), PLAIN);
  const documented = `"""\n${fenced("python", "f(1)\n")}"""\n${PLAIN}`;
  assert.equal(asProgram(documented), documented);
});

test("a revision keeps most lines, and another program of the same name does not", () => {
  assert.equal(isRevision(PLAIN, `${PLAIN}print(f(1))\n`), true);
  assert.equal(isRevision(PLAIN, "def f(n):\n    return n and f(n - 1)\n"), false);
});

test("a method gets a class", () => {
  const method = "    def f(self, n):\n        return n\n";
  assert.equal(asProgram(method), `class Solution:\n${method}`);
});

test("a program is left as it is", () => {
  for (const text of ["", `\n\n${PLAIN}\n`, `  # A comment\n${PLAIN}`, `"""\n>>> f(1)\n"""\n`]) {
    assert.equal(asProgram(text), text);
  }
});

test("calls are suggested with the parameters that they need", () => {
  const source = `""">>> no(1)
>>> g(2)
"""
@cache
def g(n: int, memo: dict = None, *rest): pass
class A:
    def __init__(self, size): pass
    def hidden(self): pass
class B:
    def _hidden(self): pass
    def go(self, a: List[int], b): pass
`;
  assert.deepEqual(suggestedCalls(source), [
    { call: "g(2)", blanks: [] },
    { call: "B().go(a, b)", blanks: ["a", "b"] },
    { call: "g(n)", blanks: ["n"] },
  ]);
  const calls = ["[g(n) for n in range(3)]", "B().go([], 1)", "B().rob([])", "h(1)", ""];
  assert.deepEqual(
    calls.map((call) => isAbout(call, source)),
    [true, true, false, false, false],
  );
});
