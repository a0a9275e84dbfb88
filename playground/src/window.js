// The theme, the divider between the columns, and what all dialogs do.

import { byId, clamp } from "./dom.js";

/** The least and the most of the window's width that the code may have, and a key's step, in percent. */
const [NARROWEST, WIDEST, STEP] = [22, 70, 2];

/**
 * Follows the system's theme, unless the reader chooses the other.
 * @param {import("./store.js").Store} store
 * @param {(isDark: boolean) => void} onChange
 */
export function addTheme(store, onChange) {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const usual = () => (system.matches ? "dark" : "light");
  const current = () => store.settings.theme ?? usual();
  const apply = () => {
    document.documentElement.className = current();
    onChange(current() === "dark");
  };
  system.addEventListener("change", apply);
  byId("theme").addEventListener("click", () => {
    const other = current() === "dark" ? "light" : "dark";
    store.changeSettings({ theme: other === usual() ? undefined : other });
    apply();
  });
  apply();
}

export function addDivider() {
  const divider = byId("divider");
  /** @param {number} percent */
  const move = (percent) => {
    divider.ariaValueNow = String(Math.round(clamp(percent, NARROWEST, WIDEST)));
    document.body.style.setProperty("--code-width", `${clamp(percent, NARROWEST, WIDEST)}%`);
  };
  [divider.ariaValueMin, divider.ariaValueMax] = [String(NARROWEST), String(WIDEST)];
  move(Number(divider.ariaValueNow));
  divider.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    divider.setPointerCapture(event.pointerId);
  });
  divider.addEventListener("pointermove", ({ pointerId, clientX }) => {
    if (divider.hasPointerCapture(pointerId)) move((100 * clientX) / innerWidth);
  });
  divider.addEventListener("keydown", ({ key }) => {
    const step = { ArrowLeft: -STEP, ArrowRight: STEP }[key];
    if (step) move(Number(divider.ariaValueNow) + step);
  });
}

/** A dialog closes by its button, or by a click outside it. */
export function addDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) {
    dialog.querySelector(".close")?.addEventListener("click", () => dialog.close());
    dialog.addEventListener("pointerdown", ({ target }) => target === dialog && dialog.close());
  }
}
