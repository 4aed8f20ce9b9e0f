// The package's entry for browsers. All that it adds is the module's address, which bundlers find by this very form.

import { Vezir } from "./api.js";
import { startWorker } from "./browser-start.js";

const ownModule = () => new URL("./vezir.wasm", import.meta.url);

/** @type {typeof import("./index.js").createEngine} */
export const createEngine = (options = {}) => startWorker(ownModule, options, { typed: false });

/** @type {typeof import("./index.js").createVezir} */
export const createVezir = async (options = {}) => new Vezir(await startWorker(ownModule, options, { typed: true }));
