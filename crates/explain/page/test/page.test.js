import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { open, press, texts } from "./browser.js";
import { program, repository, subproblem } from "./command.js";

const FIB = "def fib(n):\n    if n < 2:\n        return n\n    return fib(n - 1) + fib(n - 2)\n";
const COINS = `def f(n):
    if n <= 0:
        return -1 if n else 0
    best = 10**9
    for c in (2, 3):
        rest = f(n - c)
        if rest != -1:
            best = min(best, rest + 1)
    if best == 10**9:
        return -1
    return best
`;
const PATHS = join(repository, "examples/paths.py");
const KNAPSACK = ["knapsack", "weights=5,4,6,4", "values=10,40,30,50", "capacity=10"];
const WORKLOADS = {
  coin_change: "solve([1, 3, 4], 9)",
  edit_distance: "solve('kitten', 'sitting')",
  frog: "solve([3, 9, 4, 1, 8], 2)",
  grid_traveler: "solve(4, 5)",
  knapsack: "solve([2, 3, 4], [3, 4, 6], 6)",
  knight_dialer: "solve(3)",
  knight_probability: "solve(4, 3, 0, 0)",
  lis: "solve([3, 1, 4, 1, 5, 9, 2, 6])",
  matrix_chain: "solve([4, 2, 5, 3, 6, 2])",
  partition: "solve([3, 1, 4, 2, 2])",
  rod_cutting: "solve([1, 5, 8, 9, 10])",
  sparse_divide: "solve(100, [2, 3], [1, 2])",
  trades: "solve([3, 8, 2, 9, 4], 2)",
  tsp: "solve([[0, 2, 9, 4], [1, 0, 6, 4], [5, 7, 0, 8], [6, 3, 2, 0]])",
  ways_to_stay: "solve(5, 3)",
};

const count = (page, selector) => page.locator(selector).count();
const selected = (page) => page.textContent("#inspector h3");
const graphBox = (page, label) =>
  page.locator("#graph .box").filter({ has: page.locator(`title:text-is("${label}")`) });

/** Steps through a mode, and gives what is said at each step. */
function narration(page, mode) {
  return page.evaluate((mode) => {
    const element = (id) => document.getElementById(id);
    element(mode).click();
    element("first").click();
    return Array.from({ length: Number(element("time").max) }, () => {
      element("forward").click();
      const isReady = !element("inspector").textContent.includes("?");
      return { said: element("narration").textContent, isReady };
    });
  }, mode);
}

function overlappingBoxes(page, pane) {
  return page.locator(`${pane} .box rect`).evaluateAll((rects) => {
    const boxes = rects.map((rect) => rect.getBoundingClientRect());
    const meet = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes.filter((box, at) => boxes.slice(0, at).some((other) => meet(box, other))).length;
  });
}

async function checkAgainstReport(words) {
  const { page, report } = await open(words);
  const total = (key) => report.functions.reduce((sum, each) => sum + each[key], 0);
  assert.ok(total("states") > 0);
  assert.equal(await count(page, "#graph .box"), total("states"));
  assert.equal(await count(page, "#tree .box"), total("calls_with_memo"));
  assert.equal(await count(page, "#tree .hit"), total("calls_with_memo") - total("states"));
  assert.equal(await overlappingBoxes(page, "#graph"), 0);
  assert.equal(await overlappingBoxes(page, "#tree"), 0);
  await press(page, "1");
  const calls = total("calls_without_memo").toLocaleString("en");
  assert.match(await page.textContent("#tree-hint"), new RegExp(`: ${calls} call`));
  const steps = await narration(page, "loops");
  assert.equal(steps.length, total("states"));
  assert.ok(
    steps.every(({ isReady }) => isReady),
    "a state came before its inputs",
  );
}

for (const [, name] of subproblem("list").matchAll(/^ {2}([a-z-]+) /gm)) {
  test(`the page of ${name} agrees with its report`, () => checkAgainstReport([name]));
}

for (const entry of readdirSync(join(repository, "bench/workloads"), { withFileTypes: true })) {
  if (!entry.isDirectory() || entry.name.startsWith("_")) continue;
  const file = join(repository, "bench/workloads", entry.name, "recurrence.py");
  test(`the page of the ${entry.name} workload agrees with its report`, () =>
    checkAgainstReport([file, WORKLOADS[entry.name]]));
}

test("selecting a state shows its numbers, its losing option and its line", async () => {
  const { page } = await open(KNAPSACK);
  await graphBox(page, "best(1, 10)").click();
  assert.deepEqual(await texts(page, "#inspector .working div"), [
    "max(best(2, 10), 40 + best(2, 6))",
    "max(80, 40 + 50)",
    "90",
  ]);
  assert.deepEqual(await texts(page, ".options .lost td"), ["best(2, 10)", "= 80", "✗ loses"]);
  assert.match(await page.textContent("#source .lit"), /return max/);
  assert.deepEqual(await texts(page, "#tree .selected title"), ["best(1, 10)"]);
  assert.deepEqual(await texts(page, "#graph .operation.input"), ["", "+ 40"]);
  assert.equal(await count(page, "#graph .box.chosen"), 5);
});

test("top-down, the calls come in Python's order", async () => {
  const { page } = await open([program(FIB), "fib(3)"]);
  const said = (await narration(page, "memo")).map((step) => step.said);
  assert.deepEqual(said.slice(0, -1), [
    "Call fib(3).",
    "fib(3) calls fib(2).",
    "fib(1) is a base case: 1.",
    "fib(0) is a base case: 0.",
    "fib(2) returns 1.",
    "Memo hit: fib(1) is already known, 1.",
  ]);
});

test("the keys and the mouse drive the timeline", async () => {
  const { page } = await open([program(FIB), "fib(6)"]);
  await press(page, "Home", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft");
  assert.equal(await page.textContent("#clock"), "2 / 16");
  assert.equal(await count(page, "#graph .box.waiting"), 2);
  await press(page, "+", "+", "+", "Space");
  await page.getByText("16 / 16").waitFor();
  assert.equal(await page.textContent("#play"), "Play");
  await page.selectOption("#speed", "0.5/s");
  await page.click("#play");
  assert.equal(await page.textContent("#play"), "Pause");
  await page.locator("#time").fill("9");
  assert.deepEqual(await texts(page, "#play, #clock"), ["Play", "9 / 16"]);
});

test("bottom-up, only the window is kept", async () => {
  const { page } = await open([program(FIB), "fib(9)"]);
  await page.click("#loops");
  await page.locator("#time").fill("7");
  assert.deepEqual(await texts(page, "#graph .box.solved title"), ["fib(6)", "fib(5)", "fib(4)"]);
  assert.equal(await count(page, "#graph .box.dropped"), 4);
});

test("the table answers to the mouse and the arrow keys", async () => {
  const { page } = await open([PATHS, "paths(3, 3)"]);
  const { width, height } = await page.locator("#table").boundingBox();
  await page.click("#table", { position: { x: width / 2 + 15, y: height / 2 + 15 } });
  assert.equal(await selected(page), "paths(2, 2)");
  await press(page, "ArrowRight", "ArrowUp");
  assert.equal(await selected(page), "paths(1, 3)");
});

test("a picture can take the place of all three", async () => {
  const { page } = await open(KNAPSACK);
  await page.getByLabel("Enlarge the tree").click();
  const { width, height } = await page.locator("#tree").boundingBox();
  assert.ok(width > 800 && height > 500, `${width} by ${height}`);
  await page.getByLabel("Enlarge the tree").click();
  assert.equal(await page.isVisible("#table"), true);
});

test("a run may have two recurrences, and strings for states", async () => {
  const source = `
def even(s):
    return odd(s[1:]) + odd(s[2:]) if s else 1
def odd(s):
    return even(s[1:]) if s else 0
`;
  await checkAgainstReport([program(source), "even('abcdefg')"]);
});

test("each solution can be highlighted", async () => {
  const { page } = await open([PATHS, "paths(2, 3)", "--solutions", "9"]);
  const ends = new Set();
  for (const index of [0, 1, 2]) {
    await page.selectOption("#solution", { index });
    ends.add(await page.textContent("#graph .chosen.base title"));
  }
  assert.deepEqual([...ends].sort(), ["paths(1, 2)", "paths(1, 3)", "paths(2, 1)"]);
});

test("the quiz asks for a cell's inputs and then its value", async () => {
  const { page } = await open([program(FIB), "fib(6)"]);
  const pick = (name) => page.locator(".chips").getByText(name).click();
  const check = async () => {
    await page.click("#quiz .primary");
    return page.textContent("#feedback");
  };
  await press(page, "q");
  assert.equal(await page.isVisible("#graph"), false);
  await pick("fib(1)");
  assert.match(await check(), /needs 1 more state/);
  await pick("fib(0)");
  assert.match(await check(), /✓/);
  await page.keyboard.type("3\n");
  assert.match(await page.textContent("#feedback"), /Not 3/);
  await page.keyboard.type(" 1\n");
  await press(page, "Enter");
  for (const name of ["fib(1)", "fib(2)"]) await pick(name);
  await check();
  await page.keyboard.type("2\n");
  assert.equal(await page.textContent("#score"), "1 of 2 right first time");
});

test("three dimensions are shown by slices", async () => {
  const { page } = await open(["knight-probability", "n=4", "k=3", "row=0", "column=0"]);
  await page.getByLabel("Slice by left").selectOption("left = 1");
  assert.equal(await selected(page), "stays(1, 0, 0)");
  await page.getByLabel("The rows").selectOption("left");
  assert.equal(await page.getByLabel("Slice by r").inputValue(), "r = 0");
});

test("a 300 by 300 table is whole, in a file under 5 MB", async (context) => {
  const { page, bytes } = await open([PATHS, "paths(300, 300)"]);
  assert.ok(bytes < 5e6, `${bytes} bytes`);
  // Unlike the clock, the main thread's CPU time means something on a busy machine.
  const address = page.url();
  await page.goto("about:blank");
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  await page.goto(address);
  const painted = await page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => done(performance.now()))),
  );

  const { metrics } = await devtools.send("Performance.getMetrics");
  const busy = metrics.find(({ name }) => name === "TaskDuration").value;
  context.diagnostic(`${bytes} bytes, painted after ${Math.round(painted)} ms, ${busy} s of CPU`);
  const shades = await page.locator("#cells").evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1);
    return new Set(new Uint32Array(data.buffer)).size;
  });
  assert.ok(shades > 30, `${shades} shades`);
  await press(page, "3");
  assert.deepEqual(await texts(page, "#notices, #clock"), ["", "89,999 / 89,999"]);
  await press(page, "1", "End");
  assert.match(await page.textContent("#narration"), /Still not done after 20,000 calls/);
});

test("a larger run says what is left out", async () => {
  const source = "def f(a, b):\n    return 1 + max(f(a - 1, b), f(a, b - 1)) if a * b else 0\n";
  const { page, bytes } = await open([program(source), "f(400, 400)"]);
  assert.ok(bytes < 5e6, `${bytes} bytes`);
  assert.match(await page.textContent("#notices"), /too large to show in full/);
  assert.match(await page.textContent("#headline"), /160,800 states/);
  assert.equal(await page.textContent("#inspector .result"), "799");
  assert.match(await page.textContent("#tree-hint"), /in this excerpt/);
});

test("a program without a recurrence says so", async () => {
  const { page } = await open([program("def f(n):\n    return n\n"), "f(1)"]);
  assert.match(await page.textContent("#notices"), /no recurrence to explain/);
  assert.equal(await page.isVisible("#controls"), false);
});

test("a user's text stays text, in the page and in Graphviz", async () => {
  const markup = "</script><i>&lt;";
  const source = `# ${markup}<!--\ndef f(s):\n    return 1 + f(s[1:]) if s else 0\n`;
  const words = [program(source), `f('${markup}"\\\\N')`];
  const { page } = await open(words);
  assert.equal(await count(page, "i"), 0);
  assert.equal((await texts(page, "#source div"))[0], `# ${markup}<!--`);
  assert.equal(await selected(page), words[1]);
  const input = subproblem("explain", ...words, "--dot", "-");
  const drawn = await page.evaluate(
    (svg) =>
      new DOMParser().parseFromString(svg, "image/svg+xml").querySelector(".node text").textContent,
    execFileSync("dot", ["-Tsvg"], { input, encoding: "utf8" }),
  );
  assert.equal(drawn, words[1]);
});

test("no label of an edge covers another", async () => {
  const source = `def f(n):
    if n < 3:
        return n
    take_one, take_two, take_three = f(n - 1) + 10, f(n - 2) + 20, f(n - 3) + 30
    return max(take_one, take_two, take_three)
`;
  const { page } = await open([program(source), "f(9)"]);
  const boxes = await page
    .locator("#graph .operation:not(:empty)")
    .evaluateAll((labels) =>
      labels.map((label) => label.getBBox()).map(({ x, y, width }) => ({ x, y, width })),
    );
  const covers = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && Math.abs(a.y - b.y) < 12;
  const view = await page.locator("#graph svg").evaluate((svg) => svg.getAttribute("viewBox"));
  const [left, , breadth] = view.split(" ").map(Number);
  assert.ok(boxes.every(({ x, width }) => x >= left && x + width <= left + breadth));
  assert.ok(boxes.length > 12);
  assert.ok(boxes.every((a) => boxes.every((b) => a === b || !covers(a, b))));
  assert.equal(await count(page, "#graph .operation.input:not(:empty)"), 3);
});

test("a count on the page says what it counts", async () => {
  const source = `def f(n):
    ways = [1] + [0] * n
    for c in (1, 2, 5):
        for x in range(c, n + 1):
            ways[x] += ways[x - c]
    return ways[n]
`;
  const { page } = await open([program(source), "f(7)", "--solutions", "2"]);
  assert.match(await page.textContent("#headline"), /13 cells behind the answer/);
  assert.deepEqual(await texts(page, "#solution option"), [
    "Solution 1",
    "Solution 2",
    "No highlight",
  ]);
  assert.equal(await page.isVisible("#key-unused"), true);
});

test("options, arrows and the written solution name the choices", async () => {
  const { page } = await open([program(COINS), "f(6)"]);
  assert.deepEqual(await texts(page, ".options th"), ["c = 2", "c = 3"]);
  assert.deepEqual((await texts(page, "#graph .operation.input")).sort(), [
    "c = 2: + 1",
    "c = 3: + 1",
  ]);
  assert.deepEqual(await texts(page, "#written td:nth-child(3)"), ["via c = 3", "via c = 3"]);
  await graphBox(page, "f(3)").click();
  assert.deepEqual(await texts(page, ".options .lost > *"), [
    "c = 2",
    "f(1)",
    "= -1",
    "✗ not used",
  ]);
  await graphBox(page, "f(1)").click();
  assert.equal((await texts(page, ".working div"))[0], "-1 since f(-1) == -1 and f(-2) == -1");
});

test("a memo that stores no base case is not hit for one", async () => {
  const source = `def f(n, memo={}):
    if n < 2:
        return n
    if n not in memo:
        memo[n] = f(n - 1) + f(n - 2)
    return memo[n]
`;
  const { page } = await open([program(source), "f(5)"]);
  assert.deepEqual([await count(page, "#tree .hit"), await count(page, "#tree .again")], [2, 1]);
});

test("a loop program fills its table in its own order, and has a quiz", async () => {
  const source = `def f(n):
    ways = [0] * (n + 1)
    ways[n] = ways[n - 1] = 1
    for i in range(n - 2, -1, -1):
        ways[i] = ways[i + 1] + ways[i + 2]
    return ways[0]
`;
  const { page } = await open([program(source), "f(3)"]);
  const said = (await narration(page, "loops")).map((step) => step.said);
  assert.deepEqual(said.slice(1, 3), [
    "ways[2] is a base case: 1.",
    "Fill in ways[1] = 2, from 2 inputs.",
  ]);
  await press(page, "q");
  assert.match(await page.textContent("#quiz"), /Which states does ways\[1\] need/);
});

test("plain variables fill a table too", async () => {
  const source = `def f(n):
    a, b = 0, 1
    for i in range(2, n + 1):
        a, b = b, a + b
    return b
`;
  const { page } = await open([program(source), "f(3)"]);
  const said = (await narration(page, "loops")).map((step) => step.said);
  assert.deepEqual(said.slice(0, 3), [
    "b[0] is a base case: 0.",
    "b[1] is a base case: 1.",
    "Fill in b[2] = 1, from 2 inputs.",
  ]);
  assert.match(await page.textContent("#summary"), /a starts as cell 0 and b starts as cell 1/);
});

for (const viewport of [
  { width: 1366, height: 657 },
  { width: 360, height: 740 },
]) {
  test(`the quiz keeps its keys and stays in sight at ${viewport.width} pixels`, async () => {
    const { page } = await open([program(FIB), "fib(2)"], { viewport });
    const isInSight = (selector) =>
      page.locator(selector).evaluate((element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
      });
    await page.click("#quiz-toggle");
    assert.ok(await isInSight("#quiz .primary"));
    await page.focus("#table");
    await press(page, "ArrowRight", "Space", "2");
    await page.getByText("Show me").click();
    await page.keyboard.type("7");
    await page.click("#quiz .primary");
    assert.ok(await isInSight("#feedback"));
    await page.keyboard.type("1.0\n");
    assert.equal(await page.textContent("#feedback"), "✓ Right.");
    await press(page, "Enter");
    assert.match(await page.textContent("#narration"), /quiz is over: 0 of 1/);
  });
}

test("a change of order keeps its place, and Space plays after a click", async () => {
  const { page } = await open([program(FIB), "fib(6)"]);
  await press(page, "Home", "ArrowRight");
  await page.click("#plain");
  assert.match(await page.textContent("#clock"), /^1 \//);
  await press(page, "Space");
  assert.equal(await page.textContent("#play"), "Pause");
});

test("numbers are rounded, and labels are cut, without misleading", async () => {
  const { distinctlyCut, rounded, widthOf } = await import("../script/labels.js");
  const numbers = ["5.1229…e599", "0.125", "0.00048828125", "1234567"];
  assert.deepEqual(
    numbers.map((text) => rounded(text, 7)),
    ["5.1e599", "0.125", "4.88e-4", "1.235e6"],
  );
  assert.equal(rounded("0.125", 4), "0.13");
  const alike = ["a", "b"].map((letter) => `${"x".repeat(20)}${letter}${"x".repeat(20)}`);
  assert.equal(new Set(distinctlyCut(alike, 10)).size, 2);
  assert.equal(widthOf("日本a"), 5);
});

test("objects that print alike, masks and functions have labels of their own", async () => {
  const source = `class Node:
    def __init__(self, val, next):
        self.val, self.next = val, next
def length_of_list(node, seen):
    return 1 + length_of_rest(node.next, seen | 1 << node.val) if node else 0
def length_of_rest(node, seen):
    return length_of_list(node, seen & ~1 | 1 << 2)
`;
  const { page } = await open([program(source), "length_of_list(Node(2, Node(2, None)), 0)"]);
  const titles = await texts(page, "#graph .box title");
  assert.ok(titles.includes("length_of_list(Node(val=2)#2, 4)"), String(titles));
  const names = await texts(page, "#graph .box .name");
  assert.equal(new Set(names).size, names.length);
  assert.ok(
    names.some((name) => name.includes("0b100")),
    String(names),
  );
});

test("a map zooms by the wheel, and back", async () => {
  const { page } = await open([PATHS, "paths(80, 80)"]);
  const width = () => page.locator("#extent").evaluate((extent) => extent.clientWidth);
  const before = await width();
  await page.dispatchEvent("#table", "wheel", { deltaY: -100 });
  assert.ok((await width()) > before);
  await page.getByLabel("Reset the zoom of the table").click();
  assert.ok(Math.abs((await width()) - before) < 20);
  assert.equal(await page.isVisible("#key-shades"), true);
});

test("a driver with many calls says how many are shown", async () => {
  const source = "def f(n):\n    return n and f(n // 2) + 1\n";
  const { page } = await open([program(source), "sum(f(n) for n in range(160000))"]);
  assert.match(await page.textContent("#notices"), /200 of the 160,000 outer calls/);
});

for (const [colorScheme, background] of [
  ["light", "rgb(243, 244, 247)"],
  ["dark", "rgb(15, 19, 26)"],
]) {
  test(`it fits a phone in ${colorScheme}`, async () => {
    const { page } = await open(KNAPSACK, { viewport: { width: 360, height: 740 }, colorScheme });
    const body = page.locator("body");
    assert.equal(await body.evaluate((it) => getComputedStyle(it).backgroundColor), background);
    assert.equal(await body.evaluate((it) => it.scrollWidth), 360);
    const { y, height } = await page.locator("#play").boundingBox();
    assert.ok(y + height <= 740);
  });
}
