// Serves `dist` to this computer alone. Any server of static files would do.

import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, posix } from "node:path";
import { fileURLToPath } from "node:url";

export const dist = join(import.meta.dirname, "../dist");

const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

/** Serves the site in the folder `base` of the server's addresses. Port 0 is any free port. */
export function serve(port, base = "/") {
  if (!existsSync(dist)) throw new Error("there is no `dist`; run `npm run build`");
  const server = createServer(async (request, response) => {
    const [path] = request.url.split("?");
    const name = path === base ? "index.html" : posix.basename(path);
    const isOurs = (path === base || path === base + name) && /^[\w.-]+$/.test(name);
    const content = isOurs && (await readFile(join(dist, name)).catch(() => undefined));
    if (content) response.writeHead(200, { "content-type": TYPES[extname(name)] }).end(content);
    else response.writeHead(404).end();
  });
  return new Promise((resolve, reject) => {
    server.on("error", reject).listen(port, "127.0.0.1", () => {
      resolve({ server, url: `http://127.0.0.1:${server.address().port}${base}` });
    });
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  try {
    const { url } = await serve(Number(process.env.PORT ?? 8000));
    console.error(`The playground is at ${url}`);
  } catch (error) {
    const advice = error.code === "EADDRINUSE" ? "; set PORT to another" : "";
    console.error(`error: ${error.message}${advice}`);
    process.exitCode = 1;
  }
}
