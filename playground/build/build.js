// Builds the site in `dist`. Every file but the page and the service worker is named by its hash.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { readClassics } from "./classics.js";
import { buildEngine, listCrates } from "./engine.js";

const root = join(import.meta.dirname, "..");
const dist = join(root, "dist");
const files = new Map();
const packages = new Set();

const read = (path) => readFileSync(join(root, path), "utf8");
const digest = (content, encoding) => createHash("sha256").update(content).digest(encoding);

function add(stem, extension, content) {
  const name = `${stem}-${digest(content, "hex").slice(0, 10)}.${extension}`;
  files.set(name, content);
  return name;
}

/** @param {Record<string, unknown>} constants What `src/built.d.ts` declares. */
function bundle(entry, constants = {}) {
  const define = Object.fromEntries(
    Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]),
  );
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: root,
    entryPoints: [`src/${entry}`],
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2023",
    write: false,
    metafile: true,
    define,
  });
  for (const input of Object.keys(metafile.inputs)) {
    const [, name] = input.match(/^node_modules\/((?:@[^/]+\/)?[^/]+)/) ?? [];
    if (name) packages.add(name);
  }
  return outputFiles[0].text;
}

/** Puts each text in place of its marker, which must be there. */
function fill(template, texts) {
  return Object.entries(texts).reduce((text, [marker, replacement]) => {
    if (!text.includes(marker)) throw new Error(`a template has no ${marker}`);
    return text.replaceAll(marker, () => replacement);
  }, template);
}

/** The page of `--html`, with a script that waits for its data. */
function buildViews() {
  const markup = fill(read("../crates/explain/page/page.html").replaceAll("\r\n", "\n"), {
    "/* style */": bundle("views/frame.css"),
    "/* script */": bundle("views/frame.js"),
  });
  const [, script] = markup.match(/<script type="module">([^]*)<\/script>/);
  return { markup, hash: `sha256-${digest(script, "base64")}` };
}

function licences() {
  const ofPackage = (name) => `${name}\n\n${read(`node_modules/${name}/LICENSE`)}`;
  const crates = `The engine contains these crates.\n\n${listCrates().join("\n")}\n`;
  const parts = [`subproblem\n\n${read("../LICENSE-MIT")}`, crates];
  return [...parts, ...[...packages].sort().map(ofPackage)].join(`\n${"-".repeat(80)}\n\n`);
}

function build() {
  const views = buildViews();
  const engine = add("engine", "wasm", buildEngine());
  const main = bundle("main.js", {
    ENGINE_FILE: engine,
    WORKER_FILE: add("worker", "js", bundle("engine/worker.js")),
    VIEWS_MARKUP: views.markup,
    CLASSICS: readClassics(),
  });
  const page = fill(read("src/index.html"), {
    "{views hash}": views.hash,
    "{engine}": engine,
    "{icon}": add("icon", "svg", read("src/icon.svg")),
    "{style}": add("style", "css", bundle("style/main.css")),
    "{script}": add("main", "js", main),
    "{licences}": add("licences", "txt", licences()),
  });
  const constants = { SITE_FILES: ["./", ...files.keys()], SITE_VERSION: digest(page, "hex") };
  files.set("index.html", page);
  files.set("offline.js", bundle("offline.js", constants));

  rmSync(dist, { recursive: true, force: true });
  mkdirSync(dist);
  for (const [name, content] of files) writeFileSync(join(dist, name), content);
  const bytes = [...files.values()].reduce((sum, content) => sum + gzipSync(content).length, 0);
  console.error(`Built ${dist}: ${(bytes / 1e6).toFixed(2)} MB with gzip`);
}

try {
  build();
} catch (error) {
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
}
