// Starts vezir.js as a Web Worker, and has it load a module.

const ownScript = () => new URL("./vezir.js", import.meta.url);

/** @type {import("./api.js").StartWorker} */
export async function startWorker(ownModule, options, { typed }) {
  const wasm = locate("wasm", options.wasm, ownModule);
  const script = locate("worker", options.worker, ownScript);
  // A worker must come from the page's own origin, but it may import a script from anywhere.
  const isForeign = script.origin !== location.origin;
  const importer = new Blob([`importScripts(${JSON.stringify(script.href)});`], { type: "text/javascript" });
  const address = isForeign ? URL.createObjectURL(importer) : script.href;
  const worker = new Worker(address);
  /** @type {string | null} */
  const error = await new Promise((resolve) => {
    worker.onmessage = ({ data }) => (data.progress ? options.onProgress?.(data.progress) : resolve(data.error));
    worker.onerror = (event) => {
      // The rejection reports it, so the page need not hear of it a second time.
      event.preventDefault();
      resolve(`Vezir cannot start its worker, ${script}: serve vezir.js there, or pass its URL as the option worker`);
    };
    worker.postMessage({ wasm: wasm.href, typed });
  });
  if (isForeign) URL.revokeObjectURL(address);
  worker.onmessage = null;
  worker.onerror = null;
  if (error === null) return worker;
  worker.terminate();
  throw new Error(error);
}

/**
 * The address that an option gives, taken from the page's own, or else that of the package's file.
 * @param {string} option @param {string | URL | undefined} given @param {() => URL} own
 */
function locate(option, given, own) {
  if (given !== undefined) return new URL(given, location.href);
  try {
    return own();
  } catch (cause) {
    // A bundle that is not a module has no `import.meta.url`.
    throw new Error(`Vezir cannot find its own files in this bundle: pass a URL as the option ${option}`, { cause });
  }
}
