// The package's entry for Node, Bun and Deno. All that it adds is the module's address.

import { Vezir } from "./api.js";
import { startWorker } from "./node-start.js";

const ownModule = () => new URL("./vezir.wasm", import.meta.url);

/** @type {typeof import("./index.js").createEngine} */
export const createEngine = (options = {}) => startWorker(ownModule, options, { typed: false });

/** @type {typeof import("./index.js").createVezir} */
export const createVezir = async (options = {}) => new Vezir(await startWorker(ownModule, options, { typed: true }));
