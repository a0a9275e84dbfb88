// Links and saved work. The fixtures were written by version 1, and must open in every later one.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateSync } from "node:zlib";
import { LinkError, fromFragment, toFragment } from "../src/link.js";
import { Store } from "../src/store.js";

const fixture = JSON.parse(readFileSync(new URL("fixtures/version-1.json", import.meta.url)));

const open = (fragment) => fromFragment(new URLSearchParams(fragment));
const packed = (json) => `v=1&work=${deflateSync(json).toString("base64url")}`;
const withoutGaps = (value) => JSON.parse(JSON.stringify(value));
const refusal = (pattern) => (error) => error instanceof LinkError && pattern.test(error.message);

function storageOf(records = {}) {
  return {
    records,
    get length() {
      return Object.keys(records).length;
    },
    key: (at) => Object.keys(records)[at],
    getItem: (key) => records[key] ?? null,
    setItem: (key, value) => (records[key] = value),
    removeItem: (key) => delete records[key],
  };
}

test("a link of version 1 opens", async () => {
  assert.deepEqual(withoutGaps(await open(fixture.link)), fixture.work);
});

test("work and settings that version 1 saved open", () => {
  const store = new Store(storageOf({ ...fixture.storage }));
  assert.deepEqual(withoutGaps(store.list()), [{ id: "1-2", work: fixture.work, saved: 1.79e12 }]);
  assert.deepEqual(store.settings, { theme: "dark", done: ["recursion"] });
});

test("a link gives back what it was made from", async () => {
  assert.deepEqual(withoutGaps(await open(await toFragment(fixture.work))), fixture.work);
});

test("a link that is cut short anywhere is refused", async () => {
  for (let length = 0; length < fixture.link.length; length += 1) {
    await assert.rejects(open(fixture.link.slice(0, length)), refusal(/damaged/));
  }
});

test("a link that is newer, too large or not a program says so", async () => {
  await assert.rejects(open(fixture.link.replace("v=1", "v=2")), refusal(/newer/));
  await assert.rejects(open(packed(JSON.stringify({ source: "#".repeat(5e6) }))), refusal(/4 MB/));
  await assert.rejects(toFragment({ source: "#".repeat(5e6) }), refusal(/4 MB/));
  for (const json of ["null", "[]", '{"source": 1}', "{"]) {
    await assert.rejects(open(packed(json)), refusal(/damaged/));
  }
});

test("a field of the wrong kind is left out", async () => {
  const view = { tab: "nothing", step: -1, order: 3, enlarged: "source", state: {} };
  const work = await open(packed(JSON.stringify({ source: "a\r\nb", call: [], view, more: 1 })));
  assert.deepEqual(withoutGaps(work), { title: "", source: "a\nb", call: "", input: "", view: {} });
});

test("two tabs that edit one piece of work keep both edits", () => {
  const storage = storageOf({ ...fixture.storage });
  const [first, second] = [new Store(storage), new Store(storage)];
  const opened = first.get("1-2");
  const once = first.save({ ...opened.work, source: "first" }, opened);
  second.saveView(opened, { tab: "tests" });
  second.save({ ...opened.work, source: "second" }, opened);
  first.save({ ...opened.work, source: "first again" }, once);
  assert.deepEqual(
    first
      .list()
      .map(({ work }) => work.source)
      .sort(),
    ["first again", "second"],
  );
});

test("a record that can't be read is left alone", () => {
  const others = { "subproblem/work/a": '{"version":2,"source":"x"}', "subproblem/work/b": "{" };
  const storage = storageOf({ ...others });
  const store = new Store(storage);
  assert.deepEqual(store.list(), []);
  store.delete(store.save(fixture.work).id);
  assert.deepEqual(storage.records, others);
});

test("work that a full storage refuses lasts as long as the tab", () => {
  const full = storageOf();
  full.setItem = () => assert.fail("the storage is full");
  const store = new Store(full);
  store.save(fixture.work);
  assert.ok(store.hasUnsavedWork);
  assert.equal(store.list()[0].work.source, fixture.work.source);
});
