// Serves the built site, and drives it in the browsers that `BROWSERS` names.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { launch } from "puppeteer-core";
import { toFragment } from "../src/link.js";

const PROGRAMS = { chromium: ["chromium", "google-chrome"], firefox: ["firefox-esr", "firefox"] };
export const BROWSERS = process.env.BROWSERS?.split(",") ?? Object.keys(PROGRAMS);

/** For a machine that is busy. Nothing waits this long unless it fails. */
export const PATIENCE = 45_000;

export function start(name) {
  const executablePath = PROGRAMS[name]
    .flatMap((program) => process.env.PATH.split(delimiter).map((folder) => join(folder, program)))
    .find(existsSync);
  assert.ok(executablePath, `there is no \`${PROGRAMS[name][0]}\` on the PATH`);
  const common = { executablePath, timeout: PATIENCE, protocolTimeout: 8 * PATIENCE };
  if (name === "firefox") return launch({ ...common, browser: "firefox" });
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return launch({
    ...common,
    args: ["--disable-gpu", "--disable-component-update", ...asRoot],
  });
}

export async function fragmentOf(source, call, more = {}) {
  return `#${await toFragment({ title: "", source, call, input: "", view: {}, ...more })}`;
}

/** The playground in one tab, as a person uses it. */
export class Visit {
  /** Whatever the page should never do: throw, or ask another site for anything. */
  faults = [];

  static async open(context, url, viewport = { width: 1366, height: 768 }) {
    const visit = new Visit();
    const page = (visit.page = await context.newPage());
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => visit.faults.push(String(error)));
    page.on("request", (request) => {
      const isOurs = /^(http:\/\/127\.0\.0\.1:|about:|data:|blob:)/.test(request.url());
      if (!isOurs) visit.faults.push(request.url());
    });
    await page.setViewport(viewport);
    await page.goto(url);
    return visit;
  }

  text(selector, within = this.page) {
    return within.$eval(selector, (element) => element.value ?? element.textContent);
  }

  /** Waits until an element's text matches. */
  async sees(selector, pattern, within = this.page) {
    const matches = (selector, source) =>
      new RegExp(source).test(document.querySelector(selector)?.textContent ?? "");
    await within
      .waitForFunction(matches, { polling: 20 }, selector, pattern.source)
      .catch(async () => {
        const text = await within.$eval(selector, (element) => element.textContent);
        assert.match(text, pattern, `${selector} has: ${text}`);
      });
  }

  idle() {
    return this.page.waitForSelector('#panels[aria-busy="false"]');
  }

  /** The frame that is shown. */
  async pictures() {
    await this.page.waitForSelector("body:not(.stale) iframe:not([inert])");
    return (await this.page.$("iframe:not([inert])")).contentFrame();
  }

  async chord(modifier, key) {
    const { keyboard } = this.page;
    await keyboard.down(modifier);
    await keyboard.press(key);
    await keyboard.up(modifier);
  }

  /** Pastes over the whole program. */
  async paste(source) {
    await this.page.focus("#editor .cm-content");
    await this.chord("Control", "a");
    await this.page.$eval(
      "#editor .cm-content",
      (editor, text) => {
        const event = new Event("paste", { bubbles: true, cancelable: true });
        editor.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
      },
      source,
    );
  }

  async call(text) {
    await this.page.focus("#call");
    await this.chord("Control", "a");
    await this.page.keyboard.type(text);
  }

  /** Firefox's driver reports a reload as aborted if it meets another load, such as a frame's. */
  async reload(retries = 3) {
    try {
      await this.page.reload();
    } catch (error) {
      if (retries === 0 || !error.message.includes("NS_BINDING_ABORTED")) throw error;
      await this.reload(retries - 1);
    }
  }

  source() {
    const lines = (all) => all.map((line) => line.textContent).join("\n");
    return this.page.$$eval("#editor .cm-line", lines);
  }

  async link() {
    await this.page.click("#open-share");
    await this.page.waitForSelector("#share[open]");
    const link = await this.text("#link");
    await this.page.click("#share .close");
    return link;
  }

  /** Follows an address in this tab. */
  go(fragment) {
    return this.page.evaluate((fragment) => void (location.hash = fragment), fragment);
  }
}
