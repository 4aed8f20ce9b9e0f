// The packed tarball as a site's author uses it: installed elsewhere, bundled or not, and run in a browser.
// CHROMIUM and FIREFOX name the browsers, if they are not on the PATH.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { after, before, test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

import * as esbuild from "esbuild";
import * as vite from "vite";

import { launchBrowser } from "../../tests/browser/harness.js";

const PACKAGE = fileURLToPath(new URL("..", import.meta.url));
const root = mkdtempSync(join(tmpdir(), "vezir-site-"));
const loopback = { host: "127.0.0.1", port: 0 };
const config = { root, base: "/chess/", logLevel: "error", server: loopback, preview: loopback };
let browser;
let site;
/** Serves the installed package as it is. To the site it is another origin, as a CDN is. */
let cdn;

function install() {
  const npm = (cwd, ...args) => execFileSync("npm", [...args, "--silent", "--ignore-scripts"], { cwd });
  const tarball = String(npm(PACKAGE, "pack", "--pack-destination", root)).trim();
  cpSync(join(PACKAGE, "test/site"), root, { recursive: true });
  writeFileSync(join(root, "package.json"), "{}");
  npm(root, "install", "--offline", "--no-audit", `./${tarball}`);
  // The two files as a site without a bundler serves them, and the worker without its module.
  for (const [folder, files] of Object.entries({ engine: ["vezir.js", "vezir.wasm"], alone: ["vezir.js"] })) {
    mkdirSync(join(root, "public", folder), { recursive: true });
    for (const file of files) cpSync(join(root, "node_modules/vezir", file), join(root, "public", folder, file));
  }
}

async function servePackage() {
  const types = { ".html": "text/html", ".js": "text/javascript", ".wasm": "application/wasm" };
  const server = createServer((request, response) => {
    const file = join(root, "node_modules/vezir", new URL(request.url, "http://127.0.0.1").pathname);
    const type = types[extname(file)];
    if (!type || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": type, "content-encoding": "gzip", "access-control-allow-origin": "*" });
    response.end(gzipSync(readFileSync(file), { level: 0 }));
  });
  await once(server.listen(loopback), "listening");
  return { server, url: `http://127.0.0.1:${server.address().port}/` };
}

before(async () => {
  install();
  await vite.build(config);
  site = await vite.preview(config);
  cdn = await servePackage();
  browser = await launchBrowser("chromium");
});

after(async () => {
  await browser?.close();
  await site?.close();
  cdn?.server.close();
  rmSync(root, { recursive: true });
});

/** Opens the site, where `talk` sends each command once the line that comes before it in `script` has come. */
async function open(server) {
  const page = await browser.newPage();
  await page.goto(server.resolvedUrls.local[0]);
  await page.waitForFunction("globalThis.createEngine");
  await page.evaluate(() => {
    globalThis.talk = (engine, script) =>
      new Promise((resolve) => {
        engine.postMessage(script.shift());
        engine.onmessage = ({ data }) => {
          if (data.startsWith("info string error") || (script.length === 1 && data.startsWith(script[0]))) {
            resolve(data);
          } else if (data.startsWith(script[0])) {
            engine.postMessage(script.splice(0, 2)[1]);
          }
        };
      });
  });
  return page;
}

const INTERRUPTED = JSON.stringify(["go infinite", "info depth 10 ", "isready", "readyok", "stop", "bestmove"]);

test("a Vite build keeps the module, has nothing of Node, and hears stop", async () => {
  const scripts = readdirSync(join(root, "dist/assets")).filter((name) => name.endsWith(".js"));
  for (const name of scripts) assert.doesNotMatch(readFileSync(join(root, "dist/assets", name), "utf8"), /node:/);
  const page = await open(site);
  assert.equal(await page.evaluate("crossOriginIsolated"), false);
  assert.match(await page.evaluate(`createEngine().then((engine) => talk(engine, ${INTERRUPTED}))`), /^bestmove [a-h]/);
});

test("so does Vite's development server", async (context) => {
  const server = await (await vite.createServer(config)).listen();
  context.after(() => server.close());
  const page = await open(server);
  assert.match(await page.evaluate(`createEngine().then((engine) => talk(engine, ${INTERRUPTED}))`), /^bestmove [a-h]/);
});

test("the worker runs by its URL alone, and solves an ending that needs a deep search", async () => {
  const page = await open(site);
  const script = ["position fen 8/k7/3p4/p2P1p2/P2P1P2/8/8/K7 w - -\ngo nodes 2000000", "bestmove"];
  const answer = await page.evaluate(`talk(new Worker("engine/vezir.js"), ${JSON.stringify(script)})`);
  assert.match(answer, /^bestmove a1b1/);
});

test("a lost module is reported with its URL", async () => {
  const page = await open(site);
  const line = await page.evaluate(`talk(new Worker("alone/vezir.js"), ["uci", "uciok"])`);
  assert.match(line, /^info string error: Vezir cannot load http\S+\/alone\/vezir.wasm: /);
  await assert.rejects(page.evaluate(`createEngine({ wasm: "index.html" })`), /index.html: that is not a WebAssembly/);
});

test("a script tag leaves the page alone, and says what to do", async () => {
  const page = await open(site);
  const messages = [];
  page.on("console", (message) => messages.push(message.text()));
  await page.addScriptTag({ url: "engine/vezir.js" });
  assert.equal(await page.evaluate("onmessage"), null);
  assert.match(await page.evaluate("String(print)"), /native code/);
  assert.match(messages.join(), /new Worker/);
});

test("it runs from another origin, imported or through a blob", async () => {
  const page = await open(site);
  const fromBlob = (code) => `talk(new Worker(URL.createObjectURL(new Blob([${code}]))), ["uci", "uciok"])`;
  assert.equal(await page.evaluate(fromBlob(`'importScripts("${cdn.url}vezir.js")'`)), "uciok");
  const copied = JSON.stringify(readFileSync(join(PACKAGE, "vezir.js"), "utf8"));
  assert.match(await page.evaluate(fromBlob(copied)), /cannot find vezir.wasm from a blob/);

  const progress = await page.evaluate(`import("${cdn.url}browser.js").then(async ({ createVezir }) => {
    const progress = [];
    await createVezir({ onProgress: (event) => progress.push(event) });
    return progress;
  })`);
  const size = readFileSync(join(PACKAGE, "vezir.wasm")).length;
  assert(progress.length > 1 && progress.every(({ total }) => total === size));
  assert.equal(progress.at(-1).loaded, size);
});

test("with esbuild, options say where the two files are", async () => {
  for (const format of ["esm", "iife"]) {
    const options = { entryPoints: [join(root, "main.js")], bundle: true, write: false, logLevel: "error", format };
    const { outputFiles } = await esbuild.build(options);
    const page = await open(site);
    await page.evaluate("delete globalThis.createEngine");
    await page.addScriptTag({ content: outputFiles[0].text, type: format === "esm" ? "module" : undefined });
    await page.waitForFunction("globalThis.createEngine");
    await assert.rejects(page.evaluate(`createEngine({ wasm: "engine/vezir.wasm" })`), /the option worker/);
    const start = `createEngine({ wasm: "engine/vezir.wasm", worker: "alone/vezir.js" })`;
    assert.equal(await page.evaluate(`${start}.then((engine) => talk(engine, ["uci", "uciok"]))`), "uciok");
  }
});

for (const name of ["chromium", "firefox"]) {
  test(`the example page analyses, answers and reviews in ${name}`, async (context) => {
    const own = name === "chromium" ? browser : await launchBrowser(name);
    if (own !== browser) context.after(() => own.close());
    const page = await own.newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    const until = (condition) => page.waitForFunction(condition, { timeout: 120_000 });
    const text = (selector) => page.$eval(selector, (element) => element.textContent);

    await page.goto(`${cdn.url}example/index.html`);
    await until(() => document.querySelectorAll("#lines li").length === 3);
    assert.equal(await page.$eval("#progress", (progress) => progress.value), 1);
    assert.match(await text("#lines li"), /^-?\d\.\d\d [a-hN]/);

    for (const square of ["g2", "g4"]) await page.click(`[aria-label=${square}]`);
    await until(() => /^g4 \S+$/.test(document.querySelector("#moves").textContent));
    assert.equal(await text("[aria-label=g4]"), "♙");
    await page.click("#review");
    await until(() => document.querySelector("#verdicts li"));
    assert.match(await text("#verdicts"), /^Your accuracy: [\d.]+%/);

    await page.click("#restart");
    await until(() => document.querySelector("#moves").textContent === "");
    assert.equal(await text("#status"), "white to move");
    assert.deepEqual(errors, []);
    await page.close();
  });
}

test("the README's examples run in Node", () => {
  const readme = readFileSync(join(root, "node_modules/vezir/README.md"), "utf8");
  const [typed, uci] = [...readme.matchAll(/```js\n(import[^`]+)```/g)].map((match) => match[1]);
  const run = (code) => String(execFileSync(process.execPath, ["--input-type=module", "--eval", code], { cwd: root }));
  assert.match(run(typed), /\{ cp: -?\d+ \}[^]*checkmate[^]*blunder/);
  assert.match(run(uci), /^bestmove [a-h]/);
});
