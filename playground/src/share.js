// The dialog with a link, the markup that embeds the work, and the downloads.

import { byId, download } from "./dom.js";
import { LinkError, toFragment } from "./link.js";
import { nameOf } from "./work.js";

/** Some chat and mail programs cut a link at about this many characters. */
const LONG_LINK = 2_000;

/** @param {import("./work.js").Work} work */
export async function linkTo(work) {
  return `${location.origin}${location.pathname}#${await toFragment(work)}`;
}

/** @param {string} id */
function field(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {string} id */
async function copy(id) {
  field(id).select();
  try {
    await navigator.clipboard.writeText(field(id).value);
    byId(`copy-${id}`).textContent = "Copied";
  } catch {
    byId("share-note").textContent =
      "The browser won't copy it. It is selected, so copy it yourself.";
  }
}

/** @param {import("./work.js").Work} work */
async function fill(work) {
  let [link, note] = ["", ""];
  try {
    link = await linkTo(work);
    if (link.length > LONG_LINK) note = "This link is long, and some apps may cut it short.";
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    note = error.message;
  }
  field("link").value = link;
  field("markup").value =
    link &&
    `<iframe src="${link.replaceAll("&", "&amp;")}&amp;embed" title="subproblem" width="100%" height="700" style="border: 0"></iframe>`;
  byId("share-note").textContent = note;
  for (const id of ["link", "markup"]) byId(`copy-${id}`).textContent = "Copy";
}

/**
 * @param {() => import("./work.js").Work} work
 * @param {() => string | undefined} page The page of `--html`, if the work has one.
 */
export function addSharing(work, page) {
  const stem = () =>
    nameOf(work())
      .toLowerCase()
      .replace(/[^\p{L}\p{N}]+/gu, "_");
  byId("open-share").addEventListener("click", async () => {
    await fill(work());
    field("download-page").disabled = !page();
    /** @type {HTMLDialogElement} */ (byId("share")).showModal();
  });
  for (const id of ["link", "markup"]) {
    byId(`copy-${id}`).addEventListener("click", () => copy(id));
    field(id).addEventListener("focus", () => field(id).select());
  }
  byId("download-page").addEventListener("click", () =>
    download(`${stem()}.html`, "text/html", page() ?? ""),
  );
  byId("download-program").addEventListener("click", () =>
    download(`${stem()}.py`, "text/x-python", work().source),
  );
}
