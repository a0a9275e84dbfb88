// The engine in each browser's worker: against the command and CPython, and at its limits.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { readClassics } from "../build/classics.js";
import { dist, serve } from "../build/serve.js";
import { WELCOME } from "../src/examples.js";
import { LESSONS, objection } from "../src/lessons.js";
import { BROWSERS, start } from "./browser.js";

const repository = join(import.meta.dirname, "../..");
const binary = process.env.SUBPROBLEM ?? join(repository, "target/debug/subproblem");
const SUITE = ["crates/subproblem/tests/programs", "crates/subproblem/recurrences", "examples"];
/** Marks an example whose last bits are those of one C library. */
const SYSTEM_DEPENDENT = "# glibc";
const folder = mkdtempSync(join(tmpdir(), "subproblem-playground-"));
after(() => rmSync(folder, { recursive: true }));

const answers = new Map();

/** What the command prints for a program. Both browsers share one run. */
function command(verb, source, words, input = "") {
  const key = JSON.stringify([verb, source, words, input]);
  if (!answers.has(key)) {
    writeFileSync(join(folder, "program.py"), source);
    const options = { cwd: folder, input, encoding: "utf8", maxBuffer: 1 << 28 };
    const { stdout, error } = spawnSync(binary, [verb, "program.py", ...words], options);
    assert.ifError(error);
    answers.set(key, stdout);
  }
  return answers.get(key);
}

function programs() {
  const inside = (suite) =>
    readdirSync(join(repository, suite), { recursive: true }).map((file) =>
      join(repository, suite, file),
    );
  return SUITE.flatMap(inside).filter((path) => path.endsWith(".py"));
}

test("the site is under 2 MB with gzip", () => {
  const sizes = readdirSync(dist).map((file) => gzipSync(readFileSync(join(dist, file))).length);
  assert.ok(sizes.reduce((sum, size) => sum + size) < 2e6);
});

test("the menu has the command's classics, by their patterns", () => {
  const { stdout } = spawnSync(binary, ["list", "--json"], { encoding: "utf8" });
  const named = (classics) => classics.map(({ name, pattern }) => `${name}: ${pattern}`).sort();
  assert.deepEqual(named(readClassics()), named(JSON.parse(stdout).problems));
});

test("CPython confirms the checks of each lesson", () => {
  for (const { answer, checks } of LESSONS) {
    const input = answer + checks.map(({ call }) => `\nprint(repr(${call}))`).join("");
    const { stdout } = spawnSync("python3", ["-"], { input, encoding: "utf8" });
    assert.equal(stdout, checks.map(({ gives }) => `${gives}\n`).join(""), answer);
  }
});

for (const name of BROWSERS) {
  describe(name, () => {
    let browser, page, site;

    before(async () => {
      [browser, site] = await Promise.all([start(name), serve(0)]);
      page = await browser.newPage();
      const file = (stem) => readdirSync(dist).find((each) => each.startsWith(stem));
      await page.goto(site.url + file("licences"));
      const connect = async (engine, script) => {
        const module = await WebAssembly.compileStreaming(fetch(engine));
        const worker = new Worker(script, { type: "module" });
        window.ask = (request) =>
          new Promise((resolve) => {
            worker.onmessage = ({ data }) => resolve(JSON.stringify(data));
            worker.postMessage({ module, request });
          });
      };
      await page.evaluate(connect, file("engine"), file("worker"));
    });

    after(async () => {
      await browser.close();
      site.server.close();
    });

    async function ask(job, source, call = "", more = {}) {
      const request = { job, source, call, input: "", seconds: 120, megabytes: 512, ...more };
      return JSON.parse(await page.evaluate((request) => window.ask(request), request));
    }
    const run = (...words) => ask({ run: {} }, ...words);
    const explain = (...words) => ask({ explain: { solutions: 1 } }, ...words);

    test("the program suite gives the command's answers", async (context) => {
      const faults = [];
      let count = 0;
      for (const path of programs()) {
        const source = readFileSync(path, "utf8");
        const beside = (end) => path.replace(/py$/, end);
        if (existsSync(beside("out"))) {
          const input = existsSync(beside("in")) ? readFileSync(beside("in"), "utf8") : "";
          const { printed, error } = await run(source, "", { input });
          if (error || printed !== command("run", source, [], input))
            faults.push({ path, printed, error });
          count += 1;
          continue;
        }
        const { result = [], error } = await ask({ test: {} }, source);
        const { passed, failed } = JSON.parse(
          command("test", source, ["--json", "--strategy", "interpret"]),
        );
        if (failed > 0 || result.length !== passed) faults.push({ path, passed, failed, error });
        faults.push(
          ...result
            .filter((example) => !example.passed && !example.source.includes(SYSTEM_DEPENDENT))
            .map((example) => ({ path, ...example })),
        );
        count += result.length;
      }
      context.diagnostic(`${count} examples and scripts, in ${programs().length} programs`);
      assert.deepEqual(faults, []);
    });

    test("each example has the command's explanation, page and bottom-up program", async () => {
      const lessons = LESSONS.map(({ answer, call }) => ({ source: answer, call }));
      for (const { source, call } of [WELCOME, ...readClassics(), ...lessons]) {
        const printed = (...words) =>
          command("explain", source, [call, "--strategy", "interpret", ...words]);
        const { result, error } = await explain(source, call);
        assert.ifError(error);
        assert.deepEqual([result.isEmpty, result.warnings], [false, []], call);
        assert.equal(`${result.text}\n`, printed());
        assert.ok(result.html === printed("--html", "-"), `the page differs for ${source}`);
        const loops = await ask({ bottomUp: { isFull: false } }, source, call);
        assert.equal((loops.result ?? "").trimEnd(), printed("--bottom-up").trimEnd());
      }
    });

    test("each exercise fails as it starts, and passes with its answer", async () => {
      const isSolvedBy = async (source, { checks }) => {
        for (const check of checks)
          if (objection(check, await run(source, check.call))) return false;
        return true;
      };
      for (const lesson of LESSONS) {
        assert.ifError((await explain(lesson.start, lesson.call)).error);
        assert.ok(!(await isSolvedBy(lesson.start, lesson)), lesson.name);
        assert.ok(await isSolvedBy(lesson.answer, lesson), lesson.name);
      }
      const table = LESSONS.find(({ name }) => name === "table");
      assert.ok(!(await isSolvedBy(LESSONS[0].answer, table)), "a recursion is no table");
    });

    test("recursion runs 100,000 deep, and is explained at 50,000", async () => {
      const bodies = {
        plain: "return 0 if n == 0 else 1 + f(n - 1)",
        generator: "return 0 if n == 0 else 1 + min(f(n - c) for c in (1,) if c <= n)",
        builtins: "return 0 if n == 0 else 1 + sorted(map(lambda m: f(m), [n - 1]))[0]",
        nested:
          "for _ in [0]:\n  try:\n   while n:\n    if n: return max([f(n - 1) + 1], key=abs)\n  finally: pass\n return 0",
      };
      for (const [kind, body] of Object.entries(bodies)) {
        const { result, error } = await run(`def f(n):\n ${body}\n`, "f(100_000)");
        assert.equal(result?.repr, "100000", `${kind}: ${error?.message}`);
      }
      const cached = `from functools import cache\n@cache\ndef f(n):\n ${bodies.plain}\n`;
      const { result, error } = await explain(cached, "f(50_000)");
      assert.match(result?.text ?? error.message, /reaches 50,001 distinct states/);
    });

    test("data that is 100,000 deep is compared, printed and freed", async () => {
      const source =
        "a = b = ()\nfor _ in range(100_000):\n a, b = (a,), (b,)\nprint(a == b, len(repr(a)))\na = b = 0\n";
      assert.equal((await run(source)).printed, "True 300002\n");
    });

    test("a long expression or chain of conditions runs at any depth", async () => {
      const sum = `def f(n):\n return 0 if n == 0 else f(n - 1)${" + 1.0".repeat(100)}\n`;
      assert.equal((await explain(sum, "f(300)")).result?.repr, "30000.0");
      const cases = Array.from({ length: 100 }, (_, at) => ` elif n == ${-1 - at}: return 0\n`);
      const chain = `def f(n):\n if n == 0: return 0\n${cases.join("")} else: return 1 + f(n - 1)\n`;
      assert.equal((await explain(chain, "f(300)")).result?.repr, "300");
    });

    test("each limit has its message, with the line if there is one", async () => {
      const loop = await run("print('before')\nwhile True:\n    pass\n", "", { seconds: 0.2 });
      assert.deepEqual([loop.error.kind, loop.printed], ["TimeLimit", "before\n"]);
      const endless = await explain(
        "def f(n):\n    return n == 0 or f(n * 5 % 1_000_000_007)\n",
        "f(1)",
      );
      assert.deepEqual([endless.error.kind, endless.error.place.line], ["MemoryLimit", 2]);
      assert.match(endless.error.hint, /base case$/);
      for (const source of [
        "[0] * 2**32",
        "'ab' * 2**33",
        "'a'.ljust(2**32 + 1)",
        "1 << 2**40",
        "s = 'a'\nwhile True: s += s",
      ]) {
        assert.equal((await run(source)).error?.kind, "MemoryLimit", source);
      }
      const noisy = await run("for _ in range(10**5): print('0123456789')");
      assert.deepEqual([noisy.printed.length, noisy.isPrintedCut], [200_000, true]);
    });

    test("the edges of the functions that replace the system's are CPython's", async () => {
      const source = `from math import *
edges = [0.0, -0.0, 1.0, -1.0, 0.5, 2.0, -2.0, 3.0, -3.0, 1024.0, -1075.0, 5e-324, inf, -inf, nan]
def show(f, *numbers):
    try: print(f"{f(*numbers):.12e}")
    except (ValueError, OverflowError) as error: print(error)
for x in edges:
    for f in (acos, asin, atan, cos, cosh, exp, exp2, log, log2, sin, tan): show(f, x)
    for y in edges: show(pow, x, y), show(atan2, x, y)
print(all(10.0**n == 10**n for n in range(23)), all(log2(2**n) == n for n in range(999)))
`;
      const { stdout } = spawnSync("python3", ["-"], { input: source, encoding: "utf8" });
      assert.equal((await run(source)).printed, stdout);
    });

    test("a character's name is refused", async () => {
      const { error } = await run("print('\\N{BULLET}')");
      assert.deepEqual([error.kind, error.place.text], ["Unsupported", "BULLET"]);
    });

    test("what 32 bits can't count is refused, and never answered wrongly", async () => {
      const uses = ["r[1:]", "next(reversed(r))"];
      for (const use of uses) {
        const { error } = await run("r = range(2**32 + 5)", use);
        assert.match(error.message, /in the browser, .* 2\*\*32/, use);
      }
    });
  });
}
