// The calls that a program invites, for somebody who has pasted it and has yet to call it.

import { pythonLanguage } from "@codemirror/lang-python";

/** @typedef {{call: string, blanks: string[]}} Suggestion `blanks` are parameters still to be given. */
/** @typedef {ReturnType<typeof parse>} Node */

const MOST_SUGGESTIONS = 4;

/** @param {string} source */
function parse(source) {
  return pythonLanguage.parser.parse(source).topNode;
}

/**
 * @param {Node | null} scope
 * @param {string} kind
 */
function definitions(scope, kind) {
  const decorated = scope?.getChildren("DecoratedStatement") ?? [];
  const all = [scope, ...decorated].flatMap((parent) => parent?.getChildren(kind) ?? []);
  return all.sort((a, b) => a.from - b.from);
}

/**
 * Each function, and each method of a class that needs no arguments.
 * @param {string} source
 * @returns {Suggestion[]}
 */
function signatures(source) {
  /** @param {Node | null} node */
  const text = (node) => (node ? source.slice(node.from, node.to) : "");
  /** @param {Node} definition */
  const nameOf = (definition) => text(definition.getChild("VariableName"));
  /** @param {Node} definition */
  const required = (definition) => {
    const names = [];
    for (let node = definition.getChild("ParamList")?.firstChild; node; node = node.nextSibling) {
      if (node.name === "AssignOp") return names.slice(0, -1);
      if (text(node).startsWith("*")) break;
      if (node.name === "VariableName") names.push(text(node));
    }
    return names;
  };
  /** @type {(definition: Node, owner: string) => Suggestion} */
  const suggestion = (definition, owner) => {
    const blanks = required(definition).filter((name) => name !== "self");
    return { call: `${owner}${nameOf(definition)}(${blanks.join(", ")})`, blanks };
  };
  const top = parse(source);
  const methods = definitions(top, "ClassDefinition").flatMap((owner) => {
    const all = definitions(owner.getChild("Body"), "FunctionDefinition");
    if (all.some((method) => nameOf(method) === "__init__" && required(method).length > 1))
      return [];
    const open = all.filter((method) => !nameOf(method).startsWith("_"));
    return open.map((method) => suggestion(method, `${nameOf(owner)}().`));
  });
  return [
    ...methods,
    ...definitions(top, "FunctionDefinition").map((each) => suggestion(each, "")),
  ];
}

/**
 * The first doctest example that calls one of the program's functions.
 * @param {string} source
 */
export function exampleCall(source) {
  const examples = [...source.matchAll(/^[ \t]*>>> ([\w.]+\(.*\))[ \t]*$/gm)];
  return examples.map(([, call]) => call).find((call) => isAbout(call, source));
}

/**
 * Whether a call names a function or a class that the program defines.
 * @param {string} call
 * @param {string} source
 */
export function isAbout(call, source) {
  const defined = source.matchAll(/^(?:def|class)[ \t]+([\p{ID_Continue}]+)/gmu);
  const names = new Set([...defined].map(([, name]) => name));
  const called = [...call.matchAll(/\p{ID_Continue}+(?=\s*\()/gu)].map(([name]) => name);
  // Many programs have a `Solution`, each with its own methods.
  const methods = [...call.matchAll(/\(\)\.(\p{ID_Continue}+)/gu)].map(([, name]) => name);
  return called.some((name) => names.has(name)) && methods.every((name) => source.includes(name));
}

/**
 * @param {string} source
 * @returns {Suggestion[]}
 */
export function suggestedCalls(source) {
  const call = exampleCall(source);
  return [...(call ? [{ call, blanks: [] }] : []), ...signatures(source)].slice(
    0,
    MOST_SUGGESTIONS,
  );
}

/**
 * Whether the program may do something when it is run with no call.
 * @param {string} source
 */
export function isScript(source) {
  return /\bprint\s*\(|\bstdout\b/.test(source);
}

/** @param {string} source */
export function readsInput(source) {
  return /\binput\s*\(|\bstdin\b|\bopen\s*\(\s*0/.test(source);
}
