// The service worker, which keeps the site for use with no network.
//
// A new version waits until the tabs of the old one have closed, since they may still want its files.

/* global SITE_FILES, SITE_VERSION */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Several copies of the site may share an origin, and so its caches. */
const PREFIX = `subproblem ${worker.registration.scope} `;
const CACHE = PREFIX + SITE_VERSION;
/** The milliseconds that a poor network has to bring a newer page. */
const PATIENCE = 3_000;

async function keep() {
  const requests = SITE_FILES.map((file) => new Request(file, { cache: "no-cache" }));
  await (await caches.open(CACHE)).addAll(requests);
}

async function takeOver() {
  const old = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== CACHE);
  await Promise.all(old.map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/** @param {Request} request */
async function respond(request) {
  const path = new URL(request.url).pathname.replace(/\/index\.html$/, "/");
  const kept = await (await caches.open(CACHE)).match(path);
  if (!kept) return fetch(request);
  // Any other file is named by its content.
  if (!path.endsWith("/")) return kept;
  const newest = fetch(request).then((response) => (response.ok ? response : kept));
  /** @type {Promise<Response>} */
  const late = new Promise((resolve) => setTimeout(resolve, PATIENCE, kept));
  return Promise.race([newest.catch(() => kept), late]);
}

worker.addEventListener("install", (event) => event.waitUntil(keep()));
worker.addEventListener("activate", (event) => event.waitUntil(takeOver()));
worker.addEventListener("fetch", (event) => {
  if (event.request.method === "GET" && event.request.url.startsWith(worker.registration.scope)) {
    event.respondWith(respond(event.request));
  }
});
