// Work in the fragment of a URL, which a browser sends to no server: `#v=1&work=…`.

import { VERSION, readWork } from "./work.js";

/** A short link could otherwise unpack to gigabytes. */
const MOST_BYTES = 4 << 20;
const DAMAGED = "This link is damaged. It may have been cut short when it was copied.";

/** Its message is for the person who opened the link. */
export class LinkError extends Error {}

/**
 * @param {import("./work.js").Work} work
 * @returns {Promise<string>} The fragment, without its `#`.
 */
export async function toFragment(work) {
  const json = new Blob([JSON.stringify(work)]);
  if (json.size > MOST_BYTES) throw new LinkError("This is too large for a link, at over 4 MB.");
  const packed = json.stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `v=${VERSION}&work=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** @param {string} packed */
async function unpack(packed) {
  const binary = atob(packed.replaceAll("-", "+").replaceAll("_", "/"));
  const bytes = new Blob([Uint8Array.from(binary, (letter) => letter.charCodeAt(0))]);
  const reader = bytes.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  for (let length = 0; length <= MOST_BYTES;) {
    const { value } = await reader.read();
    if (!value) return JSON.parse(await new Blob(chunks).text());
    chunks.push(value);
    length += value.length;
  }
  throw new LinkError("This link holds over 4 MB, which is too much.");
}

/**
 * @param {URLSearchParams} fields The fragment's.
 * @returns {Promise<import("./work.js").Work>}
 * @throws {LinkError}
 */
export async function fromFragment(fields) {
  const version = Number(fields.get("v"));
  if (version > VERSION) {
    throw new LinkError("This link is from a newer playground. Reload the page to get that.");
  }
  try {
    const work = version === VERSION && readWork(await unpack(fields.get("work") ?? ""));
    if (work) return work;
  } catch (error) {
    if (error instanceof LinkError) throw error;
  }
  throw new LinkError(DAMAGED);
}
