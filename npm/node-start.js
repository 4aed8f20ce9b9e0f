// Starts vezir.js on one of Node's threads, and gives that thread the shape of a Web Worker.

import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { Worker } from "node:worker_threads";

class Engine extends EventTarget {
  /** @type {import("./index.js").Engine["onmessage"]} */
  onmessage = null;
  #thread;

  /** @param {Worker} thread */
  constructor(thread) {
    super();
    this.#thread = thread;
    thread.on("message", (data) => {
      // The engine has quit. Only from outside can a thread be ended alike in Node, Bun and Deno.
      if (data === null) {
        this.terminate();
        this.dispatchEvent(new Event("quit"));
        return;
      }
      const event = new MessageEvent("message", { data });
      this.onmessage?.(event);
      this.dispatchEvent(event);
    });
  }

  /** @param {string} line */
  postMessage(line) {
    this.#thread.postMessage(line);
  }

  terminate() {
    this.#thread.terminate();
  }
}

/** @type {import("./api.js").StartWorker} */
export async function startWorker(ownModule, { wasm = ownModule(), onProgress }, { typed }) {
  const bytes = await readFile(wasm).catch((cause) => {
    throw new Error(`Vezir cannot load ${wasm}: ${cause.message}`, { cause });
  });
  onProgress?.({ loaded: bytes.length, total: bytes.length });
  // A thread inherits the program's flags, and some of them, such as --input-type, would stop it.
  const thread = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  thread.postMessage({ wasm: bytes, typed });
  const [{ error }] = await once(thread, "message");
  if (error === null) return /** @type {import("./index.js").Engine} */ (new Engine(thread));
  await thread.terminate();
  throw new Error(error);
}
