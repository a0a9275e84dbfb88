// Runs the engine's jobs in a worker, one at a time, and ends the worker of a job that won't end.

import { failure } from "./protocol.js";

/** @typedef {import("./protocol.js").Jobs} Jobs */

const MEGABYTES = 512;
/** The milliseconds that an unwanted job has to finish, which is quicker than a new worker. */
const GRACE = 100;
/** The engine keeps to the time limit, but for one long step. This many milliseconds later it is ended. */
const OVERTIME = 2_000;

export class Runner {
  #module = load();
  /** @type {Worker | undefined} */
  #worker = new Worker(WORKER_FILE, { type: "module" });
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * Gives the job's reply, or rejects with the signal's reason once that is aborted.
   * @template {keyof Jobs} Job
   * @param {Job} job
   * @param {Jobs[Job][0]} settings
   * @param {import("./protocol.js").Subject} subject
   * @param {{seconds: number, signal: AbortSignal}} bounds
   * @returns {Promise<import("./protocol.js").Reply<Jobs[Job][1]>>}
   */
  async ask(job, settings, { source, call, input }, { seconds, signal }) {
    const request = {
      job: { [job]: settings },
      source,
      call,
      input,
      seconds,
      megabytes: MEGABYTES,
    };
    const turn = this.#queue.then(() => this.#run(request, signal));
    this.#queue = turn;
    const reply = await turn;
    signal.throwIfAborted();
    return /** @type {import("./protocol.js").Reply<Jobs[Job][1]>} */ (reply);
  }

  /**
   * @param {import("./protocol.js").Request} request
   * @param {AbortSignal} signal
   */
  async #run(request, signal) {
    const module = await this.#module;
    if (module instanceof Error) {
      this.#module = load();
      return failure("Internal", `the engine could not be loaded: ${module.message}`);
    }
    if (signal.aborted) return undefined;
    const worker = (this.#worker ??= new Worker(WORKER_FILE, { type: "module" }));
    return new Promise((resolve) => {
      /** @param {unknown} reply */
      const finish = (reply) => {
        clearTimeout(timer);
        signal.removeEventListener("abort", giveUp);
        resolve(reply);
      };
      /** @param {unknown} [reply] */
      const end = (reply) => {
        worker.onmessage = worker.onerror = null;
        worker.terminate();
        this.#worker = undefined;
        finish(reply);
      };
      const giveUp = () => {
        clearTimeout(timer);
        timer = setTimeout(end, GRACE);
      };
      const late = failure("TimeLimit", `the time limit of ${request.seconds} s was reached`);
      let timer = setTimeout(end, request.seconds * 1000 + OVERTIME, late);
      signal.addEventListener("abort", giveUp);
      worker.onmessage = ({ data }) => finish(data);
      worker.onerror = () => end(failure("Internal", "the browser could not run the engine"));
      worker.postMessage({ module, request });
    });
  }
}

/** @returns {Promise<WebAssembly.Module | Error>} */
async function load() {
  try {
    const response = await fetch(ENGINE_FILE);
    if (!response.ok) return new Error(`the server answered ${response.status}`);
    // Compiling as it arrives needs this type, which not every server knows.
    return await (response.headers.get("content-type") === "application/wasm"
      ? WebAssembly.compileStreaming(response)
      : WebAssembly.compile(await response.arrayBuffer()));
  } catch (error) {
    return error instanceof Error ? error : new Error(String(error));
  }
}
