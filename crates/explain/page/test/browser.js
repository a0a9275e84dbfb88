// Opens pages in Chromium.

import assert from "node:assert/strict";
import { after, afterEach } from "node:test";
import { chromium } from "playwright-core";
import { onPath, write } from "./command.js";

const browser = await chromium.launch({
  executablePath: onPath("chromium"),
  args: ["--disable-gpu"],
});

/** Whatever no page should do: throw, complain, or ask the network for anything. */
const faults = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});

after(() => browser.close());

/** The page for `subproblem explain ...words`, with its size and what `--json` says. */
export async function open(words, settings = {}) {
  const { address, report, bytes } = write(words);
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, ...settings });
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith("file:") || faults.push(request.url()));
  await page.goto(address);
  return { page, report, bytes };
}

export function texts(page, selector) {
  return page.locator(selector).allTextContents();
}

export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
