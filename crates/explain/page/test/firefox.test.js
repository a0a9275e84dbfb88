// The page's main jobs in Firefox, whose stock builds Puppeteer can drive and Playwright can't.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import puppeteer from "puppeteer-core";
import { onPath, program, repository, write } from "./command.js";

const FIB = "def fib(n):\n    if n < 2:\n        return n\n    return fib(n - 1) + fib(n - 2)\n";
const PATHS = join(repository, "examples/paths.py");

const browser = await puppeteer.launch({
  browser: "firefox",
  executablePath: onPath("firefox-esr"),
});
const page = await browser.newPage();
await page.setViewport({ width: 1366, height: 657 });

const faults = [];
page.on("pageerror", (error) => faults.push(error.stack));
page.on("console", (message) => faults.push(message.text()));
afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => browser.close());

async function open(...words) {
  const { address, report } = write(words);
  await page.goto("about:blank");
  await page.goto(address);
  return report.functions[0];
}

const texts = (selector) => page.$$eval(selector, (all) => all.map((each) => each.textContent));
const text = async (selector) => (await texts(selector))[0];

async function press(...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function click(selector, label) {
  await (
    await page.$$(selector)
  )[(await texts(selector)).findIndex((own) => own.includes(label))].click();
}

async function middleOf(selector) {
  const { x, y, width, height } = await (await page.$(selector)).boundingBox();
  return [x + width / 2, y + height / 2];
}

test("the views agree with the report, and a click selects a state", async () => {
  const report = await open(program(FIB), "fib(4)");
  assert.equal((await texts("#graph .box")).length, report.states);
  assert.equal((await texts("#tree .box")).length, report.calls_with_memo);
  await click("#graph .box", "fib(3)");
  assert.deepEqual(await texts("#inspector .working div"), ["fib(2) + fib(1)", "1 + 1", "2"]);
  assert.match(await text("#source .lit"), /return fib/);
});

test("the keys step and play the timeline", async () => {
  await open(program(FIB), "fib(6)");
  await press("Home", "ArrowRight", "ArrowRight");
  assert.equal(await text("#clock"), "2 / 16");
  await press("+", "+", "+", " ");
  await page.waitForFunction(() => document.getElementById("clock").textContent === "16 / 16");
  await press("3");
  assert.equal(await text("#clock"), "7 / 7");
});

test("the table answers to the mouse and the arrow keys", async () => {
  await open(PATHS, "paths(3, 3)");
  const [x, y] = await middleOf("#table");
  await page.mouse.click(x + 15, y + 15);
  assert.equal(await text("#inspector h3"), "paths(2, 2)");
  await press("ArrowRight", "ArrowUp");
  assert.equal(await text("#inspector h3"), "paths(1, 3)");
});

test("the quiz takes inputs and a value, and ends with a score", async () => {
  await open(program(FIB), "fib(2)");
  await press("q");
  for (const name of ["fib(1)", "fib(0)"]) await click(".chips > *", name);
  await page.click("#quiz .primary");
  await press("1", "Enter");
  assert.equal(await text("#feedback"), "✓ Right.");
  await press("Enter");
  assert.match(await text("#narration"), /quiz is over: 1 of 1/);
});

test("a map is shaded, and zooms by the wheel", async () => {
  await open(PATHS, "paths(80, 80)");
  await page.waitForFunction(() => {
    const canvas = document.getElementById("cells");
    const { data } = canvas.getContext("2d").getImageData(0, canvas.height / 2, canvas.width, 1);
    return new Set(new Uint32Array(data.buffer)).size > 30;
  });
  const before = await page.$eval("#extent", (extent) => extent.clientWidth);
  await page.mouse.move(...(await middleOf("#table")));
  await page.mouse.wheel({ deltaY: -100 });
  await page.waitForFunction(
    (width) => document.getElementById("extent").clientWidth > width,
    {},
    before,
  );
});
