// Starts the playground, and keeps the open work: it is edited, saved and run from here.
//
// Opening work never writes anything. An example or a link becomes saved work of its own at its
// first edit, so nothing that is opened can take the place of what was there.

import { resolve } from "./address.js";
import { exampleCall, isAbout, readsInput } from "./calls.js";
import { Course } from "./course.js";
import { byId } from "./dom.js";
import { Editor } from "./editor.js";
import { BLANK } from "./examples.js";
import { addLibrary } from "./library.js";
import { isRevision } from "./paste.js";
import { LONG_SECONDS, Results } from "./results.js";
import { addSharing, linkTo } from "./share.js";
import { Store, localStorageIfAllowed } from "./store.js";
import { Tabs } from "./tabs.js";
import { addDialogs, addDivider, addTheme } from "./window.js";
import { nameOf } from "./work.js";

/** @typedef {import("./work.js").Work} Work */

/** A timeline that plays changes the view many times a second. It is saved this many milliseconds after. */
const VIEW_SAVING_DELAY = 300;

const fragment = () => new URLSearchParams(location.hash.slice(1));
/** Embedded in another site, it neither reads nor writes the visitor's saved work. */
const isEmbedded = fragment().has("embed");
const store = new Store(isEmbedded ? undefined : localStorageIfAllowed());
const callField = /** @type {HTMLInputElement} */ (byId("call"));
const inputField = /** @type {HTMLTextAreaElement} */ (byId("input"));
const titleField = /** @type {HTMLInputElement} */ (byId("title"));
const inputBox = /** @type {HTMLDetailsElement} */ (byId("input-box"));

let work = BLANK;
/** @type {import("./store.js").Saved | undefined} */
let record;
let viewTimer = 0;
let openings = 0;

const editor = new Editor(byId("editor"), editSource);
const tabs = new Tabs((tab) => changeView({ tab }));
const course = new Course((name) => {
  store.changeSettings({ done: [...new Set([...store.settings.done, name])] });
});
const results = new Results({
  editor,
  course,
  view: () => work.view,
  changeView,
  openProgram,
  goTo,
  useCall,
});

/** @param {import("./address.js").Opened} opened */
function open(opened) {
  saveView();
  ({ work, record } = opened);
  if (!opened.complaint) remember();
  byId("complaint").hidden = !opened.complaint;
  byId("complaint").replaceChildren(opened.complaint ?? "");
  editor.open(work.source);
  showFields(work);
  course.open(work.lesson);
  changeView({ tab: work.view.tab ?? "pictures" });
  if (course.lesson || !work.source) tabs.showCode();
  showTitle();
  results.clear();
  results.run(work);
  if (!work.source) editor.view.focus();
}

/** @param {Work} shown */
function showFields({ source, call, input }) {
  callField.value = call;
  inputField.value = input;
  inputBox.open = Boolean(input) || readsInput(source);
}

async function openAddress() {
  const opening = ++openings;
  const opened = await resolve(fragment(), store, history.state);
  if (opening === openings) open(opened);
}

/** @param {string} source */
function openProgram(source) {
  const title = `${nameOf(work)}, bottom-up`;
  startAnother();
  open({ work: { ...work, title, source, lesson: undefined, view: {} } });
  save();
}

/** Leaves the open work as it is, one step back in the tab's history. */
function startAnother() {
  saveView();
  record = undefined;
  if (!isEmbedded) history.pushState(null, "", location.href);
}

/** Has a reload come back to the saved work, and not to the link that it began as. */
function remember() {
  if (isEmbedded || !record || (history.state === record.id && !location.hash)) return;
  history.replaceState(record.id, "", location.pathname + location.search);
}

function showTitle() {
  document.title = `${nameOf(work)} · subproblem`;
  if (titleField.value !== work.title) titleField.value = work.title;
  titleField.placeholder = nameOf(work);
  const unsaved = store.hasUnsavedWork;
  byId("saving").classList.toggle("failed", unsaved);
  byId("saving").textContent = unsaved
    ? "Not saved: the storage is full or blocked"
    : record
      ? "Saved"
      : "";
}

function save() {
  if (isEmbedded) return;
  record = store.save(work, record);
  remember();
  showTitle();
}

function saveView() {
  clearTimeout(viewTimer);
  if (record) store.saveView(record, work.view);
}

/** @param {import("./work.js").View} changes */
function changeView(changes) {
  work = { ...work, view: { ...work.view, ...changes } };
  if (changes.tab) {
    tabs.show(changes.tab);
    results.pictures.setLook({ isReading: changes.tab === "explanation" });
  }
  // The pictures say what they show at every step, which no tab depends on.
  if (!("order" in changes)) results.fillTab();
  clearTimeout(viewTimer);
  viewTimer = setTimeout(saveView, VIEW_SAVING_DELAY);
}

/** @param {Partial<Work>} changes */
function edit(changes) {
  // Another run has other steps and states.
  const view = { ...work.view, step: undefined, state: undefined, solution: undefined };
  work = { ...work, view, ...changes };
  byId("complaint").hidden = true;
  results.run(work, { isTyping: true });
  save();
}

/**
 * @param {string} source
 * @param {boolean} isPastedWhole
 */
function editSource(source, isPastedWhole) {
  if (readsInput(source) && !readsInput(work.source)) inputBox.open = true;
  if (!isPastedWhole || work.lesson) return edit({ source });
  const keepsCall = isAbout(work.call, source);
  if (work.source && isRevision(work.source, source) && (keepsCall || !work.call))
    return edit({ source });
  // A different program is other work: the piece that it was saved as, or else a new one.
  if (work.source) startAnother();
  const twin = store.list().find((saved) => saved.work.source === source && !saved.work.lesson);
  const { title, call, input } = twin?.work ?? {
    title: "",
    call: keepsCall ? work.call : (exampleCall(source) ?? ""),
    input: keepsCall || !work.source ? work.input : "",
  };
  record = twin ?? record;
  showFields({ ...work, source, call, input });
  results.clear();
  edit({ title, source, call, input, view: { tab: work.view.tab } });
}

/** @type {import("./problems.js").Remedies["goTo"]} */
function goTo(place) {
  tabs.showCode();
  if (place) editor.goTo(place);
  else callField.focus();
}

/** @param {import("./calls.js").Suggestion} suggestion */
function useCall({ call, blanks }) {
  callField.value = call;
  callField.focus();
  if (blanks.length > 0) callField.setSelectionRange(call.lastIndexOf("(") + 1, call.length - 1);
  edit({ call });
}

function run() {
  results.run(work, { seconds: LONG_SECONDS });
}

callField.addEventListener("input", () => edit({ call: callField.value }));
inputField.addEventListener("input", () => edit({ input: inputField.value }));
titleField.addEventListener("input", () => {
  work = { ...work, title: titleField.value };
  save();
});
callField.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing && !event.ctrlKey && !event.metaKey) run();
});
byId("run").addEventListener("click", () => (results.isBusy ? results.stop() : run()));
addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
  if (key === "Enter" && (ctrlKey || metaKey)) run();
  if (key === "Escape" && results.isBusy && !document.querySelector("dialog[open]")) results.stop();
});
addEventListener("popstate", openAddress);
addEventListener("pagehide", saveView);
addEventListener("beforeunload", (event) => store.hasUnsavedWork && event.preventDefault());
byId("reset").addEventListener("click", openAddress);
byId("leave").addEventListener("click", async () =>
  window.open(await linkTo(work), "_blank", "noopener"),
);

document.body.classList.toggle("embedded", isEmbedded);
titleField.readOnly = isEmbedded;
addTheme(store, (isDark) => results.pictures.setLook({ isDark }));
addDivider();
addDialogs();
addLibrary(store);
addSharing(
  () => work,
  () => results.page,
);
openAddress();
// Without it, as on a site with no HTTPS, everything works but going offline.
addEventListener("load", () => navigator.serviceWorker?.register("offline.js").catch(() => {}));
