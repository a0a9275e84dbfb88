// The tabs. On a narrow screen the code is one more of them, which is no part of a link.

import { byId, html } from "./dom.js";
import { TABS } from "./work.js";

/** @typedef {import("./work.js").Tab} Tab */

/** As in `style/layout.css`. */
const narrow = matchMedia("(width < 860px)");

/**
 * @param {Tab | "code"} tab
 * @param {string} text
 * @param {string} kind
 */
export function setBadge(tab, text, kind = "") {
  byId(`${tab}-tab`).querySelector(".badge")?.remove();
  if (text) byId(`${tab}-tab`).append(html("span", { class: `badge ${kind}` }, [text]));
}

export class Tabs {
  /** @type {Tab} */
  current = "pictures";
  #isOnCode = false;

  /** @param {(tab: Tab) => void} onChoose */
  constructor(onChoose) {
    for (const tab of TABS) byId(`${tab}-tab`).addEventListener("click", () => onChoose(tab));
    byId("code-tab").addEventListener("click", () => this.showCode());
    byId("tabs").addEventListener("keydown", (event) => this.#move(event));
    narrow.addEventListener("change", () => this.#draw());
  }

  /** @param {Tab} tab */
  show(tab) {
    [this.current, this.#isOnCode] = [tab, false];
    this.#draw();
  }

  showCode() {
    this.#isOnCode = true;
    this.#draw();
  }

  #draw() {
    const selected = this.#isOnCode && narrow.matches ? "code" : this.current;
    document.body.dataset.tab = selected;
    for (const tab of ["code", ...TABS]) {
      byId(`${tab}-tab`).ariaSelected = String(tab === selected);
      byId(`${tab}-tab`).tabIndex = tab === selected ? 0 : -1;
    }
    const panel = byId(`${this.current}-tab`).getAttribute("aria-controls");
    for (const each of byId("panels").children) each.classList.toggle("open", each.id === panel);
    const { offsetLeft, offsetWidth } = byId(`${selected}-tab`);
    byId("tabs").scrollLeft = offsetLeft + (offsetWidth - byId("tabs").clientWidth) / 2;
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const tabs = [...(narrow.matches ? ["code"] : []), ...TABS].map((tab) => byId(`${tab}-tab`));
    const at = tabs.findIndex((tab) => tab === event.target);
    const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (to === undefined || event.altKey) return;
    event.preventDefault();
    const tab = tabs.at(to % tabs.length);
    tab?.focus();
    tab?.click();
  }
}
