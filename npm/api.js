// The typed API. It only carries requests and answers: the chess is in the module, and wasm/src/service.rs
// describes the messages.

/** @typedef {import("./index.js").Vezir} Api */

/**
 * What each platform supplies.
 * @callback StartWorker
 * @param {() => URL} ownModule Where the module is, unless the options say otherwise.
 * @param {import("./index.js").EngineOptions} options
 * @param {{ typed: boolean }} mode
 * @returns {Promise<import("./index.js").Engine>}
 */

/**
 * A request that has had no answer yet.
 * @typedef {object} Pending
 * @property {(result: any) => void} resolve
 * @property {(reason: unknown) => void} reject
 * @property {((progress: any) => void) | undefined} onProgress
 * @property {() => void} unlisten Stops listening to its signal.
 */

/** @implements {Api} */
export class Vezir {
  #worker;
  /** Whatever comes for a request that is not here is stale, and is dropped. @type {Map<number, Pending>} */
  #pending = new Map();
  #lastId = 0;
  #analysisId = 0;
  /** Why no more requests are taken. @type {Error | undefined} */
  #ended;

  /** @param {import("./index.js").Engine} worker */
  constructor(worker) {
    this.#worker = worker;
    worker.onmessage = ({ data }) => this.#receive(data);
  }

  /** @type {Api["position"]} */
  position(game = {}) {
    return this.#request(++this.#lastId, "position", game);
  }

  /** @type {Api["analyse"]} */
  analyse(options = {}) {
    this.#cancel(this.#analysisId, new DOMException("A newer analysis has replaced this one", "AbortError"));
    this.#analysisId = ++this.#lastId;
    return this.#request(this.#analysisId, "analyse", options);
  }

  /** @type {Api["chooseMove"]} */
  chooseMove(options = {}) {
    return this.#request(++this.#lastId, "chooseMove", options);
  }

  /** @type {Api["review"]} */
  review(pgn, options = {}) {
    return this.#request(++this.#lastId, "review", { ...options, pgn });
  }

  terminate() {
    this.#end(new DOMException("Vezir has been terminated", "AbortError"));
  }

  /**
   * @param {number} id @param {string} method @param {Record<string, any>} options
   * @returns {Promise<any>}
   */
  #request(id, method, options) {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      if (typeof options !== "object" || Array.isArray(options)) {
        throw new TypeError(`${method} takes an object, such as { fen, moves }`);
      }
      const { signal, onProgress, ...rest } = options;
      if (signal?.aborted) throw abortReason(signal);
      const line = `${id} ${method} ${JSON.stringify(rest, spellOddNumber)}`;
      const abort = () => this.#cancel(id, abortReason(signal));
      signal?.addEventListener("abort", abort);
      const unlisten = () => signal?.removeEventListener("abort", abort);
      this.#pending.set(id, { resolve, reject, onProgress, unlisten });
      this.#worker.postMessage(line);
    });
  }

  /** @param {string} line */
  #receive(line) {
    // Only a crash of the module prints anything but JSON.
    if (!line.startsWith("{")) return this.#end(new Error(`Vezir has failed: ${line}`));
    const answer = JSON.parse(line);
    if ("progress" in answer) this.#pending.get(answer.id)?.onProgress?.(answer.progress);
    else if ("error" in answer) this.#take(answer.id)?.reject(new Error(answer.error));
    else this.#take(answer.id)?.resolve(answer.result);
  }

  /** @param {number} id */
  #take(id) {
    const request = this.#pending.get(id);
    this.#pending.delete(id);
    request?.unlisten();
    return request;
  }

  /** @param {number} id @param {unknown} reason */
  #cancel(id, reason) {
    const request = this.#take(id);
    if (!request) return;
    this.#worker.postMessage(`${id} cancel`);
    request.reject(reason);
  }

  /** @param {Error} reason */
  #end(reason) {
    this.#ended ??= reason;
    this.#worker.terminate();
    for (const id of [...this.#pending.keys()]) this.#take(id)?.reject(reason);
  }
}

/** Older browsers give a signal no reason. @param {AbortSignal} signal */
function abortReason(signal) {
  return signal.reason ?? new DOMException("The request was aborted", "AbortError");
}

/**
 * JSON writes NaN and Infinity as null, which would pass for an option left out. As text they are refused.
 * @param {string} _key @param {unknown} value
 */
function spellOddNumber(_key, value) {
  return typeof value === "number" && !Number.isFinite(value) ? String(value) : value;
}
