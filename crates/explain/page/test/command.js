// Writes pages with the `subproblem` command.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";

export const repository = join(import.meta.dirname, "../../../..");
const binary = process.env.SUBPROBLEM ?? join(repository, "target/debug/subproblem");
const folder = mkdtempSync(join(tmpdir(), "subproblem-page-"));

after(() => rmSync(folder, { recursive: true }));

export function onPath(name) {
  const path = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, name))
    .find(existsSync);
  assert.ok(path, `there is no \`${name}\` on PATH`);
  return path;
}

export function subproblem(...words) {
  return execFileSync(binary, words, { encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** Saves a program, and gives its path. */
export function program(source) {
  const path = join(folder, "program.py");
  writeFileSync(path, source);
  return path;
}

/** The address of the page for `subproblem explain ...words`, its size and what `--json` says. */
export function write(words) {
  const path = join(folder, "page.html");
  const report = JSON.parse(subproblem("explain", ...words, "--json", "--html", path));
  return { address: pathToFileURL(path).href, report, bytes: statSync(path).size };
}
