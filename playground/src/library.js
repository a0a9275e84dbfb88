// The dialog that lists saved work, the course and the classics. Each entry is a link.

import { button, byId, clipped, html } from "./dom.js";
import { LESSONS } from "./lessons.js";
import { nameOf } from "./work.js";

const PATTERNS = ["maximize", "minimize", "count", "probability", "feasibility"];

/**
 * @param {string} fragment
 * @param {string} title
 * @param {string} detail
 */
function entry(fragment, title, detail) {
  const parts = [html("b", {}, [title]), html("span", { class: "hint" }, [detail])];
  return html("a", { class: "entry", href: `#${fragment}` }, parts);
}

/** @param {import("./store.js").Store} store */
function savedWork(store) {
  const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  return store.list().map((record) => {
    const { id, work, saved } = record;
    const name = nameOf(work);
    const link = entry(
      `saved=${id}`,
      name,
      `${when.format(saved)} · ${clipped(work.call, 60) || "script"}`,
    );
    const row = html("div", { class: "saved" }, [link]);
    const toggle = button(
      "Delete",
      () => {
        const isDeleted = row.classList.toggle("deleted");
        if (isDeleted) store.delete(id);
        else store.put(record);
        link.inert = isDeleted;
        toggle.textContent = isDeleted ? "Undo" : "Delete";
        toggle.ariaLabel = `${isDeleted ? "Bring back" : "Delete"} ${name}`;
      },
      { "aria-label": `Delete ${name}` },
    );
    row.append(toggle);
    return row;
  });
}

/**
 * @param {string} title
 * @param {HTMLElement[]} entries
 */
function group(title, entries) {
  return [html("h3", {}, [title]), html("div", { class: "entries" }, entries)];
}

/** @type {Record<string, (store: import("./store.js").Store) => [title: string, content: HTMLElement[]]>} */
const SHELVES = {
  examples() {
    const groups = PATTERNS.flatMap((pattern) => {
      const classics = CLASSICS.filter((classic) => classic.pattern === pattern);
      return group(
        pattern,
        classics.map(({ name, title, summary }) => entry(`example=${name}`, title, summary)),
      );
    });
    const first = entry("example=welcome", "Edit distance", "a short one, to start with.");
    return ["Examples", [html("div", { class: "entries" }, [first]), ...groups]];
  },
  course({ settings: { done } }) {
    const lessons = LESSONS.map(({ name, title, task }, at) => {
      const link = entry(`lesson=${name}`, `${at + 1}. ${title}`, task.replaceAll("`", ""));
      if (done.includes(name))
        link.firstElementChild?.append(html("span", { class: "badge passed" }, ["solved"]));
      return link;
    });
    const about =
      "Short lessons, each with an exercise that checks itself. You need to know what a recursive function is.";
    return [
      "From recursion to table",
      [html("p", {}, [about]), html("div", { class: "entries" }, lessons)],
    ];
  },
  saved(store) {
    const about = "Whatever you edit is saved in this browser, and is sent nowhere.";
    const blank = entry("example=blank", "New program", "Start from an empty editor.");
    return [
      "Your work",
      [html("p", {}, [about]), html("div", { class: "entries" }, [blank, ...savedWork(store)])],
    ];
  },
};

/** @param {import("./store.js").Store} store */
export function addLibrary(store) {
  const dialog = /** @type {HTMLDialogElement} */ (byId("library"));
  for (const [name, shelf] of Object.entries(SHELVES)) {
    byId(`open-${name}`).addEventListener("click", () => {
      const [title, content] = shelf(store);
      byId("library-title").replaceChildren(title);
      byId("shelf").replaceChildren(...content);
      dialog.showModal();
      dialog.querySelector("a")?.focus();
      byId("shelf").scrollTop = 0;
    });
  }
  dialog.addEventListener("click", ({ target }) => {
    if (target instanceof Element && target.closest("a")) dialog.close();
  });
}
