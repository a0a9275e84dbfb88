// The site in each browser, as people use it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after, afterEach, before, beforeEach, describe, test } from "node:test";
import { serve } from "../build/serve.js";
import { LESSONS } from "../src/lessons.js";
import { BROWSERS, Visit, fragmentOf, start } from "./browser.js";

const fixture = JSON.parse(readFileSync(new URL("fixtures/version-1.json", import.meta.url)));
const PHONE = { width: 360, height: 700 };
const FIB = "def fib(n):\n    return n if n < 2 else fib(n - 1) + fib(n - 2)\n";
const STAIRS = `class Solution:
    def climb(self, n: int) -> int:
        if n <= 2:
            return n
        return self.climb(n - 1) + self.climb(m - 2)
`;

for (const name of BROWSERS) {
  describe(name, () => {
    let browser, site, context;
    const visits = [];

    before(
      async () => ([browser, site] = await Promise.all([start(name), serve(0, "/a/folder/")])),
    );
    beforeEach(async () => (context = await browser.createBrowserContext()));
    afterEach(async () => {
      await context.close();
      assert.deepEqual(
        visits.splice(0).flatMap(({ faults }) => faults),
        [],
      );
    });
    after(async () => {
      await browser.close();
      site.server.close();
    });

    async function open(address = "", viewport) {
      visits.push(await Visit.open(context, new URL(address, site.url).href, viewport));
      return visits.at(-1);
    }

    /** Everything by which a reader would say that two pages show the same. */
    async function seen(visit) {
      const frame = await visit.pictures();
      const inside = ["#clock", "#narration", "#inspector", "#modes [aria-pressed=true]"];
      const texts = (selectors) =>
        selectors.map((each) => document.querySelector(each).textContent);
      return [await visit.source(), await visit.text("#call"), await frame.evaluate(texts, inside)];
    }

    test("a newcomer pastes a recursion, mends it, steps through it and sends a link", async () => {
      const visit = await open();
      const { page } = visit;
      await visit.sees("#answer", /^edits\("rain", "shine"\) = 3$/);
      await visit.paste(STAIRS);
      await visit.sees("#problems", /Now call it.*Solution\(\)\.climb\(n\)/);
      await page.click("#problems button");
      await visit.sees("#problems", /put a value in place of n/);
      await page.keyboard.type("6");
      await visit.sees("#problems", /Line 5 NameError: name 'm' is not defined/);
      await visit.sees(".cm-lintRange-error", /^m$/);
      await page.click("#problems .place");
      await page.keyboard.press("Delete");
      await page.keyboard.type("n");
      await visit.sees("#answer", /climb\(6\) = 13$/);
      assert.equal(await visit.text("#problems"), "");

      const frame = await visit.pictures();
      await frame.click("#loops");
      for (const key of ["Home", "ArrowRight", "ArrowRight"]) await page.keyboard.press(key);
      await visit.sees("#editor .lit", /return n$/);
      await page.keyboard.press("ArrowRight");
      await visit.sees("#narration", /Fill in climb\(3\) = 3/, frame);
      await visit.sees("#editor .lit", /self\.climb\(n - 2\)/);

      const [shown, link] = [await seen(visit), await visit.link()];
      const elsewhere = await browser.createBrowserContext();
      assert.deepEqual(await seen(await Visit.open(elsewhere, link)), shown);
      await elsewhere.close();
    });

    test("a link of version 1 restores its input and its view", async () => {
      const visit = await open(`#${fixture.link}`);
      const frame = await visit.pictures();
      await visit.sees("#answer", / = 10$/);
      await visit.sees("#clock", /^7 \/ 11$/, frame);
      await visit.sees("#inspector h3", /^paths\(2, 2\)$/, frame);
      assert.ok(await frame.$("#table-pane.enlarged"));
      assert.equal(await frame.$eval("#solution", (menu) => menu.selectedIndex), 1);
      await visit.page.click("#solutions-tab");
      await visit.page.waitForSelector("#draw-again");
    });

    test("work survives a reload, a link, an example and a damaged link", async () => {
      const visit = await open(await fragmentOf(FIB, "fib(5)"));
      const { page } = visit;
      await visit.sees("#answer", /= 5$/);
      assert.equal(await page.evaluate(() => localStorage.length), 0);
      await visit.call("fib(7)");
      await visit.reload();
      await visit.sees("#answer", /^fib\(7\) = 13$/);

      await page.click("#open-examples");
      await page.click('a[href="#example=knapsack"]');
      await visit.sees("#answer", /= 90$/);
      await visit.go(await fragmentOf(FIB, "fib(1)"));
      await visit.sees("#answer", /^fib\(1\) = 1$/);
      await visit.call("fib(9)");
      await visit.go("#v=1&work=eJw");
      await visit.sees("#complaint", /damaged/);
      await visit.sees("#answer", /^fib\(9\) = 34$/);

      await page.click("#open-saved");
      await visit.sees("#shelf", /fib\(9\).*fib\(7\)/);
      for (const label of [/Undo/, /Delete/]) {
        await page.click(".saved:last-child button");
        await visit.sees(".saved:last-child button", label);
      }
      await page.click(".saved:last-child a");
      await visit.sees("#answer", /^fib\(7\) = 13$/);
    });

    test("the tabs explain, list solutions, test, and give a program that runs", async () => {
      const visit = await open();
      const { page } = visit;
      const frame = await visit.pictures();
      await page.click("#explanation-tab");
      await frame.waitForSelector(".reading #summary", { visible: true });
      await visit.sees("#summary", /Optimal substructure[^]*Overlapping subproblems/, frame);
      await page.click("#solutions-tab");
      await visit.sees("#solutions-panel", /Solution 1[^]*edits\(a, b, 0, 0\)/);
      await visit.sees("#count", /in all: 1$/);
      await page.select("#listing", "The best, optimal or not");
      await visit.sees("#solutions-panel", /Solution 3/);
      await visit.sees("#tests-tab", /2\/2/);
      await visit.paste((await visit.source()).replace("len(b) - j", "2 * (len(b) - j)"));
      await visit.sees("#tests-panel", /Expected2Gives4/);
      await visit.sees(".cm-lintRange-warning", />>> edits\("", "ab"\)/);
      await page.click("#bottom-up-tab");
      await visit.sees("#bottom-up-panel", /for i in/);
      await page.click("#open-loops");
      await page.waitForFunction(() => document.title.includes("bottom-up"));
      await visit.sees("#answer", /= 4$/);
    });

    test("a script reads its input, and a warning is at its line", async () => {
      const visit = await open("#example=blank");
      await visit.sees("#no-pictures", /Write a recursive function/);
      await visit.paste(`${FIB}print(fib(int(input())))\n`);
      await visit.sees("#problems", /^Now give it its input.*Standard input/);
      await visit.page.type("#input", "10");
      await visit.sees("#answer", /It prints 55$/);
      await visit.go("#lesson=state");
      await visit.sees("#problems .warning", /Line \d+.*room/);
      await visit.page.waitForSelector(".cm-lint-marker-warning");
    });

    test("a script that is pasted over is kept once, and leaves nothing behind", async () => {
      const visit = await open("#example=blank");
      const { page } = visit;
      const script = `${FIB}print(fib(int(input())))\n`;
      await visit.paste(script);
      await page.type("#input", "10");
      await visit.sees("#answer", /It prints 55$/);
      await visit.paste("print(1 // 0)\n");
      await visit.sees("#problems", /ZeroDivisionError/);
      assert.equal(await visit.text("#input"), "");
      assert.equal(await page.$("iframe:not([inert])"), null);
      await visit.paste(script);
      await visit.sees("#answer", /It prints 55$/);
      await visit.chord("Control", "z");
      await visit.sees("#problems", /ZeroDivisionError/);
      await page.click("#open-saved");
      await visit.sees("#shelf", /Untitled.*fib/);
      assert.equal((await page.$$(".saved")).length, 2);
    });

    test("a total of solutions that is not the answer says why", async () => {
      const source = "def f(n):\n    return 1 if n < 2 else f(n - 1) + 2 * f(n - 2)\n";
      const visit = await open(await fragmentOf(source, "f(9)", { view: { tab: "solutions" } }));
      await visit.sees("#solutions-panel", /in all: 55Each path[^]*a factor/);
    });

    test("an endless run can be stopped or edited, and otherwise meets its limit", async () => {
      const visit = await open(
        await fragmentOf(`${FIB}def spin():\n    while True: pass\n`, "spin()"),
      );
      await visit.sees("#problems", /time limit of 5 s/);
      await visit.page.click("#problems .row button");
      await visit.sees("#run", /Stop/);
      await visit.page.click("#run");
      await visit.idle();
      await visit.sees("#answer", /Stopped/);
      await visit.page.click("#run");
      await visit.sees("#run", /Stop/);
      await visit.call("fib(6)");
      await visit.sees("#answer", /= 8$/);
    });

    test("a link's text stays text, and its pictures are sandboxed", async () => {
      const markup = "</script><img src=x id=made><!--";
      const source = `def f(s):\n    """${markup}\n\n    >>> f('')\n    ${markup}\n    """\n    return f(s[9:]) + s if s else ''\nprint('${markup}')\n`;
      const visit = await open(await fragmentOf(source, `f('${markup}')`, { title: markup }));
      const frame = await visit.pictures();
      await visit.sees("#tests-panel", /<img/);
      await visit.page.click("#solutions-tab");
      await visit.sees("#solutions-panel", /<img/);
      await visit.sees("#output-panel", /<img/);
      await visit.sees("#summary", /<img/, frame);
      assert.deepEqual([await visit.page.$("#made"), await frame.$("#made")], [null, null]);
      assert.equal(await frame.evaluate(() => window.origin), "null");
    });

    test("the page that is downloaded is whole", async () => {
      const visit = await open();
      await visit.pictures();
      await visit.page.evaluate(() => {
        URL.createObjectURL = (blob) => ((window.saved = blob), "");
        HTMLAnchorElement.prototype.click = () => {};
      });
      await visit.page.click("#open-share");
      await visit.page.waitForSelector("#share[open]");
      await visit.page.click("#download-page");
      const page = await context.newPage();
      await page.setContent(await visit.page.evaluate(() => window.saved.text()));
      await visit.sees("#title", /^edits\("rain", "shine"\) = 3$/, page);
    });

    test("an exercise checks itself, and the course remembers", async () => {
      const visit = await open("#lesson=recursion");
      const { page } = visit;
      await visit.sees("#checks", /fib\(6\) should be 8\. Yours gives 1\./);
      await visit.paste(LESSONS[0].answer);
      await visit.sees("#checks", /^Solved/);
      await page.click("#checks a");
      await visit.sees("#lesson-title", /Lesson 2/);
      await page.click("#open-course");
      await visit.sees("#shelf a", /The recursionsolved/);
      await page.click("#shelf a");
      await visit.sees("#answer", /^fib\(5\) = 5$/);
    });

    test("it works by keyboard, in either theme", async () => {
      const visit = await open();
      const { page } = visit;
      const frame = await visit.pictures();
      await page.focus("#editor .cm-content");
      for (const key of ["Escape", "Tab"]) await page.keyboard.press(key);
      assert.equal(await page.evaluate(() => document.activeElement.id), "call");
      await page.focus("#pictures-tab");
      await page.keyboard.press("ArrowLeft");
      await page.waitForSelector("#output-panel.open");
      await page.focus("#theme");
      await page.keyboard.press("Enter");
      await frame.waitForSelector("html.dark");
      await visit.reload();
      await (await visit.pictures()).waitForSelector("html.dark");
    });

    test("on a phone the code is a tab, and nothing is too wide", async () => {
      const visit = await open("#lesson=grid", PHONE);
      const fits = () => document.documentElement.scrollWidth <= innerWidth;
      const frame = await visit.pictures();
      await visit.page.waitForSelector("#editor", { visible: true });
      assert.ok(await visit.page.evaluate(fits));
      await visit.page.click("#pictures-tab");
      await visit.page.waitForSelector("#editor", { hidden: true });
      assert.ok(await frame.evaluate(fits));
    });

    test("embedded in another site, it runs and saves nothing", async (t) => {
      const first = await open(await fragmentOf(FIB, "fib(5)"));
      await first.pictures();
      await first.link();
      const markup = await first.text("#markup");
      const teacher = createServer((_, response) =>
        response.setHeader("content-type", "text/html").end(markup),
      );
      await new Promise((resolve) => teacher.listen(0, "127.0.0.1", resolve));
      t.after(() => teacher.close());
      const visit = await open(`http://127.0.0.1:${teacher.address().port}/`);
      const frame = await (await visit.page.$("iframe")).contentFrame();
      await visit.sees("#answer", /= 5$/, frame);
      await frame.click("#call");
      await visit.page.keyboard.type(" + 1");
      await visit.sees("#answer", /= 6$/, frame);
      await frame.click("#reset");
      await visit.sees("#answer", /= 5$/, frame);
      assert.equal(await frame.evaluate(() => localStorage.length), 0);
    });

    test("after one visit it works with no server", async () => {
      const { server, url } = await serve(0, "/elsewhere/");
      try {
        const { page } = await open(url);
        await page.waitForFunction(() => navigator.serviceWorker.controller);
        await page.close();
      } finally {
        server.close().closeAllConnections();
      }
      const visit = await open(`${url}#example=triangle`);
      await visit.sees("#answer", /= 11$/);
      await visit.sees("#clock", /\d/, await visit.pictures());
    });
  });
}
