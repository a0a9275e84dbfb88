// Prints the times that docs/playground.md gives.

import { serve } from "../build/serve.js";
import { BROWSERS, Visit, fragmentOf, start } from "./browser.js";

const [VISITS, EDITS] = [5, 21];
/** The milliseconds between edits. */
const PACE = 600;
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
    if (changes.every(({ target }) => target.inert)) return;
    console.timeStamp("shown");
    window.shown.resolve(performance.now());
  };
  new MutationObserver(note).observe(document, { subtree: true, attributeFilter: ["inert"] });
}

async function edit(call) {
  window.shown = Promise.withResolvers();
  const [field, started] = [document.getElementById("call"), performance.now()];
  field.value = call;
  field.dispatchEvent(new Event("input"));
  return (await window.shown.promise) - started;
}

/** The CPU time of the page's thread and its workers, up to the picture. A busy machine adds little. */
function threadTime(trace) {
  const { traceEvents: events } = JSON.parse(Buffer.from(trace));
  const shown = events.find(({ args }) => args?.data?.message === "shown");
  const isOurs = ({ pid, name, args }) =>
    pid === shown.pid && name === "thread_name" && /CrRendererMain|DedicatedWorker/.test(args.name);
  const threads = new Set(events.filter(isOurs).map(({ tid }) => tid));
  const tasks = events.filter(
    ({ name, pid, tid, ts }) =>
      name === "ThreadControllerImpl::RunTask" &&
      pid === shown.pid &&
      threads.has(tid) &&
      ts < shown.ts,
  );
  return tasks.reduce((sum, { tdur = 0 }) => sum + tdur / 1000, 0);
}

/** Waits for the page to settle, and times one action. Only Chromium gives CPU times. */
async function time(name, page, action) {
  await new Promise((resolve) => setTimeout(resolve, PACE));
  if (name !== "chromium") return { wall: await action() };
  await page.tracing.start({ categories: ["toplevel", "devtools.timeline"] });
  return { wall: await action(), cpu: threadTime(await page.tracing.stop()) };
}

async function watchedPage(context) {
  const { page } = await Visit.open(context, "about:blank");
  await page.evaluateOnNewDocument(watch);
  return page;
}

function report(title, times) {
  const kinds = Object.keys(times[0]);
  console.log(
    `${title}: ${kinds.map((kind) => `${kind} ${summary(times.map((each) => each[kind]))}`).join(", ")}`,
  );
}

const { server, url } = await serve(0);
for (const name of BROWSERS) {
  const browser = await start(name);
  const [firsts, edits] = [[], []];
  for (let count = 0; count < VISITS; count += 1) {
    const context = await browser.createBrowserContext();
    const page = await watchedPage(context);
    const visit = () => page.goto(url).then(() => page.evaluate(() => window.shown.promise));
    firsts.push(await time(name, page, visit));
    await context.close();
  }
  const page = await watchedPage(browser);
  await page.goto(url + (await fragmentOf(PATHS, "paths(32, 32)")));
  await page.evaluate(() => window.shown.promise);
  for (let count = 0; count < EDITS; count += 1) {
    edits.push(await time(name, page, () => page.evaluate(edit, `paths(32, ${33 - (count % 2)})`)));
  }
  report(`${name}, the first picture`, firsts);
  report(`${name}, an edit with 1,000 states`, edits);
  await browser.close();
}
server.close();
