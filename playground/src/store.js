// Saved work, and the settings, in the browser's local storage.
//
// Each piece has a key of its own, so tabs don't overwrite each other. A record that can't be read,
// such as a newer version's, is left as it is.

import { VERSION, fieldsOf, readWork } from "./work.js";

/** @typedef {import("./work.js").Work} Work */
/** @typedef {{id: string, work: Work, saved: number}} Saved `saved` is the time of its last edit. */
/** @typedef {{theme?: "light" | "dark", done: string[]}} Settings `done` lists lessons. */

const WORK = "subproblem/work/";
const SETTINGS = "subproblem/settings";

export class Store {
  /** @type {Map<string, string>} What the storage would not take. It lasts as long as the tab. */
  #unsaved = new Map();
  #storage;

  /** @param {Storage | undefined} storage */
  constructor(storage) {
    this.#storage = storage;
  }

  /** Whether closing the tab would lose work. */
  get hasUnsavedWork() {
    return [...this.#unsaved.keys()].some((key) => key.startsWith(WORK));
  }

  /** @param {string} key */
  #read(key) {
    try {
      return fieldsOf(JSON.parse(this.#unsaved.get(key) ?? this.#storage?.getItem(key) ?? "{}"));
    } catch {
      return {};
    }
  }

  /**
   * @param {string} key
   * @param {object} fields
   */
  #write(key, fields) {
    const json = JSON.stringify({ version: VERSION, ...fields });
    this.#unsaved.set(key, json);
    try {
      this.#storage?.setItem(key, json);
      if (this.#storage) this.#unsaved.delete(key);
    } catch {
      // The storage is full, and `hasUnsavedWork` says so.
    }
  }

  /**
   * @param {string} id
   * @returns {Saved | undefined}
   */
  get(id) {
    const fields = this.#read(WORK + id);
    const work = fields.version === VERSION ? readWork(fields) : undefined;
    return work && { id, work, saved: Number(fields.saved) || 0 };
  }

  /** The most recently edited first. */
  list() {
    const storage = this.#storage;
    const stored = Array.from({ length: storage?.length ?? 0 }, (_, at) => storage?.key(at) ?? "");
    const keys = [...new Set([...stored, ...this.#unsaved.keys()])];
    const ids = keys.filter((key) => key.startsWith(WORK)).map((key) => key.slice(WORK.length));
    return ids.flatMap((id) => this.get(id) ?? []).sort((a, b) => b.saved - a.saved);
  }

  /**
   * Saves an edit of `before`. If another tab has edited that meanwhile, both are kept.
   * @param {Work} work
   * @param {Saved} [before]
   * @returns {Saved}
   */
  save(work, before) {
    const isOurs = before && this.get(before.id)?.saved === before.saved;
    const id = isOurs ? before.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
    const record = { id, work, saved: Math.max(Date.now(), (before?.saved ?? 0) + 1) };
    this.put(record);
    return record;
  }

  /**
   * Saves where the reader is looking, unless the work has been edited or deleted elsewhere.
   * @param {Saved} record
   * @param {import("./work.js").View} view
   */
  saveView(record, view) {
    const stored = this.get(record.id);
    if (stored?.saved === record.saved) this.put({ ...stored, work: { ...stored.work, view } });
  }

  /** @param {Saved} record */
  put({ id, work, saved }) {
    this.#write(WORK + id, { ...work, saved });
  }

  /** @param {string} id */
  delete(id) {
    this.#unsaved.delete(WORK + id);
    this.#storage?.removeItem(WORK + id);
  }

  /** @returns {Settings} */
  get settings() {
    const { theme, done } = this.#read(SETTINGS);
    return {
      theme: theme === "light" || theme === "dark" ? theme : undefined,
      done: Array.isArray(done) ? done.map(String) : [],
    };
  }

  /** @param {Partial<Settings>} changes */
  changeSettings(changes) {
    this.#write(SETTINGS, { ...this.#read(SETTINGS), ...changes });
  }
}

/** Nothing, if the browser keeps it from this page. */
export function localStorageIfAllowed() {
  try {
    return localStorage ?? undefined;
  } catch {
    return undefined;
  }
}
