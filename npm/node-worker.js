// Runs vezir.js on one of Node's threads, with the few things that it expects of a Web Worker.
// Bun and Deno have globals of the same names, which behave otherwise, so these go into an object of their own.

import { parentPort } from "node:worker_threads";

const port = /** @type {import("node:worker_threads").MessagePort} */ (parentPort);
const vezirScope = {
  /** @type {(event: { data: unknown }) => void} */
  onmessage: () => {},
  /** @param {unknown} message */
  postMessage: (message) => port.postMessage(message),
  close: () => port.postMessage(null),
};
Object.assign(globalThis, { vezirScope });
const imported = import("./vezir.js");
port.on("message", (data) => imported.then(() => vezirScope.onmessage({ data })));
