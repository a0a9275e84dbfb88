// Which work an address means. docs/playground.md lists the fragments.

import { WELCOME, example, exercise } from "./examples.js";
import { LinkError, fromFragment } from "./link.js";

/**
 * @typedef {object} Opened
 * @property {import("./work.js").Work} work
 * @property {import("./store.js").Saved} [record] Where it is saved. Other work is saved at its first edit.
 * @property {string} [complaint] Why this is not what the address asked for.
 */

/**
 * @param {URLSearchParams} fields
 * @param {import("./store.js").Store} store
 * @returns {Promise<Opened | undefined>}
 */
async function named(fields, store) {
  const [name, lesson, id] = ["example", "lesson", "saved"].map((key) => fields.get(key));
  if (fields.has("v") || fields.has("work")) return { work: await fromFragment(fields) };
  if (id !== null) {
    const record = store.get(id);
    if (record) return { work: record.work, record };
    throw new LinkError("That work is not saved in this browser. To send work, use Share.");
  }
  if (name === null && lesson === null) return undefined;
  const begun =
    lesson && !fields.has("afresh") && store.list().find(({ work }) => work.lesson === lesson);
  if (begun) return { work: begun.work, record: begun };
  const work = lesson === null ? example(name ?? "") : exercise(lesson);
  if (work) return { work };
  throw new LinkError(
    `This link names ${lesson === null ? "an example" : "a lesson"} that isn't here.`,
  );
}

/**
 * What a fragment names, or else the work that was last edited, or else the first example.
 * @param {URLSearchParams} fields
 * @param {import("./store.js").Store} store
 * @param {unknown} id The work that this entry of the tab's history was showing.
 * @returns {Promise<Opened>}
 */
export async function resolve(fields, store, id) {
  const usual = () => {
    const record = (typeof id === "string" && store.get(id)) || store.list().at(0);
    return { work: record?.work ?? WELCOME, record };
  };
  try {
    return (await named(fields, store)) ?? usual();
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    return { ...usual(), complaint: error.message };
  }
}
