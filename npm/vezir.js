// Vezir as a Web Worker: each message, in or out, is a line of UCI. It loads vezir.wasm from its own folder.
//
// This file imports nothing, so that it works as a classic script, as a module, and copied anywhere.
//
// The package's own entries send `{ wasm, typed }` first: the module's URL or bytes, and whether it is to serve the
// typed API instead of UCI. They get `{ progress }` while it downloads, then `{ error }`, which is null if the engine
// is ready. A message of `null` says that input has ended.

/**
 * What wasm/src/lib.rs exports, and what Asyncify adds.
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(typed: boolean) => number} start
 * @property {(length: number) => number} input_buffer
 * @property {() => void} read_input
 * @property {() => void} end_input
 * @property {() => number} work
 * @property {() => number} saved_stack
 * @property {() => number} asyncify_get_state
 * @property {(stack: number) => void} asyncify_start_unwind
 * @property {() => void} asyncify_stop_unwind
 * @property {(stack: number) => void} asyncify_start_rewind
 * @property {() => void} asyncify_stop_rewind
 */

/**
 * @typedef {object} Scope
 * @property {((event: { data: any }) => void) | null} onmessage
 * @property {(message: unknown) => void} postMessage
 * @property {() => void} close
 */

// The function keeps our names to ourselves, whatever script has loaded this one.
(() => {
  "use strict";

  if (typeof document === "object") {
    console.error('vezir.js is a worker, and does nothing in a <script> tag. Start it with new Worker("vezir.js").');
    return;
  }

  /** A Web Worker's own scope, or what node-worker.js has put in its place. @type {Scope} */
  const scope = Reflect.get(globalThis, "vezirScope") ?? globalThis;

  const UNWINDING = 1;
  const REWINDING = 2;
  const WASM_HEADER = [0, 97, 115, 109, 1, 0, 0, 0];
  /** Where the module states its own size. */
  const SIZE_AT = 15;
  /** The sections of a module whose one function returns `i8x16.splat(0)`. */
  const USES_SIMD = [1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 8, 1, 6, 0, 65, 0, 253, 15, 11];

  /** @type {Exports} */
  let engine;
  /** Settles when the engine is ready or has failed. @type {Promise<void> | undefined} */
  let loading;
  /** Whether `engine.work` is under way, though perhaps paused. */
  let working = false;
  let failed = false;
  /** Ends the current pause. */
  let resume = () => {};
  let waitsForMessage = false;

  let typed = false;

  scope.onmessage = ({ data }) => {
    if (!loading && data && data.wasm) {
      typed = Boolean(data.typed);
      loading = load(data.wasm, (progress) => scope.postMessage({ progress })).then(
        () => scope.postMessage({ error: null }),
        (error) => scope.postMessage({ error: error.message }),
      );
      return;
    }
    if (!loading) loading = loadFromOwnFolder().catch(fail);
    // Lines that come early wait here, in their order.
    loading.then(() => (failed ? undefined : receive(data))).catch(fail);
  };

  async function loadFromOwnFolder() {
    // A page can start a script from a CDN only through a blob that imports it. Then `location` is the blob's,
    // and only a stack trace knows where this file came from.
    const hasFolder = !["blob:", "data:"].includes(location.protocol);
    const script = hasFolder ? location.href : new Error().stack?.match(/[\s(@](https?:\S+):\d+:\d+/)?.[1];
    if (!script) throw new Error("Vezir cannot find vezir.wasm from a blob: first post { wasm: URL } to the worker");
    await load(new URL("vezir.wasm", script).href, () => {});
  }

  /** @typedef {(progress: import("./index.js").DownloadProgress) => void} ProgressListener */

  /** @param {string | Uint8Array<ArrayBuffer>} source @param {ProgressListener} onProgress */
  async function load(source, onProgress) {
    if (typeof WebAssembly !== "object" || !WebAssembly.validate(new Uint8Array([...WASM_HEADER, ...USES_SIMD]))) {
      throw new Error("Vezir needs WebAssembly with SIMD: Chrome 96, Firefox 89, Safari 16.4, Node 20, or later");
    }
    try {
      const bytes = typeof source === "string" ? await download(source, onProgress) : source;
      // Many servers answer a request for a missing file with their front page.
      if (WASM_HEADER.some((byte, index) => bytes[index] !== byte)) throw new Error("that is not a WebAssembly file");
      const host = { print, pause, now: () => performance.now(), random: Math.random };
      const { instance } = await WebAssembly.instantiate(bytes, { host });
      engine = /** @type {Exports} */ (/** @type {unknown} */ (instance.exports));
      if (!engine.start(typed)) throw new Error("there is not enough memory");
    } catch (error) {
      const name = typeof source === "string" ? source : "vezir.wasm";
      throw new Error(`Vezir cannot load ${name}: ${/** @type {Error} */ (error).message}`, { cause: error });
    }
  }

  /** @param {string} url @param {ProgressListener} onProgress */
  async function download(url, onProgress) {
    const response = await fetch(url);
    if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);
    const reader = response.body.getReader();
    const chunks = [];
    let loaded = 0;
    let total = 0;
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      chunks.push(chunk.value);
      loaded += chunk.value.length;
      if (total === 0 && loaded >= SIZE_AT + 4) total = await statedSize(new Blob(chunks));
      if (loaded <= total) onProgress({ loaded, total });
    }
    return new Uint8Array(await new Blob(chunks).arrayBuffer());
  }

  /** A server that compresses does not tell the size, so build.js writes it into the module. @param {Blob} start */
  async function statedSize(start) {
    return new DataView(await start.slice(SIZE_AT, SIZE_AT + 4).arrayBuffer()).getUint32(0, true);
  }

  /** Tells both those who read the lines and those who watch `onerror` or the console. @param {Error} error */
  function fail(error) {
    failed = true;
    scope.postMessage(`info string error: ${error.message}`);
    // The typed API turns that line into rejections.
    if (typed) return;
    setTimeout(() => {
      throw error;
    });
  }

  /** @param {unknown} message */
  async function receive(message) {
    if (message === null) {
      engine.end_input();
    } else if (typeof message === "string") {
      const bytes = new TextEncoder().encode(message);
      const address = engine.input_buffer(bytes.length);
      view(address, bytes.length).set(bytes);
      engine.read_input();
    } else {
      scope.postMessage("info string error: a command must be a string");
    }
    if (waitsForMessage) resume();
    if (!working) await work();
  }

  /**
   * Carries out the queued commands. A worker hears nothing while it computes, so a search pauses now and
   * then: Asyncify saves its stack and returns from `engine.work`, and the next call goes on from there.
   */
  async function work() {
    working = true;
    let goesOn = engine.work();
    while (engine.asyncify_get_state() === UNWINDING) {
      engine.asyncify_stop_unwind();
      await new Promise((resolve) => {
        resume = () => resolve(undefined);
        if (!waitsForMessage) afterPendingMessages(resume);
      });
      engine.asyncify_start_rewind(engine.saved_stack());
      goesOn = engine.work();
    }
    working = false;
    if (!goesOn) scope.close();
  }

  /** Called twice for each pause: on the way out, and again on the way back in. @param {number} untilMessage */
  function pause(untilMessage) {
    const isBack = engine.asyncify_get_state() === REWINDING;
    waitsForMessage = !isBack && untilMessage !== 0;
    if (isBack) engine.asyncify_stop_rewind();
    else engine.asyncify_start_unwind(engine.saved_stack());
  }

  /** Browsers delay a repeated `setTimeout` by 4 ms, which would cost a tenth of the speed. @param {() => void} task */
  function afterPendingMessages(task) {
    if (typeof setImmediate === "function") return void setImmediate(task);
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      task();
    };
    port2.postMessage(null);
  }

  /** @param {number} address @param {number} length */
  function print(address, length) {
    for (const line of new TextDecoder().decode(view(address, length)).split("\n")) scope.postMessage(line);
  }

  /** JavaScript reads an address above 2 GB as negative. @param {number} address @param {number} length */
  function view(address, length) {
    return new Uint8Array(engine.memory.buffer, address >>> 0, length);
  }
})();
