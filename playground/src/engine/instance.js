// Answers one request, in an instance of the engine that is then thrown away with its memory.
//
// A browser's stack holds a few hundred Python calls. So every few dozen levels the engine calls
// `on_empty_stack`: Asyncify unwinds the stack into a buffer, the recursion goes on from an empty
// stack, and when it returns, the old one is rewound. `crates/limits/src/host.rs` is the other side.
//
// That slows a run by half, and the engine has to ask long before the stack is full. So at the start
// of a run the stack is left as it is. If it then overflows, the run begins again without that hope.

import { failure } from "./protocol.js";

/** More than a browser's whole stack. */
const STACK_SPACE = 2 << 20;
/** The space starts with two words: where its content ends, and where it ends itself. */
const HEADER = 8;
/** The milliseconds for which a run hopes, which is about the most that an overflow wastes. */
const HOPE = 200;
const [UNWINDING, REWINDING] = [1, 2];

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} request_space
 * @property {(length: number) => number} stack_space
 * @property {() => void} answer
 * @property {(rest: number) => void} resume
 * @property {() => number} asyncify_get_state
 * @property {(space: number) => void} asyncify_start_unwind
 * @property {() => void} asyncify_stop_unwind
 * @property {(space: number) => void} asyncify_start_rewind
 * @property {() => void} asyncify_stop_rewind
 */

class Instance {
  reply = "";
  panic = "";
  /** What the engine wants run on an empty stack. */
  rest = 0;
  /** The size of the stacks that are set aside, which counts towards the memory limit. */
  setAsideBytes = 0;
  /** The time until which the stack is not set aside. */
  hopesUntil = 0;

  /** @param {WebAssembly.Module} module */
  constructor(module) {
    /** @type {(at: number, length: number) => string} */
    const text = (at, length) => new TextDecoder().decode(this.bytes(at, length));
    /** @type {Record<string, (...words: number[]) => unknown>} */
    const host = {
      steady_milliseconds: () => performance.now(),
      calendar_milliseconds: () => Date.now(),
      set_aside_bytes: () => this.setAsideBytes,
      on_empty_stack: (rest) => this.onEmptyStack(rest),
      reply: (at, length) => (this.reply = text(at, length)),
      panicked: (at, length) => (this.panic = text(at, length)),
    };
    const { exports } = new WebAssembly.Instance(module, { host });
    this.engine = /** @type {Exports} */ (/** @type {unknown} */ (exports));
    this.space = this.engine.stack_space(STACK_SPACE);
  }

  /**
   * A view, which is good until the memory next grows.
   * @param {number} at
   * @param {number} length
   */
  bytes(at, length) {
    return new Uint8Array(this.engine.memory.buffer, at, length);
  }

  header() {
    return new Uint32Array(this.engine.memory.buffer, this.space, 2);
  }

  /** @param {number} length */
  setSavedLength(length) {
    this.header().set([this.space + HEADER + length, this.space + STACK_SPACE]);
  }

  /** @param {number} rest */
  onEmptyStack(rest) {
    if (this.engine.asyncify_get_state() === REWINDING) return this.engine.asyncify_stop_rewind();
    if (performance.now() < this.hopesUntil) return this.run(() => this.engine.resume(rest));
    this.rest = rest;
    this.setSavedLength(0);
    this.engine.asyncify_start_unwind(this.space);
  }

  /** @param {import("./protocol.js").Request} request */
  answer(request) {
    const { engine } = this;
    const json = new TextEncoder().encode(JSON.stringify(request, wellFormed));
    this.bytes(engine.request_space(json.length), json.length).set(json);
    this.run(engine.answer);
    return JSON.parse(this.reply);
  }

  /**
   * Calls into the engine. What it asks to have set aside is the stack above this call.
   * @param {() => void} first
   */
  run(first) {
    const { engine } = this;
    const start = this.space + HEADER;
    /** @type {{enter: () => void, saved: Uint8Array}[]} */
    const setAside = [];
    for (let enter = first; ;) {
      enter();
      if (engine.asyncify_get_state() === UNWINDING) {
        engine.asyncify_stop_unwind();
        const saved = this.bytes(start, this.header()[0] - start).slice();
        setAside.push({ enter, saved });
        this.setAsideBytes += saved.length;
        enter = engine.resume.bind(undefined, this.rest);
        continue;
      }
      const caller = setAside.pop();
      if (!caller) return;
      this.bytes(start, caller.saved.length).set(caller.saved);
      this.setAsideBytes -= caller.saved.length;
      this.setSavedLength(caller.saved.length);
      engine.asyncify_start_rewind(this.space);
      enter = caller.enter;
    }
  }
}

/**
 * Half of a surrogate pair has no UTF-8.
 * @param {string} _
 * @param {unknown} value
 */
function wellFormed(_, value) {
  return typeof value === "string" ? value.toWellFormed() : value;
}

/**
 * @param {WebAssembly.Module} module
 * @param {import("./protocol.js").Request} request
 * @returns {import("./protocol.js").Reply<unknown>}
 */
export function answer(module, request, hope = HOPE) {
  let instance;
  try {
    instance = new Instance(module);
    instance.hopesUntil = performance.now() + hope;
    return instance.answer(request);
  } catch (error) {
    const cause = instance?.panic || String(error);
    if (/call stack|too much recursion/i.test(cause)) {
      if (hope > 0) return answer(module, request, 0);
      return failure("TooDeep", "the program's text or data is nested too deeply for a browser");
    }
    // When no memory can be had, Rust stops at once, with no panic.
    if (
      /^RuntimeError: unreachable|^capacity overflow|\ncapacity overflow|out of memory/i.test(cause)
    ) {
      return failure("MemoryLimit", `the memory limit of ${request.megabytes} MB was reached`);
    }
    return failure("Internal", `the engine failed, which is a bug in subproblem: ${cause}`);
  }
}
