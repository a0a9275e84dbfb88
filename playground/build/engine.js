// Compiles the engine to WebAssembly.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { dirname, join } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const PACKAGE = [
  ...["--locked", "--package", "subproblem-playground", "--target", TARGET],
  ...["--config", "paths = ['playground/build/no-unicode-names']"],
];
/** Twice a run's own limit, for the one step that jumps past that. */
const MOST_MEMORY = 1 << 30;
/** What rustc uses by default. Every browser of 2024 has them. */
const FEATURES = [
  "bulk-memory",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
];
/** Asyncify lets the host set its stack aside, and so recurse deeper than a browser would. */
const PASSES = [
  ...["-O1", "--asyncify", "-O1"],
  "--pass-arg=asyncify-imports@host.on_empty_stack",
  // A panic never comes back, so what may only panic needs no way to be set aside.
  "--pass-arg=asyncify-removelist@*panicking*,*handle_alloc_error*",
];

const repository = join(import.meta.dirname, "../..");

function run(program, words) {
  return execFileSync(program, words, {
    cwd: repository,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: 1 << 28,
  });
}

function requireTarget() {
  let folder;
  try {
    folder = run("rustc", ["--print", "target-libdir", "--target", TARGET]).trim();
  } catch {
    throw new Error("the playground needs Rust, and there is no `rustc` on the PATH");
  }
  if (!existsSync(folder)) {
    throw new Error(`Rust has no library for WebAssembly; run \`rustup target add ${TARGET}\``);
  }
}

function compile() {
  const messages = run("cargo", [
    ...["rustc", ...PACKAGE, "--profile", "playground"],
    ...["--message-format", "json-render-diagnostics"],
    ...["--", "-C", `link-arg=--max-memory=${MOST_MEMORY}`],
  ]);
  const files = messages.split("\n").flatMap((line) => JSON.parse(line || "{}").filenames ?? []);
  return files.findLast((file) => file.endsWith(".wasm"));
}

/** Binaryen's own build is several times as quick as the one from npm, so it goes first. */
function optimise(words) {
  if (process.env.WASM_OPT) return run(process.env.WASM_OPT, words);
  const script = join(import.meta.dirname, "../node_modules/binaryen/bin/wasm-opt");
  return run(process.execPath, [script, ...words]);
}

/** The engine's bytes. */
export function buildEngine() {
  requireTarget();
  const compiled = compile();
  const words = [...FEATURES.map((feature) => `--enable-${feature}`), ...PASSES];
  const hash = createHash("sha256").update(readFileSync(compiled)).update(words.join());
  const finished = join(dirname(compiled), `engine-${hash.digest("hex").slice(0, 16)}.wasm`);
  if (!existsSync(finished)) {
    console.error("Running wasm-opt");
    optimise([compiled, ...words, "--output", `${finished}.part`]);
    renameSync(`${finished}.part`, finished);
  }
  return readFileSync(finished);
}

/** A line for each crate in the engine, with its licence and its home. */
export function listCrates() {
  const words = ["--edges", "normal,no-proc-macro", "--prefix", "none", "--no-dedupe"];
  const lines = run("cargo", ["tree", ...PACKAGE, ...words, "--format", "{p}: {l} {r}"]).split(
    "\n",
  );
  return [...new Set(lines)].filter((line) => line && !line.startsWith("subproblem")).sort();
}
