#!/usr/bin/env node
// Speaks UCI on standard input and output. Arguments, such as `bench`, are one command to run instead.

import { createInterface } from "node:readline";

import { createEngine } from "./node.js";

const engine = await createEngine().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
const command = process.argv.slice(2).join(" ");
/** Searches that have a limit still finish. */
const endInput = () => engine.postMessage(/** @type {never} */ (null));

engine.addEventListener("message", ({ data }) => {
  process.stdout.write(`${data}\n`);
  if (command && data.startsWith("info string error:")) process.exitCode = 1;
});
// Open input would keep the process alive. What has been written must get out first.
engine.addEventListener(/** @type {never} */ ("quit"), () => process.stdout.write("", () => process.exit()));
// Whoever was reading has gone.
process.stdout.on("error", () => process.exit());

if (command) {
  engine.postMessage(command);
  endInput();
} else {
  createInterface({ input: process.stdin })
    .on("line", (line) => engine.postMessage(line))
    .on("close", endInput);
}
