// Prints the times that docs/playground.md gives.

import { serve } from "../build/serve.js";
import { BROWSERS, Visit, fragmentOf, start } from "./browser.js";

const [VISITS, EDITS] = [5, 21];
/** The milliseconds between edits. */
const PACE = 400;
const PATHS = `def paths(rows, cols):
    if rows == 1 or cols == 1:
        return 1
    return paths(rows - 1, cols) + paths(rows, cols - 1)
`;

function summary(times) {
  const sorted = times.map(Math.round).sort((a, b) => a - b);
  return `${sorted[times.length >> 1]} ms (${sorted[0]} to ${sorted.at(-1)})`;
}

/** Runs in the page, and notes when each picture has taken the last one's place. */
function watch() {
  if (window !== top) return;
  window.shown = Promise.withResolvers();
  const note = (changes) => {
    if (changes.some(({ target }) => !target.inert)) window.shown.resolve(performance.now());
  };
  new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["inert"] });
}

async function timeEdit(call) {
  window.shown = Promise.withResolvers();
  const [field, started] = [document.getElementById("call"), performance.now()];
  field.value = call;
  field.dispatchEvent(new Event("input"));
  return (await window.shown.promise) - started;
}

const { server, url } = await serve(0);
for (const name of BROWSERS) {
  const browser = await start(name);
  const [firsts, edits] = [[], []];
  for (let count = 0; count < VISITS; count += 1) {
    const context = await browser.createBrowserContext();
    const { page } = await Visit.open(context, "about:blank");
    await page.evaluateOnNewDocument(watch);
    await new Promise((resolve) => setTimeout(resolve, 2 * PACE));
    await page.goto(url);
    firsts.push(await page.evaluate(() => window.shown.promise));
    await context.close();
  }
  const visit = await Visit.open(browser, "about:blank");
  await visit.page.evaluateOnNewDocument(watch);
  await visit.page.goto(url + (await fragmentOf(PATHS, "paths(32, 32)")));
  await visit.pictures();
  for (let count = 0; count < EDITS; count += 1) {
    await new Promise((resolve) => setTimeout(resolve, PACE));
    edits.push(await visit.page.evaluate(timeEdit, `paths(32, ${33 - (count % 2)})`));
  }
  console.log(
    `${name}: first picture ${summary(firsts)}; an edit of 1,000 states ${summary(edits)}`,
  );
  await browser.close();
}
server.close();
