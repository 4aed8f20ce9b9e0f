// The package under Node. VEZIR names the native program, for the test that compares with it.

import assert from "node:assert/strict";
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { on, once } from "node:events";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

import { createEngine } from "vezir";

const CLI = fileURLToPath(new URL("../cli.js", import.meta.url));
const cli = (args, input) => spawnSync(process.execPath, args, { input, encoding: "utf8" });

/** Returns a function that sends a command, and collects the lines up to the one that matches. */
async function converse(context) {
  const engine = await createEngine();
  context.after(() => engine.terminate());
  const events = on(engine, "message");
  return async (command, last) => {
    engine.postMessage(command);
    const lines = [];
    while (!last.test(lines.at(-1) ?? "")) lines.push((await events.next()).value[0].data);
    return lines;
  };
}

test("bench counts the nodes that the native program does", { skip: !process.env.VEZIR && "needs VEZIR" }, () => {
  const nodes = (output) => output.match(/^(\d+) nodes \d+ nps$/m)[1];
  const native = execFileSync(process.env.VEZIR, ["bench"], { encoding: "utf8" });
  assert.equal(nodes(cli([CLI, "bench"]).stdout), nodes(native));
});

test("a seed gives the native program's limited moves", { skip: !process.env.VEZIR && "needs VEZIR" }, () => {
  const options = ["UCI_LimitStrength value true", "UCI_Elo value 900", "Random Seed value 7"];
  const commands = [...options.map((option) => `setoption name ${option}`), "position startpos moves e2e4 c7c5"];
  const input = `${commands.join("\n")}\n${"go depth 3\n".repeat(20)}`;
  const moves = (output) => output.match(/^bestmove \w+/gm);
  const native = moves(execFileSync(process.env.VEZIR, { input, encoding: "utf8" }));
  assert(new Set(native).size > 1);
  assert.deepEqual(moves(cli([CLI], input).stdout), native);
});

test("it has the package's version, and says that it has one thread", async (context) => {
  const lines = await (await converse(context))("uci", /^uciok$/);
  const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url)));
  assert(lines.includes(`id name Vezir ${version}`));
  assert(lines.includes("option name Threads type spin default 1 min 1 max 1"));
});

test("isready and stop are heard during a search", async (context) => {
  const ask = await converse(context);
  await ask("go infinite", /^info depth 10 /);
  assert(!(await ask("isready", /^readyok$/)).some((line) => line.startsWith("bestmove")));
  await ask("stop", /^bestmove [a-h]/);
});

test("a search that has run out of depth waits for stop, and a ponder for its hit", async (context) => {
  const ask = await converse(context);
  await ask("position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - -\ngo infinite depth 3", /^info depth 3 /);
  assert(!(await ask("isready", /^readyok$/)).some((line) => line.startsWith("bestmove")));
  await ask("stop", /^bestmove a1a8$/);
  await ask("go ponder depth 3", /^info depth 3 /);
  await ask("ponderhit", /^bestmove a1a8$/);
});

test("what cannot be done is refused, and play goes on", async (context) => {
  const ask = await converse(context);
  const files = ["BookFile", "EvalFile", "SyzygyPath", "Debug Log File"].map(
    (name) => `setoption name ${name} value a`,
  );
  for (const command of ["setoption name Hash value 3000", ...files, { go: 1 }]) {
    await ask(command, /^info string error:/);
  }
  await ask("go depth 2", /^bestmove [a-h]/);
});

test("a game fits in 64 MB", () => {
  const pages = (64 << 20) / 65536;
  const { stdout } = cli([`--wasm-max-mem-pages=${pages}`, CLI], "ucinewgame\ngo depth 12\nucinewgame\ngo depth 12\n");
  assert.doesNotMatch(stdout, /error/);
  assert.equal(stdout.match(/^bestmove [a-h]/gm).length, 2);
});

test("a module that is missing, or is something else, is named", async () => {
  await assert.rejects(createEngine({ wasm: "nowhere.wasm" }), /cannot load nowhere.wasm: ENOENT/);
  await assert.rejects(createEngine({ wasm: CLI }), /not a WebAssembly file/);
});

test("a CPU without SIMD is told so", { skip: process.arch !== "x64" && "needs x86-64" }, () => {
  const { status, stderr } = cli(["--no-enable-sse4-1", CLI], "uci\n");
  assert.match(stderr, /^Vezir needs WebAssembly with SIMD/);
  assert.equal(status, 1);
});

test("the command line ends with its input, or at quit while the input is still open", async () => {
  assert.match(cli([CLI], "go infinite\n").stdout, /^bestmove [a-h]/m);
  assert.equal(cli([CLI, "nonsense"]).status, 1);
  const program = spawn(process.execPath, [CLI]);
  program.stdin.write("go infinite\r\nquit\r\n");
  assert.deepEqual(await once(program, "exit"), [0, null]);
});
